//! The path that most trips of a loop take, as far as its heat tells.

use crate::flow::{Body, Loop};
use crate::isa::Class;
use crate::model::{BlockId, InstId};
use rustc_hash::FxHashSet;

/// Conditional code counts as usually run if its instructions are this hot, against those of the block that guards it.
const USUALLY_RUN: f64 = 0.3;

/// From the header back to it. In a partly listed loop, from the first listed line to the jump above it.
pub fn hottest(body: Body, shape: &Loop) -> Option<Vec<InstId>> {
    let graph = body.graph;
    let header = graph.block_of(shape.header);
    let closes_trip = |block: BlockId| match shape.starts_at {
        Some(top) => body.code.instructions[graph.blocks[block].last].target() == Some(top),
        None => false,
    };
    let mut visited = FxHashSet::from_iter([header]);
    // Each block of the path, with the successors that are still to be tried.
    let mut path = vec![(header, by_preference(body, shape, header).into_iter())];
    while let Some((block, successors)) = path.last_mut() {
        let next = successors.next();
        if closes_trip(*block) || next == Some(header) {
            return Some(path.iter().flat_map(|(block, _)| graph.blocks[*block].insts()).collect());
        }
        match next {
            Some(next) if visited.insert(next) => path.push((next, by_preference(body, shape, next).into_iter())),
            Some(_) => {}
            None => drop(path.pop()),
        }
    }
    None
}

/// A block's successors within the loop, the likelier first.
fn by_preference(body: Body, shape: &Loop, block: BlockId) -> Vec<BlockId> {
    let mut successors: Vec<BlockId> =
        body.graph.blocks[block].successors().filter(|&next| shape.holds_block(next)).collect();
    let [next, target] = successors[..] else { return successors };
    // Where paths join, the heat is that of all of them, and says nothing about this edge.
    let is_arm = |block: BlockId| body.graph.block_predecessors(block).count() == 1;
    let is_usually_run = |arm: BlockId| density(body, arm) >= USUALLY_RUN * density(body, block);
    let prefers_target = match (is_arm(next), is_arm(target)) {
        (true, false) => !is_usually_run(next),
        (false, true) => density(body, target) > 0.0 && is_usually_run(target),
        _ => density(body, target) > density(body, next),
    };
    if prefers_target {
        successors.reverse();
    }
    successors
}

/// The weight per instruction. The samples of a division at the end of a block land on the join below it.
fn density(body: Body, block: BlockId) -> f64 {
    let block = &body.graph.blocks[block];
    let late = if body.ops[block.last].class == Class::Divide { body.graph.next(block.last) } else { None };
    let weight: f64 = block.insts().chain(late).map(|inst| body.heat.main_weight(inst)).sum();
    weight / block.insts().len() as f64
}
