//! Basic blocks, and the edges between them. An edge to code that is not listed is left out.

use crate::isa::{Kind, Op};
use crate::model::{BlockId, Code, Flow, IndexVec, InstId, Role, index_vec};
use smallvec::SmallVec;

/// Instructions that always run together. A call does not end a block, unless it cannot return.
#[derive(Clone, Debug)]
pub struct Block {
    pub first: InstId,
    pub last: InstId,
    /// The block that it falls into.
    pub next: Option<BlockId>,
    /// The block that its last instruction jumps or branches to.
    pub target: Option<BlockId>,
    /// The blocks that have this one as their target, ascending.
    pub jumps_from: SmallVec<[BlockId; 2]>,
}

impl Block {
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = InstId> + ExactSizeIterator + Clone + use<> {
        (self.first.index()..self.last.index() + 1).map(InstId::new)
    }

    pub fn successors(&self) -> impl Iterator<Item = BlockId> + use<> {
        self.next.into_iter().chain(self.target)
    }
}

pub struct Graph {
    /// By address.
    pub blocks: IndexVec<BlockId, Block>,
    block_of: IndexVec<InstId, BlockId>,
    flows: IndexVec<InstId, Flow>,
}

impl Graph {
    pub(super) fn new(code: &Code, ops: &IndexVec<InstId, Op>, flows: IndexVec<InstId, Flow>) -> Self {
        let targets: IndexVec<InstId, Option<InstId>> =
            code.instructions.iter().map(|instruction| code.find(instruction.target()?)).collect();
        let mut is_target = index_vec![false; targets.len()];
        for &target in targets.iter().flatten() {
            is_target[target] = true;
        }
        let falls_through = falls_through(code, ops, &flows, &is_target);

        let mut blocks: IndexVec<BlockId, Block> = IndexVec::new();
        let mut block_of = IndexVec::with_capacity(targets.len());
        for inst in code.ids() {
            match blocks.last_mut() {
                Some(block) if falls_through[block.last] && !flows[block.last].jumps() && !is_target[inst] => {
                    block.last = inst;
                }
                _ => {
                    blocks.push(Block {
                        first: inst,
                        last: inst,
                        next: None,
                        target: None,
                        jumps_from: SmallVec::new(),
                    });
                }
            }
            block_of.push(blocks.last_idx());
        }
        for block in blocks.indices() {
            let last = blocks[block].last;
            if falls_through[last] {
                blocks[block].next = Some(block + 1);
            }
            if let Some(target) = targets[last] {
                blocks[block].target = Some(block_of[target]);
                blocks[block_of[target]].jumps_from.push(block);
            }
        }
        Self { blocks, block_of, flows }
    }

    pub fn block_of(&self, inst: InstId) -> BlockId {
        self.block_of[inst]
    }

    /// Unlike the instruction's own, this tells a trap from a call.
    pub fn flow(&self, inst: InstId) -> Flow {
        self.flows[inst]
    }

    /// The block that falls into this one.
    pub fn block_above(&self, block: BlockId) -> Option<BlockId> {
        let above = BlockId::new(block.index().checked_sub(1)?);
        self.blocks[above].next.and(Some(above))
    }

    pub fn block_predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.block_above(block).into_iter().chain(self.blocks[block].jumps_from.iter().copied())
    }

    /// The instruction that this one falls into.
    pub fn next(&self, inst: InstId) -> Option<InstId> {
        let block = &self.blocks[self.block_of[inst]];
        if inst < block.last || block.next.is_some() { Some(inst + 1) } else { None }
    }

    /// The instruction that falls into this one.
    pub fn previous(&self, inst: InstId) -> Option<InstId> {
        let block = self.block_of[inst];
        if inst > self.blocks[block].first || self.block_above(block).is_some() { Some(inst - 1) } else { None }
    }

    /// Of a direct jump or branch.
    pub fn target(&self, inst: InstId) -> Option<InstId> {
        let block = &self.blocks[self.block_of[inst]];
        if inst == block.last { Some(self.blocks[block.target?].first) } else { None }
    }

    /// The jumps and branches to an instruction, ascending.
    pub fn jumps_to(&self, inst: InstId) -> impl ExactSizeIterator<Item = InstId> {
        let block = &self.blocks[self.block_of[inst]];
        let sources: &[BlockId] = if inst == block.first { &block.jumps_from } else { &[] };
        sources.iter().map(|&source| self.blocks[source].last)
    }

    pub fn successors(&self, inst: InstId) -> impl Iterator<Item = InstId> + use<> {
        self.next(inst).into_iter().chain(self.target(inst))
    }

    pub fn predecessors(&self, inst: InstId) -> impl Iterator<Item = InstId> {
        self.previous(inst).into_iter().chain(self.jumps_to(inst))
    }

    /// Whether a block ends in a branch of which one outcome is not among the blocks that `holds`.
    pub fn branches_out(&self, block: BlockId, holds: impl Fn(BlockId) -> bool) -> bool {
        let block = &self.blocks[block];
        self.flows[block.last] == Flow::Branch && block.successors().filter(|&next| holds(next)).count() < 2
    }
}

/// Per instruction, whether control can pass from it to the next one of the listing.
fn falls_through(
    code: &Code,
    ops: &IndexVec<InstId, Op>,
    flows: &IndexVec<InstId, Flow>,
    is_target: &IndexVec<InstId, bool>,
) -> IndexVec<InstId, bool> {
    let mut falls_through = IndexVec::with_capacity(flows.len());
    let mut follows_dead_end = false;
    for (inst, instruction) in code.instructions.iter_enumerated() {
        // Padding after a jump is never run, so it is no way into the code below it.
        let is_dead_padding = ops[inst].kind == Kind::Nop && follows_dead_end && !is_target[inst];
        // C1's stubs for failed checks stand one after the other, and none of them returns.
        let throws = flows[inst] == Flow::Call && instruction.role().is_some_and(Role::throws);
        let has_next = instruction.adjoins_next && inst < code.instructions.last_idx();
        let continues = has_next && flows[inst].continues() && !is_dead_padding && !throws;
        falls_through.push(continues);
        follows_dead_end = has_next && !continues;
    }
    falls_through
}
