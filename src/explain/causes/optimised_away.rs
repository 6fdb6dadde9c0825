//! The compiler has removed the work, because its result is unused or known beforehand.
//!
//! ```text
//! top: movzbl 0x94(%r13),%r11d      JMH's flag
//!      add    $0x1,%rbp             JMH's counter
//!      test   %r11d,%r11d
//!      je     top
//! ```
//!
//! A baseline that is empty on purpose looks the same, so the compiler's log must show that there was more.

use super::{Cause, Sign, SourceLine};
use crate::explain::idioms::IdiomKind;
use crate::explain::ledger::{CauseKind, Certainty};
use crate::explain::{Analysis, ExplainedLoop, Role};
use crate::isa::Kind;
use crate::model::{Call, Decision, DecisionKind, InstId, bare_name};

/// No scalar code does an operation sooner: that is half a cycle of the fastest core.
const LEAST_NANOS: f64 = 0.1;
/// More bytecode than returns a field or a constant.
const LEAST_BYTES: u32 = 8;
/// What it takes to read a field and to consume it.
const BYTES_PER_READ: u32 = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Removal {
    /// With the largest method that was inlined, where the compiler's log is at hand.
    All(Option<String>),
    /// The result of one call of this method is dropped.
    OneCall(String),
    TooFast,
}

pub(super) fn find(analysis: &Analysis) -> Option<Cause> {
    let main = analysis.main_loop()?;
    let share = main.compiled.whole_share().filter(|&share| share >= analysis.ledger().benchmark_share().times(0.5))?;
    let is_too_fast = analysis.sampled_timing().is_some_and(|timing| timing.nanos < LEAST_NANOS);
    let (removal, call) = if is_too_fast && main.facts.work.vector.is_none() && main.facts.work.loads == 0 {
        (Removal::TooFast, None)
    } else if main.facts.role == Role::Measurement && !main.shape.is_open() && main.share()? > share.times(0.5) {
        all_removed(main).or_else(|| one_removed(main))?
    } else {
        return None;
    };
    let is_shown = call.is_some() || removal == Removal::TooFast;
    let position = main.position().map(|own| SourceLine { method: own.method.to_owned(), line: Some(own.line) });
    let source = call
        .and_then(|call| line_of(analysis, call))
        .or(position)
        .or_else(|| super::source::benchmark_method(analysis));
    let certainty = if is_shown { Certainty::Seen } else { Certainty::Likely };
    let insts = main.shape.insts.iter().map(|&inst| main.compiled.reference(inst)).collect();
    Some(Cause { source, insts, ..Cause::new(CauseKind::OptimisedAway, share, certainty, Sign::Removed(removal)) })
}

/// The calls of the user's methods that the compiler inlined, each with the size of its bytecode.
fn inlined(main: ExplainedLoop<'_>) -> impl Iterator<Item = (&Decision, &str, u32)> {
    let analysis = main.compiled.analysis;
    analysis.profile.decisions(main.compiled.id).iter().filter_map(|decision| match &decision.kind {
        DecisionKind::Inlined(Call { callee, bytes, .. }) if analysis.own.holds(callee) => {
            Some((decision, &**callee, (*bytes)?))
        }
        _ => None,
    })
}

fn all_removed(main: ExplainedLoop<'_>) -> Option<(Removal, Option<&Decision>)> {
    let compiled = main.compiled;
    let is_benchmarks = |&&inst: &&InstId| {
        let op = &compiled.ops[inst];
        compiled.idioms.of(inst).is_none_or(|idiom| {
            idiom.is_free()
                || !matches!(
                    idiom.kind(),
                    IdiomKind::Harness | IdiomKind::SafepointPoll | IdiomKind::Padding | IdiomKind::Spill
                )
        }) && (op.kind != Kind::Move || op.stores || (op.loads && op.mem.is_some_and(|mem| !mem.is_near_code)))
            && !compiled.is_stack_access(inst)
    };
    let left: Vec<&InstId> = main.shape.insts.iter().filter(is_benchmarks).collect();
    let checks_null = |inst: InstId| compiled.idioms.of(inst).is_some_and(|idiom| idiom.kind() == IdiomKind::NullCheck);
    if !left.iter().all(|&&inst| compiled.ops[inst].is_load() || checks_null(inst)) {
        return None;
    }
    let reads = left.iter().filter(|&&&inst| compiled.ops[inst].loads).count();
    if !compiled.analysis.profile.has_decisions() {
        return left.is_empty().then_some((Removal::All(None), None));
    }
    // A loop that was compiled while it ran has the benchmark twice.
    let mut methods: Vec<_> = inlined(main).collect();
    methods.sort_by_cached_key(|&(_, callee, bytes)| (std::cmp::Reverse(bytes), callee));
    methods.dedup_by_key(|(_, callee, _)| *callee);
    let bytes: u32 = methods.iter().map(|(.., bytes)| bytes).sum();
    let &(largest, callee, _) = methods.first().filter(|_| bytes >= LEAST_BYTES + BYTES_PER_READ * reads as u32)?;
    Some((Removal::All(Some(callee.to_owned())), Some(largest)))
}

/// A loop that neither stores nor calls has no effect but its results. So a call whose result the source drops is gone.
fn one_removed(main: ExplainedLoop<'_>) -> Option<(Removal, Option<&Decision>)> {
    let own = &main.compiled.analysis.own;
    let is_dropped = |&(call, callee, bytes): &(&Decision, &str, u32)| {
        let (caller, name) = (&call.frames[0].method, bare_name(callee));
        bytes >= LEAST_BYTES + BYTES_PER_READ
            && own.file_of(caller).is_some_and(|file| file.drops_result(bare_name(caller), name))
            && own.file_of(callee).is_some_and(|file| file.returns_value(name))
    };
    let (call, callee, _) =
        inlined(main).filter(|_| main.facts.work.stores + main.facts.work.calls == 0).find(is_dropped)?;
    Some((Removal::OneCall(callee.to_owned()), Some(call)))
}

/// No instruction has that line any more, so the source must tell it.
fn line_of(analysis: &Analysis, call: &Decision) -> Option<SourceLine> {
    let (caller, callee) = (&call.frames[0], call.kind.callee()?);
    if !analysis.own.holds(&caller.method) {
        let line = analysis
            .own
            .file_of(callee)
            .and_then(|file| file.body(bare_name(callee)).find(|&line| file.line(line).contains(';')));
        return Some(SourceLine { method: callee.to_owned(), line });
    }
    let in_source = || {
        let file = analysis.own.file_of(&caller.method)?;
        file.body(bare_name(&caller.method)).find(|&line| file.line(line).contains(&format!("{}(", bare_name(callee))))
    };
    Some(SourceLine { method: caller.method.to_string(), line: caller.line.or_else(in_source) })
}
