//! Cycles in a graph: Tarjan's strongly connected components, without recursion.

const UNSEEN: u32 = u32::MAX;
const OUTSIDE: u32 = u32::MAX - 1;

/// Keeps its table between searches, so that a search costs only as much as its nodes.
pub struct Components {
    /// Per node, its place among the open ones.
    order: Vec<u32>,
}

impl Components {
    pub fn new(size: usize) -> Self {
        Self { order: vec![OUTSIDE; size] }
    }

    /// Makes a node part of the searches, until one of them reaches it. Edges to other nodes are ignored.
    pub fn admit(&mut self, node: usize) {
        self.order[node] = UNSEEN;
    }

    /// The components that hold a cycle and can be reached from `roots`, each ascending, ordered by their first node.
    pub fn find<I: Iterator<Item = usize>>(
        &mut self,
        roots: impl ExactSizeIterator<Item = usize>,
        successors: impl Fn(usize) -> I,
    ) -> Vec<Vec<usize>> {
        let (order, size) = (&mut self.order[..], roots.len());
        let mut found = Vec::new();
        let mut open: Vec<usize> = Vec::with_capacity(size);
        // A node, the lowest place in `open` that it reaches, and the edges that are still to be followed.
        let mut path: Vec<(u32, u32, I)> = Vec::with_capacity(size);
        for root in roots {
            if order[root] != UNSEEN {
                continue;
            }
            let (mut node, mut low, mut edges) = (root, 0, successors(root));
            order[root] = 0;
            open.push(root);
            loop {
                match edges.next() {
                    Some(next) if order[next] == UNSEEN => {
                        path.push((node as u32, low, edges));
                        (node, low, edges) = (next, open.len() as u32, successors(next));
                        order[node] = low;
                        open.push(node);
                    }
                    // An edge to the node itself is a cycle that the size of the component does not show.
                    Some(next) if next == node => open.push(node),
                    Some(next) => low = low.min(order[next]),
                    None => {
                        if low == order[node] {
                            order[node] = OUTSIDE;
                            if open.len() > low as usize + 1 {
                                let mut component = open[low as usize..].to_vec();
                                component.iter().for_each(|&member| order[member] = OUTSIDE);
                                component.sort();
                                component.dedup();
                                found.push(component);
                            }
                            open.truncate(low as usize);
                        }
                        let Some(caller) = path.pop() else { break };
                        (node, low, edges) = (caller.0 as usize, caller.1.min(low), caller.2);
                    }
                }
            }
        }
        found.sort_by_key(|component| component[0]);
        found
    }
}
