//! One compilation, explained.

use super::analysis::can_be_main;
use super::idioms::{Idioms, Surroundings};
use super::{Analysis, ExplainedLoop, LoopFacts};
use crate::flow::{Body, Structure};
use crate::model::{Compilation, CompilationId, EventId, IndexVec, InstId, InstRef, LoopId, Owner, Share};

/// What is kept of a compilation's analysis.
pub(super) struct Explained {
    structure: Structure,
    idioms: Idioms,
    loop_facts: IndexVec<LoopId, LoopFacts>,
}

impl Explained {
    pub fn new(analysis: &Analysis, id: CompilationId) -> Self {
        let profile = &analysis.profile;
        let listing = profile.listing(id);
        let structure = Structure::new(listing, analysis.abi, profile.compilations[id].is_complete);
        let body = structure.body(listing);
        let idioms = Idioms::find(body, Surroundings { profile, compilation: id, setup: analysis.setup() });
        let loop_facts = LoopFacts::gather(body, &idioms);
        Self { structure, idioms, loop_facts }
    }

    pub fn view<'a>(&'a self, analysis: &'a Analysis, id: CompilationId) -> Compiled<'a> {
        let body = self.structure.body(analysis.profile.listing(id));
        Compiled { analysis, id, body, idioms: &self.idioms, loop_facts: &self.loop_facts }
    }
}

/// A [`Body`] with its idioms and the facts of its loops.
#[derive(Clone, Copy)]
pub struct Compiled<'a> {
    pub analysis: &'a Analysis,
    pub id: CompilationId,
    pub body: Body<'a>,
    pub idioms: &'a Idioms,
    loop_facts: &'a IndexVec<LoopId, LoopFacts>,
}

impl<'a> std::ops::Deref for Compiled<'a> {
    type Target = Body<'a>;

    fn deref(&self) -> &Body<'a> {
        &self.body
    }
}

impl<'a> Compiled<'a> {
    pub fn compilation(self) -> &'a Compilation {
        &self.analysis.profile.compilations[self.id]
    }

    pub fn owner(self) -> &'a Owner {
        &self.compilation().owner
    }

    pub fn reference(self, inst: InstId) -> InstRef {
        InstRef { compilation: self.id, inst }
    }

    /// The share of the first event that these instructions hold, if it is known.
    pub fn share(self, of: &[InstId]) -> Option<Share> {
        self.heat.main_share(of)
    }

    /// Whether the samples show that an instruction runs: its block has one, or the instruction after the block does and has
    /// no other way in.
    pub fn runs(self, inst: InstId) -> bool {
        let block = &self.graph.blocks[self.graph.block_of(inst)];
        let next = block.next.map(|next| &self.graph.blocks[next]).filter(|next| next.jumps_from.is_empty());
        block.insts().chain(next.map(|next| next.first)).any(|inst| self.heat.main_weight(inst) > 0.0)
    }

    /// The same for all of its instructions.
    pub fn whole_share(self) -> Option<Share> {
        self.share(&self.code.ids().collect::<Vec<_>>())
    }

    pub fn explained_loop(self, id: LoopId) -> ExplainedLoop<'a> {
        ExplainedLoop { compiled: self, id, shape: &self.body.loops[id], facts: &self.loop_facts[id] }
    }

    pub fn explained_loops(self) -> impl Iterator<Item = ExplainedLoop<'a>> {
        self.loop_facts.indices().map(move |id| self.explained_loop(id))
    }

    /// The innermost loop that holds an instruction.
    pub fn loop_around(self, inst: InstId) -> Option<ExplainedLoop<'a>> {
        Some(self.explained_loop(self.loop_of(inst)?))
    }

    /// As [`Analysis::main_loop`], among this compilation's loops.
    pub fn main_loop(self) -> Option<ExplainedLoop<'a>> {
        self.explained_loops().min_by(ExplainedLoop::rank).filter(can_be_main)
    }

    /// Where to look first: the hottest line of the main loop, if that holds a quarter of the heat here, or else
    /// the hottest line.
    pub fn focus(self, event: EventId) -> Option<InstId> {
        let weight: f64 = self.code.ids().map(|inst| self.heat.main_weight(inst)).sum();
        if let Some(main) = self.main_loop()
            && main.facts.own_weight * 4.0 >= weight
        {
            let insts = &main.shape.insts;
            return self.heat.hottest(event, insts.iter().copied()).or(insts.first().copied());
        }
        self.heat.hottest(event, self.code.ids()).or(self.code.ids().next())
    }

    /// The listed instruction that a direct jump or call goes to, in this compilation or another.
    pub fn destination(self, inst: InstId) -> Option<InstRef> {
        match self.graph.target(inst) {
            Some(target) => Some(self.reference(target)),
            None => self.analysis.profile.find(self.code.instructions[inst].destination?),
        }
    }
}
