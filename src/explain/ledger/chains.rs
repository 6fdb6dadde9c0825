//! Loops that wait for what they carry.
//!
//! The estimate says that a chain can bound the loop, and the heat must say that it does: on a bounding chain each
//! link is the oldest unfinished instruction in its turn, so the links take most of the loop's samples.

use super::account::Account;
use super::{CauseKind, Evidence, loads};
use crate::explain::bound::{Bound, CriticalChain};
use crate::explain::idioms::IdiomKind;
use crate::explain::{Compiled, Role};
use crate::isa::{Class, Kind};
use crate::model::{InstId, Origin, Share};

/// The latency must exceed the throughput by this factor, since both are estimates.
const CLEARLY: f64 = 1.4;
/// The chain must hold this part of the loop's cost.
const CONFIRMING: f64 = 0.4;
/// With this part of its cost on loads that wait for their address, the chain is a wait for memory.
const CHASING: f64 = 0.7;

pub fn claim(account: &mut Account) {
    let compiled = account.compiled;
    for candidate in compiled.explained_loops() {
        if account.free_cost(candidate.shape.insts.iter().copied()) >= Share::NOTICEABLE
            && let Some(bound) = candidate.bound()
        {
            claim_chain(account, bound, &candidate.shape.insts, candidate.facts.role);
        }
    }
    if let Some(bound) = bound_of_excerpt(compiled) {
        claim_chain(account, &bound, &bound.path, Role::Plain);
    }
}

/// Lines from the middle of an unrolled loop, without its back edge, repeat as the loop does.
fn bound_of_excerpt(compiled: Compiled) -> Option<Bound> {
    if compiled.analysis.profile.origin != Origin::Fragment || !compiled.loops.all.is_empty() {
        return None;
    }
    let bound = Bound::of_path(compiled.body, compiled.code.ids().collect(), None)?;
    let links = &bound.chain.as_ref()?.links;
    let repeats = |&link: &InstId| {
        links.iter().filter(|&&other| compiled.code.mnemonic(other) == compiled.code.mnemonic(link)).count() > 1
    };
    if links.first().is_some_and(repeats) { Some(bound) } else { None }
}

fn claim_chain(account: &mut Account, bound: &Bound, loop_insts: &[InstId], role: Role) {
    let compiled = account.compiled;
    let Some(chain) = &bound.chain else { return };
    if chain.cycles < CLEARLY * bound.throughput || is_plain_reduction(compiled, chain, bound, role) {
        return;
    }
    let is_spill = |inst: InstId| {
        compiled.idioms.of(inst).is_some_and(|idiom| idiom.kind() == IdiomKind::Spill)
            && compiled.ops[inst].mem.is_some()
    };
    let insts: Vec<InstId> = chain.insts.iter().copied().filter(|&inst| !is_spill(inst)).collect();
    let cost = account.free_cost(insts.iter().copied());
    let whole: Share = loop_insts.iter().map(|&inst| account.cost(inst)).sum();
    if cost < whole.times(CONFIRMING) {
        return;
    }
    let chases = account.free_cost(chain.chased.iter().copied().filter(|&load| loads::can_roam(account, load)))
        >= cost.times(CHASING);
    let kind = if chases { CauseKind::MemoryLatency } else { CauseKind::DependencyChain };
    account.claim(kind, insts, Evidence::Chain(chain.clone()));
}

/// One single-cycle step per element is how a sum or a counter works, and no reason for it to be slow.
fn is_plain_reduction(compiled: Compiled, chain: &CriticalChain, bound: &Bound, role: Role) -> bool {
    if chain.is_through_memory || !chain.chased.is_empty() {
        // JMH's loop keeps the benchmark's state in fields, and reads them anew in every call.
        return role == Role::Measurement && chain.links.len() <= 2 && chain.chased.is_empty();
    }
    let ops = || chain.links.iter().map(|&link| &compiled.ops[link]);
    let is_simple =
        ops().all(|op| matches!(op.class, Class::Integer | Class::VectorInteger) && op.kind != Kind::Select);
    let is_uniform = ops().zip(ops().skip(1)).all(|(op, next)| op.kind == next.kind);
    is_simple && (is_uniform || bound.elements.is_some_and(|elements| chain.links.len() as u64 <= elements))
}
