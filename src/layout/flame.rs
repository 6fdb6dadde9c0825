//! The rectangles of a flame graph.

use crate::legacy::analysis::inlining::Node;

/// Narrower rectangles are left out.
const NARROWEST: f64 = 0.002;

/// For each node that is wide enough: its index, left edge and width, as fractions of the whole.
/// The hottest child is leftmost.
pub fn flame(nodes: &[Node]) -> Vec<(usize, f64, f64)> {
    let whole: f64 = nodes.iter().filter(|node| node.parent.is_none()).map(|node| node.total).sum();
    let mut order: Vec<usize> = (0..nodes.len()).filter(|&at| nodes[at].total >= whole * NARROWEST).collect();
    order.sort_by(|&a, &b| nodes[a].depth.cmp(&nodes[b].depth).then(nodes[b].total.total_cmp(&nodes[a].total)));
    // Where each node's next child goes; the last entry is for the roots.
    let mut free = vec![0.0; nodes.len() + 1];
    let place = |at: usize| {
        let (parent, width) = (nodes[at].parent.unwrap_or(nodes.len()), nodes[at].total / whole);
        free[at] = free[parent];
        free[parent] += width;
        (at, free[at], width)
    };
    order.into_iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn children_lie_within_their_parent() {
        let node = |parent: Option<usize>, total| Node {
            method: "",
            parent,
            depth: usize::from(parent.is_some()),
            total,
            own: 0.0,
            hottest_row: 0,
        };
        let nodes = [node(None, 25.0), node(Some(0), 12.5), node(None, 75.0), node(Some(2), 25.0), node(Some(2), 50.0)];
        assert_eq!(flame(&nodes), [(2, 0.0, 0.75), (0, 0.75, 0.25), (4, 0.0, 0.5), (3, 0.5, 0.25), (1, 0.75, 0.125)]);
    }
}
