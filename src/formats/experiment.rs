//! The logs of an experiment: a heading, and then JMH's output for the control and for the changed run, in turns.

use crate::model::{Benchmark, Experiment, Log};

const HEADING: &str = "# hotloop experiment";
const OF: &str = "# Tested fork: ";
const OPTIONS: &str = "# Tested with: ";
const TROUBLE: &str = "# Test skipped: ";

pub fn write(signature: &str, options: &[String], trouble: Option<&str>, logs: &str) -> String {
    let trouble = trouble.map(|why| format!("{TROUBLE}{why}\n")).unwrap_or_default();
    format!("{HEADING}\n{OF}{signature}\n{OPTIONS}{}\n{trouble}\n{logs}", options.join(" "))
}

pub fn starts(text: &str) -> bool {
    text.starts_with(HEADING)
}

/// `None` when it is another benchmark's.
pub fn read(log: &Log, of: &Benchmark) -> Option<Experiment> {
    let setting = |name: &str| log.text.as_str().lines().take(4).find_map(|line| line.strip_prefix(name));
    setting(OF).filter(|&signature| Some(signature) == of.signature(0).as_deref())?;
    Some(Experiment {
        options: setting(OPTIONS)?.split(' ').map(str::to_owned).collect(),
        trouble: setting(TROUBLE).map(str::to_owned),
        runs: log.benchmarks.iter().filter(|run| (&run.name, &run.params) == (&of.name, &of.params)).cloned().collect(),
    })
}
