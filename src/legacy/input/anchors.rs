//! Text that JMH and HotSpot print only at the start of a line. Found anywhere else, it shows that the
//! line has gained a prefix or lost its break.

use crate::legacy::model::digits;
use crate::legacy::model::scan::starts_with_any;
use memchr::{memchr_iter, memmem};

/// What follows `# `.
const SETTINGS: [&str; 17] = [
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

const HEADINGS: [&str; 8] = [
    "....[",
    "PrintAssembly processed",
    "Perf output processed",
    "Secondary result \"",
    "Result \"",
    "Hottest code regions",
    "Compiled method (",
    "Decoding compiled method",
];

pub fn is_setting(text: &str) -> bool {
    text.strip_prefix("# ").is_some_and(|rest| starts_with_any(rest, &SETTINGS))
}

/// The offsets of the anchors in a line.
pub fn in_line(line: &str) -> impl Iterator<Item = usize> {
    let bytes = line.as_bytes();
    let may_start = |at: &usize| matches!(bytes[*at], b'#' | b'.' | b'P' | b'S' | b'R' | b'H' | b'C' | b'D');
    (0..bytes.len()).filter(may_start).filter(|&at| {
        let rest = &line[at..];
        // Inside a region HotSpot's headings are margin text, behind JMH's count cells and arrows.
        let in_margin = || matches!(bytes[at], b'C' | b'D') && (line[..at].ends_with("   ") || !line[..at].is_ascii());
        is_setting(rest) || (starts_with_any(rest, &HEADINGS) && !in_margin())
    })
}

/// A fast test of a whole block, with the two most frequent kinds of anchor.
pub fn any_displaced(block: &str) -> bool {
    let bytes = block.as_bytes();
    let displaced = |at: usize| at > 0 && bytes[at - 1] != b'\n';
    memchr_iter(b'#', bytes).any(|at| displaced(at) && is_setting(&block[at..]))
        || memmem::find_iter(bytes, b"....[").any(displaced)
}

/// The start of the `0x…` address that ends at `colon`, if there is one with a space after it.
pub fn address_before(bytes: &[u8], colon: usize) -> Option<usize> {
    if !bytes.get(colon + 1).is_none_or(u8::is_ascii_whitespace) {
        return None;
    }
    // Nearly every address has 16 digits, and these are checked at once.
    if let Some([b'0', b'x', address @ ..]) = bytes[..colon].last_chunk::<18>()
        && digits::are_hex(address)
    {
        return Some(colon - 18);
    }
    let digits = bytes[..colon].iter().rev().take(17).take_while(|byte| byte.is_ascii_hexdigit()).count();
    let start = colon.checked_sub(digits + 2)?;
    ((6..=16).contains(&digits) && bytes[start..].starts_with(b"0x")).then_some(start)
}
