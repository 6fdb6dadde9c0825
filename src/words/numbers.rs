//! Numbers as the page and the terminal spell them.

use crate::explain::Timing;
use crate::model::{CountMode, EventId, Scale, Score, Share};
use std::borrow::Borrow;

/// With thousands separators.
pub fn grouped(value: f64, decimals: usize) -> String {
    let plain = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    if whole.len() <= 3 && value >= 0.0 {
        return plain;
    }
    let mut text = String::from(if value < 0.0 { "-" } else { "" });
    for (position, digit) in whole.chars().enumerate() {
        if position > 0 && (whole.len() - position) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

/// Rounded to `digits` significant digits, but never within the integer part.
pub fn significant(value: f64, digits: i32) -> String {
    if value == 0.0 || !value.is_finite() {
        return grouped(value, 0);
    }
    grouped(value, (digits - 1 - value.abs().log10().floor() as i32).clamp(0, 9) as usize)
}

/// An estimate: three significant digits, also within the integer part.
pub fn estimate(value: f64) -> String {
    let size = 10f64.powf(value.abs().log10().floor() - 2.0);
    significant(if size > 1.0 { (value / size).round() * size } else { value }, 3)
}

/// `a 24-byte`, `an 80-byte`.
pub fn sized(bytes: i64) -> String {
    format!("{} {bytes}-byte", if bytes.to_string().starts_with('8') { "an" } else { "a" })
}

pub fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) { "an" } else { "a" })
}

/// A derived share.
pub fn percent(value: f64) -> String {
    // Sums of the same printed numbers must round the same way, whatever their order.
    let value = value + 1e-9;
    if value > 1e-6 && value < 0.95 { format!("{value:.2}%") } else { format!("{:.1}%", value) }
}

pub fn share(share: Share) -> String {
    percent(share.0)
}

/// A count as JMH printed it, with a decimal point.
pub fn printed(scale: &Scale, count: f64) -> String {
    format!("{count:.*}{}", scale.decimals, if scale.mode == CountMode::Percent { "%" } else { "" })
}

/// The share of one line or row: as JMH printed it, if it printed percentages.
pub fn printed_share(scale: &Scale, share: Share) -> String {
    if scale.mode == CountMode::Percent { printed(scale, share.0) } else { percent(share.0) }
}

pub fn event_name(scale: &Scale, event: EventId) -> String {
    let name = scale.events.get(event).and_then(|event| event.name.clone());
    name.unwrap_or_else(|| format!("event {}", event.index() + 1))
}

/// The estimated time of a share of the samples: `293 ns/op`.
pub fn time(timing: Timing, share: Share) -> String {
    format!("{} {}", estimate(timing.part(share)), timing.unit.label())
}

/// A score with JMH's three decimals.
pub fn score_value(score: &Score) -> String {
    match (score.approximate, score.value) {
        (true, 0.0) => "≈ 0".to_owned(),
        (true, value) => format!("≈ {value:e}"),
        (false, value) => grouped(value, 3),
    }
}

pub fn score(score: &Score) -> String {
    let error = score.error.map(|error| format!(" ± {}", grouped(error, 3))).unwrap_or_default();
    format!("{}{error} {}", score_value(score), score.unit)
}

/// The last four hex digits, as people quote an address.
pub fn short_address(address: u64) -> String {
    format!("…{:04x}", address & 0xffff)
}

/// `1 load`, `2 loads`, `2 branches`.
pub fn counted(count: usize, noun: &str) -> String {
    let noun = if count == 1 { noun.to_owned() } else { plural(noun) };
    format!("{} {noun}", grouped(count as f64, 0))
}

pub fn plural(noun: &str) -> String {
    format!("{noun}{}", if noun.ends_with("ch") || noun.ends_with("ss") { "es" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[String]) -> String {
    listed_with(items, " and ")
}

pub fn listed_with(items: &[impl Borrow<str>], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [one] => one.borrow().to_owned(),
        [most @ .., last] => [&most.join(", "), conjunction, last.borrow()].concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map_or_else(String::new, |first| first.to_uppercase().chain(chars).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_has_three_digits() {
        assert_eq!([176_849.0, 514.7, 8.753, 0.5216, 0.0].map(estimate), ["177,000", "515", "8.75", "0.522", "0"]);
    }

    #[test]
    fn rounds_without_touching_the_integer_part() {
        let texts = [189_508.4, 1433.2, 180.69, 0.546, -1234.6, 0.0].map(|value| significant(value, 4));
        assert_eq!(texts, ["189,508", "1,433", "180.7", "0.5460", "-1,235", "0"]);
    }
}
