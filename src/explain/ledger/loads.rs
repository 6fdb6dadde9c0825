//! Loads that the code waits for.
//!
//! ```text
//!  0.1%  mov 0x10(%rcx,%r11,4),%r13d      %r11 is a hash
//! 10.9%  cmp %eax,%r13d
//! ```
//!
//! A load that hits the cache costs a few times as much as its neighbours, only because instructions retire in groups.
//! So it must stand out far more than that, and its address must be one that the prefetcher cannot foresee.

use super::account::Account;
use super::{CauseKind, Evidence};
use crate::explain::{Compiled, Role};
use crate::flow::ValueId;
use crate::isa::{Kind, Op};
use crate::model::{InstId, LoopId, Share};
use rustc_hash::FxHashSet;

/// Against the usual instruction near it. Cores retire up to eight at once.
const STANDS_OUT: f64 = 10.0;
/// A load that costs an operation less than this, about ten cycles, has not even missed the first cache.
const LEAST_NANOS: f64 = 3.0;
/// A load that takes this long has missed the second cache.
const MISS_NANOS: f64 = 10.0;
/// An operation that is over sooner than this cannot have walked more memory than the second cache holds.
const BEYOND_CACHE_NANOS: f64 = 50_000.0;
/// How many values a search for the sources of an address or a condition visits.
const MOST_SOURCES: usize = 400;

pub fn claim(account: &mut Account) {
    let compiled = account.compiled;
    let stalls = |&load: &InstId| {
        if !stands_out(account, load, STANDS_OUT)
            || account.nanos(account.cost(load)).is_some_and(|nanos| nanos < LEAST_NANOS)
            || was_just_touched(compiled, load)
        {
            return false;
        }
        match addressing(account, load) {
            Addressing::Regular => false,
            Addressing::Chased => true,
            Addressing::Scattered => can_miss(account, load) || follows_pointer(compiled, load),
        }
    };
    let stalled: Vec<InstId> = compiled.code.ids().filter(|&inst| reads_heap(compiled, inst)).filter(stalls).collect();
    for load in stalled {
        account.claim(CauseKind::MemoryLatency, [load], Evidence::Load(load));
    }
}

/// What the code has just read or written is in the cache.
fn was_just_touched(compiled: Compiled, load: InstId) -> bool {
    /// About one trip of a small loop.
    const RECENT: usize = 32;
    let address = |inst: InstId| {
        let mem = compiled.ops[inst].mem.filter(|_| compiled.ops[inst].accesses_memory())?;
        Some((mem.base, mem.index, mem.scale, mem.offset))
    };
    let Some(registers) = compiled.ops[load].mem.map(|mem| mem.registers()) else { return false };
    let keeps_address = |&earlier: &InstId| !registers.ids().any(|register| compiled.ops[earlier].writes.has(register));
    compiled.before(load).take(RECENT).take_while(keeps_address).any(|earlier| address(earlier) == address(load))
}

fn stands_out(account: &Account, load: InstId, factor: f64) -> bool {
    let cost = account.free_cost([load]);
    cost >= Share::NOTICEABLE
        && cost >= account.costs_near(load, |other| !reads_heap(account.compiled, other)).mean().times(factor)
}

/// Loads take most samples of a loop even when they all hit. Only the time can tell that they may not.
pub fn can_miss(account: &Account, load: InstId) -> bool {
    let runs_once = account.compiled.loop_around(load).is_some_and(|around| around.facts.role == Role::Measurement);
    if runs_once {
        account.nanos(account.cost(load)).is_none_or(|nanos| nanos >= MISS_NANOS)
    } else {
        account.nanos(Share::ALL).is_none_or(|nanos| nanos >= BEYOND_CACHE_NANOS)
    }
}

/// Whether a load can leave the cache. One from the frame cannot, nor one from a table whose index is a byte or is masked to
/// a few pages.
pub fn can_roam(account: &Account, load: InstId) -> bool {
    let compiled = account.compiled;
    let index = compiled.ops[load].mem.and_then(|mem| compiled.register_origin(load, mem.index?));
    let is_small = |op: &Op| match op.kind {
        Kind::And => op.b.imm().is_some_and(|mask| (0..4096).contains(&mask)),
        _ => matches!(op.a, crate::isa::Operand::Reg(source) if source.bytes == 1),
    };
    let is_table = is_indexed(compiled, load)
        && (index.is_some_and(|index| is_small(&compiled.ops[index])) || !can_miss(account, load));
    reads_heap(compiled, load) && !is_table
}

/// A field of an object that was just loaded. Two loads in a row are a cost by themselves, where a flat array has one.
fn follows_pointer(compiled: Compiled, load: InstId) -> bool {
    let is_check = compiled.idioms.of(load).is_some_and(|idiom| !idiom.is_free());
    !is_check && !is_indexed(compiled, load) && !is_element(compiled, load)
}

/// AArch64 adds the index first: `add x10,x1,w2,sxtw #2; ldr w11,[x10,#16]`.
pub fn is_element(compiled: Compiled, load: InstId) -> bool {
    let sum = compiled.ops[load].mem.and_then(|mem| compiled.register_origin(load, mem.base?));
    sum.is_some_and(|sum| compiled.ops[sum].kind == Kind::Add && compiled.ops[sum].b.reg().is_some())
}

/// Whether the heat on a check's load is a wait that the next access to the object would have had in its place.
pub fn is_first_touch(account: &Account, check: CauseKind, inst: InstId) -> bool {
    match check {
        _ if !reads_heap(account.compiled, inst) || account.cost(inst) < Share::NOTICEABLE => false,
        CauseKind::RangeChecks => stands_out(account, inst, STANDS_OUT / 2.0),
        _ => addressing(account, inst) == Addressing::Chased,
    }
}

pub fn reads_heap(compiled: Compiled, inst: InstId) -> bool {
    let op = &compiled.ops[inst];
    op.loads
        && op.mem.is_some_and(|mem| !mem.is_near_code)
        && !compiled.is_stack_access(inst)
        && compiled.thread_offset(inst).is_none()
        && !compiled.is_poll(inst)
}

/// The loop that varies an instruction's inputs, if all of it is listed.
pub fn listed_loop(compiled: Compiled, inst: InstId) -> Option<LoopId> {
    let around = compiled.loop_around(inst)?;
    if around.shape.is_open() || around.facts.role == Role::Measurement { None } else { Some(around.id) }
}

/// `(%r12,%r8,8)` has an index only to decode a compressed reference.
pub fn is_indexed(compiled: Compiled, load: InstId) -> bool {
    compiled.ops[load]
        .mem
        .is_some_and(|mem| mem.index.is_some() && mem.base.is_some() && mem.base != compiled.abi.heap_base)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Addressing {
    /// The address stays, or follows a counter.
    Regular,
    /// It follows the data.
    Scattered,
    /// It comes from a load of the trip before.
    Chased,
}

fn addressing(account: &Account, load: InstId) -> Addressing {
    let compiled = account.compiled;
    let (Some(values), Some(mem)) = (compiled.values(), compiled.ops[load].mem) else { return Addressing::Regular };
    let address: Vec<ValueId> =
        mem.registers().ids().filter_map(|register| compiled.value_read(load, register)).collect();
    let within = listed_loop(compiled, load);
    let origins = sources(compiled, address.iter().copied(), within);
    let reads_array =
        |inst: InstId| reads_heap(compiled, inst) && (is_indexed(compiled, inst) || is_element(compiled, inst));
    let is_hashed =
        reads_array(load) && origins.iter().any(|&inst| matches!(compiled.ops[inst].kind, Kind::Xor | Kind::Div));
    let Some(id) = within else {
        // The loop is the caller's, or out of sight. What an array's element points to is the best sign left.
        return if is_hashed || origins.into_iter().any(reads_array) {
            Addressing::Scattered
        } else {
            Addressing::Regular
        };
    };

    // Walks back to what changes from trip to trip, and notes whether the way there is more than a constant stride.
    let recurrences = compiled.recurrences(id);
    let mut pending: Vec<(ValueId, bool)> = address.into_iter().map(|value| (value, false)).collect();
    let mut seen = FxHashSet::default();
    let mut addressing = if is_hashed { Addressing::Scattered } else { Addressing::Regular };
    while let Some((value, mut is_irregular)) = pending.pop() {
        if seen.len() > MOST_SOURCES
            || !compiled.loops[id].holds_value(values, value)
            || !seen.insert((value, is_irregular))
        {
            continue;
        }
        if let Some(inst) = values.def(value) {
            let recurs = recurrences.binary_search(&inst).is_ok();
            let reads_field = reads_heap(compiled, inst) && !is_indexed(compiled, inst) && compiled.ops[inst].is_load();
            // Every lookup in a hash table has a chase in its code, which runs only after a collision.
            if recurs && reads_field && compiled.runs(inst) {
                return Addressing::Chased;
            }
            is_irregular |= reads_heap(compiled, inst) || scrambles(&compiled.ops[inst], recurs);
            if recurs && is_irregular {
                addressing = Addressing::Scattered;
            }
        }
        pending.extend(values.inputs(value).iter().map(|&input| (input, is_irregular)));
    }
    addressing
}

/// Adding a register only offsets an address, unless every trip adds it again, as down a matrix's column.
fn scrambles(op: &Op, recurs: bool) -> bool {
    match op.kind {
        // A mask on a counter only wraps it around.
        Kind::Move | Kind::ShiftLeft | Kind::And => false,
        Kind::Add | Kind::Sub | Kind::Address => recurs && op.constant_add().is_none(),
        _ => true,
    }
}

/// The instructions that some values are computed from, within a loop or anywhere.
pub fn sources(compiled: Compiled, start: impl Iterator<Item = ValueId>, within: Option<LoopId>) -> Vec<InstId> {
    let Some(values) = compiled.values() else { return Vec::new() };
    let is_within = |value: ValueId| within.is_none_or(|id| compiled.loops[id].holds_value(values, value));
    let mut pending: std::collections::VecDeque<ValueId> = start.collect();
    let mut seen = FxHashSet::default();
    let mut sources = Vec::new();
    while let Some(value) = pending.pop_front()
        && seen.len() < MOST_SOURCES
    {
        if is_within(value) && seen.insert(value) {
            sources.extend(values.def(value));
            pending.extend(values.inputs(value));
        }
    }
    sources
}
