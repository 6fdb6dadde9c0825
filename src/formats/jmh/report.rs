//! The lines of a perfasm report above its regions, and below its tables.

use super::Indexer;
use crate::formats::lines::Line;
use crate::formats::number::decimal;
use crate::formats::{Parsed, parse};
use crate::model::{Benchmark, CountMode, Event, Origin, Report};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{char, u32, u64};
use nom::combinator::{eof, opt, rest, value};
use nom::sequence::{preceded, terminated};

/// How far the last report has come. A part that does not come later starts the next fork's report.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Stage {
    #[default]
    None,
    Assembly,
    Perf,
    Column(u32),
    Threshold,
    Region(u32),
    Table(usize),
}

#[derive(Clone)]
enum Remark<'a> {
    Assembly { is_skipped: bool },
    NoAddressLines,
    Perf { skipped_seconds: Option<f64> },
    NoPerfData,
    Column(u32, Event),
    Threshold(Option<f64>),
    Counts(CountMode),
    ReusedAddresses,
    SavedLog(&'a str),
    SavedSamples(&'a str),
}

fn remark(input: &str) -> Parsed<'_, Remark<'_>> {
    let skipped = opt(preceded(tag(" (skipped "), decimal));
    let regions = alt((tag("Hottest code regions"), tag("WARNING: No hottest code region")));
    let threshold = opt(preceded((take_until("("), char('('), opt(char('>'))), decimal));
    alt((
        value(Remark::Assembly { is_skipped: false }, tag("PrintAssembly processed")),
        value(Remark::Assembly { is_skipped: true }, tag("PrintAssembly skipped")),
        value(Remark::NoAddressLines, tag("ERROR: No address lines")),
        preceded(tag("Perf output processed"), skipped).map(|skipped_seconds| Remark::Perf { skipped_seconds }),
        value(Remark::NoPerfData, tag("ERROR: No perf data")),
        column,
        preceded(regions, threshold).map(Remark::Threshold),
        value(Remark::Counts(CountMode::Percent), tag("Event counts are percents")),
        value(Remark::Counts(CountMode::Normalised), tag("Event counts are normalized")),
        value(Remark::Counts(CountMode::Raw), tag("Unaltered event counts")),
        value(Remark::ReusedAddresses, tag("WARNING: Duplicate instruction addresses")),
        preceded(tag("Perf-annotated Hotspot log is saved to "), rest).map(Remark::SavedLog),
        preceded(tag("Perf output saved to "), rest).map(Remark::SavedSamples),
    ))
    .parse(input)
}

/// `Column 1: cycles (cycles:ppp) (9685 events)`
fn column(input: &str) -> Parsed<'_, Remark<'_>> {
    let name = preceded(tag(": "), alt((take_until(" ("), rest)));
    let (details, (number, name)) = (preceded(tag("Column "), u32), name).parse(input)?;
    let samples = details.rsplit('(').next().and_then(|last| parse(terminated(u64, (tag(" events)"), eof)), last));
    let spelling = details.strip_prefix(" (").and_then(|rest| rest.strip_prefix(name)?.strip_prefix(':'));
    let modifiers = spelling.and_then(|rest| rest.split(')').next()).unwrap_or_default().to_owned();
    Ok(("", Remark::Column(number, Event { name: Some(name.to_owned()), samples, modifiers })))
}

impl Indexer {
    /// Returns whether the line was part of a report.
    pub(super) fn report_line(&mut self, line: Line) -> bool {
        let Some(remark) = parse(remark, line.text) else { return self.dotted_line(line) };
        match remark {
            Remark::Assembly { is_skipped } => self.report(Stage::Assembly, line).skipped_assembly = is_skipped,
            Remark::NoAddressLines => self.report(Stage::Assembly, line).no_address_lines = true,
            Remark::Perf { skipped_seconds } => self.report(Stage::Perf, line).skipped_seconds = skipped_seconds,
            Remark::NoPerfData => self.report(Stage::Perf, line).no_perf_data = true,
            Remark::Column(number, event) => self.report(Stage::Column(number), line).events.push(event),
            Remark::Threshold(threshold) => self.report(Stage::Threshold, line).threshold = threshold,
            Remark::Counts(mode) => self.last_report(line).counts = Some(mode),
            Remark::ReusedAddresses => self.last_report(line).reused_addresses = true,
            Remark::SavedLog(path) => self.last_report(line).saved_log = Some(path.to_owned()),
            Remark::SavedSamples(path) => self.last_report(line).saved_samples = Some(path.to_owned()),
        }
        true
    }

    /// The report that a part of this stage belongs to.
    pub(super) fn report(&mut self, stage: Stage, line: Line) -> &mut Report {
        let is_new = stage <= self.stage || self.stage == Stage::None;
        // Only a name and JMH's opening lines, or a fork that has none yet, say that a second report is another fork's.
        let can_be_fork =
            |last: &Benchmark| last.name.is_some() && (stage <= Stage::Perf || last.forks.len() > last.reports.len());
        let has_report =
            |last: &Benchmark| last.reports.iter().any(|own| own.origin == Origin::Report || last.forks.is_empty());
        if is_new && self.benchmarks.last().is_some_and(|last| has_report(last) && !can_be_fork(last)) {
            self.begin_benchmark(None, line);
        }
        let benchmark = self.current(line);
        if is_new {
            // With `-v EXTRA`, JMH copies all that the JVM printed to the console. The report is made from that.
            if !benchmark.forks.is_empty() {
                benchmark.reports.retain(|report| report.origin == Origin::Report);
            }
            benchmark.reports.push(Report::default());
        }
        self.stage = stage;
        self.progress.end_iterations();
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
}
