//! The few facts about each instruction that tell a rule whether to look closer.
//!
//! Every rule passes over the whole profile. Outlines are a twentieth of the size of instructions and their
//! operations, so they stay in the cache.

use crate::legacy::isa::{Kind, Op, Operand, RegSet};
use crate::legacy::model::{Flow, Instruction};

#[derive(Clone, Copy)]
pub struct Outline {
    pub flow: Flow,
    pub kind: Kind,
    pub bytes: u8,
    pub loads: bool,
    pub stores: bool,
    pub writes_register: bool,
    pub reads_stack_pointer: bool,
    pub uses_vector: bool,
    /// Its first source is one.
    pub has_constant: bool,
    pub has_comment: bool,
    pub has_scope: bool,
}

impl Outline {
    pub fn of(instruction: &Instruction, op: &Op, stack: u8) -> Self {
        Self {
            flow: instruction.flow,
            kind: op.kind,
            bytes: op.bytes,
            loads: op.loads,
            stores: op.stores,
            writes_register: op.writes != RegSet::default(),
            reads_stack_pointer: op.reads.has(stack),
            uses_vector: op.reads.union(op.writes).meets(RegSet::VECTORS),
            has_constant: matches!(op.a, Operand::Imm(_)),
            has_comment: !instruction.comment.is_empty(),
            has_scope: instruction.scope.is_some(),
        }
    }

    pub fn is_store(&self) -> bool {
        (self.kind == Kind::Move) & self.stores
    }
}

/// The rows that pass a test, which should use `&` and `|`. Sixty-four are tested at a time, without a branch:
/// instructions follow no pattern, and a mispredicted branch costs more than the whole test.
pub fn rows_where(outlines: &[Outline], test: impl Fn(&Outline) -> bool) -> impl Iterator<Item = usize> {
    let (mut chunks, mut end, mut hits) = (outlines.chunks(64), 0, 0u64);
    std::iter::from_fn(move || {
        while hits == 0 {
            hits = chunks.next()?.iter().rfold(0, |hits, outline| hits << 1 | u64::from(test(outline)));
            end += 64;
        }
        let row = end - 64 + hits.trailing_zeros() as usize;
        hits &= hits - 1;
        Some(row)
    })
}
