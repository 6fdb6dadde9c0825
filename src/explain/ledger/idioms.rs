//! Gives idioms their lines of the ledger.

use super::account::Account;
use super::roles::{Roles, may_be_java, warm_calls};
use super::{CauseKind, Evidence, families};
use crate::explain::Compiled;
use crate::explain::idioms::{Allocation, Fence, Idiom, IdiomId, Meaning, Target, Zeroed};
use crate::isa::Kind;
use crate::model::{Flow, InstId, LoopId};
use rustc_hash::FxHashMap;

/// Those that take long wherever they stand.
pub fn claim_costly(account: &mut Account, roles: &Roles) {
    let compiled = account.compiled;
    for (id, idiom) in by_precedence(compiled) {
        if let Some(kind) = costly_kind(compiled, idiom, roles) {
            let insts = idiom.insts.iter().copied().chain(waiting_for_division(compiled, idiom));
            account.claim(kind, insts, Evidence::Idiom(id));
        }
    }
    let boxes = |&inst: &InstId| {
        compiled.code.attributed(inst).next().is_some_and(|frame| families::is_boxing(compiled.code.method(frame)))
    };
    account.claim(CauseKind::Boxing, compiled.code.ids().filter(boxes), Evidence::Name);
}

/// Checks and spills.
pub fn claim_cheap(account: &mut Account, roles: &Roles) {
    let compiled = account.compiled;
    let calls = java_calls_by_loop(compiled);
    for (id, idiom) in by_precedence(compiled) {
        let kind = match idiom.meaning {
            Meaning::RangeCheck => CauseKind::RangeChecks,
            Meaning::TypeCheck { .. } => CauseKind::TypeChecks,
            // No register survives a call of Java code, so near one the spills are a part of its cost.
            Meaning::Spill { .. } => match calls.get(&compiled.loop_of(idiom.anchor)) {
                Some(call) => roles.kind_of_call(compiled, call),
                None => CauseKind::Spills,
            },
            _ => continue,
        };
        account.claim(kind, idiom.insts.iter().copied(), Evidence::Idiom(id));
    }
}

/// The most specific first, as where they share an instruction.
fn by_precedence(compiled: Compiled<'_>) -> Vec<(IdiomId, &Idiom)> {
    let mut idioms: Vec<(IdiomId, &Idiom)> = compiled.idioms.all.iter_enumerated().collect();
    idioms.sort_by_key(|(_, idiom)| std::cmp::Reverse(idiom.kind()));
    idioms
}

fn costly_kind(compiled: Compiled, idiom: &Idiom, roles: &Roles) -> Option<CauseKind> {
    Some(match &idiom.meaning {
        Meaning::Harness | Meaning::Blackhole => CauseKind::Harness,
        Meaning::Allocation(allocation) if is_box(allocation) => CauseKind::Boxing,
        Meaning::Allocation(_) | Meaning::Zeroing(Zeroed::Object) => CauseKind::Allocation,
        Meaning::Zeroing(_) => CauseKind::Zeroing,
        Meaning::Barrier(_) | Meaning::Fence(Fence::G1) => CauseKind::GcBarriers,
        Meaning::Lock { .. } => CauseKind::Locking,
        // JMH's loop reads its volatile flag, and a constructor ends in a partial fence.
        Meaning::Fence(Fence::Partial | Fence::VolatileLoad) => return None,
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

fn returns_after(compiled: Compiled, poll: InstId) -> bool {
    /// The branch to the slow path, and on old JDKs a few moves.
    const EPILOGUE: usize = 4;
    compiled.after(poll).take(EPILOGUE).any(|inst| compiled.flow(inst) == Flow::Return)
}

/// Divisions overlap, so what the core waits for is often the instruction that takes the quotient:
///
/// ```text
///  0.1%  vdivsd %xmm4,%xmm6,%xmm4
///  0.1%  vaddsd %xmm4,%xmm7,%xmm7
/// 39.0%  lea    0x1(%rbx),%ecx
/// ```
fn waiting_for_division(compiled: Compiled, idiom: &Idiom) -> Option<InstId> {
    let division = &compiled.ops[idiom.anchor];
    let next = compiled.graph.next(idiom.anchor)?;
    let takes_quotient = division.kind == Kind::Div && compiled.ops[next].reads.meets(division.writes);
    if takes_quotient && compiled.idioms.of(next).is_none() { Some(next) } else { None }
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
