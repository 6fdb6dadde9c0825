//! Two runs of one program are an experiment: what was changed between them, the data or the collector, is the cause.
//!
//! In each function the slower side comes first.

use super::budget::Budget;
use super::gap::{GapCause, LEAST_ROOT};
use super::likeness::has_same_instructions;
use super::settings::{self, Setting};
use super::trip::{ORDINARY, dominant_loop};
use super::work::{WorkDifference, cause_at, gap_cause};
use crate::explain::Analysis;
use crate::explain::causes::Cause;
use crate::explain::ledger::{CauseKind, Certainty, Wait, follows_data};
use crate::isa::Kind;
use crate::model::{InstId, InstRef, Share};

/// How many times as long as its estimate allows a loop takes when its branches are mispredicted. Even a branch that
/// fails every other time adds only about ten cycles to an element.
const MISPREDICTED: std::ops::Range<f64> = 2.0..20.0;

/// The kinds of the ledger that a wait for a load can hide in. A box or a header is often an object's first touch.
pub(super) const MAY_BE_LOADS: [CauseKind; 6] = [
    CauseKind::Work,
    CauseKind::RangeChecks,
    CauseKind::TypeChecks,
    CauseKind::Spills,
    CauseKind::Boxing,
    CauseKind::MemoryLatency,
];

/// Where two loops should be about equally fast and are not, the cause is in the data. Of what the data can do to a
/// loop, the ledger sees waits for memory well, and mispredictions only if they fall on a few of its branches.
pub(super) fn unpredictable(budgets: [Budget; 2]) -> Option<GapCause> {
    let [slow, fast] = budgets;
    let loops = [dominant_loop(slow.analysis?)?, dominant_loop(fast.analysis?)?];
    let [compiled, other] = loops.map(|explained| explained.compiled);
    let is_one_loop =
        has_same_instructions(loops) || loops[0].position().is_some_and(|own| Some(own) == loops[1].position());
    let selects = loops[1].shape.insts.iter().any(|&inst| other.ops[inst].kind == Kind::Select);
    let [own, others] = [loops[0].bound()?, loops[1].bound()?];
    let expected = match (own.elements, others.elements) {
        (None, None) => own.cycles_per_trip() / others.cycles_per_trip(),
        _ => own.cycles_per_element()? / others.cycles_per_element()?,
    };
    if !(is_one_loop || selects) || !MISPREDICTED.contains(&(slow.whole / expected.max(1.0))) {
        return None;
    }
    let is_suspect = |&branch: &InstId| {
        compiled.idioms.of(branch).is_none()
            && compiled.graph.successors(branch).all(|way| compiled.runs(way))
            && follows_data(compiled, branch)
    };
    let suspects = loops[0].facts.forks.iter().copied().filter(is_suspect);
    let branches: Vec<InstRef> = suspects.map(|branch| compiled.reference(branch)).collect();
    let difference = WorkDifference::Unpredictable { branches: branches.len() };
    let cause = Cause {
        certainty: Certainty::Likely,
        ..cause_at(compiled.analysis, CauseKind::BranchMisprediction, branches)?
    };
    // The ledger's own line is missing only if a counter refutes it.
    let is_refuted = slow.fraction_of(cause.kind) > 0.0 && Cause::of(compiled.analysis, cause.kind).is_none();
    let in_loops = |budget: Budget| budget.time_of(&ORDINARY) + budget.time_of(&[CauseKind::BranchMisprediction]);
    let extra_time = in_loops(slow) - in_loops(fast).max(fast.whole * expected);
    if is_refuted { None } else { Some(gap_cause(budgets, cause, extra_time, difference)) }
}

/// If only the collector differs, so that the Java and its data are the same, then the spills and the other instructions
/// that the slower side has more of are there for its barriers.
pub(super) fn other_collector(budgets: [Budget; 2]) -> Option<GapCause> {
    let [slow, fast] = budgets;
    let [one, other] = budgets.map(|budget| budget.side.benchmark);
    let picks_collector = |option: &String| option.starts_with("-XX:+Use") && option.ends_with("GC");
    let only_collector_differs = match &settings::differing([slow.side, fast.side])[..] {
        [Setting::Options(options)] => options.iter().flatten().all(picks_collector),
        _ => false,
    };
    let positions = budgets.map(|budget| budget.analysis?.main_loop()?.position());
    let is_one_program = one.params == other.params
        && (one.name == other.name || (positions[0].is_some() && positions[0] == positions[1]));
    if !only_collector_differs || !is_one_program || slow.fraction_of(CauseKind::GcBarriers) < LEAST_ROOT {
        return None;
    }
    let in_code = |budget: Budget| budget.time_of(&ORDINARY) + budget.time_of(&[CauseKind::GcBarriers]);
    let extra_time = in_code(slow) - in_code(fast) - fast.time_of(&[CauseKind::Unknown]);
    let cause = Cause { certainty: Certainty::Likely, ..Cause::of(slow.analysis?, CauseKind::GcBarriers)? };
    Some(gap_cause(budgets, cause, extra_time, WorkDifference::OtherCollector))
}

/// A larger input makes the same code slower, and the extra time stands on a few loads that had little of it before.
pub(super) fn stalled_loads(budgets: [Budget; 2]) -> Option<GapCause> {
    /// The loads must gain this part of the time.
    const LEAST_RISE: f64 = 0.25;
    let [slow, fast] = budgets;
    let [one, other] = budgets.map(|budget| budget.side.benchmark);
    let analysis = slow.analysis?;
    let (loads, share) = hot_loads(analysis);
    let (_, on_faster_side) = hot_loads(fast.analysis?);
    let has_risen = slow.fraction(share) >= fast.fraction(on_faster_side) + LEAST_RISE;
    let is_hidden = slow.fraction(share) > slow.fraction_of(CauseKind::MemoryLatency);
    if one.name != other.name || !has_risen || !is_hidden {
        return None;
    }
    let difference = WorkDifference::Loads { addresses: loads.iter().map(|&load| analysis.address(load)).collect() };
    let cause = Cause { share, certainty: Certainty::Likely, ..cause_at(analysis, CauseKind::MemoryLatency, loads)? };
    Some(gap_cause(budgets, cause, slow.time(share) - fast.time(on_faster_side), difference))
}

/// The loads of the hottest compilation that many samples follow, and those samples.
fn hot_loads(analysis: &Analysis) -> (Vec<InstRef>, Share) {
    let (mut loads, mut all) = (Vec::new(), Share::NONE);
    let Some(compiled) = analysis.relevant().next() else { return (loads, all) };
    let lines = analysis.ledger().lines();
    let may_be_load = |inst: InstRef| {
        lines.iter().any(|line| MAY_BE_LOADS.contains(&line.kind) && line.insts.binary_search(&inst).is_ok())
    };
    for inst in compiled.code.ids() {
        if let Some(share) = compiled.share(&[inst]).filter(|&share| share >= Share::NOTABLE)
            && let Some(skid) = compiled.skid(inst)
            && skid.wait.is_some_and(Wait::is_load)
            && may_be_load(compiled.reference(skid.inst))
        {
            loads.push(compiled.reference(skid.inst));
            all += share;
        }
    }
    (loads, all)
}
