//! Assembly outside JMH's regions: pasted fragments, `PrintAssembly` output and the saved log.

use super::{Indexer, Line, report::Stage};
use crate::legacy::model::{Origin, RegionIndex, Report, Span};
use crate::legacy::parse::{line, owner};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct State {
    /// The last report is made of loose lines, and more may follow.
    open: bool,
    /// A heading that no instruction has followed yet.
    heading: Option<Span>,
    /// The region that instructions go to, and whether its last part can grow.
    region: Option<usize>,
    continues: bool,
    /// In HotSpot's XML log, `<writer thread='N'/>` switches between the output of compiler threads.
    writer: String,
    suspended: FxHashMap<String, (Option<usize>, Option<Span>)>,
    in_xml: bool,
}

impl State {
    pub fn is_open(&self) -> bool {
        self.open
    }

    /// A heading that had no code in one benchmark does not name the code of the next.
    pub fn forget_headings(&mut self) {
        self.heading = None;
        self.suspended.clear();
    }

    /// JMH's own text has come in between.
    pub fn interrupt(&mut self) {
        (self.open, self.continues) = (false, false);
    }
}

impl Indexer {
    pub(super) fn loose_line(&mut self, line: Line) {
        match line::split(line.text) {
            line::Line::Address { .. } => self.loose_instruction(line),
            line::Line::Comments(_) if self.loose.continues && self.loose.heading.is_none() => self.extend_region(line),
            line::Line::Comments(_) => {}
            line::Line::Other => self.loose_note(line),
        }
    }

    fn loose_note(&mut self, line: Line) {
        // In a fragment, a heading is the margin of a region.
        let in_fragment = self.loose.open && self.last_report(line).origin == Origin::Fragment;
        let state = &mut self.loose;
        if line.text.starts_with("<hotspot_log") {
            state.in_xml = true;
        } else if line.text.starts_with("<writer thread=") {
            let previous = std::mem::replace(&mut state.writer, line.text.to_owned());
            state.suspended.insert(previous, (state.region, state.heading));
            (state.region, state.heading) = state.suspended.remove(line.text).unwrap_or_default();
            state.continues = false;
        } else if let Some(owner) = owner::heading(line.text).filter(|_| !in_fragment) {
            // JDK 8 prints a nameless second heading.
            if state.heading.is_none() || !owner.name.is_empty() {
                state.heading = Some(line.span);
            }
        }
    }

    fn loose_instruction(&mut self, line: Line) {
        let heading = self.loose.heading.take();
        let origin = match heading {
            _ if self.loose.in_xml => Origin::SavedLog,
            Some(_) => Origin::Listing,
            None => Origin::Fragment,
        };
        let start = Line { span: heading.unwrap_or(line.span), ..line };
        if !std::mem::replace(&mut self.loose.open, true) {
            // A forked JVM prints its compilations between JMH's iterations.
            let last = self.current(start).reports.last_mut();
            let resumes = last.as_ref().is_some_and(|last| last.origin == Origin::Listing);
            if let Some(last) =
                last.filter(|last| last.regions.is_empty() && last.tables[0].is_empty() && !last.events.is_empty())
            {
                // Column names above a few lines that were picked from a region.
                (last.origin, self.loose.region) = (Origin::Fragment, None);
            } else if !resumes {
                if self.current(start).name.is_none() && !self.current(start).reports.is_empty() {
                    self.begin_benchmark(None, start);
                }
                self.current(start).reports.push(Report { origin, ..Report::default() });
                (self.stage, self.loose.region) = (Stage::None, None);
                self.loose.suspended.clear();
            }
        }
        let known = self.loose.region.filter(|_| heading.is_none());
        let continues = self.loose.continues;
        let regions = &mut self.last_report(line).regions;
        let region = known.filter(|&region| region < regions.len()).unwrap_or_else(|| {
            regions.push(RegionIndex {
                title: heading.unwrap_or(Span { end: line.span.start, ..line.span }),
                ..RegionIndex::default()
            });
            regions.len() - 1
        });
        if regions[region].parts.is_empty() || !continues {
            regions[region]
                .parts
                .push(Span { start: heading.map_or(line.span.start, |heading| heading.end), end: line.span.end });
        }
        (self.loose.region, self.loose.continues) = (Some(region), true);
        self.extend_region(line);
    }

    fn extend_region(&mut self, line: Line) {
        let region = self.loose.region;
        let region = region.and_then(|region| self.last_report(line).regions.get_mut(region));
        region.and_then(|region| region.parts.last_mut()).into_iter().for_each(|part| part.end = line.span.end);
    }
}
