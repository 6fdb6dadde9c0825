//! Places for boxes of one width, and routes for the edges between them.

use super::grid::Grid;
use super::order::Order;
use super::route;
use crate::model::IndexVec;

index_vec::define_index_type! {
    /// A box of the graph.
    pub struct NodeId = u32;
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub height: f64,
    pub weight: f64,
}

/// Of equally heavy edges, the earlier is drawn straight.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub weight: f64,
    /// It is known to close a loop.
    pub is_back: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn overlaps(self, other: Rect) -> bool {
        let is_level = self.top < other.top + other.height && other.top < self.top + self.height;
        is_level && self.left < other.left + other.width && other.left < self.left + self.width
    }
}

#[derive(Clone, Debug)]
pub struct Route {
    /// From the bottom of one box to the top of the other, in right angles.
    pub points: Vec<Point>,
    pub is_back: bool,
}

impl Route {
    pub fn is_straight(&self) -> bool {
        self.points.len() == 2
    }

    pub fn crosses(&self, area: Rect) -> bool {
        let segment = |ends: &[Point]| Rect {
            left: ends[0].x.min(ends[1].x),
            top: ends[0].y.min(ends[1].y),
            width: (ends[0].x - ends[1].x).abs(),
            height: (ends[0].y - ends[1].y).abs(),
        };
        self.points.windows(2).any(|ends| segment(ends).overlaps(area))
    }
}

pub struct Arrangement {
    pub rects: IndexVec<NodeId, Rect>,
    /// One for each edge.
    pub routes: Vec<Route>,
    pub is_on_hot_path: IndexVec<NodeId, bool>,
    pub width: f64,
    pub height: f64,
}

pub fn arrange(nodes: &IndexVec<NodeId, Node>, edges: &[Edge], node_width: f64) -> Arrangement {
    let order = Order::new(nodes.len(), edges);
    let grid = Grid::new(nodes, edges, &order);
    route::draw(nodes, edges, &order.is_back, grid, node_width)
}
