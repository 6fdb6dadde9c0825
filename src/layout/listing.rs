//! Rows with their arrows and jump labels.

use super::arrows::{self, Arrow, ArrowKind};
use super::{Labels, Row};
use crate::explain::Compiled;
use crate::model::{EventId, IndexVec, InstId, LoopId, index_vec};

/// A loop's arrow is drawn as hot from this fraction of the rows' heat.
const HOT_LOOP: f64 = 0.2;
/// C2 puts a few moves above a loop's header, and the back edge goes to the first of them.
const TOP_OF_LOOP: usize = 6;

#[derive(Debug)]
pub struct ListingLayout {
    pub rows: Vec<Row>,
    pub arrows: Vec<Arrow>,
    pub lanes: usize,
    pub labels: Labels,
    /// The instructions that the rows show or hide, ascending.
    pub insts: Vec<InstId>,
    /// The row of each of them.
    rows_of_insts: Vec<usize>,
}

impl ListingLayout {
    pub fn new(compiled: Compiled, rows: Vec<Row>, event: EventId) -> Self {
        let mut insts = Vec::with_capacity(rows.len());
        let mut rows_of_insts = Vec::with_capacity(rows.len());
        for (number, row) in rows.iter().enumerate() {
            insts.extend(row.insts());
            rows_of_insts.resize(insts.len(), number);
        }
        let labels = Labels::new(compiled, &insts);
        let mut layout = Self { rows, arrows: Vec::new(), lanes: 0, labels, insts, rows_of_insts };
        layout.arrows = layout.jumps(compiled, event);
        layout.lanes = arrows::pack(&mut layout.arrows);
        layout
    }

    /// The row that shows or hides an instruction.
    pub fn row_of(&self, inst: InstId) -> Option<usize> {
        Some(self.rows_of_insts[self.insts.binary_search(&inst).ok()?])
    }

    pub fn gutter_width(&self) -> f64 {
        arrows::gutter_width(self.lanes)
    }

    /// An arrow for each jump that is shown and whose target has a row.
    fn jumps(&self, compiled: Compiled, event: EventId) -> Vec<Arrow> {
        let total = compiled.heat.weight_of(event, &self.insts);
        let mut own_weights: IndexVec<LoopId, f64> = index_vec![0.0; compiled.loops.all.len()];
        for &inst in &self.insts {
            if let Some(id) = compiled.loop_of(inst) {
                own_weights[id] += compiled.heat.weight(event, inst);
            }
        }
        let mut arrows = Vec::new();
        for (from, row) in self.rows.iter().enumerate() {
            let Row::Instruction(jump) = *row else { continue };
            let Some(target) = compiled.graph.target(jump) else { continue };
            let Some(to) = self.row_of(target) else { continue };
            let kind = match loop_closed_by(compiled, jump, target) {
                Some(id) if total > 0.0 && own_weights[id] >= total * HOT_LOOP => ArrowKind::Hot,
                Some(_) => ArrowKind::Loop,
                None => ArrowKind::Quiet,
            };
            arrows.push(Arrow { jump, from, to, kind, lane: None });
        }
        arrows
    }
}

/// The loop that a jump closes: a backward jump to near the top of the innermost loop that holds both ends.
/// A cold block that rejoins in the middle also jumps backward, and closes nothing.
fn loop_closed_by(compiled: Compiled, jump: InstId, target: InstId) -> Option<LoopId> {
    if target > jump {
        return None;
    }
    let mut around = std::iter::successors(compiled.loop_of(jump), |&id| compiled.loops[id].parent);
    let id = around.find(|&id| compiled.loops[id].holds(target))?;
    let shape = &compiled.loops[id];
    let goes_to_top = target == shape.header || shape.insts.iter().take(TOP_OF_LOOP).any(|&inst| inst == target);
    let ends_outer_loop = shape.has_children && shape.insts.last() == Some(&jump);
    if (goes_to_top || ends_outer_loop) && !shape.is_open() { Some(id) } else { None }
}
