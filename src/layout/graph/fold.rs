//! The nodes of a graph: each warm block, and the cold blocks that hang on it.

use super::order::Order;
use super::{Edge, NodeId};
use crate::explain::Compiled;
use crate::explain::inlining::{Outcomes, outcomes};
use crate::isa::Kind;
use crate::layout::Folding;
use crate::model::{BlockId, EventId, IndexVec, LoopId, index_vec};
use rustc_hash::FxHashMap;

/// An edge that leaves a loop is taken once where the others are taken on every trip, whatever the samples suggest.
const EXIT_DISCOUNT: f64 = 0.01;

pub struct Group {
    /// Ascending. Only a fold has several.
    pub blocks: Vec<BlockId>,
    pub is_fold: bool,
}

pub struct Nodes {
    pub groups: IndexVec<NodeId, Group>,
    /// `None` for a block outside the graph.
    pub of_block: IndexVec<BlockId, Option<NodeId>>,
}

impl Nodes {
    pub fn new(compiled: Compiled, only: Option<LoopId>, folding: Folding) -> Self {
        let all = &compiled.graph.blocks;
        let mut blocks: Vec<BlockId> =
            only.map_or_else(|| all.indices().collect(), |id| compiled.loops[id].blocks.clone());
        let is_opened = |block: BlockId| folding.is_opened(compiled, all[block].first, all[block].last);
        blocks.retain(|&block| is_opened(block) || !is_dead_padding(compiled, block));
        let unfolded = Self::of(all.len(), blocks.iter().map(|&block| Group { blocks: vec![block], is_fold: false }));

        let kept = folding.kept(compiled);
        let is_warm = |node: NodeId| all[blocks[node.index()]].insts().any(|inst| kept[inst]);
        let mut cold: FxHashMap<Option<NodeId>, Vec<BlockId>> = FxHashMap::default();
        let mut groups = Vec::new();
        for (node, anchor) in unfolded.anchors(compiled, folding.event, is_warm).into_iter_enumerated() {
            if anchor == Some(node) {
                groups.push(Group { blocks: vec![blocks[node.index()]], is_fold: false });
            } else {
                cold.entry(anchor).or_default().push(blocks[node.index()]);
            }
        }
        for blocks in cold.into_values() {
            if blocks.iter().any(|&block| is_opened(block)) {
                groups.extend(blocks.into_iter().map(|block| Group { blocks: vec![block], is_fold: false }));
            } else {
                groups.push(Group { blocks, is_fold: true });
            }
        }
        groups.sort_by_cached_key(|group| group.blocks[0]);
        Self::of(all.len(), groups.into_iter())
    }

    fn of(block_count: usize, groups: impl Iterator<Item = Group>) -> Self {
        let groups: IndexVec<NodeId, Group> = groups.collect();
        let mut of_block = index_vec![None; block_count];
        for (node, group) in groups.iter_enumerated() {
            for &block in &group.blocks {
                of_block[block] = Some(node);
            }
        }
        Self { groups, of_block }
    }

    /// For each node, the last warm one on the ways to it, which can be itself. Cold nodes with the same anchor can be
    /// merged without making a cycle that the code does not have.
    fn anchors(
        &self,
        compiled: Compiled,
        event: EventId,
        is_warm: impl Fn(NodeId) -> bool,
    ) -> IndexVec<NodeId, Option<NodeId>> {
        let edges = self.edges(compiled, event);
        let order = Order::new(self.groups.len(), &edges);
        let mut positions: IndexVec<NodeId, Option<usize>> = index_vec![None; self.groups.len()];
        for (position, &node) in order.nodes.iter().enumerate() {
            let inherited = order.entering[node].iter().filter_map(|&edge| positions[edges[edge].from]).max();
            positions[node] = if is_warm(node) { Some(position) } else { inherited };
        }
        positions.iter().map(|position| position.map(|position| order.nodes[position])).collect()
    }

    /// One for each pair of nodes that control passes between, with the fall-through before the jump.
    pub fn edges(&self, compiled: Compiled, event: EventId) -> Vec<Edge> {
        let mut edges: Vec<Edge> = Vec::new();
        let mut known: FxHashMap<(NodeId, NodeId), usize> = FxHashMap::default();
        for (from, group) in self.groups.iter_enumerated() {
            for &block in &group.blocks {
                for successor in compiled.graph.blocks[block].successors() {
                    let Some(to) = self.of_block[successor] else { continue };
                    if to == from && group.is_fold {
                        continue;
                    }
                    let is_back = closes_loop(compiled, block, successor);
                    let index = *known.entry((from, to)).or_insert(edges.len());
                    if index == edges.len() {
                        edges.push(Edge { from, to, weight: 0.0, is_back });
                    }
                    edges[index].weight += frequency(compiled, event, block, successor);
                    edges[index].is_back &= is_back;
                }
            }
        }
        edges
    }
}

fn is_dead_padding(compiled: Compiled, block: BlockId) -> bool {
    let mut insts = compiled.graph.blocks[block].insts();
    compiled.graph.block_predecessors(block).next().is_none() && insts.all(|inst| compiled.ops[inst].kind == Kind::Nop)
}

fn loops_around(compiled: Compiled, block: BlockId) -> impl Iterator<Item = LoopId> {
    std::iter::successors(compiled.body.loops.innermost(block), move |&id| compiled.loops[id].parent)
}

fn closes_loop(compiled: Compiled, from: BlockId, to: BlockId) -> bool {
    let target = compiled.graph.blocks[to].first;
    loops_around(compiled, from).any(|id| compiled.loops[id].header == target && !compiled.loops[id].is_open())
}

/// A guess at how often an edge is taken, in samples per instruction, from the compiler's counts where there are any.
/// It only chooses the path that is drawn straight.
fn frequency(compiled: Compiled, event: EventId, from: BlockId, to: BlockId) -> f64 {
    let graph = compiled.graph;
    let density = |block: BlockId| {
        let insts = graph.blocks[block].insts();
        insts.clone().map(|inst| compiled.heat.weight(event, inst)).sum::<f64>() / insts.len() as f64
    };
    let has_one_way_in = |block: BlockId| graph.block_predecessors(block).nth(1).is_none();
    let block = &graph.blocks[from];
    let other_arm = block.successors().find(|&other| other != to && has_one_way_in(other));
    let estimate = match (outcomes(compiled, block.last), other_arm) {
        (Some(Outcomes { jumped, fell_through }), _) => {
            let this_way = if block.target == Some(to) { jumped } else { fell_through };
            density(from) * this_way as f64 / (jumped as f64 + fell_through as f64)
        }
        _ if has_one_way_in(to) => density(to),
        // What passes the block on the other arm does not also come this way.
        (None, Some(other)) => (density(from).max(density(to)) - density(other)).clamp(0.0, density(to)),
        (None, None) => density(from).min(density(to)),
    };
    let leaves_loop = compiled.loops.innermost(from).is_some_and(|id| !compiled.loops[id].holds_block(to));
    if leaves_loop { estimate * EXIT_DISCOUNT } else { estimate }
}
