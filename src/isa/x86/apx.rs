//! APX's `REX2` prefix, which the decoder does not know.
//!
//! `d5` and one byte, `M R4 X4 B4 W R3 X3 B3`, replace `REX` and the escape `0f`. The low four bits are those of `REX`,
//! so the decoder reads the instruction with that prefix, and the registers that the high bits extend are renamed.

use super::machine_code::Reading;
use iced_x86::{Decoder, DecoderOptions, Instruction, OpKind, Register};

const REX2: u8 = 0xd5;
const REX: u8 = 0x40;
const ESCAPE: u8 = 0x0f;
const OPERAND_SIZE: u8 = 0x66;

/// The same instruction with the extended fields flipped, which shows the operands that those fields name.
pub struct Extension {
    pub flipped: Instruction,
}

pub fn read(bytes: &[u8], address: u64) -> Option<Reading> {
    let (older_prefixes, rest) = bytes.split_at(usize::from(bytes.first() == Some(&OPERAND_SIZE)));
    let [REX2, payload, rest @ ..] = rest else { return None };
    let escape: &[u8] = if payload & 0x80 == 0 { &[] } else { &[ESCAPE] };
    let decode = |rex_bits: u8| {
        let tail = &rest[..rest.len().min(super::LONGEST_INSTRUCTION)];
        let older = [older_prefixes, &[REX | rex_bits], escape, tail].concat();
        // Without the escape it is a byte shorter, and must still end where the original does.
        let start = address.wrapping_add(1 - escape.len() as u64);
        Decoder::with_ip(64, &older, start, DecoderOptions::NONE).decode()
    };
    let instruction = decode(payload & 0xf);
    if instruction.is_invalid() {
        return None;
    }
    let flipped = decode(payload & 0xf ^ (payload >> 4 & 0b111));
    Some(Reading { instruction, length: instruction.len() + 1 - escape.len(), extension: Some(Extension { flipped }) })
}

/// The registers of an instruction, in the order in which AT&T's syntax prints them.
fn printed_registers(instruction: &Instruction) -> Vec<Register> {
    let of_operand = |operand| match instruction.op_kind(operand) {
        OpKind::Register => [instruction.op_register(operand), Register::None],
        OpKind::Memory => [instruction.memory_base(), instruction.memory_index()],
        _ => [Register::None; 2],
    };
    (0..instruction.op_count()).rev().flat_map(of_operand).collect()
}

impl Extension {
    /// Adds 16 to the extended registers in the text of `instruction`.
    pub fn respell(&self, instruction: &Instruction, text: &str) -> String {
        let pairs = printed_registers(instruction).into_iter().zip(printed_registers(&self.flipped));
        let mut pairs = pairs.filter(|&(register, _)| register != Register::None);
        let mut pieces = text.split('%');
        let mut respelled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let after_name = piece.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
            let name = &piece[..piece.len() - after_name.len()];
            let is_extended = pairs.next().is_some_and(|(register, flipped)| register != flipped);
            match super::registers::named(name) {
                Some(register) if is_extended && register.id.is_general() => {
                    respelled += &format!("%r{}{}{after_name}", register.id.index() + 16, suffix(register.bytes));
                }
                _ => respelled += &format!("%{piece}"),
            }
        }
        respelled
    }
}

fn suffix(bytes: u8) -> &'static str {
    match bytes {
        1 => "b",
        2 => "w",
        4 => "d",
        _ => "",
    }
}
