//! Time per operation, the one unit in which two runs can be compared.

use crate::model::{Benchmark, Score, Share};

/// JMH prints three decimals, and never an error below this step.
pub const SCORE_STEP: f64 = 0.001;

/// Below this score, rounding to [`SCORE_STEP`] can move it by more than 1%.
const LEAST_FINE_SCORE: f64 = 50.0 * SCORE_STEP;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimeUnit {
    Nanos,
    Micros,
    Millis,
    Seconds,
    Minutes,
    Hours,
    Days,
}

impl TimeUnit {
    const ALL: [Self; 7] =
        [Self::Nanos, Self::Micros, Self::Millis, Self::Seconds, Self::Minutes, Self::Hours, Self::Days];

    /// From JMH's `ns`, `min` and so on.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| unit.label().strip_suffix("/op") == Some(name))
    }

    /// JMH's name for a time per operation in this unit.
    pub fn label(self) -> &'static str {
        ["ns/op", "us/op", "ms/op", "s/op", "min/op", "hr/op", "day/op"][self as usize]
    }

    /// The value of `-tu`, which takes nothing above minutes.
    pub fn option(self) -> Option<&'static str> {
        ["ns", "us", "ms", "s", "m"].get(self as usize).copied()
    }

    pub fn nanos(self) -> f64 {
        [1.0, 1e3, 1e6, 1e9, 60e9, 3600e9, 86_400e9][self as usize]
    }

    /// The largest unit, up to seconds, in which a time has two digits before the point.
    pub fn suiting(nanos: f64) -> Self {
        let units = [Self::Seconds, Self::Millis, Self::Micros];
        units.into_iter().find(|unit| nanos >= unit.nanos() * 10.0).unwrap_or(Self::Nanos)
    }
}

/// What a score is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoreUnit {
    pub time: TimeUnit,
    /// `ops/us` as opposed to `us/op`.
    pub is_rate: bool,
}

impl ScoreUnit {
    pub fn of(score: &Score) -> Option<Self> {
        let rate = score.unit.strip_prefix("ops/");
        let time = TimeUnit::named(rate.or(score.unit.strip_suffix("/op"))?)?;
        Some(Self { time, is_rate: rate.is_some() })
    }

    /// The nanoseconds from one operation to the next, of all threads together if this is a rate.
    pub fn period(self, value: f64) -> f64 {
        if self.is_rate { self.time.nanos() / value } else { self.time.nanos() * value }
    }
}

/// Whether the unit leaves JMH too few digits for this score.
pub fn is_coarse(score: &Score) -> bool {
    score.approximate || score.value < LEAST_FINE_SCORE
}

/// The nearest unit of `-tu` in which a coarse score would be at least 1, if there is one that helps.
pub fn finer_unit(score: &Score) -> Option<TimeUnit> {
    let unit = ScoreUnit::of(score).filter(|_| is_coarse(score))?;
    let value_in = |other: TimeUnit| {
        let factor = unit.time.nanos() / other.nanos();
        if unit.is_rate { score.value / factor } else { score.value * factor }
    };
    let mut better: Vec<TimeUnit> = TimeUnit::ALL
        .into_iter()
        .filter(|&other| other.option().is_some() && other != unit.time && (other > unit.time) == unit.is_rate)
        .collect();
    if !unit.is_rate {
        better.reverse();
    }
    better.iter().find(|&&other| value_in(other) >= 1.0).or(better.last()).copied()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub nanos: f64,
    /// The unit to show estimates in.
    pub unit: TimeUnit,
}

impl Timing {
    /// The time of one operation in one fork. For throughput it is threads / score.
    pub fn of(benchmark: &Benchmark, fork: usize) -> Option<Self> {
        // A group's score mixes methods that take different times, and its samples mix their threads.
        if benchmark.setup.is_group() {
            return None;
        }
        let score = benchmark.fork_score(fork).or_else(|| benchmark.score.clone())?;
        Self::of_score(&score, benchmark)
    }

    pub fn of_score(score: &Score, benchmark: &Benchmark) -> Option<Self> {
        if score.approximate || score.value <= 0.0 {
            return None;
        }
        let unit = ScoreUnit::of(score)?;
        if !unit.is_rate {
            return Some(Self { nanos: unit.period(score.value), unit: unit.time });
        }
        let nanos = benchmark.setup.thread_count()? * unit.period(score.value);
        Some(Self { nanos, unit: TimeUnit::suiting(nanos) })
    }

    /// The time that a share of the samples stands for, in [`Self::unit`].
    pub fn part(self, share: Share) -> f64 {
        self.nanos / self.unit.nanos() * share.0 / 100.0
    }
}

/// `None` for a time against a rate.
pub fn in_unit_of(score: &Score, other: &Score) -> Option<Score> {
    if score.unit == other.unit {
        return Some(score.clone());
    }
    let (from, to) = ScoreUnit::of(score).zip(ScoreUnit::of(other)).filter(|(from, to)| from.is_rate == to.is_rate)?;
    let factor = (from.time.nanos() / to.time.nanos()).powi(if from.is_rate { -1 } else { 1 });
    Some(Score {
        value: score.value * factor,
        error: score.error.map(|error| error * factor),
        unit: other.unit.clone(),
        ..*score
    })
}
