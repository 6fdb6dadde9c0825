//! The mnemonics of SSE, AVX and AVX-512. There are thousands, so they are known by how they begin and end.

use super::mnemonic::{Meaning, Quirk, Shape};
use crate::isa::syntax::starts_with_any;
use crate::isa::{Class, Kind, Special};

fn stem(name: &str) -> &str {
    name.strip_prefix('v').unwrap_or(name)
}

pub fn meaning(name: &str) -> Meaning {
    let stem = stem(name);
    let starts = |starts: &[&str]| starts_with_any(stem, starts);
    // AVX names a separate destination; SSE updates its first source.
    let usual_shape = if name.starts_with(['v', 'k']) { Shape::Write } else { Shape::Update };
    let is_move = starts(&["movd", "movq", "movs", "movap", "movup", "movlpd", "movnt", "kmov"]);
    let mut meaning = if is_move && !stem.contains("dup") {
        Meaning::new(Kind::Move, Shape::Write)
    } else if starts(&["prefetch"]) {
        Meaning::new(Kind::Prefetch, Shape::Read).with(Quirk::OnlyAddress)
    } else if starts(&["ucomis", "comis", "ptest", "testp", "kortest", "ktest"]) && !starts(&["ptestm", "ptestnm"]) {
        Meaning::new(Kind::Other, Shape::Read).flags()
    } else if starts(&["pxor", "xorp"]) {
        Meaning::new(Kind::Other, usual_shape).with(Quirk::Cancels)
    } else if starts(&["divs", "divp"]) {
        Meaning::new(Kind::Div, usual_shape)
    } else if starts(&["fm", "fnm", "pternlog", "permt2", "permi2", "pdp", "pmadd52", "gather", "pgather"]) {
        Meaning::new(Kind::Other, Shape::Update)
    } else if starts(&["cvt", "pshufd", "pshufl", "pshufh", "pmov", "pextr", "pabs", "sqrt", "round", "movmsk"]) {
        Meaning::new(Kind::Other, Shape::Write)
    } else {
        Meaning::new(Kind::Other, usual_shape)
    };
    if starts(RESIZING) {
        meaning.quirk = Quirk::Resizes;
    }
    if starts(&["maxp", "minp"]) || (starts(&["cmp"]) && is_packed_float(stem)) {
        meaning.special = Some(Special::MayBeScalar);
    }
    if !matches!(meaning.kind, Kind::Move | Kind::Prefetch) {
        meaning.class = Some(class(stem));
    }
    meaning.bytes = scalar_bytes(stem);
    meaning
}

const RESIZING: &[&str] = &[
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

/// The first match counts.
const CLASSES: &[(Class, &[&str])] = &[
    (Class::FusedMultiplyAdd, &["fmadd", "fmsub", "fnmadd", "fnmsub"]),
    (Class::FloatAdd, &["add", "sub", "hadd", "hsub", "min", "max", "cmp", "ucomis", "comis"]),
    (Class::FloatMultiply, &["mul", "rcp", "rsqrt"]),
    (Class::FloatDivide, &["div", "sqrt"]),
    (Class::Convert, &["cvt", "round", "rndscale"]),
    (Class::Gather, &["gather", "pgather", "scatter", "pscatter"]),
    (Class::VectorMultiply, &["pmul", "pmadd", "pdp", "pclmul", "psad"]),
    (Class::Transfer, &["pextr", "pinsr", "pmovmsk", "movmsk", "extractps"]),
    (
        Class::Shuffle,
        &["permil", "pshuf", "shufp", "punpck", "unpck", "pack", "palignr", "insertps", "pslldq", "psrldq"],
    ),
    (Class::Shuffle, &["movhl", "movlh", "movhp", "movlp", "movddup", "movshdup", "movsldup"]),
    (Class::CrossLane, &["perm", "extract", "insert", "broadcast", "pbroadcast", "pmov", "shuf", "align", "phadd"]),
    (Class::CrossLane, &["compress", "pcompress", "expand", "pexpand"]),
    (Class::VectorInteger, &["p", "and", "or", "xor", "blend", "test", "k"]),
];

fn class(stem: &str) -> Class {
    CLASSES.iter().find(|(_, starts)| starts_with_any(stem, starts)).map_or(Class::Other, |&(class, _)| class)
}

fn scalar_bytes(stem: &str) -> u8 {
    match stem {
        "movd" => 4,
        "movq" | "movlpd" => 8,
        _ if starts_with_any(stem, &["p", "cvt"]) => 0,
        _ if stem.ends_with("ss") => 4,
        _ if stem.ends_with("sd") => 8,
        _ => 0,
    }
}

fn is_packed_float(stem: &str) -> bool {
    stem.ends_with("ps") || stem.ends_with("pd")
}

/// Whether it works on several lanes of a register of this size. Scalar floating point uses the same registers, and
/// also copies and masks whole xmm registers.
pub fn is_packed(name: &str, register_bytes: u8, touches_memory: bool) -> bool {
    const XMM_BYTES: u8 = 16;
    let stem = stem(name);
    if register_bytes != XMM_BYTES {
        return register_bytes > XMM_BYTES;
    }
    if starts_with_any(stem, &["movap", "movup", "movdq"]) {
        return touches_memory;
    }
    let helps_scalars = starts_with_any(stem, &["xorp", "andp", "andnp", "orp", "movlpd", "blendvp", "cvtdq2p"]);
    stem.starts_with('p') || stem.contains("broadcast") || (is_packed_float(stem) && !helps_scalars)
}
