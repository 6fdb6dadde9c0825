//! Where lines start in collapsed assembly.

use super::{Breaks, Cells, anchors, tokens};
use crate::legacy::model::scan::{self, Not, starts_with_any};

/// HotSpot's text between instructions, and JMH's stand-ins for a missing listing.
const NOTES: [&str; 29] = [
    "[Verified",
    "[Entry",
    "[Exception",
    "[Stub",
    "[Deopt",
    "[Constant",
    "[Disassembl",
    "[MachCode",
    "[/",
    "# {method}",
    "# this:",
    "# parm",
    "# [sp",
    "---",
    "- - - [",
    "===",
    "<region",
    "<no assembly",
    "</",
    "<nmethod",
    "<print_",
    "<task",
    "<make_",
    "<writer",
    "Decoding ",
    "Compiled method",
    "ImmutableOopMap",
    "nul chk",
    "total in heap",
];

/// Returns how much of `text` is assembly: all of it, unless the run was cut off and another begins.
pub fn find(text: &str, cells: Cells, titled: bool, breaks: &mut Breaks) -> usize {
    let bytes = text.as_bytes();
    let another_run = memchr::memchr_iter(b'#', bytes).find(|&at| anchors::is_setting(&text[at..]));
    let text = &text[..another_run.unwrap_or(text.len())];
    // Nearly all instructions are followed by no note, and have none of the characters that mark one.
    let mut next_mark = 0;
    let mut notes = |from: usize, to: usize, breaks: &mut Breaks| {
        if next_mark <= from {
            next_mark = scan::first(&text[from..], (b'A'..=b'[', *b"#<=")).map_or(text.len(), |at| from + at);
        }
        let is_title = titled && from == 0;
        (is_title || next_mark < to || bytes[from..to].ends_with(b"- ")) && find_notes(text, from, to, is_title, breaks)
    };
    // Where the uncommented text of the current line starts, until its first comment.
    let mut open = Some(0);
    let mut is_instruction = false;
    for at in scan::each(text.as_bytes(), *b":;[") {
        match bytes[at] {
            b':' => {
                let Some(address) = anchors::address_before(bytes, at) else { continue };
                let start = before_counts(text, before_gutter(text, address), cells);
                if let Some(from) = open.filter(|&from| from < start) {
                    notes(from, start, breaks);
                }
                breaks.before(start);
                (open, is_instruction) = (Some(at + 1), true);
            }
            b';' if at > 0 && (bytes[at - 1] == b' ' || bytes.get(at + 1) == Some(&b'*')) => {
                let start = before_gutter(text, at);
                let first = open.take();
                if let Some(from) = first.filter(|&from| from < start) {
                    is_instruction &= !notes(from, start, breaks);
                }
                // A debug JVM's `;;` block note is never on the instruction's line.
                if first.is_none() || !is_instruction || start < at || bytes.get(at + 1) == Some(&b';') {
                    breaks.before(start);
                }
            }
            b'[' if open.is_none() && at > 0 && bytes[at - 1] == b' ' && is_note(&text[at..]) => {
                breaks.before(before_gutter(text, at));
                (open, is_instruction) = (Some(at + 1), false);
            }
            _ => {}
        }
    }
    if let Some(from) = open.filter(|&from| from < text.len()) {
        notes(from, text.len(), breaks);
    }
    text.len()
}

fn is_note(text: &str) -> bool {
    matches!(text.as_bytes().first(), Some(b'[' | b'#' | b'-' | b'=' | b'<' | b'D' | b'C' | b'I' | b'n' | b't'))
        && starts_with_any(text, &NOTES)
}

/// Breaks before each note in the text that follows an instruction or a title. Returns whether it found one.
fn find_notes(text: &str, from: usize, to: usize, is_title: bool, breaks: &mut Breaks) -> bool {
    let mut found = false;
    let mut previous = [(from, ""); 2];
    let mut in_title = is_title;
    for (at, token) in tokens(&text[from..to]) {
        let at = from + at;
        let title_ended = in_title && (previous[1].1 == "bytes)" || previous[0].1 == "id" || previous[0].1 == "in");
        if title_ended && !previous[1].1.ends_with(';') || is_note(&text[at..]) {
            breaks.before(before_gutter(text, at));
            (in_title, found) = (false, true);
        } else if token.starts_with("[0x") && token.ends_with(',') && !found {
            // A stub's banner: `name [0x…, 0x…] (N bytes)`.
            breaks.before(previous[1].0);
            found = true;
        }
        previous = [previous[1], (at, token)];
    }
    found
}

/// The start of the arrow glyphs that end just before `at`. All of them are non-ASCII, or `?` in their place.
fn before_gutter(text: &str, at: usize) -> usize {
    let bytes = text.as_bytes();
    let Some(last) = scan::last(bytes, at, Not((0x80..=0xff, *b" ?"))) else { return 0 };
    bytes[last..at].iter().position(|&byte| byte == b' ').map_or(at, |space| last + space + 1)
}

fn before_counts(text: &str, mut start: usize, cells: Cells) -> usize {
    for _ in 0..cells.most() {
        let Some(before) = text[..start].strip_suffix(' ').filter(|before| cells.bare || before.ends_with('%')) else {
            break;
        };
        let token = scan::last(text.as_bytes(), before.len(), *b" ").map_or(0, |space| space + 1);
        // A bare number can also be the last operand, or the end of a title or a note.
        let belongs_left =
            || [",", " id", " =", "offsets:"].iter().any(|end| before[..token].trim_end().ends_with(end));
        if !cells.is_count(&before[token..]) || (cells.bare && belongs_left()) {
            break;
        }
        start = token;
    }
    start
}
