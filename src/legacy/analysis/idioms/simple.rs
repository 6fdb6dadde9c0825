//! Idioms that one instruction shows: polls, padding, fences, atomics and divisions.

use super::{Idiom, IdiomKind};
use crate::legacy::analysis::code::Code;
use crate::legacy::isa::{Cond, Kind};
use crate::legacy::model::Flow;

pub(super) fn find(code: Code, polls: &[usize], idioms: &mut Vec<Idiom>) {
    let is_nop = |row: usize| code.ops[row].kind == Kind::Nop;
    let follows_nop = |row: usize| row > 0 && is_nop(row - 1) && code.profile.code[row - 1].adjoins_next;
    let stands_alone = |kind| matches!(kind, Kind::Nop | Kind::Fence | Kind::Atomic | Kind::Div);
    for row in code.rows_where(|it| stands_alone(it.kind)) {
        idioms.push(match code.ops[row].kind {
            Kind::Fence => Idiom::new(IdiomKind::Fence, row, FENCE),
            Kind::Atomic => Idiom::new(IdiomKind::Atomic, row, ATOMIC),
            Kind::Div => Idiom::new(IdiomKind::Division, row, DIVISION),
            _ if follows_nop(row) => continue,
            _ => {
                padding(code, row).with((row + 1..code.ops.len()).take_while(|&next| is_nop(next) && follows_nop(next)))
            }
        });
    }
    let on_return = code.rows_where(|it| (it.kind == Kind::Compare) & it.reads_stack_pointer);
    let on_return = on_return.filter(|&row| polls_on_return(code, row) && polls.binary_search(&row).is_err());
    let polls = polls.iter().copied().filter(|&row| !stands_alone(code.ops[row].kind));
    idioms.extend(polls.chain(on_return).map(|row| poll(code, row)));
}

const DIVISION: &str = "A hardware division, which takes many times as long as a multiplication.";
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

/// A method that returns compares the stack pointer with a limit in the thread.
fn polls_on_return(code: Code, compare: usize) -> bool {
    let op = &code.ops[compare];
    op.a.reg() == Some(code.stack)
        && code.thread_field(compare, op.b).is_some()
        && branch_on(code, compare).is_some_and(|branch| code.ops[branch].cond == Cond::Above)
}

fn branch_on(code: Code, row: usize) -> Option<usize> {
    code.graph.next(row).filter(|&next| code.flow(next) == Flow::Branch && code.ops[row].kind == Kind::Compare)
}

fn poll(code: Code, row: usize) -> Idiom {
    let op = &code.ops[row];
    let page = op.mem.and_then(|mem| code.register_origin(row, mem.base.filter(|&base| base != code.thread)?));
    let page = page.filter(|&load| code.ops[load].offset_from(code.thread).is_some());
    let explanation = "Lets the JVM stop this thread here. It is one load that hits the cache; samples on it usually belong to the instructions before it.";
    Idiom::new(IdiomKind::SafepointPoll, row, explanation).with(page.into_iter().chain(branch_on(code, row)))
}
