//! Text that JMH and HotSpot print only at the start of a line. Found anywhere else, it shows that the line has gained
//! a prefix or lost its break.

use memchr::{memchr_iter, memmem};

/// What follows `# `.
const SETTINGS: [&str; 19] = [
    "Sender's ",
    "Excerpt ",
    "JMH ",
    "VM ",
    "Warmup",
    "Measurement:",
    "Timeout:",
    "Threads:",
    "Benchmark",
    "Parameters:",
    "Run progress",
    "Run complete",
    "Fork:",
    "Preparing profilers",
    "Profilers consume",
    "Processing profiler",
    "Blackhole mode",
    "Detecting actual",
    "Forks:",
];

const JMH_HEADINGS: [&str; 6] = [
    "....[",
    "PrintAssembly processed",
    "Perf output processed",
    "Secondary result \"",
    "Result \"",
    "Hottest code regions",
];

const HOTSPOT_HEADINGS: [&str; 2] = ["Compiled method (", "Decoding compiled method"];

/// Zing prints 8 digits, and HotSpot 16. Fewer than this are an operand or prose.
const ADDRESS_DIGITS: std::ops::RangeInclusive<usize> = 6..=16;

pub fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

pub fn is_setting(text: &str) -> bool {
    text.strip_prefix("# ").is_some_and(|rest| starts_with_any(rest, &SETTINGS))
}

/// Most offsets of a line need no look at the lists above.
fn can_begin_anchor(byte: u8) -> bool {
    matches!(byte, b'#' | b'.' | b'A'..=b'Z')
}

/// The offset of the first anchor in a line.
pub fn first_in(line: &str) -> Option<usize> {
    (0..line.len()).filter(|&offset| can_begin_anchor(line.as_bytes()[offset])).find(|&offset| {
        let (before, rest) = line.split_at(offset);
        // Inside a region HotSpot's headings are margin text, behind JMH's count cells and arrows.
        let is_in_margin = || before.ends_with("   ") || !before.is_ascii();
        is_setting(rest)
            || starts_with_any(rest, &JMH_HEADINGS)
            || (starts_with_any(rest, &HOTSPOT_HEADINGS) && !is_in_margin())
    })
}

/// A fast test of a whole block, with the two most frequent kinds of anchor.
pub fn any_displaced(block: &str) -> bool {
    let bytes = block.as_bytes();
    let is_displaced = |offset: usize| offset > 0 && bytes[offset - 1] != b'\n';
    memchr_iter(b'#', bytes).any(|hash| is_displaced(hash) && is_setting(&block[hash..]))
        || memmem::find_iter(bytes, b"....[").any(is_displaced)
}

/// The start of the `0x…` address that ends at `colon`, if there is one with a space after it.
pub fn address_before(bytes: &[u8], colon: usize) -> Option<usize> {
    if !bytes.get(colon + 1).is_none_or(u8::is_ascii_whitespace) {
        return None;
    }
    let digits = bytes[..colon].iter().rev().take_while(|byte| byte.is_ascii_hexdigit()).count();
    let start = colon.checked_sub(digits + "0x".len())?;
    if ADDRESS_DIGITS.contains(&digits) && bytes[start..].starts_with(b"0x") { Some(start) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_anchor_is_found_behind_a_prefix() {
        let settings = SETTINGS.map(|setting| format!("# {setting}"));
        for anchor in settings.iter().map(String::as_str).chain(JMH_HEADINGS).chain(HOTSPOT_HEADINGS) {
            assert_eq!(first_in(&format!("[info] {anchor}")), Some(7), "{anchor}");
        }
    }
}
