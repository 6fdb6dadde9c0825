//! The line of the user's own Java that some entries of the ledger lead back to.

use crate::explain::idioms::{Callee, Fence, Idiom, IdiomKind, Meaning};
use crate::explain::ledger::{CauseKind, Entry, Evidence, Holder, invoked, may_be_java, warm_calls};
use crate::explain::{Analysis, Compiled};
use crate::model::{Bytecode, InstId, Owner, Role, Tier, bare_name, is_harness};
use rustc_hash::FxHashMap;

/// The entries that are asked, largest first.
const MOST_ENTRIES: usize = 32;
/// JMH lists the hot part of a stub, which can start this many bytes after its entry.
const LARGEST_STUB: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
pub struct SourceLine {
    pub method: String,
    /// Approximate. `None` when only the method is known.
    pub line: Option<u32>,
}

/// The line that holds most of the entries' share. For code of the JDK or the JVM, that is the line that calls it.
pub fn source_of<'a>(analysis: &Analysis, entries: impl Iterator<Item = &'a Entry>) -> Option<SourceLine> {
    let mut votes: FxHashMap<SourceLine, f64> = FxHashMap::default();
    for (rank, entry) in entries.take(MOST_ENTRIES).enumerate() {
        let mut lines = own_lines(analysis, entry);
        if rank == 0
            && lines.is_empty()
            && analysis.profile.stacks.is_some()
            && let Some(call) = analysis.calls_of(entry.kind).into_iter().next()
        {
            return Some(call.source);
        }
        if lines.is_empty() {
            lines.extend(
                caller_line(analysis, entry).or_else(|| inlined_benchmark(analysis, entry)).map(|line| (line, 1.0)),
            );
        }
        let all: f64 = lines.iter().map(|(_, weight)| weight).sum();
        for (line, weight) in lines {
            *votes.entry(line).or_default() += entry.share.0 * weight / all;
        }
    }
    let best = votes.into_iter().max_by(|a, b| {
        a.0.line.is_some().cmp(&b.0.line.is_some()).then(a.1.total_cmp(&b.1)).then_with(|| b.0.cmp(&a.0))
    });
    best.map(|(line, _)| line)
}

/// What JMH's loop holds beside its own code was inlined from the benchmark, even where the scopes have lost that.
fn inlined_benchmark(analysis: &Analysis, entry: &Entry) -> Option<SourceLine> {
    let is_inlined = entry.compilation().is_some() && is_harness(&entry.owner(analysis)?.name);
    benchmark_method(analysis).filter(|_| is_inlined)
}

pub(super) fn benchmark_method(analysis: &Analysis) -> Option<SourceLine> {
    let (class, method) = analysis.benchmark()?.name.as_ref()?.rsplit_once('.')?;
    Some(SourceLine { method: format!("{class}::{method}"), line: None })
}

/// The user's lines among a listed entry's own instructions, each with a weight above zero.
fn own_lines(analysis: &Analysis, entry: &Entry) -> Vec<(SourceLine, f64)> {
    let Holder::Listed { compilation, insts } = &entry.holder else { return Vec::new() };
    let compiled = analysis.compiled(*compilation);
    let telling = match &entry.evidence {
        Evidence::Branch(inst) | Evidence::Load(inst) => vec![*inst],
        Evidence::Idiom(idiom) => vec![access_behind(compiled, &compiled.idioms.all[*idiom])],
        _ => insts.clone(),
    };
    if is_frame(compiled, entry) {
        return Vec::new();
    }
    // Samples land late. The least weight lets an entry without samples of its own still name its line.
    let weight = |inst: InstId| compiled.graph.next(inst).map_or(0.0, |next| compiled.heat.main_weight(next)) + 1e-6;
    telling.into_iter().filter_map(|inst| Some((line_of(compiled, inst)?, weight(inst)))).collect()
}

/// The instruction whose scope tells most about an idiom. Barriers and range checks seldom have a scope of their own, and
/// the next one can be of any line. So the scope of the access that they are there for is better.
fn access_behind(compiled: Compiled, idiom: &Idiom) -> InstId {
    /// A guarded access follows its check within this many instructions.
    const NEAR: usize = 6;
    let bytecode = |inst: InstId| compiled.code.bytecode(compiled.code.instructions[inst].scope);
    let stores_reference = |&inst: &InstId| {
        matches!(bytecode(inst), Bytecode::PutField | Bytecode::PutStatic | Bytecode::ArrayStore { of_reference: true })
    };
    let is_element = |&inst: &InstId| bytecode(inst).is_element();
    let access = match idiom.meaning {
        Meaning::Barrier(_) | Meaning::Fence(Fence::G1) => {
            let near = compiled.after(idiom.anchor).take(NEAR).chain(compiled.before(idiom.anchor).take(NEAR));
            idiom.insts.iter().copied().chain(near).find(stores_reference)
        }
        Meaning::RangeCheck => compiled.after(idiom.anchor).take(NEAR).find(is_element),
        _ => None,
    };
    access.unwrap_or(idiom.anchor)
}

/// A callee's entry and return, and the spills around a call, are paid for at the call.
fn is_frame(compiled: Compiled, entry: &Entry) -> bool {
    let Evidence::Idiom(idiom) = entry.evidence else { return false };
    let is_call_cost =
        matches!(entry.kind, CauseKind::CallOverhead | CauseKind::MegamorphicCall | CauseKind::Recursion);
    is_call_cost && compiled.idioms.all[idiom].kind() != IdiomKind::Call
}

/// The innermost frame of an instruction that is the user's. C2 gives many instructions to JMH's loop around them, or
/// to no scope at all, and then the nearest one before it stands in.
fn line_of(compiled: Compiled, inst: InstId) -> Option<SourceLine> {
    let is_users = |method: &str| compiled.analysis.own.holds(method);
    let users_frame = |inst: InstId| compiled.code.attributed(inst).find(|frame| is_users(compiled.code.method(frame)));
    let owner = compiled.owner();
    if let Some(frame) = std::iter::once(inst).chain(compiled.before(inst)).find_map(users_frame) {
        return Some(SourceLine { method: compiled.code.method(frame).to_owned(), line: frame.line });
    }
    let is_java = matches!(owner.tier(), Tier::Optimised | Tier::C1);
    if is_java && is_users(&owner.name) { Some(SourceLine { method: owner.name.clone(), line: None }) } else { None }
}

/// The hottest sampled call, in the user's code, that can lead to an entry's code.
fn caller_line(analysis: &Analysis, entry: &Entry) -> Option<SourceLine> {
    let owner = entry.owner(analysis)?;
    let mut best: Option<(f64, SourceLine)> = None;
    for caller in analysis.relevant() {
        for call in warm_calls(caller).filter(|call| can_lead_to(caller, call, entry, owner)) {
            let block = &caller.graph.blocks[caller.graph.block_of(call.anchor)];
            let weight = caller.heat.main_weight_of(&block.insts().collect::<Vec<_>>());
            if best.as_ref().is_none_or(|(hottest, _)| weight > *hottest)
                && let Some(line) = line_of(caller, call.anchor)
            {
                best = Some((weight, line));
            }
        }
    }
    best.map(|(_, line)| line)
}

fn can_lead_to(caller: Compiled, call: &Idiom, entry: &Entry, callee: &Owner) -> bool {
    if entry.compilation().is_some_and(|listed| call.callee() == Some(&Callee::Exact(listed))) {
        return true;
    }
    if may_be_java(caller, call) {
        let is_dispatch_stub = callee.tier() == Tier::Stub && entry.kind == CauseKind::MegamorphicCall;
        return (is_dispatch_stub && call.is_virtual_call()) || invoked(caller, call) == Some(bare_name(&callee.name));
    }
    let instruction = &caller.code.instructions[call.anchor];
    let target =
        instruction.destination.or_else(|| Some(caller.constant(call.anchor, caller.ops[call.anchor].a)? as u64));
    let start = entry.insts().first().map(|&first| caller.analysis.address(first));
    let leads_into_stub = target.zip(start).is_some_and(|(target, start)| start.wrapping_sub(target) < LARGEST_STUB);
    let is_named = instruction.routine().is_some_and(|routine| routine.name.contains(bare_name(&callee.name)));
    let copies = entry.kind == CauseKind::Copying && instruction.role() == Some(Role::Copy);
    callee.tier() == Tier::Stub && (leads_into_stub || is_named || copies)
}
