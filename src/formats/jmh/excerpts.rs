//! Tells the excerpts in one text apart, as posts and pull requests have them: one of the code before, one of after.
//!
//! The lines of a fragment fall into runs, with other text between them. A run goes on the excerpt before it unless it
//! cannot be from the same listing, or prose leads to other addresses.

use crate::formats::counts::Lead;
use crate::formats::hotspot::{AssemblyLine, classify, heading};
use crate::formats::lines::lines;
use crate::input::is_arrows;
use crate::model::{Benchmark, Origin, RegionIndex, Report, Span};
use rustc_hash::FxHashMap;

/// Prose can lead on to a later part of the same method. Few methods are larger.
const WITHIN_METHOD: u64 = 64 << 10;
/// A JVM's code cache is no larger.
const WITHIN_JVM: u64 = 2 << 30;
/// All samples, and some for rounding.
const MOST_PERCENT: f64 = 103.0;
const LONGEST_CAPTION: usize = 60;

/// Gives each excerpt a benchmark of its own. Where a text has several, each gets a caption.
pub fn separate(text: &str, benchmarks: Vec<Benchmark>) -> Vec<Benchmark> {
    let mut benchmarks: Vec<Benchmark> = benchmarks.into_iter().flat_map(|benchmark| split(text, benchmark)).collect();
    let has_code = benchmarks.iter().any(Benchmark::has_regions);
    for benchmark in &mut benchmarks {
        benchmark.is_beside_code = has_code && benchmark.closing.is_some() && benchmark.span.is_empty();
    }
    let is_excerpt = |benchmark: &Benchmark| benchmark.name.is_none() && benchmark.has_regions();
    if benchmarks.iter().filter(|benchmark| is_excerpt(benchmark)).count() < 2 {
        return benchmarks;
    }
    let mut previous_end = 0;
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for (number, benchmark) in (1..).zip(benchmarks.iter_mut().filter(|benchmark| is_excerpt(benchmark))) {
        let before = Span { start: previous_end.min(benchmark.span.start), end: benchmark.span.start };
        let said = lines(text, before).filter_map(|line| Some((line.text.starts_with('#'), prose(line.text)?)));
        // The last heading, or else the last line.
        let caption =
            said.max_by_key(|&(is_heading, _)| is_heading).map_or(String::new(), |(_, words)| shortened(words));
        let uses = uses.entry(caption.clone()).or_default();
        *uses += 1;
        benchmark.caption = Some(if caption.is_empty() || *uses > 1 {
            format!("{caption} #{number}").trim().to_owned()
        } else {
            caption
        });
        previous_end = end_of_code(benchmark);
    }
    benchmarks
}

pub(super) fn end_of_code(benchmark: &Benchmark) -> u32 {
    let regions = benchmark.reports.iter().flat_map(|report| &report.regions);
    let tables = benchmark.reports.iter().flat_map(|report| &report.tables);
    regions
        .flat_map(|region| region.parts.iter().chain([&region.total]))
        .chain(tables)
        .map(|span| span.end)
        .max()
        .unwrap_or(0)
}

fn split(text: &str, mut benchmark: Benchmark) -> Vec<Benchmark> {
    let Some(Report { origin: Origin::Fragment, regions, .. }) = benchmark.reports.last_mut() else {
        return vec![benchmark];
    };
    let [region] = &mut regions[..] else { return vec![benchmark] };
    let [whole] = region.parts[..] else { return vec![benchmark] };
    let excerpts = excerpts(runs(text, whole));
    let [first, later @ ..] = &excerpts[..] else { return vec![benchmark] };
    if later.is_empty() {
        return vec![benchmark];
    }
    region.parts = vec![*first];
    let total = std::mem::take(&mut region.total);
    let mut benchmarks = vec![benchmark];
    for (index, &span) in later.iter().enumerate() {
        let previous = &mut benchmarks[index].span;
        let end = std::mem::replace(&mut previous.end, span.start);
        // A total and tables below the text are the last excerpt's.
        let total = if index + 1 == later.len() { total } else { Span::default() };
        let region =
            RegionIndex { title: Span { end: span.start, ..span }, parts: vec![span], total, ..RegionIndex::default() };
        let report = Report { origin: Origin::Fragment, regions: vec![region], ..Report::default() };
        benchmarks.push(Benchmark {
            reports: vec![report],
            span: Span { start: span.start, end },
            ..Benchmark::default()
        });
    }
    benchmarks
}

/// Lines of assembly with nothing between them, and with ascending addresses.
#[derive(Default)]
struct Run<'a> {
    span: Span,
    is_after_prose: bool,
    lines: Vec<Instruction<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Instruction<'a> {
    address: u64,
    text: &'a str,
    /// Its first percentage, and how many it has.
    percent: f64,
    cells: usize,
}

impl Run<'_> {
    /// The first event's share at least. A line with fewer cells than others may be of another event.
    fn percent(&self) -> f64 {
        let events = self.lines.iter().map(|line| line.cells).max().unwrap_or(0);
        self.lines.iter().filter(|line| line.cells == events).map(|line| line.percent).sum()
    }
}

fn runs(text: &str, span: Span) -> Vec<Run<'_>> {
    let mut runs: Vec<Run> = Vec::new();
    let mut is_after_prose = false;
    for line in lines(text, span) {
        let is_next_line = |run: &&mut Run| run.span.end + 1 == line.span.start;
        match classify(line.text) {
            AssemblyLine::Instruction { lead, address, text, .. } => {
                let cells = Lead::new(lead).cells;
                let percent = cells.first().filter(|cell| cell.is_percent).map_or(0.0, |cell| cell.value);
                let goes_on = runs
                    .last_mut()
                    .filter(is_next_line)
                    .is_some_and(|run| run.lines.last().is_some_and(|last| last.address <= address));
                if !goes_on {
                    runs.push(Run { span: line.span, is_after_prose, lines: Vec::new() });
                }
                is_after_prose = false;
                let Some(run) = runs.last_mut() else { continue };
                run.span.end = line.span.end;
                // A hex dump repeats an address, and its counts.
                run.lines.pop_if(|last| last.address == address);
                run.lines.push(Instruction { address, text, percent, cells: cells.len() });
            }
            AssemblyLine::Comments(_) => {
                if let Some(run) = runs.last_mut().filter(is_next_line) {
                    run.span.end = line.span.end;
                }
            }
            AssemblyLine::Other => is_after_prose |= is_fence(line.text) || prose(line.text).is_some(),
        }
    }
    runs
}

fn excerpts(runs: Vec<Run>) -> Vec<Span> {
    let mut excerpts: Vec<Span> = Vec::new();
    let mut seen: FxHashMap<u64, Instruction> = FxHashMap::default();
    let mut percent = 0.0;
    let mut last_address = 0;
    for run in runs {
        let first_address = run.lines[0].address;
        let contradicts = run.lines.iter().any(|line| seen.get(&line.address).is_some_and(|known| known != line));
        let is_new_code = run.lines.iter().all(|line| !seen.contains_key(&line.address));
        let leads_on = is_new_code && first_address.checked_sub(last_address).is_some_and(|step| step < WITHIN_METHOD);
        let is_another = contradicts
            || (is_new_code && percent + run.percent() > MOST_PERCENT)
            || (run.is_after_prose && !leads_on)
            || first_address.abs_diff(last_address) > WITHIN_JVM;
        match excerpts.last_mut() {
            Some(excerpt) if !is_another => excerpt.end = run.span.end,
            _ => {
                excerpts.push(run.span);
                seen = FxHashMap::default();
                percent = 0.0;
            }
        }
        if is_another || is_new_code {
            percent += run.percent();
        }
        last_address = run.lines.last().map_or(first_address, |last| last.address);
        seen.extend(run.lines.iter().map(|line| (line.address, *line)));
    }
    excerpts
}

fn is_fence(line: &str) -> bool {
    ["```", "~~~", "{code", "{noformat", "<pre", "</pre"].iter().any(|fence| line.starts_with(fence))
}

/// What a line says, without its markup, if a person wrote it about the code. A remark in brackets or after an ellipsis
/// stands for lines that were left out.
fn prose(line: &str) -> Option<&str> {
    let line = line.trim_start_matches("<details>").trim_start_matches("<summary>").trim_end_matches("</summary>");
    let is_markup = |character: char| character.is_whitespace() || "#*_>-=/:`+".contains(character);
    let words = line.trim_matches(is_markup);
    let first = words.split(' ').next().unwrap_or("");
    let is_note =
        ["# {", "# this:", "# parm", "# [", "ImmutableOopMap", "Decoding "].iter().any(|note| line.starts_with(note));
    let is_table = words.ends_with(" Units") || words.contains(" ± ") || words.ends_with("/op") || first.ends_with('%');
    let is_printed =
        is_note || is_table || is_fence(line) || words.contains("[0x") || heading(line).is_some() || is_arrows(first);
    let is_elision = words.ends_with("...") && !words.contains(' ');
    if words.starts_with(char::is_alphanumeric) && words.contains(char::is_alphabetic) && !is_printed && !is_elision {
        Some(words)
    } else {
        None
    }
}

fn shortened(caption: &str) -> String {
    match caption.char_indices().nth(LONGEST_CAPTION) {
        Some((end, _)) => format!("{}…", caption[..end].rsplit_once(' ').map_or(&caption[..end], |(words, _)| words)),
        None => caption.to_owned(),
    }
}
