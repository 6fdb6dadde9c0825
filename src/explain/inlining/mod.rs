//! Heat by inline frames. Every instruction counts for the scope that closes its run, which is approximate.

mod decided;
mod outcomes;
#[cfg(test)]
mod tests;

pub use decided::{Decided, decision_tree};
pub use outcomes::{Outcomes, outcomes};

use crate::link::Profile;
use crate::model::{CompilationId, Coverage, EventId, InstRef};
use rustc_hash::FxHashMap;

/// The heat of one source line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineHeat {
    /// With what the line inlines.
    pub total: f64,
    pub own: f64,
    /// Those that count for `total`, ascending.
    pub insts: Vec<InstRef>,
}

/// A place in the Java code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<'a> {
    pub method: &'a str,
    pub line: Option<u32>,
}

/// An instruction's frames, innermost first. One without frames counts for the method that holds it.
pub fn positions(profile: &Profile, inst: InstRef) -> Vec<Position<'_>> {
    let code = &profile.listing(inst.compilation).code;
    let frames = code.attributed(inst.inst).map(|site| Position { method: code.method(site), line: site.line });
    let mut positions: Vec<Position> = frames.collect();
    if positions.is_empty() {
        positions.push(Position { method: &profile.compilations[inst.compilation].owner.name, line: None });
    }
    positions
}

/// The code whose heat is summed.
#[derive(Clone, Copy)]
pub struct Attribution<'a> {
    pub profile: &'a Profile,
    /// Ascending.
    pub compilations: &'a [CompilationId],
    pub event: EventId,
}

impl<'a> Attribution<'a> {
    /// Each instruction with its weight or, in a profile without heat, with 1.
    fn weighed(self) -> impl Iterator<Item = (InstRef, f64)> {
        self.compilations.iter().flat_map(move |&compilation| {
            let listing = self.profile.listing(compilation);
            let has_heat = listing.heat.coverage() != Coverage::None;
            listing.code.ids().map(move |inst| {
                (InstRef { compilation, inst }, if has_heat { listing.heat.weight(self.event, inst) } else { 1.0 })
            })
        })
    }

    /// Sums the heat of the positions that have the same key. An instruction counts once for a key, also where a
    /// recursive method, or a lambda and the line that calls it, is in its frames twice.
    pub fn heat_by<Key: Eq + std::hash::Hash>(
        self,
        mut key_of: impl FnMut(Position<'a>) -> Option<Key>,
    ) -> FxHashMap<Key, LineHeat> {
        let mut lines: FxHashMap<Key, LineHeat> = FxHashMap::default();
        for (inst, weight) in self.weighed() {
            for (depth, position) in positions(self.profile, inst).into_iter().enumerate() {
                let Some(key) = key_of(position) else { continue };
                let line = lines.entry(key).or_default();
                if depth == 0 {
                    line.own += weight;
                }
                if line.insts.last() != Some(&inst) {
                    line.total += weight;
                    line.insts.push(inst);
                }
            }
        }
        lines
    }
}
