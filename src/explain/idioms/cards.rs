//! The barriers that mark a card after a reference is stored.

use super::parts::{outcomes, slow_path};
use super::scene::Scene;
use super::{Barrier, Fence, Idiom, Matches, Meaning};
use crate::isa::{Cond, Kind, Operand, RegId};
use crate::model::{Flow, InstId, Role};

/// Cards are 512 bytes unless `GCCardSizeInBytes` says otherwise.
const CARD_SHIFT: i64 = 9;

/// A region is 1 MB to 512 MB.
const REGION_SHIFTS: std::ops::RangeInclusive<i64> = 20..=29;

pub fn find(scene: Scene, matches: &mut Matches) {
    let first = matches.idioms.len();
    matches.try_each(scene, |inst, matches| g1_post(scene, inst, matches));
    matches.try_each(scene, |inst, _| g1_slow_path(scene, inst));
    let in_g1 = matches.idioms[first..].iter().flat_map(|idiom| idiom.insts.iter().copied());
    for fence in in_g1.filter(|&inst| scene.ops[inst].kind == Kind::Fence).collect::<Vec<_>>() {
        matches.add(Idiom::new(Meaning::Fence(Fence::G1), fence));
    }
    matches.try_each(scene, |inst, _| card_mark(scene, inst).or_else(|| runtime_call(scene, inst)));
}

fn is_card_shift(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    op.kind == Kind::ShiftRight && op.b == Operand::Imm(CARD_SHIFT) && op.bytes == 8
}

fn reads_byte(scene: Scene, inst: InstId) -> bool {
    scene.loaded_offset(inst, 1).is_some()
}

/// ```text
/// xor  %rdx,%r10         the field's address and the new value
/// shr  $0x14,%r10        Graal: test $0xfffffffffff00000,%r10
/// je   done              both are in one region
/// test %rdx,%rdx
/// je   done
/// shr  $0x9,%r11
/// cmpb $0x2,(%r11,%r8)   the card. Up to JDK 25 a fence and a queue follow; from 26 (JEP 522) only a store
/// jne  dirty
/// ```
fn g1_post(scene: Scene, region_test: InstId, matches: &Matches) -> Option<Idiom> {
    /// C2 can put the test of the shifted value, and a move or two, before the branch.
    const MOST_BEFORE_BRANCH: usize = 4;
    let op = &scene.ops[region_test];
    let region_shift = match (op.kind, op.b.imm()?) {
        (Kind::ShiftRight, bits) => bits,
        (Kind::Test, mask) if mask < 0 && mask.unsigned_abs().is_power_of_two() => mask.trailing_zeros().into(),
        _ => return None,
    };
    if op.bytes != 8 || !REGION_SHIFTS.contains(&region_shift) {
        return None;
    }
    let xor = scene.origin(region_test, op.a).filter(|&inst| scene.ops[inst].kind == Kind::Xor)?;
    let branch = scene.after(region_test).take(MOST_BEFORE_BRANCH).find(|&inst| scene.flow(inst) == Flow::Branch)?;
    if !scene.ops[branch].cond.is_equality() {
        return None;
    }
    let head =
        Idiom::new(Meaning::Barrier(Barrier::G1Post), region_test).with([xor, branch]).with(scene.test_of(branch));
    let (crossing, _) = outcomes(scene, branch, scene.ops[branch].cond == Cond::NotEqual);
    let may_hold = |inst: InstId| !scene.ops[inst].loads || !scene.is_heap_access(inst) || reads_byte(scene, inst);
    let rest = crossing.map(|start| slow_path(scene, start, may_hold)).unwrap_or_default();
    let has_card_shift = rest.iter().copied().chain(scene.before(branch)).any(|inst| is_card_shift(scene, inst));
    let is_sure = has_card_shift && rest.iter().any(|&inst| reads_byte(scene, inst));
    // `xor` and `shr` alone are any hash function. The rest may be out of line, but the pre-barrier is near.
    let tests_flag =
        |inst: InstId| matches.is_taken[inst] && scene.ops[inst].bytes == 1 && scene.is_thread_access(inst);
    if !is_sure && !scene.before(xor).take(MOST_AFTER_PRE_BARRIER).any(tests_flag) {
        return None;
    }
    let idiom = if is_sure { head.with(rest) } else { head.likely_if(true) };
    Some(with_copies(scene, idiom))
}

/// Between the two barriers stands the store, and the code that encodes its value.
const MOST_AFTER_PRE_BARRIER: usize = 24;

/// Adds the copies and constants that only the barrier reads, and the card's address. What else feeds it, such as the
/// decoding of the stored reference, the program may need too.
fn with_copies(scene: Scene, idiom: Idiom) -> Idiom {
    let core = idiom.insts.clone();
    let mut idiom = idiom.with_feeders(scene);
    let is_copy = |inst: InstId| scene.ops[inst].kind == Kind::Move || scene.ops[inst].special.is_some();
    idiom.insts.retain(|&inst| core.binary_search(&inst).is_ok() || is_copy(inst) || is_card_shift(scene, inst));
    idiom
}

/// The part of G1's post-barrier that lies out of line, when the first part is not listed:
///
/// ```text
/// lock addl $0x0,-0x40(%rsp)
/// cmpb $0x0,(%r10)
/// je   done
/// movb $0x0,(%r10)
/// ```
fn g1_slow_path(scene: Scene, fence: InstId) -> Option<Idiom> {
    const STEPS_TO_CARD: usize = 2;
    const STEPS_TO_STORE: usize = 4;
    if scene.ops[fence].kind != Kind::Fence {
        return None;
    }
    let to_card = scene.path(fence, STEPS_TO_CARD, &|inst| reads_byte(scene, inst))?;
    let recheck = *to_card.last()?;
    let dirties = |inst: InstId| {
        let op = &scene.ops[inst];
        op.is_store() && op.mem == scene.ops[recheck].mem && scene.is_zero(inst, op.a)
    };
    let to_store = scene.path(recheck, STEPS_TO_STORE, &dirties)?;
    let queueing = slow_path(scene, *to_store.last()?, |inst| !scene.ops[inst].loads || !scene.is_heap_access(inst));
    Some(Idiom::new(Meaning::Barrier(Barrier::G1Post), fence).with(to_card).with(to_store).with(queueing))
}

/// The serial and parallel collectors:
///
/// ```text
/// shr    $0x9,%r10
/// movabs $0x7f10b673f000,%r11
/// mov    %r12b,(%r11,%r10,1)
/// ```
///
/// `bytes[(int) (i >>> 9)] = 0` looks the same, but has the offset of an array's first element.
fn card_mark(scene: Scene, store: InstId) -> Option<Idiom> {
    let op = &scene.ops[store];
    let mem = op.mem?;
    if !op.is_store() || op.bytes != 1 || mem.offset != 0 || !scene.is_zero(store, op.a) {
        return None;
    }
    let shift_in = |reader: InstId, register: RegId| {
        scene.register_origin(reader, register).filter(|&inst| is_card_shift(scene, inst))
    };
    let through_sum = |register: RegId| {
        let sum = scene.register_origin(store, register)?;
        let op = &scene.ops[sum];
        if op.kind != Kind::Add || op.b.imm().is_some() {
            return None;
        }
        Some([op.reads.ids().find_map(|source| shift_in(sum, source))?, sum])
    };
    let directly = |register| shift_in(store, register).map(|shift| [shift, shift]);
    let address = mem.registers().ids().find_map(|register| directly(register).or_else(|| through_sum(register)))?;
    Some(with_copies(scene, Idiom::new(Meaning::Barrier(Barrier::CardMark), store).with(address)))
}

/// A slow path whose test is not listed.
fn runtime_call(scene: Scene, call: InstId) -> Option<Idiom> {
    if scene.routine_of(call)?.role != Role::GcBarrier {
        return None;
    }
    Some(Idiom::new(Meaning::Barrier(Barrier::SlowPath), call).with_feeders(scene))
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn a_card_mark_stores_zero_at_the_start_of_its_table() {
        check(
            "
            mov %rsi,%r10                // card mark
            shr $0x9,%r10                // card mark
            movabs $0x7f00b1000000,%r11  // card mark
            mov %r12b,(%r11,%r10,1)      // card mark
            shr $0x9,%r8
            mov %al,(%r9,%r8,1)
            movb $0x0,0x10(%r9,%r8,1)
            ",
        );
    }

    #[test]
    fn a_post_barrier_ends_where_the_program_goes_on() {
        check(
            "
            xor %r14,%rsi            // G1 post-barrier
            test $-0x100000,%rsi     // G1 post-barrier
            je @elsewhere            // G1 post-barrier
            shr $0x9,%rdi            // G1 post-barrier
            cmpb $0x4,(%rdi,%r10)    // G1 post-barrier
            jne @dirty               // G1 post-barrier
            inc %ebx
            mov %ebx,0x10(%r9)
            ",
        );
    }

    #[test]
    fn a_hash_function_is_no_post_barrier() {
        check(
            "
            xor %r10,%r11
            shr $0x14,%r11
            test %r11,%r11
            je @elsewhere
            imul %r11,%r8
            ",
        );
    }

    #[test]
    fn x12_is_not_zero_on_aarch64() {
        check(
            "
            lsr x0, x1, #9
            strb w12, [x0, x2]
            lsr x0, x1, #9      // card mark
            strb wzr, [x0, x2]  // card mark
            ",
        );
    }
}
