//! Where lines start in collapsed assembly.

use super::{Breaks, Cells, anchors, words};
use crate::input::is_arrows;
use memchr::{memchr_iter, memchr3_iter};
use std::ops::Range;

/// HotSpot's text between instructions, and JMH's stand-ins for a missing listing.
const NOTES: [&str; 30] = [
    "[Verified",
    "[Entry",
    "[Instructions",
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
pub fn find(text: &str, cells: Cells, has_title: bool, breaks: &mut Breaks) -> usize {
    let another_run = memchr_iter(b'#', text.as_bytes()).find(|&hash| anchors::is_setting(&text[hash..]));
    let text = &text[..another_run.unwrap_or(text.len())];
    let bytes = text.as_bytes();
    let mut scan = Scan { text, cells, has_title, breaks: breaks.from(0), uncommented: Some(0), is_instruction: false };
    for mark in memchr3_iter(b':', b';', b'[', bytes) {
        let starts_word = mark > 0 && bytes[mark - 1] == b' ';
        match bytes[mark] {
            b':' => scan.colon(mark),
            // Capstone's `;*` touches the operand.
            b';' if starts_word || (mark > 0 && text[mark..].starts_with(";*")) => scan.comment(mark),
            b'[' if starts_word => scan.bracket(mark),
            _ => {}
        }
    }
    scan.end_uncommented(text.len());
    text.len()
}

struct Scan<'a> {
    text: &'a str,
    cells: Cells,
    has_title: bool,
    breaks: Breaks<'a>,
    /// Where the text of the current line starts, until its first comment.
    uncommented: Option<usize>,
    is_instruction: bool,
}

impl Scan<'_> {
    /// An address starts a line, together with the counts and arrows before it.
    fn colon(&mut self, colon: usize) {
        let Some(address) = anchors::address_before(self.text.as_bytes(), colon) else { return };
        let start = before_counts(self.text, before_arrows(self.text, address), self.cells);
        self.end_uncommented(start);
        self.breaks.before(start);
        self.uncommented = Some(colon + 1);
        self.is_instruction = true;
    }

    /// Only an instruction's first comment stays on its line.
    fn comment(&mut self, semicolon: usize) {
        let start = before_arrows(self.text, semicolon);
        let is_first = self.uncommented.is_some();
        self.end_uncommented(start);
        // A debug JVM's `;;` block note is never on the instruction's line.
        let is_block_note = self.text[semicolon..].starts_with(";;");
        if !is_first || !self.is_instruction || start < semicolon || is_block_note {
            self.breaks.before(start);
        }
    }

    /// A label such as `[Stub Code]` can follow a comment.
    fn bracket(&mut self, bracket: usize) {
        if self.uncommented.is_none() && anchors::starts_with_any(&self.text[bracket..], &NOTES) {
            self.breaks.before(before_arrows(self.text, bracket));
            self.uncommented = Some(bracket + 1);
            self.is_instruction = false;
        }
    }

    fn end_uncommented(&mut self, end: usize) {
        if let Some(start) = self.uncommented.take()
            && start < end
            && self.break_at_notes(start..end)
        {
            self.is_instruction = false;
        }
    }

    /// Breaks before each note in the text that follows an instruction or a title. Returns whether there was one.
    fn break_at_notes(&mut self, range: Range<usize>) -> bool {
        let mut has_note = false;
        let mut is_in_title = self.has_title && range.start == 0;
        let mut last_but_one = "";
        let mut last = "";
        let mut last_start = range.start;
        for (offset, word) in words(&self.text[range.clone()]) {
            let start = range.start + offset;
            // `… (58 bytes)`, `… compile id 590` or `[0xA:0xB] in name`, which `; name` can continue.
            let ends_title = (last == "bytes)" || ["id", "in"].contains(&last_but_one)) && !last.ends_with(';');
            if (is_in_title && ends_title) || anchors::starts_with_any(&self.text[start..], &NOTES) {
                self.breaks.before(before_arrows(self.text, start));
                is_in_title = false;
                has_note = true;
            } else if word.starts_with("[0x") && word.ends_with(',') && !has_note {
                // A stub's banner: `name [0x…, 0x…] (N bytes)`.
                self.breaks.before(last_start);
                has_note = true;
            }
            last_but_one = last;
            last = word;
            last_start = start;
        }
        has_note
    }
}

/// The word that ends one space before `start`, with its offset.
fn word_before(text: &str, start: usize) -> Option<(usize, &str)> {
    let before = text[..start].strip_suffix(' ')?;
    let offset = before.rfind(' ').map_or(0, |space| space + 1);
    Some((offset, &before[offset..]))
}

fn before_arrows(text: &str, mut start: usize) -> usize {
    while let Some((offset, word)) = word_before(text, start)
        && is_arrows(word)
    {
        start = offset;
    }
    start
}

fn before_counts(text: &str, mut start: usize, cells: Cells) -> usize {
    for _ in 0..cells.most() {
        let Some((offset, word)) = word_before(text, start) else { break };
        // A bare number can also be the last operand, or the end of a title or a note.
        let belongs_left = [",", " id", " =", "offsets:"].iter().any(|end| text[..offset].trim_end().ends_with(end));
        if !cells.is_count(word) || (cells.are_bare && belongs_left) {
            break;
        }
        start = offset;
    }
    start
}
