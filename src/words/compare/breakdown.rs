//! Where the time went, by method and loop.

use crate::explain::TimeUnit;
use crate::explain::compare::{Breakdown, CodeRole, Part, PartKind, Subject};
use crate::model::{InstRef, Share};
use crate::words::numbers::{estimate, significant};

pub struct BreakdownText {
    /// `None` when the values are shares.
    pub unit: Option<&'static str>,
    pub caption: String,
    pub parts: Vec<PartText>,
}

pub struct PartText {
    pub kind: PartKind,
    pub name: String,
    pub shares: [Option<Share>; 2],
    pub values: [f64; 2],
    /// The values, where the side has the part.
    pub printed: [Option<String>; 2],
    pub change: String,
    pub insts: [Option<InstRef>; 2],
}

impl BreakdownText {
    pub(super) fn new(breakdown: &Breakdown, sides: [crate::explain::compare::Side; 2], names: &[String; 2]) -> Self {
        let mut caption = match breakdown.unit {
            Some(unit) => format!("Estimated {}: each share of the samples times the time per operation.", unit.label()),
            None => "Shares of the samples, because those of a side do not measure its time per operation. A share can rise while its time falls."
                .to_owned(),
        };
        for (side, name) in sides.iter().zip(names).filter(|(_, name)| !name.starts_with("fork ")) {
            if let Some(score) = side.benchmark.fork_score(side.fork) {
                caption += &format!(
                    " Of {name}, this is fork {} alone, at {}.",
                    side.fork + 1,
                    crate::words::numbers::score(&score)
                );
            }
        }
        let part = |part: &Part| PartText {
            kind: part.kind(),
            name: name(&part.subject),
            shares: part.shares,
            values: part.values,
            printed: [0, 1].map(|side| part.shares[side].map(|_| value(breakdown.unit, part.values[side]))),
            change: change(breakdown.unit, part),
            insts: part.insts,
        };
        Self { unit: breakdown.unit.map(TimeUnit::label), caption, parts: breakdown.parts.iter().map(part).collect() }
    }
}

fn method(role: &CodeRole) -> String {
    match role {
        CodeRole::Benchmark => "the benchmark method".to_owned(),
        CodeRole::Other(owner) => owner.short_name(),
    }
}

fn name(subject: &Subject) -> String {
    match subject {
        Subject::Method(CodeRole::Benchmark) => "Benchmark method and its JMH loop".to_owned(),
        Subject::Method(role) => method(role),
        Subject::SourceLoop { role, lines } => match *lines {
            [Some(one), Some(other)] if one != other => {
                format!("Loop in {}, near lines {one} and {other}", method(role))
            }
            [one, other] => format!("Loop in {}, near line {}", method(role), one.or(other).unwrap_or_default()),
        },
        Subject::Loop { role, rank } => {
            let which = ["Loop", "Second loop", "Third loop"].get(*rank).unwrap_or(&"Another loop");
            format!("{which} in {}, at no known line", method(role))
        }
        Subject::Unlisted => "Code without a listing".to_owned(),
    }
}

pub(super) fn value(unit: Option<TimeUnit>, value: f64) -> String {
    match unit {
        Some(_) if value < 10.0 => significant(value, 2),
        Some(_) => estimate(value),
        None => format!("{value:.1}%"),
    }
}

/// What a side does not list may still take time there, so the change is then only a bound.
fn change(unit: Option<TimeUnit>, part: &Part) -> String {
    let sign = match part.change() {
        0.0 => "",
        ..0.0 => "−",
        _ => "+",
    };
    let bound = if part.shares.contains(&None) { "up to " } else { "" };
    format!("{bound}{sign}{}", value(unit, part.change().abs()))
}

/// Warns a reader who compares JMH's tables by eye.
pub(super) fn misleading_share(breakdown: &Breakdown) -> Option<String> {
    let part = breakdown.misleading_part()?;
    let moves = |change: f64| if change < 0.0 { "falls" } else { "rises" };
    let [from, to] = part.values.map(|time| value(breakdown.unit, time));
    let [before, after] = [part.shares[0]?.0, part.shares[1]?.0];
    Some(format!(
        "{} {} from about {from} to {to} {}, although its share {} from {before:.0}% to {after:.0}%.",
        name(&part.subject),
        moves(part.change()),
        breakdown.unit?.label(),
        moves(after - before)
    ))
}
