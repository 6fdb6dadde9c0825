//! The grammar of operands, in both syntaxes:
//!
//! ```text
//! 0x10(%rax,%rbx,4),%ymm0{%k1}
//! ymm0{k1},YMMWORD PTR [rax+rbx*4+0x10]
//! ```

use super::{X86, registers};
use crate::isa::syntax::{integer, mark, unknown_operand, word};
use crate::isa::{Mem, Operand, Reg, RegId, RegSet};
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till};
use nom::character::complete::{char, space0, space1, u8 as small_number};
use nom::combinator::{opt, value, verify};
use nom::multi::{fold_many0, fold_many1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use smallvec::SmallVec;

#[derive(Default)]
pub struct Operands {
    /// In Intel's order: the destination first.
    pub list: SmallVec<[Operand; 4]>,
    pub mem: Option<Mem>,
    /// The size that Intel's syntax states for the memory operand, or 0.
    pub stated_bytes: u8,
    pub masks: RegSet,
}

#[derive(Clone, Copy)]
enum Parsed {
    Plain(Operand),
    Memory { mem: Mem, bytes: u8 },
}

/// Whatever follows the last operand is a reader's remark.
pub fn parse(syntax: X86, text: &str) -> Operands {
    let known = if syntax == X86::Att { att_operand } else { intel_operand };
    let mut operand = (alt((known, value(Parsed::Plain(Operand::None), unknown_operand))), masks, opt(mark(',')));
    let mut operands = Operands::default();
    let mut rest = text;
    while let Ok((after, (parsed, masks, comma))) = operand.parse(rest) {
        operands.masks = operands.masks.union(masks);
        match parsed {
            Parsed::Plain(operand) => operands.list.push(operand),
            Parsed::Memory { mem, bytes } => {
                operands.list.push(Operand::Mem);
                operands.mem = Some(mem);
                operands.stated_bytes = bytes;
            }
        }
        if comma.is_none() {
            break;
        }
        rest = after;
    }
    if syntax == X86::Att {
        operands.list.reverse();
    }
    operands
}

fn register(text: &str) -> IResult<&str, Reg> {
    preceded(opt(char('%')), word.map_opt(registers::named)).parse(text)
}

/// AVX-512's `{%k1}{z}` or `{1to16}`.
fn masks(text: &str) -> IResult<&str, RegSet> {
    let braces = delimited(mark('{'), opt(register), (take_till(|letter| letter == '}'), char('}')));
    let add = |masks: RegSet, mask: Option<Reg>| masks.union(mask.iter().map(|mask| mask.id).collect());
    fold_many0(braces, RegSet::default, add).parse(text)
}

/// `gs:`. In 64-bit code the other segments but `fs` start at zero.
fn segment(text: &str) -> IResult<&str, Option<RegId>> {
    let flat = alt((tag("es"), tag("ds"), tag("cs"), tag("ss")));
    let name = alt((value(Some(RegId::GS), tag("gs")), value(Some(RegId::FS), tag("fs")), value(None, flat)));
    delimited(opt(char('%')), name, char(':')).parse(text)
}

/// A part of an address.
#[derive(Clone, Copy)]
enum Term {
    Register(RegId),
    Scaled(RegId, u8),
    Offset(i64),
    InstructionPointer,
}

const EMPTY_ADDRESS: Mem = Mem { base: None, index: None, scale: 1, offset: 0, is_near_code: false };

fn add_term(mem: Mem, term: Term) -> Mem {
    match term {
        Term::Register(id) if mem.base.is_none() => Mem { base: Some(id), ..mem },
        Term::Register(id) if mem.index.is_none() => Mem { index: Some(id), ..mem },
        Term::Register(_) => mem,
        Term::Scaled(id, scale) => Mem { index: Some(id), scale, ..mem },
        Term::Offset(offset) => Mem { offset: offset as i32, ..mem },
        Term::InstructionPointer => Mem { is_near_code: true, ..mem },
    }
}

fn base(text: &str) -> IResult<&str, Term> {
    let instruction_pointer = value(Term::InstructionPointer, (opt(char('%')), tag("rip")));
    alt((register.map(|base| Term::Register(base.id)), instruction_pointer)).parse(text)
}

fn att_operand(text: &str) -> IResult<&str, Parsed> {
    let register = register.map(|register| Parsed::Plain(Operand::Reg(register)));
    let constant = preceded(char('$'), integer).map(|value| Parsed::Plain(Operand::Imm(value)));
    preceded(opt(char('*')), alt((register, constant, att_memory))).parse(text)
}

/// `%gs:offset(base,index,scale)`, where nearly every part is optional.
fn att_memory(text: &str) -> IResult<&str, Parsed> {
    let index = (preceded(mark(','), register), opt(preceded(mark(','), small_number)));
    let index = index.map(|(index, scale)| Term::Scaled(index.id, scale.unwrap_or(1)));
    let registers = delimited(char('('), (opt(base), opt(index)), (take_till(|letter| letter == ')'), char(')')));
    let parts = (opt(segment), opt(integer), opt(registers));
    let (rest, (segment, offset, registers)) =
        verify(parts, |(_, offset, registers)| offset.is_some() || registers.is_some()).parse(text)?;
    let (base, index) = registers.unwrap_or_default();
    let terms = [segment.flatten().map(Term::Register), base, index, offset.map(Term::Offset)];
    Ok((rest, Parsed::Memory { mem: terms.into_iter().flatten().fold(EMPTY_ADDRESS, add_term), bytes: 0 }))
}

fn intel_operand(text: &str) -> IResult<&str, Parsed> {
    // The disassembler of Graal's tools writes `call indirect r10`.
    let register = preceded(opt(tag("indirect ")), register).map(Operand::Reg);
    alt((alt((register, integer.map(Operand::Imm))).map(Parsed::Plain), intel_memory)).parse(text)
}

/// `DWORD PTR gs:[base+index*scale+offset]`, or `gs:offset`.
fn intel_memory(text: &str) -> IResult<&str, Parsed> {
    let keyword = opt((alt((tag_no_case("ptr"), tag_no_case("bcst"))), space0));
    let (text, bytes) = opt(terminated(word.map(stated_bytes), (space1, keyword))).parse(text)?;
    let (text, segment) = opt(segment).parse(text)?;
    let start = segment.flatten().map_or(EMPTY_ADDRESS, |id| add_term(EMPTY_ADDRESS, Term::Register(id)));
    let bracketed = delimited(mark('['), fold_many1(intel_term, || start, add_term), (space0, char(']')));
    let absolute = verify(integer, |_| segment.is_some()).map(|offset| add_term(start, Term::Offset(offset)));
    alt((bracketed, absolute)).map(|mem| Parsed::Memory { mem, bytes: bytes.unwrap_or(0) }).parse(text)
}

fn intel_term(text: &str) -> IResult<&str, Term> {
    let scaled = alt((
        (register, preceded(mark('*'), small_number)).map(|(index, scale)| Term::Scaled(index.id, scale)),
        (small_number, preceded(mark('*'), register)).map(|(scale, index)| Term::Scaled(index.id, scale)),
    ));
    let subtracted = preceded(mark('-'), integer).map(|offset| Term::Offset(offset.wrapping_neg()));
    let added = alt((scaled, base, integer.map(Term::Offset), value(Term::Offset(0), word)));
    alt((subtracted, preceded(opt(mark('+')), added))).parse(text)
}

fn stated_bytes(size: &str) -> u8 {
    const SIZES: [&str; 7] = ["byte", "word", "dword", "qword", "xmmword", "ymmword", "zmmword"];
    SIZES.iter().position(|known| known.eq_ignore_ascii_case(size)).map_or(0, |power| 1 << power)
}
