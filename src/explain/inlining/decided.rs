//! The compiler's decisions in one compilation, as a tree with the hottest first.

use crate::explain::decisions;
use crate::link::Profile;
use crate::model::{CompilationId, Decision, DecisionKind, EventId, InstId, InstRef, ascending};

/// A branch that goes one way this many times as often as the other is well predicted, like the end of a loop.
const MOST_LOPSIDED: u64 = 20;

/// A decision, with the code that it is about.
pub struct Decided<'a> {
    pub decision: &'a Decision,
    /// How many inlined calls it is below.
    pub depth: usize,
    pub insts: Vec<InstRef>,
    pub weight: f64,
    /// For a listed call that was not inlined: the weight of the callee's own compilations, whoever called them.
    pub callee_weight: f64,
    /// It is about sampled code, or explains why code is missing from a method that is.
    pub matters: bool,
}

/// Each decision is followed by those that were made within the method that it inlined.
pub fn decision_tree(profile: &Profile, compilation: CompilationId, event: EventId) -> Vec<Decided<'_>> {
    let all = profile.decisions(compilation);
    let mut nodes: Vec<Option<Decided>> =
        all.iter().map(|one| Some(Decided::new(profile, compilation, event, one))).collect();
    let mut heats: Vec<f64> = nodes.iter().flatten().map(|node| node.weight + node.callee_weight).collect();
    // A call is as hot as the hottest thing below it, which can be a callee that was not inlined.
    for (index, decision) in all.iter().enumerate().rev() {
        if let Some(parent) = decision.parent {
            heats[parent] = heats[parent].max(heats[index]);
        }
    }
    let mut coldest_first: Vec<usize> = (0..all.len()).rev().collect();
    coldest_first.sort_by_cached_key(|&own| ascending(heats[own]));
    let mut children: Vec<Vec<usize>> = vec![Vec::new(); all.len()];
    let mut pending: Vec<(usize, usize)> = Vec::new();
    for index in coldest_first {
        match all[index].parent {
            Some(parent) => children[parent].push(index),
            None => pending.push((index, 0)),
        }
    }

    let mut tree = Vec::with_capacity(all.len());
    while let Some((index, depth)) = pending.pop() {
        let Some(node) = nodes[index].take() else { continue };
        let is_in_sampled_code = node.decision.parent.is_none_or(|parent| heats[parent] > 0.0);
        let matters = match node.decision.kind {
            DecisionKind::Branch { taken, not_taken } => {
                heats[index] > 0.0 && taken.min(not_taken) > taken.max(not_taken) / MOST_LOPSIDED
            }
            _ if node.decision.kind.callee().is_some() => heats[index] > 0.0,
            _ => is_in_sampled_code,
        };
        tree.push(Decided { depth, matters, ..node });
        pending.extend(children[index].iter().map(|&child| (child, depth + 1)));
    }
    tree
}

impl<'a> Decided<'a> {
    fn new(profile: &Profile, compilation: CompilationId, event: EventId, decision: &'a Decision) -> Self {
        let listing = profile.listing(compilation);
        let insts: Vec<InstId> = decisions::instructions(&listing.code, decision);
        let callee_weight = match &decision.kind {
            DecisionKind::NotInlined(call) if !insts.is_empty() => weight_of_method(profile, &call.callee, event),
            _ => 0.0,
        };
        Self {
            decision,
            depth: 0,
            weight: listing.heat.weight_of(event, &insts),
            insts: insts.into_iter().map(|inst| InstRef { compilation, inst }).collect(),
            callee_weight,
            matters: false,
        }
    }
}

fn weight_of_method(profile: &Profile, method: &str, event: EventId) -> f64 {
    let own = profile.compilations.iter().filter(|compilation| compilation.owner.name == method);
    own.filter_map(|compilation| *compilation.weights.get(event.index())?).sum()
}
