//! The names of x86-64's registers.

use crate::isa::{Reg, RegId};

pub const RAX: RegId = RegId::general(0);
pub const RCX: RegId = RegId::general(1);
pub const RDX: RegId = RegId::general(2);
pub const RBX: RegId = RegId::general(3);
pub const RSP: RegId = RegId::general(4);
pub const RBP: RegId = RegId::general(5);
pub const RSI: RegId = RegId::general(6);
pub const RDI: RegId = RegId::general(7);
pub const R12: RegId = RegId::general(12);
pub const R15: RegId = RegId::general(15);

/// The name comes without AT&T's `%`.
pub fn named(name: &str) -> Option<Reg> {
    match name.find(|letter: char| letter.is_ascii_digit()) {
        Some(first_digit) => numbered(&name[..first_digit], &name[first_digit..]),
        None => lettered(name),
    }
}

/// `r10d`, `ymm3` or `k1`. APX adds `r16` to `r31`.
fn numbered(file: &str, rest: &str) -> Option<Reg> {
    let digits = rest.trim_end_matches(['d', 'w', 'b', 'l']);
    let number = digits.parse::<u8>().ok()?;
    let (id, bytes) = match (file, number, &rest[digits.len()..]) {
        ("r", 8..32, "") => (RegId::general(number), 8),
        ("r", 8..32, "d") => (RegId::general(number), 4),
        ("r", 8..32, "w") => (RegId::general(number), 2),
        ("r", 8..32, "b" | "l") => (RegId::general(number), 1),
        ("xmm", 0..32, "") => (RegId::vector(number), 16),
        ("ymm", 0..32, "") => (RegId::vector(number), 32),
        ("zmm", 0..32, "") => (RegId::vector(number), 64),
        ("k", 0..8, "") => (RegId::mask(number), 8),
        _ => return None,
    };
    Some(Reg { id, bytes })
}

/// `rax`, `esi`, `dx` or `bl`.
fn lettered(name: &str) -> Option<Reg> {
    let (stem, bytes) = match name {
        "al" | "ah" => ("ax", 1),
        "cl" | "ch" => ("cx", 1),
        "dl" | "dh" => ("dx", 1),
        "bl" | "bh" => ("bx", 1),
        "spl" | "bpl" | "sil" | "dil" => (&name[..2], 1),
        _ if name.starts_with('r') => (&name[1..], 8),
        _ if name.starts_with('e') => (&name[1..], 4),
        _ => (name, 2),
    };
    let id = match stem {
        "ax" => RAX,
        "cx" => RCX,
        "dx" => RDX,
        "bx" => RBX,
        "sp" => RSP,
        "bp" => RBP,
        "si" => RSI,
        "di" => RDI,
        _ => return None,
    };
    Some(Reg { id, bytes })
}
