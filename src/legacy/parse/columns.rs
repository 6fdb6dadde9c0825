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

use super::cells::Cell;
use crate::legacy::model::Counts;

/// One line's numbers.
pub struct Line<'a> {
    pub cells: &'a [Cell],
    /// The address's distance from the start of the line, and from the first cell's end, in characters.
    pub address_column: usize,
    pub gap: usize,
}

impl Line<'_> {
    fn gap_of(&self, cell: &Cell) -> usize {
        self.gap.saturating_sub(cell.end - self.cells[0].end)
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
        let width = cell.end + if cell.percent { 2 } else { 3 };
        (!cell.percent || width >= 9).then_some(Self { first_end: cell.end, width })
    }

    pub fn column(self, cell: &Cell) -> Option<usize> {
        let distance = cell.end.checked_sub(self.first_end)?;
        distance.is_multiple_of(self.width).then_some(distance / self.width)
    }
}

/// Places a table row or a total, which are ordered by the first event and so begin with it unless the grid
/// says otherwise. Returns the counts, and whether they are uncertain.
#[inline]
pub fn place_row(cells: &[Cell], events: usize, grid: Option<Grid>) -> (Counts, bool) {
    let mut counts = Counts::from_elem(None, events);
    let spaced = || {
        // The indentation is lost, but the spaces between the cells are not.
        let cell = cells.first().filter(|cell| cell.percent)?;
        [10, 9].into_iter().find_map(|width| on_grid(cells, events, Grid { first_end: cell.end, width }))
    };
    let known =
        (cells.len() < events).then(|| grid.and_then(|grid| on_grid(cells, events, grid)).or_else(spaced)).flatten();
    let uncertain = known.is_none() && (2..events).contains(&cells.len());
    for (at, cell) in cells.iter().enumerate().take(events) {
        counts[known.as_ref().map_or(at, |columns| columns[at])] = Some(cell.value);
    }
    (counts, uncertain)
}

fn on_grid(cells: &[Cell], events: usize, grid: Grid) -> Option<Vec<usize>> {
    cells.iter().map(|cell| grid.column(cell).filter(|&column| column < events)).collect()
}

/// Fills `counts`, which has `events` cells per line. Returns the lines that stay uncertain.
pub fn place_region(
    lines: &[Line],
    events: usize,
    grid: Option<Grid>,
    total: Option<&[Option<f64>]>,
    counts: &mut [Option<f64>],
) -> Vec<usize> {
    let full = lines.iter().find(|line| line.cells.len() == events);
    let grid = grid.filter(|_| is_aligned(lines));
    let mut open = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let row = &mut counts[at * events..][..events];
        let cells = &line.cells[line.cells.len().saturating_sub(events)..];
        if cells.is_empty() || cells.len() == events {
            row.iter_mut().zip(cells).for_each(|(count, cell)| *count = Some(cell.value));
        } else if let Some(columns) = full.and_then(|full| like(full, line)).or_else(|| on_grid(cells, events, grid?)) {
            columns.into_iter().zip(cells).for_each(|(column, cell)| row[column] = Some(cell.value));
        } else {
            open.push(at);
        }
    }
    by_total(lines, open, events, total, counts)
}

pub fn is_aligned(lines: &[Line]) -> bool {
    lines.windows(2).all(|pair| pair[0].address_column == pair[1].address_column)
}

fn like(full: &Line, line: &Line) -> Option<Vec<usize>> {
    // Collapsed cells are one space apart, which leaves less than the narrowest real cell.
    let narrowest = if full.cells[0].percent { 9 } else { 4 };
    let mut widths = full.cells.windows(2).map(|pair| pair[1].end - pair[0].end);
    if widths.any(|width| width < narrowest)
        || full.gap_of(full.cells.last()?) < 2
        || line.gap_of(line.cells.last()?) < 2
    {
        return None;
    }
    line.cells.iter().map(|cell| full.cells.iter().position(|known| full.gap_of(known) == line.gap_of(cell))).collect()
}

/// Places the largest numbers first, because they fit into the fewest columns.
fn by_total(
    lines: &[Line],
    mut open: Vec<usize>,
    events: usize,
    total: Option<&[Option<f64>]>,
    counts: &mut [Option<f64>],
) -> Vec<usize> {
    let Some(sample) = open.first().map(|&at| lines[at].cells[0]) else { return open };
    let placed = |event: usize| counts.iter().skip(event).step_by(events).flatten().sum::<f64>();
    let mut lacking: Vec<f64> =
        (0..events).map(|event| total.map_or(f64::MAX, |total| total[event].unwrap_or(0.0) - placed(event))).collect();
    let sampled = lines.iter().filter(|line| !line.cells.is_empty()).count();
    let rounding =
        if sample.decimals == 0 { 0.0 } else { 0.5 * 0.1f64.powi(sample.decimals as i32) * (sampled + 1) as f64 };
    let largest = |at: usize| lines[at].cells.iter().map(|cell| cell.value).fold(0.0, f64::max);
    open.sort_by(|&a, &b| largest(b).total_cmp(&largest(a)));
    // What a guess took from a column may really be free, so certainty is judged without the guesses.
    let mut surely_lacking = lacking.clone();
    open.retain(|&at| {
        let cells = lines[at].cells;
        let room = |columns: &[usize], lacking: &[f64]| {
            columns.iter().zip(cells).map(|(&c, cell)| lacking[c] - cell.value).fold(f64::MAX, f64::min)
        };
        let choices = choices(cells.len(), events);
        let fitting: Vec<_> =
            choices.iter().filter(|columns| room(columns, &surely_lacking) + rounding >= 0.0).collect();
        let roomiest = || {
            choices.iter().rev().max_by(|a, b| room(a, &lacking).total_cmp(&room(b, &lacking))).unwrap_or(&choices[0])
        };
        let certain = fitting.len() == 1;
        for (&column, cell) in if certain { fitting[0] } else { roomiest() }.iter().zip(cells) {
            counts[at * events + column] = Some(cell.value);
            lacking[column] -= cell.value;
            surely_lacking[column] -= if certain { cell.value } else { 0.0 };
        }
        !certain
    });
    open
}

/// The ways to put `numbers` in order into `events` columns, leftmost first. Very many events get only the first ways.
fn choices(numbers: usize, events: usize) -> Vec<Vec<usize>> {
    let masks = (0..1u32 << events.min(8)).filter(|mask| mask.count_ones() as usize == numbers);
    let ways: Vec<Vec<usize>> = masks.map(|mask| (0..8).filter(|bit| mask >> bit & 1 == 1).collect()).collect();
    if ways.is_empty() { vec![(0..numbers).collect(), (events - numbers..events).collect()] } else { ways }
}
