//! The headings of a perfasm report, and the extent of its regions and tables.

use super::{Indexer, Line};
use crate::legacy::input::is_setting;
use crate::legacy::model::{CountMode, Event, Origin, RegionIndex, Report, Span};
use crate::legacy::parse::{cells, line, number};
use memchr::memmem;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, u32 as integer};
use nom::sequence::preceded;
use nom::{IResult, Parser};

/// How far the last report has come. A part that does not come later starts the next fork's report.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Stage {
    #[default]
    None,
    Assembly,
    Perf,
    Column(usize),
    Heading,
    Region(u32),
    Table(usize),
}

fn region_rank(input: &str) -> IResult<&str, u32> {
    preceded(tag("....[Hottest Region "), integer).parse(input)
}

/// `Column 1: cycles (cycles:ppp) (9685 events)`
fn column(input: &str) -> Option<(usize, Event)> {
    let parsed: IResult<&str, _> = (tag("Column "), digit1, tag(": ")).parse(input);
    let (rest, (_, number, _)) = parsed.ok()?;
    let samples = rest.strip_suffix(" events)").and_then(|rest| rest.rsplit_once('(')?.1.parse().ok());
    Some((number.parse().ok()?, Event { name: rest.split(" (").next().map(str::to_owned), samples }))
}

fn is_rule(text: &str) -> bool {
    text.len() >= 30 && text.as_bytes()[..30].iter().all(|&byte| byte == b'.')
}

impl Indexer {
    /// Returns whether the line was part of a report.
    pub(super) fn report_line(&mut self, text: &str, line: Line) -> bool {
        let starts = |start: &str| line.text.starts_with(start);
        match line.text.as_bytes()[0] {
            b'.' => return self.dotted_line(text, line),
            b'P' if starts("PrintAssembly processed") => drop(self.report(Stage::Assembly, line)),
            b'P' if starts("PrintAssembly skipped") => self.report(Stage::Assembly, line).skipped_assembly = true,
            b'E' if starts("ERROR: No address lines") => self.report(Stage::Assembly, line).no_address_lines = true,
            b'P' if starts("Perf output processed") => drop(self.report(Stage::Perf, line)),
            b'E' if starts("ERROR: No perf data") => self.report(Stage::Perf, line).no_perf_data = true,
            b'C' if let Some((number, event)) = column(line.text) => {
                self.report(Stage::Column(number), line).events.push(event)
            }
            b'H' | b'W' if starts("Hottest code regions") || starts("WARNING: No hottest code region") => {
                let threshold =
                    line.text.split_once('(').and_then(|(_, rest)| number::decimal(rest.trim_start_matches('>')).ok());
                self.report(Stage::Heading, line).threshold = threshold.map(|(_, threshold)| threshold);
            }
            b'E' if starts("Event counts are percents") => self.last_report(line).counts = Some(CountMode::Percent),
            b'E' if starts("Event counts are normalized") => {
                self.last_report(line).counts = Some(CountMode::Normalised)
            }
            b'U' if starts("Unaltered event counts") => self.last_report(line).counts = Some(CountMode::Raw),
            b'W' if starts("WARNING: Duplicate instruction addresses") => {
                self.last_report(line).reused_addresses = true
            }
            _ => return false,
        }
        true
    }

    fn dotted_line(&mut self, text: &str, line: Line) -> bool {
        let tables = ["....[Hottest Regions", "....[Hottest Methods", "....[Distribution"];
        if let Ok((_, rank)) = region_rank(line.text) {
            let region = self.region(text, rank);
            self.report(Stage::Region(rank), line).regions.push(region);
        } else if let Some(table) = tables.iter().position(|heading| line.text.starts_with(heading)) {
            let rows = self.body(text);
            let totals = self.total(text);
            self.report(Stage::Table(table), line).tables[table] =
                Span { start: rows.start, end: rows.end.max(totals.end) };
        } else if is_rule(line.text) && self.loose.is_open() {
            // A paste that starts in the middle of a region.
            self.at = line.span.start as usize;
            let total = self.total(text);
            self.last_report(line).regions.last_mut().into_iter().for_each(|region| region.total = total);
            self.stage = Stage::Region(0);
        } else {
            return false;
        }
        true
    }

    fn report(&mut self, stage: Stage, line: Line) -> &mut Report {
        let is_new = stage <= self.stage || self.stage == Stage::None;
        // Without a name, nothing says that a second report is another fork of the same benchmark.
        if is_new && self.benchmarks.last().is_some_and(|last| last.name.is_none() && !last.reports.is_empty()) {
            self.begin_benchmark(None, line);
        }
        let reports = &mut self.current(line).reports;
        if is_new && !reports.is_empty() {
            reports.push(Report::default());
        }
        self.stage = stage;
        let report = self.last_report(line);
        report.origin = Origin::Report;
        report
    }

    pub(super) fn last_report(&mut self, line: Line) -> &mut Report {
        let reports = &mut self.current(line).reports;
        if reports.is_empty() {
            reports.push(Report::default());
        }
        let last = reports.len() - 1;
        &mut reports[last]
    }

    fn region(&mut self, text: &str, rank: u32) -> RegionIndex {
        self.skip_blank_lines(text);
        let is_title =
            |title: &Line| matches!(line::split(title.text), line::Line::Other) && !title.text.starts_with("....");
        let title = self.peek_line(text).filter(is_title).and_then(|_| self.next_line(text));
        let title = title.map_or(Span::new(self.at, self.at), |title| title.span);
        RegionIndex { rank: Some(rank), title, parts: vec![self.body(text)], total: self.total(text) }
    }

    fn skip_blank_lines(&mut self, text: &str) {
        while self.peek_line(text).is_some_and(|line| line.text.is_empty()) {
            self.next_line(text);
        }
    }

    /// Skips to the next dotted rule or heading. Where the rule is missing, the run was cut off, and the body
    /// ends at the next run's first setting.
    fn body(&mut self, text: &str) -> Span {
        let (start, bytes) = (self.at, text.as_bytes());
        let line_start = |at: usize| memchr::memrchr(b'\n', &bytes[start..at]).map_or(start, |end| start + end + 1);
        let starts_line =
            |at: usize| bytes[start..at].iter().rev().find(|&&byte| byte != b' ').is_none_or(|&byte| byte == b'\n');
        let mut dots = memmem::find_iter(&bytes[start..], b"....").map(|at| start + at);
        let next = dots.find(|&at| starts_line(at) && (is_rule(&text[at..]) || text[at..].starts_with("....[")));
        self.at = next.map_or(text.len(), line_start);
        if !next.is_some_and(|at| is_rule(&text[at..])) {
            let mut hashes = memchr::memchr_iter(b'#', &bytes[start..self.at]).map(|at| start + at);
            self.at = hashes.find(|&at| is_setting(&text[at..])).unwrap_or(self.at);
        }
        Span::new(start, self.at)
    }

    /// Reads a closing rule and the line of totals below it.
    fn total(&mut self, text: &str) -> Span {
        if !self.peek_line(text).is_some_and(|line| is_rule(line.text)) {
            return Span::default();
        }
        self.next_line(text);
        self.skip_blank_lines(text);
        // A number cut off by the end of the text is no total.
        let is_whole = |line: &Line| (line.span.end as usize) < text.len() || line.text.ends_with('>');
        let is_total = |line: &Line| line.text.starts_with("<total") || !cells::leading(line.text, 1).0.is_empty();
        let total = self.peek_line(text).filter(is_total).and_then(|_| self.next_line(text));
        total.filter(is_whole).map_or(Span::default(), |total| total.span)
    }
}
