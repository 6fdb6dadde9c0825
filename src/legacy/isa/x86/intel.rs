//! Operands in Intel's syntax: `ymm0{k1}, YMMWORD PTR [rax+rbx*4+0x10]`.

use super::register;
use crate::legacy::isa::{Mem, Op, Operand, number, syntax};

/// Records address registers, masks and a stated size in `op`.
pub fn operands<'a>(text: &str, room: &'a mut [Operand], op: &mut Op) -> &'a mut [Operand] {
    let filled = room.iter_mut().zip(syntax::split(text));
    let count = filled.map(|(place, text)| *place = operand(unmasked(text, op), op).unwrap_or_default()).count();
    &mut room[..count]
}

/// Without AVX-512's `{k1}{z}` and `{1to16}`.
fn unmasked<'a>(text: &'a str, op: &mut Op) -> &'a str {
    let Some((text, braces)) = text.strip_suffix('}').and_then(|text| text.split_once('{')) else { return text };
    braces.split('{').filter_map(|part| register(part.trim_matches(['}', ' ']))).for_each(|mask| op.reads.add(mask.id));
    text.trim_ascii_end()
}

fn operand(text: &str, op: &mut Op) -> Option<Operand> {
    if let Some(reg) = register(text) {
        return Some(Operand::Reg(reg));
    }
    let Some((size, inside)) = text.split_once('[').or_else(|| text.split_once(':')) else {
        return number(text).map(Operand::Imm).or_else(|| register(text.strip_prefix("indirect ")?).map(Operand::Reg));
    };
    let size = size.split(' ').next().unwrap_or("");
    let sizes = ["byte", "word", "dword", "qword", "xmmword", "ymmword", "zmmword"];
    op.bytes = sizes.iter().position(|known| known.eq_ignore_ascii_case(size)).map_or(0, |power| 1 << power);
    let mut mem = Mem { scale: 1, ..Mem::default() };
    let mut sign = 1;
    for term in inside.trim_end_matches(']').split_inclusive(['+', '-']) {
        let value = term.trim_matches(['+', '-', ' ']);
        let (name, scale) = value.split_once('*').unwrap_or((value, ""));
        match register(name) {
            Some(reg) if scale.is_empty() && mem.base.is_none() => mem.base = Some(reg.id),
            Some(reg) => (mem.index, mem.scale) = (Some(reg.id), scale.parse().unwrap_or(1)),
            None => mem.offset = (number(value).unwrap_or(0) as i32).wrapping_mul(sign),
        }
        sign = if term.ends_with('-') { -1 } else { 1 };
    }
    op.address(mem);
    Some(Operand::Mem)
}
