//! How many columns of counts a report has, where they stand, and what they mean.

use super::cells::{Cell, Cells, Lead};
use super::columns::{self, Grid, NARROWEST_BARE, PERCENT_WIDTHS, Placed};
use crate::model::{CountMode, Counts};

/// More columns than this are not JMH's.
const MOST_EVENTS: usize = 64;
/// JMH prints percentages with this many decimals.
const PERCENT_DECIMALS: usize = 2;

/// All that a text tells about its counts. A paste may have only the leads.
#[derive(Default)]
pub struct Evidence<'a> {
    /// How many `Column` lines the heading has.
    pub events: usize,
    pub mode: Option<CountMode>,
    /// The totals of regions and the first rows of tables, which begin with the first event.
    pub rows: Vec<Cells>,
    /// Whether those still have their indentation.
    pub is_indented: bool,
    /// Per region.
    pub leads: Vec<Vec<&'a Lead<'a>>>,
    /// The lines without counts are left out of `leads`.
    pub is_sampled_only: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub events: usize,
    pub mode: CountMode,
    pub decimals: usize,
    /// Whether there is any count at all.
    pub has_counts: bool,
    grid: Option<Grid>,
    /// The numbers before the addresses are line numbers.
    is_numbered: bool,
}

impl Layout {
    pub fn detect(evidence: &Evidence) -> Self {
        let leads = || evidence.leads.iter().flatten();
        let cells = || evidence.rows.iter().flatten().chain(leads().flat_map(|lead| &lead.cells));
        let is_percent = match evidence.mode {
            Some(mode) => mode == CountMode::Percent,
            None => cells().any(|cell| cell.is_percent),
        };
        let is_headless = evidence.mode.is_none() && evidence.rows.iter().all(Cells::is_empty);
        let is_numbered =
            is_headless && !is_percent && !evidence.is_sampled_only && leads().all(|lead| !lead.cells.is_empty());
        let first_count = cells().find(|cell| cell.is_percent == is_percent && !is_numbered);
        let decimals = first_count.map_or(PERCENT_DECIMALS, |cell| cell.decimals);
        let mut layout =
            Self { events: evidence.events, has_counts: first_count.is_some(), is_numbered, ..Self::default() };
        layout.decimals = if is_percent { decimals.max(PERCENT_DECIMALS) } else { decimals };
        layout.mode = match evidence.mode {
            Some(mode) => mode,
            None if is_percent || first_count.is_none() => CountMode::Percent,
            None if decimals == 0 => CountMode::Raw,
            None => CountMode::Normalised,
        };
        layout.grid = match evidence.rows.iter().find_map(|row| row.first()) {
            Some(cell) if evidence.is_indented => Grid::starting_with(cell),
            Some(_) => None,
            None => grid_of(&layout.aligned_cells(evidence)),
        };
        if layout.events == 0 {
            layout.events = layout.count_columns(evidence);
        }
        layout
    }

    fn is_counted(&self, lead: &Lead) -> bool {
        let is_percent = self.mode == CountMode::Percent;
        !self.is_numbered && lead.cells.first().is_some_and(|cell| cell.is_percent == is_percent)
    }

    /// The counts of the regions whose addresses stand in one column.
    fn aligned_cells(&self, evidence: &Evidence) -> Vec<Cell> {
        let aligned = evidence.leads.iter().filter(|leads| columns::is_aligned(leads)).flatten();
        aligned.filter(|lead| self.is_counted(lead)).flat_map(|lead| lead.cells.iter().copied()).collect()
    }

    fn count_columns(&self, evidence: &Evidence) -> usize {
        let lines = evidence.leads.iter().flatten().filter(|lead| self.is_counted(lead)).map(|lead| lead.cells.len());
        let rows = evidence.rows.iter().map(Cells::len);
        let on_grid = self.aligned_cells(evidence).into_iter().filter_map(|cell| Some(self.grid?.column(&cell)? + 1));
        lines.chain(rows).chain(on_grid).max().unwrap_or(0).min(MOST_EVENTS)
    }

    /// Whether the cells of a table still stand in their columns.
    pub fn has_grid(&self) -> bool {
        self.grid.is_some()
    }

    pub fn place_row(&self, cells: &[Cell]) -> Placed {
        columns::place_row(cells, self.events, self.grid)
    }

    /// The counts of a region's lines.
    pub fn place_lines(&self, leads: &[&Lead], total: Option<&Counts>) -> Vec<Placed> {
        let blank = Lead::default();
        let counted: Vec<&Lead> = leads
            .iter()
            .map(|&lead| if lead.cells.is_empty() || self.is_counted(lead) { lead } else { &blank })
            .collect();
        columns::place_lines(&counted, self.events, self.grid, total)
    }
}

/// The grid of text without totals. The leftmost cell is taken to be of the first event.
fn grid_of(cells: &[Cell]) -> Option<Grid> {
    let first = cells.iter().min_by_key(|cell| cell.end)?;
    let closest = cells.iter().map(|cell| cell.end - first.end).filter(|&distance| distance > 0).min()?;
    let width = if first.is_percent {
        PERCENT_WIDTHS.into_iter().find(|&width| closest.is_multiple_of(width))?
    } else {
        closest
    };
    if width < NARROWEST_BARE { None } else { Some(Grid { first_end: first.end, width }) }
}
