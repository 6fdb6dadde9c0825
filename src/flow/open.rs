//! Loops whose top JMH did not print.
//!
//! A region starts ten lines above its first sample, so it can start inside a loop. The code then jumps back
//! to just above the first line. No cycle is listed, and these are kept apart from the loops that are.

use super::{Body, Loop, Loops};
use crate::model::{Annotation, BlockId};
use rustc_hash::FxHashSet;

/// How far above the first listed line the jump may land, in bytes.
const REACH: u64 = 512;
/// Jumps that land farther up are added until the loop holds this part of the heat that all of them would bring.
const ENOUGH_HEAT: f64 = 0.9;

pub fn find(body: Body, closed: &Loops) -> Vec<Loop> {
    let blocks: Vec<BlockId> = body.graph.blocks.indices().collect();
    let adjoins = |&block: &BlockId, _: &BlockId| body.code.instructions[body.graph.blocks[block].last].adjoins_next;
    blocks.chunk_by(adjoins).filter_map(|run| loop_in(body, run, closed)).collect()
}

/// `run` is a stretch of code without a gap.
fn loop_in(body: Body, run: &[BlockId], closed: &Loops) -> Option<Loop> {
    let graph = body.graph;
    let header = run[0];
    let top = body.code.address(graph.blocks[header].first);
    let mut latches: Vec<(u64, BlockId)> =
        run.iter().filter_map(|&block| Some((distance_above(body, block, top)?, block))).collect();
    if latches.is_empty() {
        return None;
    }
    latches.sort_unstable();

    // The nearest landing closes the innermost loop. Each farther one brings in more blocks.
    let mut unreached: FxHashSet<BlockId> = run.iter().copied().collect();
    let reached = take_reachable(header, &mut unreached, |block| graph.blocks[block].successors());
    let mut free: FxHashSet<BlockId> = reached.into_iter().collect();
    let mut stages: Vec<(u64, Vec<BlockId>)> = Vec::new();
    for (distance, latch) in latches {
        stages.push((distance, take_reachable(latch, &mut free, |block| graph.block_predecessors(block))));
    }
    stages.retain(|(_, blocks)| !blocks.is_empty());

    let most: f64 = stages.iter().map(|(_, blocks)| weight(body, blocks)).sum();
    let mut distance = stages.first()?.0;
    let mut blocks = Vec::new();
    let mut gathered = 0.0;
    for (next_distance, more) in stages {
        if next_distance > distance && gathered >= ENOUGH_HEAT * most {
            break;
        }
        distance = next_distance;
        gathered += weight(body, &more);
        blocks.extend(more);
    }
    blocks.sort_unstable();

    let own: Vec<BlockId> = blocks.iter().copied().filter(|&block| closed.innermost(block).is_none()).collect();
    let is_hot = weight(body, &own) * 2.0 >= gathered && gathered * 2.0 >= weight(body, run);
    if is_hot { Some(Loop { starts_at: Some(top - distance), ..Loop::new(graph, header, blocks) }) } else { None }
}

/// How many bytes above `top` a block jumps to, if that is near and not listed.
fn distance_above(body: Body, block: BlockId, top: u64) -> Option<u64> {
    let block = &body.graph.blocks[block];
    let distance = top.checked_sub(body.code.instructions[block.last].target()?)?;
    let goes_to_jvm =
        body.annotations(block.last).iter().any(|annotation| matches!(annotation, Annotation::RuntimeCall(_)));
    if block.target.is_none() && (1..=REACH).contains(&distance) && !goes_to_jvm { Some(distance) } else { None }
}

fn weight(body: Body, blocks: &[BlockId]) -> f64 {
    let insts = blocks.iter().flat_map(|&block| body.graph.blocks[block].insts());
    insts.map(|inst| body.heat.main_weight(inst)).sum()
}

/// Removes from `free` the blocks that can be reached from `start` within it, and returns them.
fn take_reachable<Neighbours: Iterator<Item = BlockId>>(
    start: BlockId,
    free: &mut FxHashSet<BlockId>,
    neighbours: impl Fn(BlockId) -> Neighbours,
) -> Vec<BlockId> {
    let mut taken = Vec::new();
    let mut pending = vec![start];
    while let Some(block) = pending.pop() {
        if free.remove(&block) {
            taken.push(block);
            pending.extend(neighbours(block));
        }
    }
    taken
}
