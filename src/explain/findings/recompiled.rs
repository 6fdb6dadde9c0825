//! One loop that was sampled in several compilations of its method: the JIT replaced it during the measurement.

use super::{Fact, Finding};
use crate::explain::compare::CodeRole;
use crate::explain::{Analysis, LoopPosition};
use crate::model::{Benchmark, CompilationId, InstRef, LoopRef, Share};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Recompiled {
    /// The hottest copy.
    pub id: LoopRef,
    pub compilations: usize,
    /// Of all the copies.
    pub share: Share,
}

struct Copies {
    role: CodeRole,
    hottest: LoopRef,
    shares: BTreeMap<CompilationId, Share>,
    headers: Vec<InstRef>,
}

pub(super) fn find(analysis: &Analysis) -> Option<Finding> {
    let unnamed = Benchmark::default();
    let benchmark = analysis.benchmark().unwrap_or(&unnamed);
    let mut loops: Vec<(LoopPosition, Copies)> = Vec::new();
    for explained in analysis.ranked_loops() {
        let Some(share) = explained.own_share().filter(|&share| share >= Share::NOTABLE) else { break };
        let Some(position) = explained.position() else { continue };
        // A method that is inlined into two callers has two copies for good.
        let role = CodeRole::of(explained.compiled.owner(), benchmark);
        let known = loops.iter().position(|(other, copies)| *other == position && copies.role == role);
        if known.is_none() {
            loops.push((
                position,
                Copies { role, hottest: explained.reference(), shares: BTreeMap::new(), headers: Vec::new() },
            ));
        }
        let index = known.unwrap_or(loops.len() - 1);
        let copies = &mut loops[index].1;
        *copies.shares.entry(explained.compiled.id).or_default() += share;
        copies.headers.push(explained.compiled.reference(explained.shape.header));
    }
    let (_, copies) = loops.into_iter().find(|(_, copies)| copies.shares.len() > 1)?;
    let fact =
        Recompiled { id: copies.hottest, compilations: copies.shares.len(), share: copies.shares.into_values().sum() };
    Some(Finding { insts: copies.headers, fact: Fact::Recompiled(fact) })
}
