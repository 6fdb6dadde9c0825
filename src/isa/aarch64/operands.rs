//! The grammar of operands: `{z16.s}, p7/z, [x10, w2, sxtw #2]`.

use super::{FRAME_POINTER, LINK, STACK, mnemonic};
use crate::isa::syntax::{integer, mark, unknown_operand, word};
use crate::isa::{Cond, Mem, Operand, Reg, RegId, Shift, VectorWidth};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{alpha1, char, digit1, one_of, space0};
use nom::combinator::{consumed, opt, value};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use smallvec::SmallVec;

#[derive(Default)]
pub struct Operands {
    /// The registers and constants outside the address.
    pub list: SmallVec<[Operand; 4]>,
    pub mem: Option<Mem>,
    /// `[sp, #-16]!` and `[x1], #8` update their base.
    pub writes_back: bool,
    pub cond: Cond,
    pub shift: Option<Shift>,
    /// The size of the first register.
    pub bytes: u8,
    pub vector: Option<VectorWidth>,
    /// The first operand is one lane, or is merged under a predicate, so the rest of it stays.
    pub keeps_destination: bool,
}

pub fn named(name: &str) -> Option<Reg> {
    let (name, lanes) = name.split_once(['.', '/']).unwrap_or((name, ""));
    let (id, bytes) = match name {
        "sp" | "wsp" => (STACK, 8),
        "fp" => (FRAME_POINTER, 8),
        "lr" => (LINK, 8),
        _ => match (name.get(..1)?, name.get(1..)?.parse::<u8>().ok()?) {
            ("x", number @ 0..31) => (RegId::general(number), 8),
            ("w", number @ 0..31) => (RegId::general(number), 4),
            ("p", number @ 0..16) => (RegId::mask(number), 0),
            (view, number @ 0..32) => (RegId::vector(number), vector_bytes(view, lanes)?),
            _ => return None,
        },
    };
    Some(Reg { id, bytes })
}

fn vector_bytes(view: &str, lanes: &str) -> Option<u8> {
    Some(match view {
        "z" => 0,
        "b" => 1,
        "h" => 2,
        "s" => 4,
        "d" => 8,
        "v" if matches!(lanes, "8b" | "4h" | "2s" | "1d") => 8,
        "v" | "q" => 16,
        _ => return None,
    })
}

#[derive(Clone, Copy)]
struct Register {
    reg: Reg,
    vector: Option<VectorWidth>,
    is_lane: bool,
    /// `p7/m`
    merges: bool,
}

#[derive(Clone)]
enum Parsed {
    Register(Register),
    List(Vec<Register>),
    ZeroRegister { bytes: u8 },
    Constant(i64),
    Memory { mem: Mem, writes_back: bool },
    Modifier(Shift),
    Condition(Cond),
    Unknown,
}

pub fn parse(text: &str) -> Operands {
    let mut operands = Operands::default();
    let mut rest = text;
    while let Ok((after, (parsed, comma))) = (operand, opt(mark(','))).parse(rest) {
        operands.add(parsed);
        if comma.is_none() {
            break;
        }
        rest = after;
    }
    operands
}

impl Operands {
    fn add(&mut self, parsed: Parsed) {
        match parsed {
            _ if self.mem.is_some() => self.writes_back = true,
            Parsed::Register(register) => self.add_register(register),
            Parsed::List(registers) => {
                for register in registers {
                    self.add_register(register);
                }
            }
            Parsed::ZeroRegister { bytes } => self.add_sized(Operand::Imm(0), bytes),
            Parsed::Constant(value) => self.list.push(Operand::Imm(value)),
            Parsed::Memory { mem, writes_back } => {
                self.mem = Some(mem);
                self.writes_back = writes_back;
            }
            Parsed::Modifier(shift) => match (shift, self.list.last_mut()) {
                (Shift::Left(bits), Some(Operand::Imm(value))) => *value = value.wrapping_shl(bits.into()),
                _ => self.shift = Some(shift),
            },
            Parsed::Condition(cond) => self.cond = cond,
            Parsed::Unknown => {}
        }
    }

    fn add_register(&mut self, register: Register) {
        self.keeps_destination |= register.merges || (register.is_lane && self.list.is_empty());
        self.vector = self.vector.max(register.vector);
        self.add_sized(Operand::Reg(register.reg), register.reg.bytes);
    }

    fn add_sized(&mut self, operand: Operand, bytes: u8) {
        if self.bytes == 0 {
            self.bytes = bytes;
        }
        self.list.push(operand);
    }
}

fn operand(text: &str) -> IResult<&str, Parsed> {
    let list = delimited(mark('{'), separated_list1(alt((mark(','), mark('-'))), register), (mark('}'), opt(lane)));
    alt((
        register.map(Parsed::Register),
        value(Parsed::ZeroRegister { bytes: 8 }, tag("xzr")),
        value(Parsed::ZeroRegister { bytes: 4 }, tag("wzr")),
        constant.map(Parsed::Constant),
        memory,
        list.map(Parsed::List),
        modifier.map(Parsed::Modifier),
        word.map_opt(mnemonic::condition).map(Parsed::Condition),
        value(Parsed::Unknown, unknown_operand),
    ))
    .parse(text)
}

fn constant(text: &str) -> IResult<&str, i64> {
    preceded(opt(char('#')), integer).parse(text)
}

fn lane(text: &str) -> IResult<&str, &str> {
    delimited(char('['), digit1, char(']')).parse(text)
}

/// `x1`, `v0.4s`, `v0.d[1]` or `p7/m`.
fn register(text: &str) -> IResult<&str, Register> {
    let predication = opt(preceded(char('/'), one_of("zm")));
    let (rest, ((name, reg), lane, predication)) =
        (consumed(word.map_opt(named)), opt(lane), predication).parse(text)?;
    let vector = if name.starts_with('z') {
        Some(VectorWidth::Scalable)
    } else if name.starts_with(['q', 'v']) && lane.is_none() {
        Some(VectorWidth::Bits(u16::from(reg.bytes) * 8))
    } else {
        None
    };
    Ok((rest, Register { reg, vector, is_lane: lane.is_some(), merges: predication == Some('m') }))
}

/// `lsl #3`, `asr #32` or `sxtw`.
fn modifier(text: &str) -> IResult<&str, Shift> {
    let shift = |(name, bits): (&str, Option<i64>)| {
        let bits = bits.unwrap_or(0) as u8;
        match name {
            "lsr" | "asr" | "ror" => Some(Shift::Right(bits)),
            _ if name == "lsl" || name.starts_with("sxt") || name.starts_with("uxt") => Some(Shift::Left(bits)),
            _ => None,
        }
    };
    (terminated(alpha1, space0), opt(constant)).map_opt(shift).parse(text)
}

/// `[x1]`, `[x1, #16]!` or `[x1, w2, sxtw #2]`.
fn memory(text: &str) -> IResult<&str, Parsed> {
    let index = opt(preceded(mark(','), register));
    let offset = opt(preceded(mark(','), constant));
    let scaling = opt(preceded(mark(','), modifier));
    let close = (take_till(|letter| letter == ']'), char(']'));
    let address = delimited(mark('['), (register, index, offset, scaling), close);
    let (rest, ((base, index, offset, scaling), bang)) = (address, opt(char('!'))).parse(text)?;
    let mem = Mem {
        base: Some(base.reg.id),
        index: index.map(|index| index.reg.id),
        scale: if let Some(Shift::Left(bits @ 0..8)) = scaling { 1 << bits } else { 1 },
        offset: offset.unwrap_or(0) as i32,
        is_near_code: false,
    };
    Ok((rest, Parsed::Memory { mem, writes_back: bang.is_some() }))
}
