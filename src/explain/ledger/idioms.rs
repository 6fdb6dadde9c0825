//! Gives idioms their lines of the ledger.

use super::account::Account;
use super::calls::{is_in_harness, may_be_java, warm_calls};
use super::entailed::entailed;
use super::roles::Roles;
use super::{CauseKind, Evidence, families, loads};
use crate::explain::Compiled;
use crate::explain::idioms::{
    Allocation, Barrier, Fence, Idiom, IdiomId, IdiomKind, Meaning, SpillPlace, Target, Zeroed,
};
use crate::model::{Flow, InstId, LoopId, Share};
use rustc_hash::{FxHashMap, FxHashSet};

/// Those that take long wherever they stand.
pub fn claim_costly(account: &mut Account, roles: &Roles) {
    let compiled = account.compiled;
    claim_spills_of_harness(account, roles);
    for (id, idiom) in by_precedence(compiled) {
        if let Some(kind) = costly_kind(compiled, idiom, roles) {
            let entailed = entailed(account, idiom);
            account.claim(kind, idiom.insts.iter().copied().chain(entailed), Evidence::Idiom(id));
        }
    }
    let method_of = |inst: InstId| compiled.code.attributed(inst).next().map(|frame| compiled.code.method(frame));
    let boxes = |&inst: &InstId| method_of(inst).is_some_and(families::is_boxing);
    account.claim(CauseKind::Boxing, compiled.code.ids().filter(boxes), Evidence::Name);
}

/// JMH's loop keeps its values in the frame only if it calls. Where the benchmark is inlined, that call is the user's.
fn claim_spills_of_harness(account: &mut Account, roles: &Roles) {
    let compiled = account.compiled;
    let calls = java_calls_by_loop(compiled);
    for (id, idiom) in compiled.idioms.all.iter_enumerated().filter(|(_, idiom)| idiom.meaning == Meaning::Harness) {
        if let Some(call) = calls.get(&compiled.loop_of(idiom.anchor)) {
            let spills = idiom.insts.iter().copied().filter(|&inst| compiled.is_stack_access(inst));
            account.claim(roles.kind_of_call(compiled, call), spills, Evidence::Idiom(id));
        }
    }
}

/// Checks and spills.
pub fn claim_cheap(account: &mut Account, roles: &Roles) {
    let compiled = account.compiled;
    let calls = java_calls_by_loop(compiled);
    let is_shenandoah = |idiom: &&Idiom| idiom.meaning == Meaning::Barrier(Barrier::Shenandoah);
    let with_barriers: FxHashSet<Option<LoopId>> =
        compiled.idioms.all.iter().filter(is_shenandoah).map(|barrier| compiled.loop_of(barrier.anchor)).collect();
    for (id, idiom) in by_precedence(compiled) {
        let around = compiled.loop_of(idiom.anchor);
        let kind = match idiom.meaning {
            Meaning::RangeCheck => CauseKind::RangeChecks,
            Meaning::TypeCheck { .. } if opens_box(compiled, idiom) => CauseKind::Boxing,
            Meaning::TypeCheck { .. } => CauseKind::TypeChecks,
            // No register survives a call of Java code, so near one the spills are a part of its cost.
            Meaning::Spill { .. } if let Some(call) = calls.get(&around) => roles.kind_of_call(compiled, call),
            // Shenandoah's slow paths are ordinary calls to the register allocator.
            Meaning::Spill { .. } if with_barriers.contains(&around) => CauseKind::GcBarriers,
            Meaning::Spill { .. } if !shows_pressure(compiled, idiom) => continue,
            Meaning::Spill { .. } => CauseKind::Spills,
            _ => continue,
        };
        let insts: Vec<InstId> =
            idiom.insts.iter().copied().filter(|&inst| !loads::is_first_touch(account, kind, inst)).collect();
        account.claim(kind, insts, Evidence::Idiom(id));
    }
}

/// The most specific first, as where they share an instruction.
fn by_precedence(compiled: Compiled<'_>) -> Vec<(IdiomId, &Idiom)> {
    let mut idioms: Vec<(IdiomId, &Idiom)> = compiled.idioms.all.iter_enumerated().collect();
    idioms.sort_by_cached_key(|(_, idiom)| std::cmp::Reverse(idiom.kind()));
    idioms
}

fn costly_kind(compiled: Compiled, idiom: &Idiom, roles: &Roles) -> Option<CauseKind> {
    Some(match &idiom.meaning {
        Meaning::Harness | Meaning::Blackhole => CauseKind::Harness,
        Meaning::Allocation(allocation) if is_box(allocation) => CauseKind::Boxing,
        Meaning::Allocation(_) => CauseKind::Allocation,
        Meaning::Zeroing(Zeroed::Object) => {
            let mut earlier = compiled.before(idiom.anchor).filter_map(|inst| compiled.idioms.of(inst));
            let allocation = earlier.find(|earlier| earlier.kind() == IdiomKind::Allocation);
            return allocation
                .map_or(Some(CauseKind::Allocation), |allocation| costly_kind(compiled, allocation, roles));
        }
        Meaning::Zeroing(_) => CauseKind::Zeroing,
        // G1 fences where an old object gets a young one, and the only young ones are boxes.
        Meaning::Fence(Fence::G1) if roles.allocates_only_boxes => CauseKind::Boxing,
        Meaning::Barrier(_) | Meaning::Fence(Fence::G1) => CauseKind::GcBarriers,
        Meaning::Lock { .. } => CauseKind::Locking,
        // JMH's loop reads its volatile flag, and a constructor ends in a partial fence.
        Meaning::Fence(Fence::Partial | Fence::VolatileLoad) => return None,
        Meaning::Atomic | Meaning::Fence(_) if is_in_harness(compiled, idiom.anchor) => CauseKind::Harness,
        Meaning::Atomic | Meaning::Fence(_) => CauseKind::Atomics,
        Meaning::Exception(_) => CauseKind::Exceptions,
        Meaning::SupertypeScan { .. } => CauseKind::SupertypeScan,
        Meaning::Division => CauseKind::Division,
        Meaning::Call(call) => match &call.target {
            Target::Runtime(routine) => families::kind_of_routine(routine.role),
            Target::Java { .. } | Target::Unnamed => roles.kind_of_call(compiled, idiom),
        },
        Meaning::PostCallNop => {
            let call = compiled.idioms.of(compiled.graph.previous(idiom.insts[0])?)?;
            return costly_kind(compiled, call, roles);
        }
        // It aligns a call or an entry.
        Meaning::Padding => {
            let aligned = compiled.idioms.of(compiled.graph.next(*idiom.insts.last()?)?)?;
            let is_call_or_entry = matches!(aligned.meaning, Meaning::Call(_) | Meaning::StackBang | Meaning::Frame(_));
            return if is_call_or_entry { costly_kind(compiled, aligned, roles) } else { None };
        }
        Meaning::Frame(_) | Meaning::StackBang | Meaning::EntryBarrier | Meaning::InlineCache => {
            roles.kind_of_frame(compiled)
        }
        Meaning::Poll if returns_after(compiled, idiom.anchor) => roles.kind_of_frame(compiled),
        Meaning::Poll if roles.polls_for_harness(compiled, idiom.anchor) => CauseKind::Harness,
        _ => return None,
    })
}

fn is_box(allocation: &Allocation) -> bool {
    allocation.objects.iter().all(|object| object.class.as_deref().is_some_and(families::is_box))
}

/// Whether a spill tells that the registers ran out.
pub fn shows_pressure(compiled: Compiled, spill: &Idiom) -> bool {
    let Some(around) = compiled.loop_around(spill.anchor) else { return true };
    // One value that a loop parks in a vector register costs two cheap moves, whatever heat lands on them.
    let is_parking = matches!(spill.meaning, Meaning::Spill { place: SpillPlace::VectorRegister, .. });
    let is_lone_parking = is_parking && around.idioms(IdiomKind::Spill).nth(2).is_none();
    // An allocation's slow path is a call, for which C2 may spill on every trip.
    let is_sampled = |allocation: &Idiom| compiled.share(&allocation.insts) > Some(Share::NONE);
    // No register survives a call either, however cold it is.
    !is_lone_parking && around.facts.work.calls == 0 && !around.idioms(IdiomKind::Allocation).any(is_sampled)
}

/// The cast of what a generic collection returns.
fn opens_box(compiled: Compiled, check: &Idiom) -> bool {
    /// Graal does not name the class, and then the unboxing within this many instructions tells.
    const NEAR: usize = 8;
    let unboxes = |inst: InstId| {
        let method = compiled.code.attributed(inst).next().map(|frame| compiled.code.method(frame));
        method.is_some_and(|method| families::is_boxing(method) && method.ends_with("Value"))
    };
    check.class().map_or_else(|| compiled.after(check.anchor).take(NEAR).any(unboxes), families::is_box)
}

fn returns_after(compiled: Compiled, poll: InstId) -> bool {
    /// The branch to the slow path, and on old JDKs a few moves.
    const EPILOGUE: usize = 4;
    compiled.after(poll).take(EPILOGUE).any(|inst| compiled.flow(inst) == Flow::Return)
}

/// For each loop, a sampled call of Java code within it. `None` stands for the whole method.
fn java_calls_by_loop(compiled: Compiled<'_>) -> FxHashMap<Option<LoopId>, &Idiom> {
    let mut calls = FxHashMap::default();
    for call in warm_calls(compiled).filter(|call| may_be_java(compiled, call)) {
        let around = std::iter::successors(compiled.loop_of(call.anchor), |&id| compiled.loops[id].parent);
        for id in around.map(Some).chain([None]) {
            calls.entry(id).or_insert(call);
        }
    }
    calls
}
