//! Loops: where they are, and what one trip does.

mod chains;
mod cycles;
mod facts;
mod nest;
mod open;
mod words;

pub use chains::Chain;
pub use facts::{Facts, Role, gather as gather_facts};

use super::code::Code;

#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// Where control enters, as far as the listing tells.
    pub header: usize,
    /// Ascending, with the rows of the loops inside it.
    pub rows: Vec<usize>,
    pub parent: Option<usize>,
    pub has_children: bool,
    /// For a loop whose top is not listed: the address that it jumps back to. `rows` is then only a part of it.
    pub starts_at: Option<u64>,
    /// The first event's counts on the rows that are in no loop inside it.
    pub own_heat: f64,
    /// The same with the loops inside it.
    pub heat: f64,
    pub facts: Facts,
}

impl Loop {
    /// Whether its own instructions are where it spends its time, as opposed to the loops inside it.
    pub fn is_body(&self) -> bool {
        !self.has_children || self.own_heat * 2.0 > self.heat
    }
}

/// The loops, and for each row the innermost one that holds it.
pub(super) fn find(code: Code, polls: &[usize]) -> (Vec<Loop>, Vec<Option<u32>>) {
    let mut loops = nest::find(code, polls);
    let mut innermost = vec![None; code.ops.len()];
    for (index, found) in loops.iter().enumerate() {
        found.rows.iter().for_each(|&row| innermost[row] = Some(index as u32));
    }
    for mut found in open::find(code, &innermost) {
        found.has_children = found.rows.iter().any(|&row| innermost[row].is_some());
        found.rows.iter().for_each(|&row| innermost[row] = innermost[row].or(Some(loops.len() as u32)));
        loops.push(found);
    }
    for (row, index) in innermost.iter().enumerate() {
        index.iter().for_each(|&index| loops[index as usize].own_heat += code.profile.count(row, 0));
    }
    loops.iter_mut().for_each(|found| found.heat = found.rows.iter().map(|&row| code.profile.count(row, 0)).sum());
    (loops, innermost)
}
