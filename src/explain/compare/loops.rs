//! The numbers by which two main loops are compared.

use crate::explain::ExplainedLoop;
use crate::explain::idioms::IdiomKind;
use crate::isa::Kind;
use crate::model::LoopRef;

#[derive(Clone, Debug)]
pub struct MainLoop {
    pub id: LoopRef,
    pub selects: usize,
    pub range_checks: usize,
    pub type_checks: usize,
    pub barriers: usize,
    pub chain: ChainLength,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChainLength {
    NotFollowed,
    /// Of the longest chain. 0 when there is none.
    Links(usize),
}

impl MainLoop {
    pub(super) fn of(explained: ExplainedLoop) -> Self {
        let carried = &explained.facts.carried;
        let ops = explained.shape.insts.iter().map(|&inst| &explained.compiled.ops[inst]);
        Self {
            id: explained.reference(),
            selects: ops.filter(|op| op.kind == Kind::Select).count(),
            range_checks: explained.idioms(IdiomKind::RangeCheck).count(),
            type_checks: explained.idioms(IdiomKind::TypeCheck).count(),
            barriers: explained.idioms(IdiomKind::GcBarrier).count(),
            chain: match carried.chains() {
                None => ChainLength::NotFollowed,
                Some(_) => ChainLength::Links(carried.longest_chain().map_or(0, |chain| chain.links.len())),
            },
        }
    }
}
