//! The three tables below a report's regions.

use super::cells::{self, Cells};
use super::columns::{self, Grid};
use super::{line, owner};
use crate::legacy::model::{Owner, Table, TableRow};

#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    /// Up to JMH 1.12, and on Zing.
    Old,
    WithSource,
    /// The distribution has sources only.
    Sources,
}

/// The cells of the first row that has any.
pub fn first_cells(text: &str) -> Cells {
    line::lines(text)
        .map(|(_, line)| cells::leading(line, usize::MAX).0)
        .find(|cells| !cells.is_empty())
        .unwrap_or_default()
}

pub fn has_old_names(hottest_regions: &str) -> bool {
    line::lines(hottest_regions).take(2).any(|(_, line)| owner::has_address_range(cells::leading(line, usize::MAX).1))
}

pub fn table(text: &str, names: Names, events: usize, grid: Option<Grid>) -> Table {
    // JMH prints twenty rows unless it is told otherwise.
    let mut table = Table { rows: Vec::with_capacity(20), ..Table::default() };
    let mut below_rule = false;
    let mut after_nameless = false;
    for (_, line) in line::lines(text) {
        below_rule |= line.trim_ascii_start().starts_with("....");
        let (cells, name) = cells::leading(line, events);
        if cells.is_empty() {
            continue;
        }
        let (counts, uncertain) = columns::place_row(&cells, events, grid);
        let owner = match names {
            Names::Sources => Owner { source: name.to_owned(), name: name.to_owned(), ..Owner::default() },
            Names::Old => owner::old_style(name),
            Names::WithSource => owner::table_row(name),
        };
        // Where collapsed rows have lost their names, nothing shows which numbers form a row.
        let regrouped = events > 1 && grid.is_none() && (name.is_empty() || after_nameless);
        after_nameless = name.is_empty();
        let row = TableRow { owner, counts, uncertain: uncertain || regrouped };
        if below_rule {
            table.totals = Some(row.counts);
            break;
        } else if name.starts_with("<...other") {
            table.rest = Some(row);
        } else {
            table.rows.push(row);
        }
    }
    table
}
