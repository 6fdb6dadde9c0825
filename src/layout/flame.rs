//! The rectangles of a flame graph.

use crate::explain::inlining::{Inlined, InlinedId};
use crate::model::{IndexVec, index_vec};

/// Narrower rectangles are left out.
const NARROWEST: f64 = 0.002;

/// One rectangle, in fractions of the whole width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flame {
    pub id: InlinedId,
    pub left: f64,
    pub width: f64,
}

/// Those that are wide enough, level by level. The hottest child is leftmost.
pub fn flames(tree: &IndexVec<InlinedId, Inlined>) -> Vec<Flame> {
    let whole: f64 = tree.iter().map(|inlined| inlined.own).sum();
    let mut order: Vec<InlinedId> = tree.indices().filter(|&id| tree[id].total >= whole * NARROWEST).collect();
    order.sort_by(|&one, &other| {
        tree[one].depth.cmp(&tree[other].depth).then(tree[other].total.total_cmp(&tree[one].total))
    });
    let mut next_root = 0.0;
    let mut next_child: IndexVec<InlinedId, f64> = index_vec![0.0; tree.len()];
    let mut flames = Vec::with_capacity(order.len());
    for id in order {
        let free = tree[id].parent.map_or(&mut next_root, |parent| &mut next_child[parent]);
        let flame = Flame { id, left: *free, width: tree[id].total / whole };
        *free += flame.width;
        next_child[id] = flame.left;
        flames.push(flame);
    }
    flames
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn children_lie_within_their_parent() {
        let inlined = |parent: Option<usize>, total, own| Inlined {
            method: String::new(),
            parent: parent.map(InlinedId::new),
            depth: usize::from(parent.is_some()),
            total,
            own,
            insts: Vec::new(),
        };
        let tree = index_vec![
            inlined(None, 25.0, 12.5),
            inlined(Some(0), 12.5, 12.5),
            inlined(None, 75.0, 0.0),
            inlined(Some(2), 25.0, 25.0),
            inlined(Some(2), 50.0, 50.0),
        ];
        let placed: Vec<_> = flames(&tree).iter().map(|flame| (flame.id.index(), flame.left, flame.width)).collect();
        assert_eq!(placed, [(2, 0.0, 0.75), (0, 0.75, 0.25), (4, 0.0, 0.5), (3, 0.5, 0.25), (1, 0.75, 0.125)]);
    }
}
