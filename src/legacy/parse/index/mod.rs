//! The one pass over a whole log. It reads the run text, and only locates regions and tables.

mod closing;
mod loose;
mod refusal;
mod report;
mod run;

use crate::legacy::input::CUT_GZIP;
use crate::legacy::model::{Benchmark, Diagnostic, Log, Span, Text, scan};

/// Resumable, so that it can follow a text that grows.
#[derive(Default)]
pub struct Indexer {
    at: usize,
    benchmarks: Vec<Benchmark>,
    /// The last benchmark has ended, so whatever follows belongs to a new one.
    ended: bool,
    run: run::State,
    stage: report::Stage,
    loose: loose::State,
    closing: closing::State,
}

/// A line without its indentation, and where the whole line is.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    span: Span,
}

impl Indexer {
    /// The start of the next line.
    pub fn at(&self) -> usize {
        self.at
    }

    pub fn benchmarks(&self) -> &[Benchmark] {
        &self.benchmarks
    }

    /// Reads what starts before `stop`.
    pub fn advance(&mut self, log: &Text, stop: usize) {
        let text = log.as_str();
        while self.at < stop
            && let Some(line) = self.next_line(text)
        {
            if line.text.is_empty() {
                continue;
            }
            if self.report_line(text, line) || self.run_line(line) {
                self.loose.interrupt();
            } else if !self.closing_line(line) {
                self.loose_line(line);
            }
        }
    }

    pub fn finish(mut self, text: Text) -> Result<Log, Diagnostic> {
        self.end_benchmark(text.as_str().len());
        if self.benchmarks.is_empty() {
            return Err(refusal::explain(&text));
        }
        let cut =
            Diagnostic::new("cut_off", "The gzip file is cut off or damaged. What came before the damage is shown.");
        let diagnostics = text.repairs.contains(&CUT_GZIP).then_some(cut).into_iter().collect();
        Ok(Log { diagnostics, ..Log::new(text, self.benchmarks) })
    }

    fn peek_line<'a>(&self, text: &'a str) -> Option<Line<'a>> {
        let rest = text.get(self.at..).filter(|rest| !rest.is_empty())?;
        let length = scan::first(rest, [b'\n']).unwrap_or(rest.len());
        Some(Line { text: rest[..length].trim_ascii(), span: Span::new(self.at, self.at + length) })
    }

    fn next_line<'a>(&mut self, text: &'a str) -> Option<Line<'a>> {
        let line = self.peek_line(text)?;
        self.at = (line.span.end as usize + 1).min(text.len());
        Some(line)
    }

    fn end_benchmark(&mut self, end: usize) {
        if let Some(last) = self.benchmarks.last_mut().filter(|_| !self.ended) {
            last.span.end = end as u32;
        }
        self.ended = true;
    }

    /// Starts a benchmark with the settings that were read since the last one.
    fn begin_benchmark(&mut self, name: Option<&str>, line: Line) -> &mut Benchmark {
        let previous = self.benchmarks.last().map(|last| last.setup.clone());
        let (start, setup, mode) = self.run.take_header(line.span.start as usize, previous);
        let start = self.benchmarks.last().map_or(start, |last| start.max(last.span.start as usize));
        self.end_benchmark(start);
        self.loose.forget_headings();
        (self.ended, self.stage) = (false, report::Stage::None);
        let benchmark = Benchmark {
            name: name.map(str::to_owned),
            setup,
            mode,
            span: Span::new(start, start),
            ..Benchmark::default()
        };
        self.benchmarks.push_mut(benchmark)
    }

    /// The benchmark that `line` belongs to. Text without a banner gets one without a name.
    fn current(&mut self, line: Line) -> &mut Benchmark {
        if self.ended || self.benchmarks.is_empty() || self.run.has_header() {
            return self.begin_benchmark(None, line);
        }
        let last = self.benchmarks.len() - 1;
        &mut self.benchmarks[last]
    }
}
