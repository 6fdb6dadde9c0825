//! The compiler's decisions that account for a cause. A profile has them when its saved log is open.

use crate::explain::ledger::{CauseKind, Evidence, warm_calls};
use crate::explain::{Analysis, decisions};
use crate::model::{CompilationId, Decision, DecisionKind, InlineReason, InstRef, descending, is_harness};

/// The most telling first. Several compilations of one method give their decision once.
pub fn proofs(analysis: &Analysis, kind: CauseKind) -> Vec<&Decision> {
    if !analysis.profile.has_decisions() {
        return Vec::new();
    }
    let refusal = |decision: &Decision| match &decision.kind {
        DecisionKind::NotInlined(call) => Some(call.why),
        _ => None,
    };
    let mut proofs: Vec<&Decision> = match kind {
        CauseKind::CallOverhead => {
            at(analysis, own_calls(analysis, kind)).filter(|decision| refusal(decision).is_some()).collect()
        }
        CauseKind::MegamorphicCall => {
            let has_receivers = |decision: &&Decision| matches!(decision.kind, DecisionKind::Receivers { .. });
            at(analysis, own_calls(analysis, kind)).filter(has_receivers).collect()
        }
        CauseKind::NonConstantHandle => {
            let all_calls = at(analysis, calls_by_heat(analysis).into_iter().map(|(_, call)| call).collect());
            all_calls.filter(|decision| refusal(decision) == Some(InlineReason::HandleNotConstant)).collect()
        }
        CauseKind::BranchMisprediction => {
            let branches = analysis.ledger().entries_of(kind).filter_map(|entry| match entry.evidence {
                Evidence::Branch(inst) => Some(InstRef { compilation: entry.compilation()?, inst }),
                _ => None,
            });
            at(analysis, branches.collect())
                .filter(|decision| matches!(decision.kind, DecisionKind::Branch { .. }))
                .collect()
        }
        CauseKind::NotCompiled => {
            // HotSpot logs nothing about a huge method but its size, where a caller is compiled.
            let profile = &analysis.profile;
            let is_caller = |id: &CompilationId| is_harness(&profile.compilations[*id].owner.name);
            let of_harness = profile.compilations.indices().filter(is_caller).flat_map(|id| profile.decisions(id));
            let all = decisions::sampled(profile).map(|(_, decision)| decision).chain(of_harness);
            all.filter(|decision| match &decision.kind {
                DecisionKind::NotInlined(call) => call.is_huge(),
                kind => matches!(kind, DecisionKind::Failure { .. }),
            })
            .collect()
        }
        _ => Vec::new(),
    };
    let mut seen = rustc_hash::FxHashSet::default();
    proofs.retain(|decision| seen.insert((&decision.frames[0].method, decision.frames[0].bci)));
    proofs
}

fn at(analysis: &Analysis, places: Vec<InstRef>) -> impl Iterator<Item = &Decision> {
    places.into_iter().flat_map(|place| analysis.profile.decisions_at(place))
}

/// The sampled calls, by the heat of their blocks.
fn calls_by_heat(analysis: &Analysis) -> Vec<(f64, InstRef)> {
    let mut calls: Vec<(f64, InstRef)> = Vec::new();
    for compiled in analysis.relevant() {
        for call in warm_calls(compiled) {
            let block: Vec<_> = compiled.graph.blocks[compiled.graph.block_of(call.anchor)].insts().collect();
            calls.push((compiled.heat.main_weight_of(&block), compiled.reference(call.anchor)));
        }
    }
    calls.sort_by_cached_key(|call| descending(call.0));
    calls
}

/// Those of them that the ledger gives to one kind. A stray sample, as in code that links a lambda, proves nothing.
fn own_calls(analysis: &Analysis, kind: CauseKind) -> Vec<InstRef> {
    const LEAST_OF_HOTTEST: f64 = 0.02;
    let own: rustc_hash::FxHashSet<InstRef> =
        analysis.ledger().entries_of(kind).flat_map(|entry| entry.insts()).collect();
    // The samples of a call stand on the no-op after it, or behind that.
    let is_own = |call: &InstRef| own.contains(call) || own.contains(&InstRef { inst: call.inst + 1, ..*call });
    let calls: Vec<_> = calls_by_heat(analysis).into_iter().filter(|(_, call)| is_own(call)).collect();
    let least = calls.first().map_or(0.0, |(heat, _)| heat * LEAST_OF_HOTTEST);
    calls.into_iter().filter(|&(heat, _)| heat >= least).map(|(_, call)| call).collect()
}
