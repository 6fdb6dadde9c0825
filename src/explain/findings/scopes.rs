//! Scopes whose bytecode cannot have produced the instructions that they close.

use super::{Fact, Finding};
use crate::explain::idioms::IdiomKind;
use crate::explain::{Analysis, Compiled};
use crate::isa::Kind;
use crate::model::{Bytecode, Flow, InstId};

/// A few misplaced scopes are normal. The warning needs this many, and one in this many of those judged.
const LEAST_WRONG: usize = 5;
const ONE_IN: usize = 6;

/// How far above a scope its instructions are looked for.
const LONGEST_RUN: usize = 16;

pub(super) fn doubtful(analysis: &Analysis) -> Option<Finding> {
    let mut judged = 0;
    let mut wrong = Vec::new();
    for compiled in analysis.relevant() {
        for inst in compiled.code.ids().filter(|&inst| compiled.loop_of(inst).is_some()) {
            let Some(fits) = fits(compiled, inst) else { continue };
            judged += 1;
            if !fits {
                wrong.push(compiled.reference(inst));
            }
        }
    }
    if wrong.len() < LEAST_WRONG || wrong.len() * ONE_IN < judged {
        return None;
    }
    Some(Finding { fact: Fact::DoubtfulScopes { wrong: wrong.len(), judged }, insts: wrong })
}

/// `None` without a scope, and for a bytecode that could stand for any instruction.
fn fits(compiled: Compiled, last: InstId) -> Option<bool> {
    let code = compiled.body.code;
    let scope = Some(code.instructions[last].scope?);
    let above = (0..=last.index()).rev().take(LONGEST_RUN).map(InstId::new);
    let mut run = above.take_while(|&inst| code.instructions[inst].run_scope == scope);
    let leaves_line = |inst: InstId| code.instructions[inst].flow != Flow::Next;
    Some(match code.bytecode(scope) {
        Bytecode::PutField | Bytecode::ArrayStore { .. } => {
            run.any(|inst| compiled.ops[inst].stores || leaves_line(inst))
        }
        Bytecode::GetField | Bytecode::ArrayLoad => run.any(|inst| {
            let op = &compiled.ops[inst];
            op.loads || leaves_line(inst) || !(op.stores || matches!(op.kind, Kind::Control | Kind::Compare))
        }),
        Bytecode::New => run.any(|inst| {
            let kind = compiled.idioms.of(inst).map(|idiom| idiom.kind());
            code.instructions[inst].flow == Flow::Call
                || matches!(kind, Some(IdiomKind::Allocation | IdiomKind::Zeroing | IdiomKind::Spill))
        }),
        _ => return None,
    })
}
