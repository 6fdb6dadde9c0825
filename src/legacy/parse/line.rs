//! One line of assembly, cut into its parts. This runs for every line, so it scans bytes by hand.

use crate::legacy::input::address_before;
use crate::legacy::isa::is_prefix;
use crate::legacy::model::digits;
use crate::legacy::model::scan::{each, first, pieces};

pub enum Line<'a> {
    /// `lead` holds count cells and arrows. `comments` starts after the first `;`.
    Address {
        lead: &'a str,
        address: u64,
        text: &'a str,
        comments: &'a str,
    },
    Comments(&'a str),
    Other,
}

#[inline(always)]
pub fn split(line: &str) -> Line<'_> {
    let bytes = line.as_bytes();
    let mut marks = each(bytes, *b":;");
    while let Some(at) = marks.next() {
        if bytes[at] == b';' {
            let stands_alone = at == 0 || bytes[at - 1] == b' ' || !bytes[at - 1].is_ascii();
            return if stands_alone { Line::Comments(&line[at + 1..]) } else { Line::Other };
        }
        if let Some(start) = address_before(bytes, at) {
            let address = digits::hex(&bytes[start + 2..at]).unwrap_or(0);
            let end = marks.find(|&end| bytes[end] == b';');
            let (text, comments) = end.map_or((&line[at + 1..], ""), |end| (&line[at + 1..end], &line[end + 1..]));
            return Line::Address { lead: &line[..start], address, text: text.trim_ascii(), comments };
        }
    }
    Line::Other
}

/// The lines of `text`, each with its offset.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    pieces(text, b'\n')
}

/// The comments of one line. A `;` that touches the word before it ends an entity or a type's name.
pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let (mut ends, mut start) = (each(bytes, [b';']), 0);
    std::iter::from_fn(move || {
        while start < text.len() {
            let end = ends.find(|&at| at > 0 && bytes[at - 1] == b' ').unwrap_or(text.len());
            let comment = text[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
            if !comment.is_empty() {
                return Some(comment);
            }
        }
        None
    })
}

pub struct Parts<'a> {
    pub mnemonic: &'a str,
    pub has_prefix: bool,
    pub operands: &'a str,
    /// The disassembler's own comment, or a reader's `<-- remark`.
    pub remark: &'a str,
}

fn first_word(text: &str) -> (&str, &str) {
    let end = text.bytes().position(|byte| byte <= b' ').unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii_start())
}

pub fn parts(text: &str) -> Parts<'_> {
    if is_hex_dump(text) {
        return Parts { mnemonic: "", has_prefix: false, operands: text, remark: "" };
    }
    let mut text = text;
    let (mut word, mut rest) = first_word(text);
    // Zing prints the opcode bytes first.
    while word.len() == 2
        && !rest.is_empty()
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && (word != "dc" || !rest.contains(", x"))
    {
        text = rest;
        (word, rest) = first_word(text);
    }
    while is_prefix(word) && rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
        (word, rest) = first_word(rest);
    }
    let bytes = rest.as_bytes();
    // On AArch64 `#` touches its number, and is no comment.
    let starts_remark = |at: usize| match bytes[at] {
        b'#' => bytes.get(at + 1) == Some(&b' '),
        b'/' => bytes.get(at + 1) == Some(&b'/'),
        b'<' => at == 0 || bytes[at - 1] <= b' ',
        _ => false,
    };
    let (operands, remark) = rest.split_at(each(bytes, *b"#/<").find(|&at| starts_remark(at)).unwrap_or(bytes.len()));
    let mnemonic = text[..text.len() - rest.len()].trim_ascii_end();
    Parts { mnemonic, has_prefix: mnemonic.len() > word.len(), operands: operands.trim_ascii_end(), remark }
}

/// `448b 5e0c | 458b 4cbd`, as HotSpot prints code when it has no disassembler.
fn is_hex_dump(text: &str) -> bool {
    let is_group = |group: &str| {
        group == "|" || (group.len().is_multiple_of(2) && group.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    text.as_bytes().get(..2).is_some_and(|start| start.iter().all(u8::is_ascii_hexdigit))
        && text.split_ascii_whitespace().all(is_group)
}

/// `Class::method@bci (line N)`, from the text after `; - `.
pub fn frame(text: &str) -> Option<(&str, i32, Option<u32>)> {
    let text = text.strip_prefix("(reexecute) ").unwrap_or(text);
    let at = first(text, [b'@'])?;
    let (bci, rest) = first_word(&text[at + 1..]);
    let line =
        rest.strip_prefix("(line ").and_then(|rest| rest[..rest.bytes().position(|byte| byte == b')')?].parse().ok());
    Some((&text[..at], bci.parse().ok()?, line))
}
