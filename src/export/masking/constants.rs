//! Finds the string constants in a listing. HotSpot prints their characters as they are, quotes and line breaks too.
//!
//! ```text
//! movabs $0xffe41ed8,%r10   ;   {oop("password"{0x00000000ffe41ed8})}
//! ```

use crate::formats::hotspot::{AssemblyLine, classify};
use crate::model::MASK;
use memchr::memmem;
use std::ops::Range;

/// As it is, and as HotSpot's XML log has it.
const QUOTES: [&str; 2] = ["\"", "&quot;"];

/// What stands between the quotes of each, ascending.
pub fn find_all(text: &str) -> Vec<Range<usize>> {
    let quotes =
        QUOTES.into_iter().flat_map(|quote| memmem::find_iter(text.as_bytes(), quote).map(move |at| (at, quote)));
    let mut quotes: Vec<(usize, &str)> = quotes.collect();
    quotes.sort_unstable();
    let mut constants = Vec::new();
    let mut searched = 0;
    for (open, quote) in quotes {
        if open < searched {
            continue;
        }
        let start = open + quote.len();
        let rest = &text[start..];
        let line = &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        let length = if text[..open].ends_with("{oop(") {
            // Without an end, the line was cut off.
            Some(length(rest, quote).unwrap_or(line.len()))
        } else if line.contains("{oop(") || text[..open].ends_with(|glyph: char| !glyph.is_ascii()) {
            // A quote among arrows that were saved in the wrong code page.
            continue;
        } else {
            // The tables below a method list its constants again.
            line.rfind(&format!("{quote}{{0x"))
        };
        searched = start + length.map_or(line.len(), |length| length + quote.len());
        let content = length.map(|length| start..start + length);
        constants.extend(content.filter(|content| !content.is_empty() && !rest.starts_with(MASK)));
    }
    constants
}

/// Up to the closing quote, which comes before the next instruction. JDK 8 prints no address after it.
fn length(text: &str, quote: &str) -> Option<usize> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if start > 0 && matches!(classify(line), AssemblyLine::Instruction { .. }) {
            return None;
        }
        if let Some(end) = ["{0x", ")}"].iter().filter_map(|after| line.rfind(&format!("{quote}{after}"))).max() {
            return Some(start + end);
        }
        start += line.len();
    }
    None
}
