//! Exceptions. Where a check has often failed, C2 throws a shared instance instead of trapping:
//!
//! ```text
//! movabs $0x7fe004440,%r9   ; {oop(a 'java/lang/NullPointerException'{…})}
//! mov    %r12d,0x14(%r9)    it clears the message
//! ```
//!
//! Any other exception leaves the method through a stub: `jmp …  ; {runtime_call C2 Runtime rethrow}`.

use super::scene::Scene;
use super::{Exception, Idiom, Matches, Meaning, TrapReason};
use crate::isa::Special;
use crate::model::{Annotation, Flow, InstId, Role};

const PREALLOCATED: &[(&str, TrapReason)] = &[
    ("java.lang.NullPointerException", TrapReason::NullCheck),
    ("java.lang.ArrayIndexOutOfBoundsException", TrapReason::RangeCheck),
    ("java.lang.ClassCastException", TrapReason::ClassCheck),
    ("java.lang.ArrayStoreException", TrapReason::ArrayStoreCheck),
    ("java.lang.ArithmeticException", TrapReason::DivisionByZero),
];

pub fn find(scene: Scene, matches: &mut Matches) {
    matches.try_each(scene, |inst, _| fast_throw(scene, inst).or_else(|| throw(scene, inst)));
}

fn preallocated(scene: Scene, inst: InstId) -> Option<(&'static str, TrapReason)> {
    scene.annotations(inst).iter().find_map(|annotation| match annotation {
        Annotation::Object(class) => PREALLOCATED.iter().copied().find(|&(name, _)| name == &**class),
        _ => None,
    })
}

/// The check that has failed, when an instruction throws for one.
pub fn failed_check(scene: Scene, inst: InstId) -> Option<TrapReason> {
    match scene.code.instructions[inst].role() {
        Some(Role::ThrowRangeCheck) => Some(TrapReason::RangeCheck),
        Some(Role::ThrowNullPointer) => Some(TrapReason::NullCheck),
        _ => preallocated(scene, inst).map(|(_, reason)| reason),
    }
}

fn fast_throw(scene: Scene, constant: InstId) -> Option<Idiom> {
    let (class, _) = preallocated(scene, constant)?;
    let exception = scene.ops[constant].dst.reg();
    let mut idiom = Idiom::new(Meaning::Exception(Exception::Preallocated { class: class.to_owned() }), constant);
    for inst in scene.after(constant).take_while(|&inst| scene.flow(inst) == Flow::Next) {
        let op = &scene.ops[inst];
        let completes_constant = op.special == Some(Special::ConstantPart) && op.dst.reg() == exception;
        if completes_constant || (op.stores && op.mem.is_some_and(|mem| mem.base == exception)) {
            idiom = idiom.with([inst]);
        } else if op.dst.reg() == exception {
            break;
        }
    }
    Some(idiom)
}

fn throw(scene: Scene, inst: InstId) -> Option<Idiom> {
    let routine = scene.routine_of(inst)?;
    if !routine.role.throws() && routine.role != Role::Exception {
        return None;
    }
    Some(Idiom::new(Meaning::Exception(Exception::Throw(routine.clone())), inst).with_feeders(scene))
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn a_failed_check_can_throw_a_shared_exception() {
        check(
            "
                  test %edi,%edi                                    // null check
                  jne @fine                                         // null check
                  movabs $0x7fe004440,%r9 ; {oop(a 'java/lang/NullPointerException'{0x7fe004440})}  // fast throw
                  mov %r12d,0x14(%r9)                               // fast throw
                  mov %r9,%rsi
                  jmp @stub ; {runtime_call _rethrow_Java}          // exception
            fine: movabs $0x7fe004480,%r9 ; {oop(a 'java/lang/String'{0x7fe004480})}
            ",
        );
    }
}
