//! What only a comparison can say about ordinary work: that it is scalar, that there is more of it, or that it is the same.

use super::align::key;
use super::gap::{Budget, GapCause};
use super::{Side, is_same_code};
use crate::explain::causes::{Cause, source_of};
use crate::explain::ledger::{CauseKind, Certainty, Entry, Holder};
use crate::explain::{Analysis, ExplainedLoop, Role};
use crate::isa::Kind;
use crate::model::{Flow, InstId, InstRef, LoopRef, Share};

/// A loop speaks for its side if it holds this part of the listed samples.
const DOMINANT: f64 = 0.5;

/// The faster side must spend this part of its time in vector loops.
const LEAST_VECTOR_TIME: f64 = 0.2;

/// "Clearly more" instructions are this many times as many.
const CLEARLY_MORE: f64 = 1.5;

/// More instructions explain a time that is longer by as much, times this.
const SLACK: f64 = 1.5;

/// How alike the two sides' hot code is.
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
        if is_same_code(sides) {
            return Self::Same;
        }
        let [Some(one), Some(other)] = sides.map(|side| dominant_loop(side.analysis?)) else { return Self::Different };
        let [first, second] = [one, other].map(|explained| shapes(explained, explained.shape.insts.iter().copied()));
        if first == second {
            return Self::SameLoop;
        }
        let [Some(first), Some(second)] = [one, other].map(Trip::of) else { return Self::Different };
        let repeated = |trip: &Trip, times: u64| {
            let shapes = shapes(trip.explained, trip.work.iter().copied());
            let runs = shapes.chunk_by(PartialEq::eq);
            runs.map(|run| (run[0], (run.len() as u64).saturating_mul(times))).collect::<Vec<_>>()
        };
        let is_unrolled =
            first.elements != second.elements && repeated(&first, second.elements) == repeated(&second, first.elements);
        if is_unrolled { Self::OtherUnrolling } else { Self::Different }
    }
}

/// What some instructions do, in no order and without padding.
fn shapes(explained: ExplainedLoop, insts: impl Iterator<Item = InstId>) -> Vec<u64> {
    let compiled = explained.compiled;
    let mut shapes: Vec<u64> =
        insts.filter(|&inst| compiled.ops[inst].kind != Kind::Nop).map(|inst| key(compiled, inst).0).collect();
    shapes.sort();
    shapes
}

/// The main loop, if it is listed whole, and it and its other copies hold most of the listed samples.
fn dominant_loop(analysis: &Analysis) -> Option<ExplainedLoop<'_>> {
    let main = analysis.main_loop()?;
    let position = main.position();
    let is_copy = |other: &ExplainedLoop| {
        other.reference() == main.reference() || (position.is_some() && other.position() == position)
    };
    let share: Share = analysis.ranked_loops().filter(is_copy).map(|copy| copy.own_share()).sum::<Option<Share>>()?;
    let dominates = share >= analysis.ledger().benchmark_share().times(DOMINANT);
    if dominates && !main.shape.is_open() { Some(main) } else { None }
}

/// One pass through a loop, along its hottest path.
struct Trip<'a> {
    explained: ExplainedLoop<'a>,
    /// Without padding and the loop's own counting, which unrolling spreads over more elements.
    work: Vec<InstId>,
    elements: u64,
}

impl<'a> Trip<'a> {
    fn of(explained: ExplainedLoop<'a>) -> Option<Self> {
        let bound = explained.bound()?;
        let compiled = explained.compiled;
        // JMH's loop runs one operation per trip.
        let elements = if explained.facts.role == Role::Measurement { 1 } else { bound.elements? };
        let latch = bound
            .path
            .iter()
            .copied()
            .rfind(|&inst| compiled.flow(inst) == Flow::Branch && compiled.leaves(explained.id, inst));
        let test = latch.and_then(|latch| compiled.test_of(latch));
        let step = explained.facts.carried.step();
        let counts = |inst: InstId| {
            let op = &compiled.ops[inst];
            let is_step = step.is_some() && op.constant_add().map(|(_, added)| added) == step;
            let is_copy = op.kind == Kind::Move && op.a.reg().is_some() && op.dst.reg().is_some();
            let is_free = is_copy || op.kind == Kind::Nop || compiled.flow(inst) == Flow::Jump;
            is_step
                || is_free
                || [latch, test].contains(&Some(inst))
                || compiled.idioms.is_bookkeeping(compiled.body, inst)
        };
        Some(Self { explained, work: bound.path.iter().copied().filter(|&inst| !counts(inst)).collect(), elements })
    }

    fn per_element(&self) -> f64 {
        self.work.len() as f64 / self.elements as f64
    }
}

/// Whether the faster side's main loop waits about as long for each element as the slower side's.
pub(super) fn has_like_chain(budgets: [Budget; 2]) -> bool {
    const ALIKE: f64 = 1.2;
    let latency = |budget: Budget| {
        let bound = dominant_loop(budget.analysis?)?.bound()?;
        Some(bound.latency() / bound.elements? as f64)
    };
    matches!(budgets.map(latency), [Some(slow), Some(fast)] if slow <= fast * ALIKE)
}

#[derive(Clone, Debug)]
pub enum WorkDifference {
    /// The faster side's hottest vector loop.
    Scalar { vector_loop: LoopRef },
    /// The slower side comes first. JMH's loop has operations in place of elements.
    More { instructions: [f64; 2], is_per_operation: bool },
}

/// Entries of the slower side's ledger that a comparison gives another kind.
pub(super) struct Excess<'a> {
    difference: WorkDifference,
    entries: Vec<&'a Entry>,
    extra_time: f64,
}

impl Excess<'_> {
    pub fn share_of(&self, kind: CauseKind) -> Share {
        self.entries.iter().filter(|entry| entry.kind == kind).map(|entry| entry.share).sum()
    }

    pub fn into_cause(self, analysis: &Analysis, gap: f64) -> GapCause {
        let mut insts: Vec<InstRef> = self.entries.iter().flat_map(|entry| entry.insts()).collect();
        insts.sort();
        let kind = match self.difference {
            WorkDifference::Scalar { .. } => CauseKind::NotVectorised,
            WorkDifference::More { .. } => CauseKind::MoreWork,
        };
        let cause = Cause {
            kind,
            share: self.entries.iter().map(|entry| entry.share).sum(),
            certainty: Certainty::Seen,
            insts,
            source: source_of(analysis, self.entries.into_iter()),
        };
        GapCause { cause, share_of_gap: 100.0 * self.extra_time / gap, work: Some(self.difference) }
    }
}

/// The loop of the program that an entry lies in.
fn loop_of<'a>(analysis: &'a Analysis, entry: &Entry) -> Option<ExplainedLoop<'a>> {
    let Holder::Listed { compilation, insts } = &entry.holder else { return None };
    analysis.compiled(*compilation).loop_around(*insts.first()?)
}

fn is_vector_loop(explained: &ExplainedLoop) -> bool {
    explained.facts.work.vector.is_some() && !explained.is_partly_vector() && explained.facts.role == Role::Plain
}

/// Entries in vector loops that do the program's work, which the zeroing of new memory is not.
fn vector_entries(analysis: &Analysis) -> Vec<(&Entry, ExplainedLoop<'_>)> {
    let entries = analysis.ledger().entries.iter();
    let working = entries.filter(|entry| {
        matches!(
            entry.kind,
            CauseKind::Work | CauseKind::DependencyChain | CauseKind::Division | CauseKind::MemoryLatency
        )
    });
    working.filter_map(|entry| Some((entry, loop_of(analysis, entry).filter(is_vector_loop)?))).collect()
}

/// The slower side comes first in both arguments.
pub(super) fn not_vectorised<'a>(sides: [Side; 2], budgets: [Budget<'a>; 2]) -> Option<Excess<'a>> {
    let [slow, fast] = budgets;
    let analyses = [slow.analysis?, fast.analysis?];
    let vectors = analyses.map(vector_entries);
    let [slow_vectors, fast_vectors] =
        vectors.each_ref().map(|entries| entries.iter().map(|(entry, _)| entry.share).sum());
    if fast.fraction(fast_vectors) < LEAST_VECTOR_TIME || slow.time(slow_vectors) * 2.0 > fast.time(fast_vectors) {
        return None;
    }
    let (_, vector_loop) = vectors[1].first()?;
    // Where one source is compiled in two ways, a scalar chain is the result of the missing vectors. Where the sources
    // differ, it is more often their reason.
    let is_one_source = sides[0].benchmark.name.is_some() && sides[0].benchmark.name == sides[1].benchmark.name;
    let is_loop_work = |entry: &&Entry| match entry.kind {
        CauseKind::Work | CauseKind::RangeChecks | CauseKind::Spills => true,
        CauseKind::DependencyChain => is_one_source,
        _ => false,
    };
    let is_scalar = |around: ExplainedLoop| {
        around.facts.role == Role::Plain && around.is_body() && !is_vector_loop(&around) && around.facts.work.calls == 0
    };
    let entries = analyses[0].ledger().entries.iter().filter(is_loop_work);
    let entries: Vec<&Entry> = entries.filter(|entry| loop_of(analyses[0], entry).is_some_and(is_scalar)).collect();
    let on_faster_side: Share = analyses[1].ledger().entries.iter().filter(is_loop_work).map(|entry| entry.share).sum();
    let extra_time = slow.time(entries.iter().map(|entry| entry.share).sum()) - fast.time(on_faster_side);
    if extra_time <= 0.0 {
        return None;
    }
    Some(Excess { difference: WorkDifference::Scalar { vector_loop: vector_loop.reference() }, entries, extra_time })
}

/// The slower side comes first.
pub(super) fn more_work<'a>(budgets: [Budget<'a>; 2]) -> Option<Excess<'a>> {
    let [slow, fast] = budgets;
    let analysis = slow.analysis?;
    let trips = [Trip::of(dominant_loop(analysis)?)?, Trip::of(dominant_loop(fast.analysis?)?)?];
    let [is_per_operation, is_other_per_operation] =
        trips.each_ref().map(|trip| trip.explained.facts.role == Role::Measurement);
    let instructions = trips.each_ref().map(Trip::per_element);
    if is_per_operation != is_other_per_operation
        || instructions[0] < (CLEARLY_MORE * instructions[1]).max(instructions[1] + 0.1)
    {
        return None;
    }
    let entries: Vec<&Entry> = analysis.ledger().entries_of(CauseKind::Work).collect();
    let fast_time = fast.time_of(CauseKind::Work) + fast.time_of(CauseKind::Unknown);
    let most = fast.whole * (SLACK * instructions[0] / instructions[1] - 1.0);
    let extra_time = (slow.time_of(CauseKind::Work) - fast_time).min(most);
    Some(Excess { difference: WorkDifference::More { instructions, is_per_operation }, entries, extra_time })
}
