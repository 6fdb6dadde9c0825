//! Which event a number belongs to, when other cells of its line are blank.
//!
//! Three kinds of evidence are tried in turn. Take the lone `31.00%` here:
//!
//! ```text
//!  50.00%   40.00%  │  0x…c5: imul
//!           31.00%  │  0x…c9: add
//! ```
//!
//! 1. It is as far from its address as `40.00%` is in a full line. This survives lost indentation.
//! 2. If all addresses are aligned, it ends where the second cell of the grid ends.
//! 3. In collapsed text only the region's total is left: the number must fit into what its column lacks.

use super::cells::{Cell, Lead};
use crate::model::{Counts, descending};

/// A percentage's cell is 10 wide from JMH 1.35, and 9 wide before.
pub const PERCENT_WIDTHS: [usize; 2] = [10, 9];
/// A digit and three spaces.
pub const NARROWEST_BARE: usize = 4;
/// Beyond this many events, not every way to place a line's numbers is tried.
const MOST_TRIED: usize = 8;

/// A line's counts, one per event.
#[derive(Clone, Debug, Default)]
pub struct Placed {
    pub counts: Counts,
    /// The text has lost its columns, and the totals do not settle them.
    pub is_uncertain: bool,
}

impl Placed {
    pub fn blank(events: usize) -> Self {
        Self { counts: Counts::from_elem(None, events), is_uncertain: false }
    }

    fn fill(&mut self, columns: impl IntoIterator<Item = usize>, cells: &[Cell]) {
        for (column, cell) in columns.into_iter().zip(cells) {
            self.counts[column] = Some(cell.value);
        }
    }
}

/// Where the first cell ends, and how wide a cell is.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub first_end: usize,
    pub width: usize,
}

impl Grid {
    /// From a cell of the first column. JMH puts two spaces after a percentage and three after other counts.
    pub fn starting_with(cell: &Cell) -> Option<Self> {
        let width = cell.end + if cell.is_percent { 2 } else { 3 };
        if cell.is_percent && width < PERCENT_WIDTHS[1] { None } else { Some(Self { first_end: cell.end, width }) }
    }

    pub fn column(self, cell: &Cell) -> Option<usize> {
        let distance = cell.end.checked_sub(self.first_end)?;
        if distance.is_multiple_of(self.width) { Some(distance / self.width) } else { None }
    }

    fn columns(self, cells: &[Cell], events: usize) -> Option<Vec<usize>> {
        let columns: Vec<usize> = cells.iter().map(|cell| self.column(cell)).collect::<Option<_>>()?;
        if columns.iter().all(|&column| column < events) { Some(columns) } else { None }
    }
}

/// A table's row or a total. These are ordered by the first event, and so begin with it unless the grid says otherwise.
pub fn place_row(cells: &[Cell], events: usize, grid: Option<Grid>) -> Placed {
    let mut placed = Placed::blank(events);
    if cells.len() >= events {
        placed.fill(0..events, cells);
    } else if let Some(columns) = grid.and_then(|grid| grid.columns(cells, events)).or(by_spacing(cells, events)) {
        placed.fill(columns, cells);
    } else {
        placed.fill(0..events, cells);
        placed.is_uncertain = cells.len() > 1;
    }
    placed
}

/// For a row that has lost its indentation, but not the spaces between its cells.
fn by_spacing(cells: &[Cell], events: usize) -> Option<Vec<usize>> {
    let [first @ Cell { is_percent: true, .. }, ..] = cells else { return None };
    PERCENT_WIDTHS.into_iter().find_map(|width| Grid { first_end: first.end, width }.columns(cells, events))
}

/// The lines of one region.
pub fn place_lines(leads: &[&Lead], events: usize, grid: Option<Grid>, total: Option<&Counts>) -> Vec<Placed> {
    let full = leads.iter().find(|lead| lead.cells.len() == events);
    let grid = if events > 1 && is_aligned(leads) { grid } else { None };
    let mut lines = vec![Placed::blank(events); leads.len()];
    let mut open = Vec::new();
    for (line, lead) in leads.iter().enumerate() {
        let cells = &lead.cells[lead.cells.len().saturating_sub(events)..];
        if cells.is_empty() || cells.len() == events {
            lines[line].fill(0..events, cells);
        } else if let Some(columns) = full.and_then(|full| like(full, lead)).or_else(|| grid?.columns(cells, events)) {
            lines[line].fill(columns, cells);
        } else {
            open.push(line);
        }
    }
    if !open.is_empty() {
        place_by_total(leads, open, total, &mut lines);
    }
    lines
}

pub fn is_aligned(leads: &[&Lead]) -> bool {
    let first = leads.first().map(|lead| lead.address_column());
    leads.iter().all(|lead| Some(lead.address_column()) == first)
}

/// The columns of a line's cells, by their distances from the address in a line that has every cell.
fn like(full: &Lead, lead: &Lead) -> Option<Vec<usize>> {
    // Collapsed cells are one space apart, which leaves less than the narrowest real cell.
    let narrowest = if full.cells[0].is_percent { PERCENT_WIDTHS[1] } else { NARROWEST_BARE };
    let is_collapsed = full.cells.windows(2).any(|pair| pair[1].end - pair[0].end < narrowest)
        || full.gap_after(full.cells.last()?) < 2
        || lead.gap_after(lead.cells.last()?) < 2;
    if is_collapsed {
        return None;
    }
    let column = |cell: &Cell| full.cells.iter().position(|known| full.gap_after(known) == lead.gap_after(cell));
    lead.cells.iter().map(column).collect()
}

/// Places the `open` lines. The largest numbers go first, because they fit into the fewest columns.
fn place_by_total(leads: &[&Lead], mut open: Vec<usize>, total: Option<&Counts>, lines: &mut [Placed]) {
    let events = lines[0].counts.len();
    let placed = |event: usize| lines.iter().filter_map(|line| line.counts[event]).sum::<f64>();
    let mut lacking: Vec<f64> =
        (0..events).map(|event| total.map_or(f64::MAX, |total| total[event].unwrap_or(0.0) - placed(event))).collect();
    // What a guess took from a column may really be free, so certainty is judged without the guesses.
    let mut surely_lacking = lacking.clone();
    let rounding = rounding_error(leads, leads[open[0]].cells[0].decimals);
    let largest = |line: usize| leads[line].cells.iter().map(|cell| cell.value).fold(0.0, f64::max);
    open.sort_by_cached_key(|&own| descending(largest(own)));
    for line in open {
        let cells = &leads[line].cells;
        let choices = choices(cells.len(), events);
        let fits = |columns: &&Vec<usize>| room(columns, cells, &surely_lacking) + rounding >= 0.0;
        let fitting: Vec<&Vec<usize>> = choices.iter().filter(fits).collect();
        let is_certain = fitting.len() == 1;
        let columns = if is_certain { fitting[0] } else { roomiest(&choices, cells, &lacking) };
        for (&column, cell) in columns.iter().zip(cells) {
            lacking[column] -= cell.value;
            if is_certain {
                surely_lacking[column] -= cell.value;
            }
        }
        lines[line].fill(columns.iter().copied(), cells);
        lines[line].is_uncertain = !is_certain;
    }
}

/// By how much the sum of a column's cells can differ from its total.
fn rounding_error(leads: &[&Lead], decimals: usize) -> f64 {
    if decimals == 0 {
        return 0.0;
    }
    let sampled = leads.iter().filter(|lead| !lead.cells.is_empty()).count();
    0.5 * 0.1f64.powi(decimals as i32) * (sampled + 1) as f64
}

/// What the fullest of these columns would still lack.
fn room(columns: &[usize], cells: &[Cell], lacking: &[f64]) -> f64 {
    columns.iter().zip(cells).map(|(&column, cell)| lacking[column] - cell.value).fold(f64::MAX, f64::min)
}

/// The leftmost of those with most room.
fn roomiest<'a>(choices: &'a [Vec<usize>], cells: &[Cell], lacking: &[f64]) -> &'a Vec<usize> {
    let mut best = &choices[0];
    for columns in choices {
        if room(columns, cells, lacking) > room(best, cells, lacking) {
            best = columns;
        }
    }
    best
}

/// The ways to put `numbers` in order into `events` columns, leftmost first.
fn choices(numbers: usize, events: usize) -> Vec<Vec<usize>> {
    if numbers > MOST_TRIED {
        return vec![(0..numbers).collect(), (events - numbers..events).collect()];
    }
    let masks = (0..1u32 << events.min(MOST_TRIED)).filter(|mask| mask.count_ones() as usize == numbers);
    masks.map(|mask| (0..MOST_TRIED).filter(|column| mask >> column & 1 == 1).collect()).collect()
}
