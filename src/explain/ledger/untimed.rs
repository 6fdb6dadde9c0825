//! Code that is sampled, and is no part of the score.
//!
//! With a fixture at `Level.Invocation`, JMH's loop times each call by itself:
//!
//! ```text
//! top: lock cmpxchg …      JMH's mutex around the fixture
//!      …                   the fixture
//!      call nanoTime
//!      …                   the benchmark
//!      call nanoTime
//!      jne top
//! ```
//!
//! Sample mode reads the clock too, but most of its calls pass between no timestamps. So both stretches hold the
//! benchmark there, and nothing is untimed.

use super::calls::{is_in_harness, warm_calls};
use crate::explain::Compiled;
use crate::model::{InstId, bare_name, benchmark_of_stub};
use rustc_hash::FxHashSet;

/// The sampled calls of `System.nanoTime` in JMH's own code.
pub fn timestamps(stub: Compiled) -> Vec<InstId> {
    let reads_clock = |&call: &InstId| stub.code.invoked(call) == Some("nanoTime") && is_in_harness(stub, call);
    warm_calls(stub).map(|call| call.anchor).filter(reads_clock).collect()
}

/// What runs from one timestamp to the next without passing the benchmark.
pub fn instructions(stub: Compiled) -> Vec<InstId> {
    let Some(benchmark) = benchmark_of_stub(&stub.owner().name) else { return Vec::new() };
    let is_benchmark = |&inst: &InstId| {
        stub.code.attributed(inst).any(|frame| bare_name(stub.code.method(frame)) == benchmark)
            || stub.code.invoked(inst) == Some(benchmark)
    };
    let timestamps = timestamps(stub);
    let stretches = timestamps.iter().map(|&start| stretch(stub, start, &timestamps));
    let (timed, untimed): (Vec<_>, Vec<_>) = stretches.partition(|stretch| stretch.iter().any(is_benchmark));
    if timed.is_empty() { Vec::new() } else { untimed.into_iter().flatten().collect() }
}

/// All that can run after one timestamp and before the next.
fn stretch(stub: Compiled, start: InstId, timestamps: &[InstId]) -> FxHashSet<InstId> {
    let mut reached = FxHashSet::default();
    let mut pending = vec![start];
    while let Some(inst) = pending.pop() {
        pending.extend(stub.graph.successors(inst).filter(|next| !timestamps.contains(next) && reached.insert(*next)));
    }
    reached
}
