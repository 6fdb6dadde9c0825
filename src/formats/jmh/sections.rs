//! The extent of a report's regions and tables. Their lines are most of a log, and are skipped here.
//!
//! ```text
//! ....[Hottest Region 1]........    heading
//! c2, level 4, demo.Sum::ints       title, which a table lacks
//!   3.10%  0x…: add …               body
//! ..............................    rule
//!  93.44%  <total for region 1>     total
//! ```

use super::Indexer;
use super::report::Stage;
use crate::formats::counts::leading_cells;
use crate::formats::hotspot::{AssemblyLine, classify};
use crate::formats::lines::Line;
use crate::formats::{Parsed, parse};
use crate::input::is_setting;
use crate::model::{RegionIndex, Report, Span};
use memchr::{memchr_iter, memmem};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::u32;
use nom::combinator::value;
use nom::sequence::preceded;

/// JMH's rules have 100 dots, and no ellipsis has this many.
const RULE: &str = "..............................";
const HEADING_START: &str = "....[";

/// What the next line of the last region or table can be.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Section {
    #[default]
    Outside,
    Title,
    Body,
    Rule,
    Total,
}

fn heading(input: &str) -> Parsed<'_, Stage> {
    let name = alt((
        preceded(tag("Hottest Region "), u32).map(Stage::Region),
        value(Stage::Table(0), tag("Hottest Regions")),
        value(Stage::Table(1), tag("Hottest Methods")),
        value(Stage::Table(2), tag("Distribution")),
    ));
    preceded(tag(HEADING_START), name).parse(input)
}

/// The start of the next rule or heading. Where the run was cut off, it is the next run's first setting.
fn end_of_body(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let dotted_line = memmem::find_iter(bytes, b"....").find_map(|dots| {
        let before = text[..dots].trim_end_matches(' ');
        let starts_line = before.is_empty() || before.ends_with('\n');
        let is_dotted_line = starts_line && (text[dots..].starts_with(RULE) || text[dots..].starts_with(HEADING_START));
        if is_dotted_line { Some(before.len()) } else { None }
    });
    let mut hashes = memchr_iter(b'#', &bytes[..dotted_line.unwrap_or(bytes.len())]);
    hashes.find(|&hash| is_setting(&text[hash..])).or(dotted_line)
}

impl Indexer {
    /// Returns whether the line was a heading, or a rule below loose lines.
    pub(super) fn dotted_line(&mut self, line: Line) -> bool {
        let below = Span { start: line.span.end, end: line.span.end };
        match parse(heading, line.text) {
            Some(stage @ Stage::Table(table)) => {
                self.report(stage, line).tables[table] = below;
                self.section = Section::Body;
            }
            Some(stage @ Stage::Region(rank)) => {
                let region =
                    RegionIndex { rank: Some(rank), title: below, parts: vec![below], ..RegionIndex::default() };
                self.report(stage, line).regions.push(region);
                self.section = Section::Title;
            }
            // A paste that starts in the middle of a region.
            _ if line.text.starts_with(RULE) && self.loose.is_open() => {
                self.stage = Stage::Region(0);
                self.section = Section::Total;
            }
            _ => return false,
        }
        true
    }

    /// Returns where the next line to read starts.
    pub(super) fn skip_body(&mut self, text: &str, start: usize) -> usize {
        if self.section != Section::Body || start >= text.len() {
            return start;
        }
        let length = end_of_body(&text[start..]);
        let end = length.map_or(text.len(), |length| start + length);
        if length.is_some() {
            self.section = Section::Rule;
        }
        if let Some(body) = self.body() {
            body.end = end as u32;
        }
        end
    }

    /// Returns whether the line was a title, a rule or a total. `is_cut` if the text ends within it.
    pub(super) fn section_line(&mut self, line: Line, is_cut: bool) -> bool {
        match std::mem::take(&mut self.section) {
            Section::Outside | Section::Body => false,
            Section::Title => self.title(line),
            Section::Rule if line.text.starts_with(RULE) => {
                self.section = Section::Total;
                true
            }
            Section::Rule => false,
            Section::Total => {
                let is_total = line.text.starts_with("<total") || !leading_cells(line.text, 1).0.is_empty();
                // A number cut off by the end of the text is no total.
                if is_total && (!is_cut || line.text.ends_with('>')) {
                    self.total(line);
                }
                is_total
            }
        }
    }

    fn title(&mut self, line: Line) -> bool {
        if line.text.starts_with("....") || is_setting(line.text) {
            self.section = Section::Rule;
            return self.section_line(line, false);
        }
        if let Some(region) = self.open_report().and_then(|report| report.regions.last_mut()) {
            if matches!(classify(line.text), AssemblyLine::Other) {
                region.title = line.span;
                region.parts = vec![Span { start: line.span.end, end: line.span.end }];
            } else {
                region.parts = vec![line.span];
            }
        }
        self.section = Section::Body;
        true
    }

    fn total(&mut self, line: Line) {
        let stage = self.stage;
        let Some(report) = self.open_report() else { return };
        if let Stage::Table(table) = stage {
            report.tables[table].end = line.span.end;
        } else if let Some(region) = report.regions.last_mut() {
            region.total = line.span;
        }
    }

    fn open_report(&mut self) -> Option<&mut Report> {
        self.benchmarks.last_mut()?.reports.last_mut()
    }

    fn body(&mut self) -> Option<&mut Span> {
        match self.stage {
            Stage::Table(table) => Some(&mut self.open_report()?.tables[table]),
            _ => self.open_report()?.regions.last_mut()?.parts.last_mut(),
        }
    }
}
