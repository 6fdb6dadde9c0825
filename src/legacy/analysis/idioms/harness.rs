//! JMH's own instructions in its measurement loop: `do { benchmark(); operations++; } while (!control.isDone)`.
//!
//! They are found by data flow. Scopes would also claim the benchmark's inlined code, because C2 often
//! attributes it to the loop around it.

use super::{Idiom, IdiomKind};
use crate::legacy::analysis::code::Code;
use crate::legacy::analysis::loops::Loop;
use crate::legacy::isa::Operand;
use crate::legacy::model::{Flow, is_harness};

pub(super) fn find(code: Code, loops: &[Loop], loop_at: &[Option<u32>], idioms: &mut Vec<Idiom>) {
    let profile = code.profile;
    let scoped = code.rows_where(|it| it.has_scope);
    let flag_reads = scoped.filter(|&row| profile.bytecode(profile.code[row].scope) == "getfield isDone");
    let mut is_named = vec![false; loops.len()];
    flag_reads.filter_map(|row| loop_at[row]).for_each(|index| is_named[index as usize] = true);
    for (index, found) in loops.iter().enumerate() {
        let own = || found.rows.iter().copied().filter(|&row| loop_at[row] == Some(index as u32));
        let in_stub =
            || profile.region_of(found.header).is_some_and(|region| is_harness(&profile.regions[region].owner.name));
        let is_named = is_named[index];
        if !is_named && found.parent.is_some() {
            continue;
        }
        let counter = own().rfind(|&row| {
            let op = &code.ops[row];
            op.bytes == 8
                && op
                    .constant_add()
                    .is_some_and(|(source, step)| step == 1 && (source == op.dst || profile.arch.is_x86()))
        });
        if !is_named && (counter.is_none() || !in_stub()) {
            continue;
        }
        let leaves = |row: usize| !code.graph.stays_within(row, |next| found.rows.binary_search(&next).is_ok());
        let mut exits =
            own().filter(|&row| code.flow(row) == Flow::Branch && code.ops[row].cond.is_equality() && leaves(row));
        let flag = exits.find_map(|branch| {
            let test = code.test_of(branch)?;
            let load = code.load_of(test, code.zero_tested(test)?)?;
            let op = &code.ops[load];
            // JMH pads isDone to a cache line of its own, far into the object. AArch64 adds the offset first.
            let is_padded =
                op.mem.is_some_and(|mem| mem.index.is_none() && (mem.offset >= 128 || (mem.offset == 0 && is_named)));
            (op.bytes == 1 && is_padded && op.offset_from(code.thread).is_none() && op.dst != Operand::Mem)
                .then_some([load, test, branch])
        });
        if let Some(rows) = flag {
            let explanation = "JMH's measurement loop counts an operation, and checks whether the iteration is over. The score includes it.";
            idioms.push(
                Idiom::new(IdiomKind::Harness, rows[0], explanation).with(rows).with(counter).likely_if(!is_named),
            );
        }
    }
}
