//! The control-flow graph, with one node per instruction.

use super::outline::{Outline, rows_where};
use crate::legacy::isa::Kind;
use crate::legacy::model::{Flow, Profile};

pub struct Graph {
    pub outlines: Vec<Outline>,
    falls_through: Vec<bool>,
    targets: Vec<Option<u32>>,
    /// The jumps to row `r` are `sources[first_source[r]..first_source[r + 1]]`.
    sources: Vec<usize>,
    first_source: Vec<u32>,
}

/// Orders pairs by their first number, which is below `size`. Returns where each group starts, and the second numbers.
pub fn grouped(pairs: &[(u32, u32)], size: usize) -> (Vec<u32>, Vec<usize>) {
    let mut starts = vec![0; size + 1];
    pairs.iter().for_each(|&(key, _)| starts[key as usize] += 1);
    let mut end = 0;
    for start in &mut starts {
        end += *start;
        *start = end;
    }
    let mut values = vec![0; pairs.len()];
    for &(key, value) in pairs.iter().rev() {
        starts[key as usize] -= 1;
        values[starts[key as usize] as usize] = value as usize;
    }
    (starts, values)
}

impl Graph {
    pub fn new(profile: &Profile, outlines: Vec<Outline>) -> Self {
        let size = outlines.len();
        let jump = |row: usize| Some((profile.find_near(profile.code[row].target()?, row)? as u32, row as u32));
        let jumps: Vec<(u32, u32)> = rows_where(&outlines, |it| it.flow.jumps()).filter_map(jump).collect();
        let (first_source, sources) = grouped(&jumps, size);
        let mut targets = vec![None; size];
        jumps.iter().for_each(|&(target, row)| targets[row as usize] = Some(target));

        let mut falls_through: Vec<bool> =
            profile.code.iter().map(|it| it.adjoins_next & it.flow.continues()).collect();
        for row in rows_where(&outlines, |it| (it.kind == Kind::Nop) | (it.flow == Flow::Call)) {
            // Padding after a jump is never run, so it is no way into the code below it.
            let unreachable = row > 0 && profile.code[row - 1].adjoins_next && !falls_through[row - 1];
            let is_dead = outlines[row].kind == Kind::Nop && unreachable && first_source[row] == first_source[row + 1];
            // C1's stubs for failed checks stand one after the other, and none of them returns.
            let throws = outlines[row].flow == Flow::Call && profile.comment(row).contains("throw_");
            falls_through[row] &= !is_dead && !throws;
        }
        Self { outlines, falls_through, targets, sources, first_source }
    }

    pub fn next(&self, row: usize) -> Option<usize> {
        self.falls_through[row].then_some(row + 1)
    }

    pub fn previous(&self, row: usize) -> Option<usize> {
        row.checked_sub(1).filter(|&previous| self.falls_through[previous])
    }

    pub fn target(&self, row: usize) -> Option<usize> {
        self.targets[row].map(|target| target as usize)
    }

    pub fn jumps_to(&self, row: usize) -> &[usize] {
        &self.sources[self.first_source[row] as usize..self.first_source[row + 1] as usize]
    }

    pub fn successors(&self, row: usize) -> impl Iterator<Item = usize> + use<> {
        let (mut first, mut second) = (self.next(row), self.target(row));
        std::iter::from_fn(move || first.take().or_else(|| second.take()))
    }

    /// Whether both outcomes of a branch stay among the rows for which `holds` is true.
    pub fn stays_within(&self, branch: usize, holds: impl Fn(usize) -> bool) -> bool {
        self.successors(branch).filter(|&next| holds(next)).count() == 2
    }

    pub fn predecessors(&self, row: usize) -> impl Iterator<Item = usize> {
        self.previous(row).into_iter().chain(self.jumps_to(row).iter().copied())
    }
}
