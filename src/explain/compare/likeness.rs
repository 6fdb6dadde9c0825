//! How alike the hot code of two sides is.

use super::align::key;
use super::trip::{Trip, dominant_loop};
use super::{Side, is_same_code};
use crate::explain::ExplainedLoop;
use crate::isa::Kind;
use crate::model::InstId;

/// Two estimates within this factor are taken as equal.
const ALIKE: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// But for addresses, registers and stack offsets.
    Same,
    /// The loop that dominates both sides is the same.
    SameLoop,
    /// That loop does the same for each element, and covers another number of them per trip.
    OtherUnrolling,
    /// Or not known to be alike.
    Different,
}

impl Likeness {
    pub(super) fn of(sides: [Side; 2]) -> Self {
        let [Some(one), Some(other)] = sides.map(|side| dominant_loop(side.analysis?)) else {
            return if is_same_code(sides) { Self::Same } else { Self::Different };
        };
        // The same instructions can be one chain or several, and a branch can leave the loop or stay in it.
        let waits_longer = |first, second| waits_as_long([second, first]) == Some(false);
        if waits_longer(one, other)
            || waits_longer(other, one)
            || one.facts.forks.is_empty() != other.facts.forks.is_empty()
        {
            Self::Different
        } else if is_same_code(sides) {
            Self::Same
        } else if has_same_instructions([one, other]) {
            Self::SameLoop
        } else if is_unrolled_otherwise([one, other]) {
            Self::OtherUnrolling
        } else {
            Self::Different
        }
    }
}

/// Whether the second loop's chain takes at least about as long for each element as the first one's.
pub(super) fn waits_as_long(loops: [ExplainedLoop; 2]) -> Option<bool> {
    let [first, second] = [loops[0].bound()?, loops[1].bound()?];
    let [first_elements, second_elements] = first.elements.zip(second.elements).map_or([1; 2], Into::into);
    Some(first.latency() / first_elements as f64 <= ALIKE * second.latency() / second_elements as f64)
}

pub(super) fn has_same_instructions(loops: [ExplainedLoop; 2]) -> bool {
    let [first, second] = loops.map(|explained| shapes(explained, explained.shape.insts.iter().copied()));
    first == second
}

fn is_unrolled_otherwise(loops: [ExplainedLoop; 2]) -> bool {
    let [Some(first), Some(second)] = loops.map(Trip::through_loop) else { return false };
    // Each kind of instruction with its number, if the loop were unrolled `times` as far.
    let repeated = |explained: ExplainedLoop, trip: &Trip, times: Option<u64>| {
        let shapes = shapes(explained, trip.insts.iter().map(|(inst, _)| inst.inst));
        let runs = shapes.chunk_by(PartialEq::eq);
        runs.map(|run| (run[0], times.unwrap_or(1).saturating_mul(run.len() as u64))).collect::<Vec<_>>()
    };
    first.elements != second.elements
        && repeated(loops[0], &first, second.elements) == repeated(loops[1], &second, first.elements)
}

/// What some instructions do, in no order and without padding.
fn shapes(explained: ExplainedLoop, insts: impl Iterator<Item = InstId>) -> Vec<u64> {
    let compiled = explained.compiled;
    let mut shapes: Vec<u64> =
        insts.filter(|&inst| compiled.ops[inst].kind != Kind::Nop).map(|inst| key(compiled, inst).0).collect();
    shapes.sort_unstable();
    shapes
}
