//! RISC-V. Its branches compare two registers themselves.

use super::{Cond, Kind, Mem, Op, Operand, Reg, number, syntax};
use crate::legacy::model::Flow;

pub fn register(name: &str) -> Option<Reg> {
    let digits = name.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let n = digits.parse::<u8>().ok();
    let id = match (&name[..name.len() - digits.len()], n) {
        ("ra", None) => 1,
        ("sp", None) => 2,
        ("gp", None) => 3,
        ("tp", None) => 4,
        ("fp", None) => 8,
        ("t", Some(n @ 0..=2)) => 5 + n,
        ("t", Some(n @ 3..=6)) => 25 + n,
        ("s", Some(n @ 0..=1)) => 8 + n,
        ("s", Some(n @ 2..=11)) => 16 + n,
        ("a", Some(n @ 0..=7)) => 10 + n,
        ("ft", Some(n @ 0..=7)) => 32 + n,
        ("ft", Some(n @ 8..=11)) => 52 + n,
        ("fs", Some(n @ 0..=1)) => 40 + n,
        ("fs", Some(n @ 2..=11)) => 48 + n,
        ("fa", Some(n @ 0..=7)) => 42 + n,
        // Vector registers are separate from the floating-point ones. There are no flags to collide with.
        ("v", Some(n @ 0..=31)) => 64 + n,
        _ => return None,
    };
    Some(Reg { id, bytes: 8 })
}

fn condition(mnemonic: &str) -> Option<Cond> {
    Some(match mnemonic.strip_prefix('b')?.trim_end_matches('z') {
        "eq" => Cond::Equal,
        "ne" => Cond::NotEqual,
        "lt" => Cond::Less,
        "le" => Cond::LessOrEqual,
        "gt" => Cond::Greater,
        "ge" => Cond::GreaterOrEqual,
        "ltu" => Cond::Below,
        "leu" => Cond::BelowOrEqual,
        "gtu" => Cond::Above,
        "geu" => Cond::AboveOrEqual,
        _ => return None,
    })
}

pub fn flow(mnemonic: &str, operands: &str) -> Flow {
    match mnemonic.strip_prefix("c.").unwrap_or(mnemonic) {
        "j" | "jr" | "tail" => Flow::Jump,
        "jal" | "jalr" if operands.starts_with("zero") => Flow::Jump,
        "jal" | "jalr" | "call" => Flow::Call,
        "ret" => Flow::Return,
        "ebreak" | "unimp" => Flow::Halt,
        name if condition(name).is_some() => Flow::Branch,
        _ => Flow::Next,
    }
}

pub fn decode(mnemonic: &str, operands: &str, flow: Flow) -> Op {
    let name = mnemonic.strip_prefix("c.").unwrap_or(mnemonic);
    let mut op = Op { cond: condition(name).unwrap_or_default(), ..Op::default() };
    let mut list: Vec<Operand> = syntax::split(operands).map(|text| operand(text, &mut op)).collect();
    let is_store = op.mem.is_some() && name.trim_start_matches(['f', 'v']).starts_with('s');
    op.kind = match name {
        _ if flow != Flow::Next => Kind::Control,
        _ if name.starts_with("amo") || name.starts_with("sc.") => Kind::Atomic,
        _ if op.mem.is_some() => Kind::Move,
        "mv" | "li" | "sext.w" => Kind::Move,
        "add" | "addi" | "addw" | "addiw" => Kind::Add,
        "sub" | "subw" => Kind::Sub,
        "mul" | "mulw" => Kind::Mul,
        "nop" => Kind::Nop,
        "fence" => Kind::Fence,
        _ if name.starts_with("div") || name.starts_with("rem") || name.starts_with("fdiv") => Kind::Div,
        _ => Kind::Other,
    };
    if op.kind == Kind::Control {
        list.retain(|operand| operand.reg().is_some());
        op.mem = None;
    } else if is_store {
        op.dst = list.pop().unwrap_or_default();
    } else if !list.is_empty() {
        // A compressed instruction updates its first operand.
        op.dst = if name.len() < mnemonic.len() && op.kind != Kind::Move && list.len() == 2 {
            list[0]
        } else {
            list.remove(0)
        };
    }
    op.write(op.dst);
    list.iter().for_each(|&source| op.read(source));
    (op.a, op.b) = (list.first().copied().unwrap_or_default(), list.get(1).copied().unwrap_or_default());
    if name.starts_with('v') {
        op.vector_bits = Op::SCALABLE;
    } else if op.mem.is_some() {
        let size = name.trim_end_matches('u').bytes().last();
        op.bytes = b"bhwd".iter().position(|&letter| Some(letter) == size).map_or(0, |power| 1 << power);
    }
    op
}

fn operand(text: &str, op: &mut Op) -> Operand {
    if let Some((offset, base)) = text.split_once('(') {
        let base = register(base.trim_end_matches(')')).map(|reg| reg.id);
        op.address(Mem { base, index: None, scale: 1, offset: number(offset).unwrap_or(0) as i32 });
        return Operand::Mem;
    }
    let constant = if text == "zero" { Some(0) } else { number(text) };
    register(text).map(Operand::Reg).or(constant.map(Operand::Imm)).unwrap_or_default()
}
