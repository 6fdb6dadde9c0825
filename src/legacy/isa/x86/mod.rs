//! x86-64, as binutils, Capstone, LLVM and Zing spell it.

mod att;
mod intel;
mod mnemonic;
mod registers;

pub use registers::{register, register_in};

use super::{Cond, FLAGS, Kind, Op, Operand, Reg, number, syntax};
use crate::legacy::model::{Flow, digits, scan};
use mnemonic::{Meaning, Quirk, Shape};

const RAX: u8 = 0;
const RCX: u8 = 1;
const RDX: u8 = 2;
const RSP: u8 = 4;
const RSI: u8 = 6;
const RDI: u8 = 7;

pub fn flow(mnemonic: &str) -> Flow {
    match mnemonic {
        "jmp" | "jmpq" | "jmpl" => Flow::Jump,
        "call" | "callq" | "calll" => Flow::Call,
        "ret" | "retq" | "retl" => Flow::Return,
        "hlt" | "int3" | "ud2" => Flow::Halt,
        _ if mnemonic.starts_with('j') || mnemonic.starts_with("loop") => Flow::Branch,
        _ => Flow::Next,
    }
}

pub fn destination(operands: &str, comment: &str) -> Option<u64> {
    if let Some(address) = operands.strip_prefix("0x").and_then(|address| digits::hex(address.as_bytes())) {
        return Some(address);
    } else if scan::first(operands, *b"*[").is_some() {
        return None;
    }
    let is_address = |word: &&str| word.starts_with("0x") || word.ends_with('h');
    // JDK 8 doubles the `0x` of a target in a stub.
    let address = |word: &str| number(word.strip_prefix("0x").filter(|rest| rest.starts_with("0x")).unwrap_or(word));
    let printed = operands.split_ascii_whitespace().rev().filter(is_address).find_map(address);
    // Zing prints the offset, and the target in the comment.
    let commented = || number(operands).and(comment.split([' ', ';']).next().filter(is_address)).and_then(number);
    printed.or_else(commented).map(|address| address as u64)
}

pub fn decode(full_mnemonic: &str, operands: &str, is_att: bool, op: &mut Op) {
    let name = syntax::without_prefixes(full_mnemonic);
    let meaning = mnemonic::meaning(name);
    (op.kind, op.cond) = (meaning.kind, meaning.cond);
    if meaning.kind == Kind::Nop {
        return;
    }
    // In Intel's order: the destination first.
    let mut room = [Operand::None; 4];
    let list = if !is_att {
        intel::operands(operands, &mut room, op)
    } else if meaning.kind == Kind::Control && !operands.starts_with('*') {
        // The target of a direct jump looks like a memory operand.
        &mut []
    } else {
        att::operands(operands, &mut room, op)
    };
    size(op, name, &meaning, list);
    assign(op, name, &meaning, list);
    if meaning.sets_flags {
        op.writes.add(FLAGS);
    }
    if meaning.cond != Cond::None || meaning.quirk == Quirk::ReadsCarry {
        op.reads.add(FLAGS);
    }
    if full_mnemonic.starts_with("lock") {
        // Adding zero changes nothing: HotSpot uses it as a cheaper mfence.
        op.kind = if op.kind == Kind::Add && op.b == Operand::Imm(0) { Kind::Fence } else { Kind::Atomic };
    }
}

/// Sets the access size and vector width, and sign-extends 32-bit constants.
fn size(op: &mut Op, name: &str, meaning: &Meaning, list: &mut [Operand]) {
    let registers =
        || list.iter().filter_map(|operand| if let Operand::Reg(reg) = operand { Some(*reg) } else { None });
    let widest = || registers().map(|reg| reg.bytes).max();
    if op.bytes == 0 {
        let by_register = if meaning.kind == Kind::ShiftLeft || meaning.kind == Kind::ShiftRight {
            widest()
        } else {
            registers().next().map(|reg| reg.bytes)
        };
        op.bytes = if meaning.bytes > 0 { meaning.bytes } else { by_register.unwrap_or(0) };
        if meaning.quirk == Quirk::Resizes && op.mem.is_some() {
            op.bytes = 0;
        }
    }
    // Only vector registers have more than 8 bytes.
    if let Some(bytes) = widest().filter(|&bytes| bytes > 8 && mnemonic::is_packed(name, bytes, op.mem.is_some())) {
        op.vector_bits = u16::from(bytes) * 8;
    }
    for operand in list {
        if let (Operand::Imm(value @ 0x8000_0000..=0xffff_ffff), 4) = (*operand, op.bytes) {
            *operand = Operand::Imm(i64::from(value as i32));
        }
    }
}

/// Gives the operands their roles.
fn assign(op: &mut Op, name: &str, meaning: &Meaning, list: &[Operand]) {
    let at = |n: usize| list.get(n).copied().unwrap_or_default();
    let implied = |op: &mut Op, reads: &[u8], writes: &[u8]| {
        reads.iter().for_each(|&id| op.reads.add(id));
        writes.iter().for_each(|&id| op.writes.add(id));
    };
    let same_sources = || matches!(list, [.., Operand::Reg(a), Operand::Reg(b)] if a == b);
    let shape = match (meaning.quirk, list.len()) {
        (Quirk::Cancels, _) if same_sources() => {
            (op.kind, op.dst, op.a, op.vector_bits) = (Kind::Move, at(0), Operand::Imm(0), 0);
            return op.write(at(0));
        }
        (Quirk::Swaps, _) if same_sources() => return op.kind = Kind::Nop,
        (Quirk::Widens, 1) => {
            let rax = Operand::Reg(Reg { id: RAX, bytes: op.bytes });
            (op.dst, op.a, op.b) = (rax, rax, at(0));
            op.read(at(0));
            return implied(op, if op.kind == Kind::Div { &[RAX, RDX] } else { &[RAX] }, &[RAX, RDX]);
        }
        (Quirk::Widens, 3) => Shape::Write,
        _ => meaning.shape,
    };
    let sources = match shape {
        Shape::Write => list.get(1..).unwrap_or(&[]),
        Shape::Read | Shape::Update | Shape::Exchange => list,
        Shape::Implied => &[],
    };
    sources.iter().for_each(|&source| op.read(source));
    (op.a, op.b) = (sources.first().copied().unwrap_or_default(), sources.get(1).copied().unwrap_or_default());
    if matches!(shape, Shape::Write | Shape::Update | Shape::Exchange) {
        op.dst = at(0);
        op.write(at(0));
    }
    if shape == Shape::Exchange {
        op.write(at(1));
    }
    match meaning.quirk {
        Quirk::OnlyAddress => op.loads = false,
        Quirk::ByOne if list.len() == 1 => op.b = Operand::Imm(1),
        Quirk::Swaps if op.mem.is_some() => op.kind = Kind::Atomic,
        Quirk::UpdatesRax => implied(op, &[RAX], &[RAX]),
        Quirk::UpdatesRsp => implied(op, &[RSP], &[RSP]),
        Quirk::ExtendsIntoRdx => implied(op, &[RAX], &[RDX]),
        Quirk::StoresString => {
            (op.stores, op.mem) = (true, None);
            implied(op, &[RAX, RCX, RDI], &[RCX, RDI]);
        }
        Quirk::ReadsString => {
            (op.loads, op.stores, op.mem) = (true, name.starts_with("movs"), None);
            implied(op, &[RAX, RCX, RSI, RDI], &[RCX, RSI, RDI]);
        }
        _ => {}
    }
}
