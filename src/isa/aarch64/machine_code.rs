//! Bytes to text. Every instruction is one 32-bit word.

use super::sve;
use crate::isa::syntax::starts_with_any;
use crate::isa::{Decoded, number};
use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

const WORD_BYTES: usize = 4;

pub fn disassemble(address: u64, bytes: &[u8]) -> Vec<Decoded> {
    let words = bytes.chunks(WORD_BYTES).enumerate();
    words.map(|(position, word)| line(address.wrapping_add((position * WORD_BYTES) as u64), word)).collect()
}

fn line(address: u64, bytes: &[u8]) -> Decoded {
    let Ok(word) = bytes.try_into().map(u32::from_le_bytes) else { return Decoded::data(address, bytes) };
    match text(address, word) {
        Some(text) => Decoded::instruction(address, WORD_BYTES, text),
        None if may_be_instruction(word.into()) => {
            Decoded { address, length: WORD_BYTES, text: format!(".inst {word:#010x}"), is_understood: false }
        }
        None => Decoded::data(address, bytes),
    }
}

/// Bits 25 to 28 pick a group of instructions. Three of the groups are empty, and small numbers fall into the first.
pub fn may_be_instruction(word: i64) -> bool {
    !matches!(word >> 25 & 0b1111, 0b0000 | 0b0001 | 0b0011)
}

fn text(address: u64, word: u32) -> Option<String> {
    if sve::holds(word) {
        return sve::text(word);
    }
    let text = InstDecoder::default().decode(&mut U8Reader::new(&word.to_le_bytes())).ok()?.to_string();
    if text.starts_with("udf") {
        return None;
    }
    // The decoder prints targets as `$+0x10`.
    let Some((head, offset)) = text.split_once('$') else { return Some(text) };
    let origin = if head.starts_with("adrp") { address & !0xfff } else { address };
    Some(format!("{head}{:#018x}", origin.wrapping_add_signed(number(offset.trim_start_matches('+'))?)))
}

/// Whether nearly all of it decodes, and most of it as the instructions that compilers emit.
pub fn looks_compiled(bytes: &[u8]) -> bool {
    const COMMON: &[&str] = &["mov", "ld", "st", "add", "sub", "cmp", "b", "cb", "nop", "ls", "f", "ret"];
    let lines = disassemble(0, bytes);
    let is_sve = |word: &[u8]| word.try_into().is_ok_and(|word| sve::holds(u32::from_le_bytes(word)));
    let words = lines.iter().zip(bytes.chunks(WORD_BYTES));
    let understood = words.filter(|(line, word)| line.is_understood || is_sve(word)).count();
    let common = lines.iter().filter(|line| starts_with_any(&line.text, COMMON)).count();
    understood * 10 >= lines.len() * 9 && common * 2 > lines.len()
}
