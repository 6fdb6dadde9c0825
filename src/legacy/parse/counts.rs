//! Gives every cell of a profile its event, and settles what the counts mean.

use super::cells::{self, Cell, Cells};
use super::columns::{self, Grid, Line};
use super::region::Reader;
use super::table;
use crate::legacy::model::{CountMode, Event, Profile, Report};
use std::ops::Range;

/// More columns than this are not JMH's.
const MOST_EVENTS: usize = 64;

/// Fills the profile's `events`, `mode`, `decimals` and `cells`, and its regions' totals. `bodies` holds each
/// region's instructions. Returns the grid for the tables.
pub fn place(reader: &mut Reader, text: &str, report: &Report, bodies: &[Range<usize>]) -> Option<Grid> {
    let totals: Vec<Cells> =
        report.regions.iter().map(|region| cells::leading(region.total.of(text), MOST_EVENTS).0).collect();
    let table_cells = report.tables.map(|span| table::first_cells(span.of(text)));
    let headed = || totals.iter().chain(&table_cells);
    let all = || headed().flatten().chain(&reader.cells);
    let percent = report.counts.map_or_else(|| all().any(|cell| cell.percent), |mode| mode == CountMode::Percent);
    // Without a heading, a bare number on every line is a line number.
    let numbered = report.counts.is_none()
        && !percent
        && headed().all(Cells::is_empty)
        && reader.leads.iter().all(|lead| !lead.cells.is_empty());
    let is_count = |cell: &&Cell| cell.percent == percent && !numbered;
    let lines: Vec<Line> = (reader.leads.iter())
        .map(|lead| {
            let cells = Some(&reader.cells[lead.cells.range()])
                .filter(|cells| cells.first().is_some_and(|cell| is_count(&cell)));
            Line { cells: cells.unwrap_or(&[]), address_column: lead.address_column, gap: lead.gap }
        })
        .collect();

    let grid = match headed().find_map(|cells| cells.first()) {
        Some(cell) => Grid::starting_with(cell).filter(|_| is_spaced(text, report)),
        None => grid_of(&lines, bodies),
    };
    let events =
        if report.events.is_empty() { event_count(&lines, headed(), grid, bodies) } else { report.events.len() };
    let profile = &mut reader.profile;
    profile.events = report.events.clone();
    profile.events.resize(events, Event { name: None, samples: None });
    profile.decimals =
        all().filter(is_count).map(|cell| cell.decimals).next().unwrap_or(2).max(if percent { 2 } else { 0 });
    let bare = if profile.decimals == 0 { CountMode::Raw } else { CountMode::Normalised };
    profile.mode = report.counts.unwrap_or(if percent || events == 0 { CountMode::Percent } else { bare });
    profile.cells = vec![None; lines.len() * events];
    for ((region, total), body) in profile.regions.iter_mut().zip(&totals).zip(bodies).filter(|_| events > 0) {
        region.total = (!total.is_empty()).then(|| columns::place_row(total, events, grid).0.into_vec());
        let counts = &mut profile.cells[body.start * events..body.end * events];
        for line in columns::place_region(&lines[body.clone()], events, grid, region.total.as_deref(), counts) {
            profile.code[body.start + line].uncertain = true;
        }
    }
    grid
}

/// Whether the totals and tables still have their indentation.
fn is_spaced(text: &str, report: &Report) -> bool {
    let spans = report.regions.iter().map(|region| region.total).chain(report.tables);
    spans.flat_map(|span| span.of(text).lines().take(3)).any(|line| line.starts_with(' '))
}

/// The grid of text without totals: the leftmost cell is taken to be of the first event.
fn grid_of(lines: &[Line], bodies: &[Range<usize>]) -> Option<Grid> {
    let aligned =
        || bodies.iter().map(|body| &lines[body.clone()]).filter(|lines| columns::is_aligned(lines)).flatten();
    let first = aligned().filter_map(|line| line.cells.first()).min_by_key(|cell| cell.end)?;
    let distances = aligned().flat_map(|line| line.cells).map(|cell| cell.end - first.end);
    let width = distances.filter(|&distance| distance > 0).min().unwrap_or(1);
    let plausible = if first.percent {
        [10, 9].into_iter().find(|cell| width.is_multiple_of(*cell))
    } else {
        Some(width).filter(|&width| width >= 4)
    };
    plausible.map(|width| Grid { first_end: first.end, width })
}

fn event_count<'a>(
    lines: &[Line],
    headed: impl Iterator<Item = &'a Cells>,
    grid: Option<Grid>,
    bodies: &[Range<usize>],
) -> usize {
    let aligned = bodies.iter().map(|body| &lines[body.clone()]).filter(|lines| columns::is_aligned(lines)).flatten();
    let rightmost = aligned.filter_map(|line| Some(grid?.column(line.cells.last()?)? + 1));
    let widest = lines.iter().map(|line| line.cells.len()).chain(headed.map(Cells::len));
    widest.chain(rightmost).max().unwrap_or(0).min(MOST_EVENTS)
}

/// Per event, the count that stands for all samples.
pub fn whole(profile: &Profile) -> Vec<Option<f64>> {
    let total = |at: usize| {
        let tables = [&*profile.hottest_regions, &profile.hottest_methods, &profile.distribution];
        tables.iter().find_map(|table| table.totals.as_ref())?[at]
    };
    let whole = |(at, event): (usize, &Event)| {
        let whole = match profile.mode {
            CountMode::Percent => Some(100.0),
            CountMode::Raw => event.samples.map(|samples| samples as f64).or_else(|| total(at)),
            CountMode::Normalised => total(at),
        };
        whole.filter(|&whole| whole > 0.0)
    };
    profile.events.iter().enumerate().map(whole).collect()
}
