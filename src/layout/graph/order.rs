//! An order of nodes in which all edges but the backward ones point down.

use super::{Edge, NodeId};
use crate::model::{IndexVec, index_vec};

pub struct Order {
    pub nodes: Vec<NodeId>,
    /// For each edge: it was given as a back edge, or it closes a cycle that is no loop.
    pub is_back: Vec<bool>,
    /// The other edges, as indices, by the node that they leave and by the one that they enter.
    pub leaving: IndexVec<NodeId, Vec<usize>>,
    pub entering: IndexVec<NodeId, Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    Open,
    Done,
}

impl Order {
    /// The reverse of a depth-first postorder, from the nodes that nothing enters and then from the others.
    pub fn new(node_count: usize, edges: &[Edge]) -> Self {
        let mut is_back: Vec<bool> = edges.iter().map(|edge| edge.is_back).collect();
        let leaving = edges_by(node_count, edges, &is_back, |edge| edge.from);
        let entering = edges_by(node_count, edges, &is_back, |edge| edge.to);
        let mut roots: Vec<NodeId> = leaving.indices().collect();
        roots.sort_by_cached_key(|&node| !entering[node].is_empty());

        let mut visits: IndexVec<NodeId, Visit> = index_vec![Visit::NotYet; node_count];
        let mut nodes = Vec::with_capacity(node_count);
        for root in roots {
            if visits[root] != Visit::NotYet {
                continue;
            }
            visits[root] = Visit::Open;
            let mut path = vec![(root, leaving[root].iter())];
            while let Some((node, unvisited)) = path.last_mut() {
                let Some(&edge) = unvisited.next() else {
                    visits[*node] = Visit::Done;
                    nodes.push(*node);
                    path.pop();
                    continue;
                };
                let next = edges[edge].to;
                match visits[next] {
                    Visit::Open => is_back[edge] = true,
                    Visit::Done => {}
                    Visit::NotYet => {
                        visits[next] = Visit::Open;
                        path.push((next, leaving[next].iter()));
                    }
                }
            }
        }
        nodes.reverse();
        Self {
            nodes,
            leaving: edges_by(node_count, edges, &is_back, |edge| edge.from),
            entering: edges_by(node_count, edges, &is_back, |edge| edge.to),
            is_back,
        }
    }
}

fn edges_by(
    node_count: usize,
    edges: &[Edge],
    is_back: &[bool],
    end: impl Fn(&Edge) -> NodeId,
) -> IndexVec<NodeId, Vec<usize>> {
    let mut lists = index_vec![Vec::new(); node_count];
    for (index, edge) in edges.iter().enumerate() {
        if !is_back[index] {
            lists[end(edge)].push(index);
        }
    }
    lists
}
