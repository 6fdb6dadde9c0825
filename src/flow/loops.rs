//! The loops of one compilation.

use super::{Body, Graph, Value, ValueId, Values, nest, open};
use crate::model::{BlockId, IndexVec, InstId, LoopId, index_vec};

#[derive(Clone, Debug)]
pub struct Loop {
    /// The first instruction of the block where control enters, as far as the listing tells.
    pub header: InstId,
    /// Ascending, with those of the loops inside it.
    pub blocks: Vec<BlockId>,
    /// The instructions of those blocks.
    pub insts: Vec<InstId>,
    pub parent: Option<LoopId>,
    pub has_children: bool,
    /// For a loop whose top is not listed: the address that it jumps back to. `blocks` is then only a part of it.
    pub starts_at: Option<u64>,
}

impl Loop {
    pub(super) fn new(graph: &Graph, header: BlockId, blocks: Vec<BlockId>) -> Self {
        let insts = blocks.iter().flat_map(|&block| graph.blocks[block].insts()).collect();
        Self { header: graph.blocks[header].first, blocks, insts, parent: None, has_children: false, starts_at: None }
    }

    pub fn holds(&self, inst: InstId) -> bool {
        self.insts.binary_search(&inst).is_ok()
    }

    pub fn holds_block(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    pub fn holds_value(&self, values: &Values, value: ValueId) -> bool {
        match values.get(value) {
            Value::Def(inst) => self.holds(inst),
            Value::Merge(block, _) => self.holds_block(block),
        }
    }

    /// Whether its top lies outside the listing.
    pub fn is_open(&self) -> bool {
        self.starts_at.is_some()
    }
}

#[derive(Default)]
pub struct Loops {
    /// A loop comes before those inside it. Open loops come last.
    pub all: IndexVec<LoopId, Loop>,
    innermost: IndexVec<BlockId, Option<LoopId>>,
}

impl Loops {
    pub(super) fn find(body: Body, is_complete: bool) -> Self {
        let mut loops =
            Self { all: nest::find(body, is_complete), innermost: index_vec![None; body.graph.blocks.len()] };
        for (id, closed) in loops.all.iter_enumerated() {
            for &block in &closed.blocks {
                loops.innermost[block] = Some(id);
            }
        }
        if is_complete {
            return loops;
        }
        for mut open in open::find(body, &loops) {
            for &block in &open.blocks {
                open.has_children |= loops.innermost[block].is_some();
                loops.innermost[block].get_or_insert(loops.all.next_idx());
            }
            loops.all.push(open);
        }
        loops
    }

    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block]
    }
}

impl std::ops::Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.all[id]
    }
}

impl<'a> Body<'a> {
    /// The innermost loop that holds an instruction.
    pub fn loop_of(self, inst: InstId) -> Option<LoopId> {
        self.loops.innermost(self.graph.block_of(inst))
    }

    /// A loop's instructions, without those of the loops inside it.
    pub fn own_insts(self, id: LoopId) -> impl DoubleEndedIterator<Item = InstId> + use<'a> {
        self.loops[id].insts.iter().copied().filter(move |&inst| self.loop_of(inst) == Some(id))
    }

    /// Whether an instruction is a branch with an outcome outside the loop.
    pub fn leaves(self, id: LoopId, inst: InstId) -> bool {
        let block = self.graph.block_of(inst);
        self.graph.blocks[block].last == inst && self.graph.branches_out(block, |next| self.loops[id].holds_block(next))
    }
}
