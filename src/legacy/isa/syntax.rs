//! The spelling of operands, as far as it is common to the instruction sets.

use crate::legacy::model::{Arch, digits};

/// Whether a word is an x86 prefix, which belongs to the mnemonic after it.
pub fn is_prefix(word: &str) -> bool {
    matches!(
        word,
        "lock"
            | "rep"
            | "repz"
            | "repe"
            | "repnz"
            | "repne"
            | "data16"
            | "data32"
            | "addr32"
            | "notrack"
            | "bnd"
            | "cs"
            | "{evex}"
            | "{vex}"
    ) || word.starts_with("rex")
}

pub(super) fn without_prefixes(mnemonic: &str) -> &str {
    mnemonic.bytes().rposition(|byte| byte == b' ').map_or(mnemonic, |space| &mnemonic[space + 1..])
}

/// `16`, `-0x10`, `$0x10`, `#16` or `10h`.
pub fn number(text: &str) -> Option<i64> {
    number_in(text.strip_prefix(['$', '#']).unwrap_or(text).as_bytes())
}

pub(super) fn number_in(text: &[u8]) -> Option<i64> {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let value = match unsigned {
        [b'0', b'x', rest @ ..] => digits::hex(rest)?,
        [b'0'..=b'9', .., b'h'] => digits::hex(&unsigned[..unsigned.len() - 1])?,
        _ => digits::decimal(unsigned)?,
    } as i64;
    Some(if unsigned.len() < text.len() { value.wrapping_neg() } else { value })
}

pub(super) fn last_number(operands: &str) -> Option<i64> {
    number(operands.rsplit([' ', ',']).next()?)
}

/// Splits at the commas that are outside brackets.
pub(super) fn split(operands: &str) -> impl Iterator<Item = &str> {
    const DEPTH: [i8; 256] = {
        let mut change = [0; 256];
        (change[b'(' as usize], change[b'[' as usize], change[b'{' as usize]) = (1, 1, 1);
        (change[b')' as usize], change[b']' as usize], change[b'}' as usize]) = (-1, -1, -1);
        change
    };
    let (bytes, mut start) = (operands.as_bytes(), 0);
    std::iter::from_fn(move || {
        let (mut end, mut depth) = (start, 0);
        for &byte in bytes.get(start..).filter(|rest| !rest.is_empty())? {
            if byte == b',' && depth == 0 {
                break;
            }
            (end, depth) = (end + 1, depth + i32::from(DEPTH[usize::from(byte)]));
        }
        Some(operands[std::mem::replace(&mut start, end + 1)..end].trim_ascii())
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Register(u8),
    Number,
    Other,
}

/// Cuts operands into pieces for colouring. Joined, the pieces are the operands again.
pub fn tokens(arch: Arch, operands: &str) -> impl Iterator<Item = (Token, &str)> {
    let in_word = |c: char| c.is_alphanumeric() || "%$#_.".contains(c);
    let mut rest = operands;
    std::iter::from_fn(move || {
        let is_word = in_word(rest.chars().next()?);
        let (piece, after) = rest.split_at(rest.find(|c| in_word(c) != is_word).unwrap_or(rest.len()));
        rest = after;
        let token = match super::register(arch, piece) {
            Some(reg) => Token::Register(reg.id),
            None if number(piece).is_some() => Token::Number,
            None => Token::Other,
        };
        Some((token, piece))
    })
}
