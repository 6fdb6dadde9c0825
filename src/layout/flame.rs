//! A flame graph: the stacks of a profile, merged by method, as rectangles.

use crate::explain::Analysis;
use crate::explain::ledger::CauseKind;
use crate::model::{Frame, FrameKind, IndexVec, StackId, descending, index_vec};
use rustc_hash::FxHashMap;

/// Narrower rectangles are left out.
const NARROWEST: f64 = 0.002;

index_vec::define_index_type! {
    pub struct FlameId = u32;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    /// The roots are where the samples fell, and their children are their callers.
    pub is_inverted: bool,
    /// Only the user's frames, and the calls that leave them.
    pub is_folded: bool,
}

#[derive(Clone, Debug)]
pub struct Flame {
    /// The first of the frames that it merges.
    pub frame: Frame,
    pub is_own: bool,
    pub parent: Option<FlameId>,
    depth: usize,
    pub total: f64,
    /// Without its children.
    pub own: f64,
    /// The line of the ledger that most of it is in.
    pub kind: Option<CauseKind>,
    /// Widest first.
    children: Vec<FlameId>,
}

/// One rectangle, in fractions of the whole width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub id: FlameId,
    pub depth: usize,
    pub left: f64,
    pub width: f64,
}

#[derive(Default)]
pub struct FlameGraph {
    /// A parent comes before its children.
    pub flames: IndexVec<FlameId, Flame>,
    roots: Vec<FlameId>,
}

impl FlameGraph {
    pub fn new(analysis: &Analysis, shape: Shape) -> Self {
        let (stacks, exits) = (analysis.stacks(), &analysis.calls().exits);
        let is_own = |stack: StackId| exits[stack].is_some_and(|exit| exit.line == stack);
        let is_shown = |&stack: &StackId| {
            !shape.is_folded
                || stacks.nodes[stack].0.is_none()
                || is_own(stack)
                || exits[stack].is_some_and(|exit| exit.next == Some(stack))
        };
        let mut numbers: FxHashMap<(&str, FrameKind), usize> = FxHashMap::default();
        let methods: IndexVec<_, usize> = stacks
            .frames
            .iter_enumerated()
            .map(|(id, frame)| *numbers.entry((&frame.method, frame.kind)).or_insert(id.index()))
            .collect();

        let mut graph = Self::default();
        let mut known: FxHashMap<(Option<FlameId>, usize), FlameId> = FxHashMap::default();
        let mut child = |parent: Option<FlameId>, stack: StackId| {
            let new = || graph.add(parent, stacks.top(stack), is_own(stack));
            Some(*known.entry((parent, methods[stacks.nodes[stack].1])).or_insert_with(new))
        };
        let tips: IndexVec<StackId, Option<FlameId>> = if shape.is_inverted {
            let mut tips = index_vec![None; stacks.nodes.len()];
            for sample in &stacks.samples {
                tips[sample.stack] =
                    tips[sample.stack].or_else(|| stacks.callers(sample.stack).filter(is_shown).fold(None, &mut child));
            }
            tips
        } else {
            stacks.scan(None, |&parent, stack| if is_shown(&stack) { child(parent, stack) } else { parent })
        };
        graph.weigh(
            analysis.sample_kinds().filter_map(|(sample, kind)| Some((tips[sample.stack]?, sample.weight, kind))),
        );
        graph
    }

    fn add(&mut self, parent: Option<FlameId>, frame: &Frame, is_own: bool) -> FlameId {
        let depth = parent.map_or(0, |parent| self.flames[parent].depth + 1);
        let id = self.flames.push(Flame {
            frame: frame.clone(),
            is_own,
            parent,
            depth,
            total: 0.0,
            own: 0.0,
            kind: None,
            children: Vec::new(),
        });
        parent.map_or(&mut self.roots, |parent| &mut self.flames[parent].children).push(id);
        id
    }

    fn weigh(&mut self, samples: impl Iterator<Item = (FlameId, f64, Option<CauseKind>)>) {
        let add = |kinds: &mut Vec<(Option<CauseKind>, f64)>, kind, weight| match kinds
            .iter_mut()
            .find(|own| own.0 == kind)
        {
            Some(own) => own.1 += weight,
            None => kinds.push((kind, weight)),
        };
        let mut kinds: IndexVec<FlameId, Vec<_>> = index_vec![Vec::new(); self.flames.len()];
        for (id, weight, kind) in samples {
            self.flames[id].own += weight;
            add(&mut kinds[id], kind, weight);
        }
        for id in self.flames.indices().rev() {
            let (own, flame) = (std::mem::take(&mut kinds[id]), &mut self.flames[id]);
            flame.total = own.iter().map(|(_, weight)| weight).sum();
            flame.kind = own.iter().max_by(|one, other| one.1.total_cmp(&other.1)).and_then(|largest| largest.0);
            if let Some(parent) = flame.parent {
                own.into_iter().for_each(|(kind, weight)| add(&mut kinds[parent], kind, weight));
            }
        }
        let totals: IndexVec<FlameId, f64> = self.flames.iter().map(|flame| flame.total).collect();
        for siblings in self.flames.iter_mut().map(|flame| &mut flame.children).chain([&mut self.roots]) {
            siblings.sort_by_cached_key(|&own| descending(totals[own]));
        }
    }

    /// From a flame to its root.
    pub fn ancestry(&self, id: FlameId) -> impl Iterator<Item = FlameId> {
        std::iter::successors(Some(id), |&id| self.flames[id].parent)
    }

    /// Those that are wide enough, each before its children. A flame that is zoomed to fills the width, as do those above it.
    pub fn rectangles(&self, zoom: Option<FlameId>) -> Vec<Rectangle> {
        let whole = zoom.map_or_else(
            || self.roots.iter().map(|&root| self.flames[root].total).sum(),
            |zoom| self.flames[zoom].total,
        );
        let place = |id: FlameId, left, width| Rectangle { id, depth: self.flames[id].depth, left, width };
        let mut placed: Vec<Rectangle> =
            zoom.into_iter().flat_map(|zoom| self.ancestry(zoom)).map(|id| place(id, 0.0, 1.0)).collect();
        placed.reverse();
        let mut pending = vec![(&zoom.map_or(&self.roots, |zoom| &self.flames[zoom].children)[..], 0.0)];
        while let Some((siblings, left)) = pending.pop() {
            let Some((&id, others)) = siblings.split_first() else { continue };
            let width = self.flames[id].total / whole;
            if width >= NARROWEST {
                placed.push(place(id, left, width));
                pending.extend([(others, left + width), (&self.flames[id].children[..], left)]);
            }
        }
        placed
    }

    /// The weight under the flames that are wanted. One below another counts once.
    pub fn weight_where(&self, is_wanted: impl Fn(&Flame) -> bool) -> f64 {
        let (mut pending, mut weight) = (self.roots.clone(), 0.0);
        while let Some(flame) = pending.pop().map(|id| &self.flames[id]) {
            if is_wanted(flame) { weight += flame.total } else { pending.extend(&flame.children) }
        }
        weight
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STACKS: &str =
        "a.B.run:1;java.util.List.sort;java.util.TimSort.merge 50\na.B.run:2;java.util.List.sort 25\na.B.run:3 25";

    fn placed(shape: Shape, zoom: Option<usize>) -> Vec<String> {
        let graph = FlameGraph::new(&crate::explain::testing::of_stacks(STACKS, ""), shape);
        let line = |own: Rectangle| {
            format!("{} {} {:.2}", crate::model::short_method(&graph.flames[own.id].frame.method), own.left, own.width)
        };
        graph.rectangles(zoom.map(FlameId::new)).into_iter().map(line).collect()
    }

    #[test]
    fn lines_merge_and_children_lie_within_their_parent() {
        assert_eq!(placed(Shape::default(), None), ["B::run 0 1.00", "List::sort 0 0.75", "TimSort::merge 0 0.50"]);
        assert_eq!(placed(Shape::default(), Some(1)), ["B::run 0 1.00", "List::sort 0 1.00", "TimSort::merge 0 0.67"]);
    }

    #[test]
    fn it_folds_to_the_users_calls_and_turns_upside_down() {
        assert_eq!(placed(Shape { is_folded: true, ..Shape::default() }, None), ["B::run 0 1.00", "List::sort 0 0.75"]);
        let inverted = placed(Shape { is_inverted: true, ..Shape::default() }, None);
        assert_eq!(inverted[..3], ["TimSort::merge 0 0.50", "List::sort 0 0.50", "B::run 0 0.50"]);
        assert_eq!(inverted[3..], ["List::sort 0.5 0.25", "B::run 0.5 0.25", "B::run 0.75 0.25"]);
    }
}
