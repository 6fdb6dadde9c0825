//! Where the time went. Shares are turned into time per operation first, because a share can rise while its time falls.

use super::Side;
use super::pairing::{BENCHMARK_ROLE, role};
use crate::legacy::analysis::Study;
use crate::legacy::model::format::{estimate, significant, time_unit};

const MOST_METHODS: usize = 8;
const MOST_LOOPS: usize = 4;
const RANKS: [&str; 3] = ["Hottest", "Second", "Third"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Method,
    /// Loops and unlisted code are parts of the methods, and do not add to them.
    Loop,
    Unlisted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub kind: PartKind,
    pub name: String,
    /// In percent. `None` where the side's tables or listing do not have it.
    pub shares: [Option<f64>; 2],
    /// In the breakdown's unit.
    pub values: [f64; 2],
    pub rows: [Option<usize>; 2],
}

impl Part {
    pub fn change(&self) -> f64 {
        self.values[1] - self.values[0]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breakdown {
    /// `None` when the values are shares, because a side has no time per operation.
    pub unit: Option<&'static str>,
    /// By the size of the change, with loops under their methods.
    pub parts: Vec<Part>,
}

impl Breakdown {
    pub fn new(sides: [Side; 2]) -> Option<Self> {
        let studies = [sides[0].study?, sides[1].study?];
        studies.iter().all(|study| study.profile.whole.first().is_some_and(Option::is_some)).then_some(())?;
        let timings = studies[0].timing_for(0).zip(studies[1].timing_for(0));
        let unit = timings.map(|(a, b)| if a.unit == b.unit { a.unit } else { time_unit(a.nanos.min(b.nanos)) });
        let per_percent =
            timings.zip(unit).map_or([1.0; 2], |((a, b), unit)| [a, b].map(|timing| timing.nanos / unit.1 / 100.0));
        let mut parts: Vec<Part> = Vec::new();
        for (at, side) in sides.iter().enumerate() {
            for (kind, name, share, row) in parts_of(studies[at], side) {
                let index = parts.iter().position(|part| part.kind == kind && part.name == name).unwrap_or(parts.len());
                if index == parts.len() {
                    parts.push(Part { kind, name, shares: [None; 2], values: [0.0; 2], rows: [None; 2] });
                }
                let part = &mut parts[index];
                *part.shares[at].get_or_insert(0.0) += share;
                part.values[at] += share * per_percent[at];
                part.rows[at] = part.rows[at].or(row);
            }
        }
        parts.retain(|part| part.shares.iter().flatten().any(|&share| share >= 1.0));
        parts.sort_by(|a, b| b.change().abs().total_cmp(&a.change().abs()).then(b.values[0].total_cmp(&a.values[0])));
        for (kind, most) in [(PartKind::Method, MOST_METHODS), (PartKind::Loop, MOST_LOOPS)] {
            let mut seen = 0;
            parts.retain(|part| {
                seen += usize::from(part.kind == kind);
                part.kind != kind || seen <= most
            });
        }
        // A loop follows the method that it is a part of.
        let order: Vec<(usize, bool)> = (parts.iter().enumerate())
            .map(|(at, part)| {
                let holds =
                    |method: &Part| method.kind == PartKind::Method && part.name.ends_with(&loop_in(&method.name));
                (parts.iter().position(holds).unwrap_or(at), part.kind == PartKind::Loop)
            })
            .collect();
        let mut placed: Vec<usize> = (0..parts.len()).collect();
        placed.sort_by_key(|&at| order[at]);
        let parts = placed.into_iter().map(|at| parts[at].clone()).collect();
        Some(Self { unit: unit.map(|unit| unit.0), parts })
    }

    pub fn print(&self, value: f64) -> String {
        match self.unit {
            Some(_) if value < 10.0 => significant(value, 2),
            Some(_) => estimate(value),
            None => format!("{value:.1}%"),
        }
    }

    /// What a side does not list may still take time there, so the change is then only a bound.
    pub fn print_change(&self, part: &Part) -> String {
        let sign = if part.change() > 0.0 {
            "+"
        } else if part.change() < 0.0 {
            "−"
        } else {
            ""
        };
        let bound = if part.shares.contains(&None) { "up to " } else { "" };
        format!("{bound}{sign}{}", self.print(part.change().abs()))
    }

    pub fn caption(&self) -> String {
        match self.unit {
            Some(unit) => format!("Estimated {unit}: each share of the samples times the time per operation."),
            None => "Shares of the samples, because a side has no time per operation. A share can rise while its time falls.".to_owned(),
        }
    }
}

/// The end of the name of a loop in a method.
fn loop_in(role: &str) -> String {
    format!(" loop in {}", if role == BENCHMARK_ROLE { "the benchmark method" } else { role })
}

fn parts_of(study: &Study, side: &Side) -> Vec<(PartKind, String, f64, Option<usize>)> {
    let profile = &study.profile;
    let listing_role = |listing: usize| role(profile.owner(listing), side.benchmark);
    let listings = || (0..profile.listings.len()).take(50);
    let focus = |name: &str| {
        listings()
            .find(|&listing| listing_role(listing) == name)
            .and_then(|listing| study.focus(&profile.listings[listing].rows, 0))
    };
    let mut methods: Vec<(String, f64)> = profile
        .hottest_methods
        .rows
        .iter()
        .map(|row| (role(&row.owner, side.benchmark), profile.percent_of(&row.counts, 0)))
        .collect();
    if methods.is_empty() {
        methods =
            listings().map(|listing| (listing_role(listing), profile.share(&profile.listings[listing].rows))).collect();
    }
    let mut parts: Vec<_> =
        methods.into_iter().map(|(name, share)| (PartKind::Method, name.clone(), share, focus(&name))).collect();
    let mut roles: Vec<String> = Vec::new();
    let ranked = study.ranked_loops().into_iter().map(|index| &study.loops[index]);
    for found in ranked.take_while(|found| found.own_heat > 0.0 && !profile.heat_is_partial()) {
        let Some(owner) = profile.listing_of(found.header).map(listing_role) else { continue };
        let Some(rank) = RANKS.get(roles.iter().filter(|known| **known == owner).count()) else { continue };
        parts.push((
            PartKind::Loop,
            format!("{rank}{}", loop_in(&owner)),
            profile.percent(found.own_heat, 0),
            profile.hottest(&found.rows, 0),
        ));
        roles.push(owner);
    }
    parts.push((PartKind::Unlisted, "Code without a listing".to_owned(), 100.0 - profile.listed_percent(0), None));
    parts
}
