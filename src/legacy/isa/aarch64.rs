//! AArch64, with NEON and SVE.

use super::{Cond, FLAGS, Kind, Mem, Op, Operand, Reg, number, syntax};
use crate::legacy::model::Flow;
use crate::legacy::model::scan::starts_with_any;

pub fn register(name: &str) -> Option<Reg> {
    let (name, lanes) = name.split_once(['.', '/']).unwrap_or((name, ""));
    let (id, bytes) = match name {
        "sp" | "wsp" => (31, 8),
        "fp" => (29, 8),
        "lr" => (30, 8),
        _ => {
            let n = name.get(1..)?.parse::<u8>().ok().filter(|&n| n < 32)?;
            match name.as_bytes()[0] {
                b'x' if n < 31 => (n, 8),
                b'w' if n < 31 => (n, 4),
                b'v' => (32 + n, if ["8b", "4h", "2s", "1d"].contains(&lanes) { 8 } else { 16 }),
                b'z' => (32 + n, 0),
                b'p' if n < 16 => (64 + n, 0),
                scalar => (32 + n, 1 << b"bhsdq".iter().position(|&letter| letter == scalar)?),
            }
        }
    };
    Some(Reg { id, bytes })
}

pub fn flow(mnemonic: &str) -> Flow {
    match mnemonic {
        "b" | "br" | "b.al" => Flow::Jump,
        "bl" | "blr" => Flow::Call,
        "ret" | "retaa" | "retab" => Flow::Return,
        "brk" | "hlt" | "dcps1" => Flow::Halt,
        "cbz" | "cbnz" | "tbz" | "tbnz" => Flow::Branch,
        _ if mnemonic.starts_with("b.") => Flow::Branch,
        _ => Flow::Next,
    }
}

fn condition(code: &str) -> Option<Cond> {
    Some(match code {
        "eq" => Cond::Equal,
        "ne" => Cond::NotEqual,
        "lt" => Cond::Less,
        "le" => Cond::LessOrEqual,
        "gt" => Cond::Greater,
        "ge" => Cond::GreaterOrEqual,
        "cc" | "lo" => Cond::Below,
        "ls" => Cond::BelowOrEqual,
        "hi" => Cond::Above,
        "cs" | "hs" => Cond::AboveOrEqual,
        "mi" | "pl" | "vs" | "vc" => Cond::Other,
        _ => return None,
    })
}

fn kind(name: &str) -> Kind {
    let starts = |prefixes: &[&str]| starts_with_any(name, prefixes);
    match name {
        "mov" | "movz" | "fmov" | "sxtw" | "uxtw" | "movi" => Kind::Move,
        "add" | "adds" => Kind::Add,
        "sub" | "subs" => Kind::Sub,
        "mul" | "smull" | "umull" | "smulh" | "umulh" => Kind::Mul,
        "sdiv" | "udiv" | "fdiv" => Kind::Div,
        "and" | "ands" => Kind::And,
        "orr" => Kind::Or,
        "eor" => Kind::Xor,
        "lsl" | "sbfiz" | "ubfiz" => Kind::ShiftLeft,
        "lsr" | "asr" => Kind::ShiftRight,
        "cmp" => Kind::Compare,
        "tst" => Kind::Test,
        "csel" | "fcsel" => Kind::Select,
        "nop" => Kind::Nop,
        "prfm" | "prfum" => Kind::Prefetch,
        "dmb" | "dsb" => Kind::Fence,
        _ if flow(name) != Flow::Next => Kind::Control,
        _ if starts(&["cas", "swp", "ldadd", "ldclr", "ldset", "ldeor", "stadd", "stxr", "stlxr", "stxp", "stlxp"]) => {
            Kind::Atomic
        }
        _ if starts(&["ld", "st"]) => Kind::Move,
        _ => Kind::Other,
    }
}

pub fn decode(name: &str, operands: &str) -> Op {
    let mut op = Op { kind: kind(name), ..Op::default() };
    let mut list = [Operand::None; 6];
    let mut count = 0;
    let mut writes_back = operands.ends_with('!');
    for text in syntax::split(operands) {
        if op.mem.is_some() {
            writes_back = true;
        } else if let Some(inside) = text.strip_prefix('[') {
            op.address(memory(inside));
        } else if let Some(cond) = condition(text) {
            op.cond = cond;
        } else if let (Some(shift), Some(Operand::Imm(value))) = (text.strip_prefix("lsl "), list[..count].last_mut()) {
            *value = value.wrapping_shl(number(shift).unwrap_or(0) as u32);
        } else {
            // `{v0.4s, v1.4s}` is a list of registers.
            for item in text.split(',').map(|item| item.trim_matches(['{', '}', ' '])) {
                if let (Some(operand), Some(slot)) = (value(item, &mut op), list.get_mut(count)) {
                    (*slot, count) = (operand, count + 1);
                }
            }
        }
    }
    assign(&mut op, name, operands, &list[..count]);
    if let Some(base) = op.mem.and_then(|mem| mem.base).filter(|_| writes_back) {
        op.writes.add(base);
    }
    op
}

fn value(text: &str, op: &mut Op) -> Option<Operand> {
    if text == "xzr" || text == "wzr" {
        op.bytes = op.bytes.max(if text == "xzr" { 8 } else { 4 });
        return Some(Operand::Imm(0));
    }
    let Some(reg) = register(text) else { return number(text).map(Operand::Imm) };
    if op.bytes == 0 {
        op.bytes = reg.bytes;
    }
    if text.starts_with('z') {
        op.vector_bits = Op::SCALABLE;
    } else if text.starts_with('q') || (text.starts_with('v') && !text.contains('[')) {
        op.vector_bits = op.vector_bits.max(u16::from(reg.bytes) * 8);
    }
    Some(Operand::Reg(reg))
}

fn memory(inside: &str) -> Mem {
    let mut parts = inside.trim_end_matches([']', '!']).split(',').map(str::trim_ascii);
    let base = parts.next().and_then(register).map(|reg| reg.id);
    let second = parts.next().unwrap_or("");
    let shift = parts.next().and_then(syntax::last_number).unwrap_or(0);
    Mem {
        base,
        index: register(second).map(|reg| reg.id),
        scale: 1 << (shift & 7),
        offset: number(second).unwrap_or(0) as i32,
    }
}

fn assign(op: &mut Op, name: &str, operands: &str, list: &[Operand]) {
    let at = |n: usize| list.get(n).copied().unwrap_or_default();
    let is_compare = matches!(name, "cmp" | "cmn" | "tst" | "ccmp" | "ccmn" | "fcmp" | "fcmpe" | "fccmp" | "ptest");
    let mut sources = list.get(1..).unwrap_or(&[]);
    match op.kind {
        Kind::Nop | Kind::Fence | Kind::Prefetch => return,
        Kind::Control => {
            op.cond = match name {
                "cbz" => Cond::Equal,
                "cbnz" => Cond::NotEqual,
                "tbz" | "tbnz" => Cond::Other,
                _ => name.strip_prefix("b.").map_or(Cond::None, |code| condition(code).unwrap_or(Cond::Other)),
            };
            sources = if at(0).reg().is_some() { &list[..1] } else { &[] };
        }
        Kind::Atomic => {
            (op.loads, op.stores, op.dst, sources) = (true, true, Operand::Mem, list);
            op.write(if name.starts_with("ld") || name.starts_with("swp") {
                at(1)
            } else if name.starts_with("stadd") {
                Operand::None
            } else {
                at(0)
            });
        }
        Kind::Move if name.starts_with("st") => (op.stores, op.dst, sources) = (true, Operand::Mem, list),
        Kind::Move if name.starts_with("ld") => {
            // An SVE load also names its governing predicate.
            list.iter().for_each(|&item| if item.reg() >= Some(64) { op.read(item) } else { op.write(item) });
            (op.dst, sources) = (at(0), &[Operand::Mem]);
        }
        _ if name == "dc" => {
            (op.kind, op.stores, sources) =
                (if operands.starts_with("zva") { Kind::Fill } else { Kind::Other }, true, list)
        }
        _ if is_compare => sources = list,
        _ if at(0) == Operand::Imm(0) => {
            // The result is thrown away: a comparison, or one of HotSpot's marker no-ops.
            op.kind = match name {
                "subs" => Kind::Compare,
                "ands" => Kind::Test,
                "adds" => Kind::Other,
                _ => Kind::Nop,
            };
        }
        _ => {
            op.dst = at(0);
            op.write(at(0));
            let keeps_part =
                ["movk", "bfi", "bfxil", "ins", "mla", "mls", "fmla", "fmls", "bsl", "bit", "bif", "sdot", "udot"];
            if keeps_part.contains(&name) || operands.split(',').next().is_some_and(|first| first.ends_with(']')) {
                op.read(at(0));
            }
            if op.kind == Kind::Or && at(1) == Operand::Imm(0) {
                (op.kind, sources) = (Kind::Move, &list[2..]);
            }
            if op.kind == Kind::Move && op.vector_bits > Op::SCALABLE {
                // Scalar floating point copies and clears whole registers too.
                op.vector_bits = 0;
            }
        }
    }
    sources.iter().for_each(|&source| op.read(source));
    (op.a, op.b) = (sources.first().copied().unwrap_or_default(), sources.get(1).copied().unwrap_or_default());
    if op.mem.is_some() {
        op.bytes = access_bytes(name, op.bytes);
    }
    if is_compare
        || matches!(name, "adds" | "subs" | "ands" | "bics" | "negs" | "adcs" | "sbcs")
        || name.starts_with("while")
    {
        op.writes.add(FLAGS);
    }
    if op.cond != Cond::None && (op.kind != Kind::Control || name.starts_with("b.")) {
        op.reads.add(FLAGS);
    }
}

fn access_bytes(name: &str, register: u8) -> u8 {
    match name {
        "ldp" | "stp" | "ldnp" | "stnp" => register * 2,
        _ if name.contains(|c: char| c.is_ascii_digit()) => 0,
        _ if name.ends_with('b') => 1,
        _ if name.ends_with('h') => 2,
        _ if name.ends_with("sw") => 4,
        _ => register,
    }
}
