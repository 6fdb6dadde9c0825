//! Whether two sets of measurements differ: Welch's test on their logarithms, so that a difference is a ratio.
//!
//! The iterations of one fork share its compilations and its heap, and so tell nothing of how the next fork will fare.
//! Each fork therefore counts as one measurement. Its variance has three parts: the noise of its iterations,
//! [`BETWEEN_FORKS`], and whatever the forks show beyond both.
//!
//! Page faults or another process can double one iteration of three, and hide any gap. But they only ever add time, so the
//! best iterations of the forks are compared too.

use crate::explain::SCORE_STEP;
use crate::model::{Benchmark, Fork, Score};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance that any benchmark of an unchanged suite is said to differ.
const FALSE_ALARMS: f64 = 0.05;
/// The standard deviation between forks of one program, as a fraction. docs/comparing.md has its calibration.
const BETWEEN_FORKS: f64 = 0.05;
/// The same for their best iterations, each of which is one measurement.
pub const BETWEEN_BEST: f64 = 2.0 * BETWEEN_FORKS;
/// How much these figures are trusted, in degrees of freedom.
const TRUST: f64 = 30.0;
/// JMH's error is half of a 99.9% interval.
const JMHS_QUANTILE: f64 = 0.9995;

/// The logarithm of a score, and how well it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    mean: f64,
    /// Parts of the mean's variance, each with its degrees of freedom.
    parts: [(f64, f64); 3],
}

/// Per fork that has an iteration. `None` unless there are two iterations in all.
fn logarithms<'a>(forks: impl Iterator<Item = &'a Fork>) -> Option<Vec<Vec<f64>>> {
    let of_fork = |fork: &Fork| fork.iterations.iter().map(|own| own.value.max(SCORE_STEP / 2.0).ln()).collect();
    let forks: Vec<Vec<f64>> = forks.map(of_fork).filter(|fork: &Vec<f64>| !fork.is_empty()).collect();
    (forks.iter().flatten().count() > 1).then_some(forks)
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0))
}

fn quantile(freedom: f64, probability: f64) -> Option<f64> {
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(probability))
}

impl Estimate {
    /// `None` for a single iteration.
    pub fn of_forks<'a>(forks: impl Iterator<Item = &'a Fork>) -> Option<Self> {
        Some(Self::of_values(&logarithms(forks)?, BETWEEN_FORKS))
    }

    pub fn of_best<'a>(forks: impl Iterator<Item = &'a Fork>, is_rate: bool) -> Option<Self> {
        let best = |fork: Vec<f64>| Vec::from_iter(fork.into_iter().reduce(if is_rate { f64::max } else { f64::min }));
        Some(Self::of_values(&Vec::from_iter(logarithms(forks)?.into_iter().map(best)), BETWEEN_BEST))
    }

    fn of_values(forks: &[Vec<f64>], assumed: f64) -> Self {
        let count = forks.len() as f64;
        let (mean, seen) = mean_and_variance(&Vec::from_iter(forks.iter().map(|fork| mean_and_variance(fork).0)));
        let noise = forks.iter().map(|fork| mean_and_variance(fork).1 / fork.len() as f64).sum::<f64>() / count;
        let beyond = (seen - noise - assumed.powi(2)).max(0.0);
        let iterations = forks.iter().flatten().count() as f64;
        let parts = [(noise, iterations - count), (assumed.powi(2), TRUST), (beyond, count - 1.0)];
        Self { mean, parts: parts.map(|(variance, freedom)| (variance / count, freedom.max(1.0))) }
    }

    /// From JMH's error, where the iterations are not at hand. `between_forks` is assumed on top of it.
    pub fn of_error(score: &Score, iterations: Option<usize>, between_forks: f64) -> Option<Self> {
        let freedom = iterations.filter(|&count| count > 2).map_or(TRUST, |count| count as f64 - 1.0);
        let error = score.error? / score.value / quantile(freedom, JMHS_QUANTILE)?;
        let parts = [(error.powi(2), freedom), (between_forks.powi(2), TRUST), (0.0, 1.0)];
        error.is_finite().then(|| Self { mean: score.value.ln(), parts })
    }

    pub fn of(benchmark: &Benchmark) -> Option<Self> {
        let iterations = benchmark.setup.measurement().iterations.map(|count| count as usize);
        Self::of_forks(benchmark.forks.iter())
            .or_else(|| Self::of_error(benchmark.score.as_ref()?, iterations, BETWEEN_FORKS))
    }

    /// The same for the time of an operation, given that of the score's `value`.
    pub fn in_time(self, value: f64, nanos: f64, is_rate: bool) -> Self {
        let offset = self.mean - value.ln();
        Self { mean: nanos.ln() + if is_rate { -offset } else { offset }, ..self }
    }

    /// The least and the most that `self / other` can be, if this is one of `tests` comparisons.
    pub fn ratio_to(self, other: Self, tests: usize) -> Option<[f64; 2]> {
        let parts = [self.parts, other.parts].concat();
        let variance: f64 = parts.iter().map(|(variance, _)| variance).sum::<f64>().max(f64::EPSILON);
        let spread: f64 = parts.iter().map(|(variance, freedom)| variance.powi(2) / freedom).sum();
        let freedom = (variance.powi(2) / spread).clamp(1.0, 1000.0);
        let margin = variance.sqrt() * quantile(freedom, 1.0 - FALSE_ALARMS / 2.0 / tests.max(1) as f64)?;
        Some([-margin, margin].map(|margin| (self.mean - other.mean + margin).exp()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Iteration;

    fn differ(one: &[&[f64]], other: &[&[f64]], tests: usize) -> bool {
        let [one, other] = [one, other].map(|forks| {
            let fork = |values: &&[f64]| Fork {
                warmup: Vec::new(),
                iterations: values.iter().map(|&value| Iteration { number: 1, value }).collect(),
            };
            Estimate::of_forks(forks.iter().map(fork).collect::<Vec<_>>().iter()).unwrap()
        });
        let [least, most] = one.ratio_to(other, tests).unwrap();
        least > 1.0 || most < 1.0
    }

    #[test]
    fn a_large_gap_shows_through_noise() {
        assert!(differ(&[&[900.0, 1400.0, 1100.0]], &[&[9.0, 14.0, 10.0]], 20));
    }

    #[test]
    fn steady_iterations_do_not_make_one_fork_sure() {
        assert!(!differ(&[&[100.0; 50]], &[&[108.0; 50]], 1));
        assert!(differ(&[&[100.0; 5][..]; 10], &[&[108.0; 5][..]; 10], 1));
    }

    #[test]
    fn noisy_forks_whose_means_agree_by_chance_are_not_sure() {
        let (one, other): (&[f64], &[f64]) = (&[300.0, 133.0, 134.0], &[350.0, 280.0, 133.0]);
        assert!(!differ(&[one; 3], &[other; 3], 1));
    }

    #[test]
    fn a_second_fork_that_differs_a_little_hides_no_gap() {
        assert!(differ(&[&[100.0; 3], &[109.0; 3]], &[&[150.0; 3], &[150.0; 3]], 6));
    }

    #[test]
    fn a_suite_needs_more_evidence_than_one_benchmark() {
        let (one, other): (&[&[f64]], &[&[f64]]) = (&[&[100.0, 101.0, 99.0]], &[&[120.0, 121.0, 119.0]]);
        assert!(differ(one, other, 1) && !differ(one, other, 100));
    }
}
