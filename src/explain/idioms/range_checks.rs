//! Range checks. One unsigned comparison covers both `index < 0` and `index >= length`:
//!
//! ```text
//! mov 0xc(%rsi),%r10d          the length
//! cmp %r10d,%edx
//! jae fail
//! mov 0x10(%rsi,%rdx,4),%eax
//! ```
//!
//! The trap that `fail` leads to settles it, but JMH seldom prints that. Without it, two of three signs make it sure:
//! one side is a length, the other goes into an address, and the bytecode is an array's.

use super::ancestry::{MOST_AFTER, MOST_BEFORE, goes_into_address};
use super::checks::Check;
use super::parts::outcomes;
use super::scene::Scene;
use super::traps::runs_off;
use super::{Idiom, Matches, Meaning, TrapReason};
use crate::isa::{Cond, Kind, Operand};
use crate::model::{Flow, InstId, Tier};

/// Between a test of the length alone and the access, the array may be decoded and the index extended.
const MOST_BEFORE_ACCESS: usize = 4;

/// `matches` has the range checks above this one.
pub fn range_check(check: Check, matches: &Matches) -> Option<Idiom> {
    let Check { scene, test, branch } = check;
    let failure = check.failure();
    let is_sure = failure == Some(TrapReason::RangeCheck) || is_sure_by_shape(check, failure, matches)?;
    let idiom = Idiom::new(Meaning::RangeCheck, test).with([branch]);
    let mut idiom = idiom.with_feeders_and_loads(scene, |load| is_length_load(scene, load));
    // Arithmetic on the index may well be the program's, with a use that lies behind a branch.
    idiom.insts.retain(|&inst| {
        let op = &scene.ops[inst];
        inst == test || inst == branch || op.kind == Kind::Move || op.constant_add().is_some()
    });
    Some(idiom.with(test_for_empty(check, matches)).likely_if(!is_sure))
}

/// A check that was hoisted out of a loop tests the first index and the last, and both fail to one trap.
fn test_for_empty(check: Check, matches: &Matches) -> Vec<InstId> {
    let Check { scene, test, branch } = check;
    let target = |inst: InstId| scene.code.instructions[inst].target();
    let mut near = scene.before(test).take(MOST_BEFORE_ACCESS);
    let earlier = near
        .find(|&inst| scene.flow(inst) == Flow::Branch && target(inst) == target(branch) && !matches.is_taken[inst]);
    let tests_length = |&first: &InstId| scene.zero_tested(first) == Some(scene.ops[test].b);
    let first = earlier.and_then(|earlier| scene.test_of(earlier)).filter(tests_length);
    first.into_iter().chain(first.and(earlier)).collect()
}

/// `None` when it is not even likely.
fn is_sure_by_shape(check: Check, failure: Option<TrapReason>, matches: &Matches) -> Option<bool> {
    let Check { scene, test, branch } = check;
    let op = &scene.ops[test];
    let (left, right) = match op.kind {
        Kind::Compare => (op.a, op.b),
        Kind::Test if op.a == op.b => (op.a, Operand::Imm(0)),
        _ => return None,
    };
    let (index, length, passes_if_taken) = match scene.ops[branch].cond {
        Cond::AboveOrEqual => (left, right, false),
        Cond::Below => (left, right, true),
        Cond::BelowOrEqual => (right, left, false),
        Cond::Above => (right, left, true),
        _ => return None,
    };
    // A branch of the program that was never taken has a trap too, and stubs compare addresses.
    let is_programs = matches!(failure, Some(TrapReason::UnstableIf | TrapReason::UnstableFusedIf));
    if is_programs || scene.owner.tier() == Tier::Stub {
        return None;
    }
    let (pass, fail) = outcomes(scene, branch, passes_if_taken);
    let length_load = scene.load_of(test, length).filter(|&load| is_length_load(scene, load));
    let names_array = scene.bytecode(test).is_element();
    let fails_rarely = failure.is_some() || fail.is_none_or(|fail| runs_off(scene, fail));

    // Loops and `if` compare without a sign too, where the compiler knows that both sides are positive.
    let is_an_if = scene.code.bytecode(scene.code.instructions[branch].scope).is_if();
    if let Some(constant) = index.imm() {
        let pass = if fails_rarely && !is_an_if { pass? } else { return None };
        let is_read = length_load.is_some_and(|load| {
            reads_element(scene, pass, load, constant) || (constant == 0 && is_masked_access(scene, pass))
        });
        let is_likely =
            if constant == 0 { reads_first_element(scene, pass) } else { names_array && length_load.is_some() };
        return if is_read || is_likely { Some(is_read) } else { None };
    }
    let is_index = pass.is_some_and(|pass| goes_into_address(scene, test, index, pass));
    let is_length = length_load.is_some() || was_checked_against(scene, test, length, matches);
    let is_hoisted = matches!(failure, Some(TrapReason::Predicate | TrapReason::ProfilePredicate));
    let signs = [is_length, is_index, names_array || is_hoisted].into_iter().filter(|&sign| sign).count();
    if op.bytes == 4 && signs >= 2 && (!is_an_if || failure.is_some()) {
        Some(true)
    } else if fails_rarely
        && !is_an_if
        && (is_index || (is_length && op.bytes == 4))
        && !is_box_cache(scene, test, index)
    {
        Some(op.bytes == 4 && is_index && failure.is_some())
    } else {
        None
    }
}

/// The length follows the header: at 8 with compact headers and in Zing, at 16 with uncompressed classes.
fn is_length_load(scene: Scene, load: InstId) -> bool {
    matches!(scene.loaded_offset(load, 4), Some(8 | 12 | 16)) && !is_element_address(scene, load)
}

/// Whether a sure range check above has the same length, whose load may be out of sight.
fn was_checked_against(scene: Scene, test: InstId, length: Operand, matches: &Matches) -> bool {
    let Some(register) = length.reg() else { return false };
    let is_sure = |idiom: &&Idiom| idiom.meaning == Meaning::RangeCheck && !idiom.is_likely;
    let recent = matches.idioms.iter().rev().take(MOST_BEFORE).filter(is_sure);
    let checks: Vec<InstId> =
        recent.map(|idiom| idiom.anchor).filter(|&earlier| scene.ops[earlier].b == length).collect();
    scene.before(test).take_while(|&inst| !scene.ops[inst].writes.has(register)).any(|inst| checks.contains(&inst))
}

/// Whether an access at the offset of the first element follows at once, through any registers.
fn reads_first_element(scene: Scene, pass: InstId) -> bool {
    const FIRST_ELEMENT: i32 = 16;
    let mut next = scene.run_from(pass).take(MOST_BEFORE_ACCESS).take_while(|&inst| scene.flow(inst) == Flow::Next);
    next.any(|inst| {
        scene.ops[inst].mem.is_some_and(|mem| mem.offset == FIRST_ELEMENT)
            && !scene.is_stack_access(inst)
            && !is_element_address(scene, inst)
    })
}

/// For `table[hash & (table.length - 1)]`, C2 checks only that the length is not zero.
fn is_masked_access(scene: Scene, pass: InstId) -> bool {
    scene.run_from(pass).take(MOST_BEFORE_ACCESS).take_while(|&inst| scene.flow(inst) == Flow::Next).any(|inst| {
        let index = scene.ops[inst].mem.and_then(|mem| mem.index).and_then(|index| scene.register_origin(inst, index));
        scene.is_heap_access(inst) && index.is_some_and(|origin| scene.ops[origin].kind == Kind::And)
    })
}

/// A compressed reference is decoded as an index too, but has no other base than the heap's.
fn is_element_address(scene: Scene, inst: InstId) -> bool {
    scene.ops[inst].mem.is_some_and(|mem| mem.index.is_some() && mem.base.is_some() && mem.base != scene.abi.heap_base)
}

/// `Integer.valueOf` tests `value + 128` against the size of its cache.
fn is_box_cache(scene: Scene, test: InstId, index: Operand) -> bool {
    const CACHED_NEGATIVES: i64 = 128;
    let origin = scene.origin(test, index).and_then(|origin| scene.ops[origin].constant_add());
    scene.ops[test].b.imm().is_some() && origin.is_some_and(|(_, added)| added == CACHED_NEGATIVES)
}

/// Whether the element with a constant index is accessed, through the same registers as the length.
fn reads_element(scene: Scene, pass: InstId, length_load: InstId, index: i64) -> bool {
    let Some(length) = scene.ops[length_load].mem else { return false };
    let is_element = |inst: InstId| {
        let op = &scene.ops[inst];
        let Some(mem) = op.mem else { return false };
        // Elements of 8 bytes are aligned.
        let distance = i64::from(mem.offset) - i64::from(length.offset) - index.saturating_mul(op.bytes.into()).max(0);
        op.accesses_memory() && (mem.base, mem.index) == (length.base, length.index) && matches!(distance, 4 | 8)
    };
    scene.run_from(pass).take(MOST_AFTER).take_while(|&inst| scene.flow(inst) != Flow::Call).any(is_element)
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn the_address_can_come_before_the_check() {
        check(
            "
            ldr w10, [x1, #12]        // range check
            add x11, x1, w2, sxtw #2
            cmp w2, w10               // range check
            b.cs @fail                // range check
            ldr w0, [x11, #16]
            ",
        );
    }

    #[test]
    fn the_index_can_pass_through_the_stack() {
        check(
            "
            mov %ecx,0x8(%rsp)          // spill
            cmp %r9d,%ecx               // likely range check
            jae @fail                   // likely range check
            mov 0x8(%rsp),%edx          // reload
            mov 0x10(%rsi,%rdx,4),%eax
            ",
        );
    }

    #[test]
    fn graal_leaves_a_loop_by_an_unsigned_comparison() {
        check(
            "
                 mov 0xc(%r8),%ecx
            top: cmp %edi,%ecx
                 jbe @done ;*if_icmpge
                 add 0x10(%r8,%rdi,4),%eax
                 inc %edi
                 jmp @top
            ",
        );
    }

    #[test]
    fn a_masked_index_needs_only_a_length_above_zero() {
        check(
            "
            mov 0xc(%rdx),%edi
            lea -0x1(%rdi),%ecx
            and %r9d,%ecx
            test %edi,%edi             // range check
            jbe @fail                  // range check
            mov 0x10(%rdx,%rcx,4),%r8d
            ",
        );
    }

    #[test]
    fn other_comparisons_get_no_label() {
        check(
            "
            cmp $0xfa0,%r11d
            cmova %r8d,%r11d
            cmp %ecx,%eax
            jae @elsewhere
            add %eax,%edx
            cmp %ecx,%ebx
            jge @elsewhere
            mov 0x10(%rsi,%rbx,4),%edx
            mov 0xc(%rdi),%r8d
            test %r8d,%r8d
            jbe @empty
            inc %ebx
            ",
        );
    }
}
