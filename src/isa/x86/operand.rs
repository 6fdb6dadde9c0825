//! x86-64 operands, in AT&T and Intel syntax.

use crate::isa::{Mem, Op, Operand, Reg, number};

pub fn register(name: &str) -> Option<Reg> {
    register_in(name.as_bytes())
}

fn register_in(name: &[u8]) -> Option<Reg> {
    let legacy = |name: &[u8]| {
        let name: [u8; 2] = name.try_into().ok()?;
        [*b"ax", *b"cx", *b"dx", *b"bx", *b"sp", *b"bp", *b"si", *b"di"]
            .iter()
            .position(|&known| known == name)
            .map(|id| id as u8)
    };
    let numbered = |digits: &[u8]| match *digits {
        [one @ b'0'..=b'9'] => Some(one - b'0'),
        [ten @ b'1'..=b'3', one @ b'0'..=b'9'] => Some((ten - b'0') * 10 + one - b'0').filter(|&n| n < 32),
        _ => None,
    };
    let extended = |digits: &[u8]| numbered(digits).filter(|&n| n >= 8);
    let (id, bytes) = match name {
        [b'r', rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => match rest {
            [digits @ .., b'd'] => (extended(digits)?, 4),
            [digits @ .., b'w'] => (extended(digits)?, 2),
            [digits @ .., b'b' | b'l'] => (extended(digits)?, 1),
            digits => (extended(digits)?, 8),
        },
        [b'r', rest @ ..] => (legacy(rest)?, 8),
        [b'e', rest @ ..] => (legacy(rest)?, 4),
        [width @ b'x'..=b'z', b'm', b'm', digits @ ..] => (32 + numbered(digits)?, 16 << (width - b'x')),
        [b'k', digit @ b'0'..=b'7'] => (64 + digit - b'0', 8),
        [first, b'l' | b'h'] => (legacy(&[*first, b'x'])?, 1),
        [first, second, b'l'] => (legacy(&[*first, *second]).filter(|&id| id >= 4)?, 1),
        other => (legacy(other)?, 2),
    };
    Some(Reg { id, bytes })
}

/// Reads one operand, and records its address registers, mask and stated size in `op`.
pub fn parse(text: &str, att: bool, op: &mut Op) -> Operand {
    let mut text = text;
    if text.ends_with('}') {
        // AVX-512's `{%k1}{z}` and `{1to16}`.
        let mut parts = text.split('{');
        text = parts.next().unwrap_or("").trim_ascii_end();
        parts.filter_map(|part| register(part.trim_matches(['%', '}', ' ']))).for_each(|mask| op.reads.add(mask.id));
    }
    let operand = if att { att_operand(text.strip_prefix('*').unwrap_or(text), op) } else { intel_operand(text, op) };
    operand.unwrap_or_default()
}

fn att_operand(text: &str, op: &mut Op) -> Option<Operand> {
    if text.starts_with('$') {
        return number(text).map(Operand::Imm);
    }
    if let Some(reg) = text.strip_prefix('%').and_then(register) {
        return Some(Operand::Reg(reg));
    }
    let text = if text.starts_with('%') { text.get(4..).filter(|_| text.as_bytes()[3] == b':')? } else { text };
    let open = text.bytes().position(|byte| byte == b'(').unwrap_or(text.len());
    let mut mem = Mem { scale: 1, offset: if open == 0 { 0 } else { number(&text[..open])? as i32 }, ..Mem::default() };
    let mut parts = text.as_bytes()[open..].split(|byte| b"(,)".contains(byte)).skip(1).map(<[u8]>::trim_ascii);
    let mut next_register = || Some(register_in(parts.next()?.get(1..)?)?.id);
    (mem.base, mem.index) = (next_register(), next_register());
    if let Some(&[scale @ b'1'..=b'8']) = parts.next() {
        mem.scale = scale - b'0';
    }
    op.address(mem);
    Some(Operand::Mem)
}

fn intel_operand(text: &str, op: &mut Op) -> Option<Operand> {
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
