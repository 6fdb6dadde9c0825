//! Idioms that one instruction shows: polls, padding, fences, atomics and divisions.

use super::scene::Scene;
use super::{Fence, Idiom, Matches, Meaning};
use crate::isa::{Cond, Kind, Operand, Special};
use crate::model::{Annotation, Flow, InstId};

pub fn find_polls(scene: Scene, matches: &mut Matches) {
    matches.try_each(scene, |inst, _| return_poll(scene, inst));
    matches.try_each(scene, |inst, _| poll(scene, inst));
}

/// ```text
/// cmp 0x450(%r15),%rsp       ldr  x8, [x28, #1104]
/// ja  slow                   cmp  sp, x8
///                            b.hi slow
/// ```
fn return_poll(scene: Scene, compare: InstId) -> Option<Idiom> {
    let op = &scene.ops[compare];
    if op.kind != Kind::Compare || !scene.is_stack_pointer(op.a.reg()) {
        return None;
    }
    let (load, _) = scene.thread_field(compare, op.b)?;
    let branch = scene.graph.next(compare)?;
    if scene.ops[branch].cond != Cond::Above {
        return None;
    }
    Some(Idiom::new(Meaning::Poll, compare).with([load, branch]).with_slow_path(scene, branch, Cond::Above))
}

/// ```text
/// mov  0x458(%r15),%r10      cmpl $0,%gs:104      (Zing)
/// test %eax,(%r10)           jne  slow
/// ```
fn poll(scene: Scene, inst: InstId) -> Option<Idiom> {
    // In a hex dump the comment can land on a neighbour that is an idiom itself.
    if !scene.is_poll(inst) || single(scene, inst).is_some() {
        return None;
    }
    let op = &scene.ops[inst];
    let page = op.mem.and_then(|mem| scene.thread_field(inst, Operand::whole(mem.base?)));
    let idiom = Idiom::new(Meaning::Poll, inst).with(page.map(|(load, _)| load));
    match scene.graph.next(inst) {
        Some(branch) if op.kind == Kind::Compare && scene.flow(branch) == Flow::Branch => {
            let slow = if scene.ops[branch].cond.is_equality() { Cond::NotEqual } else { Cond::Above };
            Some(idiom.with([branch]).with_slow_path(scene, branch, slow))
        }
        _ => Some(idiom),
    }
}

pub fn find(scene: Scene, matches: &mut Matches) {
    matches.try_each(scene, |inst, _| single(scene, inst));
}

fn single(scene: Scene, inst: InstId) -> Option<Idiom> {
    let op = &scene.ops[inst];
    let meaning = match (op.kind, op.special) {
        (Kind::Nop, _) => return Some(padding(scene, inst)),
        (Kind::Div, _) => Meaning::Division,
        // The divider also takes square roots.
        _ if op.class == crate::isa::Class::FloatDivide => Meaning::Division,
        (Kind::Atomic, _) => return Some(atomic(scene, inst)),
        (Kind::Fence, Some(Special::PartialFence)) => Meaning::Fence(Fence::Partial),
        (Kind::Fence, _) => Meaning::Fence(Fence::Full),
        (_, Some(Special::Acquire)) => Meaning::Fence(Fence::VolatileLoad),
        (_, Some(Special::Release)) => Meaning::Fence(Fence::VolatileStore),
        _ => return None,
    };
    Some(Idiom::new(meaning, inst))
}

/// ```text
/// lock xadd %eax,0xc(%rsi)       ldaxr w8, [x1]
///                                add   w9, w8, #1
///                                stlxr w8, w9, [x1]
/// ```
fn atomic(scene: Scene, inst: InstId) -> Idiom {
    /// Between the two halves stand a comparison and its branch, or one computation.
    const MOST_BETWEEN: usize = 4;
    let opens = |&load: &InstId| scene.ops[load].special == Some(Special::Exclusive);
    Idiom::new(Meaning::Atomic, inst).with(scene.before(inst).take(MOST_BETWEEN).find(opens))
}

fn padding(scene: Scene, first: InstId) -> Idiom {
    let follows_call = scene.above(first).is_some_and(|call| matches!(scene.flow(call), Flow::Call | Flow::Trap));
    let is_marker = follows_call && scene.has(first, &Annotation::PostCallNop);
    let run = std::iter::successors(Some(first), |&inst| scene.below(inst));
    Idiom::new(if is_marker { Meaning::PostCallNop } else { Meaning::Padding }, first)
        .with(run.take_while(|&inst| scene.ops[inst].kind == Kind::Nop))
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn polls_are_found_with_or_without_their_comment() {
        check(
            "
            mov 0x458(%r15),%r10  // safepoint poll
            inc %ecx
            test %eax,(%r10)      // safepoint poll
            mov 0x10(%rsi),%r10
            test %eax,(%r10)
            ",
        );
        check(
            "
            ldr x7, [x28, #48]                  // safepoint poll
            ldr wzr, [x7]                       // safepoint poll
            ldr x8, [x28, #40] ; {poll_return}  // safepoint poll
            cmp sp, x8                          // safepoint poll
            b.hi @slow                          // safepoint poll
            ",
        );
    }

    #[test]
    fn a_locked_add_of_zero_is_a_fence() {
        check(
            "
            lock addl $0x0,-0x40(%rsp)  // fence
            lock addl $0x1,0xc(%rsi)    // atomic
            xchg %eax,0xc(%rsi)         // atomic
            xchg %rax,%rbx
            xchg %ax,%ax                // padding
            ",
        );
    }

    #[test]
    fn aarch64_shows_volatile_accesses() {
        check(
            "
            ldar w3, [x4]        // volatile load
            stlr w3, [x4]        // volatile store
            dmb ish              // fence
            casal w8, w3, [x10]  // atomic
            ldaxr w8, [x1]       // atomic
            add w9, w8, #1
            stlxr w8, w9, [x1]   // atomic
            ",
        );
    }

    #[test]
    fn a_multiplication_by_the_inverse_is_no_division() {
        check(
            "
            idiv %r9d                           // division
            imul $0xffffffff92492493,%rcx,%rcx
            sar $0x20,%rcx
            ",
        );
        check(
            "
            sdiv w0, w1, w2  // division
            ",
        );
    }
}
