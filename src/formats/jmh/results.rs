//! A benchmark's result, and those of other profilers, group members and counters.

use super::Indexer;
use super::score::{primary_score, score};
use crate::formats::lines::Line;
use crate::formats::{Parsed, parse};
use crate::model::{Benchmark, Secondary};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{char, space0};
use nom::combinator::{opt, peek, rest, value};
use nom::sequence::{delimited, preceded, terminated};

/// The result whose score stands on one of the next lines.
#[derive(Clone, Copy)]
pub(super) enum Awaited {
    Primary,
    Secondary,
}

struct Heading<'a> {
    /// The benchmark's, in full or not. It can be missing.
    name: &'a str,
    /// Empty for the benchmark's own result, and for a member of a group in old JMH.
    label: &'a str,
    after: &'a str,
}

/// `Result "name":` or `Secondary result "name:label":`. Before JMH 1.11 both are `Result`, and the oldest have no name.
fn heading(input: &str) -> Parsed<'_, Heading<'_>> {
    let kind = alt((value(true, tag("Result")), value(false, tag("Secondary result"))));
    let quoted = delimited(char('"'), take_until("\":"), tag("\":"));
    let nameless = value("", (char(':'), space0, peek(primary_score)));
    (kind, preceded(space0, alt((quoted, nameless))), preceded(space0, rest))
        .map(|(is_primary, quoted, after): (bool, &str, &str)| {
            let is_label = quoted.starts_with(['@', '·', '?', 'Â', '┬', char::REPLACEMENT_CHARACTER]);
            let (name, label) =
                if is_primary && !is_label { (quoted, "") } else { quoted.split_once(':').unwrap_or(("", quoted)) };
            Heading { name, label: without_bullet(label), after }
        })
        .parse(input)
}

/// A profiler's label starts with `@` or `·` before JMH 1.37, or with what a console made of the dot.
fn without_bullet(label: &str) -> &str {
    label.trim_start_matches(|first: char| !first.is_alphanumeric() || first == 'Â')
}

/// Whether a result's name is surely not this benchmark's. A console can have mangled one of the two.
fn is_another(benchmark: &Benchmark, name: &str) -> bool {
    benchmark.name.as_ref().is_some_and(|known| !known.ends_with(name) && known.is_ascii() && !name.contains('?'))
}

impl Indexer {
    /// Returns whether the line announced a result.
    pub(super) fn result_heading(&mut self, line: Line) -> bool {
        let Some(Heading { name, label, after }) = parse(heading, line.text) else { return false };
        let is_own_output = name.is_empty() || self.benchmarks.last().is_some_and(|last| is_another(last, name));
        if self.progress.is_running() && label.is_empty() && is_own_output {
            return false;
        }
        self.progress.end_iterations();

        // Where the banner is missing, only these headings separate and name the benchmarks.
        if name.contains('.') {
            let current = self.current(line);
            if is_another(current, name) || (label.is_empty() && current.score.is_some()) {
                self.begin_benchmark(Some(name), line);
            }
            self.current(line).name.get_or_insert_with(|| name.to_owned());
        }
        let current = self.current(line);
        self.awaited_result = if label == "asm" {
            current.profiler.get_or_insert_default();
            None
        } else if label.is_empty() && current.score.is_none() {
            Some(Awaited::Primary)
        } else {
            let label = if label.is_empty() { name } else { label };
            current.secondary.push(Secondary { label: label.to_owned(), score: None, offset: line.span.start });
            Some(Awaited::Secondary)
        };
        if !after.is_empty() {
            self.result_line(Line { text: after, ..line });
        }
        true
    }

    /// Returns whether the line was awaited after a result's heading.
    pub(super) fn result_line(&mut self, line: Line) -> bool {
        let Some(awaited) = self.awaited_result else { return false };
        // A histogram starts with the number of samples, and then gives the mean.
        if line.text.starts_with("N = ") {
            return true;
        }
        let score = parse(preceded(opt(terminated(tag("mean ="), space0)), score), line.text);
        let current = self.current(line);
        match (awaited, current.secondary.last_mut()) {
            (Awaited::Secondary, Some(secondary)) => secondary.score = score,
            _ => current.score = score,
        }
        self.awaited_result = None;
        true
    }
}
