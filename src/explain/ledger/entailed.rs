//! Instructions that are no part of an idiom, but would not be there, or not be slow, without it.

use super::account::Account;
use super::loads;
use crate::explain::Compiled;
use crate::explain::idioms::{Callee, Idiom, IdiomKind, Meaning};
use crate::model::{CompilationId, Flow, InstId};

pub fn entailed(account: &Account, idiom: &Idiom) -> Vec<InstId> {
    let compiled = account.compiled;
    let waits_for_memory = |inst: InstId| loads::reads_heap(compiled, inst) && loads::can_miss(account, inst);
    match &idiom.meaning {
        Meaning::Division => {
            takers_of_quotient(compiled, idiom.anchor).into_iter().take_while(|&inst| !waits_for_memory(inst)).collect()
        }
        Meaning::Exception(_) => failed_test(compiled, idiom.insts[0]),
        Meaning::Call(_) => reads_of_new_result(compiled, idiom),
        _ => Vec::new(),
    }
}

/// Divisions overlap, so what the core waits for is often the instruction that takes the quotient:
///
/// ```text
///  0.1%  vdivsd %xmm4,%xmm6,%xmm4
///  0.1%  vaddsd %xmm4,%xmm7,%xmm7
/// 39.0%  lea    0x1(%rbx),%ecx
/// ```
pub fn takers_of_quotient(compiled: Compiled, division: InstId) -> Vec<InstId> {
    /// A remainder as an index takes a range check and an access.
    const MOST: usize = 4;
    let mut derived = compiled.ops[division].writes;
    let mut takers = Vec::new();
    for inst in compiled.after(division).take(MOST) {
        if !compiled.ops[inst].reads.meets(derived) {
            break;
        }
        derived = derived.union(compiled.ops[inst].writes);
        takers.push(inst);
    }
    takers
}

/// The test and the branch that lead to a throw, and only there.
fn failed_test(compiled: Compiled, throw: InstId) -> Vec<InstId> {
    let start = compiled.graph.blocks[compiled.graph.block_of(throw)].first;
    let ways: Vec<InstId> = compiled.graph.predecessors(start).collect();
    let is_sampled = compiled.heat.main_weight(start) > 0.0;
    match ways[..] {
        [branch] if is_sampled && compiled.flow(branch) == Flow::Branch => {
            compiled.test_of(branch).into_iter().chain([branch]).collect()
        }
        _ => Vec::new(),
    }
}

/// The listed methods that a call can go to.
pub fn listed_callees(call: &Idiom) -> &[CompilationId] {
    match call.callee() {
        Some(Callee::Exact(callee)) => std::slice::from_ref(callee),
        Some(Callee::Candidates(callees)) => callees,
        Some(Callee::Unknown) | None => &[],
    }
}

/// The reads of an object that a callee allocates. Inlined, it could have left these fields in registers. Now they wait for its stores.
///
/// ```text
///        call decode
///  1.3%  mov  0x14(%rax),%r11d
/// 20.7%  and  0x10(%rax),%r11d
/// ```
pub fn reads_of_new_result(compiled: Compiled, call: &Idiom) -> Vec<InstId> {
    let allocates = |&callee: &CompilationId| {
        compiled.analysis.compiled(callee).idioms.all.iter().any(|idiom| idiom.kind() == IdiomKind::Allocation)
    };
    if listed_callees(call).is_empty() || !listed_callees(call).iter().all(allocates) {
        return Vec::new();
    }
    let call = call.anchor;
    let rest_of_block = compiled.graph.blocks[compiled.graph.block_of(call)].insts().filter(|&inst| inst > call);
    let reads_result = |&inst: &InstId| {
        let base = compiled.ops[inst].mem.and_then(|mem| mem.base);
        compiled.ops[inst].loads && base.and_then(|base| compiled.register_origin(inst, base)) == Some(call)
    };
    rest_of_block.filter(reads_result).collect()
}
