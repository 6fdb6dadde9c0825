//! A thread is started for each operation. That is the kernel's work and a wait, so it leaves few samples, and none of
//! them is needed as a share: they only show that it happens, and where.

use super::{Cause, Sign};
use crate::explain::Analysis;
use crate::explain::ledger::Certainty;
use crate::model::{Frame, short_method};

/// Starting, waking and joining a few threads takes some tenths of a millisecond. A longer operation has work for them.
const LONGEST_NANOS: f64 = 2e6;
/// Of the samples in which the benchmark's threads run.
const LEAST_PART: f64 = 0.2;
/// One sample can be of a pool that grows once.
const LEAST_SAMPLES: f64 = 2.0;

pub(super) fn find(analysis: &Analysis) -> Option<Cause> {
    analysis.timing.filter(|timing| timing.nanos <= LONGEST_NANOS)?;
    let stacks = analysis.profile.stacks.as_ref()?;
    let starts = stacks.through(|frame| ["Thread::start", "Thread::<init>"].contains(&short_method(&frame.method)));
    let running = stacks.samples.iter().filter(|sample| stacks.top(sample.stack).method != Frame::WAITING);
    let starting = running.clone().filter(|sample| starts[sample.stack]).map(|sample| (sample.stack, sample.weight));
    let weight: f64 = starting.clone().map(|(_, weight)| weight).sum();
    let least = LEAST_SAMPLES.max(LEAST_PART * running.map(|sample| sample.weight).sum::<f64>());
    let call = analysis.calls().among(analysis, starting).into_iter().next().filter(|_| weight >= least)?;
    Some(Cause { certainty: Certainty::Likely, ..Cause::at(&call, Sign::ThreadStarts) })
}
