//! Uncommon traps, in C2's form and in Graal's:
//!
//! ```text
//! mov  $0xffffffe4,%esi                     movl $0xffffffe5,0x484(%r15)
//! call …  ; {runtime_call UncommonTrapBlob}   call …  ; {runtime_call DeoptimizationBlob}
//! ```
//!
//! The constant is the inverse of the request: three bits of action, and above them five bits of reason.

use super::scene::Scene;
use super::{Idiom, Matches, Meaning, exceptions};
use crate::flow::trap_request;
use crate::model::{Flow, InstId, Role};
use TrapReason::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrapReason {
    NullCheck,
    NullAssert,
    RangeCheck,
    ClassCheck,
    ArrayStoreCheck,
    Intrinsic,
    Bimorphic,
    ProfilePredicate,
    VectorisationCheck,
    Unloaded,
    Uninitialised,
    Initialised,
    Unreached,
    Unhandled,
    Constraint,
    DivisionByZero,
    Age,
    Predicate,
    LoopLimitCheck,
    SpeculatedClass,
    SpeculatedNonNull,
    SpeculatedNull,
    TransactionState,
    UnstableIf,
    UnstableFusedIf,
    /// Its meaning depends on a version of the JDK that is not known.
    Numbered(u8),
}

/// The reasons from 1 on, in the order of `deoptimization.hpp`, each with the releases that have it.
const REASONS: &[(TrapReason, u32, u32)] = &[
    (NullCheck, 8, 26),
    (NullAssert, 8, 26),
    (RangeCheck, 8, 26),
    (ClassCheck, 8, 26),
    (ArrayStoreCheck, 8, 26),
    (Intrinsic, 8, 26),
    (Bimorphic, 8, 26),
    (ProfilePredicate, 11, 26),
    (VectorisationCheck, 25, 26),
    (Unloaded, 8, 26),
    (Uninitialised, 8, 26),
    (Initialised, 17, 26),
    (Unreached, 8, 26),
    (Unhandled, 8, 26),
    (Constraint, 8, 26),
    (DivisionByZero, 8, 26),
    (Age, 8, 26),
    (Predicate, 8, 26),
    (LoopLimitCheck, 8, 26),
    (SpeculatedClass, 8, 26),
    (SpeculatedNonNull, 11, 26),
    (SpeculatedNull, 11, 26),
    (TransactionState, 8, 21),
    (UnstableIf, 8, 26),
    (UnstableFusedIf, 11, 26),
];

/// These have had their numbers in every release.
const STABLE_REASONS: usize = 7;

impl TrapReason {
    fn new(request: i32, jdk: Option<u32>) -> Self {
        let number = (!request >> 3 & 31) as u8;
        let position = usize::from(number).wrapping_sub(1);
        let named = match jdk {
            _ if position < STABLE_REASONS => REASONS.get(position),
            // The releases whose numbers were checked against compiled code, and those between two that agree.
            Some(jdk @ (8 | 11 | 17..=21 | 25 | 26)) => {
                REASONS.iter().filter(|&&(_, first, last)| (first..=last).contains(&jdk)).nth(position)
            }
            _ => None,
        };
        named.map_or(Numbered(number), |&(reason, ..)| reason)
    }

    /// Graal gives three of C2's numbers a meaning of its own.
    fn for_graal(self) -> Self {
        match self {
            NullAssert => Unreached,
            Intrinsic | Bimorphic => ClassCheck,
            other => other,
        }
    }
}

pub fn find(scene: Scene, matches: &mut Matches) {
    matches.try_each(scene, |inst, _| {
        trap(scene, inst).or_else(|| cut_off_trap(scene, inst)).or_else(|| handler(scene, inst))
    });
}

/// The reason that an instruction passes, if it is a request.
fn requested(scene: Scene, inst: InstId) -> Option<TrapReason> {
    let op = &scene.ops[inst];
    if let Some(request) = trap_request(op, scene.abi) {
        return Some(TrapReason::new(request, scene.jdk));
    }
    let is_graals = op.is_store() && op.bytes == 4 && scene.thread_offset(inst).is_some();
    let request = if is_graals { scene.constant(inst, op.a)? as i32 } else { return None };
    if request < 0 { Some(TrapReason::new(request, scene.jdk).for_graal()) } else { None }
}

fn trap(scene: Scene, call: InstId) -> Option<Idiom> {
    if scene.flow(call) != Flow::Trap {
        return None;
    }
    let takes_no_argument = scene.code.instructions[call].role() == Some(Role::Deoptimise) || scene.is_zing();
    let setup = scene.before(call).take_while(|&inst| scene.flow(inst) == Flow::Next);
    let mut requests = setup.filter(|&inst| !takes_no_argument || scene.ops[inst].stores);
    let request = requests.find_map(|inst| Some((inst, requested(scene, inst)?)));
    // From JDK 26 the handler is this call, and a jump back to it that serves as its entry.
    let entry = scene.below(call).filter(|&below| scene.graph.target(below) == Some(call));
    if request.is_none() && entry.is_some() {
        return Some(Idiom::new(Meaning::DeoptimisationHandler, call).with(entry));
    }
    Some(Idiom::new(Meaning::Trap(request.map(|(_, reason)| reason)), call).with(request.map(|(inst, _)| inst)))
}

/// Up to JDK 25 on x86, the handler of deoptimised frames finds its own address by a call:
///
/// ```text
///       call next
/// next: subq $0x5,(%rsp)
///       jmp  …              ; {runtime_call DeoptimizationBlob}
/// ```
fn handler(scene: Scene, call: InstId) -> Option<Idiom> {
    let next = scene.below(call)?;
    // Zing's only makes room for the address.
    if scene.is_zing()
        && scene.flow(next) == Flow::Jump
        && scene.code.instructions[next].role() == Some(Role::Deoptimise)
    {
        return Some(Idiom::new(Meaning::DeoptimisationHandler, next).with([call]));
    }
    if scene.flow(call) != Flow::Call || scene.code.instructions[call].destination != Some(scene.code.address(next)) {
        return None;
    }
    let jump = scene.below(next).filter(|&jump| scene.flow(jump) == Flow::Jump)?;
    Some(Idiom::new(Meaning::DeoptimisationHandler, call).with([next, jump]))
}

/// A trap whose call lies beyond the end of the region: a block that starts with a request.
fn cut_off_trap(scene: Scene, inst: InstId) -> Option<Idiom> {
    let reason = requested(scene, inst)?;
    let starts_block = scene.graph.previous(inst).is_none_or(|previous| scene.flow(previous) == Flow::Branch);
    if starts_block && runs_off(scene, inst) {
        return Some(Idiom::new(Meaning::Trap(Some(reason)), inst).likely_if(true));
    }
    None
}

/// Whether the code from `start` on leaves the listing soon, without a branch or a call.
pub fn runs_off(scene: Scene, start: InstId) -> bool {
    /// JMH prints ten lines of margin after the last hot one.
    const LONGEST_MARGIN: usize = 16;
    let is_straight = |inst| matches!(scene.flow(inst), Flow::Next | Flow::Jump);
    scene.run_from(start).all(is_straight) && scene.after(start).count() < LONGEST_MARGIN
}

/// Why the code from `start` on gives up, if it runs straight into a trap or throws for a failed check.
pub fn failure_at(scene: Scene, start: InstId) -> Option<TrapReason> {
    let mut reason = None;
    for inst in scene.run_from(start) {
        if let Some(thrown) = exceptions::failed_check(scene, inst) {
            return Some(thrown);
        }
        reason = reason.or_else(|| requested(scene, inst));
        match scene.flow(inst) {
            Flow::Trap => return reason,
            Flow::Next | Flow::Jump => {}
            _ => return None,
        }
    }
    if runs_off(scene, start) { reason } else { None }
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn the_request_gives_the_reason() {
        check(
            "
                  test %r10d,%r10d                                // null check
                  je @null                                        // null check
                  ret                                             // epilogue
            null: mov %ecx,0x8(%rsp)
                  mov $0xfffffff6,%esi                            // trap: null check
                  call @blob ; {runtime_call UncommonTrapBlob}    // trap: null check
                  movl $0xffffffe5,0x484(%r15)                    // trap: range check
                  movq $0x18,0x490(%r15)
                  call @blob ; {runtime_call DeoptimizationBlob}  // trap: range check
            ",
        );
    }

    #[test]
    fn a_small_negative_argument_is_no_request() {
        check(
            "
            jne @elsewhere
            mov $0xfffffff6,%esi
            call @callee ; {static_call}  // call
            ",
        );
    }

    #[test]
    fn reasons_above_seven_move_between_releases() {
        use super::TrapReason::{self, *};
        let reason = |number: i32, jdk| TrapReason::new(!(number << 3), jdk);
        for (jdk, numbers) in [(8, [13, 15, 19]), (11, [14, 16, 22]), (21, [15, 17, 23]), (25, [16, 18, 23])] {
            assert_eq!(numbers.map(|number| reason(number, Some(jdk))), [DivisionByZero, Predicate, UnstableIf]);
        }
        assert_eq!([reason(3, None), reason(17, None), reason(17, Some(24))], [RangeCheck, Numbered(17), Numbered(17)]);
    }
}
