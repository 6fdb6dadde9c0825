//! Instruction sets. Each is one implementation of [`Isa`], which turns its text into the common [`Op`].

mod aarch64;
mod abi;
mod op;
mod register;
mod riscv;
mod scalars;
mod syntax;
mod unknown;
mod x86;

pub use abi::Abi;
pub use op::{Class, Cond, Kind, Mem, Op, Operand, Shift, Special, VectorWidth};
pub use register::{Reg, RegId, RegSet};
pub use scalars::mark_scalars;
pub use syntax::{Token, is_prefix, number, without_prefixes};

use crate::model::{Arch, Flow};
use std::collections::BTreeSet;

pub trait Isa: Sync {
    fn abi(&self) -> &'static Abi;

    /// In bytes. Two instructions further apart than this are not neighbours.
    fn longest_instruction(&self) -> u64;

    fn register(&self, name: &str) -> Option<Reg>;

    /// Whether an instruction is evidence for this instruction set and syntax.
    fn recognises(&self, mnemonic: &str, operands: &str) -> bool;

    /// The part of [`Isa::flow`] that differs. The mnemonic has no prefixes.
    fn control_flow(&self, mnemonic: &str, operands: &str) -> Flow;

    /// Where a direct jump, branch or call goes.
    fn destination(&self, address: u64, operands: &str, _comment: &str) -> Option<u64> {
        syntax::last_number(operands).map(|printed| syntax::absolute_target(address, printed))
    }

    /// The same, where the text has an offset from the end of the instruction. `next` is that end, if it is known.
    fn destination_by_offset(&self, _address: u64, _next: Option<u64>, _flow: Flow, _operands: &str) -> Option<u64> {
        None
    }

    /// The operands that stand before a jump's target, such as `x0, ` in `cbz x0, 0x…`.
    fn before_target<'a>(&self, operands: &'a str) -> &'a str {
        &operands[..operands.rfind([' ', ',']).map_or(0, |separator| separator + 1)]
    }

    /// Whether the operand that is written stands last, as in AT&T's syntax.
    fn destination_is_last(&self) -> bool {
        false
    }

    /// The part of [`Isa::decode`] that differs.
    fn operation(&self, flow: Flow, mnemonic: &str, operands: &str) -> Op;

    /// Bytes to text, for JVMs that have no disassembler plug-in. `starts` are addresses known to begin an
    /// instruction: entry points, and wherever a sample fell.
    fn disassemble(&self, address: u64, bytes: &[u8], _starts: &BTreeSet<u64>) -> Vec<Decoded> {
        Decoded::data_in_rows(address, bytes, 4)
    }

    /// Where control goes, and the destination when the text names one.
    fn flow(&self, address: u64, mnemonic: &str, operands: &str, comment: &str) -> (Flow, Option<u64>) {
        if syntax::is_data(mnemonic, operands) {
            return (Flow::Data, None);
        }
        match self.control_flow(without_prefixes(mnemonic), operands) {
            flow @ (Flow::Branch | Flow::Jump | Flow::Call) => (flow, self.destination(address, operands, comment)),
            flow => (flow, None),
        }
    }

    fn decode(&self, flow: Flow, mnemonic: &str, operands: &str) -> Op {
        if flow == Flow::Data {
            return Op::default();
        }
        let mut op = self.operation(flow, mnemonic, operands);
        if matches!(flow, Flow::Call | Flow::Trap) {
            // A call destroys more than its result, but code reads only the registers that survive it.
            op.writes = op.writes.union(self.abi().call_results);
        }
        op
    }

    /// Cuts operands into pieces for colouring. Joined, the pieces are the operands again.
    fn tokens<'a>(&self, operands: &'a str) -> Vec<(Token, &'a str)> {
        let token = |piece| match self.register(piece) {
            Some(register) => Token::Register(register.id),
            None if number(piece).is_some() => Token::Number,
            None => Token::Other,
        };
        syntax::pieces(operands).map(|piece| (token(piece), piece)).collect()
    }

    /// The name by which `operands` mentions a register, such as `%edx`.
    fn spelling<'a>(&self, operands: &'a str, id: RegId) -> Option<&'a str> {
        syntax::pieces(operands).find(|piece| self.register(piece).is_some_and(|register| register.id == id))
    }
}

pub fn of(arch: Arch) -> &'static dyn Isa {
    match arch {
        Arch::X86Att => &x86::X86::Att,
        Arch::X86Intel => &x86::X86::Intel,
        Arch::Aarch64 => &aarch64::Aarch64,
        Arch::Riscv => &riscv::Riscv,
        Arch::Unknown => &unknown::Unknown,
    }
}

/// The instruction set that most of these `(mnemonic, operands)` pairs are evidence for.
pub fn detect<'a>(instructions: impl Iterator<Item = (&'a str, &'a str)>) -> Arch {
    /// Enough to outvote a stretch of padding or data.
    const SAMPLE: usize = 48;
    let has_operands = |&(mnemonic, operands): &(&str, &str)| !operands.is_empty() && !mnemonic.starts_with('.');
    let sample: Vec<(&str, &str)> = instructions.filter(has_operands).take(SAMPLE).collect();
    let mut best = (Arch::Unknown, 0);
    for arch in [Arch::X86Att, Arch::X86Intel, Arch::Aarch64, Arch::Riscv] {
        let votes = sample.iter().filter(|(mnemonic, operands)| of(arch).recognises(mnemonic, operands)).count();
        if votes * 3 > sample.len() * 2 {
            return arch;
        }
        // Other instruction sets share a few spellings with these.
        if votes > best.1 && votes * 4 >= sample.len() {
            best = (arch, votes);
        }
    }
    best.0
}

/// Nearly any bytes decode as something, so this asks whether they decode as what compilers emit.
pub fn guess_arch(bytes: &[u8]) -> Arch {
    const SAMPLE_BYTES: usize = 2048;
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    if aarch64::looks_compiled(sample) {
        Arch::Aarch64
    } else if x86::looks_compiled(sample) {
        Arch::X86Att
    } else {
        Arch::Unknown
    }
}

/// One line of a disassembly.
pub struct Decoded {
    pub address: u64,
    pub length: usize,
    /// An instruction, `.inst …` for an instruction that is not known here, or `.byte …`.
    pub text: String,
    /// False for `.inst` and `.byte`.
    pub is_understood: bool,
}

impl Decoded {
    fn instruction(address: u64, length: usize, text: String) -> Self {
        Self { address, length, text, is_understood: true }
    }

    fn data(address: u64, bytes: &[u8]) -> Self {
        let list: Vec<String> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
        Self { address, length: bytes.len(), text: format!(".byte {}", list.join(",")), is_understood: false }
    }

    fn data_in_rows(address: u64, bytes: &[u8], width: usize) -> Vec<Self> {
        let rows = bytes.chunks(width).enumerate();
        rows.map(|(row, bytes)| Self::data(address.wrapping_add((row * width) as u64), bytes)).collect()
    }
}

#[cfg(test)]
mod tests;
