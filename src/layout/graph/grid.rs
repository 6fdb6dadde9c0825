//! A rank and a column for each node.
//!
//! A trace is a path that is drawn straight down. The first grows from the heaviest node along the heaviest edges, in
//! both directions, and takes the first column. The other nodes form shorter traces, each in the first column that has
//! room for it.

use super::arrange::Node;
use super::order::Order;
use super::{Edge, NodeId};
use crate::model::{IndexVec, descending, index_vec};
use std::collections::VecDeque;

pub struct Grid {
    pub ranks: IndexVec<NodeId, usize>,
    pub columns: IndexVec<NodeId, usize>,
    /// For each edge, whether it joins two neighbours of a trace.
    pub is_straight: Vec<bool>,
    pub is_on_hot_path: IndexVec<NodeId, bool>,
    pub rank_count: usize,
    pub column_count: usize,
}

impl Grid {
    pub fn new(nodes: &IndexVec<NodeId, Node>, edges: &[Edge], order: &Order) -> Self {
        let ranks = ranks(edges, order);
        let rank_count = ranks.iter().max().map_or(0, |last| last + 1);
        let mut tracer = Tracer {
            edges,
            order,
            ranks: &ranks,
            is_traced: index_vec![false; nodes.len()],
            is_straight: vec![false; edges.len()],
        };
        let mut seeds: Vec<NodeId> = nodes.indices().collect();
        seeds.sort_by_cached_key(|&seed| descending(nodes[seed].weight));

        let mut columns = index_vec![0; nodes.len()];
        let mut is_on_hot_path = index_vec![false; nodes.len()];
        // Per column and rank.
        let mut is_taken: Vec<Vec<bool>> = Vec::new();
        for seed in seeds {
            if tracer.is_traced[seed] {
                continue;
            }
            let is_hot_path = is_taken.is_empty();
            let trace = tracer.grow(seed, is_hot_path);
            let span = ranks[trace[0]]..=ranks[trace[trace.len() - 1]];
            let column =
                is_taken.iter().position(|column| !column[span.clone()].contains(&true)).unwrap_or(is_taken.len());
            if column == is_taken.len() {
                is_taken.push(vec![false; rank_count]);
            }
            is_taken[column][span].fill(true);
            for node in trace {
                columns[node] = column;
                is_on_hot_path[node] = is_hot_path;
            }
        }
        let is_straight = tracer.is_straight;
        Self { ranks, columns, is_straight, is_on_hot_path, rank_count, column_count: is_taken.len() }
    }
}

/// Each node stands below all that lead to it. One that nothing leads to stands just above the first that it leads to.
fn ranks(edges: &[Edge], order: &Order) -> IndexVec<NodeId, usize> {
    let mut ranks = index_vec![0; order.nodes.len()];
    for &node in &order.nodes {
        ranks[node] = order.entering[node].iter().map(|&edge| ranks[edges[edge].from] + 1).max().unwrap_or(0);
    }
    for &node in &order.nodes {
        if order.entering[node].is_empty() {
            ranks[node] = order.leaving[node].iter().map(|&edge| ranks[edges[edge].to] - 1).min().unwrap_or(0);
        }
    }
    ranks
}

struct Tracer<'a> {
    edges: &'a [Edge],
    order: &'a Order,
    ranks: &'a IndexVec<NodeId, usize>,
    is_traced: IndexVec<NodeId, bool>,
    is_straight: Vec<bool>,
}

impl Tracer<'_> {
    /// From the top down. Only the hot path may skip ranks, because a trace keeps its column free along the way.
    fn grow(&mut self, seed: NodeId, may_skip: bool) -> VecDeque<NodeId> {
        let order = self.order;
        let mut trace = VecDeque::from([seed]);
        self.is_traced[seed] = true;
        while let Some(below) = self.follow(&order.leaving[trace[trace.len() - 1]], |edge| edge.to, may_skip) {
            trace.push_back(below);
        }
        while let Some(above) = self.follow(&order.entering[trace[0]], |edge| edge.from, may_skip) {
            trace.push_front(above);
        }
        trace
    }

    /// Takes the first of the heaviest edges whose far end is free, and returns that end.
    fn follow(&mut self, choices: &[usize], far_end: fn(&Edge) -> NodeId, may_skip: bool) -> Option<NodeId> {
        let is_possible = |&index: &usize| {
            let edge = &self.edges[index];
            !self.is_traced[far_end(edge)] && (may_skip || self.ranks[edge.to] == self.ranks[edge.from] + 1)
        };
        let heavier = |&one: &usize, &other: &usize| self.edges[other].weight.total_cmp(&self.edges[one].weight);
        let chosen = choices.iter().copied().filter(is_possible).min_by(heavier)?;
        let node = far_end(&self.edges[chosen]);
        self.is_straight[chosen] = true;
        self.is_traced[node] = true;
        Some(node)
    }
}
