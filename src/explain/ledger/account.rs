//! The ledger of one listed compilation. Rules claim instructions in turn, and each is claimed once.

use super::roles::Roles;
use super::{CauseKind, Entry, Evidence, Holder, branches, chains, idioms, late, loads, sharing, untimed, vectors};
use crate::explain::Compiled;
use crate::model::{IndexVec, InstId, LoopId, Share, index_vec};
use std::collections::BTreeMap;

pub struct Account<'a> {
    pub compiled: Compiled<'a>,
    costs: IndexVec<InstId, Share>,
    is_batched: bool,
    is_claimed: IndexVec<InstId, bool>,
    entries: Vec<Entry>,
}

impl<'a> Account<'a> {
    /// `None` when the heat is not known in full. The tables then speak for the compilation.
    pub fn new(compiled: Compiled<'a>) -> Option<Self> {
        let costs = late::costs(compiled.body)?;
        let is_batched = compiled.analysis.is_batched();
        Some(Self { compiled, is_batched, is_claimed: index_vec![false; costs.len()], costs, entries: Vec::new() })
    }

    /// The order is that of the evidence. A division or a lock is slow wherever it stands. A check or a spill is cheap,
    /// and heat on it can as well be a wait for something else, so those rules come last.
    pub fn settle(mut self, roles: &Roles) -> Vec<Entry> {
        let compiled = self.compiled;
        if let Some(kind) = roles.kind_of_whole(compiled) {
            self.claim(kind, compiled.code.ids(), Evidence::Name);
            return self.entries;
        }
        self.claim(CauseKind::Harness, untimed::instructions(compiled), Evidence::None);
        idioms::claim_costly(&mut self, roles);
        if roles.awaits_compiler(compiled.owner()) {
            self.claim(CauseKind::NotCompiled, compiled.code.ids(), Evidence::Name);
        }
        vectors::claim(&mut self);
        sharing::claim(&mut self);
        chains::claim(&mut self);
        loads::claim(&mut self);
        branches::claim(&mut self);
        branches::claim_spread(&mut self);
        idioms::claim_cheap(&mut self, roles);
        self.claim_work();
        self.entries
    }

    fn claim_work(&mut self) {
        let mut by_loop: BTreeMap<Option<LoopId>, Vec<InstId>> = BTreeMap::new();
        for inst in self.compiled.code.ids() {
            by_loop.entry(self.compiled.loop_of(inst)).or_default().push(inst);
        }
        for (id, insts) in by_loop {
            self.claim(CauseKind::Work, insts, Evidence::Code(id));
        }
    }

    /// Takes those of the instructions that are still free.
    pub fn claim(&mut self, kind: CauseKind, wanted: impl IntoIterator<Item = InstId>, evidence: Evidence) {
        let mut insts = Vec::new();
        for inst in wanted {
            if !std::mem::replace(&mut self.is_claimed[inst], true) {
                insts.push(inst);
            }
        }
        let share: Share = insts.iter().map(|&inst| self.costs[inst]).sum();
        if share > Share::NONE {
            insts.sort_unstable();
            let holder = Holder::Listed { compilation: self.compiled.id, insts };
            self.entries.push(Entry { kind, share, holder, evidence });
        }
    }

    pub fn is_free(&self, inst: InstId) -> bool {
        !self.is_claimed[inst]
    }

    pub fn cost(&self, inst: InstId) -> Share {
        self.costs[inst]
    }

    /// The time per operation that a share stands for, if the log has a score of whole calls.
    pub fn nanos(&self, share: Share) -> Option<f64> {
        Some(self.compiled.analysis.sampled_timing().filter(|_| !self.is_batched)?.nanos * share.0 / Share::ALL.0)
    }

    /// Of those that are still free.
    pub fn free_cost(&self, insts: impl IntoIterator<Item = InstId>) -> Share {
        insts.into_iter().filter(|&inst| self.is_free(inst)).map(|inst| self.costs[inst]).sum()
    }

    /// The costs of the free instructions near `inst` that run, and that `counts`.
    pub fn costs_near(&self, inst: InstId, counts: impl Fn(InstId) -> bool) -> Costs {
        /// Wide enough to even out the groups in which instructions retire.
        const REACH: usize = 24;
        let body = self.compiled.body;
        let around = body.loop_of(inst).map(|id| &body.loops[id]).filter(|around| around.insts.len() <= 2 * REACH);
        let near: Vec<InstId> = match around {
            Some(small_loop) => small_loop.insts.clone(),
            None => body.code.ids().skip(inst.index().saturating_sub(REACH)).take(2 * REACH).collect(),
        };
        let peers = near.into_iter().filter(|&other| self.is_free(other) && counts(other) && self.compiled.runs(other));
        Costs(peers.map(|peer| self.costs[peer].0).collect())
    }
}

pub struct Costs(Vec<f64>);

impl Costs {
    pub fn mean(&self) -> Share {
        Share(self.0.iter().sum::<f64>() / self.0.len().max(1) as f64)
    }

    /// The cost of the instruction that a sample is typically on. Several instructions retire in one cycle and the
    /// first takes its samples, so in code that never waits this is about one cycle.
    pub fn peak(&self) -> Share {
        let sum: f64 = self.0.iter().sum();
        if sum > 0.0 { Share(self.0.iter().map(|cost| cost * cost).sum::<f64>() / sum) } else { Share::NONE }
    }
}
