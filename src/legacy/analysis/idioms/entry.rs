//! What a compiled method does on entry.

use super::{Idiom, IdiomKind};
use crate::legacy::analysis::code::Code;
use crate::legacy::isa::{Kind, Operand};
use crate::legacy::model::Flow;

const PAGE: i64 = 4096;

pub(super) fn find(code: Code, idioms: &mut Vec<Idiom>) {
    idioms.extend(code.rows_where(|it| it.is_store()).filter_map(|row| stack_bang(code, row)));
    let jumps = code.rows_where(|it| it.flow.jumps());
    idioms.extend(jumps.filter_map(|row| inline_cache(code, row).or_else(|| entry_barrier(code, row))));
}

fn stack_bang(code: Code, row: usize) -> Option<Idiom> {
    let mem = code.ops[row].mem.filter(|mem| mem.index.is_none())?;
    // AArch64 has to compute the address first.
    let computed = || {
        let at = code.graph.previous(row).filter(|&at| code.ops[at].dst.reg() == mem.base)?;
        code.ops[at]
            .constant_add()
            .filter(|&(source, offset)| source.reg() == Some(code.stack) && offset <= -PAGE)
            .map(|_| at)
    };
    let address = if mem.base == Some(code.stack) && i64::from(mem.offset) <= -PAGE { None } else { Some(computed()?) };
    let explanation =
        "Writes far below the stack pointer, so that a stack overflow is found here and not deep in a callee.";
    Some(Idiom::new(IdiomKind::StackBang, row, explanation).with(address))
}

fn inline_cache(code: Code, jump: usize) -> Option<Idiom> {
    if !code.says(jump, "{runtime_call") {
        return None;
    }
    // Some ports branch over an unconditional jump to the miss handler.
    let branch = if code.flow(jump) == Flow::Branch {
        jump
    } else {
        code.graph.previous(jump).filter(|&at| code.flow(at) == Flow::Branch)?
    };
    let test = code.test_of(branch).filter(|&test| code.ops[test].kind == Kind::Compare)?;
    let class_load = code
        .before(test)
        .take(6)
        .find(|&at| code.ops[at].is_load() && code.ops[at].mem.is_some_and(|mem| mem.offset == 8 || mem.offset == 0));
    // JDK 8 does not name the handler. There the expected class is in %rax.
    let unnamed = code.says(jump, "{runtime_call}")
        && code.ops[test].reads.has(0)
        && class_load.is_some()
        && code.profile.arch.is_x86();
    let explanation =
        "Checks that the receiver has the class that the caller's inline cache expects. Direct calls enter below it.";
    (code.says(jump, "ic_miss") || unnamed)
        .then(|| Idiom::new(IdiomKind::InlineCache, test, explanation).with(class_load.unwrap_or(test)..=jump))
}

fn entry_barrier(code: Code, branch: usize) -> Option<Idiom> {
    let test = Some(branch).filter(|&at| code.ops[at].cond.is_equality()).and_then(|at| code.test_of(at))?;
    let op = &code.ops[test];
    let builds_frame = |at: usize| code.ops[at].dst.reg() == Some(code.stack) && code.ops[at].kind == Kind::Sub;
    if op.kind != Kind::Compare || !code.before(test).take(6).any(builds_frame) {
        return None;
    }
    let (load, _) = code
        .thread_field(test, op.a)
        .or_else(|| code.thread_field(test, op.b))
        .filter(|&(load, _)| code.ops[load].bytes == 4)?;
    let explanation =
        "Compares the method's guard with the thread's, so that the collector can act before the method runs.";
    Some(
        Idiom::new(IdiomKind::EntryBarrier, test, explanation)
            .with([load, branch])
            .likely_if(!matches!(op.b, Operand::Imm(_))),
    )
}
