//! JMH's console output. One pass reads the run text, and only locates regions and tables.

mod closing;
mod code;
mod excerpts;
mod iterations;
mod loose;
mod owner;
mod parameters;
mod refusal;
mod report;
mod results;
mod score;
mod sections;
mod settings;
mod table;
mod ties;

pub use code::{PrintedRegion, PrintedReport};

use super::lines::Line;
use crate::model::{Benchmark, Diagnostic, Log, Repair, Span, Text};

/// Follows a text that grows by whole lines.
#[derive(Default)]
pub struct Indexer {
    benchmarks: Vec<Benchmark>,
    /// The last benchmark has ended, so whatever follows belongs to a new one.
    has_ended: bool,
    header: settings::Header,
    progress: iterations::Progress,
    awaited_result: Option<results::Awaited>,
    stage: report::Stage,
    section: sections::Section,
    loose: loose::State,
    closing: closing::State,
    unread: Vec<u32>,
}

impl Indexer {
    /// Reads the text from `start` on.
    pub fn advance(&mut self, text: &str, mut start: usize) {
        loop {
            start = self.skip_body(text, start);
            let Some(line) = Line::starting_at(text, start) else { return };
            start = line.span.end as usize + 1;
            if line.text.is_empty() || self.section_line(line, start > text.len()) {
                continue;
            }
            if self.report_line(line) || self.run_line(line) {
                self.loose.interrupt();
            } else if !self.closing_line(line) {
                self.loose_line(line);
            }
        }
    }

    fn run_line(&mut self, line: Line) -> bool {
        self.iteration_heading(line)
            || self.result_heading(line)
            || self.setting(line)
            || self.result_line(line)
            || self.iteration_line(line)
    }

    /// The benchmarks that are whole so far, if one of them has code.
    pub fn opening(&self) -> Option<Vec<Benchmark>> {
        let (_, ended) = self.benchmarks.split_last()?;
        // A single-shot score comes only with the closing table.
        let whole = ended.iter().take_while(|benchmark| benchmark.score.is_some() || benchmark.failure.is_some());
        if whole.clone().any(Benchmark::has_regions) { Some(whole.cloned().collect()) } else { None }
    }

    pub fn finish(mut self, text: Text) -> Result<Log, Diagnostic> {
        self.end_benchmark(text.as_str().len());
        if self.benchmarks.is_empty() || refusal::is_crash_log(&text, &self.benchmarks) {
            return Err(refusal::explain(&text));
        }
        let mut diagnostics = Vec::new();
        if text.repairs.contains(&Repair::CutGzip) {
            diagnostics.push(Diagnostic::CutGzip);
        }
        diagnostics.extend(self.benchmarks.iter().find_map(|benchmark| undecodable_name(&text, benchmark)));
        let mut benchmarks = excerpts::separate(text.as_str(), self.benchmarks);
        ties::tie(&mut benchmarks);
        Ok(Log { diagnostics, unread: self.unread, ..Log::new(text, benchmarks) })
    }

    fn end_benchmark(&mut self, end: usize) {
        if !self.has_ended
            && let Some(last) = self.benchmarks.last_mut()
        {
            last.span.end = end as u32;
        }
        self.has_ended = true;
    }

    /// Starts a benchmark with the settings that were read since the last one.
    fn begin_benchmark(&mut self, name: Option<&str>, line: Line) -> &mut Benchmark {
        let previous = self.benchmarks.last();
        let header = std::mem::take(&mut self.header);
        let start = header.start.unwrap_or(line.span.start).max(previous.map_or(0, |previous| previous.span.start));
        let setup = match previous {
            Some(previous) if *previous.setup == header.setup => previous.setup.clone(),
            _ => header.setup.into(),
        };
        self.end_benchmark(start as usize);
        self.has_ended = false;
        self.progress = iterations::Progress::default();
        self.awaited_result = None;
        self.stage = report::Stage::None;
        self.loose.forget_heading();
        self.benchmarks.push_mut(Benchmark {
            name: name.map(str::to_owned),
            setup,
            mode: header.mode,
            span: Span { start, end: start },
            ..Benchmark::default()
        })
    }

    /// The benchmark that `line` belongs to. Text without a banner gets one without a name.
    fn current(&mut self, line: Line) -> &mut Benchmark {
        if self.has_ended || self.benchmarks.is_empty() || self.header.start.is_some() {
            return self.begin_benchmark(None, line);
        }
        let last = self.benchmarks.len() - 1;
        &mut self.benchmarks[last]
    }
}

fn undecodable_name(text: &Text, benchmark: &Benchmark) -> Option<Diagnostic> {
    let mut names = benchmark.name.iter().chain(benchmark.params.iter().flat_map(|(name, value)| [name, value]));
    let name = names.find(|name| name.contains(char::REPLACEMENT_CHARACTER))?;
    let offset = benchmark.span.of(text.as_str()).find(name.as_str()).unwrap_or(0);
    Some(Diagnostic::UndecodableName {
        name: name.clone(),
        line: text.line_number(benchmark.span.start + offset as u32),
    })
}
