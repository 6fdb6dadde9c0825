//! The names of x86-64's registers.

use crate::isa::Reg;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// A name, as the number that its last bytes spell. It is looked up in one step, where matching it would branch on
/// every letter.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Name(u64);

static REGISTERS: LazyLock<FxHashMap<Name, Reg>> = LazyLock::new(|| {
    let mut all = FxHashMap::default();
    let mut add =
        |parts: &[&str], id: u8, bytes: u8| all.insert(Name::of(parts.concat().as_bytes()), Reg { id, bytes });
    for (id, name) in (0..).zip(["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"]) {
        for (prefix, bytes) in [("r", 8), ("e", 4), ("", 2)] {
            add(&[prefix, name], id, bytes);
        }
        match name.strip_suffix('x') {
            Some(letter) => add(&[letter, "l"], id, 1).or(add(&[letter, "h"], id, 1)),
            None => add(&[name, "l"], id, 1),
        };
        add(&["k", &id.to_string()], 64 + id, 8);
    }
    for id in 0..32u8 {
        let number = id.to_string();
        for (prefix, bytes) in [("xmm", 16), ("ymm", 32), ("zmm", 64)] {
            add(&[prefix, &number], 32 + id, bytes);
        }
        for (suffix, bytes) in [("", 8), ("d", 4), ("w", 2), ("b", 1), ("l", 1)].into_iter().filter(|_| id >= 8) {
            add(&["r", &number, suffix], id, bytes);
        }
    }
    all
});

impl Name {
    pub fn of(text: &[u8]) -> Self {
        text.iter().copied().fold(Self::default(), Self::then)
    }

    /// No register's name is eight bytes long, so a longer word is never taken for one.
    pub fn then(self, byte: u8) -> Self {
        Self(self.0 << 8 | u64::from(byte))
    }

    #[inline]
    pub fn register(self) -> Option<Reg> {
        REGISTERS.get(&self).copied()
    }
}

pub fn register(name: &str) -> Option<Reg> {
    Name::of(name.as_bytes()).register()
}
