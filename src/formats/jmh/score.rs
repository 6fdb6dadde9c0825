//! Scores, with whatever a console made of `±`, `≈` and raised digits.

use crate::formats::Parsed;
use crate::formats::number::decimal;
use crate::input::is_arrows;
use crate::model::Score;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, space0, space1};
use nom::combinator::{fail, map_opt, opt, value, verify};
use nom::multi::fold_many1;
use nom::sequence::preceded;

const RAISED_DIGITS: [&str; 10] = ["⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"];
/// No `f64` is smaller.
const LARGEST_EXPONENT: usize = 400;
const TIME_UNITS: [&str; 7] = ["ns", "us", "ms", "s", "min", "hr", "day"];

/// `180.690 ±(99.9%) 7.547 ns/op`
pub fn score(input: &str) -> Parsed<'_, Score> {
    let amount = alt((decimal.map(|value| (value, false)), magnitude.map(|value| (value, true))));
    let is_unit = |unit: &str| unit.starts_with(|first: char| first.is_alphabetic() || "#%".contains(first));
    let unit = verify(take_till1(char::is_whitespace), is_unit).map(str::to_owned);
    (amount, opt(error), preceded(space1, unit))
        .map(|((value, approximate), error, unit)| Score { value, error: error.flatten(), unit, approximate })
        .parse(input)
}

/// A score in one of the units that a benchmark's own result can have.
pub fn primary_score(input: &str) -> Parsed<'_, Score> {
    let is_primary = |score: &Score| {
        let time = score.unit.strip_suffix("/op").or(score.unit.strip_prefix("ops/"));
        time.is_some_and(|time| TIME_UNITS.contains(&time))
    };
    verify(score, is_primary).parse(input)
}

/// `±` or `≈`, or the stray glyphs in its place.
fn sign(input: &str) -> Parsed<'_, &str> {
    let ends_sign = |next: char| next.is_ascii_alphanumeric() || " \t(".contains(next);
    verify(take_till1(ends_sign), is_arrows).parse(input)
}

/// `±(99.9%) 7.547`, or `± 7.547` in the closing table.
fn error(input: &str) -> Parsed<'_, Option<f64>> {
    let level = opt((char('('), decimal, tag("%)")));
    let amount = alt((decimal.map(Some), value(None, tag("NaN"))));
    preceded((space1, alt((tag("+/-"), tag("+-"), sign)), level, space0), amount).parse(input)
}

/// `≈ 0` or `≈ 10⁻⁵`. An ASCII console prints `?` for the exponent, which is then lost.
fn magnitude(input: &str) -> Parsed<'_, f64> {
    let exponent = fold_many1(raised_digit, || 0, |number, digit| (number * 10 + digit).min(LARGEST_EXPONENT));
    let power = preceded((tag("10"), |input| glyph("⁻", input)), exponent);
    let power = map_opt(power, |exponent| format!("1e-{exponent}").parse().ok());
    preceded((sign, space1), alt((power, value(0.0, char('0'))))).parse(input)
}

fn raised_digit(input: &str) -> Parsed<'_, usize> {
    for (digit, raised) in RAISED_DIGITS.into_iter().enumerate() {
        if let Ok((rest, ())) = glyph(raised, input) {
            return Ok((rest, digit));
        }
    }
    fail().parse(input)
}

/// The glyph itself, or one character for each of its bytes.
fn glyph<'a>(glyph: &str, input: &'a str) -> Parsed<'a, ()> {
    let stray: String = glyph.bytes().map(char::from).collect();
    value((), alt((tag(glyph), tag(stray.as_str())))).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling_of_a_score() {
        let read = |text| score(text).ok().map(|(_, score)| (score.value, score.error, score.approximate));
        assert_eq!(read("180.690 ±(99.9%) 7.547 ns/op [Average]"), Some((180.69, Some(7.547), false)));
        assert_eq!(read("213082,919 ? 357146,649  ns/op"), Some((213_082.919, Some(357_146.649), false)));
        for sign in ["\u{fffd}", "Â±", "┬▒", "+/-"] {
            let text = format!("4.000 {sign}(99.9%) 0.500 ops/s");
            assert_eq!(score(&text).unwrap().1.error, Some(0.5), "{sign}");
        }
        assert_eq!(read("4.000 ±(99.9%) NaN ops/s"), Some((4.0, None, false)));
        assert_eq!(read("≈ 10⁻⁵ #/op"), Some((1e-5, None, true)));
        assert_eq!(read("â‰ˆ 10â\u{81}»â\u{81}µ #/op"), Some((1e-5, None, true)));
        assert_eq!(read("180.690 ±(99.9%) 7.5"), None);
    }
}
