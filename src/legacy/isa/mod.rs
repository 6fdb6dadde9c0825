//! Instruction sets: control flow, registers read and written, vector width, descriptions, machine code.

mod aarch64;
mod describe;
mod machine_code;
mod op;
mod riscv;
mod syntax;
mod x86;

pub use describe::describe;
pub use machine_code::{Decoded, disassemble, guess_arch};
pub use op::{Cond, FLAGS, Kind, Mem, Op, Operand, Reg, RegSet};
pub use syntax::{Token, is_prefix, number, tokens};

use crate::legacy::model::{Arch, Flow};

/// The instruction set that most of these `(mnemonic, operands)` pairs vote for.
pub fn detect<'a>(instructions: impl Iterator<Item = (&'a str, &'a str)>) -> Arch {
    const ARCHES: [Arch; 4] = [Arch::X86Att, Arch::X86Intel, Arch::Aarch64, Arch::Riscv];
    let mut votes = [0; 4];
    let mut seen = 0;
    for (mnemonic, operands) in instructions.filter(|(_, operands)| !operands.is_empty()) {
        let mut words = operands.split(|c: char| !c.is_ascii_alphanumeric());
        // `r8` and `%r8` are registers of POWER and s390 too.
        let mut x86_registers =
            operands.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter_map(x86::register_in);
        let is_x86 = matches!(mnemonic, "jmp" | "jmpq" | "jne" | "jl" | "jge" | "lea" | "movabs")
            || x86_registers.clone().any(|reg| reg.id < 8 || reg.bytes != 8);
        if is_x86 {
            votes[usize::from(!operands.bytes().any(|byte| byte == b'%') && x86_registers.next().is_some())] += 1;
        } else if words.clone().any(|word| word.starts_with(['x', 'w']) && aarch64::register(word).is_some())
            || operands.contains(".4s")
        {
            votes[2] += 1;
        } else if words.any(|word| word.starts_with(['a', 't', 's']) && riscv::register(word).is_some())
            && !operands.contains(['%', '['])
        {
            votes[3] += 1;
        }
        seen += 1;
        if votes.iter().any(|&count| count >= 12) {
            break;
        }
    }
    let best = (0..4).max_by_key(|&at| votes[at]).filter(|&at| votes[at] > 0 && votes[at] * 4 >= seen);
    best.map_or(Arch::Unknown, |at| ARCHES[at])
}

/// Where control goes, and the destination when the text names one.
pub fn flow(arch: Arch, address: u64, mnemonic: &str, operands: &str, comment: &str) -> (Flow, Option<u64>) {
    if !mnemonic.starts_with(|c: char| c.is_ascii_alphabetic() || c == '{') || mnemonic == "udf" {
        return (Flow::Data, None);
    }
    let mnemonic = syntax::without_prefixes(mnemonic);
    let flow = match arch {
        Arch::X86Att | Arch::X86Intel => x86::flow(mnemonic),
        Arch::Aarch64 => aarch64::flow(mnemonic),
        Arch::Riscv => riscv::flow(mnemonic, operands),
        Arch::Unknown => Flow::Next,
    };
    let destination = match flow {
        Flow::Branch | Flow::Jump | Flow::Call if arch.is_x86() => x86::destination(operands, comment),
        Flow::Branch | Flow::Jump | Flow::Call => syntax::last_number(operands).map(|value| absolute(address, value)),
        _ => None,
    };
    (flow, destination)
}

/// Some Capstone builds print a branch's offset in place of its target. No branch reaches beyond 128 MB.
fn absolute(address: u64, value: i64) -> u64 {
    let is_offset = address.abs_diff(value as u64) > 1 << 27 && value.unsigned_abs() <= 1 << 27;
    if is_offset { address.wrapping_add_signed(value) } else { value as u64 }
}

impl Op {
    /// Fills a blank one. It is too large to be returned for every instruction.
    pub fn decode(&mut self, arch: Arch, flow: Flow, mnemonic: &str, operands: &str) {
        match arch {
            _ if flow == Flow::Data => {}
            Arch::X86Att | Arch::X86Intel => x86::decode(mnemonic, operands, arch == Arch::X86Att, self),
            Arch::Aarch64 => *self = aarch64::decode(mnemonic, operands),
            Arch::Riscv => *self = riscv::decode(mnemonic, operands, flow),
            Arch::Unknown => {}
        }
        if matches!(flow, Flow::Call | Flow::Trap) {
            // A call destroys more than its result, but code reads only the registers that survive it.
            let results = if arch == Arch::Riscv { [10, 42, 10] } else { [0, 32, FLAGS] };
            results.into_iter().for_each(|id| self.writes.add(id));
        }
    }
}

pub fn register(arch: Arch, name: &str) -> Option<Reg> {
    match arch {
        Arch::X86Att | Arch::X86Intel => x86::register(name.strip_prefix('%').unwrap_or(name)),
        Arch::Aarch64 => aarch64::register(name),
        Arch::Riscv => riscv::register(name),
        Arch::Unknown => None,
    }
}

/// The name by which `operands` mentions a register, such as `%edx`.
pub fn spelling(arch: Arch, operands: &str, id: u8) -> Option<&str> {
    tokens(arch, operands).find(|(token, _)| *token == Token::Register(id)).map(|(_, text)| text)
}

pub fn stack_register(arch: Arch) -> u8 {
    match arch {
        Arch::Aarch64 => 31,
        Arch::Riscv => 2,
        _ => 4,
    }
}

/// Where HotSpot keeps the current thread.
pub fn thread_register(arch: Arch) -> u8 {
    match arch {
        Arch::Aarch64 => 28,
        Arch::Riscv => 23,
        _ => 15,
    }
}

#[cfg(test)]
mod tests;
