//! Time per operation, the one unit in which two runs can be compared.

use crate::legacy::model::{Benchmark, Score, format};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub nanos: f64,
    /// The unit to show estimates in, and its size in nanoseconds.
    pub unit: (&'static str, f64),
}

const UNITS: [(&str, f64); 7] = [
    ("ns/op", 1.0),
    ("us/op", 1e3),
    ("ms/op", 1e6),
    ("s/op", 1e9),
    ("min/op", 60e9),
    ("hr/op", 3600e9),
    ("day/op", 86_400e9),
];

/// For `us/op` and `ops/us` alike: the matching unit of time per operation, and whether the score is a rate.
pub(super) fn unit_of(score: &Score) -> Option<((&'static str, f64), bool)> {
    let rate = score.unit.strip_prefix("ops/");
    let time = rate.or(score.unit.strip_suffix("/op")).filter(|_| !score.approximate && score.value > 0.0)?;
    UNITS.into_iter().find(|unit| unit.0.strip_suffix("/op") == Some(time)).map(|unit| (unit, rate.is_some()))
}

impl Timing {
    /// The time of one operation in the fork that a report is from. For throughput it is threads / score.
    pub fn of(benchmark: &Benchmark, report: usize) -> Option<Self> {
        // A group's score mixes methods that take different times, and its samples mix their threads.
        if benchmark.setup.is_group() {
            return None;
        }
        let score = benchmark.fork_score(report).or_else(|| benchmark.score.clone())?;
        Self::of_score(&score, benchmark)
    }

    pub fn of_score(score: &Score, benchmark: &Benchmark) -> Option<Self> {
        let (unit, is_rate) = unit_of(score)?;
        if !is_rate {
            return Some(Self { nanos: score.value * unit.1, unit });
        }
        let nanos = benchmark.setup.thread_count()? / score.value * unit.1;
        Some(Self { nanos, unit: format::time_unit(nanos) })
    }

    /// The time that a percentage of the samples stands for, in [`Self::unit`].
    pub fn part(self, percent: f64) -> f64 {
        self.nanos / self.unit.1 * percent / 100.0
    }

    /// `293 ns/op`
    pub fn print(self, percent: f64) -> String {
        format!("{} {}", format::estimate(self.part(percent)), self.unit.0)
    }
}
