//! The names of x86-64's registers.

use crate::isa::Reg;

pub fn register(name: &str) -> Option<Reg> {
    register_in(name.as_bytes())
}

#[inline]
pub fn register_in(name: &[u8]) -> Option<Reg> {
    let legacy = |name: &[u8]| match name {
        b"ax" => Some(0),
        b"cx" => Some(1),
        b"dx" => Some(2),
        b"bx" => Some(3),
        b"sp" => Some(4),
        b"bp" => Some(5),
        b"si" => Some(6),
        b"di" => Some(7),
        _ => None,
    };
    let numbered = |digits: &[u8]| match *digits {
        [one @ b'0'..=b'9'] => Some(one - b'0'),
        [ten @ b'1'..=b'3', one @ b'0'..=b'9'] => Some((ten - b'0') * 10 + one - b'0').filter(|&n| n < 32),
        _ => None,
    };
    let extended = |digits: &[u8]| numbered(digits).filter(|&n| n >= 8);
    let (id, bytes) = match name {
        [b'r', rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => match rest {
            [digits @ .., b'd'] => (extended(digits)?, 4),
            [digits @ .., b'w'] => (extended(digits)?, 2),
            [digits @ .., b'b' | b'l'] => (extended(digits)?, 1),
            digits => (extended(digits)?, 8),
        },
        [b'r', rest @ ..] => (legacy(rest)?, 8),
        [b'e', rest @ ..] => (legacy(rest)?, 4),
        [width @ b'x'..=b'z', b'm', b'm', digits @ ..] => (32 + numbered(digits)?, 16 << (width - b'x')),
        [b'k', digit @ b'0'..=b'7'] => (64 + digit - b'0', 8),
        [first, b'l' | b'h'] => (legacy(&[*first, b'x'])?, 1),
        [first, second, b'l'] => (legacy(&[*first, *second]).filter(|&id| id >= 4)?, 1),
        other => (legacy(other)?, 2),
    };
    Some(Reg { id, bytes })
}
