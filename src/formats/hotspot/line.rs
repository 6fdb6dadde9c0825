//! One line of assembly, cut into its parts.

use super::Frame;
use crate::formats::{Parsed, parse};
use crate::input::address_before;
use crate::isa::is_prefix;
use memchr::{memchr_iter, memchr2_iter, memchr3_iter};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_until, take_while_m_n};
use nom::character::complete::{char, hex_digit1, i32, space0, space1, u32};
use nom::combinator::{all_consuming, opt, recognize, rest, verify};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded, terminated};

pub enum AssemblyLine<'a> {
    /// `lead` holds count cells and arrows. `comments` starts after the first `;`.
    Instruction {
        lead: &'a str,
        address: u64,
        text: &'a str,
        comments: &'a str,
    },
    Comments(&'a str),
    Other,
}

/// Anything can stand before the address, so this is a search and not a grammar.
pub fn classify(line: &str) -> AssemblyLine<'_> {
    let bytes = line.as_bytes();
    for mark in memchr2_iter(b':', b';', bytes) {
        let rest = &line[mark + 1..];
        if bytes[mark] == b';' {
            let starts_word = mark == 0 || bytes[mark - 1] == b' ' || !bytes[mark - 1].is_ascii();
            return if starts_word { AssemblyLine::Comments(rest) } else { AssemblyLine::Other };
        }
        if let Some(start) = address_before(bytes, mark)
            && let Ok(address) = u64::from_str_radix(&line[start + "0x".len()..mark], 16)
        {
            let (text, comments) = rest.split_once(';').unwrap_or((rest, ""));
            return AssemblyLine::Instruction { lead: &line[..start], address, text: text.trim_ascii(), comments };
        }
    }
    AssemblyLine::Other
}

/// The comments of one line. A `;` that touches the word before it ends an entity or a type's name.
pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    let separators = memchr_iter(b';', text.as_bytes()).filter(|&semicolon| text[..semicolon].ends_with(' '));
    let mut start = 0;
    let all = separators.chain([text.len()]).map(move |end| {
        let comment = text[start..end].trim_ascii();
        start = end + 1;
        comment
    });
    all.filter(|comment| !comment.is_empty())
}

#[derive(Default)]
pub struct Parts<'a> {
    /// With its prefixes. Empty for a line of a hex dump, whose bytes are the operands.
    pub mnemonic: &'a str,
    pub operands: &'a str,
    /// The disassembler's own comment, or a reader's `<-- remark`.
    pub remark: &'a str,
}

pub fn parts(text: &str) -> Parts<'_> {
    if is_hex_dump(text) {
        return Parts { operands: text, ..Parts::default() };
    }
    let Some((mnemonic, rest)) = parse(preceded(opcode_bytes, (mnemonic, preceded(space0, rest))), text) else {
        return Parts::default();
    };
    let (operands, remark) = rest.split_at(remark_start(rest));
    Parts { mnemonic, operands: operands.trim_ascii_end(), remark: remark.trim_start_matches(['#', '/', ' ']) }
}

fn word(input: &str) -> Parsed<'_, &str> {
    take_till1(|character: char| character <= ' ').parse(input)
}

/// Zing prints them before the mnemonic. AArch64's `dc zva, x10` only looks like one.
fn opcode_bytes(input: &str) -> Parsed<'_, usize> {
    if input.starts_with("dc") && input.contains(", x") {
        return Ok((input, 0));
    }
    many0_count((take_while_m_n(2, 2, |digit: char| digit.is_ascii_hexdigit()), space1)).parse(input)
}

/// `mov`, `lock addl` or `data16 data16 nopw`.
fn mnemonic(input: &str) -> Parsed<'_, &str> {
    let (mut rest, mut last) = word(input)?;
    while is_prefix(last)
        && let Ok((after, next)) = preceded(space1, word).parse(rest)
        && next.starts_with(|first: char| first.is_ascii_alphabetic())
    {
        rest = after;
        last = next;
    }
    Ok((rest, &input[..input.len() - rest.len()]))
}

fn remark_start(operands: &str) -> usize {
    let bytes = operands.as_bytes();
    let starts_remark = |&mark: &usize| match bytes[mark] {
        // On AArch64 `#` touches its number, and is no comment.
        b'#' => bytes.get(mark + 1) == Some(&b' '),
        b'/' => bytes.get(mark + 1) == Some(&b'/'),
        _ => mark == 0 || bytes[mark - 1] <= b' ',
    };
    memchr3_iter(b'#', b'/', b'<', bytes).find(starts_remark).unwrap_or(bytes.len())
}

/// `448b 5e0c | 458b 4cbd`, as HotSpot prints code when it has no disassembler.
pub fn is_hex_dump(text: &str) -> bool {
    let group = || verify(hex_digit1, |digits: &str| digits.len().is_multiple_of(2));
    let separator = alt((recognize((space1, char('|'), space0)), space1));
    parse(all_consuming(many1_count(terminated(group(), opt(separator)))), text).is_some()
}

/// `Class::method@bci (line N)`, from the text after `; - `.
pub fn frame(input: &str) -> Parsed<'_, Frame<'_>> {
    let line = delimited((space1, tag("(line ")), u32, char(')'));
    (opt(tag("(reexecute) ")), take_until("@"), char('@'), i32, opt(line))
        .map(|(_, method, _, bci, line)| Frame { method, bci, line })
        .parse(input)
}
