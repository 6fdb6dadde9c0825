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
        // A node, its edges not yet followed, and the lowest place in `open` that it reaches.
        let mut path: Vec<(usize, I, u32)> = Vec::with_capacity(nodes.len());
        for &root in nodes {
            let mut entering = Some(root).filter(|&root| self.order[root] == UNSEEN);
            loop {
                if let Some(node) = entering.take() {
                    self.order[node] = open.len() as u32;
                    path.push((node, successors(node), open.len() as u32));
                    open.push(node);
                }
                let Some((node, edges, low)) = path.last_mut() else { break };
                match edges.next() {
                    Some(next) if self.order[next] == UNSEEN => entering = Some(next),
                    Some(next) => *low = (*low).min(self.order[next]),
                    None => {
                        let (node, low) = (*node, *low);
                        path.pop();
                        if low == self.order[node] {
                            let component = &mut open[low as usize..];
                            component.iter().for_each(|&member| self.order[member] = OUTSIDE);
                            if component.len() > 1 || successors(node).any(|next| next == node) {
                                component.sort();
                                found.push(component.to_vec());
                            }
                            open.truncate(low as usize);
                        } else if let Some(caller) = path.last_mut() {
                            caller.2 = caller.2.min(low);
                        }
                    }
                }
            }
        }
        found.sort_by_key(|component| component[0]);
        found
    }
}
