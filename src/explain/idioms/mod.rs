//! HotSpot's idioms in machine code. A missing label is better than a wrong one, so every rule wants
//! a relocation comment or data flow, and says "likely" when it has only the shape.

use crate::flow::Body;
use crate::link::Profile;
use crate::model::{CompilationId, IndexVec, InstId, Setup, index_vec};

index_vec::define_index_type! {
    /// An idiom of one compilation.
    pub struct IdiomId = u32;
}

/// From the least specific to the most: where two share an instruction, the later kind labels it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum IdiomKind {
    Padding,
    Spill,
    NullCheck,
    Harness,
    TypeCheck,
    RangeCheck,
    Allocation,
    GcBarrier,
    Zeroing,
    Call,
    UncommonTrap,
    InlineCache,
    EntryBarrier,
    StackBang,
    SafepointPoll,
    Division,
    Atomic,
    Fence,
}

#[derive(Clone, Debug)]
pub struct Idiom {
    /// Ascending.
    pub insts: Vec<InstId>,
    /// The instruction that carries the label.
    pub anchor: InstId,
    pub is_likely: bool,
}

impl Idiom {
    pub fn kind(&self) -> IdiomKind {
        todo!()
    }

    /// It is a property of an instruction that would be there anyway.
    pub fn is_free(&self) -> bool {
        todo!()
    }
}

/// What the rules need to know beyond the code.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub profile: &'a Profile,
    pub compilation: CompilationId,
    pub setup: Option<&'a Setup>,
}

pub struct Idioms {
    /// By anchor.
    pub all: IndexVec<IdiomId, Idiom>,
    labelling: IndexVec<InstId, Option<IdiomId>>,
}

impl Idioms {
    pub fn find(body: Body, _surroundings: Surroundings) -> Self {
        Self { all: IndexVec::new(), labelling: index_vec![None; body.ops.len()] }
    }

    /// The most specific idiom that an instruction is part of.
    pub fn of(&self, inst: InstId) -> Option<&Idiom> {
        Some(&self.all[self.labelling[inst]?])
    }
}
