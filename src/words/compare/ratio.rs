//! Which side is faster.

use crate::explain::compare::{Doubt, Ratio};
use crate::words::numbers::significant;

/// A smaller factor is worth stating only if it is established.
const SLIGHT: f64 = 1.005;

/// `1.69×`, or `between 267× and 343×` where JMH printed too few digits.
pub(super) fn factor(ratio: &Ratio) -> Option<String> {
    if let Some([least, most]) = ratio.bounds() {
        return Some(format!("between {}× and {}×", significant(least, 2), significant(most, 2)));
    }
    let factor = ratio.factor()?;
    if factor < SLIGHT && !ratio.is_established() {
        return None;
    }
    // Three digits would print a small difference as 1.00.
    Some(format!("{}×", significant(factor, if factor < SLIGHT { 5 } else { 3 })))
}

/// For a cell of a table.
pub fn brief(ratio: &Ratio, names: &[String; 2]) -> String {
    match ratio.slower().zip(factor(ratio)) {
        Some((slower, factor)) if ratio.is_established() => format!("{} {factor} faster", names[1 - slower]),
        Some((slower, factor)) => format!("{} {factor} faster, not established", names[1 - slower]),
        None if ratio.is_coarse() => "unit too coarse".to_owned(),
        None if ratio.speedup.is_some() => "no difference".to_owned(),
        None => "not comparable".to_owned(),
    }
}

/// The same, for the second side as the new one.
pub fn change(ratio: &Ratio) -> String {
    let Some((slower, factor)) = ratio.slower().zip(factor(ratio)) else { return brief(ratio, &Default::default()) };
    format!(
        "{factor} {}{}",
        ["faster", "slower"][slower],
        if ratio.is_established() { "" } else { ", not established" }
    )
}

pub(super) fn headline(ratio: &Ratio, names: &[String; 2]) -> String {
    let Some((slower, factor)) = ratio.slower().zip(factor(ratio)) else {
        let text = if ratio.is_coarse() {
            "The unit is too coarse to tell which side is faster."
        } else if ratio.slower().is_some() {
            "The scores differ by less than 0.5%."
        } else if ratio.speedup.is_some() {
            "The scores are the same."
        } else {
            "The two sides have no scores that can be compared."
        };
        return text.to_owned();
    };
    let (faster, slower) = (&names[1 - slower], &names[slower]);
    let doubt = match ratio.doubt {
        None => return format!("{faster} is {factor} faster than {slower}."),
        Some(Doubt::WithinNoise) => "runs this short can differ as much by chance",
        Some(Doubt::NoInterval) => "a score has no error interval",
    };
    format!("{faster} measured {factor} faster than {slower}, but {doubt}: the difference is not established.")
}

pub(super) fn coarse_unit(ratio: &Ratio) -> Option<String> {
    let text = "JMH prints three decimals, which is too few for an exact ratio. Choose another unit with -tu.";
    if ratio.is_coarse() { Some(text.to_owned()) } else { None }
}
