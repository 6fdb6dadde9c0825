//! The rows of a listing: instructions, loop headings, labels, and folds over cold code.

use super::Folding;
use crate::explain::Compiled;
use crate::explain::compare::Pair;
use crate::isa::Kind;
use crate::model::{InstId, LoopId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// A fold takes a row itself, so it must save some.
const SHORTEST_FOLD: usize = 4;
const SHORTEST_PADDING_FOLD: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Instruction(InstId),
    /// The heading above a loop's first instruction.
    Loop(LoopId),
    /// An instruction's label.
    Label(InstId),
    /// A frame of an instruction's printed scope. The innermost has depth 0.
    Frame {
        inst: InstId,
        depth: usize,
    },
    /// Never empty.
    Fold(Vec<InstId>),
    /// Code that JMH did not print, between this instruction and the one before it.
    Gap(InstId),
    /// Indexes the notes.
    Note(usize),
    /// Beside a row that only the other side of a comparison has.
    Blank,
}

impl Row {
    /// The instructions that it shows or hides.
    pub fn insts(&self) -> &[InstId] {
        match self {
            Self::Instruction(inst) => std::slice::from_ref(inst),
            Self::Fold(insts) => insts,
            _ => &[],
        }
    }
}

pub struct RowOptions<'a> {
    pub folding: Folding<'a>,
    pub shows_frames: bool,
    /// Each note's index, and the instruction that it stands below.
    pub notes: &'a [(usize, InstId)],
}

pub fn listing_rows(compiled: Compiled, options: &RowOptions) -> Vec<Row> {
    let code = compiled.code;
    let mut kept = options.folding.kept(compiled);
    let mut notes: FxHashMap<InstId, Vec<Row>> = FxHashMap::default();
    for &(index, inst) in options.notes {
        kept[inst] = true;
        notes.entry(inst).or_default().push(Row::Note(index));
    }
    let mut headings = loop_headings(compiled);
    let insts: Vec<InstId> = code.ids().collect();
    let mut rows = Vec::with_capacity(insts.len());
    for run in insts.chunk_by(|&inst, &next| code.instructions[inst].adjoins_next && kept[inst] == kept[next]) {
        let first = run[0];
        if first.index() > 0 && !code.instructions[first - 1].adjoins_next {
            rows.push(Row::Gap(first));
        }
        if !kept[first] && is_folded(compiled, run, options.folding) {
            rows.push(Row::Fold(run.to_vec()));
            continue;
        }
        for &inst in run {
            if !code.label(inst).is_empty() {
                rows.push(Row::Label(inst));
            }
            rows.extend(headings.remove(&inst).unwrap_or_default());
            rows.push(Row::Instruction(inst));
            if options.shows_frames {
                let depths = 0..code.frames(code.instructions[inst].scope).count();
                rows.extend(depths.map(|depth| Row::Frame { inst, depth }));
            }
            rows.extend(notes.remove(&inst).unwrap_or_default());
        }
    }
    rows
}

fn is_folded(compiled: Compiled, cold_run: &[InstId], folding: Folding) -> bool {
    let is_padding = cold_run.iter().all(|&inst| compiled.ops[inst].kind == Kind::Nop);
    let shortest = if is_padding { SHORTEST_PADDING_FOLD } else { SHORTEST_FOLD };
    cold_run.len() >= shortest && !folding.is_opened(compiled, cold_run[0], cold_run[cold_run.len() - 1])
}

/// By the instruction that they stand above, the outer loop's first.
fn loop_headings(compiled: Compiled) -> FxHashMap<InstId, Vec<Row>> {
    let mut loops: Vec<LoopId> = compiled.loops.all.indices().collect();
    loops.sort_by_cached_key(|&id| Reverse(compiled.loops[id].insts.len()));
    let mut headings: FxHashMap<InstId, Vec<Row>> = FxHashMap::default();
    for id in loops {
        headings.entry(compiled.loops[id].insts[0]).or_default().push(Row::Loop(id));
    }
    headings
}

/// The two columns of a comparison, and for each row of them its pair of instructions.
pub fn side_rows(sides: [Option<Compiled>; 2], pairs: &[Pair]) -> ([Vec<Row>; 2], Vec<Option<Pair>>) {
    let mut columns = [Vec::new(), Vec::new()];
    let mut paired = Vec::new();
    for pair in pairs {
        let headings = [0, 1].map(|side| loop_starting_at(sides[side]?, pair.insts[side]?));
        if headings.iter().any(Option::is_some) {
            for (column, heading) in columns.iter_mut().zip(headings) {
                column.push(heading.map_or(Row::Blank, Row::Loop));
            }
            paired.push(None);
        }
        for (column, inst) in columns.iter_mut().zip(pair.insts) {
            column.push(inst.map_or(Row::Blank, Row::Instruction));
        }
        paired.push(Some(*pair));
    }
    (columns, paired)
}

fn loop_starting_at(compiled: Compiled, inst: InstId) -> Option<LoopId> {
    let id = compiled.loop_of(inst)?;
    if compiled.loops[id].insts[0] == inst { Some(id) } else { None }
}
