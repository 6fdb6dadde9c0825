//! Gives a dispatch stub its own name, where old JMH took it for a part of the method that was printed before it.

use crate::formats::jmh::{PrintedRegion, PrintedReport};
use crate::model::{Counts, Owner, Table, TableRow, descending};

/// Renames such regions and their rows in the tables. Returns each stub with the name that JMH printed for it.
pub fn rename(report: &mut PrintedReport) -> Vec<(Owner, String)> {
    let mut misnamed = Vec::new();
    for region in &mut report.regions {
        let Some(stub) = misnamed_stub(region) else { continue };
        let method = std::mem::replace(&mut region.owner, stub.clone());
        if let Some(total) = &region.total {
            let [regions, methods, sources] = &mut report.tables;
            if let Some(row) = regions.rows.iter_mut().find(|row| row.owner == method && row.counts == *total) {
                row.owner = stub.clone();
            }
            move_counts(methods, total, &method, &stub);
            move_counts(sources, total, &source_of(&method), &source_of(&stub));
        }
        misnamed.push((stub, method.name));
    }
    misnamed
}

/// The stub that holds most of a region's samples, if the title names something else.
fn misnamed_stub(region: &PrintedRegion) -> Option<Owner> {
    if region.owner.source == Owner::STUB {
        return None;
    }
    let lines = &region.body.instructions;
    let sum =
        |from: usize, to: usize| lines[from..to].iter().filter_map(|line| *line.placed.counts.first()?).sum::<f64>();
    let stubs = &region.body.dispatch_stubs;
    let ends = stubs.iter().skip(1).map(|(next, _)| *next).chain([lines.len()]);
    let ((_, stub), _) =
        stubs.iter().zip(ends).find(|((first, _), end)| sum(*first, *end) > sum(0, lines.len()) / 2.0)?;
    Some(stub.clone())
}

/// As the distribution names it.
fn source_of(owner: &Owner) -> Owner {
    Owner::new(&owner.source, &owner.source)
}

fn move_counts(table: &mut Table, counts: &Counts, from: &Owner, to: &Owner) {
    let Some(source) = table.rows.iter().position(|row| row.owner == *from) else { return };
    add(&mut table.rows[source].counts, counts, -1.0);
    if table.rows[source].counts.iter().all(Option::is_none) {
        table.rows.remove(source);
    }
    match table.rows.iter_mut().find(|row| row.owner == *to) {
        Some(row) => add(&mut row.counts, counts, 1.0),
        None => table.rows.push(TableRow { owner: to.clone(), counts: counts.clone(), uncertain: false }),
    }
    let first = |row: &TableRow| row.counts.first().copied().flatten().unwrap_or(0.0);
    table.rows.sort_by_cached_key(|row| descending(first(row)));
}

/// A cell that comes to nothing turns blank.
fn add(cells: &mut Counts, counts: &Counts, sign: f64) {
    /// More decimals than JMH prints, and fewer than a float gets wrong.
    const PRECISION: f64 = 1e6;
    for (cell, count) in cells.iter_mut().zip(counts) {
        let sum = ((cell.unwrap_or(0.0) + sign * count.unwrap_or(0.0)) * PRECISION).round() / PRECISION;
        *cell = if sum > 0.0 { Some(sum) } else { None };
    }
}
