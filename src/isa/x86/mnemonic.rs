//! What an x86-64 mnemonic says about its instruction, whatever its size suffix.

use crate::isa::{Cond, Kind};
use crate::model::scan::{find, starts_with_any};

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

pub struct Meaning<'a> {
    /// The mnemonic without its suffix, or the name of its family.
    pub base: &'a str,
    pub kind: Kind,
    pub shape: Shape,
    pub sets_flags: bool,
    pub cond: Cond,
    /// The operand size that the mnemonic states, or 0.
    pub bytes: u8,
}

impl<'a> Meaning<'a> {
    fn new(base: &'a str, kind: Kind, shape: Shape) -> Self {
        Self { base, kind, shape, sets_flags: false, cond: Cond::None, bytes: 0 }
    }

    fn flags(self) -> Self {
        Self { sets_flags: true, ..self }
    }
}

fn suffix_bytes(suffix: u8) -> Option<u8> {
    b"bwlq".iter().position(|&known| known == suffix).map(|power| 1 << power)
}

pub fn meaning(name: &str) -> Meaning<'_> {
    let suffixed = || {
        let bytes = suffix_bytes(*name.as_bytes().last()?)?;
        Some(Meaning { bytes, ..integer(&name[..name.len() - 1])? })
    };
    integer(name).or_else(suffixed).or_else(|| conditional(name)).unwrap_or_else(|| vector(name))
}

fn integer(name: &str) -> Option<Meaning<'_>> {
    use {Kind::*, Shape::*};
    let new = |kind, shape| Meaning::new(name, kind, shape);
    Some(match name {
        "mov" | "movabs" | "movzx" | "movsx" | "movnti" => new(Move, Write),
        "movsxd" | "movslq" => Meaning { bytes: 4, ..new(Move, Write) },
        "movzbw" | "movzbl" | "movzbq" | "movsbw" | "movsbl" | "movsbq" => Meaning { bytes: 1, ..new(Move, Write) },
        "movzwl" | "movzwq" | "movswl" | "movswq" => Meaning { bytes: 2, ..new(Move, Write) },
        "lea" => new(Address, Write),
        "add" | "inc" => new(Add, Update).flags(),
        "sub" | "dec" => new(Sub, Update).flags(),
        "mul" | "imul" => new(Mul, Update).flags(),
        "div" | "idiv" => new(Div, Update).flags(),
        "and" => new(And, Update).flags(),
        "or" => new(Or, Update).flags(),
        "xor" => new(Xor, Update).flags(),
        "shl" | "sal" => new(ShiftLeft, Update).flags(),
        "shr" | "sar" => new(ShiftRight, Update).flags(),
        "shlx" => new(ShiftLeft, Write),
        "shrx" | "sarx" => new(ShiftRight, Write),
        "cmp" => new(Compare, Read).flags(),
        "test" => new(Test, Read).flags(),
        "bt" => new(Other, Read).flags(),
        "adc" | "sbb" | "neg" | "rol" | "ror" | "shld" | "shrd" | "bts" | "btr" | "btc" | "cmpxchg" => {
            new(Other, Update).flags()
        }
        "not" | "bswap" | "crc32" => new(Other, Update),
        "popcnt" | "lzcnt" | "tzcnt" | "bsf" | "bsr" | "andn" | "bextr" | "bzhi" | "blsi" | "blsr" | "blsmsk" => {
            new(Other, Write).flags()
        }
        "rorx" | "pdep" | "pext" | "movbe" | "mulx" => new(Other, Write),
        "xchg" => new(Other, Exchange),
        "xadd" => new(Other, Exchange).flags(),
        "push" => new(Push, Read),
        "pop" => new(Pop, Write),
        "jmp" | "call" | "ret" => new(Control, Read),
        "nop" => new(Nop, Implied),
        "mfence" | "sfence" | "lfence" => new(Fence, Implied),
        "stos" | "stosd" => Meaning::new("stos", Fill, Implied),
        "movs" | "scas" | "cmps" | "lods" => Meaning::new("string", Other, Implied).flags(),
        "cltd" | "cqto" | "cdq" | "cqo" => Meaning::new("cdq", Other, Implied),
        "cltq" | "cdqe" | "cwtl" | "cwde" => Meaning::new("cdqe", Other, Implied),
        "leave" => new(Other, Implied),
        _ => return None,
    })
}

fn conditional(name: &str) -> Option<Meaning<'_>> {
    let (code, meaning) = if let Some(code) = name.strip_prefix('j') {
        (code, Meaning::new("j", Kind::Control, Shape::Read))
    } else if let Some(code) = name.strip_prefix("cmov") {
        (code, Meaning::new("cmov", Kind::Select, Shape::Update))
    } else {
        (name.strip_prefix("set")?, Meaning::new("set", Kind::Other, Shape::Write))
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

/// SSE, AVX and everything else.
fn vector(name: &str) -> Meaning<'_> {
    use {Kind::*, Shape::*};
    let is_avx = name.starts_with(['v', 'k']);
    let stem = name.strip_prefix('v').unwrap_or(name);
    let starts = |prefixes: &[&str]| starts_with_any(stem, prefixes);
    // AVX names a separate destination; SSE updates its first source.
    let shape = if is_avx { Write } else { Update };
    let meaning = if starts(&["movd", "movq", "movs", "movap", "movup", "movlpd", "movnt", "kmov"])
        && !stem.contains("dup")
    {
        Meaning::new(name, Move, Write)
    } else if starts(&["prefetch"]) {
        Meaning::new("prefetch", Prefetch, Read)
    } else if starts(&["ucomis", "comis", "ptest", "testp", "kortest", "ktest"]) && !starts(&["ptestm", "ptestnm"]) {
        Meaning::new(name, Other, Read).flags()
    } else if starts(&["pxor", "xorp"]) {
        Meaning::new("xor", Other, shape)
    } else if starts(&["divs", "divp"]) {
        Meaning::new(name, Div, shape)
    } else if starts(&["fm", "fnm", "pternlog", "permt2", "permi2", "pdp", "pmadd52", "gather", "pgather"]) {
        Meaning::new(name, Other, Update)
    } else if starts(&["cvt", "pshufd", "pshufl", "pshufh", "pmov", "pextr", "pabs", "sqrt", "round", "movmsk"]) {
        Meaning::new(name, Other, Write)
    } else {
        Meaning::new(name, Other, shape)
    };
    let bytes = match stem {
        "movd" => 4,
        "movq" | "movlpd" => 8,
        _ if stem.starts_with('p') || stem.starts_with("cvt") => 0,
        _ if stem.ends_with("ss") => 4,
        _ if stem.ends_with("sd") => 8,
        _ => 0,
    };
    Meaning { bytes, ..meaning }
}

/// Whether the memory operand is narrower than the register, by an amount the mnemonic does not plainly state.
pub fn resizes(name: &str) -> bool {
    name.starts_with(['v', 'p', 'c', 'k'])
        && ["broadcast", "pmov", "cvt", "insert", "extr", "pinsr", "gather", "scatter", "kmov"]
            .iter()
            .any(|part| find(name, part).is_some())
}

/// Whether it works on several lanes. Scalar floating point uses the same registers, and also copies and
/// masks whole xmm registers.
pub fn is_packed(name: &str, bytes: u8, touches_memory: bool) -> bool {
    let stem = name.strip_prefix('v').unwrap_or(name);
    let starts = |prefixes: &[&str]| starts_with_any(stem, prefixes);
    if starts(&["movap", "movup", "movdq"]) {
        return touches_memory || bytes > 16;
    }
    let is_scalar_helper = starts(&["xorp", "andp", "andnp", "orp", "movlpd", "blendvp", "cvtdq2p"]);
    bytes > 16
        || stem.starts_with('p')
        || stem.contains("broadcast")
        || (!is_scalar_helper && (stem.ends_with("ps") || stem.ends_with("pd")))
}
