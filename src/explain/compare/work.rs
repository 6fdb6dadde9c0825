//! What only a comparison can say about ordinary work: that it is scalar, or that there is more of it.
//!
//! In each function the slower side comes first.

use super::budget::Budget;
use super::gap::GapCause;
use super::trip::{ORDINARY, Trip, loop_of};
use crate::explain::causes::{Cause, Change, Sign, disabling_option, source_of};
use crate::explain::ledger::{CauseKind, Certainty, Entry, Evidence, Holder};
use crate::explain::{Analysis, ExplainedLoop, Role};
use crate::model::{InstId, InstRef, LoopRef, Share};

/// The faster side must spend this part of its time in vector loops.
const LEAST_VECTOR_TIME: f64 = 0.2;

/// Mispredictions, or an index that counts bytes, can make vectors gain this many times what the estimates say.
const MOST_BEYOND_ESTIMATE: f64 = 16.0;

/// "Clearly more" instructions are this many times as many.
const CLEARLY_MORE: f64 = 1.5;

/// Checks and spills count from this many times as many instructions.
const NOTICEABLY_MORE: f64 = 1.15;

/// More instructions explain a time that is longer by as much, times this.
const SLACK: f64 = 1.5;

/// Ordinary instructions wait for these, or run in their shadow. Where they hold this much more of the slower side, the
/// number of the others explains nothing.
const SLOW_INSTRUCTIONS: [CauseKind; 3] = [CauseKind::Atomics, CauseKind::Locking, CauseKind::Division];
const LEAST_STALL: f64 = 0.15;

#[derive(Clone, Debug)]
pub enum WorkDifference {
    /// The faster side's hottest vector loop.
    Scalar { vector_loop: LoopRef },
    /// Of the cause's kind; for more work, of all kinds.
    More { instructions: [f64; 2], is_per_operation: bool },
    /// The estimates are alike, and the slower loop has this many branches on data.
    Unpredictable { branches: usize },
    /// One program waits much longer for these loads with other data.
    Loads { addresses: Vec<u64> },
    /// One program under two collectors.
    OtherCollector,
}

/// `entries` tell the share and the place.
fn cause_from(analysis: &Analysis, kind: CauseKind, entries: &[&Entry]) -> Cause {
    let mut insts: Vec<InstRef> = entries.iter().flat_map(|entry| entry.insts()).collect();
    insts.sort_unstable();
    let cause = Cause::new(kind, entries.iter().map(|entry| entry.share).sum(), Certainty::Seen, Sign::Ledger);
    Cause { insts, source: source_of(analysis, entries.iter().copied()), ..cause }
}

/// The same for instructions of one compilation, which need not be any entry's.
pub(super) fn cause_at(analysis: &Analysis, kind: CauseKind, mut insts: Vec<InstRef>) -> Option<Cause> {
    insts.sort_unstable();
    let compiled = analysis.compiled(insts.first()?.compilation);
    let insts: Vec<InstId> = insts.into_iter().map(|inst| inst.inst).collect();
    let share = Share(compiled.share(&insts)?.0.max(f64::EPSILON));
    let entry =
        Entry { kind, share, holder: Holder::Listed { compilation: compiled.id, insts }, evidence: Evidence::None };
    Some(cause_from(analysis, kind, &[&entry]))
}

pub(super) fn gap_cause(budgets: [Budget; 2], cause: Cause, extra_time: f64, difference: WorkDifference) -> GapCause {
    GapCause {
        cause,
        share_of_gap: 100.0 * extra_time / (budgets[0].whole - budgets[1].whole),
        work: Some(difference),
        consequences: Vec::new(),
    }
}

/// Entries in vector loops that do the program's work, which the zeroing of new memory is not.
fn vector_entries(analysis: &Analysis) -> Vec<(&Entry, ExplainedLoop<'_>)> {
    use CauseKind::{DependencyChain, Division, MemoryLatency, Work};
    let is_vector = |around: &ExplainedLoop| {
        around.facts.work.vector.is_some() && !around.is_partly_vector() && around.facts.role == Role::Plain
    };
    let entries = analysis.ledger().entries.iter();
    let working = entries.filter(|entry| matches!(entry.kind, Work | DependencyChain | Division | MemoryLatency));
    working.filter_map(|entry| Some((entry, loop_of(analysis, entry).filter(is_vector)?))).collect()
}

/// With the kinds of the ledger that it stands in for.
pub(super) fn not_vectorised(budgets: [Budget; 2]) -> Option<(GapCause, Vec<CauseKind>)> {
    let [slow, fast] = budgets;
    let analyses = [slow.analysis?, fast.analysis?];
    let vectors = analyses.map(vector_entries);
    let [in_slow, in_fast] = vectors.each_ref().map(|entries| entries.iter().map(|(entry, _)| entry.share).sum());
    if fast.fraction(in_fast) < LEAST_VECTOR_TIME || 2.0 * slow.time(in_slow) > fast.time(in_fast) {
        return None;
    }
    let mut kinds = vec![CauseKind::Work, CauseKind::RangeChecks, CauseKind::Spills];
    // Where one source is compiled in two ways, a scalar chain is the result of the missing vectors. Where the sources
    // differ, it is more often their reason.
    let [slow_name, fast_name] = budgets.map(|budget| &budget.side.benchmark.name);
    if slow_name.is_some() && slow_name == fast_name {
        kinds.push(CauseKind::DependencyChain);
    }
    let is_scalar = |around: ExplainedLoop| {
        let work = &around.facts.work;
        around.facts.role == Role::Plain && around.is_body() && work.vector.is_none() && work.calls == 0
    };
    let is_scalar_work =
        |entry: &&Entry| kinds.contains(&entry.kind) && loop_of(analyses[0], entry).is_some_and(is_scalar);
    let entries: Vec<&Entry> = analyses[0].ledger().entries.iter().filter(is_scalar_work).collect();
    let mut cause = cause_from(analyses[0], CauseKind::NotVectorised, &entries);
    // The option leaves the Vector API's vectors alone.
    let can_change = fast.side.benchmark.name.is_some() && !analyses[1].runs_through("jdk.incubator.vector.");
    if can_change && disabling_option(analyses[0], cause.kind).is_none() {
        cause.test_by(Change::NoVectors, analyses[1]);
    }
    let extra_time = slow.time(cause.share) - fast.time_of(&kinds);
    let loops = [loop_of(analyses[0], entries.first()?)?, vectors[1].first()?.1];
    // A loop over each bit is slow against a vector loop over words, but by its many more trips.
    let has_more_elements = estimated_gain(loops).is_some_and(|gain| slow.whole > MOST_BEYOND_ESTIMATE * gain);
    if extra_time <= 0.0 || has_more_elements {
        return None;
    }
    let difference = WorkDifference::Scalar { vector_loop: loops[1].reference() };
    Some((gap_cause(budgets, cause, extra_time, difference), kinds))
}

/// How many times as long the first loop should take for one element.
fn estimated_gain([scalar, vector]: [ExplainedLoop; 2]) -> Option<f64> {
    Some(scalar.bound()?.cycles_per_element()? / vector.bound()?.cycles_per_element()?)
}

/// Splits the extra time of ordinary instructions by how many more there are of each kind. With the kinds that this
/// settles, or `None` when they cannot be counted.
pub(super) fn more_instructions(budgets: [Budget; 2]) -> Option<(Vec<GapCause>, Vec<CauseKind>)> {
    let [slow, fast] = budgets;
    let analysis = slow.analysis?;
    let trips = [Trip::of(analysis)?, Trip::of(fast.analysis?)?];
    let is_per_operation = trips[0].elements.is_none();
    if is_per_operation != trips[1].elements.is_none() || trips[0].is_counted != trips[1].is_counted {
        return None;
    }
    // Where both sides have barriers, their shares are alike, and only their number sets them apart.
    let [own, others] = trips.each_ref().map(|trip| trip.count(CauseKind::GcBarriers));
    let has_more_barriers = others > 0.0 && own >= CLEARLY_MORE * others;
    let kinds: Vec<CauseKind> =
        ORDINARY.into_iter().chain(has_more_barriers.then_some(CauseKind::GcBarriers)).collect();
    let totals = trips.each_ref().map(|trip| trip.total(&kinds));
    let growth = totals[0] / totals[1];
    let stalls =
        SLOW_INSTRUCTIONS.into_iter().any(|kind| slow.fraction_of(kind) - fast.fraction_of(kind) >= LEAST_STALL);
    if totals[0] == 0.0 || growth < NOTICEABLY_MORE || stalls {
        return Some((Vec::new(), ORDINARY.to_vec()));
    }
    let measured = slow.time_of(&kinds) - fast.time_of(&kinds) - fast.time_of(&[CauseKind::Unknown]);
    let extra_time = measured.min(fast.whole * (SLACK * growth - 1.0));
    let surplus = |kind: CauseKind| (trips[0].count(kind) - trips[1].count(kind)).max(0.0);
    let all_surplus: f64 = kinds.iter().copied().map(surplus).sum();
    let mut causes = Vec::new();
    for &kind in &kinds {
        let (named, instructions) = match kind {
            CauseKind::Work if growth < CLEARLY_MORE => continue,
            CauseKind::Work => (CauseKind::MoreWork, totals),
            _ => (kind, trips.each_ref().map(|trip| trip.count(kind))),
        };
        let insts = trips[0].insts.iter().filter(|&&(_, own)| own == kind).map(|&(inst, _)| inst).collect();
        let Some(cause) = cause_at(analysis, named, insts) else { continue };
        let difference = WorkDifference::More { instructions, is_per_operation };
        causes.push(gap_cause(budgets, cause, extra_time * surplus(kind) / all_surplus, difference));
    }
    Some((causes, kinds))
}
