//! The score drifts. Growing slower is state that grows, and growing faster is warm-up.

use super::{Cause, Sign, SourceLine};
use crate::explain::ledger::{CauseKind, Certainty};
use crate::explain::{Analysis, ScoreUnit, is_coarse};
use crate::model::{Benchmark, Fork, Mode, Share, bare_name};

/// Noise seldom orders this many iterations, and seldom by this factor.
const LEAST_ITERATIONS: usize = 4;
const LEAST_FACTOR: f64 = 1.5;
/// The part of all pairs of iterations that must be in order.
const ORDERED: f64 = 0.85;
/// State that grows with each operation slows them as the root of the time, so the late iterations differ little.
const LEAST_FACTOR_MEASURED: f64 = 1.1;
/// A larger part of the change in one step is a recompilation, or the machine.
const LARGEST_STEP: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    /// Scores, as printed.
    pub from: f64,
    pub to: f64,
    pub is_slowing: bool,
}

impl Drift {
    /// Every fork must show it.
    pub fn of(benchmark: &Benchmark) -> Option<Self> {
        let score = benchmark.score.as_ref().filter(|score| !is_coarse(score))?;
        let is_rate = ScoreUnit::of(score)?.is_rate;
        let drifts: Option<Vec<Self>> = benchmark.forks.iter().map(|fork| Self::of_fork(fork, is_rate)).collect();
        // A single shot is meant to be cold.
        drifts?.into_iter().next().filter(|drift| drift.is_slowing || benchmark.mode != Some(Mode::SingleShot))
    }

    fn of_fork(fork: &Fork, is_rate: bool) -> Option<Self> {
        let scores: Vec<f64> = fork.warmup.iter().chain(&fork.iterations).map(|iteration| iteration.value).collect();
        let times: Vec<f64> = scores.iter().map(|score| if is_rate { -score.ln() } else { score.ln() }).collect();
        let measured = &times[fork.warmup.len()..];
        let to = *scores.last()?;
        if rises(&times) && measured.last()? - measured.first()? >= LEAST_FACTOR_MEASURED.ln() {
            return Some(Self { from: scores[0], to, is_slowing: true });
        }
        let speeds: Vec<f64> = measured.iter().map(|time| -time).collect();
        let all_speeds: Vec<f64> = times.iter().map(|time| -time).collect();
        (rises(&speeds) && rises(&all_speeds)).then(|| Self { from: scores[fork.warmup.len()], to, is_slowing: false })
    }
}

/// Takes logarithms. Of very many, the ends and some between them tell as much.
fn rises(values: &[f64]) -> bool {
    const ENOUGH: usize = 50;
    let values: Vec<f64> = values.iter().copied().step_by(values.len().div_ceil(ENOUGH).max(1)).collect();
    let [first, second, .., last] = values[..] else { return false };
    let pairs =
        || values.iter().enumerate().flat_map(|(index, one)| values[index + 1..].iter().map(move |later| later > one));
    // A root rises most in its first step.
    let step = values[1..].windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
    values.len() >= LEAST_ITERATIONS
        && last - first >= LEAST_FACTOR.ln()
        && step <= LARGEST_STEP * (last - second)
        && last - second >= LEAST_FACTOR.ln() / 2.0
        && pairs().filter(|&is_ordered| is_ordered).count() as f64 >= ORDERED * pairs().count() as f64
}

pub(super) fn find(analysis: &Analysis) -> Option<Cause> {
    // Page faults and a machine that calms down make a run faster too. They get a warning.
    let is_compiling = || analysis.ledger().share_of(CauseKind::NotCompiled) >= Share::NOTABLE;
    let drift = Drift::of(analysis.benchmark()?).filter(|drift| drift.is_slowing || is_compiling())?;
    let hottest = analysis.calls().all.first().map(|call| call.source.clone());
    let growth = if drift.is_slowing { growing_line(analysis) } else { None };
    let sign = Sign::Drift { drift, shows_growth: growth.is_some() };
    Some(Cause { source: growth.or(hottest), ..Cause::new(CauseKind::Unsteady, Share::ALL, Certainty::Measured, sign) })
}

/// Adding is cheap, so no sample shows it. It is looked for in the source of the methods that do have samples.
fn growing_line(analysis: &Analysis) -> Option<SourceLine> {
    let stacks = analysis.stacks();
    let hottest = stacks.samples.iter().max_by(|one, other| one.weight.total_cmp(&other.weight));
    let methods = hottest
        .into_iter()
        .flat_map(|sample| stacks.callers(sample.stack))
        .map(|stack| stacks.top(stack).method.clone());
    let called = analysis.calls().all.iter().map(|call| call.source.method.clone());
    methods.chain(called).chain(super::source::benchmark_method(analysis).map(|own| own.method)).find_map(|method| {
        let line = analysis.own.file_of(&method)?.adds_to_field(bare_name(&method))?;
        Some(SourceLine { method, line: Some(line) })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Iteration;

    fn is_slowing(warmup: &[f64], measured: &[f64], is_rate: bool) -> Option<bool> {
        let [warmup, iterations] =
            [warmup, measured].map(|own| own.iter().map(|&value| Iteration { number: 1, value }).collect());
        Drift::of_fork(&Fork { warmup, iterations }, is_rate).map(|drift| drift.is_slowing)
    }

    #[test]
    fn a_drift_is_gradual_and_reaches_into_the_measurement() {
        assert_eq!(is_slowing(&[10.0, 17.0], &[22.0, 26.0, 30.0], false), Some(true));
        assert_eq!(is_slowing(&[30.0, 22.0], &[17.0, 14.0, 12.0], true), Some(true));
        assert_eq!(is_slowing(&[], &[40.0, 30.0, 22.0, 18.0], false), Some(false));
        assert_eq!(is_slowing(&[40.0, 30.0, 22.0], &[18.0, 18.1, 17.9], false), None);
        assert_eq!(is_slowing(&[10.0, 10.1], &[10.2, 30.0, 30.1], false), None);
    }
}
