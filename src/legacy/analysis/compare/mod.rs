//! Two profiles side by side: how much faster, where the time went, and what changed in the code.

mod align;
mod breakdown;
mod changes;
mod pairing;
mod verdict;

pub use align::{Difference, Pair, align};
pub use breakdown::{Breakdown, Part, PartKind};
pub use changes::{Fact, OneSided};
pub use pairing::{listing_pairs, pair_logs, siblings};
pub use verdict::Verdict;

use super::Study;
use crate::legacy::model::Benchmark;

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub log_name: &'a str,
    pub benchmark: &'a Benchmark,
    pub report: usize,
    pub study: Option<&'a Study>,
    /// In a listing without heat, the one compilation to compare.
    pub listing: Option<usize>,
}

pub struct Comparison {
    /// The shortest names that tell the sides apart.
    pub names: [String; 2],
    pub verdict: Verdict,
    /// Settings that differ: a label, and each side's value.
    pub settings: Vec<Fact>,
    pub breakdown: Option<Breakdown>,
    /// Facts of each side's main loop.
    pub loop_facts: Vec<Fact>,
    pub one_sided: Vec<OneSided>,
    /// What changed in the code, in two or three sentences.
    pub summary: Vec<String>,
}

impl Comparison {
    pub fn new(sides: [Side; 2]) -> Self {
        let names = names(sides);
        let breakdown = Breakdown::new(sides);
        let (loop_facts, one_sided) = (changes::loop_facts(sides), changes::one_sided(sides));
        let summary = changes::summary(sides, &names, &loop_facts, &one_sided, breakdown.as_ref());
        Self {
            verdict: Verdict::new(sides),
            settings: verdict::settings(sides),
            breakdown,
            loop_facts,
            one_sided,
            summary,
            names,
        }
    }

    pub fn headline(&self) -> String {
        self.verdict.sentence(&self.names)
    }
}

fn names(sides: [Side; 2]) -> [String; 2] {
    let spellings: [&dyn Fn(Side) -> String; 7] = [
        &|side| side.benchmark.short_name().rsplit('.').next().unwrap_or("").to_owned(),
        &|side| side.benchmark.short_name().to_owned(),
        &|side| {
            let differs = |param: &&(String, String)| sides.iter().any(|other| !other.benchmark.params.contains(param));
            side.benchmark
                .params
                .iter()
                .filter(differs)
                .map(|(key, value)| format!("{key}={value}"))
                .collect::<Vec<_>>()
                .join(", ")
        },
        &|side| side.log_name.to_owned(),
        &|side| side.benchmark.mode.map_or("", |mode| mode.label()).to_owned(),
        &|side| {
            side.study
                .zip(side.listing)
                .map(|(study, listing)| study.profile.owner(listing).compilation())
                .unwrap_or_default()
        },
        &|side| format!("fork {}", side.report + 1),
    ];
    let mut choices = spellings.iter().map(|spelling| sides.map(spelling));
    choices.find(|[a, b]| a != b && !a.is_empty() && !b.is_empty()).unwrap_or(["A".to_owned(), "B".to_owned()])
}
