//! HotSpot's idioms in machine code. A missing label is better than a wrong one, so every rule wants
//! a relocation comment or data flow, and says "likely" when it has only the shape.
//!
//! The ledger charges an idiom with the samples of its instructions. So an idiom holds all the instructions that exist
//! only because of it, with its slow path where that is listed, and none of the program's own.

mod allocation;
mod ancestry;
mod barriers;
mod calls;
mod cards;
mod checks;
mod entry;
mod exceptions;
mod harness;
mod locks;
mod meaning;
mod parts;
mod range_checks;
mod scene;
mod simple;
mod spills;
mod supertypes;
#[cfg(test)]
pub mod testing;
mod traps;
mod zeroing;

pub use meaning::*;
pub use scene::Surroundings;
pub use traps::TrapReason;

use crate::flow::Body;
use crate::model::{CallKind, IndexVec, InstId, LoopId, index_vec};
use scene::Scene;

index_vec::define_index_type! {
    /// An idiom of one compilation.
    pub struct IdiomId = u32;
}

/// In the order in which they run. A rule leaves alone what those before it have explained, so the long sequences
/// come first and the single instructions last.
const RULES: &[fn(Scene, &mut Matches)] = &[
    traps::find,
    simple::find_polls,
    entry::find,
    locks::find,
    barriers::find,
    cards::find,
    allocation::find,
    zeroing::find_blocks,
    supertypes::find,
    exceptions::find,
    harness::find,
    checks::find,
    calls::find,
    simple::find,
    spills::find,
];

#[derive(Clone, Debug)]
pub struct Idiom {
    pub meaning: Meaning,
    /// Ascending.
    pub insts: Vec<InstId>,
    /// The instruction that carries the label.
    pub anchor: InstId,
    pub is_likely: bool,
}

impl Idiom {
    fn new(meaning: Meaning, anchor: InstId) -> Self {
        Self { meaning, insts: vec![anchor], anchor, is_likely: false }
    }

    fn with(mut self, insts: impl IntoIterator<Item = InstId>) -> Self {
        self.insts.extend(insts);
        self.insts.sort_unstable();
        self.insts.dedup();
        self
    }

    fn likely_if(self, is_likely: bool) -> Self {
        Self { is_likely, ..self }
    }

    pub fn kind(&self) -> IdiomKind {
        self.meaning.kind()
    }

    /// It is a property of an instruction that would be there anyway.
    pub fn is_free(&self) -> bool {
        self.meaning == Meaning::ImplicitNullCheck
    }

    /// The class that is checked for or thrown, or the first that is allocated.
    pub fn class(&self) -> Option<&str> {
        match &self.meaning {
            Meaning::TypeCheck { class } | Meaning::SupertypeScan { class, .. } => class.as_deref(),
            Meaning::Allocation(allocation) => allocation.objects.first()?.class.as_deref(),
            Meaning::Exception(Exception::Preallocated { class }) => Some(class),
            _ => None,
        }
    }

    /// An allocation's size, when it is constant.
    pub fn bytes(&self) -> Option<i64> {
        if let Meaning::Allocation(allocation) = &self.meaning { allocation.bytes } else { None }
    }

    pub fn trap_reason(&self) -> Option<TrapReason> {
        if let Meaning::Trap(reason) = self.meaning { reason } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let Meaning::Call(call) = &self.meaning { Some(call) } else { None }
    }

    pub fn callee(&self) -> Option<&Callee> {
        self.call().map(|call| &call.callee)
    }

    /// The address of an exact callee.
    pub fn callee_address(&self) -> Option<u64> {
        let call = self.call()?;
        if let Callee::Exact(_) = call.callee { call.address } else { None }
    }

    pub fn is_virtual_call(&self) -> bool {
        self.call().is_some_and(|call| matches!(call.target, Target::Java { kind: Some(CallKind::Virtual), .. }))
    }
}

pub struct Idioms {
    /// By anchor.
    pub all: IndexVec<IdiomId, Idiom>,
    labelling: IndexVec<InstId, Option<IdiomId>>,
    measurement_loops: Vec<LoopId>,
}

impl Idioms {
    pub fn find(body: Body, surroundings: Surroundings) -> Self {
        let scene = Scene::new(body, surroundings);
        let mut matches = Matches { idioms: Vec::new(), is_taken: index_vec![false; body.ops.len()] };
        for rule in RULES {
            rule(scene, &mut matches);
        }
        matches.idioms.sort_by_cached_key(|idiom| idiom.anchor);
        let all = IndexVec::<IdiomId, Idiom>::from_vec(matches.idioms);

        let mut labelling = index_vec![None; body.ops.len()];
        for (id, idiom) in all.iter_enumerated() {
            for &inst in &idiom.insts {
                let rank = |idiom: &Idiom| (!idiom.is_free(), idiom.kind());
                if labelling[inst].is_none_or(|other: IdiomId| rank(&all[other]) < rank(idiom)) {
                    labelling[inst] = Some(id);
                }
            }
        }
        let harnesses = all.iter().filter(|idiom| idiom.meaning == Meaning::Harness);
        let measurement_loops = harnesses.filter_map(|idiom| body.loop_of(idiom.anchor)).collect();
        Self { all, labelling, measurement_loops }
    }

    /// The most specific idiom that an instruction is part of.
    pub fn of(&self, inst: InstId) -> Option<&Idiom> {
        Some(&self.all[self.labelling[inst]?])
    }

    /// Whether it is one of JMH's own instructions, or the poll of JMH's loop.
    pub fn is_bookkeeping(&self, body: Body, inst: InstId) -> bool {
        self.of(inst).is_some_and(|idiom| match idiom.meaning {
            Meaning::Harness => true,
            Meaning::Poll => body.loop_of(idiom.anchor).is_some_and(|id| self.measurement_loops.contains(&id)),
            _ => false,
        })
    }
}

/// What the rules have found so far.
struct Matches {
    idioms: Vec<Idiom>,
    is_taken: IndexVec<InstId, bool>,
}

impl Matches {
    fn add(&mut self, idiom: Idiom) {
        if !idiom.is_free() {
            for &inst in &idiom.insts {
                self.is_taken[inst] = true;
            }
        }
        self.idioms.push(idiom);
    }

    /// Tries a rule on each instruction that no idiom holds yet.
    fn try_each(&mut self, scene: Scene, mut rule: impl FnMut(InstId, &Self) -> Option<Idiom>) {
        for inst in scene.code.ids() {
            if !self.is_taken[inst]
                && let Some(idiom) = rule(inst, self)
            {
                self.add(idiom);
            }
        }
    }
}
