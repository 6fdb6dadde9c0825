//! The three tables below a report's regions.

use super::owner;
use crate::formats::counts::{Cells, Layout, leading_cells, without_stray_text};
use crate::model::{Owner, Table, TableRow};

#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    /// Up to JMH 1.12, and on Zing.
    Old,
    WithSource,
    /// The distribution has sources only.
    Sources,
}

/// The first row that has counts.
pub fn first_row(text: &str) -> (Cells, &str) {
    let mut rows = text.lines().map(|line| leading_cells(line, usize::MAX));
    rows.find(|(cells, _)| !cells.is_empty()).unwrap_or_default()
}

pub fn table(text: &str, names: Names, layout: &Layout) -> Table {
    let mut table = Table::default();
    let mut is_below_rule = false;
    let mut is_after_nameless = false;
    for line in text.lines() {
        is_below_rule |= line.contains(super::sections::RULE);
        let (cells, name) = leading_cells(without_stray_text(line), layout.events);
        if cells.is_empty() {
            continue;
        }
        let placed = layout.place_row(&cells);
        if is_below_rule {
            table.totals = Some(placed.counts);
            break;
        }
        // Where collapsed rows have lost their names, nothing shows which numbers form a row.
        let is_regrouped = layout.events > 1 && !layout.has_grid() && (name.is_empty() || is_after_nameless);
        is_after_nameless = name.is_empty();
        let row = |owner| TableRow { owner, counts: placed.counts, uncertain: placed.is_uncertain || is_regrouped };
        if name.starts_with("<...other") {
            table.rest = Some(row(Owner::new("", name)));
            continue;
        }
        table.rows.push(row(match names {
            Names::Sources => Owner::new(name, name),
            Names::Old => owner::old_style(name),
            Names::WithSource => owner::table_row(name),
        }));
    }
    table
}
