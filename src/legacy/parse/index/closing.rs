//! The table at the end of a run. Single-shot scores stand only there.

use super::{Indexer, Line, run};
use crate::legacy::model::{Benchmark, Mode, Score, Span};
use crate::legacy::parse::number;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct State {
    /// Set while the table lasts.
    heading: Option<Span>,
    names: Vec<String>,
    /// The benchmarks that no table has covered yet start here.
    covered: usize,
    scoreless: FxHashMap<(String, Option<Mode>, String), usize>,
    /// The text has nothing but the table, so its rows are the benchmarks.
    alone: bool,
}

struct Row<'a> {
    name: &'a str,
    values: Vec<&'a str>,
    mode: Mode,
    score: Option<Score>,
}

fn row(text: &str) -> Option<Row<'_>> {
    let mut words = Vec::with_capacity(8);
    words.extend(text.split_ascii_whitespace());
    let (at, mode) = words
        .iter()
        .enumerate()
        .skip(1)
        .rev()
        .find_map(|(at, word)| Some((at, *Mode::ALL.iter().find(|mode| mode.label() == *word)?)))?;
    // The number of samples is blank when there is one.
    let score = |skip: usize| number::score(&words.get(at + skip..)?.join(" ")).ok().map(|(_, score)| score);
    Some(Row { name: words[0], values: words[1..at].to_vec(), mode, score: score(1).or_else(|| score(2)) })
}

/// The table abbreviates packages, so only the class and the method can be compared.
fn last_two(name: &str) -> String {
    Benchmark { name: Some(name.to_owned()), ..Benchmark::default() }.short_name().to_owned()
}

impl Indexer {
    pub(super) fn closing_line(&mut self, line: Line) -> bool {
        let text = line.text;
        if text.starts_with("Benchmark ") && text.contains(" Mode ") && text.ends_with("Units") {
            self.open_table(line);
            return true;
        }
        let Some(heading) = self.closing.heading else { return false };
        let Some(row) = row(text) else {
            self.closing.heading = None;
            return false;
        };
        let key = || (last_two(row.name), Some(row.mode), row.values.join(" "));
        let scoreless = &mut self.closing.scoreless;
        if !scoreless.is_empty()
            && let Some(at) = scoreless.remove(&key())
        {
            (self.benchmarks[at].score, self.benchmarks[at].closing) = (row.score, Some([heading, line.span]));
        } else if self.closing.alone && !row.name.contains(':') {
            let values = if row.values.len() == self.closing.names.len() {
                row.values.iter().map(|value| (*value).to_owned()).collect()
            } else {
                vec![row.values.join(" ")]
            };
            let names = if values.len() == self.closing.names.len() {
                self.closing.names.clone()
            } else {
                vec![self.closing.names.join(", ")]
            };
            let params = names.into_iter().zip(values).filter(|(_, value)| value != "N/A").collect();
            let (name, closing) = (Some(row.name.to_owned()), Some([heading, line.span]));
            self.benchmarks.push(Benchmark {
                name,
                params,
                mode: Some(row.mode),
                score: row.score,
                closing,
                ..Benchmark::default()
            });
        }
        true
    }

    fn open_table(&mut self, line: Line) {
        self.end_benchmark(line.span.start as usize);
        let state = &mut self.closing;
        state.heading = Some(line.span);
        state.names = line
            .text
            .split_whitespace()
            .filter_map(|word| Some(word.strip_prefix('(')?.strip_suffix(')')?.to_owned()))
            .collect();
        state.alone |= self.benchmarks.iter().all(|benchmark| benchmark.name.is_none());
        state.scoreless.clear();
        for (at, benchmark) in self.benchmarks.iter_mut().enumerate().skip(state.covered) {
            if benchmark.params.first().is_some_and(|first| state.names.contains(&first.0))
                && benchmark.failure.is_none()
            {
                let printed: Vec<String> =
                    benchmark.params.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                benchmark.params = run::parameters(&format!("({})", printed.join(", ")), &state.names);
            }
            if let (Some(name), None) = (&benchmark.name, &benchmark.score) {
                let value = |name: &String| {
                    benchmark.params.iter().find(|param| param.0 == *name).map_or("N/A", |param| &param.1)
                };
                let values: Vec<&str> = state.names.iter().map(value).flat_map(str::split_whitespace).collect();
                state.scoreless.insert((last_two(name), benchmark.mode, values.join(" ")), at);
            }
        }
        state.covered = self.benchmarks.len();
    }
}
