//! Lines up two listings, so that addresses, register allocation and stack offsets are not differences.

use crate::legacy::analysis::Study;
use crate::legacy::isa::{self, Kind, Op, Operand};
use rustc_hash::FxHasher;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::hash::{Hash, Hasher};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    Same,
    /// The same operation with another constant or offset, or another instruction in its place.
    Changed,
    OneSided,
    /// The instruction sets differ, so the rows only stand next to each other.
    Unaligned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub rows: [Option<usize>; 2],
    pub difference: Difference,
}

/// Each side is a study and one of its listings.
pub fn align(sides: [(&Study, usize); 2]) -> Vec<Pair> {
    let rows = sides.map(|(study, listing)| &study.profile.listings[listing].rows[..]);
    let mut pairs = Vec::new();
    let mut push = |ranges: [Range<usize>; 2], judge: &dyn Fn(usize, usize) -> Difference| {
        for step in 0..ranges[0].len().max(ranges[1].len()) {
            let at = [0, 1].map(|side| Some(ranges[side].start + step).filter(|at| ranges[side].contains(at)));
            let difference = at[0].zip(at[1]).map_or(Difference::OneSided, |(a, b)| judge(a, b));
            pairs.push(Pair { rows: [0, 1].map(|side| at[side].map(|at| rows[side][at])), difference });
        }
    };
    let [first, second] = sides.map(|(study, _)| study.profile.arch);
    if first != second && !(first.is_x86() && second.is_x86()) {
        push(rows.map(|rows| 0..rows.len()), &|_, _| Difference::Unaligned);
        pairs.iter_mut().for_each(|pair| pair.difference = Difference::Unaligned);
        return pairs;
    }
    let keys =
        [0, 1].map(|side| rows[side].iter().map(|&row| key(sides[side].0, row)).unzip::<_, _, Vec<u64>, Vec<u64>>());
    // The main loops are lined up by themselves. One unrolled further then differs by a block of extra copies,
    // and its copies are not matched with the code around the other loop.
    let loops = [0, 1].map(|side| main_loop(sides[side].0, rows[side]));
    let cuts = [0, 1].map(|side| match (&loops[side], &loops[1 - side]) {
        (Some(found), Some(_)) if keys[0].0 != keys[1].0 => [0, found.start, found.end, rows[side].len()],
        _ => [0, 0, 0, rows[side].len()],
    });
    for part in 0..3 {
        let [a, b] = [0, 1].map(|side| cuts[side][part]..cuts[side][part + 1]);
        for step in capture_diff_slices(Algorithm::Myers, &keys[0].0[a.clone()], &keys[1].0[b.clone()]) {
            let (tag, old, new) = step.as_tag_tuple();
            let judge = |x: usize, y: usize| {
                if tag == DiffTag::Equal && keys[0].1[x] == keys[1].1[y] {
                    Difference::Same
                } else {
                    Difference::Changed
                }
            };
            push([a.start + old.start..a.start + old.end, b.start + new.start..b.start + new.end], &judge);
        }
    }
    pairs
}

fn main_loop(study: &Study, rows: &[usize]) -> Option<Range<usize>> {
    let place = |row: &usize| rows.binary_search(row).ok();
    study
        .ranked_loops()
        .into_iter()
        .map(|index| &study.loops[index].rows)
        .find_map(|found| Some(place(found.first()?)?..place(found.last()?)? + 1))
}

/// What an instruction does, and then with which constants.
fn key(study: &Study, row: usize) -> (u64, u64) {
    let (profile, op) = (&study.profile, &study.ops[row]);
    let (stack, thread) = (isa::stack_register(profile.arch), isa::thread_register(profile.arch));
    let mut hasher = FxHasher::default();
    (op.kind as u8, op.cond as u8, profile.code[row].flow as u8, op.vector_bits).hash(&mut hasher);
    if op.kind == Kind::Nop || op.kind == Kind::Control {
        return (hasher.finish(), 0);
    }
    // Disassemblers differ in their suffixes, so the mnemonic counts only where the kind says too little.
    if op.kind == Kind::Other {
        profile.mnemonic(row).trim_end_matches(['l', 'q']).hash(&mut hasher);
    }
    let class = |operand: Operand| (matches!(operand, Operand::Imm(_)), operand == Operand::Mem, operand.is_vector());
    let on_stack = op.mem.is_some_and(|mem| mem.base == Some(stack)) || op.dst.reg() == Some(stack);
    ([op.dst, op.a, op.b].map(class), on_stack, op.bytes).hash(&mut hasher);
    let shape = hasher.finish();
    if !on_stack && !holds_address(profile.comment(row), op) {
        let offset =
            op.mem.filter(|mem| mem.base.is_some_and(|base| base != thread)).map(|mem| (mem.offset, mem.scale));
        (op.a.imm(), op.b.imm(), offset).hash(&mut hasher);
    }
    (shape, hasher.finish())
}

fn holds_address(comment: &str, op: &Op) -> bool {
    let is_relocated = ["{metadata", "{oop", "_word}"].iter().any(|mark| comment.contains(mark));
    is_relocated
        || (op.kind == Kind::Move
            && op.bytes == 8
            && op.a.imm().is_some_and(|value| (1 << 24..1 << 48).contains(&value)))
}
