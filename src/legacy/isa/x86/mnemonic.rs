//! What an x86-64 mnemonic says about its instruction, whatever its size suffix.

use crate::legacy::isa::{Cond, Kind};
use crate::legacy::model::scan::starts_with_any;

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
    /// With one operand, the other is 1.
    ByOne,
    /// It does not read its memory operand.
    OnlyAddress,
    /// Its memory operand is narrower than its register, by an amount that the mnemonic does not plainly state.
    Resizes,
    ReadsCarry,
    UpdatesRax,
    UpdatesRsp,
    ExtendsIntoRdx,
    StoresString,
    ReadsString,
}

#[derive(Clone, Copy)]
pub struct Meaning {
    pub kind: Kind,
    pub shape: Shape,
    pub quirk: Quirk,
    pub sets_flags: bool,
    pub cond: Cond,
    /// The operand size that the mnemonic states, or 0.
    pub bytes: u8,
}

impl Meaning {
    fn new(kind: Kind, shape: Shape) -> Self {
        Self { kind, shape, quirk: Quirk::None, sets_flags: false, cond: Cond::None, bytes: 0 }
    }

    fn flags(self) -> Self {
        Self { sets_flags: true, ..self }
    }

    fn with(self, quirk: Quirk) -> Self {
        Self { quirk, ..self }
    }
}

fn suffix_bytes(suffix: u8) -> Option<u8> {
    b"bwlq".iter().position(|&known| known == suffix).map(|power| 1 << power)
}

pub fn meaning(name: &str) -> Meaning {
    let suffixed = || {
        let bytes = suffix_bytes(*name.as_bytes().last()?)?;
        Some(Meaning { bytes, ..integer(&name[..name.len() - 1])? })
    };
    integer(name).or_else(suffixed).or_else(|| conditional(name)).unwrap_or_else(|| vector(name))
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
        "inc" => new(Add, Update).flags().with(Quirk::ByOne),
        "sub" => new(Sub, Update).flags().with(Quirk::Cancels),
        "dec" => new(Sub, Update).flags().with(Quirk::ByOne),
        "mul" | "imul" => new(Mul, Update).flags().with(Quirk::Widens),
        "div" | "idiv" => new(Div, Update).flags().with(Quirk::Widens),
        "and" => new(And, Update).flags(),
        "or" => new(Or, Update).flags(),
        "xor" => new(Xor, Update).flags().with(Quirk::Cancels),
        "shl" | "sal" => new(ShiftLeft, Update).flags().with(Quirk::ByOne),
        "shr" | "sar" => new(ShiftRight, Update).flags().with(Quirk::ByOne),
        "shlx" => new(ShiftLeft, Write),
        "shrx" | "sarx" => new(ShiftRight, Write),
        "cmp" => new(Compare, Read).flags(),
        "test" => new(Test, Read).flags(),
        "bt" => new(Other, Read).flags(),
        "adc" | "sbb" => new(Other, Update).flags().with(Quirk::ReadsCarry),
        "neg" | "rol" | "ror" | "shld" | "shrd" | "bts" | "btr" | "btc" => new(Other, Update).flags(),
        "cmpxchg" => new(Other, Update).flags().with(Quirk::UpdatesRax),
        "not" | "bswap" | "crc32" => new(Other, Update),
        "popcnt" | "lzcnt" | "tzcnt" | "bsf" | "bsr" | "andn" | "bextr" | "bzhi" | "blsi" | "blsr" | "blsmsk" => {
            new(Other, Write).flags()
        }
        "rorx" | "pdep" | "pext" | "movbe" | "mulx" => new(Other, Write),
        "xchg" => new(Other, Exchange).with(Quirk::Swaps),
        "xadd" => new(Other, Exchange).flags(),
        "push" => new(Push, Read).with(Quirk::UpdatesRsp),
        "pop" => new(Pop, Write).with(Quirk::UpdatesRsp),
        "jmp" | "call" | "ret" => new(Control, Read),
        "nop" => new(Nop, Implied),
        "mfence" | "sfence" | "lfence" => new(Fence, Implied),
        "stos" | "stosd" => new(Fill, Implied).with(Quirk::StoresString),
        "movs" | "scas" | "cmps" | "lods" => new(Other, Implied).flags().with(Quirk::ReadsString),
        "cltd" | "cqto" | "cdq" | "cqo" => new(Other, Implied).with(Quirk::ExtendsIntoRdx),
        "cltq" | "cdqe" | "cwtl" | "cwde" => new(Other, Implied).with(Quirk::UpdatesRax),
        "leave" => new(Other, Implied).with(Quirk::UpdatesRsp),
        _ => return None,
    })
}

fn conditional(name: &str) -> Option<Meaning> {
    let (code, meaning) = if let Some(code) = name.strip_prefix('j') {
        (code, Meaning::new(Kind::Control, Shape::Read))
    } else if let Some(code) = name.strip_prefix("cmov") {
        (code, Meaning::new(Kind::Select, Shape::Update))
    } else {
        (name.strip_prefix("set")?, Meaning::new(Kind::Other, Shape::Write))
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
fn vector(name: &str) -> Meaning {
    use {Kind::*, Shape::*};
    let is_avx = name.starts_with(['v', 'k']);
    let stem = name.strip_prefix('v').unwrap_or(name);
    let starts = |prefixes: &[&str]| starts_with_any(stem, prefixes);
    // AVX names a separate destination; SSE updates its first source.
    let shape = if is_avx { Write } else { Update };
    let meaning = if starts(&["movd", "movq", "movs", "movap", "movup", "movlpd", "movnt", "kmov"])
        && !stem.contains("dup")
    {
        Meaning::new(Move, Write)
    } else if starts(&["prefetch"]) {
        Meaning::new(Prefetch, Read).with(Quirk::OnlyAddress)
    } else if starts(&["ucomis", "comis", "ptest", "testp", "kortest", "ktest"]) && !starts(&["ptestm", "ptestnm"]) {
        Meaning::new(Other, Read).flags()
    } else if starts(&["pxor", "xorp"]) {
        Meaning::new(Other, shape).with(Quirk::Cancels)
    } else if starts(&["divs", "divp"]) {
        Meaning::new(Div, shape)
    } else if starts(&["fm", "fnm", "pternlog", "permt2", "permi2", "pdp", "pmadd52", "gather", "pgather"]) {
        Meaning::new(Other, Update)
    } else if starts(&["cvt", "pshufd", "pshufl", "pshufh", "pmov", "pextr", "pabs", "sqrt", "round", "movmsk"]) {
        Meaning::new(Other, Write)
    } else {
        Meaning::new(Other, shape)
    };
    let bytes = match stem {
        "movd" => 4,
        "movq" | "movlpd" => 8,
        _ if stem.starts_with('p') || stem.starts_with("cvt") => 0,
        _ if stem.ends_with("ss") => 4,
        _ if stem.ends_with("sd") => 8,
        _ => 0,
    };
    Meaning { bytes, quirk: if resizes(name) { Quirk::Resizes } else { meaning.quirk }, ..meaning }
}

fn resizes(name: &str) -> bool {
    let parts = [
        "broadcast",
        "pbroadcast",
        "pmov",
        "cvt",
        "insert",
        "extract",
        "pextr",
        "pinsr",
        "gather",
        "pgather",
        "scatter",
        "pscatter",
        "kmov",
    ];
    starts_with_any(name.strip_prefix('v').unwrap_or(name), &parts)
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
