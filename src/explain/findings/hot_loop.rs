//! Findings about the hottest loops.

use super::{Fact, Finding};
use crate::explain::idioms::IdiomKind;
use crate::explain::{Analysis, Compiled, ExplainedLoop, Role};
use crate::isa::Kind;
use crate::model::{Flow, InstId, LoopRef, Share};

/// A loop is worth a finding from this share of the samples.
pub(super) const HOT: Share = Share(10.0);

/// The weight of a loop whose share is not known.
const UNMEASURED: f64 = 50.0;

const LEAST_CHAIN: Share = Share(15.0);

/// Spills are worth a finding from this many, if they are also a tenth of the loop.
const LEAST_SPILLS: usize = 4;

#[derive(Clone, Debug)]
pub struct HotLoop {
    pub id: LoopRef,
    /// Without the loops inside it.
    pub share: Option<Share>,
    pub is_hottest: bool,
    /// All that it stores is the zeros of a new object.
    pub only_zeroes: bool,
    /// It reads arrays by a counted index, and has no branch that could be a range check.
    pub lacks_range_checks: bool,
    /// In JMH's loop.
    pub overhead: Option<Overhead>,
}

/// How many of a loop's instructions are JMH's own, polls or padding.
#[derive(Clone, Copy, Debug)]
pub struct Overhead {
    pub instructions: usize,
    pub is_everything: bool,
}

pub(super) fn find(analysis: &Analysis) -> Vec<Finding> {
    let Some(main) = analysis.main_loop() else { return Vec::new() };
    let share = main.own_share();
    if share.is_some_and(|share| share < HOT) {
        return Vec::new();
    }
    let weight = share.map_or(UNMEASURED, |share| share.0);
    let mut findings = vec![hot_loop(main, true)];
    if main.is_body() {
        findings.extend(checks(main, IdiomKind::RangeCheck, weight * 0.6));
        findings.extend(checks(main, IdiomKind::TypeCheck, weight * 0.4));
        findings.extend(chain(main));
        findings.extend(branches(main, weight * 0.55));
        findings.extend(spills(main, weight * 0.25));
    }
    if let Some(second) = analysis.ranked_loops().nth(1)
        && second.own_share() >= Some(HOT)
    {
        findings.push(hot_loop(second, false));
    }
    findings
}

fn hot_loop(explained: ExplainedLoop, is_hottest: bool) -> Finding {
    let ExplainedLoop { compiled, shape, facts, .. } = explained;
    let share = explained.own_share();
    let is_measurement = facts.role == Role::Measurement;
    let kind_of = |inst: InstId| compiled.idioms.of(inst).map(|idiom| idiom.kind());
    let mut stores = shape.insts.iter().filter(|&&inst| compiled.ops[inst].stores).peekable();
    let fact = HotLoop {
        id: explained.reference(),
        share,
        is_hottest,
        only_zeroes: facts.work.loads == 0
            && stores.peek().is_some()
            && stores.all(|&store| kind_of(store) == Some(IdiomKind::Zeroing)),
        lacks_range_checks: lacks_range_checks(explained),
        overhead: if is_measurement { Some(overhead(explained)) } else { None },
    };
    let weight = share.map_or(UNMEASURED, |share| share.0) * if is_measurement { 0.7 } else { 1.0 } + 5.0;
    Finding::new(Fact::HotLoop(fact), weight).shown_by(compiled, shape.insts.iter().copied())
}

fn lacks_range_checks(explained: ExplainedLoop) -> bool {
    let ExplainedLoop { compiled, shape, facts, .. } = explained;
    let ops = || shape.insts.iter().map(|&inst| &compiled.ops[inst]);
    // A stub has no scopes, and never had checks.
    let is_java = compiled.code.attributed(shape.header).next().is_some();
    is_java
        && facts.carried.step().is_some()
        && ops().any(|op| op.loads && op.mem.is_some_and(|mem| mem.index.is_some()))
        && !ops().any(|op| op.cond.is_unsigned())
}

fn overhead(explained: ExplainedLoop) -> Overhead {
    let idioms = explained.shape.insts.iter().filter_map(|&inst| explained.compiled.idioms.of(inst));
    let instructions = idioms
        .filter(|idiom| matches!(idiom.kind(), IdiomKind::Harness | IdiomKind::SafepointPoll | IdiomKind::Padding))
        .count();
    Overhead { instructions, is_everything: instructions == explained.shape.insts.len() }
}

fn checks(explained: ExplainedLoop, kind: IdiomKind, weight: f64) -> Option<Finding> {
    let insts: Vec<InstId> = explained.idioms(kind).flat_map(|check| check.insts.iter().copied()).collect();
    if insts.is_empty() {
        return None;
    }
    Some(Finding::new(Fact::Checks { id: explained.reference(), kind }, weight).shown_by(explained.compiled, insts))
}

/// The longest chain, if it follows pointers, or has several links and samples.
fn chain(explained: ExplainedLoop) -> Option<Finding> {
    let compiled = explained.compiled;
    let chain = explained.facts.carried.longest_chain()?;
    let follows_pointers = chain.links.iter().any(|&link| compiled.ops[link].is_load());
    let share = compiled.share(&chain.insts);
    if !follows_pointers && (chain.links.len() < 2 || share.is_some_and(|share| share < LEAST_CHAIN)) {
        return None;
    }
    let fact = Fact::CarriedChain { id: explained.reference(), chain: chain.clone(), follows_pointers, share };
    let weight = share.map_or(30.0, |share| share.0.max(10.0) * 0.9);
    Some(Finding::new(fact, weight).shown_by(compiled, chain.insts.iter().copied()))
}

/// Branches whose conditional code is sampled about as much as the rest.
fn branches(explained: ExplainedLoop, weight: f64) -> Option<Finding> {
    let compiled = explained.compiled;
    let fair = explained.share()?.times(0.25 / explained.shape.insts.len() as f64);
    let is_live = |&branch: &InstId| {
        let mut arms = compiled.graph.successors(branch).filter_map(|start| arm_share(compiled, start)).peekable();
        compiled.idioms.of(branch).is_none() && arms.peek().is_some() && arms.all(|share| share >= fair)
    };
    let live: Vec<InstId> = explained.facts.forks.iter().copied().filter(is_live).collect();
    if live.len() < 2 {
        return None;
    }
    Some(Finding::new(Fact::Branches { id: explained.reference(), live: live.len() }, weight).shown_by(compiled, live))
}

/// The share of the straight code from `start` on, if only one branch leads there.
fn arm_share(compiled: Compiled, start: InstId) -> Option<Share> {
    let graph = compiled.graph;
    if graph.predecessors(start).count() != 1 {
        return None;
    }
    let mut arm = vec![start];
    for inst in graph.blocks[graph.block_of(start)].insts().skip(1) {
        if compiled.flow(inst - 1) != Flow::Next {
            break;
        }
        arm.push(inst);
    }
    compiled.share(&arm)
}

fn spills(explained: ExplainedLoop, weight: f64) -> Option<Finding> {
    let compiled = explained.compiled;
    // Around its call of the benchmark, JMH's loop saves only its own values.
    if explained.facts.role == Role::Measurement && explained.facts.work.calls > 0 {
        return None;
    }
    let moves: Vec<InstId> = explained.idioms(IdiomKind::Spill).map(|spill| spill.anchor).collect();
    let parked = moves.iter().filter(|&&inst| compiled.ops[inst].mem.is_none()).count();
    let fact = match moves[..] {
        [first, second] if parked == 2 && compiled.ops[first].reads == compiled.ops[second].writes => {
            Fact::ParkedRegister { first_move: compiled.reference(first) }
        }
        _ if moves.len() >= LEAST_SPILLS && moves.len() * 10 >= explained.shape.insts.len() => {
            Fact::Spills { id: explained.reference(), on_stack: moves.len() - parked, parked }
        }
        _ => return None,
    };
    let moves = moves.into_iter().filter(|&inst| compiled.ops[inst].kind == Kind::Move);
    Some(Finding::new(fact, weight).shown_by(compiled, moves))
}
