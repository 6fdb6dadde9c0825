//! Idioms that one instruction shows: polls, padding, fences, atomics and divisions.

use super::{Idiom, IdiomKind};
use crate::analysis::code::Code;
use crate::isa::{Cond, Kind};
use crate::model::Flow;

pub(super) fn find(code: Code, idioms: &mut Vec<Idiom>) {
    let is_nop = |row: usize| code.ops[row].kind == Kind::Nop;
    let follows_nop = |row: usize| row > 0 && is_nop(row - 1) && code.profile.code[row - 1].adjoins_next;
    for (row, op) in code.ops.iter().enumerate() {
        let found = match op.kind {
            Kind::Nop if !follows_nop(row) => {
                let rest = (row + 1..code.ops.len()).take_while(|&next| is_nop(next) && follows_nop(next));
                Some(padding(code, row).with(rest))
            }
            Kind::Fence => Some(Idiom::new(IdiomKind::Fence, row, FENCE)),
            Kind::Atomic => Some(Idiom::new(IdiomKind::Atomic, row, ATOMIC)),
            Kind::Div => Some(Idiom::new(
                IdiomKind::Division,
                row,
                "A hardware division, which takes many times as long as a multiplication.",
            )),
            _ => poll(code, row),
        };
        if let Some(idiom) = found {
            idioms.push(idiom);
        }
    }
}

const FENCE: &str = "A memory fence. Volatile stores, unlocking and GC barriers all use one, and its time shows on the next instruction.";
const ATOMIC: &str = "An atomic update, as in atomics and locks. Its time shows on the next instruction; the listing cannot show contention.";

fn padding(code: Code, row: usize) -> Idiom {
    let after_call =
        row > 0 && matches!(code.flow(row - 1), Flow::Call | Flow::Trap) && code.profile.code[row - 1].adjoins_next;
    if after_call && (code.says(row, "{other}") || code.says(row, "post_call_nop")) {
        let explanation = "A no-op that marks a call's return address for stack walking. It touches no memory.";
        return Idiom::new(IdiomKind::Padding, row, explanation).labelled("post-call nop");
    }
    Idiom::new(IdiomKind::Padding, row, "No-ops that align the code after them.")
}

fn poll(code: Code, row: usize) -> Option<Idiom> {
    let op = &code.ops[row];
    let branch = || code.graph.next(row).filter(|&next| code.flow(next) == Flow::Branch && op.kind == Kind::Compare);
    let checks_stack =
        op.kind == Kind::Compare && op.a.reg() == Some(code.stack) && code.thread_field(row, op.b).is_some();
    let on_return = checks_stack && branch().is_some_and(|branch| code.ops[branch].cond == Cond::Above);
    if !on_return && !code.is_poll(row) {
        return None;
    }
    let page = op.mem.and_then(|mem| code.register_origin(row, mem.base.filter(|&base| base != code.thread)?));
    let page = page.filter(|&load| code.ops[load].offset_from(code.thread).is_some());
    let explanation = "Lets the JVM stop this thread here. It is one load that hits the cache; samples on it usually belong to the instructions before it.";
    Some(Idiom::new(IdiomKind::SafepointPoll, row, explanation).with(page.into_iter().chain(branch())))
}
