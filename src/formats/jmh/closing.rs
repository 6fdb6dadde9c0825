//! The table at the end of a run. Single-shot scores stand only there.

use super::Indexer;
use super::parameters::parameters;
use super::score::score;
use crate::formats::lines::Line;
use crate::formats::{Parsed, parse};
use crate::model::{Benchmark, Mode, Score, Span, class_and_method};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_until};
use nom::character::complete::{char, digit1, space1};
use nom::combinator::{map_opt, opt, rest, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};
use rustc_hash::FxHashMap;

/// The cell of a parameter that a benchmark does not have.
const NOT_APPLICABLE: &str = "N/A";

#[derive(Default)]
pub(super) struct State {
    /// Set while the table lasts.
    heading: Option<Span>,
    names: Vec<String>,
    /// The benchmarks that no table has covered yet start here.
    covered: usize,
    scoreless: FxHashMap<Key, usize>,
    /// The text has no named benchmark, so the rows are the benchmarks.
    is_alone: bool,
}

/// The table abbreviates packages, so only the class and the method can be compared.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    class_and_method: String,
    mode: Option<Mode>,
    values: String,
}

struct Row<'a> {
    name: &'a str,
    /// The words of the parameters.
    values: Vec<&'a str>,
    mode: Mode,
    score: Option<Score>,
}

/// `Benchmark  (size)  Mode  Cnt  Score  Error  Units`. Returns the names of the parameters.
fn heading(input: &str) -> Parsed<'_, Vec<String>> {
    let name = delimited(char('('), take_until(")"), (char(')'), space1)).map(str::to_owned);
    let columns = (tag("Mode "), verify(rest, |columns: &str| columns.ends_with("Units")));
    delimited((tag("Benchmark"), space1), many0(name), columns).parse(input)
}

fn word(input: &str) -> Parsed<'_, &str> {
    take_till1(|next: char| next.is_ascii_whitespace()).parse(input)
}

/// The number of samples is blank when there is one.
fn mode_and_score(input: &str) -> Parsed<'_, (Mode, Option<Score>)> {
    let mode = map_opt(word, |word| Mode::ALL.into_iter().find(|mode| mode.label() == word));
    (mode, opt(preceded(space1, alt((score, preceded((digit1, space1), score)))))).parse(input)
}

/// A parameter's value can have spaces, and can be a mode's name, so the last mode counts.
fn row(text: &str) -> Option<Row<'_>> {
    let (mut rest, name) = terminated(word, space1).parse(text).ok()?;
    let mut values = Vec::new();
    let mut last_mode = None;
    while let Ok((after, value)) = terminated(word, opt(space1)).parse(rest) {
        if let Some((mode, score)) = parse(mode_and_score, rest) {
            last_mode = Some((values.len(), mode, score));
        }
        values.push(value);
        rest = after;
    }
    let (value_count, mode, score) = last_mode?;
    values.truncate(value_count);
    Some(Row { name, values, mode, score })
}

impl Indexer {
    /// Returns whether the line was part of the table.
    pub(super) fn closing_line(&mut self, line: Line) -> bool {
        if let Some(names) = parse(heading, line.text) {
            self.open_table(names, line);
            return true;
        }
        let Some(heading) = self.closing.heading else { return false };
        let Some(row) = row(line.text) else {
            self.closing.heading = None;
            return false;
        };
        let closing = Some([heading, line.span]);
        let name = class_and_method(row.name).to_owned();
        let key = Key { class_and_method: name, mode: Some(row.mode), values: row.values.join(" ") };
        if let Some(scoreless) = self.closing.scoreless.remove(&key) {
            self.benchmarks[scoreless].score = row.score;
            self.benchmarks[scoreless].closing = closing;
        } else if self.closing.is_alone && !row.name.contains(':') {
            self.benchmarks.push(Benchmark {
                name: Some(row.name.to_owned()),
                params: named_values(&self.closing.names, &row.values),
                mode: Some(row.mode),
                score: row.score,
                closing,
                ..Benchmark::default()
            });
        }
        true
    }

    fn open_table(&mut self, names: Vec<String>, line: Line) {
        self.end_benchmark(line.span.start as usize);
        self.loose.interrupt();
        self.progress.end_iterations();
        let state = &mut self.closing;
        state.is_alone |= self.benchmarks.iter().all(|benchmark| benchmark.name.is_none());
        state.scoreless.clear();
        for (index, benchmark) in self.benchmarks.iter_mut().enumerate().skip(state.covered) {
            settle_parameters(benchmark, &names);
            if benchmark.score.is_none()
                && let Some(key) = key_of(benchmark, &names)
            {
                state.scoreless.insert(key, index);
            }
        }
        state.covered = self.benchmarks.len();
        state.heading = Some(line.span);
        state.names = names;
    }
}

/// Where values have spaces, nothing tells whose word is whose, and they become one parameter.
fn named_values(names: &[String], values: &[&str]) -> Vec<(String, String)> {
    let pairs: Vec<(String, String)> = if values.len() == names.len() {
        names.iter().cloned().zip(values.iter().map(|&value| value.to_owned())).collect()
    } else {
        vec![(names.join(", "), values.join(" "))]
    };
    pairs.into_iter().filter(|(_, value)| value != NOT_APPLICABLE).collect()
}

/// Reads the parameters again, now that their names are known. A benchmark that failed is not in the table.
fn settle_parameters(benchmark: &mut Benchmark, names: &[String]) {
    if benchmark.failure.is_none() && benchmark.params.first().is_some_and(|(first, _)| names.contains(first)) {
        let printed: Vec<String> = benchmark.params.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        benchmark.params = parameters(&format!("({})", printed.join(", ")), names);
    }
}

fn key_of(benchmark: &Benchmark, names: &[String]) -> Option<Key> {
    let value = |name: &String| {
        benchmark.params.iter().find(|(known, _)| known == name).map_or(NOT_APPLICABLE, |(_, value)| value)
    };
    let words: Vec<&str> = names.iter().map(value).flat_map(str::split_whitespace).collect();
    let name = class_and_method(benchmark.name.as_ref()?);
    Some(Key { class_and_method: name.to_owned(), mode: benchmark.mode, values: words.join(" ") })
}
