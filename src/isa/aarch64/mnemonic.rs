//! What an AArch64 mnemonic says about its instruction.

use crate::isa::syntax::starts_with_any;
use crate::isa::{Class, Cond, Kind, Special};
use crate::model::Flow;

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

pub fn condition(code: &str) -> Option<Cond> {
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
        "mi" | "pl" | "vs" | "vc" | "none" | "any" | "first" | "last" => Cond::Other,
        _ => return None,
    })
}

pub fn kind(name: &str) -> Kind {
    let starts = |prefixes: &[&str]| starts_with_any(name, prefixes);
    match name {
        "mov" | "movz" | "fmov" | "umov" | "sxtw" | "uxtw" | "movi" => Kind::Move,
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

pub fn special(name: &str, operands: &str) -> Option<Special> {
    let starts = |starts: &[&str]| starts_with_any(name, starts);
    Some(match name {
        "movk" => Special::ConstantPart,
        "tbz" | "tbnz" => Special::BitTest,
        "cnt" | "addv" | "uaddlv" => Special::MayBeScalar,
        "dmb" if operands.ends_with("ld") || operands.ends_with("st") => Special::PartialFence,
        _ if starts(&["ldaxr", "ldxr"]) => Special::Exclusive,
        _ if starts(&["ldar", "ldapr", "ldapur"]) => Special::Acquire,
        _ if starts(&["stlr", "stlur"]) => Special::Release,
        // A store-exclusive ends the loop that does the same.
        _ if starts(&["cas", "stxr", "stlxr"]) => Special::CompareAndSwap,
        _ => return None,
    })
}

/// `None` where the kind and the operands imply it.
pub fn class(name: &str, writes_vector: bool) -> Option<Class> {
    let starts = |starts: &[&str]| starts_with_any(name, starts);
    Some(match name {
        "fmul" | "fnmul" | "fmulx" => Class::FloatMultiply,
        "fdiv" | "fsqrt" => Class::FloatDivide,
        "fmadd" | "fmsub" | "fnmadd" | "fnmsub" | "fmla" | "fmls" | "fmad" | "fmsb" => Class::FusedMultiplyAdd,
        "mla" | "mls" | "sdot" | "udot" => Class::VectorMultiply,
        "madd" | "msub" | "mneg" | "smaddl" | "smsubl" | "umaddl" | "umsubl" => Class::Multiply,
        "addv" | "uaddv" | "saddv" | "uaddlv" | "saddlv" | "smaxv" | "sminv" | "umaxv" | "uminv" => Class::CrossLane,
        "smov" => Class::Transfer,
        "cnt" => Class::BitCount,
        "isb" | "yield" | ".inst" => Class::Other,
        _ if starts(&["crc32"]) => Class::BitCount,
        _ if starts(&["fadd", "fsub", "fmax", "fmin", "fcm", "fccmp", "fabd"]) => Class::FloatAdd,
        _ if starts(&["fcvt", "scvtf", "ucvtf", "frint"]) => Class::Convert,
        _ if writes_vector && starts(&["dup", "ins", "tbl", "zip", "uzp", "trn", "ext", "rev", "xtn"]) => {
            Class::Shuffle
        }
        _ => return None,
    })
}

/// Whether it only sets the flags.
pub fn compares(name: &str) -> bool {
    matches!(name, "cmp" | "cmn" | "tst" | "ccmp" | "ccmn" | "fcmp" | "fcmpe" | "fccmp" | "ptest")
}

pub fn sets_flags(name: &str) -> bool {
    compares(name)
        || matches!(name, "adds" | "subs" | "ands" | "bics" | "negs" | "adcs" | "sbcs")
        || starts_with_any(name, &["while", "cmp"])
}

/// Whether the old value of its destination is one of its inputs.
pub fn updates_destination(name: &str) -> bool {
    let replaces_part = matches!(name, "movk" | "bfi" | "bfxil" | "ins" | "bsl" | "bit" | "bif");
    let accumulates = matches!(name, "mla" | "mls" | "fmla" | "fmls" | "sdot" | "udot");
    replaces_part || accumulates || starts_with_any(name, &["inc", "dec"])
}

/// The size of a load or store whose first register has `register_bytes`.
pub fn access_bytes(name: &str, register_bytes: u8) -> u8 {
    match name {
        "ldp" | "stp" | "ldnp" | "stnp" => register_bytes * 2,
        _ if name.contains(|letter: char| letter.is_ascii_digit()) => 0,
        _ if name.ends_with('b') => 1,
        _ if name.ends_with('h') => 2,
        _ if name.ends_with("sw") => 4,
        _ => register_bytes,
    }
}
