//! Gives late samples to what they waited for.
//!
//! An interrupt is taken when the oldest unfinished instruction retires, and names the one after it:
//!
//! ```text
//!  0.1%   idiv %r9d        costs 70%
//! 70.0%   mov  %eax,%ecx
//! ```
//!
//! So each instruction's samples go to the one that ran before it. Where paths join, they are split by how often
//! each way in seems to be taken.

use crate::flow::Body;
use crate::isa::{Class, Kind, Special};
use crate::model::{BlockId, Flow, IndexVec, InstId, Share, index_vec};

/// The share of the time that each instruction took. `None` when the heat is not known in full.
pub fn costs(body: Body) -> Option<IndexVec<InstId, Share>> {
    let mut costs = index_vec![Share::NONE; body.ops.len()];
    for inst in body.code.ids() {
        let share = body.heat.main_share(&[inst])?;
        if share == Share::NONE {
            continue;
        }
        for (payer, part) in payers(body, inst) {
            costs[payer] += share.times(part);
        }
    }
    Some(costs)
}

/// Who caused the samples on an instruction, each with its part of them.
fn payers(body: Body, inst: InstId) -> Vec<(InstId, f64)> {
    let op = &body.ops[inst];
    // These run as many steps, and can be interrupted between them.
    if op.class == Class::Divide || op.kind == Kind::Fill || op.special == Some(Special::Scan) {
        return vec![(inst, 1.0)];
    }
    let ways: Vec<(InstId, f64)> = ways_in(body, inst);
    let all: f64 = ways.iter().map(|(_, plausibility)| plausibility).sum();
    if all > 0.0 {
        return ways.into_iter().map(|(from, plausibility)| (from, plausibility / all)).collect();
    }
    let payer = match ways[..] {
        [(only_way, _)] => Some(only_way),
        // JMH prints ten lines above a sample, so this is the method's entry. Its call is paid for with its return.
        [] if inst.index() == 0 => body.code.ids().find(|&exit| body.flow(exit) == Flow::Return),
        _ => None,
    };
    vec![(payer.unwrap_or(inst), 1.0)]
}

/// What can have run just before an instruction, each with its plausibility.
pub fn ways_in(body: Body, inst: InstId) -> Vec<(InstId, f64)> {
    body.graph.predecessors(inst).map(|from| (from, plausibility(body, from))).collect()
}

/// An instruction that takes dozens of cycles outweighs a plain one by about this much.
const SLOW: f64 = 20.0;
/// The heat of a way in is judged by this many of its last instructions.
const TAIL: usize = 6;

/// In proportion to the time that control spends in `from` on its way to the join.
fn plausibility(body: Body, from: InstId) -> f64 {
    let is_slow = matches!(body.ops[from].class, Class::Divide | Class::FloatDivide | Class::Other);
    let block = body.graph.block_of(from);
    let mut density = tail_density(body, block);
    if density == 0.0 && is_slow {
        // A short slow path has no samples of its own, since they all land on the join.
        density =
            body.graph.block_predecessors(block).map(|guard| tail_density(body, guard)).sum::<f64>().max(f64::EPSILON)
                / SLOW;
    }
    if is_slow || body.flow(from) == Flow::Call { density * SLOW } else { density }
}

fn tail_density(body: Body, block: BlockId) -> f64 {
    let tail = body.graph.blocks[block].insts().rev().take(TAIL);
    tail.clone().map(|inst| body.heat.main_weight(inst)).sum::<f64>() / tail.len() as f64
}
