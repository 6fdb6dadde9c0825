//! The extent of a report's regions and tables. Their lines are most of a log, and are skipped here.
//!
//! ```text
//! ....[Hottest Region 1]........    heading
//! c2, level 4, demo.Sum::ints       title, which a table lacks
//!   3.10%  0x…: add …               body
//! ..............................    rule
//!  93.44%  <total for region 1>     total
//! ```

use super::report::Stage;
use super::{Indexer, owner};
use crate::formats::counts::{leading_cells, without_stray_text};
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
pub(super) const RULE: &str = "..............................";
const TOTAL: &str = "<total for";
const HEADING_START: &str = "....[";

/// What the next line of the last region or table can be.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Section {
    #[default]
    Outside,
    Title,
    /// A line that looks like no title has been taken for it, unless a better one follows.
    BetterTitle,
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

/// The start of the next rule, heading or total. Where the run was cut off, it is the next run's first setting.
fn end_of_body(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let line_start = |offset: usize| text[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
    // Another thread's output can stand before a rule.
    let is_dotted = |&dots: &usize| text[dots..].starts_with(RULE) || text[dots..].starts_with(HEADING_START);
    let dotted = memmem::find_iter(bytes, b"....").find(is_dotted);
    let body = &bytes[..dotted.unwrap_or(bytes.len())];
    // A person can have cut out the rule along with some lines.
    let end = memmem::find(body, TOTAL.as_bytes()).map(line_start).or(dotted);
    let mut hashes = memchr_iter(b'#', &bytes[..end.unwrap_or(bytes.len())]);
    hashes.find(|&hash| is_setting(&text[hash..])).or(end)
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
            // Another thread's line has come between the rule and the total.
            Section::Outside if line.text.contains(TOTAL) && self.lacks_total() => {
                self.section = Section::Total;
                self.section_line(line, is_cut)
            }
            Section::Outside | Section::Body => false,
            Section::Title => self.title(line),
            Section::Rule if line.text.starts_with(RULE) => {
                self.section = Section::Total;
                true
            }
            Section::Rule if !line.text.contains(TOTAL) => false,
            Section::BetterTitle => self.better_title(line),
            Section::Rule | Section::Total => {
                let counts = without_stray_text(line.text);
                let is_total = counts.starts_with("<total") || !leading_cells(counts, 1).0.is_empty();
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
        self.section = Section::Body;
        let is_text = matches!(classify(line.text), AssemblyLine::Other);
        if is_text && !owner::is_title(line.text) {
            self.section = Section::BetterTitle;
        }
        if let Some(region) = self.open_report().and_then(|report| report.regions.last_mut()) {
            if is_text {
                region.title = line.span;
                region.parts = vec![Span { start: line.span.end, end: line.span.end }];
            } else {
                region.parts = vec![line.span];
            }
        }
        true
    }

    fn better_title(&mut self, line: Line) -> bool {
        if owner::is_title(line.text) || line.text.starts_with("....") || is_setting(line.text) {
            return self.title(line);
        }
        let is_text = matches!(classify(line.text), AssemblyLine::Other);
        self.section = if is_text { Section::BetterTitle } else { Section::Body };
        if let Some(body) = self.body() {
            body.end = line.span.end;
        }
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

    fn lacks_total(&mut self) -> bool {
        let is_in_region = matches!(self.stage, Stage::Region(_));
        is_in_region
            && self.open_report().and_then(|report| report.regions.last()).is_some_and(|last| last.total.is_empty())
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
