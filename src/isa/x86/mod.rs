//! x86-64, as binutils, Capstone, LLVM and Zing spell it.

mod apx;
mod decode;
mod machine_code;
mod mnemonic;
mod operands;
mod registers;
mod vector;

pub use machine_code::looks_compiled;

use super::{Abi, Decoded, Isa, Op, Reg, RegId, RegSet, number, syntax};
use crate::model::Flow;
use registers::{R12, R15, RAX, RBP, RDX, RSI, RSP};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum X86 {
    /// The destination comes last.
    Att,
    Intel,
}

const LONGEST_INSTRUCTION: usize = 15;

static ABI: Abi = Abi {
    stack: Some(RSP),
    frame_pointer: Some(RBP),
    link: None,
    thread: Some(R15),
    segment: Some(RegId::GS),
    poll_scratch: Some(RAX),
    heap_base: Some(R12),
    inline_cache: Some(RAX),
    fill_value: Some(RAX),
    // System V, and Windows.
    trap_arguments: &[RSI, RDX],
    call_results: RegSet::of(&[RAX, RegId::vector(0), RegId::FLAGS]),
};

impl Isa for X86 {
    fn abi(&self) -> &'static Abi {
        &ABI
    }

    fn longest_instruction(&self) -> u64 {
        LONGEST_INSTRUCTION as u64
    }

    fn register(&self, name: &str) -> Option<Reg> {
        registers::named(name.strip_prefix('%').unwrap_or(name))
    }

    fn recognises(&self, mnemonic: &str, operands: &str) -> bool {
        let name = syntax::without_prefixes(mnemonic);
        // AArch64 and RISC-V have an `sp` too.
        let mut registers = syntax::words(operands).filter(|&word| word != "sp" && registers::named(word).is_some());
        let Some(first) = registers.next() else {
            return matches!(name, "jmp" | "jmpq" | "je" | "jne" | "jl" | "jge" | "jae" | "callq");
        };
        if operands.contains('%') != (*self == Self::Att) {
            return false;
        }
        // POWER and s390 have `r8` to `r15` too, but other mnemonics or a third operand.
        let is_numbered = |name: &str| name.strip_prefix('r').and_then(number).is_some();
        let has_own_register = !is_numbered(first) || !registers.all(is_numbered);
        has_own_register || (mnemonic::is_integer(name) && operands::parse(*self, operands).list.len() <= 2)
    }

    fn control_flow(&self, mnemonic: &str, _operands: &str) -> Flow {
        match mnemonic {
            "jmp" | "jmpq" | "jmpl" => Flow::Jump,
            "call" | "callq" | "calll" => Flow::Call,
            "ret" | "retq" | "retl" => Flow::Return,
            "hlt" | "int3" | "ud2" => Flow::Halt,
            _ if mnemonic.starts_with('j') || mnemonic.starts_with("loop") => Flow::Branch,
            _ => Flow::Next,
        }
    }

    fn destination(&self, _address: u64, operands: &str, comment: &str) -> Option<u64> {
        if operands.contains(['*', '[']) {
            return None;
        }
        if let Some(printed) = operands.split_ascii_whitespace().rev().find_map(hex_address) {
            return Some(printed);
        }
        // Zing prints the offset, and the target in the comment.
        number(operands)?;
        hex_address(comment.trim_start().split([' ', ';']).next()?)
    }

    /// LLVM prints `jl -0x27`.
    fn destination_by_offset(&self, address: u64, next: Option<u64>, flow: Flow, operands: &str) -> Option<u64> {
        let offset = number(operands).filter(|_| operands.contains("0x"))?;
        let length = match flow {
            Flow::Branch | Flow::Jump if i8::try_from(offset).is_ok() => 2,
            Flow::Branch => 6,
            _ => 5,
        };
        let is_offset = syntax::absolute_target(address, offset) != offset as u64;
        is_offset.then(|| next.unwrap_or(address.wrapping_add(length)).wrapping_add_signed(offset))
    }

    fn before_target<'a>(&self, _operands: &'a str) -> &'a str {
        ""
    }

    fn destination_is_last(&self) -> bool {
        *self == Self::Att
    }

    fn operation(&self, _flow: Flow, mnemonic: &str, operands: &str) -> Op {
        decode::decode(*self, mnemonic, operands)
    }

    fn disassemble(&self, address: u64, bytes: &[u8], starts: &BTreeSet<u64>) -> Vec<Decoded> {
        machine_code::disassemble(address, bytes, starts)
    }
}

fn hex_address(word: &str) -> Option<u64> {
    // JDK 8 doubles the `0x` of a target in a stub.
    let word = if word.starts_with("0x0x") { &word[2..] } else { word };
    if word.starts_with("0x") || word.ends_with('h') { Some(number(word)? as u64) } else { None }
}
