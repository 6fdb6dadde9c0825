//! Heat by inline frames. Every instruction counts for the scope that closes its run, which is approximate.

mod decided;
mod outcomes;
#[cfg(test)]
mod tests;

pub use decided::{Decided, decision_tree};
pub use outcomes::{Outcomes, outcomes};

use crate::link::Profile;
use crate::model::{CompilationId, Coverage, EventId, IndexVec, InstRef};
use rustc_hash::FxHashMap;

index_vec::define_index_type! {
    /// A node of the tree of inlined methods.
    pub struct InlinedId = u32;
}

/// A method, as inlined below one chain of callers.
#[derive(Clone, Debug, PartialEq)]
pub struct Inlined {
    /// Empty for code that has neither frames nor a name.
    pub method: String,
    pub parent: Option<InlinedId>,
    pub depth: usize,
    /// With what is inlined into it.
    pub total: f64,
    pub own: f64,
    /// Those that count for `total`, ascending.
    pub insts: Vec<InstRef>,
}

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

    /// The tree of inlined methods. A parent comes before its children.
    pub fn tree(self) -> IndexVec<InlinedId, Inlined> {
        let mut tree: IndexVec<InlinedId, Inlined> = IndexVec::new();
        let mut known = FxHashMap::default();
        for (inst, weight) in self.weighed() {
            let mut parent = None;
            for (depth, Position { method, .. }) in positions(self.profile, inst).into_iter().rev().enumerate() {
                let id = *known.entry((parent, method)).or_insert_with(|| {
                    let method = method.to_owned();
                    tree.push(Inlined { method, parent, depth, total: 0.0, own: 0.0, insts: Vec::new() })
                });
                tree[id].total += weight;
                tree[id].insts.push(inst);
                parent = Some(id);
            }
            if let Some(innermost) = parent {
                tree[innermost].own += weight;
            }
        }
        tree
    }

    /// The lines of each method that have heat, by that of their own instructions.
    pub fn lines(self) -> Vec<(Position<'a>, LineHeat)> {
        let mut lines: Vec<_> = self.heat_by(Some).into_iter().filter(|(_, heat)| heat.total > 0.0).collect();
        lines.sort_by(|(one_position, one), (other_position, other)| {
            let by_heat = other.own.total_cmp(&one.own).then(other.total.total_cmp(&one.total));
            by_heat.then(one_position.cmp(other_position))
        });
        lines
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
