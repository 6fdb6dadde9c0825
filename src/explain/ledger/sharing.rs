//! Threads that write different fields in one cache line.
//!
//! ```text
//! thread 1: incq 0x10(%r8)      thread 2: incq 0x18(%r8)
//! ```
//!
//! Each store takes the line from the other core, so a loop of plain instructions takes many times its estimate.

use super::account::Account;
use super::{CauseKind, Evidence, loads};
use crate::explain::{Analysis, ExplainedLoop, Role, Timing};
use crate::model::{InstId, Share, benchmark_of_stub};

const CACHE_LINE: u32 = 64;
/// A slow core's cycle, and how many of those for each estimated one are too many.
const NANOS_PER_CYCLE: f64 = 0.5;
const TOO_SLOW: f64 = 2.0;

/// JMH's loops that hold a whole benchmark, with no call, atomic or fence.
fn plain_loops(analysis: &Analysis) -> impl Iterator<Item = ExplainedLoop<'_>> {
    let hot = analysis.ranked_loops().take_while(|own| own.own_share() >= Some(Share::SUBSTANTIAL));
    hot.filter(|own| own.facts.role == Role::Measurement && own.bound().is_some())
}

fn accesses(explained: ExplainedLoop<'_>) -> impl Iterator<Item = InstId> {
    let compiled = explained.compiled;
    explained.shape.insts.iter().copied().filter(move |&inst| {
        let is_heap =
            loads::reads_heap(compiled, inst) || (compiled.ops[inst].stores && !compiled.is_stack_access(inst));
        is_heap && compiled.idioms.of(inst).is_none_or(|idiom| idiom.is_free())
    })
}

pub fn claim(account: &mut Account) {
    let compiled = account.compiled;
    let analysis = compiled.analysis;
    let Some(benchmark) = analysis.benchmark().filter(|own| own.setup.thread_count() > Some(1.0)) else { return };
    for own in plain_loops(analysis).filter(|own| own.compiled.id == compiled.id) {
        // Each method of a group has a score of its own, and one thread unless the banner says more.
        let member = benchmark_of_stub(&compiled.owner().name);
        let score = benchmark
            .secondary
            .iter()
            .find(|result| Some(&*result.label) == member)
            .and_then(|result| result.score.as_ref());
        let nanos = match score.and_then(|score| Some(crate::explain::ScoreUnit::of(score)?.period(score.value))) {
            Some(nanos) => Some(nanos),
            None => analysis.timing.map(|timing: Timing| timing.nanos),
        };
        let estimate = own.bound().map(|bound| bound.cycles_per_trip() * NANOS_PER_CYCLE);
        let is_slow = nanos.zip(estimate).is_some_and(|(nanos, estimate)| nanos >= TOO_SLOW * estimate);
        if let Some(store) = accesses(own).find(|&store| is_slow && has_neighbour(own, store)) {
            account.claim(CauseKind::FalseSharing, own.shape.insts.iter().copied(), Evidence::Load(store));
        }
    }
}

/// Whether another loop uses a field near the one that is stored, and not that field itself.
fn has_neighbour(own: ExplainedLoop, store: InstId) -> bool {
    let op = &own.compiled.ops[store];
    let Some(stored) = op.mem.filter(|_| op.stores) else { return false };
    let others =
        plain_loops(own.compiled.analysis).filter(|other| other.compiled.owner().name != own.compiled.owner().name);
    let fields = others.flat_map(|other| accesses(other).filter_map(move |inst| other.compiled.ops[inst].mem));
    let distances: Vec<u32> = fields.map(|field| field.offset.abs_diff(stored.offset)).collect();
    // Threads that run one method can differ only in an index.
    let is_own_slot =
        loads::is_indexed(own.compiled, store) && !own.compiled.analysis.setup().is_some_and(|setup| setup.is_group());
    is_own_slot || (!distances.contains(&0) && distances.iter().any(|&distance| distance < CACHE_LINE))
}
