//! From a mnemonic and its operands to an [`Op`].

use super::operands::{self, Operands};
use super::{mnemonic, sve};
use crate::isa::op::nth;
use crate::isa::{Class, Cond, Kind, Mem, Op, Operand, RegId, VectorWidth};

pub fn decode(name: &str, text: &str) -> Op {
    let mut operands = operands::parse(text);
    for operand in &mut operands.list {
        *operand = operand.sign_extended(operands.bytes);
    }
    let mut op = Op {
        kind: mnemonic::kind(name),
        special: mnemonic::special(name, text),
        cond: operands.cond,
        shift: operands.shift,
        bytes: operands.bytes,
        vector: operands.vector,
        ..Op::default()
    };
    if let Some(mem) = operands.mem {
        op.set_address(mem);
        op.bytes = mnemonic::access_bytes(name, op.bytes);
        if operands.writes_back
            && let Some(base) = mem.base
        {
            op.writes.add(base);
        }
    }
    assign_roles(&mut op, name, text, &operands);
    if mnemonic::sets_flags(name) {
        op.writes.add(RegId::FLAGS);
    }
    if operands.cond != Cond::None || name.starts_with("b.") || matches!(name, "adc" | "adcs" | "sbc" | "sbcs") {
        op.reads.add(RegId::FLAGS);
    }
    op.class = if op.mem.and_then(|mem| mem.index).is_some_and(RegId::is_vector) {
        Class::Gather
    } else {
        mnemonic::class(name, op.dst.is_vector()).unwrap_or_else(|| op.plain_class())
    };
    op
}

fn assign_roles(op: &mut Op, name: &str, text: &str, operands: &Operands) {
    let list = &operands.list[..];
    match op.kind {
        Kind::Nop | Kind::Fence | Kind::Prefetch => {}
        Kind::Control => branch(op, name, list),
        Kind::Atomic => atomic(op, name, list),
        Kind::Move if name.starts_with("st") => {
            op.set_destination(Operand::Mem);
            op.set_sources(list);
        }
        Kind::Move if name.starts_with("ld") => load(op, list),
        _ if name == ".inst" => {
            if nth(list, 0).imm().is_some_and(|word| sve::holds(word as u32)) {
                op.vector = Some(VectorWidth::Scalable);
            }
        }
        _ if name == "dc" => {
            op.kind = if text.starts_with("zva") { Kind::Fill } else { Kind::Other };
            op.stores = true;
            op.set_sources(list);
        }
        _ if name == "cmn"
            && let [source, Operand::Imm(value)] = *list =>
        {
            op.kind = Kind::Compare;
            op.set_sources(&[source, Operand::Imm(value.wrapping_neg())]);
        }
        _ if mnemonic::compares(name) => op.set_sources(list),
        _ if nth(list, 0) == Operand::Imm(0) => {
            // The result is thrown away: a comparison, or one of HotSpot's marker no-ops.
            op.kind = match name {
                "subs" => Kind::Compare,
                "ands" => Kind::Test,
                "adds" => Kind::Other,
                _ => Kind::Nop,
            };
            op.set_sources(&list[1..]);
        }
        _ => computation(op, name, operands),
    }
}

fn branch(op: &mut Op, name: &str, list: &[Operand]) {
    op.cond = match name {
        "cbz" | "tbz" => Cond::Equal,
        "cbnz" | "tbnz" => Cond::NotEqual,
        _ => name.strip_prefix("b.").map_or(Cond::None, |code| mnemonic::condition(code).unwrap_or(Cond::Other)),
    };
    // The last constant is the target.
    match *list {
        [register @ Operand::Reg(_), bit, _] => op.set_sources(&[register, bit]),
        [register @ Operand::Reg(_), ..] => op.set_sources(&[register]),
        _ => {}
    }
}

fn atomic(op: &mut Op, name: &str, list: &[Operand]) {
    op.loads = true;
    op.set_destination(Operand::Mem);
    if name.starts_with("ld") || name.starts_with("swp") {
        op.set_sources(&[nth(list, 0)]);
        op.write(nth(list, 1));
    } else if name.starts_with("cas") {
        op.set_sources(list);
        op.write(nth(list, 0));
    } else if name.starts_with("stadd") {
        op.set_sources(list);
    } else {
        // A store-exclusive reports its success in the first register.
        op.set_sources(list.get(1..).unwrap_or_default());
        op.write(nth(list, 0));
    }
}

fn load(op: &mut Op, list: &[Operand]) {
    for &operand in list {
        // An SVE load also names its governing predicate.
        if operand.reg().is_some_and(RegId::is_mask) && list.len() > 1 {
            op.read(operand);
        } else {
            op.write(operand);
        }
    }
    if op.mem.is_none() {
        op.set_address(Mem { scale: 1, is_near_code: true, ..Mem::default() });
    }
    op.dst = nth(list, 0);
    op.set_sources(&[Operand::Mem]);
}

fn computation(op: &mut Op, name: &str, operands: &Operands) {
    let Some((&destination, mut sources)) = operands.list.split_first() else { return };
    op.set_destination(destination);
    if operands.keeps_destination || mnemonic::updates_destination(name) {
        op.read(destination);
    }
    match *sources {
        [Operand::Imm(0), _] if op.kind == Kind::Or => {
            op.kind = Kind::Move;
            sources = &sources[1..];
        }
        [predicate @ Operand::Reg(reg), _, ..] if reg.id.is_mask() => {
            op.read(predicate);
            sources = &sources[1..];
        }
        _ => {}
    }
    op.set_sources(sources);
    if op.kind == Kind::Move && op.vector != Some(VectorWidth::Scalable) {
        // Scalar floating point copies and clears whole registers too.
        op.vector = None;
    }
}
