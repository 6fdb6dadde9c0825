//! Which side is faster, and whether the scores establish that.

use super::{Fact, Side};
use crate::legacy::analysis::Timing;
use crate::legacy::analysis::timing::unit_of;
use crate::legacy::model::{Score, Setup, Tier, format::significant};

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// A fork's own mean when two forks of one benchmark are compared.
    pub scores: [Option<Score>; 2],
    /// How many times as fast the second side is.
    pub speedup: Option<f64>,
    /// `None` when a side has no error.
    pub intervals_overlap: Option<bool>,
}

impl Verdict {
    pub fn new(sides: [Side; 2]) -> Self {
        let are_forks = std::ptr::eq(sides[0].benchmark, sides[1].benchmark) && sides[0].report != sides[1].report;
        let scores = sides
            .map(|side| if are_forks { side.benchmark.fork_score(side.report) } else { side.benchmark.score.clone() });
        let both_rates =
            scores.iter().all(|score| score.as_ref().and_then(unit_of).is_some_and(|(_, is_rate)| is_rate));
        // Nanoseconds per operation, with the ends of the interval. Two throughputs compare as they are,
        // whatever their threads; against a time, a throughput is taken per thread.
        let times = [0, 1].map(|at| {
            let score = scores[at].as_ref()?;
            let (unit, is_rate) = unit_of(score)?;
            let nanos =
                if both_rates { unit.1 / score.value } else { Timing::of_score(score, sides[at].benchmark)?.nanos };
            let ends = score.error.map(|error| error / score.value).map(|part| match is_rate {
                true => (nanos / (1.0 + part), nanos / (1.0 - part).max(0.0)),
                false => (nanos * (1.0 - part), nanos * (1.0 + part)),
            });
            Some((nanos, ends))
        });
        let [Some((a, a_ends)), Some((b, b_ends))] = times else {
            return Self { scores, speedup: None, intervals_overlap: None };
        };
        Self {
            scores,
            speedup: Some(a / b),
            intervals_overlap: a_ends.zip(b_ends).map(|(a, b)| a.0 <= b.1 && b.0 <= a.1),
        }
    }

    /// The faster side, and by what factor.
    pub fn winner(&self) -> Option<(usize, String)> {
        let speedup = self.speedup.filter(|&speedup| speedup != 1.0)?;
        let factor = speedup.max(1.0 / speedup);
        Some((usize::from(speedup > 1.0), format!("{}×", significant(factor, if factor < 1.005 { 5 } else { 3 }))))
    }

    /// What keeps the difference from being established.
    fn doubt(&self) -> Option<&'static str> {
        match self.intervals_overlap {
            Some(false) => None,
            Some(true) => Some("the error intervals overlap"),
            None => Some("a score has no error interval"),
        }
    }

    /// For a cell of a table.
    pub fn brief(&self, names: &[String; 2]) -> String {
        match self.winner() {
            Some((side, factor)) => format!(
                "{} {factor} faster{}",
                names[side],
                if self.doubt().is_some() { ", not established" } else { "" }
            ),
            None if self.speedup.is_some() => "no difference".to_owned(),
            None => "not comparable".to_owned(),
        }
    }

    pub fn sentence(&self, names: &[String; 2]) -> String {
        match (self.winner(), self.doubt()) {
            (None, _) if self.speedup.is_some() => "The scores are the same.".to_owned(),
            (None, _) => "The two sides have no scores that can be compared.".to_owned(),
            (Some((side, factor)), None) => format!("{} is {factor} faster than {}.", names[side], names[1 - side]),
            (Some((side, factor)), Some(doubt)) => {
                format!(
                    "{} measured {factor} faster than {}, but {doubt}: the difference is not established.",
                    names[side],
                    names[1 - side]
                )
            }
        }
    }
}

pub(super) fn settings(sides: [Side; 2]) -> Vec<Fact> {
    let setups: [&Setup; 2] = sides.map(|side| &*side.benchmark.setup);
    let text = |label, field: fn(&Setup) -> &Option<String>| Fact {
        label,
        values: setups.map(|setup| field(setup).clone().unwrap_or_else(|| "not in the log".to_owned())),
    };
    let only = |at: usize| {
        let own: Vec<&str> =
            setups[at].options().filter(|option| setups[1 - at].options().all(|other| other != *option)).collect();
        if own.is_empty() { "none".to_owned() } else { own.join(" ") }
    };
    let mut facts = vec![
        text("JVM", |setup| &setup.vm_version),
        Fact { label: "Extra JVM options", values: [only(0), only(1)] },
        text("JMH", |setup| &setup.jmh_version),
        text("Threads", |setup| &setup.threads),
        text("Blackhole", |setup| &setup.blackhole),
        Fact {
            label: "Mode",
            values: sides.map(|side| side.benchmark.mode.map_or("not in the log", |mode| mode.label()).to_owned()),
        },
    ];
    let compiler = |side: Side| {
        let profile = &side.study?.profile;
        let owner = profile.listings.first().map(|_| profile.owner(side.listing.unwrap_or(0)))?;
        Some(owner.compiler()).filter(|compiler| {
            !compiler.is_empty() && matches!(owner.tier(), Tier::Optimised | Tier::C1 | Tier::Interpreter)
        })
    };
    facts
        .extend(compiler(sides[0]).zip(compiler(sides[1])).map(|(a, b)| Fact { label: "Compiled by", values: [a, b] }));
    facts.retain(Fact::differs);
    facts
}
