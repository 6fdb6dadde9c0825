//! The barriers of the garbage collectors.

use super::allocation::stores_zero;
use super::{Idiom, IdiomKind};
use crate::legacy::analysis::code::Code;
use crate::legacy::isa::{Cond, Kind, Operand, RegSet};
use crate::legacy::model::{Flow, Setup, Tier};

/// Cards are 512 bytes unless `GCCardSizeInBytes` says otherwise.
const CARD_SHIFT: i64 = 9;

const G1_PRE: &str =
    "Before a reference is overwritten, G1 checks whether it is marking, and if so records the old value.";
const G1_POST: &str = "After a reference is stored, G1 checks whether it points into another region, and if so dirties the card and queues it.";
const G1_FENCE: &str = "The fence in the slow path of G1's post-barrier, taken when an old object gets a reference to another region. It is no volatile store.";

pub(super) fn find(code: Code, setup: &Setup, idioms: &mut Vec<Idiom>) {
    let chosen = setup.options().filter_map(|option| option.strip_prefix("-XX:+Use")?.strip_suffix("GC")).last();
    // Without an option the collector is G1 or, on a small machine, a simpler one that has no such barriers.
    let chosen = chosen.or(setup.vm_options.as_ref().map(|_| "G1"));
    let mut found = Vec::new();
    for row in code.rows_where(|it| (it.flow == Flow::Branch) | (it.kind == Kind::ShiftRight)) {
        if code.flow(row) == Flow::Branch {
            found.extend(thread_flag(code, row, chosen).or_else(|| generational_z(code, row, chosen)));
        } else {
            found.extend(g1_post(code, row, found.last()));
        }
    }
    let mut in_g1 = vec![false; code.ops.len()];
    found.iter().flat_map(|idiom| &idiom.rows).for_each(|&row| in_g1[row] = true);
    for fence in idioms.iter_mut().filter(|idiom| idiom.kind == IdiomKind::Fence) {
        let slow_path = card_recheck(code, fence.anchor);
        if let Some(rows) = slow_path.as_ref().filter(|_| !in_g1[fence.anchor]) {
            found.push(barrier(fence.anchor, "G1 post-barrier", G1_POST).with(rows.clone()));
            rows.iter().for_each(|&row| in_g1[row] = true);
        }
        if slow_path.is_some() || in_g1[fence.anchor] {
            (fence.label, fence.explanation) = ("G1 fence".into(), G1_FENCE.into());
        }
    }
    let byte_stores = code.rows_where(|it| it.is_store() & (it.bytes == 1));
    found.extend(byte_stores.filter(|&row| !in_g1[row]).filter_map(|row| card_mark(code, row)));
    idioms.append(&mut found);
}

fn barrier(anchor: usize, label: &'static str, explanation: &'static str) -> Idiom {
    Idiom::new(IdiomKind::GcBarrier, anchor, explanation).labelled(label)
}

/// Barriers that test a field of the thread.
fn thread_flag(code: Code, branch: usize, chosen: Option<&str>) -> Option<Idiom> {
    let cond = code.ops[branch].cond;
    let test = code.test_of(branch).filter(|_| cond.is_equality() || cond == Cond::Other)?;
    let op = &code.ops[test];
    let (load, _) = code.thread_field(test, op.a).or_else(|| code.thread_field(test, op.b))?;
    let tests_bits = (op.kind == Kind::Test && op.b.imm().is_some()) || (test == branch && cond == Cond::Other);
    let (collector, idiom) = match code.ops[load].bytes {
        1 if code.zero_tested(test).is_some() => ("G1", barrier(test, "G1 pre-barrier", G1_PRE)),
        1 if tests_bits => (
            "Shenandoah",
            barrier(
                test,
                "Shenandoah barrier",
                "Tests the collector's state, and takes a slow path while objects are marked or moved.",
            ),
        ),
        8 if op.kind == Kind::Test && op.a != op.b && op.b.imm().is_none() => (
            "Z",
            barrier(
                test,
                "ZGC load barrier",
                "Tests the colour bits of a loaded reference, and takes a slow path if they are stale.",
            ),
        ),
        _ => return None,
    };
    // G1 is the default, and is seldom named.
    let is_known = chosen.map_or(collector == "G1", |chosen| chosen == collector);
    // The interpreter polls by testing a bit of the thread too.
    let is_compiled = || {
        code.profile
            .region_of(test)
            .is_some_and(|region| code.profile.regions[region].owner.tier() != Tier::Interpreter)
    };
    ((chosen.is_none() || is_known) && (collector != "Shenandoah" || is_compiled()))
        .then(|| idiom.with([load, branch]).likely_if(!is_known))
}

fn generational_z(code: Code, branch: usize, chosen: Option<&str>) -> Option<Idiom> {
    let test = code.graph.previous(branch).filter(|_| chosen.is_none_or(|chosen| chosen == "Z"))?;
    let op = &code.ops[test];
    let idiom = match (op.kind, code.ops[branch].cond) {
        (Kind::ShiftRight, Cond::Above) if op.bytes == 8 && code.load_of(test, op.a).is_some() => barrier(
            test,
            "ZGC load barrier",
            "Shifts the colour bits out of a loaded reference, and takes a slow path if they were stale.",
        ),
        (Kind::Test, Cond::NotEqual)
            if chosen.is_some()
                && op.a == Operand::Mem
                && op.b.imm().is_some()
                && op.bytes == 4
                && !code.is_stack_access(test)
                && op.offset_from(code.thread).is_none() =>
        {
            barrier(test, "ZGC store barrier", "Tests the colour of the reference that is about to be overwritten.")
                .likely_if(!code.says(test, "barrier"))
        }
        _ => return None,
    };
    let likely = idiom.likely || chosen.is_none();
    Some(idiom.with([branch]).likely_if(likely))
}

fn is_card_shift(code: Code, row: usize) -> bool {
    code.ops[row].kind == Kind::ShiftRight && code.ops[row].b == Operand::Imm(CARD_SHIFT) && code.ops[row].bytes == 8
}

fn reads_byte(code: Code, row: usize) -> bool {
    code.ops[row].loads && code.ops[row].bytes == 1
}

fn g1_post(code: Code, shift: usize, previous: Option<&Idiom>) -> Option<Idiom> {
    let op = &code.ops[shift];
    // A region is 1 MB to 512 MB.
    op.b.imm().filter(|bits| (20..=29).contains(bits) && op.bytes == 8)?;
    let xor = code.origin(shift, op.a).filter(|&at| code.ops[at].kind == Kind::Xor)?;
    let branch = code
        .after(shift)
        .take(4)
        .find(|&at| code.flow(at) == Flow::Branch)
        .filter(|&at| code.ops[at].cond.is_equality())?;
    let idiom = barrier(shift, "G1 post-barrier", G1_POST).with([xor, branch]).with(code.test_of(branch));
    let to_card = code.path(branch, 8, &|at| is_card_shift(code, at));
    let Some(mut path) = to_card.and_then(|path| extended(code, path, 6, &|at| reads_byte(code, at))) else {
        // `xor` and `shr` alone are any hash function. The rest may be out of line, but the pre-barrier is near.
        let follows_pre = previous.is_some_and(|pre| pre.explanation == G1_PRE && shift - pre.anchor < 24);
        return follows_pre.then(|| idiom.likely_if(true));
    };
    let landmarks: [(usize, &dyn Fn(usize) -> bool); 4] = [
        (3, &|at| code.flow(at) == Flow::Branch),
        (6, &|at| code.ops[at].kind == Kind::Fence),
        (5, &|at| code.ops[at].is_store() && code.ops[at].bytes == 1),
        (8, &|at| code.ops[at].stores && code.ops[at].offset_from(code.thread).is_some()),
    ];
    for (length, wanted) in landmarks {
        let Some(longer) = extended(code, path.clone(), length, &wanted) else { break };
        path = longer;
    }
    // C2 schedules unrelated instructions into the barrier.
    let mut own = RegSet::default();
    path.retain(|&at| {
        let op = &code.ops[at];
        let is_part = op.reads.meets(own)
            || op.offset_from(code.thread).is_some()
            || is_card_shift(code, at)
            || op.a.imm().is_some_and(|base| base.unsigned_abs() >> 16 > 0)
            || matches!(op.kind, Kind::Control | Kind::Fence | Kind::Test);
        own = if is_part { own.union(op.writes) } else { own.minus(op.writes) };
        is_part
    });
    Some(idiom.with(path))
}

fn extended(code: Code, mut path: Vec<usize>, length: usize, wanted: &impl Fn(usize) -> bool) -> Option<Vec<usize>> {
    path.extend(code.path(*path.last()?, length, wanted)?);
    Some(path)
}

/// After its fence G1 reads the card again, and dirties it through the same address.
fn card_recheck(code: Code, fence: usize) -> Option<Vec<usize>> {
    let recheck = code.path(fence, 2, &|at| reads_byte(code, at))?;
    let card = code.ops[*recheck.last()?].mem;
    extended(code, recheck, 4, &|at| code.ops[at].is_store() && code.ops[at].mem == card && stores_zero(code, at))
}

fn card_mark(code: Code, store: usize) -> Option<Idiom> {
    let mem = code.ops[store].mem.filter(|_| stores_zero(code, store))?;
    let shift_of = |row: usize, register: u8| code.register_origin(row, register).filter(|&at| is_card_shift(code, at));
    let through_add = |register: u8| {
        let add = code.register_origin(store, register).filter(|&at| code.ops[at].kind == Kind::Add)?;
        code.ops[add].reads.ids().find_map(|source| shift_of(add, source))
    };
    let shift = mem
        .base
        .into_iter()
        .chain(mem.index)
        .find_map(|register| shift_of(store, register).or_else(|| through_add(register)))?;
    let explanation = "Marks the card of an object that was given a reference, so that a young collection scans it.";
    Some(barrier(store, "card mark", explanation).with([shift]))
}
