//! What a listing tells about its calls.

use crate::explain::Compiled;
use crate::explain::idioms::{Callee, Idiom, Meaning, Target};
use crate::model::{Bytecode, CallKind, Flow, InstId, bare_name, is_harness};

/// Whether an instruction's scope is JMH's generated code, with nothing inlined there.
pub fn is_in_harness(compiled: Compiled, inst: InstId) -> bool {
    compiled.code.attributed(inst).next().is_some_and(|frame| is_harness(compiled.code.method(frame)))
}

/// The idioms that samples show to run.
pub fn warm_idioms(compiled: Compiled<'_>) -> impl Iterator<Item = &Idiom> {
    compiled.idioms.all.iter().filter(move |idiom| compiled.runs(idiom.anchor))
}

pub fn warm_calls(compiled: Compiled<'_>) -> impl Iterator<Item = &Idiom> {
    warm_idioms(compiled).filter(|idiom| matches!(idiom.meaning, Meaning::Call(_)))
}

/// The bare name of the method that a call's bytecode names.
pub fn invoked<'a>(compiled: Compiled<'a>, call: &'a Idiom) -> Option<&'a str> {
    let Meaning::Call(details) = &call.meaning else { return None };
    match &details.target {
        Target::Java { method: Some(method), .. } => Some(method),
        Target::Runtime(_) => None,
        // An excerpt can have lost the relocation. Intrinsics call their stubs through a register.
        Target::Java { .. } | Target::Unnamed => {
            let instruction = &compiled.body.code.instructions[call.anchor];
            instruction.destination?;
            compiled.body.code.member(instruction.scope, Bytecode::Invoke)
        }
    }
}

pub fn may_be_java(compiled: Compiled, call: &Idiom) -> bool {
    let is_java = matches!(&call.meaning, Meaning::Call(details) if matches!(details.target, Target::Java { .. }));
    is_java || invoked(compiled, call).is_some()
}

/// A Java call names only the bare method, so this holds only if no other hot method has that name.
pub fn calls_itself(compiled: Compiled, call: &Idiom) -> bool {
    if call.callee() == Some(&Callee::Exact(compiled.id)) && compiled.flow(call.anchor) == Flow::Call {
        return true;
    }
    let is_dispatched = matches!(&call.meaning, Meaning::Call(details) if matches!(details.target, Target::Java { kind: Some(CallKind::Virtual), .. }));
    !is_dispatched && invoked(compiled, call) == Some(bare_name(&compiled.owner().name))
}
