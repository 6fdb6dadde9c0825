//! Which side is faster, and whether the scores establish that.

use super::Side;
use super::difference::{BETWEEN_BEST, Estimate};
use crate::explain::{SCORE_STEP, ScoreUnit, Timing, is_coarse};
use crate::model::Score;

#[derive(Clone, Debug, PartialEq)]
pub struct Ratio {
    /// A fork's own mean when two forks of one benchmark are compared.
    pub scores: [Option<Score>; 2],
    /// How many times as fast the second side is, by the printed scores.
    pub speedup: Option<f64>,
    /// The least and the most that the speed-up can be, where a unit is so coarse that rounding matters.
    rounding: Option<[f64; 2]>,
    pub doubt: Option<Doubt>,
}

/// What keeps a difference from being established.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    WithinNoise,
    NoInterval,
}

impl Ratio {
    pub fn new(sides: [Side; 2]) -> Self {
        let [first, second] = sides;
        let are_forks = std::ptr::eq(first.benchmark, second.benchmark) && first.fork != second.fork;
        let scores = sides
            .map(|side| if are_forks { side.benchmark.fork_score(side.fork) } else { side.benchmark.score.clone() });
        let are_rates =
            scores.iter().all(|score| score.as_ref().and_then(ScoreUnit::of).is_some_and(|unit| unit.is_rate));
        let [Some(one), Some(other)] = [0, 1].map(|side| Period::of(scores[side].as_ref()?, sides[side], are_rates))
        else {
            return Self { scores, speedup: None, rounding: None, doubt: Some(Doubt::NoInterval) };
        };
        let estimates = |side: usize, period: &Period| {
            let Side { benchmark, fork, .. } = sides[side];
            let score = scores[side].as_ref()?;
            let is_rate = ScoreUnit::of(score)?.is_rate;
            let forks = if are_forks { benchmark.forks.get(fork..=fork)? } else { &benchmark.forks };
            let mean = if are_forks { Estimate::of_forks(forks.iter()) } else { Estimate::of(benchmark) };
            let estimates = [Some(mean?), Estimate::of_best(forks.iter(), is_rate)];
            Some(estimates.map(|own| Some(own?.in_time(score.value, period.nanos, is_rate))))
        };
        let sets_apart = |(first_estimate, second_estimate): (Option<Estimate>, Option<Estimate>)| {
            let [least, most] = first_estimate?.ratio_to(second_estimate?, first.suite.min(second.suite))?;
            // The scores themselves must be apart too, though a disturbed iteration may have drawn them together.
            let margin = (most / least).sqrt().min(1.0 + BETWEEN_BEST);
            Some((least > 1.0 && one.nanos > margin * other.nanos) || (most < 1.0 && other.nanos > margin * one.nanos))
        };
        let both = estimates(0, &one).zip(estimates(1, &other));
        let doubt = match both.and_then(|(one, other)| one.into_iter().zip(other).filter_map(sets_apart).max()) {
            Some(true) => None,
            Some(false) => Some(Doubt::WithinNoise),
            None => Some(Doubt::NoInterval),
        };
        let bounds = [one.unrounded[0] / other.unrounded[1], one.unrounded[1] / other.unrounded[0]];
        let rounding = if scores.iter().flatten().any(is_coarse) { Some(bounds) } else { None };
        Self { scores, speedup: Some(one.nanos / other.nanos), rounding, doubt }
    }

    pub fn is_established(&self) -> bool {
        self.doubt.is_none()
    }

    /// Whether a score has too few digits for a ratio.
    pub fn is_coarse(&self) -> bool {
        self.scores.iter().all(Option::is_some) && self.scores.iter().flatten().any(is_coarse)
    }

    /// The side that measured slower, whether or not that is established.
    pub fn slower(&self) -> Option<usize> {
        /// Bounds that touch must not seem apart through the error of floats.
        const SLACK: f64 = 1e-9;
        let speedup = self.speedup?;
        let [least, most] = self.rounding.unwrap_or([speedup; 2]);
        if least > 1.0 + SLACK {
            Some(0)
        } else if most < 1.0 - SLACK {
            Some(1)
        } else {
            None
        }
    }

    /// How many times as long the slower side takes. `None` where only [`Self::bounds`] are known.
    pub fn factor(&self) -> Option<f64> {
        let speedup = self.speedup?;
        if self.rounding.is_some() { None } else { Some(speedup.max(1.0 / speedup)) }
    }

    /// The least and the most that the factor can be, where a unit is coarse.
    pub fn bounds(&self) -> Option<[f64; 2]> {
        let [least, most] = self.rounding?;
        Some(if self.slower()? == 0 { [least, most] } else { [1.0 / most, 1.0 / least] })
    }
}

/// A score in nanoseconds per operation.
struct Period {
    nanos: f64,
    /// The ends of what JMH would print as this score.
    unrounded: [f64; 2],
}

impl Period {
    /// Two throughputs compare as they are, whatever their threads. Against a time, a throughput is taken per thread.
    fn of(score: &Score, side: Side, are_rates: bool) -> Option<Self> {
        if score.approximate || score.value <= 0.0 {
            return None;
        }
        let unit = ScoreUnit::of(score)?;
        let nanos = if are_rates { unit.period(score.value) } else { Timing::of_score(score, side.benchmark)?.nanos };
        let ends = |error: f64| {
            let part = error / score.value;
            let [less, more] = [(1.0 - part).max(0.0), 1.0 + part];
            if unit.is_rate { [nanos / more, nanos / less] } else { [nanos * less, nanos * more] }
        };
        Some(Self { nanos, unrounded: ends(SCORE_STEP / 2.0) })
    }
}
