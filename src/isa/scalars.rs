//! Packed instructions that work on one value.
//!
//! C2 has no scalar form for some operations, and uses the first lane of a vector:
//!
//! ```text
//! vmovsd    0x10(%rsi,%rcx,8),%xmm5          mov   v20.d[0], x9
//! vblendvpd %xmm6,%xmm6,%xmm5,%xmm7          cnt   v20.8b, v20.8b
//! vmaxpd    %xmm8,%xmm7,%xmm9                addv  b20, v20.8b
//! ```
//!
//! Only the origin of their inputs tells `Math.max` and `Long.bitCount` from a real vector.

use super::{Kind, Op, RegSet, Special};

/// Takes the vector width from those of a compilation's operations, in address order, that have only scalar inputs.
pub fn mark_scalars<'a>(ops: impl IntoIterator<Item = &'a mut Op>) {
    let mut scalars = RegSet::default();
    let mut vectors = RegSet::default();
    for op in ops {
        if op.special == Some(Special::MayBeScalar) && op.reads.meets(scalars) && !op.reads.meets(vectors) {
            op.vector = None;
        }
        let written = op.writes.and(RegSet::VECTORS);
        let is_copy = op.kind == Kind::Move && op.a.is_vector();
        let holds_vector = op.vector.is_some() || (is_copy && op.reads.meets(vectors));
        // Zero is as good a vector as a scalar, and a copy is what its source was.
        let holds_scalar = !holds_vector && op.a.imm().is_none() && (!is_copy || op.reads.meets(scalars));
        vectors = if holds_vector { vectors.union(written) } else { vectors.minus(written) };
        scalars = if holds_scalar { scalars.union(written) } else { scalars.minus(written) };
    }
}
