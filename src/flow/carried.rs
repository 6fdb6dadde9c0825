//! Values that one trip of a loop hands to the next.
//!
//! Each is a cycle in the [graph of values](super::Values) that passes the loop's header. In
//!
//! ```text
//! top: cmp   %ecx,%edx      the flags need %edx
//!      cmovl %ecx,%edx      %edx needs the flags
//!      add   $4,%r10d
//!      cmp   %esi,%r10d
//!      jl    top
//! ```
//!
//! there are two: `cmp`/`cmovl` through `%edx`, and the `add`. The second only adds a constant and decides
//! the exit, so it is the index.

use super::cycles::cycles;
use super::{Body, Location, Value, ValueId, Values};
use crate::isa::{Kind, RegSet};
use crate::model::{BlockId, Flow, InstId, LoopId};
use rustc_hash::{FxHashMap, FxHashSet};

/// "There is none" and "it was not looked for" are different answers.
#[derive(Clone, Debug, PartialEq)]
pub enum Carried {
    Found {
        /// What a trip adds to the index.
        step: Option<i64>,
        /// Without counters, and without values that are only moved about.
        chains: Vec<Chain>,
    },
    /// A loop around other loops. Its chains would run through theirs.
    OnlyStep(Option<i64>),
    NotFollowed(NotFollowed),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotFollowed {
    /// A part of the loop is not listed.
    PartlyListed,
    /// It is C2's or JMH's loop around the user's.
    Wrapper,
    /// The graph of values would be too large.
    TooLarge,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    /// Ascending.
    pub insts: Vec<InstId>,
    /// Those that compute, without those that only copy.
    pub links: Vec<InstId>,
    /// What holds it between trips.
    pub through: Location,
}

impl Carried {
    pub fn of(body: Body, id: LoopId) -> Self {
        if body.loops[id].is_open() {
            return Self::NotFollowed(NotFollowed::PartlyListed);
        }
        let Some(values) = body.values() else { return Self::NotFollowed(NotFollowed::TooLarge) };
        let trip = Trip { body, values, id };
        let step = trip.index_step();
        if body.loops[id].has_children { Self::OnlyStep(step) } else { Self::Found { step, chains: trip.chains() } }
    }

    pub fn step(&self) -> Option<i64> {
        match self {
            Self::Found { step, .. } | Self::OnlyStep(step) => *step,
            Self::NotFollowed(_) => None,
        }
    }

    /// `None` when they were not looked for.
    pub fn chains(&self) -> Option<&[Chain]> {
        match self {
            Self::Found { chains, .. } => Some(chains),
            Self::OnlyStep(_) | Self::NotFollowed(_) => None,
        }
    }

    /// The one with the most links.
    pub fn longest_chain(&self) -> Option<&Chain> {
        self.chains()?.iter().max_by_key(|chain| chain.links.len())
    }
}

impl Body<'_> {
    /// The instructions of a loop whose result depends on their own from an earlier trip, ascending. All that changes
    /// from trip to trip comes from these, from memory, or from calls.
    pub fn recurrences(self, id: LoopId) -> Vec<InstId> {
        let Some(values) = self.values() else { return Vec::new() };
        let cycles = Trip { body: self, values, id }.changing_cycles();
        let mut insts: Vec<InstId> = cycles.into_iter().flatten().filter_map(|value| values.def(value)).collect();
        insts.sort_unstable();
        insts
    }
}

/// A load from the heap is no copy. It is on a cycle by its address, so it follows a pointer or looks something up.
fn is_copy(body: Body, inst: InstId) -> bool {
    let op = &body.ops[inst];
    op.kind == Kind::Move && (!op.loads || body.stack_offset(inst).is_some())
}

fn is_copy_or_constant_add(body: Body, inst: InstId) -> bool {
    is_copy(body, inst) || body.ops[inst].constant_add().is_some()
}

/// A branch that ends a loop. The greatest is the one that counts: a signed one, and of those the last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Exit {
    is_signed: bool,
    branch: InstId,
}

/// The part of the graph of values that lies in one loop.
struct Trip<'a> {
    body: Body<'a>,
    values: &'a Values,
    id: LoopId,
}

impl Trip<'_> {
    /// What a call returns is taken to be new.
    fn holds(&self, value: ValueId) -> bool {
        let is_call = self.values.def(value).is_some_and(|inst| self.body.flow(inst) == Flow::Call);
        !is_call && self.body.loops[self.id].holds_value(self.values, value)
    }

    fn inputs(&self, value: ValueId) -> impl Iterator<Item = ValueId> {
        self.values.inputs(value).iter().copied().filter(|&input| self.holds(input))
    }

    fn header(&self) -> BlockId {
        self.body.graph.block_of(self.body.loops[self.id].header)
    }

    fn chains(&self) -> Vec<Chain> {
        let mut chains = Vec::new();
        for cycle in self.changing_cycles() {
            let Some((through, _)) = self.at_header(&cycle) else { continue };
            let insts: Vec<InstId> = cycle.iter().filter_map(|&value| self.values.def(value)).collect();
            if !insts.iter().all(|&inst| is_copy_or_constant_add(self.body, inst)) {
                let links = insts.iter().copied().filter(|&inst| !is_copy(self.body, inst)).collect();
                chains.push(Chain { insts, links, through });
            }
        }
        chains
    }

    /// The step of the counter that decides the exit.
    fn index_step(&self) -> Option<i64> {
        let ops = self.body.loops[self.id].insts.iter().map(|&inst| &self.body.ops[inst]);
        let written = ops.fold(RegSet::default(), |written, op| written.union(op.writes));
        let mut counters = Vec::new();
        for (location, merge) in self.values.merges_of(self.header()) {
            if matches!(location, Location::Register(register) if !written.has(register)) {
                continue;
            }
            if let Some(counter) = self.counter(merge)
                && let Some(step) = self.step(&counter, merge)
                && let Some(exit) = self.exit_on(&counter)
            {
                counters.push((exit, step));
            }
        }
        counters.into_iter().max().map(|(_, step)| step)
    }

    /// The cycle through a merge at the header, if it only copies and adds constants. The walk ends at the first other
    /// instruction, so a nest of loops is not searched whole once for each level.
    fn counter(&self, merge: ValueId) -> Option<Vec<ValueId>> {
        let mut reached = vec![merge];
        let mut seen = FxHashSet::from_iter([merge]);
        let mut followed = 0;
        while let Some(&value) = reached.get(followed) {
            if self.values.def(value).is_some_and(|inst| !is_copy_or_constant_add(self.body, inst)) {
                return None;
            }
            reached.extend(self.inputs(value).filter(|&input| seen.insert(input)));
            followed += 1;
        }
        reached.sort_unstable();
        let starts_here = |cycle: &Vec<ValueId>| self.at_header(cycle).is_some_and(|(_, first)| first == merge);
        cycles(&reached, |value| self.inputs(value)).into_iter().find(starts_here)
    }

    /// Ascending.
    fn values(&self) -> Vec<ValueId> {
        let mut values: Vec<ValueId> =
            self.body.loops[self.id].insts.iter().map(|&inst| self.values.of(inst)).collect();
        let mut merges = FxHashSet::default();
        let mut followed = 0;
        while let Some(&value) = values.get(followed) {
            values.extend(self.inputs(value).filter(|&input| self.values.def(input).is_none() && merges.insert(input)));
            followed += 1;
        }
        values.sort_unstable();
        values
    }

    /// The cycles that do more than move a value about.
    fn changing_cycles(&self) -> Vec<Vec<ValueId>> {
        let changes = |&value: &ValueId| self.values.def(value).is_some_and(|inst| !is_copy(self.body, inst));
        let mut cycles = cycles(&self.values(), |value| self.inputs(value));
        cycles.retain(|cycle| cycle.iter().any(changes));
        cycles
    }

    /// The merge by which a cycle passes the header. One that does not belongs to a loop inside.
    fn at_header(&self, cycle: &[ValueId]) -> Option<(Location, ValueId)> {
        let header = self.header();
        let at_header = |&value: &ValueId| match self.values.get(value) {
            Value::Merge(block, location) if block == header => Some((location, value)),
            _ => None,
        };
        cycle.iter().filter_map(at_header).min()
    }

    /// The branch that leaves the loop on a comparison of this counter.
    fn exit_on(&self, counter: &[ValueId]) -> Option<Exit> {
        let body = self.body;
        let is_counter = |value: ValueId| counter.binary_search(&value).is_ok();
        let is_derived = |value: ValueId| {
            let derives = |inst: InstId| !body.ops[inst].loads && is_copy_or_constant_add(body, inst);
            self.values.def(value).is_some_and(derives) && self.inputs(value).any(is_counter)
        };
        let tests_counter = |test: InstId| {
            let op = &body.ops[test];
            let compares = matches!(op.kind, Kind::Compare | Kind::Test | Kind::Control);
            let is_indexed = !body.is_stack_access(test) && op.mem.is_some_and(|mem| mem.index.is_some());
            let value = self.values.of(test);
            is_counter(value)
                || (compares && !is_indexed && self.inputs(value).any(|input| is_counter(input) || is_derived(input)))
        };
        let branches = body.loops[self.id].blocks.iter().map(|&block| body.graph.blocks[block].last);
        let exits =
            branches.filter(|&branch| body.leaves(self.id, branch) && body.test_of(branch).is_some_and(tests_counter));
        exits.map(|branch| Exit { is_signed: body.ops[branch].cond.is_signed(), branch }).max()
    }

    /// What a trip adds to a counter, if all paths agree. It walks back from the end of the trip to `merge`.
    fn step(&self, counter: &[ValueId], merge: ValueId) -> Option<i64> {
        let mut added_after: FxHashMap<ValueId, i64> = FxHashMap::default();
        let mut pending: Vec<(ValueId, i64)> = self.inputs(merge).map(|value| (value, 0)).collect();
        while let Some((value, added)) = pending.pop() {
            // A value from outside the cycle means that some path resets the counter.
            counter.binary_search(&value).ok()?;
            match added_after.insert(value, added) {
                Some(on_other_path) if on_other_path != added => return None,
                Some(_) => continue,
                None if value == merge => continue,
                None => {}
            }
            let mut constant = 0;
            if let Some(inst) = self.values.def(value) {
                // A load through a counter is no copy of it.
                if self.body.ops[inst].loads && self.body.stack_offset(inst).is_none() {
                    return None;
                }
                constant = self.body.ops[inst].constant_add().map_or(0, |(_, constant)| constant);
            }
            pending.extend(self.inputs(value).map(|input| (input, added.wrapping_add(constant))));
        }
        added_after.get(&merge).copied().filter(|&step| step != 0)
    }
}
