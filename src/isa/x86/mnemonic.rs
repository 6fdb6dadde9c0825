//! What an x86-64 mnemonic says about its instruction, whatever its size suffix.

use super::vector;
use crate::isa::{Class, Cond, Kind, Special};

/// How an instruction uses its first operand, in Intel's order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Read,
    Write,
    Update,
    /// Both operands are read and written.
    Exchange,
    /// The printed operands only repeat what the mnemonic implies.
    Implied,
}

/// What an instruction does beyond its shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    None,
    /// With the same register twice, it gives zero.
    Cancels,
    /// With the same register twice it does nothing, and with memory it locks.
    Swaps,
    /// With one operand, it works on `%rdx:%rax`.
    Widens,
    /// `inc` and `dec`: the constant 1 is implied.
    Steps,
    /// With one operand, it shifts by 1.
    Shifts,
    /// It does not read its memory operand.
    OnlyAddress,
    /// Its memory operand is narrower than its register, by an amount that the mnemonic does not plainly state.
    Resizes,
    ReadsCarry,
    /// It has one operand, and a second in APX.
    Unary,
    /// `shld`: it has three operands, and a fourth in APX.
    Ternary,
    /// `mulx`: it multiplies by `%rdx`, and has two destinations.
    MultipliesRdx,
    UpdatesRax,
    UpdatesRsp,
    ExtendsIntoRdx,
    StoresString,
    ReadsString,
}

#[derive(Clone, Copy)]
pub struct Meaning {
    pub kind: Kind,
    /// `None` where the kind implies it.
    pub class: Option<Class>,
    pub special: Option<Special>,
    pub shape: Shape,
    pub quirk: Quirk,
    pub sets_flags: bool,
    pub cond: Cond,
    /// The operand size that the mnemonic states, or 0.
    pub bytes: u8,
}

impl Meaning {
    pub fn new(kind: Kind, shape: Shape) -> Self {
        Self {
            kind,
            class: None,
            special: None,
            shape,
            quirk: Quirk::None,
            sets_flags: false,
            cond: Cond::None,
            bytes: 0,
        }
    }

    pub fn flags(self) -> Self {
        Self { sets_flags: true, ..self }
    }

    pub fn with(self, quirk: Quirk) -> Self {
        Self { quirk, ..self }
    }

    fn class(self, class: Class) -> Self {
        Self { class: Some(class), ..self }
    }

    fn special(self, special: Special) -> Self {
        Self { special: Some(special), ..self }
    }
}

fn suffix_bytes(suffix: u8) -> Option<u8> {
    b"bwlq".iter().position(|&known| known == suffix).map(|power| 1 << power)
}

pub fn meaning(name: &str) -> Meaning {
    general(name).unwrap_or_else(|| vector::meaning(name))
}

/// Whether it is one of the instructions on general registers that are known here.
pub fn is_integer(name: &str) -> bool {
    general(name).is_some()
}

fn general(name: &str) -> Option<Meaning> {
    integer(name).or_else(|| suffixed(name)).or_else(|| conditional(name))
}

/// AT&T's `addl`.
fn suffixed(name: &str) -> Option<Meaning> {
    let bytes = suffix_bytes(*name.as_bytes().last()?)?;
    Some(Meaning { bytes, ..integer(&name[..name.len() - 1])? })
}

fn integer(name: &str) -> Option<Meaning> {
    use {Kind::*, Shape::*};
    let new = Meaning::new;
    Some(match name {
        "mov" | "movabs" | "movzx" | "movsx" | "movnti" => new(Move, Write),
        "movsxd" | "movslq" => Meaning { bytes: 4, ..new(Move, Write) },
        "movzbw" | "movzbl" | "movzbq" | "movsbw" | "movsbl" | "movsbq" => Meaning { bytes: 1, ..new(Move, Write) },
        "movzwl" | "movzwq" | "movswl" | "movswq" => Meaning { bytes: 2, ..new(Move, Write) },
        "lea" => new(Address, Write).with(Quirk::OnlyAddress),
        "add" => new(Add, Update).flags(),
        "inc" => new(Add, Update).flags().with(Quirk::Steps),
        "sub" => new(Sub, Update).flags().with(Quirk::Cancels),
        "dec" => new(Sub, Update).flags().with(Quirk::Steps),
        "mul" | "imul" => new(Mul, Update).flags().with(Quirk::Widens),
        "div" | "idiv" => new(Div, Update).flags().with(Quirk::Widens),
        "and" => new(And, Update).flags(),
        "or" => new(Or, Update).flags(),
        "xor" => new(Xor, Update).flags().with(Quirk::Cancels),
        "shl" | "sal" => new(ShiftLeft, Update).flags().with(Quirk::Shifts),
        "shr" | "sar" => new(ShiftRight, Update).flags().with(Quirk::Shifts),
        "shlx" => new(ShiftLeft, Write),
        "shrx" | "sarx" => new(ShiftRight, Write),
        "cmp" => new(Compare, Read).flags(),
        "test" => new(Test, Read).flags(),
        "bt" => new(Other, Read).flags(),
        "adc" | "sbb" => new(Other, Update).flags().with(Quirk::ReadsCarry),
        "neg" => new(Other, Update).flags().with(Quirk::Unary),
        "not" | "bswap" => new(Other, Update).with(Quirk::Unary),
        "shld" | "shrd" => new(Other, Update).flags().with(Quirk::Ternary),
        "rol" | "ror" | "bts" | "btr" | "btc" => new(Other, Update).flags(),
        "cmpxchg" => new(Other, Update).flags().with(Quirk::UpdatesRax).special(Special::CompareAndSwap),
        "crc32" => new(Other, Update).class(Class::BitCount),
        "popcnt" | "lzcnt" | "tzcnt" | "bsf" | "bsr" => new(Other, Write).flags().class(Class::BitCount),
        "pdep" | "pext" => new(Other, Write).class(Class::BitCount),
        "andn" | "bextr" | "bzhi" | "blsi" | "blsr" | "blsmsk" => new(Other, Write).flags(),
        "rorx" | "movbe" => new(Other, Write),
        "mulx" => new(Other, Write).with(Quirk::MultipliesRdx).class(Class::Multiply),
        "xchg" => new(Other, Exchange).with(Quirk::Swaps),
        "xadd" => new(Other, Exchange).flags(),
        "push" | "pushp" | "push2" | "push2p" => new(Push, Read).with(Quirk::UpdatesRsp),
        "pop" | "popp" | "pop2" | "pop2p" => new(Pop, Write).with(Quirk::UpdatesRsp),
        "jmp" | "call" | "ret" => new(Control, Read),
        "nop" => new(Nop, Implied),
        "mfence" | "sfence" | "lfence" => new(Fence, Implied),
        "stos" | "stosd" => new(Fill, Implied).with(Quirk::StoresString),
        "movs" | "cmps" | "lods" => new(Other, Implied).flags().with(Quirk::ReadsString).class(Class::Other),
        "scas" => new(Other, Implied).flags().with(Quirk::ReadsString).class(Class::Other).special(Special::Scan),
        "cltd" | "cqto" | "cdq" | "cqo" => new(Other, Implied).with(Quirk::ExtendsIntoRdx),
        "cltq" | "cdqe" | "cwtl" | "cwde" => new(Other, Implied).with(Quirk::UpdatesRax),
        "leave" => new(Other, Implied).with(Quirk::UpdatesRsp),
        "pause" | "hlt" | "int3" | "ud2" | "vzeroupper" => new(Other, Implied).class(Class::Other),
        _ => return None,
    })
}

fn conditional(name: &str) -> Option<Meaning> {
    let (code, meaning) = if let Some(code) = name.strip_prefix('j') {
        (code, Meaning::new(Kind::Control, Shape::Read))
    } else if let Some(code) = name.strip_prefix("cmov") {
        (code, Meaning::new(Kind::Select, Shape::Update))
    } else {
        (name.strip_prefix("setzu").or(name.strip_prefix("set"))?, Meaning::new(Kind::Other, Shape::Write))
    };
    let cond = condition(code).or_else(|| condition(code.strip_suffix(['w', 'l', 'q'])?));
    Some(Meaning { cond: cond.unwrap_or(Cond::Other), ..meaning })
}

fn condition(code: &str) -> Option<Cond> {
    Some(match code {
        "e" | "z" => Cond::Equal,
        "ne" | "nz" => Cond::NotEqual,
        "l" | "nge" => Cond::Less,
        "le" | "ng" => Cond::LessOrEqual,
        "g" | "nle" => Cond::Greater,
        "ge" | "nl" => Cond::GreaterOrEqual,
        "b" | "c" | "nae" => Cond::Below,
        "be" | "na" => Cond::BelowOrEqual,
        "a" | "nbe" => Cond::Above,
        "ae" | "nc" | "nb" => Cond::AboveOrEqual,
        _ => return None,
    })
}
