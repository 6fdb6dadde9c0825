//! Numbers, with a decimal point or comma. JMH never groups thousands.

use super::Parsed;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit0, digit1, hex_digit1, one_of};
use nom::combinator::{map_opt, map_res, opt, recognize};
use nom::sequence::preceded;

/// No count or score has more characters.
const LONGEST: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub value: f64,
    pub decimals: usize,
}

/// `12`, `12.50`, `12,50`, or `.83` where an editor cut the line.
pub fn unsigned(input: &str) -> Parsed<'_, Number> {
    let text = alt((recognize((digit0, one_of(".,"), digit1)), digit1));
    map_opt(text, |text: &str| {
        if text.len() > LONGEST {
            return None;
        }
        let value = if text.contains(',') { text.replace(',', ".").parse() } else { text.parse() };
        let decimals = text.find(['.', ',']).map_or(0, |point| text.len() - point - 1);
        Some(Number { value: value.ok()?, decimals })
    })
    .parse(input)
}

pub fn decimal(input: &str) -> Parsed<'_, f64> {
    let signed = |(minus, number): (Option<char>, Number)| if minus.is_some() { -number.value } else { number.value };
    (opt(char('-')), unsigned).map(signed).parse(input)
}

/// Digits without `0x`.
pub fn hex(input: &str) -> Parsed<'_, u64> {
    map_res(hex_digit1, |digits| u64::from_str_radix(digits, 16)).parse(input)
}

pub fn address(input: &str) -> Parsed<'_, u64> {
    preceded(tag("0x"), hex).parse(input)
}
