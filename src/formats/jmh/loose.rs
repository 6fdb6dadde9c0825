//! Assembly outside JMH's regions: pasted fragments, and `PrintAssembly` output.

use super::Indexer;
use super::report::Stage;
use crate::formats::hotspot::{AssemblyLine, Outliner, classify};
use crate::formats::lines::Line;
use crate::model::{Excerpt, Origin, Report};

#[derive(Default)]
pub(super) struct State {
    /// The last report is made of loose lines, and more may follow.
    is_open: bool,
    outliner: Outliner,
    /// For the next fragment.
    pub excerpt: Excerpt,
}

impl State {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// A heading that had no code in one benchmark does not name the code of the next.
    pub fn forget_heading(&mut self) {
        self.outliner.forget_heading();
    }

    /// JMH's own text has come in between.
    pub fn interrupt(&mut self) {
        self.is_open = false;
        self.outliner.interrupt();
    }
}

impl Indexer {
    pub(super) fn loose_line(&mut self, line: Line) {
        let kind = classify(line.text);
        if matches!(kind, AssemblyLine::Other) {
            self.unread.push(line.span.start);
        }
        if !self.loose.is_open && matches!(kind, AssemblyLine::Instruction { .. }) {
            self.open_loose_report(line);
        }
        let state = &mut self.loose;
        let report =
            if state.is_open { self.benchmarks.last_mut().and_then(|last| last.reports.last_mut()) } else { None };
        match (kind, report) {
            (AssemblyLine::Instruction { lead, address, text, .. }, Some(report)) => {
                state.outliner.instruction(line, lead, address, text, &mut report.regions);
            }
            (AssemblyLine::Comments(_), Some(report)) => state.outliner.comment(line, &mut report.regions),
            // In a fragment, a heading is the margin of a region.
            (AssemblyLine::Other, Some(Report { origin: Origin::Fragment, .. })) => {}
            (AssemblyLine::Other, _) => state.outliner.note(line),
            (_, None) => {}
        }
    }

    /// Makes the last report one that can take loose lines.
    fn open_loose_report(&mut self, first_instruction: Line) {
        let heading = self.loose.outliner.heading();
        let start = Line { span: heading.unwrap_or(first_instruction.span), ..first_instruction };
        // Beginning a benchmark forgets headings, but this one is the new benchmark's own.
        let mut state = std::mem::take(&mut self.loose);
        let benchmark = self.current(start);
        match benchmark.reports.last_mut() {
            // A forked JVM prints its compilations between JMH's iterations.
            Some(Report { origin: Origin::Listing, .. }) => {}
            // Column names above a few lines that were picked from a region.
            Some(last) if last.regions.is_empty() && last.tables[0].is_empty() && !last.events.is_empty() => {
                last.origin = Origin::Fragment;
                last.excerpt = std::mem::take(&mut state.excerpt);
                state.outliner.forget_regions();
            }
            _ => {
                if benchmark.name.is_none() && !benchmark.reports.is_empty() {
                    self.begin_benchmark(None, start);
                }
                let origin = if heading.is_some() { Origin::Listing } else { Origin::Fragment };
                let excerpt = std::mem::take(&mut state.excerpt);
                self.current(start).reports.push(Report { origin, excerpt, ..Report::default() });
                self.stage = Stage::None;
                state.outliner.forget_regions();
            }
        }
        self.loose = State { is_open: true, ..state };
    }
}
