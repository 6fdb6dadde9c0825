//! Branches that are likely mispredicted.
//!
//! After a misprediction the core is empty, and the first instructions of the right path take the whole delay:
//!
//! ```text
//!  9%        cmp $0x31,%edi     %edi was loaded
//!            jg  join
//! 36%        add %edi,%ecx
//! 35%  join: inc %ebx
//!  2%        cmp %esi,%ebx
//! ```
//!
//! So the rule wants a branch on data, both outcomes running, and heat at their heads far above that of the code
//! around them. Samples of time cannot prove more than that.

use super::account::Account;
use super::loads::{is_indexed, listed_loop, reads_heap, sources};
use super::{CauseKind, Evidence};
use crate::explain::Compiled;
use crate::isa::Kind;
use crate::model::{BlockId, EventId, Flow, InstId, Share};

/// The delay lands on this many instructions of a path.
const HEAD: usize = 2;
const LEAST_BRANCH: Share = Share(3.0);
/// Against the usual instruction near it.
const STANDS_OUT: f64 = 2.5;
/// The cooler head must have this part of the heat of both. A branch that nearly always goes one way is predicted.
const RARER_WAY: f64 = 0.08;

pub fn claim(account: &mut Account) {
    let compiled = account.compiled;
    let forks: Vec<Fork> = compiled.graph.blocks.indices().filter_map(|block| Fork::new(account, block)).collect();
    let is_in_fork = |inst: InstId| forks.iter().any(|fork| fork.insts.contains(&inst));
    let stands_out = |fork: &&Fork| {
        let usual = account.usual_cost_near(fork.branch, |other| !is_in_fork(other));
        account.free_cost(fork.insts.iter().copied()) >= usual.times(STANDS_OUT * fork.insts.len() as f64)
    };
    let mispredicted: Vec<&Fork> = forks.iter().filter(stands_out).collect();
    for fork in mispredicted {
        account.claim(CauseKind::BranchMisprediction, fork.insts.iter().copied(), Evidence::Branch(fork.branch));
    }
}

/// A branch on data that goes both ways.
struct Fork {
    branch: InstId,
    /// The branch, and the heads of both outcomes.
    insts: Vec<InstId>,
}

impl Fork {
    fn new(account: &Account, block: BlockId) -> Option<Self> {
        let compiled = account.compiled;
        let block = &compiled.graph.blocks[block];
        let branch = block.last;
        if compiled.flow(branch) != Flow::Branch || compiled.idioms.of(branch).is_some() {
            return None;
        }
        let heads = [block.next?, block.target?].map(|outcome| head(compiled, outcome));
        let mut insts: Vec<InstId> = heads.iter().flatten().copied().chain([branch]).collect();
        insts.sort();
        insts.dedup();
        if account.free_cost(insts.iter().copied()) < LEAST_BRANCH {
            return None;
        }
        let [one, other] = heads.map(|head| sampled(compiled, &head));
        let goes_both_ways = one.min(other) >= RARER_WAY * (one + other);
        if goes_both_ways && follows_data(compiled, branch) { Some(Self { branch, insts }) } else { None }
    }
}

/// The first instructions on one way, as far as the next branch.
fn head(compiled: Compiled, outcome: BlockId) -> Vec<InstId> {
    compiled.graph.blocks[outcome].insts().take(HEAD).collect()
}

/// The samples that a head's instructions cause, within their block.
fn sampled(compiled: Compiled, head: &[InstId]) -> f64 {
    let block = &compiled.graph.blocks[compiled.graph.block_of(head[0])];
    block.insts().take(HEAD + 1).map(|inst| compiled.heat.weight(EventId::FIRST, inst)).sum()
}

/// Whether the condition comes from an array's elements, from the nodes of a chase, or from a generator of numbers.
fn follows_data(compiled: Compiled, branch: InstId) -> bool {
    let (Some(values), Some(test)) = (compiled.values(), compiled.test_of(branch)) else { return false };
    let within = listed_loop(compiled, branch);
    let is_data = |inst: InstId| {
        let op = &compiled.ops[inst];
        let generates = within.is_some() && matches!(op.kind, Kind::Xor | Kind::Mul);
        let chases = op.is_load() && op.reads.meets(op.writes) && within.is_some() && !is_indexed(compiled, inst);
        generates
            || (reads_heap(compiled, inst) && (is_indexed(compiled, inst) || chases || is_element(compiled, inst)))
    };
    sources(compiled, std::iter::once(values.of(test)), within).into_iter().any(is_data)
}

/// AArch64 adds the index first: `add x10,x1,w2,sxtw #2; ldr w11,[x10,#16]`.
fn is_element(compiled: Compiled, load: InstId) -> bool {
    let sum = compiled.ops[load].mem.and_then(|mem| compiled.register_origin(load, mem.base?));
    sum.is_some_and(|sum| compiled.ops[sum].kind == Kind::Add && compiled.ops[sum].b.reg().is_some())
}
