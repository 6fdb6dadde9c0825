//! What the instructions of a loop add up to.

use super::Compiled;
use super::bound::Bound;
use super::idioms::{Idiom, IdiomId, IdiomKind, Idioms};
use crate::flow::{Body, Carried, Loop, NotFollowed};
use crate::isa::{Kind, VectorWidth};
use crate::model::{Flow, IndexVec, InstId, LoopId, LoopRef, Share, index_vec};
use std::cmp::Ordering;
use std::sync::OnceLock;

/// An inlined intrinsic or copy does not make the loop around it a vector loop. One instruction in this many does.
const LEAST_VECTOR_DENSITY: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Plain,
    /// JMH's loop around the benchmark method.
    Measurement,
    /// C2's wrapper that polls for a safepoint between runs of a counted loop. It is not in the source.
    StripMining,
}

/// Counts are of instructions, over all paths and inner loops.
#[derive(Clone, Debug)]
pub struct LoopFacts {
    pub role: Role,
    pub carried: Carried,
    /// The first event's [weight](crate::model::Heat::weight), with the loops inside it and without them.
    pub weight: f64,
    pub own_weight: f64,
    pub work: Work,
    /// Conditional branches with both outcomes in this loop and in none inside it.
    pub forks: Vec<InstId>,
    /// Conditional branches that leave the loop.
    pub exits: usize,
    pub idioms: Vec<IdiomId>,
    /// See [`ExplainedLoop::bound`].
    pub(super) bound: OnceLock<Option<Bound>>,
}

#[derive(Clone, Debug, Default)]
pub struct Work {
    /// The widest. `None` for scalar code.
    pub vector: Option<VectorWidth>,
    pub vector_instructions: usize,
    /// Without stack traffic and polls.
    pub loads: usize,
    pub stores: usize,
    pub calls: usize,
    pub stack_accesses: usize,
}

impl LoopFacts {
    pub(super) fn gather(body: Body, idioms: &Idioms) -> IndexVec<LoopId, Self> {
        let mut is_overhead = index_vec![false; body.ops.len()];
        for idiom in
            idioms.all.iter().filter(|idiom| matches!(idiom.kind(), IdiomKind::SafepointPoll | IdiomKind::Zeroing))
        {
            for &inst in &idiom.insts {
                is_overhead[inst] = true;
            }
        }
        let gatherer = Gatherer { body, idioms, is_overhead };
        body.loops.all.indices().map(|id| gatherer.facts(id)).collect()
    }
}

struct Gatherer<'a> {
    body: Body<'a>,
    idioms: &'a Idioms,
    /// The instruction's load or vector register is the JVM's business, and not the program's.
    is_overhead: IndexVec<InstId, bool>,
}

impl Gatherer<'_> {
    fn facts(&self, id: LoopId) -> LoopFacts {
        let body = self.body;
        let shape = &body.loops[id];
        let idioms = self.idioms_in(shape);
        let role = self.role(id, &idioms);
        let is_wrapper = role == Role::StripMining || (role == Role::Measurement && shape.has_children);
        let is_own = |block| body.loops.innermost(block) == Some(id);
        let ends = || shape.blocks.iter().map(|&block| (block, body.graph.blocks[block].last));
        let is_fork =
            |block, last| body.flow(last) == Flow::Branch && is_own(block) && !body.graph.branches_out(block, is_own);
        LoopFacts {
            role,
            carried: if is_wrapper { Carried::NotFollowed(NotFollowed::Wrapper) } else { Carried::of(body, id) },
            weight: body.heat.main_weight_of(&shape.insts),
            own_weight: body.heat.main_weight_of(&body.own_insts(id).collect::<Vec<_>>()),
            work: self.work(shape),
            forks: ends().filter(|&(block, last)| is_fork(block, last)).map(|(_, last)| last).collect(),
            exits: ends().filter(|&(_, last)| body.leaves(id, last)).count(),
            idioms,
            bound: OnceLock::new(),
        }
    }

    fn idioms_in(&self, shape: &Loop) -> Vec<IdiomId> {
        let all = &self.idioms.all.raw;
        let start = all.partition_point(|idiom| Some(&idiom.anchor) < shape.insts.first());
        let end = all.partition_point(|idiom| Some(&idiom.anchor) <= shape.insts.last());
        (start..end).filter(|&index| shape.holds(all[index].anchor)).map(IdiomId::new).collect()
    }

    fn role(&self, id: LoopId, idioms: &[IdiomId]) -> Role {
        let body = self.body;
        let has_own = |kind: IdiomKind| {
            let mut idioms = idioms.iter().map(|&idiom| &self.idioms.all[idiom]);
            idioms.any(|idiom| idiom.kind() == kind && body.loop_of(idiom.anchor) == Some(id))
        };
        if has_own(IdiomKind::Harness) {
            return Role::Measurement;
        }
        // A strip-mining loop only polls, and clamps the limit of the next run.
        let clamps = || body.own_insts(id).any(|inst| body.ops[inst].kind == Kind::Select);
        let touches_heap = |inst: InstId| {
            (body.ops[inst].loads || body.ops[inst].stores) && !self.is_overhead[inst] && !body.is_stack_access(inst)
        };
        let is_strip_mining = body.loops[id].has_children
            && has_own(IdiomKind::SafepointPoll)
            && clamps()
            && !body.own_insts(id).any(touches_heap);
        if is_strip_mining { Role::StripMining } else { Role::Plain }
    }

    fn work(&self, shape: &Loop) -> Work {
        let mut work = Work::default();
        for &inst in &shape.insts {
            let op = &self.body.ops[inst];
            work.calls += usize::from(self.body.flow(inst) == Flow::Call);
            if self.body.is_stack_access(inst) || matches!(op.kind, Kind::Push | Kind::Pop) {
                work.stack_accesses += usize::from(op.kind != Kind::Fence);
                continue;
            }
            work.stores += usize::from(op.stores);
            if !self.is_overhead[inst] {
                work.loads += usize::from(op.loads);
                work.vector = work.vector.max(op.vector);
                work.vector_instructions += usize::from(op.vector.is_some());
            }
        }
        work
    }
}

/// A loop with its facts and its compilation.
#[derive(Clone, Copy)]
pub struct ExplainedLoop<'a> {
    pub compiled: Compiled<'a>,
    pub id: LoopId,
    pub shape: &'a Loop,
    pub facts: &'a LoopFacts,
}

impl<'a> ExplainedLoop<'a> {
    pub fn reference(&self) -> LoopRef {
        LoopRef { compilation: self.compiled.id, id: self.id }
    }

    /// The hotter comes first, by the heat that is not in loops inside it. Without heat, the more unrolled does.
    pub fn rank(&self, other: &Self) -> Ordering {
        let unrolling = |candidate: &Self| {
            let step = candidate.facts.carried.step().map_or(0, i64::unsigned_abs);
            (!candidate.shape.has_children, step, candidate.shape.insts.len())
        };
        other.facts.own_weight.total_cmp(&self.facts.own_weight).then_with(|| unrolling(other).cmp(&unrolling(self)))
    }

    /// With the loops inside it.
    pub fn share(&self) -> Option<Share> {
        self.compiled.share(&self.shape.insts)
    }

    /// Without the loops inside it.
    pub fn own_share(&self) -> Option<Share> {
        self.compiled.share(&self.compiled.own_insts(self.id).collect::<Vec<_>>())
    }

    /// Whether its own instructions are where it spends its time, as opposed to the loops inside it.
    pub fn is_body(&self) -> bool {
        !self.shape.has_children || self.facts.own_weight * 2.0 > self.facts.weight
    }

    /// It has vector instructions, but too few to be a vector loop.
    pub fn is_partly_vector(&self) -> bool {
        let work = &self.facts.work;
        work.vector.is_some() && work.vector_instructions * LEAST_VECTOR_DENSITY < self.shape.insts.len()
    }

    /// Its idioms of one kind. Implicit null checks are left out, because they add no instruction.
    pub fn idioms(&self, kind: IdiomKind) -> impl Iterator<Item = &'a Idiom> + use<'a> {
        let all = &self.compiled.idioms.all;
        self.facts.idioms.iter().map(|&id| &all[id]).filter(move |idiom| idiom.kind() == kind && !idiom.is_free())
    }
}
