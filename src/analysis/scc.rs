//! Cycles in a graph: Tarjan's strongly connected components, without recursion.

const UNSEEN: u32 = u32::MAX;
const OUTSIDE: u32 = u32::MAX - 1;

/// Keeps its tables between searches, so that a search costs only as much as its nodes.
pub struct Cycles {
    order: Vec<u32>,
}

impl Cycles {
    pub fn new(size: usize) -> Self {
        Self { order: vec![OUTSIDE; size] }
    }

    /// The components among `nodes` that hold a cycle, each ascending, ordered by their first node.
    /// Edges to other nodes are ignored.
    pub fn find<I: Iterator<Item = usize>>(
        &mut self,
        nodes: &[usize],
        successors: impl Fn(usize) -> I,
    ) -> Vec<Vec<usize>> {
        nodes.iter().for_each(|&node| self.order[node] = UNSEEN);
        let mut found = Vec::new();
        let mut open: Vec<usize> = Vec::with_capacity(nodes.len());
        // A node, how many of its edges have been followed, and the lowest place in `open` that it reaches.
        let mut path: Vec<[u32; 3]> = Vec::with_capacity(nodes.len());
        let order = &mut self.order[..];
        for &root in nodes {
            if order[root] != UNSEEN {
                continue;
            }
            let (mut node, mut followed, mut low) = (root, 0, 0);
            order[root] = 0;
            open.push(root);
            loop {
                followed += 1;
                match successors(node).nth(followed as usize - 1) {
                    Some(next) if order[next] == UNSEEN => {
                        path.push([node as u32, followed, low]);
                        (node, followed, low) = (next, 0, open.len() as u32);
                        order[node] = low;
                        open.push(node);
                    }
                    Some(next) => low = low.min(order[next]),
                    None => {
                        if low == order[node] {
                            let component = &mut open[low as usize..];
                            component.iter().for_each(|&member| order[member] = OUTSIDE);
                            if component.len() > 1 || successors(node).any(|next| next == node) {
                                component.sort();
                                found.push(component.to_vec());
                            }
                            open.truncate(low as usize);
                        }
                        let Some(caller) = path.pop() else { break };
                        (node, followed, low) = (caller[0] as usize, caller[1], caller[2].min(low));
                    }
                }
            }
        }
        found.sort_by_key(|component| component[0]);
        found
    }
}
