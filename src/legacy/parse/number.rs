//! Numbers and scores, with a decimal point or comma. JMH never groups thousands.

use crate::legacy::model::{Score, scan};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while1};
use nom::character::complete::{char, one_of, space0, space1};
use nom::combinator::{fail, map_opt, opt, value, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

pub fn decimal(input: &str) -> IResult<&str, f64> {
    let digits = input.strip_prefix('-').unwrap_or(input);
    let Some(number) = unsigned(digits.as_bytes()) else { return fail().parse(input) };
    Ok((&digits[number.length..], if digits.len() < input.len() { -number.value } else { number.value }))
}

pub struct Number {
    pub value: f64,
    pub decimals: usize,
    /// In bytes.
    pub length: usize,
}

/// The number that `text` starts with.
#[inline]
pub fn unsigned(text: &[u8]) -> Option<Number> {
    let (mut mantissa, mut scale, mut length) = (0.0, 1.0, 0);
    let digit = |at: usize| text.get(at).filter(|byte| byte.is_ascii_digit()).map(|byte| f64::from(byte - b'0'));
    while let Some(next) = digit(length) {
        (mantissa, length) = (mantissa * 10.0 + next, length + 1);
    }
    let mut decimals = 0;
    if matches!(text.get(length), Some(b'.' | b',')) {
        while let Some(next) = digit(length + 1 + decimals) {
            (mantissa, scale, decimals) = (mantissa * 10.0 + next, scale * 10.0, decimals + 1);
        }
        length += decimals + usize::from(decimals > 0);
    }
    // Both numbers are exact up to 15 digits, so the quotient is the nearest double.
    (1..=24).contains(&length).then(|| Number { value: mantissa / scale, decimals, length })
}

/// `≈ 0` or `≈ 10⁻⁵`. An ASCII console prints `?` for the sign and the exponent, which is then lost.
fn magnitude(input: &str) -> IResult<&str, f64> {
    const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    let digits = |text: &str| {
        text.chars()
            .filter_map(|c| SUPERSCRIPTS.chars().position(|s| s == c))
            .fold(0usize, |n, d| (n * 10 + d).min(400))
    };
    let power = preceded(tag("10⁻"), take_while1(|c| SUPERSCRIPTS.contains(c)));
    let power = map_opt(power, move |text| format!("1e-{}", digits(text)).parse().ok());
    preceded((one_of("≈?"), space1), alt((power, value(0.0, char('0'))))).parse(input)
}

/// `±(99.9%) 7.547`, or `± 7.547` in the closing table. The sign is any one glyph: consoles mangle it.
fn error(input: &str) -> IResult<&str, Option<f64>> {
    let sign = alt((tag("+/-"), tag("+-"), take_while1(|c: char| c == '?' || (!c.is_ascii() && !c.is_alphanumeric()))));
    let level = opt((char('('), decimal, tag("%)")));
    preceded((space1, sign, level, space0), alt((decimal.map(Some), value(None, tag("NaN"))))).parse(input)
}

/// `180.690 ±(99.9%) 7.547 ns/op`
pub fn score(input: &str) -> IResult<&str, Score> {
    let amount = alt((decimal.map(|value| (value, false)), magnitude.map(|value| (value, true))));
    let unit = verify(take_till1(char::is_whitespace), |unit: &str| {
        unit.starts_with(|c: char| c.is_alphabetic() || "#%".contains(c))
    });
    (amount, opt(error), space1, unit)
        .map(|((value, approximate), error, _, unit): (_, _, _, &str)| Score {
            value,
            error: error.flatten(),
            unit: unit.to_owned(),
            approximate,
        })
        .parse(input)
}

/// The first primary score in a line that may also hold the benchmark's own output.
pub fn find_score(line: &str) -> Option<Score> {
    let starts = std::iter::once(0).chain(scan::each(line.as_bytes(), [b' ']).map(|space| space + 1));
    starts
        .filter_map(|at| score(&line[at..]).ok())
        .map(|(_, score)| score)
        .find(|score| score.unit.ends_with("/op") || score.unit.starts_with("ops/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling_of_a_score() {
        let read = |text| score(text).ok().map(|(_, score)| (score.value, score.error, score.approximate));
        assert_eq!(read("180.690 ±(99.9%) 7.547 ns/op [Average]"), Some((180.69, Some(7.547), false)));
        assert_eq!(read("213082,919 ? 357146,649  ns/op"), Some((213_082.919, Some(357_146.649), false)));
        assert_eq!(read("4.000 ±(99.9%) NaN ops/s"), Some((4.0, None, false)));
        assert_eq!(read("≈ 10⁻⁵ #/op"), Some((1e-5, None, true)));
        assert_eq!(read("180.690 ±(99.9%) 7.5"), None);
    }
}
