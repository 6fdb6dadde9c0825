//! Which way of a machine branch the compiler's counts belong to.
//!
//! The log counts how often the *bytecode* jumped, and the compiler is free to turn the test around. The conditions
//! tell whether it did: swapping the operands of `>=` gives `<=`, and only negating it gives `<` or `>`. But the
//! compiler also rewrites tests, `x >= 5` as `x > 4`, so that answer is used only where the code agrees with it.

use crate::explain::Compiled;
use crate::isa::Cond;
use crate::model::{Bytecode, DecisionKind, EventId, InlineSite, InstId, Relation};

/// How often a branch went each way while its method was profiled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcomes {
    pub jumped: u64,
    pub fell_through: u64,
}

/// `None` when the log has no counts for the branch, or it is not certain which way is which.
pub fn outcomes(compiled: Compiled, branch: InstId) -> Option<Outcomes> {
    let mut decisions = compiled.analysis.profile.decisions_at(compiled.reference(branch));
    let (taken, not_taken) = decisions.find_map(|decision| match decision.kind {
        DecisionKind::Branch { taken, not_taken } => Some((taken, not_taken)),
        _ => None,
    })?;
    let is_negated = is_negated(compiled, branch)?;
    let outcomes = if is_negated {
        Outcomes { jumped: not_taken, fell_through: taken }
    } else {
        Outcomes { jumped: taken, fell_through: not_taken }
    };
    let agrees = match (outcomes.jumped, outcomes.fell_through) {
        // The compiler moves a way that was never taken out of line.
        (0, _) => compiled.graph.target(branch).is_none_or(|target| is_unsampled(compiled, target)),
        (_, 0) => false,
        _ => jumps_to_next_bytecode(compiled, branch) == Some(is_negated),
    };
    if agrees { Some(outcomes) } else { None }
}

fn is_negated(compiled: Compiled, branch: InstId) -> Option<bool> {
    let Bytecode::If(of_bytecode) = compiled.code.bytecode(compiled.code.instructions[branch].scope) else {
        return None;
    };
    let of_machine = match compiled.ops[branch].cond {
        Cond::Equal => Relation::Equal,
        Cond::NotEqual => Relation::NotEqual,
        Cond::Less | Cond::Greater | Cond::Below | Cond::Above => Relation::Strict,
        Cond::LessOrEqual | Cond::GreaterOrEqual | Cond::BelowOrEqual | Cond::AboveOrEqual => Relation::OrEqual,
        Cond::None | Cond::Other => return None,
    };
    let is_equality = |test: Relation| matches!(test, Relation::Equal | Relation::NotEqual);
    if is_equality(of_bytecode) == is_equality(of_machine) { Some(of_bytecode != of_machine) } else { None }
}

fn is_unsampled(compiled: Compiled, first: InstId) -> bool {
    let block = &compiled.graph.blocks[compiled.graph.block_of(first)];
    compiled.heat.hottest(EventId::FIRST, block.insts()).is_none()
}

/// Whether it is the jump, and not the fall-through, that leads to the bytecodes right after the branch.
fn jumps_to_next_bytecode(compiled: Compiled, branch: InstId) -> Option<bool> {
    let site = compiled.code.frames(compiled.code.instructions[branch].scope).next()?;
    let after_jump = bytecodes_ahead(compiled, site, compiled.graph.target(branch)?);
    let after_fall = bytecodes_ahead(compiled, site, compiled.graph.next(branch)?);
    if after_jump == after_fall { None } else { Some(after_jump.unwrap_or(i32::MAX) < after_fall.unwrap_or(i32::MAX)) }
}

/// How far behind the branch the nearest bytecode of a block is, in the branch's own frame.
fn bytecodes_ahead(compiled: Compiled, branch: &InlineSite, first: InstId) -> Option<i32> {
    let code = compiled.code;
    let block = &compiled.graph.blocks[compiled.graph.block_of(first)];
    let sites = block.insts().flat_map(|inst| code.frames(code.instructions[inst].scope));
    let in_frame = sites.filter(|site| site.parent == branch.parent && site.method == branch.method);
    in_frame.map(|site| site.bci.saturating_sub(branch.bci)).filter(|&distance| distance > 0).min()
}
