//! The ordinary instructions that a side runs for one element, or for one operation.

use crate::explain::idioms::IdiomKind;
use crate::explain::ledger::{CauseKind, Entry, Holder, shows_pressure};
use crate::explain::{Analysis, Compiled, ExplainedLoop, Role};
use crate::isa::Kind;
use crate::model::{Flow, InstId, InstRef, Share};
use rustc_hash::FxHashSet;

/// A loop or a method speaks for its side if it holds this part of the benchmark's samples.
const DOMINANT: f64 = 0.5;

/// Code is straight if loops, calls and unlisted code hold less than this part of its samples.
const MOST_REPEATED: f64 = 0.15;

/// The kinds of the ledger whose instructions are all about equally cheap, so that their number tells more than where
/// the samples happened to land.
pub const ORDINARY: [CauseKind; 4] =
    [CauseKind::RangeChecks, CauseKind::TypeChecks, CauseKind::Spills, CauseKind::Work];

/// The main loop, if it is listed whole, and it and its other copies hold most of the samples.
pub fn dominant_loop(analysis: &Analysis) -> Option<ExplainedLoop<'_>> {
    let main = analysis.main_loop()?;
    let position = main.position();
    let mut share = main.own_share()?;
    for other in analysis.ranked_loops().skip(1).take_while(|other| other.facts.own_weight > 0.0) {
        if position.is_some() && other.position() == position {
            share += other.own_share()?;
        }
    }
    let dominates = share >= analysis.ledger().benchmark_share().times(DOMINANT);
    if dominates && !main.shape.is_open() { Some(main) } else { None }
}

/// The loop that an entry of the ledger lies in.
pub fn loop_of<'a>(analysis: &'a Analysis, entry: &Entry) -> Option<ExplainedLoop<'a>> {
    let Holder::Listed { compilation, insts } = &entry.holder else { return None };
    analysis.compiled(*compilation).loop_around(*insts.first()?)
}

/// One pass through the dominant loop along its hottest path, or one operation of a benchmark without loops.
pub struct Trip {
    /// Each with its kind: an [`ORDINARY`] one, or barriers. Padding and a loop's own counting, which unrolling spreads, are left out.
    pub insts: Vec<(InstRef, CauseKind)>,
    /// `None` for an operation.
    pub elements: Option<u64>,
    /// A loop without a constant step is not unrolled, so its trip compares only with another such.
    pub is_counted: bool,
}

impl Trip {
    pub fn of(analysis: &Analysis) -> Option<Self> {
        match dominant_loop(analysis) {
            Some(explained) if explained.facts.role == Role::Plain => Self::through_loop(explained),
            _ => Self::through_operation(analysis),
        }
    }

    pub fn through_loop(explained: ExplainedLoop) -> Option<Self> {
        let bound = explained.bound()?;
        let compiled = explained.compiled;
        let is_exit = |&inst: &InstId| compiled.leaves(explained.id, inst) && compiled.idioms.of(inst).is_none();
        let latch = bound.path.iter().copied().rfind(is_exit);
        let test = latch.and_then(|latch| compiled.test_of(latch));
        let step = explained.facts.carried.step();
        let counts = |&inst: &InstId| {
            let is_step = compiled.ops[inst].constant_add().is_some_and(|(_, added)| Some(added) == step);
            is_step || [latch, test].contains(&Some(inst))
        };
        let insts =
            bound.path.iter().copied().filter(|inst| !counts(inst)).filter_map(|inst| classified(compiled, inst));
        Some(Self { insts: insts.collect(), elements: Some(bound.elements.unwrap_or(1)), is_counted: step.is_some() })
    }

    fn through_operation(analysis: &Analysis) -> Option<Self> {
        use CauseKind::{CallOverhead, MegamorphicCall, Recursion, Unknown};
        let ledger = analysis.ledger();
        let is_repeated = |entry: &&Entry| {
            matches!(entry.kind, CallOverhead | MegamorphicCall | Recursion | Unknown)
                || loop_of(analysis, entry).is_some_and(|around| around.facts.role != Role::Measurement)
        };
        let repeated: Share = ledger.entries.iter().filter(is_repeated).map(|entry| entry.share).sum();
        // Two compilations of one method would each count its instructions, so only the hotter does.
        let compiled = analysis.compiled(ledger.entries_of(CauseKind::Work).next()?.compilation()?);
        let is_counted = |entry: &&Entry| {
            entry.kind == CauseKind::Harness
                || (entry.compilation() == Some(compiled.id) && ORDINARY.contains(&entry.kind))
        };
        let counted: Share = ledger.entries.iter().filter(is_counted).map(|entry| entry.share).sum();
        let all = ledger.benchmark_share();
        if repeated > all.times(MOST_REPEATED) || counted < all.times(DOMINANT) {
            return None;
        }
        let of_harness: FxHashSet<InstRef> = ledger.entries_of(CauseKind::Harness).flat_map(Entry::insts).collect();
        let mut insts = Vec::new();
        for block in &compiled.graph.blocks {
            if compiled.runs(block.first) {
                insts.extend(block.insts().filter_map(|inst| classified(compiled, inst)));
            }
        }
        insts.retain(|(inst, _)| !of_harness.contains(inst));
        Some(Self { insts, elements: None, is_counted: true })
    }

    /// Per element or operation.
    pub fn count(&self, kind: CauseKind) -> f64 {
        self.insts.iter().filter(|&&(_, own)| own == kind).count() as f64 / self.elements.unwrap_or(1) as f64
    }

    pub fn total(&self, kinds: &[CauseKind]) -> f64 {
        kinds.iter().map(|&kind| self.count(kind)).sum()
    }
}

/// `None` for an instruction that costs next to nothing, or that has a line of its own in the ledger.
fn classified(compiled: Compiled, inst: InstId) -> Option<(InstRef, CauseKind)> {
    let op = &compiled.ops[inst];
    let is_copy = op.kind == Kind::Move && op.a.reg().is_some() && op.dst.reg().is_some();
    let idiom = compiled.idioms.of(inst).filter(|idiom| !idiom.is_free());
    let kind = match idiom.map(|idiom| idiom.kind()) {
        Some(IdiomKind::RangeCheck) => CauseKind::RangeChecks,
        Some(IdiomKind::TypeCheck) => CauseKind::TypeChecks,
        Some(IdiomKind::Spill) if idiom.is_some_and(|spill| !shows_pressure(compiled, spill)) => return None,
        Some(IdiomKind::Spill) => CauseKind::Spills,
        Some(IdiomKind::GcBarrier) => CauseKind::GcBarriers,
        Some(IdiomKind::NullCheck) => CauseKind::Work,
        Some(_) => return None,
        None if is_copy || op.kind == Kind::Nop || matches!(compiled.flow(inst), Flow::Jump | Flow::Return) => {
            return None;
        }
        None => CauseKind::Work,
    };
    Some((compiled.reference(inst), kind))
}
