//! From a mnemonic's meaning and its operands to an [`Op`].

use super::mnemonic::{self, Meaning, Quirk, Shape};
use super::operands::{self, Operands};
use super::registers::{RAX, RCX, RDI, RDX, RSI, RSP};
use super::{X86, vector};
use crate::isa::op::nth;
use crate::isa::{Class, Cond, Kind, Op, Operand, Reg, RegId, RegSet, VectorWidth, syntax};

pub fn decode(syntax: X86, prefixed_mnemonic: &str, text: &str) -> Op {
    let name = syntax::without_prefixes(prefixed_mnemonic);
    let meaning = mnemonic::meaning(name);
    // In AT&T's syntax the target of a direct jump looks like a memory operand.
    let is_direct_jump = syntax == X86::Att && meaning.kind == Kind::Control && !text.starts_with('*');
    let mut operands =
        if is_direct_jump || meaning.kind == Kind::Nop { Operands::default() } else { operands::parse(syntax, text) };

    let mut op = Op { kind: meaning.kind, special: meaning.special, cond: meaning.cond, ..Op::default() };
    op.reads = operands.masks;
    if let Some(mem) = operands.mem {
        op.set_address(mem);
    }
    op.bytes = size(&meaning, &operands);
    op.vector = vector_width(name, &operands);
    for operand in &mut operands.list {
        *operand = operand.sign_extended(op.bytes);
    }
    assign_roles(&mut op, name, &meaning, &operands.list);
    if meaning.sets_flags && !prefixed_mnemonic.starts_with("{nf}") {
        op.writes.add(RegId::FLAGS);
    }
    if meaning.cond != Cond::None || meaning.quirk == Quirk::ReadsCarry {
        op.reads.add(RegId::FLAGS);
    }
    if prefixed_mnemonic.starts_with("lock") {
        // Adding zero changes nothing: HotSpot uses it as a cheaper mfence.
        op.kind = if op.kind == Kind::Add && op.b == Operand::Imm(0) { Kind::Fence } else { Kind::Atomic };
    }
    op.class = match meaning.class {
        // From memory, a broadcast is a plain load.
        Some(Class::CrossLane) if op.loads && name.contains("broadcast") => Class::Move,
        Some(class) if op.kind == meaning.kind => class,
        _ => op.plain_class(),
    };
    op
}

fn register_sizes(operands: &Operands) -> impl Iterator<Item = u8> {
    operands.list.iter().filter_map(|operand| if let Operand::Reg(reg) = operand { Some(reg.bytes) } else { None })
}

fn size(meaning: &Meaning, operands: &Operands) -> u8 {
    if operands.stated_bytes > 0 {
        operands.stated_bytes
    } else if meaning.quirk == Quirk::Resizes && operands.mem.is_some() {
        0
    } else if meaning.bytes > 0 {
        meaning.bytes
    } else {
        register_sizes(operands).next().unwrap_or(0)
    }
}

fn vector_width(name: &str, operands: &Operands) -> Option<VectorWidth> {
    let bytes = register_sizes(operands).max()?;
    let is_packed = vector::is_packed(name, bytes, operands.mem.is_some());
    if is_packed { Some(VectorWidth::Bits(u16::from(bytes) * 8)) } else { None }
}

fn assign_roles(op: &mut Op, name: &str, meaning: &Meaning, list: &[Operand]) {
    let has_same_sources = matches!(list, [.., Operand::Reg(a), Operand::Reg(b)] if a == b);
    match meaning.quirk {
        Quirk::Cancels if has_same_sources => {
            op.kind = Kind::Move;
            op.vector = None;
            op.set_destination(list[0]);
            op.set_sources(&[Operand::Imm(0)]);
        }
        Quirk::Swaps if has_same_sources => op.kind = Kind::Nop,
        Quirk::Widens if list.len() == 1 => {
            let accumulator = Operand::Reg(Reg { id: RAX, bytes: op.bytes });
            op.set_destination(accumulator);
            op.set_sources(&[accumulator, list[0]]);
            imply(op, if op.kind == Kind::Div { &[RDX] } else { &[] }, &[RDX]);
        }
        // APX pops two registers at once.
        Quirk::UpdatesRsp if op.kind == Kind::Pop && list.len() == 2 => {
            op.set_destination(list[0]);
            op.write(list[1]);
            imply(op, &[RSP], &[RSP]);
        }
        Quirk::MultipliesRdx => {
            op.set_destination(nth(list, 0));
            op.write(nth(list, 1));
            op.set_sources(&[Operand::Reg(Reg { id: RDX, bytes: op.bytes }), nth(list, 2)]);
        }
        _ => {
            assign_by_shape(op, shape(meaning, list.len()), list);
            apply_quirk(op, name, meaning.quirk);
        }
    }
}

/// APX gives the integer instructions one more operand, which is only written. `imul` has always had that form.
fn shape(meaning: &Meaning, operand_count: usize) -> Shape {
    let usual_count = match meaning.quirk {
        Quirk::Steps | Quirk::Unary => 1,
        Quirk::Ternary => 3,
        _ => 2,
    };
    let is_integer_update = meaning.shape == Shape::Update && meaning.class.is_none();
    if is_integer_update && operand_count > usual_count { Shape::Write } else { meaning.shape }
}

fn assign_by_shape(op: &mut Op, shape: Shape, list: &[Operand]) {
    match shape {
        Shape::Implied => {}
        Shape::Read => op.set_sources(list),
        Shape::Write => {
            op.set_destination(nth(list, 0));
            op.set_sources(list.get(1..).unwrap_or_default());
        }
        Shape::Update | Shape::Exchange => {
            op.set_destination(nth(list, 0));
            op.set_sources(list);
        }
    }
    if shape == Shape::Exchange {
        op.write(nth(list, 1));
    }
}

fn apply_quirk(op: &mut Op, name: &str, quirk: Quirk) {
    match quirk {
        Quirk::OnlyAddress => op.loads = false,
        Quirk::Steps | Quirk::Shifts if op.b == Operand::None => op.b = Operand::Imm(1),
        Quirk::Swaps if op.mem.is_some() => op.kind = Kind::Atomic,
        Quirk::UpdatesRax => imply(op, &[RAX], &[RAX]),
        Quirk::UpdatesRsp => imply(op, &[RSP], &[RSP]),
        Quirk::ExtendsIntoRdx => imply(op, &[RAX], &[RDX]),
        Quirk::StoresString => {
            op.mem = None;
            op.stores = true;
            imply(op, &[RAX, RCX, RDI], &[RCX, RDI]);
        }
        Quirk::ReadsString => {
            op.mem = None;
            op.loads = true;
            op.stores = name.starts_with("movs");
            imply(op, &[RAX, RCX, RDI], &[RCX, RDI]);
            if !name.starts_with("scas") {
                imply(op, &[RSI], &[RSI]);
            }
        }
        _ => {}
    }
}

/// Registers that the instruction uses without naming them.
fn imply(op: &mut Op, reads: &[RegId], writes: &[RegId]) {
    op.reads = op.reads.union(RegSet::of(reads));
    op.writes = op.writes.union(RegSet::of(writes));
}
