//! A benchmark's parameters.

use crate::formats::Parsed;
use nom::Parser;
use nom::bytes::complete::{tag, take_while1};
use nom::combinator::rest;
use nom::sequence::separated_pair;

fn assignment(input: &str) -> Parsed<'_, (&str, &str)> {
    let name = take_while1(|next: char| next.is_alphanumeric() || "_$".contains(next) || !next.is_ascii());
    separated_pair(name, tag(" ="), rest).parse(input)
}

/// `(text = a, b = (c), unit = SECONDS)`. Values are not escaped, but JMH sorts the names, so `b` after `text` is none.
/// The closing table's `names` settle the rest.
pub fn parameters(text: &str, names: &[String]) -> Vec<(String, String)> {
    let text = text.strip_prefix('(').unwrap_or(text);
    let text = text.strip_suffix(')').unwrap_or(text);
    let mut parameters: Vec<(String, String)> = Vec::new();
    for piece in text.split(", ") {
        let is_next_name = |name: &str| match names {
            [] => parameters.last().is_none_or(|(last, _)| last.as_str() < name),
            _ => names.iter().any(|known| known == name) && parameters.iter().all(|(other, _)| other != name),
        };
        if let Ok((_, (name, value))) = assignment(piece)
            && is_next_name(name)
        {
            parameters.push((name.to_owned(), value.trim().to_owned()));
        } else if let Some((_, value)) = parameters.last_mut() {
            value.push_str(", ");
            value.push_str(piece);
        }
    }
    parameters
}
