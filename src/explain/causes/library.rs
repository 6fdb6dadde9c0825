//! Whether a cause lies in code that the user cannot change. Advice on the machine is of no use there.

use super::{Cause, proofs};
use crate::explain::Analysis;
use crate::explain::calls::Call;
use crate::explain::ledger::{CauseKind, Certainty, Entry};
use crate::model::{Share, is_harness};

/// A method that compiles to an instruction or two. What it does is the caller's own work.
pub(super) fn is_operator(method: &str) -> bool {
    let classes = [
        "java.lang.Math::",
        "jdk.incubator.vector.",
        "org.openjdk.jmh.infra.",
        "java.lang.Object::",
        "java.util.concurrent.atomic.Atomic",
        "java.lang.System::arraycopy",
    ];
    classes.iter().any(|class| method.starts_with(class))
}

fn enters_library(call: &&Call) -> bool {
    call.callee.as_deref().is_some_and(|callee| !is_operator(callee))
}

/// Gives a cause of the ledger its callee, and takes its remedy away if it is the library's.
pub(super) fn locate(analysis: &Analysis, cause: &mut Cause) {
    let calls = analysis.calls_of(cause.kind);
    let is_on_line = |call: &&Call| Some(&call.source) == cause.source.as_ref();
    let on_line = analysis.calls().all.iter().filter(is_on_line).find(enters_library);
    // The stacks and the ledger can give a late sample to different instructions, so each is asked.
    let by_stacks =
        calls.iter().filter(enters_library).map(|call| call.share).sum::<Share>() >= cause.share.times(0.25);
    let inlined = analysis.ledger().entries_of(cause.kind).filter(|entry| is_librarys(analysis, entry));
    let by_scopes = inlined.map(|entry| entry.share).sum::<Share>() >= cause.share.times(0.5);
    let by_scopes = on_line.filter(|call| by_scopes && call.share >= cause.share.times(0.5));
    let has_no_line = cause.source.is_none() && analysis.profile.stacks.is_some();
    let not_inlined = if cause.kind == CauseKind::CallOverhead { proofs(analysis, cause.kind) } else { Vec::new() };
    let calls_library =
        not_inlined.first().and_then(|call| call.kind.callee()).is_some_and(|own| !analysis.own.holds(own));

    cause.callee =
        calls.iter().find(is_on_line).and_then(|call| call.callee.clone()).or_else(|| by_scopes?.callee.clone());
    cause.is_in_library =
        !cause.kind.traits().is_about_use && (by_stacks || by_scopes.is_some() || has_no_line || calls_library);
    // What a collection returns has to be cast, and its first use waits for it even if it is in the cache.
    let is_first_use = cause.kind == CauseKind::TypeChecks
        || (cause.kind == CauseKind::MemoryLatency && cause.certainty == Certainty::Likely);
    cause.has_remedy = !(cause.is_in_library || (is_first_use && on_line.is_some()));
}

/// By the innermost frame of its first instruction.
fn is_librarys(analysis: &Analysis, entry: &Entry) -> bool {
    entry.insts().first().is_some_and(|first| {
        let code = analysis.compiled(first.compilation).code;
        let method = code.attributed(first.inst).next().map(|frame| code.method(frame));
        method.is_some_and(|method| !analysis.own.holds(method) && !is_operator(method) && !is_harness(method))
    })
}
