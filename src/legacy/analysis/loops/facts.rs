//! What the instructions of a loop add up to.

use super::{Chain, Loop, chains};
use crate::legacy::analysis::code::Code;
use crate::legacy::analysis::{Idiom, IdiomKind};
use crate::legacy::isa::Kind;
use crate::legacy::model::Flow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Plain,
    /// JMH's loop around the benchmark method.
    Measurement,
    /// C2's wrapper that polls for a safepoint between runs of a counted loop. It is not in the source.
    StripMining,
}

/// Counts are of instructions, over all paths and inner loops.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub role: Role,
    pub step: Option<i64>,
    /// As [`Op::vector_bits`](crate::legacy::isa::Op::vector_bits).
    pub vector_bits: u16,
    pub vector_instructions: usize,
    /// Without stack traffic and polls.
    pub loads: usize,
    pub stores: usize,
    pub calls: usize,
    pub stack_accesses: usize,
    /// Conditional branches with both outcomes inside the loop.
    pub forks: Vec<usize>,
    /// Conditional branches that leave the loop.
    pub exits: usize,
    /// Indexes the study's idioms.
    pub idioms: Vec<usize>,
    pub chains: Vec<Chain>,
}

/// What one row adds to each loop around it.
#[derive(Clone, Copy, Default)]
struct Work {
    is_stack_access: bool,
    loads: bool,
    stores: bool,
    vector_bits: u16,
}

impl Work {
    fn of(code: Code, row: usize, is_overhead: bool) -> Self {
        let op = &code.ops[row];
        if code.is_stack_access(row) || matches!(op.kind, Kind::Push | Kind::Pop) {
            Self { is_stack_access: op.kind != Kind::Fence, ..Self::default() }
        } else if is_overhead {
            Self { stores: op.stores, ..Self::default() }
        } else {
            Self { loads: op.loads, stores: op.stores, vector_bits: op.vector_bits, is_stack_access: false }
        }
    }
}

pub fn gather(code: Code, loops: &mut [Loop], loop_at: &[Option<u32>], idioms: &[Idiom]) {
    // Rows whose memory access or vector register is the JVM's business, and not the program's.
    let mut overhead = vec![false; code.ops.len()];
    let mut anchored: Vec<(usize, usize)> =
        idioms.iter().enumerate().map(|(index, idiom)| (idiom.anchor, index)).collect();
    anchored.sort();
    for idiom in idioms.iter().filter(|idiom| matches!(idiom.kind, IdiomKind::SafepointPoll | IdiomKind::Zeroing)) {
        idiom.rows.iter().for_each(|&row| overhead[row] = true);
    }
    let work: Vec<Work> = (0..code.ops.len()).map(|row| Work::of(code, row, overhead[row])).collect();
    let mut last_loop = vec![usize::MAX; code.ops.len()];
    for (index, found) in loops.iter_mut().enumerate() {
        found.rows.iter().for_each(|&row| last_loop[row] = index);
        let holds = |row: usize| last_loop[row] == index;
        let is_own = |row: usize| loop_at[row] == Some(index as u32);
        let near = &anchored[anchored.partition_point(|entry| entry.0 < found.rows[0])..];
        let near = near.iter().take_while(|entry| Some(&entry.0) <= found.rows.last());
        let mut facts =
            Facts { idioms: near.filter(|entry| holds(entry.0)).map(|entry| entry.1).collect(), ..Facts::default() };
        for &row in &found.rows {
            let work = work[row];
            facts.stack_accesses += usize::from(work.is_stack_access);
            facts.loads += usize::from(work.loads);
            facts.stores += usize::from(work.stores);
            facts.vector_bits = facts.vector_bits.max(work.vector_bits);
            facts.vector_instructions += usize::from(work.vector_bits > 0);
            facts.calls += usize::from(code.flow(row) == Flow::Call);
            if code.flow(row) == Flow::Branch {
                facts.exits += usize::from(!code.graph.stays_within(row, holds));
                facts.forks.extend((is_own(row) && code.graph.stays_within(row, is_own)).then_some(row));
            }
        }
        let has_own = |kind| facts.idioms.iter().any(|&at| idioms[at].kind == kind && is_own(idioms[at].anchor));
        let computes =
            |row: usize| (code.ops[row].loads || code.ops[row].stores) && !overhead[row] && !code.is_stack_access(row);
        let own = || found.rows.iter().copied().filter(|&row| is_own(row));
        let clamps = || own().any(|row| code.ops[row].kind == Kind::Select);
        if has_own(IdiomKind::Harness) {
            facts.role = Role::Measurement;
        } else if found.has_children && has_own(IdiomKind::SafepointPoll) && clamps() && !own().any(computes) {
            facts.role = Role::StripMining;
        }
        // Part of an open loop is not listed, so nothing is known about what it carries.
        if found.starts_at.is_none()
            && facts.role != Role::StripMining
            && !(found.has_children && facts.role == Role::Measurement)
        {
            let carried = chains::carried(code, found);
            (facts.step, facts.chains) = (carried.step, if found.has_children { Vec::new() } else { carried.chains });
        }
        found.facts = facts;
    }
}
