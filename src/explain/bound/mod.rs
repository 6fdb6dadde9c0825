//! What bounds a loop: the latency of what it carries, or the throughput of its instructions.
//!
//! Both are estimates for one path through the loop, on a typical core whose loads all hit the first cache and whose
//! branches are all predicted. `scripts/check-bounds` compares them with llvm-mca.

mod latency;
mod machine;
mod path;

pub use latency::CriticalChain;
pub use machine::Resource;

use super::{ExplainedLoop, Role};
use crate::flow::Body;
use crate::isa::Class;
use crate::model::{Flow, InstId};
use machine::Machine;

#[derive(Clone, Debug)]
pub struct Bound {
    /// One trip along the hottest path, in the order of execution.
    pub path: Vec<InstId>,
    /// `None` when no trip waits for the one before it.
    pub chain: Option<CriticalChain>,
    /// Cycles per trip, if nothing had to wait.
    pub throughput: f64,
    /// What there is too little of to be faster than that.
    pub resource: Resource,
    /// How many elements a trip covers, by the step of the index.
    pub elements: Option<u64>,
}

impl Bound {
    /// `None` when the path has an instruction whose time is not known, such as a call.
    pub fn of_path(body: Body, path: Vec<InstId>, step: Option<i64>) -> Option<Self> {
        let machine = Machine::of(body.code.arch)?;
        let is_timed = |&inst: &InstId| {
            matches!(body.flow(inst), Flow::Next | Flow::Branch | Flow::Jump) && body.ops[inst].class != Class::Other
        };
        if path.is_empty() || !path.iter().all(is_timed) {
            return None;
        }
        let (throughput, resource) = machine.throughput(body, &path);
        let chain = latency::critical_chain(body, machine, &path);
        Some(Self { path, chain, throughput, resource, elements: step.map(i64::unsigned_abs) })
    }

    pub fn latency(&self) -> f64 {
        self.chain.as_ref().map_or(0.0, |chain| chain.cycles)
    }

    pub fn is_latency_bound(&self) -> bool {
        self.latency() > self.throughput
    }

    pub fn cycles_per_trip(&self) -> f64 {
        self.latency().max(self.throughput)
    }

    pub fn cycles_per_element(&self) -> Option<f64> {
        Some(self.cycles_per_trip() / self.elements? as f64)
    }
}

impl<'a> ExplainedLoop<'a> {
    /// `None` for a loop around other loops, and for one that calls or waits on something that has no fixed time.
    pub fn bound(&self) -> Option<&'a Bound> {
        if self.shape.has_children || self.facts.role == Role::StripMining {
            return None;
        }
        let body = self.compiled.body;
        let estimate = || Bound::of_path(body, path::hottest(body, self.shape)?, self.facts.carried.step());
        self.facts.bound.get_or_init(estimate).as_ref()
    }
}
