//! RISC-V. Its branches compare two registers themselves.

use super::syntax::{self, integer, mark, starts_with_any, unknown_operand, word};
use super::{Abi, Class, Cond, Isa, Kind, Mem, Op, Operand, Reg, RegId, RegSet, VectorWidth};
use crate::model::Flow;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::{opt, value};
use nom::multi::separated_list0;
use nom::sequence::delimited;
use nom::{IResult, Parser};

pub struct Riscv;

static ABI: Abi = Abi {
    stack: Some(RegId::general(2)),
    frame_pointer: Some(RegId::general(8)),
    link: Some(RegId::general(1)),
    thread: Some(RegId::general(23)),
    heap_base: Some(RegId::general(27)),
    trap_arguments: &[RegId::general(11)],
    call_results: RegSet::of(&[RegId::general(10), RegId::vector(10)]),
    ..Abi::NONE
};

impl Isa for Riscv {
    fn abi(&self) -> &'static Abi {
        &ABI
    }

    fn longest_instruction(&self) -> u64 {
        4
    }

    fn register(&self, name: &str) -> Option<Reg> {
        register(name)
    }

    fn recognises(&self, _mnemonic: &str, operands: &str) -> bool {
        let is_own_register = |word: &str| word.starts_with(['a', 't', 's']) && register(word).is_some();
        !operands.contains(['%', '[', '#']) && syntax::words(operands).any(is_own_register)
    }

    fn control_flow(&self, mnemonic: &str, operands: &str) -> Flow {
        match uncompressed(mnemonic) {
            "j" | "jr" | "tail" => Flow::Jump,
            "jal" | "jalr" if operands.starts_with("zero") => Flow::Jump,
            "jal" | "jalr" | "call" => Flow::Call,
            "ret" => Flow::Return,
            "ebreak" | "unimp" => Flow::Halt,
            name if condition(name).is_some() => Flow::Branch,
            _ => Flow::Next,
        }
    }

    fn operation(&self, flow: Flow, mnemonic: &str, operands: &str) -> Op {
        let name = uncompressed(mnemonic);
        let mut op = Op { cond: condition(name).unwrap_or_default(), ..Op::default() };
        let mut list = Vec::new();
        for (operand, mem) in separated_list0(mark(','), operand).parse(operands).map_or(Vec::new(), |(_, all)| all) {
            list.push(operand);
            if let Some(mem) = mem {
                op.set_address(mem);
            }
        }
        op.kind = if flow == Flow::Next { kind(name, op.mem.is_some()) } else { Kind::Control };
        if op.kind == Kind::Control {
            list.retain(|operand| operand.reg().is_some());
            op.mem = None;
        } else if op.mem.is_some() && name.trim_start_matches(['f', 'v']).starts_with('s') {
            op.set_destination(list.pop().unwrap_or_default());
        } else if name != mnemonic && op.kind != Kind::Move && list.len() == 2 {
            // A compressed instruction updates its first operand.
            op.set_destination(list[0]);
        } else if !list.is_empty() {
            op.set_destination(list.remove(0));
        }
        op.set_sources(&list);
        if name.starts_with('v') {
            op.vector = Some(VectorWidth::Scalable);
        } else if op.mem.is_some() {
            op.bytes = access_bytes(name);
        }
        op.class = float_class(name).unwrap_or_else(|| op.plain_class());
        op
    }
}

fn uncompressed(mnemonic: &str) -> &str {
    mnemonic.strip_prefix("c.").unwrap_or(mnemonic)
}

fn register(name: &str) -> Option<Reg> {
    let digits = name.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
    let id = match (&name[..name.len() - digits.len()], digits.parse::<u8>().ok()) {
        ("ra", None) => RegId::general(1),
        ("sp", None) => RegId::general(2),
        ("gp", None) => RegId::general(3),
        ("tp", None) => RegId::general(4),
        ("fp", None) => RegId::general(8),
        ("t", Some(number @ 0..=2)) => RegId::general(5 + number),
        ("t", Some(number @ 3..=6)) => RegId::general(25 + number),
        ("s", Some(number @ 0..=1)) => RegId::general(8 + number),
        ("s", Some(number @ 2..=11)) => RegId::general(16 + number),
        ("a", Some(number @ 0..=7)) => RegId::general(10 + number),
        ("ft", Some(number @ 0..=7)) => RegId::vector(number),
        ("ft", Some(number @ 8..=11)) => RegId::vector(20 + number),
        ("fs", Some(number @ 0..=1)) => RegId::vector(8 + number),
        ("fs", Some(number @ 2..=11)) => RegId::vector(16 + number),
        ("fa", Some(number @ 0..=7)) => RegId::vector(10 + number),
        // The vector registers are separate from the floating-point ones, and also serve as masks.
        ("v", Some(number @ 0..=31)) => RegId::mask(number),
        _ => return None,
    };
    Some(Reg { id, bytes: 8 })
}

/// `t3`, `zero`, `-16` or `16(a1)`.
fn operand(text: &str) -> IResult<&str, (Operand, Option<Mem>)> {
    let named = || word.map_opt(register);
    let memory = (opt(integer), delimited(mark('('), named(), mark(')'))).map(|(offset, base)| {
        let mem = Mem { base: Some(base.id), scale: 1, offset: offset.unwrap_or(0) as i32, ..Mem::default() };
        (Operand::Mem, Some(mem))
    });
    let plain = alt((
        named().map(Operand::Reg),
        value(Operand::Imm(0), tag("zero")),
        integer.map(Operand::Imm),
        value(Operand::None, unknown_operand),
    ));
    alt((memory, plain.map(|operand| (operand, None)))).parse(text)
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

fn kind(name: &str, has_address: bool) -> Kind {
    match name {
        _ if starts_with_any(name, &["amo", "sc."]) => Kind::Atomic,
        _ if has_address => Kind::Move,
        "mv" | "li" | "sext.w" => Kind::Move,
        "add" | "addi" | "addw" | "addiw" => Kind::Add,
        "sub" | "subw" => Kind::Sub,
        "mul" | "mulw" => Kind::Mul,
        "nop" => Kind::Nop,
        "fence" => Kind::Fence,
        _ if starts_with_any(name, &["div", "rem", "fdiv"]) => Kind::Div,
        _ => Kind::Other,
    }
}

fn float_class(name: &str) -> Option<Class> {
    Some(match name.trim_start_matches('v').split('.').next()? {
        "fadd" | "fsub" | "fmin" | "fmax" => Class::FloatAdd,
        "fmul" => Class::FloatMultiply,
        "fmadd" | "fmsub" | "fnmadd" | "fnmsub" | "fmacc" => Class::FusedMultiplyAdd,
        "fdiv" | "fsqrt" => Class::FloatDivide,
        "fcvt" => Class::Convert,
        _ => return None,
    })
}

fn access_bytes(name: &str) -> u8 {
    match name.trim_end_matches('u').chars().last() {
        Some('b') => 1,
        Some('h') => 2,
        Some('w') => 4,
        Some('d') => 8,
        _ => 0,
    }
}
