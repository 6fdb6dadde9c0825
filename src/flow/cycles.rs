//! The cycles in a part of a graph: Tarjan's strongly connected components, without recursion.

use index_vec::Idx;

/// The components of ascending `nodes` that hold a cycle. Each is ascending, and so are their first nodes.
/// An edge to any other node is ignored.
pub fn cycles<Node: Idx, Edges: Iterator<Item = Node>>(
    nodes: &[Node],
    successors: impl Fn(Node) -> Edges,
) -> Vec<Vec<Node>> {
    let edges_from = |place: usize| successors(nodes[place]).filter_map(|next| nodes.binary_search(&next).ok());
    let mut states = vec![State::Unseen; nodes.len()];
    let mut open: Vec<usize> = Vec::new();
    let mut cycles: Vec<Vec<Node>> = Vec::new();
    let mut path = Vec::new();
    for root in 0..nodes.len() {
        let mut entering = if states[root] == State::Unseen { Some(root) } else { None };
        loop {
            if let Some(place) = entering.take() {
                states[place] = State::Open(open.len());
                path.push(Visit {
                    depth: open.len(),
                    lowest: open.len(),
                    is_on_cycle: false,
                    edges: edges_from(place),
                });
                open.push(place);
            }
            let Some(visit) = path.last_mut() else { break };
            if let Some(next) = visit.edges.next() {
                match states[next] {
                    State::Unseen => entering = Some(next),
                    State::Open(depth) => visit.reaches(depth),
                    State::Closed => {}
                }
                continue;
            }
            let Visit { depth, lowest, is_on_cycle, .. } = *visit;
            path.pop();
            if let Some(caller) = path.last_mut()
                && lowest < depth
            {
                caller.reaches(lowest);
                continue;
            }
            for &place in &open[depth..] {
                states[place] = State::Closed;
            }
            if is_on_cycle {
                open[depth..].sort_unstable();
                cycles.push(open[depth..].iter().map(|&place| nodes[place]).collect());
            }
            open.truncate(depth);
        }
    }
    cycles.sort_by_cached_key(|cycle| cycle[0]);
    cycles
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// Its component is not finished. The number is its depth in the stack of such nodes.
    Open(usize),
    Closed,
}

/// A node on the path of the search.
struct Visit<Edges> {
    depth: usize,
    /// The least depth of an open node that it leads to.
    lowest: usize,
    is_on_cycle: bool,
    edges: Edges,
}

impl<Edges> Visit<Edges> {
    fn reaches(&mut self, depth: usize) {
        self.lowest = self.lowest.min(depth);
        self.is_on_cycle = true;
    }
}

#[cfg(test)]
mod tests {
    use super::cycles;
    use crate::model::BlockId;

    fn find(size: usize, edges: &[(usize, usize)]) -> Vec<Vec<usize>> {
        let nodes: Vec<BlockId> = (0..size).map(BlockId::new).collect();
        let successors =
            |node: BlockId| edges.iter().filter(move |edge| edge.0 == node.index()).map(|edge| BlockId::new(edge.1));
        cycles(&nodes, successors).iter().map(|cycle| cycle.iter().map(|node| node.index()).collect()).collect()
    }

    #[test]
    fn finds_rings_and_self_loops_but_no_chains() {
        let edges = [(0, 3), (3, 1), (1, 2), (2, 3), (2, 4), (4, 5), (5, 5), (6, 4), (6, 9), (9, 6)];
        assert_eq!(find(7, &edges), [vec![1, 2, 3], vec![5]]);
    }
}
