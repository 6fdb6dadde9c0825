//! JMH's run text: settings, parameters, forks, iterations and results.

use super::{Indexer, Line};
use crate::legacy::model::{Benchmark, Fork, Iteration, Mode, Profiler, Secondary, Setup, scan};
use crate::legacy::parse::number;
use nom::bytes::complete::tag;
use nom::character::complete::{char, space1, u32 as integer};
use nom::combinator::opt;
use nom::{IResult, Parser};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct State {
    /// Settings for the next benchmark, and where they start.
    setup: Setup,
    mode: Option<Mode>,
    header: Option<usize>,
    /// A warm-up fork's iterations count for nothing.
    in_warmup_fork: bool,
    awaited: Awaited,
}

/// What an earlier line has announced.
#[derive(Clone, Copy, Default)]
enum Awaited {
    #[default]
    Nothing,
    /// The benchmark's own output can push an iteration's score to a later line.
    Iteration {
        warmup: bool,
        number: u32,
    },
    Score {
        primary: bool,
    },
    Exception,
}

impl State {
    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub fn take_header(&mut self, here: usize, previous: Option<Arc<Setup>>) -> (usize, Arc<Setup>, Option<Mode>) {
        let setup = std::mem::take(&mut self.setup);
        let setup = previous.filter(|previous| **previous == setup).unwrap_or_else(|| Arc::new(setup));
        (self.in_warmup_fork, self.awaited) = (false, Awaited::Nothing);
        (self.header.take().unwrap_or(here), setup, self.mode.take())
    }
}

/// `# Warmup Iteration   3:` or `Iteration   3:`
fn iteration(input: &str) -> IResult<&str, Awaited> {
    (opt(tag("# Warmup ")), tag("Iteration"), space1, integer, char(':'))
        .map(|(warmup, _, _, number, _)| Awaited::Iteration { warmup: warmup.is_some(), number })
        .parse(input)
}

impl Indexer {
    /// Returns whether the line was run text.
    pub(super) fn run_line(&mut self, line: Line) -> bool {
        let text = line.text;
        if let Ok((rest, awaited)) = iteration(text) {
            self.run.awaited = awaited;
            self.awaited_line(Line { text: rest.trim_ascii_start(), ..line });
        } else if let Some(rest) = text
            .strip_prefix("Result")
            .filter(|rest| rest.starts_with([':', ' ']) && (rest.contains("\":") || rest.starts_with(':')))
        {
            self.result(rest, true, line);
        } else if let Some(rest) = text.strip_prefix("Secondary result") {
            self.result(rest, false, line);
        } else if text.starts_with("<forked VM failed") {
            self.current(line).failure.get_or_insert_with(|| text.trim_matches(['<', '>']).to_owned());
        } else {
            return text.strip_prefix("# ").is_some_and(|setting| self.setting(setting, line))
                || self.awaited_line(line);
        }
        true
    }

    fn setting(&mut self, text: &str, line: Line) -> bool {
        let (key, value) = scan::split_once(text, ":").map_or((text, ""), |(key, value)| (key, value.trim_ascii()));
        match key {
            "Benchmark" => drop(self.begin_benchmark(Some(value), line)),
            "Parameters" => self.current(line).params = parameters(value, &[]),
            "Fork" | "Warmup Fork" => {
                self.run.in_warmup_fork = key != "Fork";
                self.current(line).forks.extend((key == "Fork").then(Fork::default));
            }
            "Preparing profilers" => self.current(line).profiler = Profiler::among(value),
            _ if key.starts_with("Run complete") => self.end_benchmark(line.span.start as usize),
            _ => return self.header_setting(key, value, line),
        }
        true
    }

    fn header_setting(&mut self, key: &str, value: &str, line: Line) -> bool {
        let setup = &mut self.run.setup;
        let value = || Some(scan::evenly_spaced(value).into_owned());
        match key {
            "JMH version" => setup.jmh_version = value(),
            // Before 1.19: `# JMH 1.11.2 (released 67 days ago)`.
            _ if key.starts_with("JMH ") => setup.jmh_version = key.split(' ').nth(1).map(str::to_owned),
            "VM version" => setup.vm_version = value(),
            "VM invoker" => setup.vm_invoker = value(),
            "VM options" => setup.vm_options = value(),
            "Blackhole mode" => setup.blackhole = value(),
            "Warmup" => setup.warmup = value(),
            "Measurement" => setup.measurement = value(),
            "Threads" => setup.threads = value(),
            "Benchmark mode" => {
                let names = ["Throughput", "Average", "Sampling", "Single"];
                self.run.mode = value()
                    .and_then(|mode| names.iter().position(|name| mode.starts_with(name)))
                    .map(|at| Mode::ALL[at]);
            }
            _ => return false,
        }
        self.run.header.get_or_insert(line.span.start as usize);
        true
    }

    /// `Result "name":` or `Secondary result "name:label":`. Before JMH 1.11 both are `Result`.
    fn result(&mut self, rest: &str, primary: bool, line: Line) {
        let (quoted, after) = rest
            .trim_start()
            .strip_prefix('"')
            .and_then(|rest| rest.split_once("\":"))
            .unwrap_or(("", rest.trim_start_matches(':')));
        let (name, label) = if primary && !quoted.starts_with(['@', '·']) {
            (quoted, "")
        } else {
            quoted.split_once(':').unwrap_or(("", quoted))
        };
        let label = label.trim_start_matches(|c: char| !c.is_alphanumeric());
        // Where the banner is missing, only these headings separate and name the benchmarks.
        let current = self.current(line);
        let is_full_name = name.contains('.');
        let repeats = label.is_empty() && current.score.is_some();
        if is_full_name
            && (repeats
                || current
                    .name
                    .as_ref()
                    .is_some_and(|known| !known.ends_with(name) && known.is_ascii() && !name.contains('?')))
        {
            self.begin_benchmark(Some(name), line);
        }
        let current = self.current(line);
        if is_full_name && current.name.is_none() {
            current.name = Some(name.to_owned());
        }
        let primary = label.is_empty() && current.score.is_none();
        if label == "asm" {
            current.profiler.get_or_insert_default();
            return self.run.awaited = Awaited::Nothing;
        } else if !primary {
            current.secondary.push(Secondary {
                label: if label.is_empty() { name } else { label }.to_owned(),
                score: None,
                offset: line.span.start,
            });
        }
        self.run.awaited = Awaited::Score { primary };
        if !after.trim().is_empty() {
            self.awaited_line(Line { text: after.trim(), ..line });
        }
    }

    fn awaited_line(&mut self, line: Line) -> bool {
        let text = line.text;
        self.run.awaited = match self.run.awaited {
            Awaited::Nothing => return false,
            Awaited::Iteration { .. } if text.ends_with("<failure>") => Awaited::Exception,
            Awaited::Iteration { warmup, number } => {
                let Some(score) = number::find_score(text) else { return false };
                if !self.run.in_warmup_fork && !score.approximate {
                    add_iteration(self.current(line), warmup, Iteration { number, value: score.value });
                }
                Awaited::Nothing
            }
            // A histogram starts with the number of samples, and then gives the mean.
            Awaited::Score { .. } if text.starts_with("N = ") => return true,
            Awaited::Score { primary } => {
                let score = number::score(text.strip_prefix("mean =").unwrap_or(text).trim_start())
                    .ok()
                    .map(|(_, score)| score);
                let current = self.current(line);
                match current.secondary.last_mut().filter(|_| !primary) {
                    Some(secondary) => secondary.score = score,
                    None => current.score = score,
                }
                Awaited::Nothing
            }
            Awaited::Exception => {
                self.current(line).failure = Some(text.to_owned());
                Awaited::Nothing
            }
        };
        true
    }
}

fn add_iteration(benchmark: &mut Benchmark, warmup: bool, iteration: Iteration) {
    if benchmark.forks.is_empty() {
        benchmark.forks.push(Fork::default());
    }
    let fork = benchmark.forks.last_mut().into_iter();
    fork.for_each(|fork| if warmup { fork.warmup.push(iteration) } else { fork.iterations.push(iteration) });
}

/// `(text = a, b = (c), unit = SECONDS)`. Values are not escaped, but JMH sorts the names, so `b` after `text`
/// is none. The closing table's `names` settle the rest.
pub(super) fn parameters(text: &str, names: &[String]) -> Vec<(String, String)> {
    let text = text.strip_prefix('(').unwrap_or(text);
    let mut found: Vec<(String, String)> = Vec::new();
    for piece in text.strip_suffix(')').unwrap_or(text).split(", ") {
        let is_name = |name: &str| match names {
            [] => {
                name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
                    && found.last().is_none_or(|last| last.0.as_str() < name)
            }
            _ => names.iter().any(|known| known == name) && found.iter().all(|other| other.0 != name),
        };
        match (piece.split_once(" =").filter(|(name, _)| is_name(name)), found.last_mut()) {
            (Some((name, value)), _) => found.push((name.to_owned(), value.trim().to_owned())),
            (None, Some(last)) => last.1 = format!("{}, {piece}", last.1),
            (None, None) => {}
        }
    }
    found
}
