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
use super::loads::{is_element, is_indexed, listed_loop, reads_heap, sources};
use super::{CauseKind, Evidence};
use crate::explain::counters::Counter;
use crate::explain::{Compiled, Role};
use crate::isa::{Class, Kind};
use crate::model::{BlockId, Flow, InstId, Share};
use rustc_hash::FxHashSet;

/// The delay lands on this many instructions of a path.
const HEAD: usize = 2;
/// The mean of the hottest instructions of both heads, against the [peak](super::account::Costs::peak) of the code near them.
const STANDS_OUT: f64 = 2.0;
/// Samples are this much more often behind a head's first instruction than on it, if that had to be fetched anew.
const BEHIND_FIRST: f64 = 3.0;
/// The cooler head must have this part of the heat of both. A branch that nearly always goes one way is predicted.
const RARER_WAY: f64 = 0.08;
/// JMH repeats an operation, and a predictor learns some thousand outcomes by heart. So a loop's mispredictions are
/// believed only from this much time per operation.
const LEAST_NANOS_IN_LOOP: f64 = 1000.0;
/// Half a misprediction.
const LEAST_NANOS: f64 = 2.0;

pub fn claim(account: &mut Account) {
    let compiled = account.compiled;
    let forks: Vec<Fork> = compiled.graph.blocks.indices().filter_map(|block| Fork::new(account, block)).collect();
    let in_forks: FxHashSet<InstId> = forks.iter().flat_map(|fork| fork.insts.iter().copied()).collect();
    let stands_out = |fork: &&Fork| {
        // The loads and stores after a misprediction are slow too, with nothing to overlap them. They can be left out
        // of the comparison only where the heads show that the core was empty.
        let is_in_shadow = |inst: InstId| compiled.ops[inst].accesses_memory() || compiled.flow(inst) == Flow::Jump;
        let is_peer = |inst: InstId| !(in_forks.contains(&inst) || (fork.waits_for_first && is_in_shadow(inst)));
        fork.mean_head >= account.costs_near(fork.branch, is_peer).peak().times(STANDS_OUT)
    };
    let mispredicted: Vec<&Fork> = forks.iter().filter(stands_out).collect();

    let cost = account.free_cost(mispredicted.iter().flat_map(|fork| fork.insts.iter().copied()));
    let is_in_loop = mispredicted
        .iter()
        .all(|fork| compiled.loop_around(fork.branch).is_some_and(|around| around.facts.role == Role::Plain));
    if account.nanos(cost).is_some_and(|nanos| nanos < if is_in_loop { LEAST_NANOS_IN_LOOP } else { LEAST_NANOS }) {
        return;
    }
    for fork in mispredicted {
        account.claim(CauseKind::BranchMisprediction, fork.insts.iter().copied(), Evidence::Branch(fork.branch));
    }
}

/// With several branches, each is mispredicted in its turn and none stands out. The loop is then theirs if the run's counter
/// says so, or if an element takes many times its estimate.
pub fn claim_spread(account: &mut Account) {
    /// A slow core's cycle is half a nanosecond, and a misprediction on every other element adds several.
    const NANOS_PER_CYCLE: f64 = 2.5;
    let (compiled, analysis) = (account.compiled, account.compiled.analysis);
    let Some(main) = analysis.main_loop().filter(|main| main.compiled.id == compiled.id) else { return };
    let is_suspect = |&branch: &InstId| {
        let goes_both_ways = compiled.graph.successors(branch).all(|way| compiled.runs(way));
        compiled.idioms.of(branch).is_none() && goes_both_ways && follows_data(compiled, branch)
    };
    let Some(branch) = main.facts.forks.iter().copied().find(is_suspect) else { return };
    let estimate = main.bound().and_then(|bound| bound.cycles_per_element()).filter(|_| analysis.is_batched());
    let is_slow =
        analysis.timing.zip(estimate).is_some_and(|(timing, cycles)| timing.nanos >= NANOS_PER_CYCLE * cycles);
    let counted = analysis.benchmark().and_then(|benchmark| Counter::BranchMisses.explains(benchmark));
    let is_free = account.free_cost(main.shape.insts.iter().copied()).times(2.0) > main.share().unwrap_or_default();
    if is_free && counted.map_or(is_slow, |(least, _)| least >= 0.5) {
        account.claim(CauseKind::BranchMisprediction, compiled.own_insts(main.id), Evidence::Branch(branch));
    }
}

/// A branch on data that goes both ways.
struct Fork {
    branch: InstId,
    /// The branch, and the heads of both outcomes.
    insts: Vec<InstId>,
    mean_head: Share,
    /// The samples show a wait for the first instructions, and not just the cycle that any taken branch costs.
    waits_for_first: bool,
}

impl Fork {
    fn new(account: &Account, block: BlockId) -> Option<Self> {
        let compiled = account.compiled;
        let block = &compiled.graph.blocks[block];
        let branch = block.last;
        if compiled.flow(branch) != Flow::Branch || compiled.idioms.of(branch).is_some() {
            return None;
        }
        let heads: [Vec<InstId>; 2] =
            [block.next?, block.target?].map(|outcome| compiled.graph.blocks[outcome].insts().take(HEAD).collect());
        let mut insts: Vec<InstId> = heads.iter().flatten().copied().chain([branch]).collect();
        insts.sort_unstable();
        insts.dedup();
        // A slow instruction, or one that an earlier rule has claimed, explains the samples after it.
        let sampled = |head: &Vec<InstId>| -> Share {
            let is_explained = |inst: InstId| {
                compiled.graph.predecessors(inst).any(|from| !account.is_free(from) || !is_quick(compiled, from))
            };
            head.iter()
                .filter(|&&inst| !is_explained(inst))
                .filter_map(|&inst| compiled.share(&[inst]))
                .max_by(Share::total_cmp)
                .unwrap_or_default()
        };
        let [one, other] = heads.each_ref().map(sampled);
        let both = one + other;
        let goes_both_ways = one.0.min(other.0) >= RARER_WAY * both.0;
        if both < Share::NOTICEABLE || !goes_both_ways || !follows_data(compiled, branch) {
            return None;
        }
        let on_first = compiled.share(&[heads[0][0], heads[1][0]])?;
        Some(Self { branch, insts, mean_head: both.times(0.5), waits_for_first: both >= on_first.times(BEHIND_FIRST) })
    }
}

fn is_quick(compiled: Compiled, inst: InstId) -> bool {
    matches!(compiled.ops[inst].class, Class::Move | Class::Integer | Class::Branch)
}

/// Whether the condition comes from an array's elements, from the nodes of a chase, or from a generator of numbers.
pub fn follows_data(compiled: Compiled, branch: InstId) -> bool {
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
