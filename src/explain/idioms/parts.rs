//! Two ways to complete an idiom from its core: the instructions that only feed it, and its slow path.

use super::Idiom;
use super::scene::Scene;
use crate::isa::{Cond, Kind, RegId};
use crate::model::{BlockId, Flow, InstId};

/// The longest slow paths save and restore a dozen registers around a call.
const LONGEST_SLOW_PATH: usize = 80;

/// An address or a constant takes a handful of steps. This bounds the search on code that has no end of them.
const MOST_FEEDERS: usize = 32;

impl Idiom {
    /// Adds the instructions that compute in registers what only this idiom reads.
    pub(super) fn with_feeders(self, scene: Scene) -> Self {
        self.with_feeders_and_loads(scene, |_| false)
    }

    /// The same, with the loads that `is_own_load` accepts.
    pub(super) fn with_feeders_and_loads(mut self, scene: Scene, is_own_load: impl Fn(InstId) -> bool) -> Self {
        let most = self.insts.len() + MOST_FEEDERS;
        let mut pending = self.insts.clone();
        while let Some(reader) = pending.pop()
            && self.insts.len() < most
        {
            for register in scene.ops[reader].reads.ids() {
                let Some(writer) = scene.writer(reader, register) else { continue };
                let Err(position) = self.insts.binary_search(&writer) else { continue };
                let op = &scene.ops[writer];
                let is_plain = scene.flow(writer) == Flow::Next && !op.stores && op.kind != Kind::Pop;
                let is_candidate =
                    is_plain && (!op.loads || is_own_load(writer)) && !scene.is_stack_pointer(Some(register));
                // What was hoisted out of a loop runs at another rate.
                if is_candidate && scene.loop_of(writer) == scene.loop_of(reader) && self.is_only_reader(scene, writer)
                {
                    self.insts.insert(position, writer);
                    pending.push(writer);
                }
            }
        }
        self
    }

    /// Whether nothing else reads what `writer` wrote, on the path that takes no branch.
    fn is_only_reader(&self, scene: Scene, writer: InstId) -> bool {
        let mut live = scene.ops[writer].writes;
        for inst in scene.after(writer) {
            let op = &scene.ops[inst];
            // An update such as `inc %ecx` reads its own result on the loop's next trip.
            if op.reads.meets(live) && self.insts.binary_search(&inst).is_err() {
                return false;
            }
            live = live.minus(op.writes);
        }
        // A loop's back edge is a taken branch, so the path above has not seen what the next trip reads.
        scene.loop_of(writer).is_none() || !is_carried(scene, writer, live.ids())
    }

    /// Adds the code that only one outcome of `branch` leads to: the one on which `slow` holds.
    pub(super) fn with_slow_path(self, scene: Scene, branch: InstId, slow: Cond) -> Self {
        let (slow_start, fast_start) = outcomes(scene, branch, scene.ops[branch].cond == slow);
        let Some(start) = slow_start else { return self };
        if fast_start.is_none() {
            // The point where the two paths meet again cannot be seen.
            return self.with(scene.graph.blocks[scene.graph.block_of(start)].insts());
        }
        self.with(slow_path(scene, start, |_| true))
    }
}

/// Whether one of `registers`, as `writer` left it, is read at the top of its loop before it is written.
fn is_carried(scene: Scene, writer: InstId, mut registers: impl Iterator<Item = RegId>) -> bool {
    let Some(id) = scene.loop_of(writer) else { return false };
    registers.any(|register| {
        let mut uses = scene.run_from(scene.loops[id].header).map(|inst| &scene.ops[inst]);
        uses.find(|op| op.reads.union(op.writes).has(register)).is_some_and(|op| op.reads.has(register))
    })
}

/// Where the wanted outcome of a branch starts, and where the other one does.
pub fn outcomes(scene: Scene, branch: InstId, wanted_is_taken: bool) -> (Option<InstId>, Option<InstId>) {
    let (taken, not_taken) = (scene.graph.target(branch), scene.graph.next(branch));
    if wanted_is_taken { (taken, not_taken) } else { (not_taken, taken) }
}

/// Whether an instruction does what no barrier, lock or slow path does. It ends an idiom whose own end is out of sight,
/// or to which the compiler has appended a copy of the code after it.
pub fn is_programs(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    let writes_field = op.stores && scene.is_heap_access(inst) && matches!(op.bytes, 2 | 4);
    let counts =
        op.bytes == 4 && op.dst.reg().is_some() && op.constant_add().is_some_and(|(_, step)| step.abs_diff(0) == 1);
    let loops = op.cond.is_signed()
        && scene.code.instructions[inst].target().is_some_and(|target| target < scene.code.address(inst));
    let leaves = scene.flow(inst) == Flow::Return || scene.is_java_call(inst);
    writes_field || counts || loops || leaves || op.kind == Kind::Mul || scene.is_poll(inst)
}

/// The block at `start`, and those that cannot be reached without it. It ends where it meets the fast path, and before
/// a block that does what no slow path does or that `may_hold` refuses.
pub fn slow_path(scene: Scene, start: InstId, may_hold: impl Fn(InstId) -> bool) -> Vec<InstId> {
    let graph = scene.graph;
    let mut blocks: Vec<BlockId> = Vec::new();
    let mut insts = Vec::new();
    let mut pending = vec![graph.block_of(start)];
    while let Some(id) = pending.pop() {
        let block = &graph.blocks[id];
        let is_enclosed = blocks.is_empty() || graph.block_predecessors(id).all(|from| blocks.contains(&from));
        let fits = insts.len() + block.insts().len() <= LONGEST_SLOW_PATH;
        if blocks.contains(&id)
            || !is_enclosed
            || !fits
            || block.insts().any(|inst| is_programs(scene, inst) || !may_hold(inst))
        {
            continue;
        }
        blocks.push(id);
        insts.extend(block.insts());
        // A jump back to before the start returns to the fast path.
        let returns = scene.flow(block.last) == Flow::Jump && block.target.is_some_and(|target| target < blocks[0]);
        if !returns {
            pending.extend(block.successors());
        }
    }
    insts
}
