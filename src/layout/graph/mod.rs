//! The control-flow graph of a method or a loop, as boxes and edges.
//!
//! 1. [`fold`] gives each warm block a node, and gathers the cold ones.
//! 2. [`boxes`] writes what each node shows, which settles its height.
//! 3. [`arrange`] knows nothing of code. It [orders](order) the nodes, puts them on a [`grid`] with the hot path in
//!    the first column, and [routes](route) the edges through the room between the cells.

mod arrange;
mod boxes;
mod fold;
mod grid;
mod order;
mod route;
#[cfg(test)]
mod tests;

pub use arrange::{Arrangement, Edge, NodeId, Point, Rect, Route};
pub use boxes::{BOX_WIDTH, BlockBox, BoxLine, HEADING, LINE};

use super::{Folding, Gauge, Labels};
use crate::explain::Compiled;
use crate::explain::inlining::outcomes;
use crate::model::{IndexVec, InstId, LoopId};
use crate::words::code_view;
use arrange::{Node, arrange};
use fold::Nodes;

/// A browser takes seconds to draw more.
const MOST_NODES: usize = 2000;

pub struct FlowGraph {
    pub boxes: IndexVec<NodeId, BlockBox>,
    pub edges: Vec<Edge>,
    /// For each edge, how often it was taken, where the compiler's log tells.
    pub edge_labels: Vec<Option<String>>,
    pub arrangement: Arrangement,
    /// Of the widest count, in characters.
    pub count_width: usize,
    nodes: Nodes,
}

#[derive(Debug)]
pub struct TooLarge {
    pub nodes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Down,
    Up,
    Left,
    Right,
}

impl FlowGraph {
    /// Of one loop, or else of the whole compilation.
    pub fn new(compiled: Compiled, only: Option<LoopId>, folding: Folding, gauge: &Gauge) -> Result<Self, TooLarge> {
        let nodes = Nodes::new(compiled, only, folding);
        if nodes.groups.len() > MOST_NODES {
            return Err(TooLarge { nodes: nodes.groups.len() });
        }
        let boxes = boxes::write(compiled, &nodes, &Labels::of_whole(compiled), gauge);
        let edges = nodes.edges(compiled, gauge.event);
        let sizes = boxes.iter().map(|block| Node { height: block.height(), weight: block.weight }).collect();
        Ok(Self {
            arrangement: arrange(&sizes, &edges, BOX_WIDTH),
            edge_labels: edges.iter().map(|edge| edge_label(compiled, &nodes, edge)).collect(),
            count_width: boxes.iter().map(BlockBox::count_width).max().unwrap_or(0),
            boxes,
            edges,
            nodes,
        })
    }

    pub fn node_of(&self, compiled: Compiled, inst: InstId) -> Option<NodeId> {
        self.nodes.of_block[compiled.graph.block_of(inst)]
    }

    /// Whether an edge is a step of the hot path between warm blocks, or closes a loop on it.
    pub fn is_hot(&self, edge: usize) -> bool {
        let Edge { from, to, .. } = self.edges[edge];
        let route = &self.arrangement.routes[edge];
        let is_on_path = |node: NodeId| self.arrangement.is_on_hot_path[node] && !self.boxes[node].is_fold;
        let is_sampled = self.boxes[from].weight + self.boxes[to].weight > 0.0;
        is_sampled && is_on_path(from) && is_on_path(to) && (route.is_back || route.is_straight())
    }

    /// Down and up follow the edges, a straight one first. Left and right go to the nearest box on that side.
    pub fn neighbour(&self, node: NodeId, direction: Direction) -> Option<NodeId> {
        let rects = &self.arrangement.rects;
        let forward = || self.edges.iter().zip(&self.arrangement.routes).filter(|(_, route)| !route.is_back);
        let candidates: Vec<NodeId> = match direction {
            Direction::Down => forward().filter(|(edge, _)| edge.from == node).map(|(edge, _)| edge.to).collect(),
            Direction::Up => forward().filter(|(edge, _)| edge.to == node).map(|(edge, _)| edge.from).collect(),
            Direction::Left => rects.indices().filter(|&other| rects[other].left < rects[node].left).collect(),
            Direction::Right => rects.indices().filter(|&other| rects[other].left > rects[node].left).collect(),
        };
        let distance = |other: NodeId| {
            let across = (rects[other].left - rects[node].left).abs();
            let along = (rects[other].top - rects[node].top).abs();
            if matches!(direction, Direction::Down | Direction::Up) { [across, along] } else { [along, across] }
        };
        candidates.into_iter().min_by_key(|&other| distance(other).map(|pixels| pixels as u64))
    }
}

/// How often the branch at the end of a block went this way. Both ways can lead into one fold.
fn edge_label(compiled: Compiled, nodes: &Nodes, edge: &Edge) -> Option<String> {
    let group = &nodes.groups[edge.from];
    if group.is_fold {
        return None;
    }
    let block = &compiled.graph.blocks[group.blocks[0]];
    let outcomes = outcomes(compiled, block.last)?;
    let ways = [(block.target, outcomes.jumped), (block.next, outcomes.fell_through)];
    let along_edge = ways.into_iter().filter(|(way, _)| way.is_some_and(|way| nodes.of_block[way] == Some(edge.to)));
    Some(code_view::edge_count(along_edge.map(|(_, count)| count).fold(0, u64::saturating_add)))
}
