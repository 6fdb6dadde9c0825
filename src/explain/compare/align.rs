//! Lines up two listings, so that addresses, register allocation and stack offsets are not differences.

use crate::explain::Compiled;
use crate::isa::{Kind, Operand};
use crate::model::{Annotation, InstId};
use rustc_hash::FxHasher;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::hash::{Hash, Hasher};
use std::ops::Range;

/// A 64-bit constant in this range is taken for an address.
const ADDRESSES: Range<i64> = 1 << 24..1 << 48;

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
    pub insts: [Option<InstId>; 2],
    pub difference: Difference,
}

/// Swapping the sides only swaps the result.
pub fn align(sides: [Compiled; 2]) -> Vec<Pair> {
    if !can_align(sides) {
        let rows = side_by_side(sides.map(|side| 0..side.ops.len()));
        return rows.map(|insts| Pair { insts, difference: Difference::Unaligned }).collect();
    }
    // Of several equally short edits, a diff picks one by the order of its inputs. So they go in by their content.
    let [first, second] = sides.map(Keyed::new);
    if first <= second {
        return diff([&first, &second]);
    }
    let mut pairs = diff([&second, &first]);
    for pair in &mut pairs {
        pair.insts.reverse();
    }
    pairs
}

/// Whether [`align`] would find no difference.
pub(super) fn is_same(sides: [Compiled; 2]) -> bool {
    let [first, second] = sides;
    can_align(sides)
        && first.ops.len() == second.ops.len()
        && first.code.ids().all(|inst| key(first, inst) == key(second, inst))
}

fn can_align(sides: [Compiled; 2]) -> bool {
    let [first, second] = sides.map(|side| side.code.arch);
    first == second || (first.is_x86() && second.is_x86())
}

#[derive(PartialEq, PartialOrd)]
struct Keyed {
    shapes: Vec<u64>,
    details: Vec<u64>,
    /// Where the main loop starts and ends.
    main_loop: Option<[usize; 2]>,
}

impl Keyed {
    fn new(compiled: Compiled) -> Self {
        let (shapes, details) = compiled.code.ids().map(|inst| key(compiled, inst)).unzip();
        let ends = |insts: &[InstId]| Some([insts.first()?.index(), insts.last()?.index() + 1]);
        Self { shapes, details, main_loop: compiled.main_loop().and_then(|main| ends(&main.shape.insts)) }
    }
}

fn diff(sides: [&Keyed; 2]) -> Vec<Pair> {
    let [first, second] = sides;
    // The main loops are lined up by themselves. One unrolled further then differs by a block of extra copies, and its
    // copies are not matched with the code around the other loop.
    let loops = match (first.main_loop, second.main_loop) {
        (Some(one), Some(other)) if first.shapes != second.shapes => [one, other],
        _ => [[0, 0]; 2],
    };
    let cuts = [0, 1].map(|side| [0, loops[side][0], loops[side][1], sides[side].shapes.len()]);
    let mut pairs = Vec::new();
    for part in 0..3 {
        let [old, new] = cuts.map(|cuts| cuts[part]..cuts[part + 1]);
        for step in capture_diff_slices(Algorithm::Myers, &first.shapes[old.clone()], &second.shapes[new.clone()]) {
            let (tag, left, right) = step.as_tag_tuple();
            let ranges = [old.start + left.start..old.start + left.end, new.start + right.start..new.start + right.end];
            for insts in side_by_side(ranges) {
                let difference = match insts.map(|inst| inst.map(InstId::index)) {
                    [Some(one), Some(other)]
                        if tag == DiffTag::Equal && first.details[one] == second.details[other] =>
                    {
                        Difference::Same
                    }
                    [Some(_), Some(_)] => Difference::Changed,
                    _ => Difference::OneSided,
                };
                pairs.push(Pair { insts, difference });
            }
        }
    }
    pairs
}

fn side_by_side(mut ranges: [Range<usize>; 2]) -> impl Iterator<Item = [Option<InstId>; 2]> {
    (0..ranges[0].len().max(ranges[1].len())).map(move |_| ranges.each_mut().map(|range| range.next().map(InstId::new)))
}

/// Hashes of what an instruction does, and of that with its constants.
pub(super) fn key(compiled: Compiled, inst: InstId) -> (u64, u64) {
    let op = &compiled.ops[inst];
    let mut hasher = FxHasher::default();
    (op.kind, op.cond, compiled.flow(inst) as u8, op.vector).hash(&mut hasher);
    if op.kind == Kind::Nop || op.kind == Kind::Control {
        return (hasher.finish(), 0);
    }
    // Disassemblers differ in their suffixes, so the mnemonic counts only where the kind says too little.
    if op.kind == Kind::Other {
        compiled.code.mnemonic(inst).trim_end_matches(['l', 'q']).hash(&mut hasher);
    }
    let class = |operand: Operand| (operand.imm().is_some(), operand == Operand::Mem, operand.is_vector());
    let is_on_stack =
        compiled.is_stack_pointer(op.mem.and_then(|mem| mem.base)) || compiled.is_stack_pointer(op.dst.reg());
    ([op.dst, op.a, op.b].map(class), is_on_stack, op.bytes).hash(&mut hasher);
    let shape = hasher.finish();
    if !is_on_stack && !holds_address(compiled, inst) {
        // The layout of a thread differs between JVMs.
        let in_object = op.mem.filter(|mem| mem.base.is_some() && mem.base != compiled.abi.thread);
        (op.a.imm(), op.b.imm(), in_object.map(|mem| (mem.offset, mem.scale))).hash(&mut hasher);
    }
    (shape, hasher.finish())
}

fn holds_address(compiled: Compiled, inst: InstId) -> bool {
    let op = &compiled.ops[inst];
    let is_relocation = |annotation: &Annotation| {
        matches!(
            annotation,
            Annotation::Class(_) | Annotation::Object(_) | Annotation::MethodData | Annotation::ConstantSection
        )
    };
    compiled.annotations(inst).iter().any(is_relocation)
        || (op.kind == Kind::Move && op.bytes == 8 && op.a.imm().is_some_and(|value| ADDRESSES.contains(&value)))
}
