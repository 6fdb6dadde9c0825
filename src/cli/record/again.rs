//! Runs one benchmark of a finished run again: for an experiment, or for the stacks that perf could not name.

use super::command::JFR_SETTINGS;
use super::raw::RawFiles;
use super::run;
use crate::cli::{Interrupts, tell};
use crate::explain::causes::{Cause, Change};
use crate::explain::{TimeUnit, finer_unit};
use crate::export::compared;
use crate::formats::{self, Source, StackFile, experiment};
use crate::input::CLI_LIMIT;
use crate::model::{Benchmark, Stacks};
use crate::session::{Document, Place, Workspace};
use crate::words::causes::experiments::change;
use crate::words::numbers::counted;
use std::fs::File;

/// Two forks a side could not tell a difference from the difference between forks.
const ROUNDS: usize = 3;
/// JMH and a fork take about this long to start.
const START_SECONDS: f64 = 1.5;
/// JMH's options that pick the run's forks, profilers and files. Each takes a value.
const REPLACED: [&str; 10] = ["f", "wf", "p", "bm", "prof", "rf", "rff", "jvmArgs", "jvmArgsAppend", "jvmArgsPrepend"];

pub struct Again<'a> {
    /// The user's command, without hotloop's profilers, in two parts: up to JMH, and JMH's arguments.
    pub command: (&'a [String], &'a [String]),
    pub raw: &'a RawFiles,
    pub interrupts: &'a Interrupts,
}

impl Again<'_> {
    /// JFR's stacks for each benchmark whose own methods ran in the interpreter, or whose first fork is among the `failed`.
    pub fn with_jfr(&self, workspace: &Workspace, log: usize, failed: &[String]) -> Vec<Document> {
        let mut documents = Vec::new();
        for number in 0..workspace.benchmarks(log).len() {
            let (place, benchmark) = (Place::new(log, number), &workspace.benchmarks(log)[number]);
            let why = if self.interrupts.has_come() {
                break;
            } else if benchmark.signature(0).is_some_and(|own| failed.contains(&own)) {
                "its stacks could not be unwound"
            } else if workspace.examine(place).analysis.is_some_and(|own| own.lacks_interpreted_lines()) {
                "your methods ran in the interpreter, where perf cannot name them"
            } else {
                continue;
            };
            tell(format!("{} runs once more, with JFR, as {why}", benchmark.title()));
            let folder = self.raw.scratch().join(format!("jfr-{number}"));
            let settings = self.raw.scratch().join(JFR_SETTINGS);
            let profiler = format!("jfr:dir={};configName={};stackDepth=512", folder.display(), settings.display());
            self.run(benchmark, None, &["-prof".to_owned(), profiler]);
            let recording = folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .find_map(|own| File::open(own.path().join("profile.jfr")).ok());
            let Some(Ok(Source::Stacks(read))) = recording.map(|file| formats::read("", file, CLI_LIMIT)) else {
                tell("that run gave no stacks");
                continue;
            };
            for fork in workspace.places(log, number) {
                let file = StackFile::new(Stacks { fork: benchmark.signature(fork.report), ..(*read.stacks).clone() });
                let name = format!("{}-{number}-{}.jfr.stacks", benchmark.short_name(), fork.report);
                documents.extend(file.map(|file| Document::new(&name, Source::Stacks(file))));
            }
        }
        documents
    }

    /// Tests the first cause of each benchmark that has an experiment, and then those that only one of the `pairs` shows.
    pub fn prove(&self, workspace: &Workspace, log: usize, pairs: &[[Place; 2]]) -> Vec<Document> {
        let of_benchmark = |place: Place| {
            let analysis = workspace.examine(place).analysis?;
            Some((place, analysis.causes().iter().find_map(Cause::untried)?.clone()))
        };
        let of_pair = |&pair: &[Place; 2]| {
            let gap = compared(workspace, pair).facts.gap?;
            let change = gap.causes.first()?.cause.untried().filter(|&change| *change == Change::NoVectors)?;
            Some((pair[1 - gap.slower], change.clone())).filter(|(faster, _)| faster.log == log)
        };
        let places = (0..workspace.benchmarks(log).len()).map(|number| Place::new(log, number));
        let mut plan: Vec<(&Benchmark, Change)> = Vec::new();
        for (place, change) in places.filter_map(of_benchmark).chain(pairs.iter().filter_map(of_pair)) {
            let benchmark = &workspace.benchmarks(log)[place.benchmark];
            if !plan.iter().any(|(known, own)| std::ptr::eq(*known, benchmark) && *own == change) {
                plan.push((benchmark, change));
            }
        }
        if plan.is_empty() {
            tell("no verdict has a cause that an experiment could test");
            return Vec::new();
        }
        let seconds = |own: &Benchmark| {
            [own.setup.warmup(), own.setup.measurement()].iter().filter_map(|phase| phase.total_seconds()).sum::<f64>()
        };
        let total: f64 =
            plan.iter().map(|(benchmark, _)| 2.0 * ROUNDS as f64 * (seconds(benchmark) + START_SECONDS)).sum();
        tell(format!(
            "{} will take about {total:.0} s, in {ROUNDS} turns with a control:",
            counted(plan.len(), "experiment")
        ));
        for (benchmark, own) in &plan {
            tell(format!("  {} with {}: {}", benchmark.title(), change(own), own.options().join(" ")));
        }
        let done = plan.iter().enumerate().filter_map(|(number, (benchmark, change))| {
            let name = format!("{}-{}.experiment", benchmark.short_name(), number + 1);
            Document::read(&name, self.experiment(benchmark, change)?.as_bytes(), CLI_LIMIT).ok()
        });
        done.inspect(|document| self.raw.add(document)).collect()
    }

    /// `None` when it is interrupted.
    fn experiment(&self, benchmark: &Benchmark, change: &Change) -> Option<String> {
        let mut logs = String::new();
        let mut trouble = None;
        for turn in (0..2 * ROUNDS).take_while(|_| !self.interrupts.has_come()) {
            let side = ["control", "experiment"][turn % 2];
            tell(format!("{}: {side} {} of {ROUNDS}", benchmark.title(), turn / 2 + 1));
            let output = self.run(benchmark, Some(change).filter(|_| turn % 2 == 1), &[]);
            if !output.contains("\nResult \"") {
                let is_unknown = output.contains("Unrecognized VM option");
                trouble = Some(if is_unknown {
                    "this JVM lacks the option".to_owned()
                } else {
                    format!("the {side} gave no result")
                });
            }
            logs += &output;
            if trouble.is_some() {
                break;
            }
        }
        let signature = benchmark.signature(0).filter(|_| !self.interrupts.has_come())?;
        Some(experiment::write(&signature, &change.options(), trouble.as_deref(), &logs))
    }

    /// Returns what it printed. A run that cannot start prints nothing.
    fn run(&self, benchmark: &Benchmark, change: Option<&Change>, more: &[String]) -> String {
        let words = [self.command.0, &arguments(self.command.1, benchmark, change), more].concat();
        let mut output = Vec::new();
        if let Err(failure) = run::run(&words, &[], self.interrupts, |piece| output.extend_from_slice(piece)) {
            failure.tell();
        }
        String::from_utf8_lossy(&output).into_owned()
    }
}

/// JMH's three options for the JVM each replace their twin in `@Fork`. So all are given, with what the first run printed.
fn arguments(given: &[String], benchmark: &Benchmark, change: Option<&Change>) -> Vec<String> {
    let has_one_thread = change == Some(&Change::OneThread);
    // A score that JMH prints as "≈ 10⁻³" cannot be compared.
    let unit = benchmark.score.as_ref().and_then(finer_unit).and_then(TimeUnit::option);
    let mut words = Vec::new();
    let mut given = given.iter();
    while let Some(word) = given.next() {
        let name = word.trim_start_matches('-').split('=').next().unwrap_or("");
        let is_replaced =
            REPLACED.contains(&name) || (name == "t" && has_one_thread) || (name == "tu" && unit.is_some());
        if !(word.starts_with('-') && is_replaced) {
            words.push(word.clone());
        } else if !word.contains('=') {
            given.next();
        }
    }
    let mut add = |name: &str, value: String| words.extend([name.to_owned(), value]);
    add("-e", format!(r"^(?!\Q{}\E$)", benchmark.name.as_deref().unwrap_or_default()));
    add("-f", "1".to_owned());
    benchmark.mode.into_iter().for_each(|mode| add("-bm", mode.label().to_owned()));
    unit.into_iter().for_each(|unit| add("-tu", unit.to_owned()));
    // JMH would split a value at its commas, so such a one can only have come from the annotation.
    for (name, value) in benchmark.params.iter().filter(|(_, value)| !value.contains(',')) {
        add("-p", format!("{name}={value}"));
    }
    let mut options = vm_options(benchmark);
    match change {
        Some(Change::OneThread) => add("-t", "1".to_owned()),
        Some(change) => {
            let is_collector = |option: &String| option.starts_with("-XX:+Use") && option.ends_with("GC");
            options.retain(|option| *change != Change::OtherCollector || !is_collector(option));
            options.extend(change.options());
        }
        None => {}
    }
    add("-jvmArgsPrepend", String::new());
    add("-jvmArgs", String::new());
    add("-jvmArgsAppend", options.join(" "));
    words
}

/// The banner joins them with spaces, which a property's value can hold too.
fn vm_options(benchmark: &Benchmark) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for word in benchmark.setup.options() {
        match options.last_mut().filter(|last| last.starts_with("-D") && !word.starts_with('-')) {
            Some(property) => *property += &format!(" {word}"),
            None => options.push(word.to_owned()),
        }
    }
    options.into_iter().map(|option| if option.contains(' ') { format!("\"{option}\"") } else { option }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Mode, Setup};

    #[test]
    fn an_experiment_gets_a_unit_that_shows_its_score() {
        let log =
            "# Benchmark mode: Average time, time/op\n# Benchmark: a.B.run\n\nResult \"a.B.run\":\n  ≈ 10⁻³ us/op\n";
        let benchmark = &crate::tests::reading::log(log).benchmarks[0];
        let words = arguments(&["-tu", "us"].map(str::to_owned), benchmark, None).join(" ");
        assert!(words.contains("-tu ns") && !words.contains("-tu us"), "{words}");
    }

    #[test]
    fn an_experiment_has_all_of_the_runs_options_and_only_its_parameters() {
        let benchmark = Benchmark {
            name: Some("a.B.run".to_owned()),
            params: vec![("n".to_owned(), "5".to_owned())],
            mode: Some(Mode::AverageTime),
            setup: Setup { vm_options: Some("-Xmx1g -Dwho=a b -XX:+UseZGC".to_owned()), ..Setup::default() }.into(),
            ..Benchmark::default()
        };
        let given = ["B", "-f", "3", "-p", "n=5,6", "-wi", "2", "-rff=out.json", "-prof", "stack"].map(str::to_owned);
        assert_eq!(
            arguments(&given, &benchmark, Some(&Change::OtherCollector)).join("|"),
            r#"B|-wi|2|-e|^(?!\Qa.B.run\E$)|-f|1|-bm|avgt|-p|n=5|-jvmArgsPrepend||-jvmArgs||-jvmArgsAppend|-Xmx1g "-Dwho=a b" -XX:+UseParallelGC"#
        );
    }
}
