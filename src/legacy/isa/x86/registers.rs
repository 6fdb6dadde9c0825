//! The names of x86-64's registers.

use crate::legacy::isa::Reg;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Keyed by [`key`], so that a name is looked up in one step. Matching it would branch on every letter.
static REGISTERS: LazyLock<FxHashMap<u64, Reg>> = LazyLock::new(|| {
    let mut all = FxHashMap::default();
    let mut add = |parts: &[&str], id: u8, bytes: u8| all.insert(key(parts.concat().as_bytes()), Reg { id, bytes });
    for (id, name) in (0..).zip(["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"]) {
        for (prefix, bytes) in [("r", 8), ("e", 4), ("", 2)] {
            add(&[prefix, name], id, bytes);
        }
        add(&[name.trim_end_matches('x'), "l"], id, 1);
        if let Some(letter) = name.strip_suffix('x') {
            add(&[letter, "h"], id, 1);
        }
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

/// The number that a name's last eight bytes spell. No register's name is that long, so a longer word is never one.
fn key(name: &[u8]) -> u64 {
    name.iter().fold(0, |key, &byte| key << 8 | u64::from(byte))
}

pub fn register(name: &str) -> Option<Reg> {
    register_in(name.as_bytes())
}

#[inline]
pub fn register_in(name: &[u8]) -> Option<Reg> {
    REGISTERS.get(&key(name)).copied()
}
