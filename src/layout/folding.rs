//! Which instructions are too cold to show at first.

use crate::explain::Compiled;
use crate::flow::Loop;
use crate::isa::Kind;
use crate::model::{Coverage, EventId, IndexVec, InstId, index_vec};
use std::collections::BTreeSet;

/// An instruction is warm from this fraction of its compilation's heat.
const WARM: f64 = 0.004;
/// A loop keeps its ends and back edges from this fraction.
const WARM_LOOP: f64 = 0.01;
/// A warm inner loop of up to this many instructions is never folded.
const WHOLE_LOOP: usize = 120;
/// Samples land late, so the instructions before a warm one matter too.
const CONTEXT_BEFORE: usize = 3;

#[derive(Clone, Copy)]
pub struct Folding<'a> {
    pub is_enabled: bool,
    pub event: EventId,
    /// A fold that holds one of these addresses is open.
    pub opened: &'a BTreeSet<u64>,
}

impl Folding<'_> {
    pub(super) fn is_opened(&self, compiled: Compiled, first: InstId, last: InstId) -> bool {
        self.opened.range(compiled.code.address(first)..=compiled.code.address(last)).next().is_some()
    }

    /// For each instruction, whether it stays out of folds.
    pub(super) fn kept(&self, compiled: Compiled) -> IndexVec<InstId, bool> {
        let code = compiled.code;
        if !self.is_enabled {
            return index_vec![true; code.instructions.len()];
        }
        let weight = |inst| compiled.heat.weight(self.event, inst);
        let total: f64 = code.ids().map(weight).sum();
        // Where a blank does not mean cold, only padding is folded.
        if total <= 0.0 || compiled.heat.coverage() < Coverage::Printed {
            return code.ids().map(|inst| compiled.ops[inst].kind != Kind::Nop || weight(inst) > 0.0).collect();
        }
        // In a flat profile no instruction stands out, and all that are sampled like the others count as warm.
        let sampled = code.ids().filter(|&inst| weight(inst) > 0.0).count();
        let warm = (total * WARM).min(total / sampled as f64 / 2.0);
        let mut kept = index_vec![false; code.instructions.len()];
        for inst in code.ids().filter(|&inst| weight(inst) >= warm) {
            keep_with_context(compiled, inst, &mut kept);
        }
        for shape in &compiled.loops.all {
            if compiled.heat.weight_of(self.event, &shape.insts) >= total * WARM_LOOP {
                keep_outline(compiled, shape, &mut kept);
            }
        }
        kept
    }
}

fn keep_with_context(compiled: Compiled, inst: InstId, kept: &mut IndexVec<InstId, bool>) {
    kept[inst] = true;
    let before = std::iter::successors(compiled.graph.previous(inst), |&later| compiled.graph.previous(later));
    for earlier in before.take(CONTEXT_BEFORE).take_while(|&earlier| compiled.ops[earlier].kind != Kind::Nop) {
        kept[earlier] = true;
    }
    if let Some(next) = compiled.graph.next(inst) {
        kept[next] = true;
    }
}

/// A loop's ends and its backward jumps, or all of a short inner loop.
fn keep_outline(compiled: Compiled, shape: &Loop, kept: &mut IndexVec<InstId, bool>) {
    let is_kept_whole = !shape.has_children && shape.insts.len() <= WHOLE_LOOP;
    for (position, &inst) in shape.insts.iter().enumerate() {
        kept[inst] |= is_kept_whole || position == 0 || position + 1 == shape.insts.len();
        if let Some(target) = compiled.graph.target(inst)
            && target <= inst
            && compiled.loop_of(target).is_none_or(|id| Some(id) == compiled.loop_of(inst))
        {
            kept[inst] = true;
            kept[target] = true;
        }
    }
}
