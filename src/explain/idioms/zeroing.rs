//! The zeroing of what was allocated. An object gets a few stores. An array gets `rep stos`, a stub, or loops:
//!
//! ```text
//!       vpxor   %ymm0,%ymm0,%ymm0
//!       jmp     test
//! top:  vmovdqu %ymm0,(%rdi)
//!       add     $0x20,%rdi
//! test: sub     $0x4,%rcx
//!       jge     top
//! ```
//!
//! Only the tie to the new object tells these from a program's own loop, so the pointers to it are followed.

use super::scene::Scene;
use super::{Idiom, Matches, Meaning, Zeroed};
use crate::isa::{Kind, Op, Operand, RegId, RegSet, Special};
use crate::model::{BlockId, Flow, InstId, Role};

/// How many instructions after the bump may initialise the object. C2's loops for an array take about forty.
const REACH: usize = 96;

/// What the code after a bump does to the new object.
#[derive(Default)]
pub struct Initialisation {
    pub stores: Vec<Store>,
    /// On AArch64 a fence publishes the object.
    pub prefetches_and_fence: Vec<InstId>,
    /// `rep stos`, and calls of the stub that zeroes.
    fills: Vec<InstId>,
    visited: Vec<InstId>,
}

pub struct Store {
    pub inst: InstId,
    /// From the object's start, if that is constant.
    pub offset: Option<i32>,
    is_zero: bool,
}

impl Initialisation {
    /// `load` reads the top of the buffer, which is the new object, and `bump` stores the new top.
    pub fn after(scene: Scene, load: InstId, bump: InstId) -> Self {
        let mut registers = Registers::pointing_at(scene.ops[load].dst.reg());
        let between: Vec<InstId> = scene.before(bump).take_while(|&inst| inst != load).collect();
        for &inst in between.iter().rev() {
            registers.update(&scene.ops[inst]);
        }
        Self::follow(scene, bump, registers)
    }

    /// Where the bump is not listed: from `start` on, with the new object in a register.
    pub fn of_object(scene: Scene, start: InstId, object: RegId) -> Self {
        Self::follow(scene, start, Registers::pointing_at(Some(object)))
    }

    fn follow(scene: Scene, start: InstId, registers: Registers) -> Self {
        let mut this = Self { visited: vec![start], ..Self::default() };
        let mut pending = vec![(start, registers)];
        while let Some((inst, mut registers)) = pending.pop()
            && this.visited.len() < REACH
        {
            if !this.visit(scene, inst, registers) && inst != start {
                continue;
            }
            if scene.flow(inst) != Flow::Call {
                registers.update(&scene.ops[inst]);
            }
            // The path that falls through comes first.
            for next in scene.graph.target(inst).into_iter().chain(scene.graph.next(inst)) {
                if !this.visited.contains(&next) {
                    this.visited.push(next);
                    pending.push((next, registers));
                }
            }
        }
        this
    }

    /// Whether the initialisation can go on after it.
    fn visit(&mut self, scene: Scene, inst: InstId, registers: Registers) -> bool {
        let op = &scene.ops[inst];
        let calls_stub = scene.routine_of(inst).is_some_and(|routine| routine.role == Role::Zeroing);
        if calls_stub || (op.kind == Kind::Fill && op.reads.meets(registers.pointers())) {
            self.fills.push(inst);
        } else if op.kind == Kind::Prefetch || op.special == Some(Special::PartialFence) {
            self.prefetches_and_fence.push(inst);
        } else if op.is_store() && op.mem.is_some_and(|mem| mem.registers().meets(registers.pointers())) {
            let is_zero =
                |value: Operand| value.reg().is_some_and(|id| registers.zeros.has(id)) || scene.is_zero(inst, value);
            self.stores.push(Store {
                inst,
                offset: registers.at_object.ids().find_map(|base| op.offset_from(base)),
                is_zero: is_zero(op.a)
                    && (op.b == Operand::None || op.b.reg().is_some_and(|id| id.is_mask()) || is_zero(op.b)),
            });
        }
        // The thread's next access is another allocation, a barrier or a poll.
        let ends = scene.flow(inst) == Flow::Call || scene.is_thread_access(inst) || op.kind == Kind::Fence;
        calls_stub || !ends
    }
}

#[derive(Clone, Copy, Default)]
struct Registers {
    at_object: RegSet,
    inside_object: RegSet,
    zeros: RegSet,
}

impl Registers {
    fn pointing_at(object: Option<RegId>) -> Self {
        Self { at_object: object.into_iter().collect(), ..Self::default() }
    }

    fn pointers(self) -> RegSet {
        self.at_object.union(self.inside_object)
    }

    fn update(&mut self, op: &Op) {
        let copies = |set: RegSet| op.kind == Kind::Move && op.a.reg().is_some_and(|source| set.has(source));
        let computes = matches!(op.kind, Kind::Move | Kind::Add | Kind::Address) && !op.loads;
        let (is_exact, is_inside) = (copies(self.at_object), computes && op.reads.meets(self.pointers()));
        let is_zero = copies(self.zeros) || (op.kind == Kind::Move && op.a == Operand::Imm(0));
        // A store writes only the base that it advances.
        let advanced = if op.stores { op.writes.and(self.pointers()) } else { RegSet::default() };
        self.at_object = self.at_object.minus(op.writes);
        self.inside_object = self.inside_object.minus(op.writes).union(advanced);
        self.zeros = self.zeros.minus(op.writes);
        match op.dst.reg() {
            Some(id) if is_exact => self.at_object.add(id),
            Some(id) if is_inside => self.inside_object.add(id),
            Some(id) if is_zero => self.zeros.add(id),
            _ => {}
        }
    }
}

pub fn of_new_object(
    scene: Scene,
    initialisation: &Initialisation,
    allocation: &Idiom,
    is_array: bool,
) -> Option<Idiom> {
    let zero_stores = initialisation.stores.iter().filter(|store| store.is_zero).map(|store| store.inst);
    let mut core: Vec<InstId> = initialisation.fills.iter().copied().chain(zero_stores).collect();
    core.retain(|inst| !allocation.insts.contains(inst));
    let mut idiom = Idiom::new(Meaning::Zeroing(if is_array { Zeroed::Array } else { Zeroed::Object }), *core.first()?);
    if is_array {
        idiom = idiom.with(control(scene, &core, &initialisation.visited));
    }
    idiom = idiom.with(core).with_feeders(scene);
    idiom.insts.retain(|inst| !allocation.insts.contains(inst));
    Some(idiom)
}

/// The blocks that do nothing but zero or count, and the branches that lead into them.
fn control(scene: Scene, core: &[InstId], visited: &[InstId]) -> Vec<InstId> {
    let graph = scene.graph;
    let only_counts = |inst: InstId| {
        let op = &scene.ops[inst];
        !op.accesses_memory() && matches!(scene.flow(inst), Flow::Next | Flow::Branch | Flow::Jump)
    };
    let is_pure = |id: BlockId| {
        graph.blocks[id].insts().all(|inst| visited.contains(&inst) && (core.contains(&inst) || only_counts(inst)))
    };
    let mut candidates: Vec<BlockId> = visited.iter().map(|&inst| graph.block_of(inst)).collect();
    candidates.sort_unstable();
    candidates.dedup();
    let mut blocks: Vec<BlockId> = core.iter().map(|&inst| graph.block_of(inst)).filter(|&id| is_pure(id)).collect();
    let leads_into = |blocks: &[BlockId], id: BlockId| {
        !blocks.contains(&id) && graph.blocks[id].successors().any(|next| blocks.contains(&next))
    };
    while let Some(&id) = candidates.iter().find(|&&id| leads_into(&blocks, id) && is_pure(id)) {
        blocks.push(id);
    }
    let only_leaves = |&id: &BlockId| {
        let block = &graph.blocks[id];
        block.first == block.last
            && scene.flow(block.last) == Flow::Jump
            && graph.block_above(id).is_some_and(|above| blocks.contains(&above))
    };
    let exits: Vec<BlockId> = candidates.iter().copied().filter(only_leaves).collect();
    blocks.extend(exits);
    let mut insts: Vec<InstId> = blocks.iter().flat_map(|&id| graph.blocks[id].insts()).collect();
    for last in candidates.iter().filter(|&&id| leads_into(&blocks, id)).map(|&id| graph.blocks[id].last) {
        if scene.flow(last).jumps() {
            insts.push(last);
            insts.extend(scene.test_of(last));
        }
    }
    // The zero and the pointer that the loops start with.
    let used: RegSet = core.iter().flat_map(|&inst| scene.ops[inst].reads.ids()).collect();
    let sets_up = |&inst: &InstId| {
        let op = &scene.ops[inst];
        let is_start = (op.kind == Kind::Move && op.a == Operand::Imm(0)) || op.constant_add().is_some();
        is_start && only_counts(inst) && op.writes.meets(used) && core.iter().all(|&store| inst < store)
    };
    if !blocks.is_empty() {
        insts.extend(visited.iter().copied().filter(|&inst| inst > visited[0]).filter(sets_up));
    }
    insts
}

/// A fill with zero, or a call of the stub that zeroes, whose allocation is not listed.
pub fn find_blocks(scene: Scene, matches: &mut Matches) {
    matches.try_each(scene, |inst, _| {
        let has_zero = |value| scene.constant(inst, Operand::whole(value)) == Some(0);
        let fills_zero = scene.ops[inst].kind == Kind::Fill && scene.abi.fill_value.is_none_or(has_zero);
        let calls_stub = scene.routine_of(inst).is_some_and(|routine| routine.role == Role::Zeroing);
        if fills_zero || calls_stub {
            Some(Idiom::new(Meaning::Zeroing(Zeroed::Block), inst).likely_if(!calls_stub))
        } else {
            None
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn only_a_fill_with_zero_stands_alone() {
        check(
            "
            vpxor %ymm0,%ymm0,%ymm0
            vmovdqu %ymm0,0x10(%rsi,%rcx,4)
            mov $0x2a,%eax
            rep stos %al,%es:(%rdi)
            xor %eax,%eax
            rep rex.W stos %al,%es:(%rdi)    // likely zeroing
            ",
        );
    }
}
