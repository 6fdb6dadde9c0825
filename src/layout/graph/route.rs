//! Turns a grid into coordinates. Edges run only in the room between cells, so none crosses a box.
//!
//! ```text
//!          gutter 0   column 0   gutter 1   column 1
//! channel 0    ┌─────────┐
//! rank 0       │     [header]
//! channel 1    │         │ └─────────────────┐
//! rank 1       │         │                 [cold]
//! channel 2    │         │ ┌─────────────────┘
//! rank 2       │      [latch]
//! channel 3    └───────┘
//! ```
//!
//! An edge leaves its box at the bottom, runs along a channel, along a gutter if its target is not in the next rank,
//! along the channel above the target, and enters at the top. Gutters and channels widen to hold their lanes.

use super::arrange::Node;
use super::grid::Grid;
use super::{Arrangement, Edge, NodeId, Point, Rect, Route};
use crate::model::IndexVec;
use rustc_hash::FxHashMap;

const LANE: f64 = 8.0;
/// Between a box and the nearest lane. Below a box, it holds the label of an edge.
const CLEARANCE: f64 = 18.0;
/// How far from the middle of a box edges enter it, and leave it. These differ, so that the two never overlap.
const ENTRY: f64 = 16.0;
const EXIT: f64 = 48.0;

/// The pieces of edges that run along one gutter or channel. Those that have the same key merge.
#[derive(Clone)]
struct Lanes<Key> {
    /// Each key's extent, and then its lane.
    extents: FxHashMap<Key, (f64, f64)>,
    lanes: FxHashMap<Key, usize>,
    count: usize,
}

impl<Key: Copy + Ord + std::hash::Hash> Lanes<Key> {
    fn new() -> Self {
        Self { extents: FxHashMap::default(), lanes: FxHashMap::default(), count: 0 }
    }

    fn add(&mut self, key: Key, one_end: f64, other_end: f64) {
        let (start, end) = self.extents.entry(key).or_insert((one_end, one_end));
        *start = start.min(one_end).min(other_end);
        *end = end.max(one_end).max(other_end);
    }

    /// The shortest get the first lanes, so that inner loops lie nearest their boxes.
    fn pack(&mut self) {
        let mut pieces: Vec<(Key, (f64, f64))> = self.extents.drain().collect();
        pieces.sort_by_cached_key(|&(key, (start, end))| ((end - start) as u64, key));
        let mut taken: Vec<Vec<(f64, f64)>> = Vec::new();
        for (key, (start, end)) in pieces {
            let is_free = |lane: &Vec<(f64, f64)>| lane.iter().all(|&(from, to)| to < start || end < from);
            let lane = taken.iter().position(is_free).unwrap_or(taken.len());
            if lane == taken.len() {
                taken.push(Vec::new());
            }
            taken[lane].push((start, end));
            self.lanes.insert(key, lane);
        }
        self.count = taken.len();
    }

    fn offset(&self, key: Key) -> f64 {
        self.lanes[&key] as f64 * LANE
    }

    fn breadth(&self) -> f64 {
        self.count as f64 * LANE
    }
}

/// The room left of a column. Forward edges keep to its left side, and back edges to its right. Keys are targets.
#[derive(Clone)]
struct Gutter {
    forward: Lanes<NodeId>,
    backward: Lanes<NodeId>,
}

/// A piece of an edge in a channel. Edges that come from one gutter's lane to one box share their last piece.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Piece {
    First { edge: usize },
    Last { to: NodeId, lane_x: u64 },
}

/// Where the vertical pieces of an edge that is not straight are.
#[derive(Clone, Copy)]
struct Verticals {
    exit: f64,
    /// `None` for an edge to the next rank.
    lane: Option<f64>,
    entry: f64,
}

struct Router<'a> {
    edges: &'a [Edge],
    is_back: &'a [bool],
    grid: &'a Grid,
    node_width: f64,
}

pub fn draw(
    nodes: &IndexVec<NodeId, Node>,
    edges: &[Edge],
    is_back: &[bool],
    grid: Grid,
    node_width: f64,
) -> Arrangement {
    let router = Router { edges, is_back, grid: &grid, node_width };
    let gutters = router.gutters();
    let gutter_breadths: Vec<f64> =
        gutters.iter().map(|gutter| gutter.forward.breadth() + gutter.backward.breadth()).collect();
    let across = Axis::new(&gutter_breadths, &vec![node_width; grid.column_count]);
    let verticals = router.verticals(&gutters, &across);

    let channels = router.channels(&verticals);
    let mut rank_heights = vec![0.0f64; grid.rank_count];
    for (id, node) in nodes.iter_enumerated() {
        rank_heights[grid.ranks[id]] = rank_heights[grid.ranks[id]].max(node.height);
    }
    let down = Axis::new(&channels.iter().map(Lanes::breadth).collect::<Vec<_>>(), &rank_heights);

    let place = |(id, node): (NodeId, &Node)| Rect {
        left: across.cells[grid.columns[id]],
        top: down.cells[grid.ranks[id]],
        width: node_width,
        height: node.height,
    };
    let rects: IndexVec<NodeId, Rect> = nodes.iter_enumerated().map(place).collect();
    let routes = (0..edges.len()).map(|edge| router.route(edge, verticals[edge], &rects, &channels, &down)).collect();
    Arrangement { rects, routes, is_on_hot_path: grid.is_on_hot_path, width: across.length, height: down.length }
}

/// Cells in a line, with room for lanes before, between and after them.
struct Axis {
    /// Where the lanes of each room start, and where each cell does.
    rooms: Vec<f64>,
    cells: Vec<f64>,
    length: f64,
}

impl Axis {
    fn new(room_breadths: &[f64], cell_sizes: &[f64]) -> Self {
        let mut axis = Self { rooms: Vec::new(), cells: Vec::new(), length: 0.0 };
        for (index, breadth) in room_breadths.iter().enumerate() {
            axis.rooms.push(axis.length + CLEARANCE);
            axis.length += CLEARANCE + (breadth - LANE).max(0.0) + CLEARANCE;
            if let Some(size) = cell_sizes.get(index) {
                axis.cells.push(axis.length);
                axis.length += size;
            }
        }
        axis
    }
}

impl Router<'_> {
    /// The channels that an edge starts and ends in.
    fn channels_of(&self, edge: usize) -> (usize, usize) {
        (self.grid.ranks[self.edges[edge].from] + 1, self.grid.ranks[self.edges[edge].to])
    }

    /// Back edges run left of both their boxes. Forward edges run right of the one that is further left.
    fn gutter_of(&self, edge: usize) -> Option<usize> {
        let (first, last) = self.channels_of(edge);
        if self.grid.is_straight[edge] || first == last {
            return None;
        }
        let Edge { from, to, .. } = self.edges[edge];
        Some(self.grid.columns[from].min(self.grid.columns[to]) + usize::from(!self.is_back[edge]))
    }

    fn gutters(&self) -> Vec<Gutter> {
        let mut gutters = vec![Gutter { forward: Lanes::new(), backward: Lanes::new() }; self.grid.column_count + 1];
        for edge in 0..self.edges.len() {
            let Some(index) = self.gutter_of(edge) else { continue };
            let lanes = if self.is_back[edge] { &mut gutters[index].backward } else { &mut gutters[index].forward };
            let (first, last) = self.channels_of(edge);
            lanes.add(self.edges[edge].to, first as f64, last as f64);
        }
        for gutter in &mut gutters {
            gutter.forward.pack();
            gutter.backward.pack();
        }
        gutters
    }

    fn verticals(&self, gutters: &[Gutter], across: &Axis) -> Vec<Option<Verticals>> {
        let middle = |node: NodeId| across.cells[self.grid.columns[node]] + self.node_width / 2.0;
        let towards = |x: f64, from: f64| if x < from { -1.0 } else { 1.0 };
        let mut exits_so_far: FxHashMap<NodeId, f64> = FxHashMap::default();
        let mut verticals = vec![None; self.edges.len()];
        for (edge, &Edge { from, to, .. }) in self.edges.iter().enumerate() {
            if self.grid.is_straight[edge] {
                continue;
            }
            let lane = self.gutter_of(edge).map(|index| {
                let Gutter { forward, backward } = &gutters[index];
                let offset = if self.is_back[edge] {
                    forward.breadth() + backward.breadth() - LANE - backward.offset(to)
                } else {
                    forward.offset(to)
                };
                across.rooms[index] + offset
            });
            let earlier_exits = exits_so_far.entry(from).or_default();
            let distance = (EXIT + *earlier_exits * LANE).min(self.node_width / 2.0 - LANE);
            *earlier_exits += 1.0;
            let exit = middle(from) + distance * towards(lane.unwrap_or(middle(to)), middle(from));
            let entry = middle(to) + ENTRY * towards(lane.unwrap_or(exit), middle(to));
            verticals[edge] = Some(Verticals { exit, lane, entry });
        }
        verticals
    }

    fn channels(&self, verticals: &[Option<Verticals>]) -> Vec<Lanes<Piece>> {
        let mut channels = vec![Lanes::new(); self.grid.rank_count + 1];
        for (edge, verticals) in verticals.iter().enumerate() {
            let Some(Verticals { exit, lane, entry }) = *verticals else { continue };
            let (first, last) = self.channels_of(edge);
            channels[first].add(Piece::First { edge }, exit, lane.unwrap_or(entry));
            if let Some(lane) = lane {
                channels[last].add(Piece::Last { to: self.edges[edge].to, lane_x: lane as u64 }, lane, entry);
            }
        }
        for channel in &mut channels {
            channel.pack();
        }
        channels
    }

    fn route(
        &self,
        edge: usize,
        verticals: Option<Verticals>,
        rects: &IndexVec<NodeId, Rect>,
        channels: &[Lanes<Piece>],
        down: &Axis,
    ) -> Route {
        let Edge { from, to, .. } = self.edges[edge];
        let (start, end) = (rects[from].top + rects[from].height, rects[to].top);
        let middle = rects[from].left + self.node_width / 2.0;
        let (first, last) = self.channels_of(edge);
        let level = |channel: usize, piece: Piece| down.rooms[channel] + channels[channel].offset(piece);
        let corners = match verticals {
            None => vec![(middle, start), (middle, end)],
            Some(Verticals { exit, lane: None, entry }) => {
                let across = level(first, Piece::First { edge });
                vec![(exit, start), (exit, across), (entry, across), (entry, end)]
            }
            Some(Verticals { exit, lane: Some(lane), entry }) => {
                let out = level(first, Piece::First { edge });
                let back_in = level(last, Piece::Last { to, lane_x: lane as u64 });
                vec![(exit, start), (exit, out), (lane, out), (lane, back_in), (entry, back_in), (entry, end)]
            }
        };
        Route { points: corners.into_iter().map(|(x, y)| Point { x, y }).collect(), is_back: self.is_back[edge] }
    }
}
