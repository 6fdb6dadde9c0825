//! The `# …` lines of a run.

use super::score::score;
use super::{Indexer, owner, parameters::parameters};
use crate::formats::lines::Line;
use crate::formats::names::evenly_spaced;
use crate::formats::{Parsed, parse};
use crate::model::{Mode, Profiler, Setup};
use nom::Parser;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, space0};
use nom::combinator::{opt, rest};
use nom::sequence::preceded;

/// The settings for the next benchmark.
#[derive(Default)]
pub(super) struct Header {
    pub setup: Setup,
    pub mode: Option<Mode>,
    /// `None` before the first of them.
    pub start: Option<u32>,
}

/// `# Key: value`
fn key_and_value(input: &str) -> Parsed<'_, (&str, &str)> {
    preceded(tag("# "), (take_till1(|next| next == ':'), preceded((opt(char(':')), space0), rest))).parse(input)
}

fn mode(description: &str) -> Option<Mode> {
    let first_words = ["Throughput", "Average", "Sampling", "Single"];
    let mut modes = first_words.into_iter().zip(Mode::ALL);
    modes.find(|(word, _)| description.starts_with(word)).map(|(_, mode)| mode)
}

impl Indexer {
    /// Returns whether the line was a setting.
    pub(super) fn setting(&mut self, line: Line) -> bool {
        let Some((key, value)) = parse(key_and_value, line.text) else { return false };
        match key {
            "Benchmark" => {
                self.begin_benchmark(Some(value), line);
            }
            "Parameters" => self.current(line).params = parameters(value, &[]),
            "Fork" => self.begin_fork(false, line),
            "Warmup Fork" => self.begin_fork(true, line),
            "Preparing profilers" => self.current(line).profiler = Profiler::among(value),
            "Excerpt score" => self.current(line).score = parse(score, value),
            "Excerpt of" => self.loose.excerpt.owner = Some(owner::title(value)),
            "Excerpt heat" => self.loose.excerpt.is_partial = value == "partial",
            "Excerpt verdict" => self.loose.excerpt.verdict = Some(value.to_owned()),
            "Sender's verdict" => self.last_report(line).excerpt.verdict = Some(value.to_owned()),
            "Sender's comparison" => self.last_report(line).excerpt.comparison = Some(value.to_owned()),
            "Warning" => self.loose.excerpt.warnings.push(value.to_owned()),
            _ if key.starts_with("Run complete") => self.end_benchmark(line.span.start as usize),
            _ => return self.header.take_in(key, value, line),
        }
        true
    }
}

impl Header {
    fn take_in(&mut self, key: &str, value: &str, line: Line) -> bool {
        let text = Some(evenly_spaced(value).into_owned());
        match key {
            "JMH version" => self.setup.jmh_version = text,
            // Before 1.19: `# JMH 1.11.2 (released 67 days ago)`.
            _ if key.starts_with("JMH ") => self.setup.jmh_version = key.split(' ').nth(1).map(str::to_owned),
            "VM version" => self.setup.vm_version = text,
            "VM invoker" => self.setup.vm_invoker = text,
            "VM options" => self.setup.vm_options = text,
            "Blackhole mode" => self.setup.blackhole = text,
            "Warmup" => self.setup.warmup = text,
            "Measurement" => self.setup.measurement = text,
            "Threads" => self.setup.threads = text,
            "Benchmark mode" => self.mode = mode(value),
            _ => return false,
        }
        self.start.get_or_insert(line.span.start);
        true
    }
}
