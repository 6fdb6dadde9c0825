//! Forks, their iterations, and failures.
//!
//! JMH prints an iteration's heading, runs it, and prints its score. Whatever the benchmark itself prints lands between
//! the two, and may look like either.

use super::Indexer;
use super::score::primary_score;
use crate::formats::lines::Line;
use crate::formats::{Parsed, parse};
use crate::model::{Fork, Iteration, Score};
use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::{char, space0, space1, u32};
use nom::combinator::{all_consuming, opt};

/// JMH pads an iteration's number to three digits.
const FIRST_UNPADDED: u32 = 100;

#[derive(Default)]
pub(super) struct Progress {
    /// A warm-up fork's iterations count for nothing.
    is_in_warmup_fork: bool,
    /// With `-wm BULK` a fork first warms up other benchmarks, and nothing tells whose iterations are whose.
    is_bulk: bool,
    has_failed_in_fork: bool,
    state: State,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Idle,
    Running(Heading),
    /// It has a score, unless that was the benchmark's own output and JMH's is still to come.
    Scored(Heading),
    /// The exception comes next.
    Failed,
}

#[derive(Clone, Copy)]
struct Heading {
    is_warmup: bool,
    number: u32,
    is_padded: bool,
}

impl Progress {
    /// Whether the benchmark's own code may be printing.
    pub fn is_running(&self) -> bool {
        matches!(self.state, State::Running(_))
    }

    pub fn end_iterations(&mut self) {
        self.state = State::Idle;
    }
}

/// `# Warmup Iteration   3:` or `Iteration   3:`
fn heading(input: &str) -> Parsed<'_, Heading> {
    (opt(tag("# Warmup ")), tag("Iteration"), space1, u32, char(':'), space0)
        .map(|(warmup, _, padding, number, _, _): (_, _, &str, _, _, _)| Heading {
            is_warmup: warmup.is_some(),
            number,
            is_padded: padding.len() > 1 || number >= FIRST_UNPADDED,
        })
        .parse(input)
}

/// JMH's score has decimals and ends its line, unless the text is collapsed and other profilers' scores follow.
fn find_score(text: &str) -> Option<Score> {
    let mut first_score = None;
    for (offset, _) in text.char_indices() {
        let (before, rest) = text.split_at(offset);
        if may_start_score(before, rest)
            && let Ok((after, score)) = primary_score(rest)
        {
            if before.is_empty() || after.is_empty() {
                return Some(score);
            }
            first_score.get_or_insert(score);
        }
    }
    first_score
}

/// Whether `rest` starts with `≈`, or with a number that has decimals and is no score's error.
fn may_start_score(before: &str, rest: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    if !rest.starts_with(is_digit) {
        return rest.starts_with(|first: char| first == '?' || !first.is_ascii()) && before.ends_with(' ')
            || before.is_empty();
    }
    let is_within_number = before.strip_suffix(['.', ',']).unwrap_or(before).ends_with(is_digit);
    !is_within_number && !before.ends_with("%) ") && rest.trim_start_matches(is_digit).starts_with(['.', ','])
}

impl Indexer {
    pub(super) fn begin_fork(&mut self, is_warmup: bool, line: Line) {
        let benchmark = self.current(line);
        if !is_warmup {
            benchmark.forks.push(Fork::default());
        }
        self.progress = Progress { is_in_warmup_fork: is_warmup, ..Progress::default() };
    }

    /// Returns whether the line started an iteration.
    pub(super) fn iteration_heading(&mut self, line: Line) -> bool {
        let Ok((rest, heading)) = heading(line.text) else { return false };
        if let State::Running(running) = self.progress.state
            && running.is_padded
            && !heading.is_padded
        {
            return false;
        }
        let has_failed = self.progress.has_failed_in_fork;
        let benchmark = self.current(line);
        // A fork goes on only after the failure of another benchmark, which it warmed up.
        if has_failed {
            benchmark.failure = None;
        }
        let last_warmup = benchmark.forks.last().and_then(|fork| fork.warmup.last()).map(|last| last.number);
        let starts_over = heading.is_warmup && last_warmup.is_some_and(|last| last >= heading.number);
        if (has_failed || starts_over) && !self.progress.is_in_warmup_fork {
            self.progress.is_bulk = true;
            self.fork(line).warmup.clear();
        }
        self.progress.has_failed_in_fork = false;
        self.progress.state = State::Running(heading);
        self.awaited_result = None;
        self.iteration_line(Line { text: rest, ..line });
        true
    }

    /// Returns whether the line was an iteration's score, or told of a failure.
    pub(super) fn iteration_line(&mut self, line: Line) -> bool {
        if line.text.starts_with("<forked VM failed") {
            self.current(line).failure.get_or_insert_with(|| line.text.trim_matches(['<', '>']).to_owned());
            return true;
        }
        match self.progress.state {
            State::Idle => return false,
            State::Running(_) if line.text.ends_with("<failure>") => self.progress.state = State::Failed,
            State::Running(heading) => {
                if !line.text.contains("/op") && !line.text.contains("ops/") {
                    return false;
                }
                let Some(score) = find_score(line.text) else { return false };
                self.record(heading, &score, line);
            }
            State::Scored(heading) => {
                let Some(score) = parse(all_consuming(primary_score), line.text) else { return false };
                self.record(heading, &score, line);
            }
            State::Failed => {
                self.current(line).failure = Some(line.text.to_owned());
                self.progress.has_failed_in_fork = true;
                self.progress.state = State::Idle;
            }
        }
        true
    }

    fn record(&mut self, heading: Heading, score: &Score, line: Line) {
        let replaces = matches!(self.progress.state, State::Scored(_));
        self.progress.state = State::Scored(heading);
        if self.progress.is_in_warmup_fork || score.approximate || (heading.is_warmup && self.progress.is_bulk) {
            return;
        }
        let fork = self.fork(line);
        let iterations = if heading.is_warmup { &mut fork.warmup } else { &mut fork.iterations };
        iterations.pop_if(|last| replaces && last.number == heading.number);
        iterations.push(Iteration { number: heading.number, value: score.value });
    }

    fn fork(&mut self, line: Line) -> &mut Fork {
        let forks = &mut self.current(line).forks;
        if forks.is_empty() {
            forks.push(Fork::default());
        }
        let last = forks.len() - 1;
        &mut forks[last]
    }
}
