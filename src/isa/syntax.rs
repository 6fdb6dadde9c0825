//! The spelling of instructions, as far as it is common to the instruction sets.

use super::RegId;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, digit1, hex_digit1, one_of, space0, u64 as decimal};
use nom::combinator::{all_consuming, not, opt, peek, recognize};
use nom::multi::many1_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Register(RegId),
    Number,
    Other,
}

/// Whether a word is an x86 prefix, which belongs to the mnemonic after it.
pub fn is_prefix(word: &str) -> bool {
    let repeats = matches!(word, "rep" | "repz" | "repe" | "repnz" | "repne");
    let resizes = matches!(word, "data16" | "data32" | "addr32") || word.starts_with("rex");
    let picks_encoding = matches!(word, "{evex}" | "{vex}" | "{nf}") || word.starts_with("{rex");
    repeats || resizes || picks_encoding || matches!(word, "lock" | "notrack" | "bnd" | "cs")
}

pub fn without_prefixes(mnemonic: &str) -> &str {
    mnemonic.rsplit(' ').next().unwrap_or(mnemonic)
}

/// `.inst` with a word is an instruction that the disassembler does not know, so control runs through it.
pub(super) fn is_data(mnemonic: &str, operands: &str) -> bool {
    if mnemonic == ".inst" {
        return !number(operands).is_some_and(super::aarch64::may_be_instruction);
    }
    mnemonic == "udf" || !mnemonic.starts_with(|first: char| first.is_ascii_alphabetic() || first == '{')
}

pub(super) fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

/// `16`, `-0x10`, `$0x10`, `#16` or `10h`.
pub fn number(text: &str) -> Option<i64> {
    let (_, value) = all_consuming(preceded(opt(one_of("$#")), integer)).parse(text).ok()?;
    Some(value)
}

/// `16`, `-0x10` or `10h`. Values above `i64::MAX` wrap, as they do in a register.
pub(super) fn integer(text: &str) -> IResult<&str, i64> {
    let hex = || hex_digit1.map_opt(|digits| u64::from_str_radix(digits, 16).ok());
    let magnitude = alt((preceded(tag("0x"), hex()), delimited(peek(digit1), hex(), char('h')), decimal));
    let signed =
        |(minus, value): (Option<char>, u64)| if minus.is_some() { value.wrapping_neg() } else { value } as i64;
    terminated((opt(char('-')), magnitude), not(word)).map(signed).parse(text)
}

pub(super) fn word(text: &str) -> IResult<&str, &str> {
    take_while1(|letter: char| letter.is_ascii_alphanumeric() || letter == '.' || letter == '_').parse(text)
}

/// A punctuation mark, with any spaces around it.
pub(super) fn mark<'a>(mark: char) -> impl Parser<&'a str, Output = char, Error = nom::error::Error<&'a str>> {
    delimited(space0, char(mark), space0)
}

/// An operand that is not understood, such as `%st(1)` or `{rn-sae}`: all up to a comma outside parentheses.
pub(super) fn unknown_operand(text: &str) -> IResult<&str, &str> {
    let parenthesised = recognize((char('('), opt(take_while1(|letter| letter != ')')), opt(char(')'))));
    recognize(many1_count(alt((parenthesised, take_while1(|letter| letter != ',' && letter != '('))))).parse(text)
}

pub(super) fn last_number(operands: &str) -> Option<i64> {
    number(operands.rsplit([' ', ',']).next()?)
}

/// Some Capstone builds print a branch's offset in place of its target.
pub(super) fn absolute_target(address: u64, printed: i64) -> u64 {
    const LONGEST_BRANCH: u64 = 128 << 20;
    let is_offset = address.abs_diff(printed as u64) > LONGEST_BRANCH && printed.unsigned_abs() <= LONGEST_BRANCH;
    if is_offset { address.wrapping_add_signed(printed) } else { printed as u64 }
}

/// The runs of letters and digits.
pub(super) fn words(operands: &str) -> impl Iterator<Item = &str> {
    operands.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Names and numbers, and the punctuation between them.
pub(super) fn pieces(operands: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "%$#_.".contains(letter);
    let mut rest = operands;
    std::iter::from_fn(move || {
        let is_word = is_in_word(rest.chars().next()?);
        let (piece, after) = rest.split_at(rest.find(|letter| is_in_word(letter) != is_word).unwrap_or(rest.len()));
        rest = after;
        Some(piece)
    })
}
