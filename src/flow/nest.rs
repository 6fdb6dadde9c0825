//! The nest of loops.
//!
//! A loop is a strongly connected component. Cutting the edges into its *header* leaves the cycles of the loops
//! inside it. That is the textbook method, but a listing often lacks a loop's real entry, and C2 lays out
//! two different things in the same shape:
//!
//! ```text
//! top:  mov              top:  mov
//! body: …                body: …
//!       jl   top               jge  top
//!       poll; jge exit         jmp  body
//!       jmp  body
//! ```
//!
//! On the left is an inner loop in a strip-mining one, on the right a single loop with two tails. Two rules
//! tell them apart. A *tight* cycle, one that avoids all polls and whose counted exit leads on to more of the
//! component, is an inner loop wherever the header falls. And an inner cycle is no loop of its own if the rest
//! of the component has neither an exit nor a poll.

use super::cycles::cycles;
use super::{Body, Loop};
use crate::isa::{Cond, Kind, Operand};
use crate::model::{BlockId, Flow, IndexVec, InstId, LoopId, index_vec};

/// Cycles nested deeper than this count as part of the loop around them, which keeps the work linear.
const DEEPEST: usize = 24;

/// Ascending blocks that are strongly connected.
type Component = Vec<BlockId>;

pub fn find(body: Body, is_complete: bool) -> IndexVec<LoopId, Loop> {
    let blocks = &body.graph.blocks;
    let mut outermost = cycles(&blocks.indices().collect::<Vec<_>>(), |block| blocks[block].successors());
    if is_complete {
        // A whole method ends in call stubs, and one that is not linked yet jumps to itself.
        outermost.retain(|cycle| !matches!(cycle[..], [block] if blocks[block].first == blocks[block].last));
    }
    let search = Search::new(body, &outermost);

    let mut loops = IndexVec::new();
    let mut pending: Vec<_> = outermost.into_iter().rev().map(|component| (component, None, 0)).collect();
    while let Some((component, parent, mut depth)) = pending.pop() {
        let mut split = search.split(&component);
        let mut around = component.clone();
        while depth < DEEPEST && search.is_one_loop(&around, &split) {
            around = split.inner.remove(0);
            split = search.split(&around);
            depth += 1;
        }
        if depth >= DEEPEST {
            split.inner.clear();
        }
        let has_children = !split.inner.is_empty();
        let id = loops.push(Loop { parent, has_children, ..Loop::new(body.graph, split.header, component) });
        pending.extend(split.inner.into_iter().rev().map(|inner| (inner, Some(id), depth + 1)));
    }
    loops
}

struct Search<'a> {
    body: Body<'a>,
    has_poll: IndexVec<BlockId, bool>,
    /// The block ends in a branch on a counter that was just advanced.
    is_counted: IndexVec<BlockId, bool>,
    /// The first block of the tight cycle that the block is on.
    tight: IndexVec<BlockId, Option<BlockId>>,
}

/// A component, cut at its header.
struct Split {
    header: BlockId,
    inner: Vec<Component>,
    /// The header lies on a tight cycle, which is then taken for an inner loop.
    has_tight_header: bool,
}

impl<'a> Search<'a> {
    fn new(body: Body<'a>, outermost: &[Component]) -> Self {
        let blocks = &body.graph.blocks;
        let mut search = Self {
            body,
            has_poll: index_vec![false; blocks.len()],
            is_counted: index_vec![false; blocks.len()],
            tight: index_vec![None; blocks.len()],
        };
        for &poll in body.polls {
            search.has_poll[body.graph.block_of(poll)] = true;
        }
        for &block in outermost.iter().flatten() {
            search.is_counted[block] = is_counted(body, blocks[block].last);
        }
        for component in outermost {
            for cycle in search.tight_cycles(component) {
                for &block in &cycle {
                    search.tight[block] = Some(cycle[0]);
                }
            }
        }
        search
    }

    /// Whether a block ends in a counted branch backwards.
    fn is_latch(&self, block: BlockId) -> bool {
        self.is_counted[block] && self.body.graph.blocks[block].target.is_some_and(|target| target <= block)
    }

    /// The cycles that pass no safepoint, and never fall out of a latch.
    fn tight_cycles(&self, component: &[BlockId]) -> Vec<Component> {
        let blocks = &self.body.graph.blocks;
        let has_safepoint =
            |block: BlockId| self.has_poll[block] || blocks[block].insts().any(|inst| self.body.is_java_call(inst));
        let free: Vec<BlockId> = component.iter().copied().filter(|&block| !has_safepoint(block)).collect();
        cycles(&free, |block| {
            let next = if self.is_latch(block) { None } else { blocks[block].next };
            next.into_iter().chain(blocks[block].target)
        })
    }

    fn split(&self, component: &[BlockId]) -> Split {
        let inner_cycles = self.tight_inner_cycles(component);
        let is_inner =
            |block: BlockId| self.tight[block].is_some_and(|cycle| inner_cycles.binary_search(&cycle).is_ok());
        let header = self.header(component, is_inner);
        let has_tight_header = is_inner(header);
        // A tight cycle stays whole, so there the edges that enter it are cut.
        let is_cut = |from: BlockId, to: BlockId| {
            if has_tight_header {
                self.tight[to] == self.tight[header] && self.tight[from] != self.tight[header]
            } else {
                to == header
            }
        };
        let blocks = &self.body.graph.blocks;
        let mut inner = cycles(component, |from| blocks[from].successors().filter(move |&to| !is_cut(from, to)));
        inner.retain(|cycle| cycle.len() < component.len());
        Split { header, inner, has_tight_header }
    }

    /// The tight cycles that are loops within the component: it polls outside them, or their counter leads on to it.
    fn tight_inner_cycles(&self, component: &[BlockId]) -> Vec<BlockId> {
        let polls = component.iter().any(|&block| self.has_poll[block]);
        let leads_on = |block: BlockId| {
            let next = self.body.graph.blocks[block].next;
            self.is_latch(block)
                && next.is_some_and(|next| holds(component, next) && self.tight[next] != self.tight[block])
        };
        let telling = component.iter().filter(|&&block| polls || leads_on(block));
        let mut cycles: Vec<BlockId> = telling.filter_map(|&block| self.tight[block]).collect();
        cycles.sort_unstable();
        cycles.dedup();
        cycles
    }

    fn header(&self, component: &[BlockId], is_inner: impl Fn(BlockId) -> bool) -> BlockId {
        let graph = self.body.graph;
        let mut entries = Vec::new();
        for &block in component {
            for from in graph.block_predecessors(block).filter(|&from| !holds(component, from)) {
                // A jump from below is usually a cold block that rejoins, and not the way in.
                entries.push((is_inner(block), from > block, block));
            }
        }
        if let Some(&(_, _, best)) = entries.iter().min() {
            return best;
        }
        // The way in is not listed.
        let is_jumped_back_to = |block: BlockId| graph.blocks[block].jumps_from.iter().any(|&from| from >= block);
        component.iter().copied().find(|&block| !is_inner(block) && is_jumped_back_to(block)).unwrap_or(component[0])
    }

    /// Whether a component's only inner cycle is the same loop: the rest can neither end it, nor poll.
    fn is_one_loop(&self, component: &[BlockId], split: &Split) -> bool {
        let [inner] = &split.inner[..] else { return false };
        let graph = self.body.graph;
        let leaves = |block: BlockId| graph.branches_out(block, |next| holds(component, next));
        // When the inner cycle's counter ends the whole component, the rest needs a counter of its own: its other
        // exits are checks. An unsigned comparison that leaves is always one.
        let is_ended_inside = inner.iter().any(|&block| self.is_counted[block] && leaves(block));
        // Then what looked like the latch of a tight cycle is only a `continue` that compares the index.
        if split.has_tight_header && !is_ended_inside {
            return false;
        }
        let ends_loop = |block: BlockId| {
            let is_unsigned = self.body.ops[graph.blocks[block].last].cond == Cond::AboveOrEqual;
            leaves(block) && if is_ended_inside { self.is_counted[block] } else { !is_unsigned }
        };
        let mut rest = component.iter().copied().filter(|&block| !holds(inner, block));
        !rest.any(|block| self.has_poll[block] || ends_loop(block))
    }
}

fn holds(component: &[BlockId], block: BlockId) -> bool {
    component.binary_search(&block).is_ok()
}

/// Whether an instruction is a branch on a counter that was just advanced.
fn is_counted(body: Body, branch: InstId) -> bool {
    if body.flow(branch) != Flow::Branch || !body.ops[branch].cond.is_signed() {
        return false;
    }
    let Some(test) = body.test_of(branch) else { return false };
    let op = &body.ops[test];
    let was_advanced = |operand: Operand| {
        body.origin(test, operand).is_some_and(|origin| origin != test && body.ops[origin].constant_add().is_some())
    };
    let compares = matches!(op.kind, Kind::Compare | Kind::Control);
    op.constant_add().is_some() || (compares && (was_advanced(op.a) || was_advanced(op.b)))
}
