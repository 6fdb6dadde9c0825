//! Loops in which the Vector API's fallback was inlined.
//!
//! ```text
//! add 0x30(%rax,%rcx,4),%r10d   ; - IntVector::ldOp
//!                               ; - VectorSupport::load
//!                               ; - IntVector::fromArray
//! ```
//!
//! The methods of `VectorSupport` are the intrinsics. Where one applies, nothing is inlined into it.

use super::account::Account;
use super::{CauseKind, Evidence, families};
use crate::explain::Compiled;
use crate::model::InstId;

/// The fallback must hold this part of a loop's cost.
const DOMINANT: f64 = 0.4;

pub fn claim(account: &mut Account) {
    let compiled = account.compiled;
    if !compiled.code.sites.iter().any(|site| families::is_vector_intrinsic(compiled.code.method(site))) {
        return;
    }
    for candidate in compiled.explained_loops().filter(|candidate| candidate.facts.work.vector.is_none()) {
        let own = || compiled.own_insts(candidate.id);
        let in_fallback = account.free_cost(own().filter(|&inst| fallen_back(compiled, inst).is_some()));
        if in_fallback > account.free_cost(own()).times(DOMINANT) {
            account.claim(CauseKind::NotVectorised, own(), Evidence::Code(Some(candidate.id)));
        }
    }
}

/// The intrinsic whose fallback an instruction is in.
pub fn fallen_back(compiled: Compiled<'_>, inst: InstId) -> Option<&str> {
    let callers = compiled.code.attributed(inst).skip(1);
    callers.map(|frame| compiled.code.method(frame)).filter(|method| families::is_vector_intrinsic(method)).last()
}
