//! Reasons to distrust a score. They need no profile.

use crate::explain::causes::Drift;
use crate::explain::rerun::Change;
use crate::explain::{SCORE_STEP, ScoreUnit, TimeUnit, finer_unit, is_coarse};
use crate::model::{Benchmark, Fork, Score, ascending};

/// Differences below this fraction of the score are not worth a warning.
const NOTABLE: f64 = 0.1;

/// Rounding alone can put two printed values one step apart, so a difference must be larger than this.
const BEYOND_ROUNDING: f64 = 2.5 * SCORE_STEP;

/// With fewer iterations, Student's t makes JMH's 99.9% interval wide whatever they measured.
const ENOUGH_ITERATIONS: usize = 5;

/// A level of scores is steady once it has lasted this many iterations.
const STEADY: usize = 3;

/// How many iterations on each side of a step are looked at.
const LOOK: usize = 8;

/// A level too short to be steady counts only before a slowdown by this fraction.
const LARGE: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub enum RunWarning {
    DebugJvm {
        build: &'static str,
    },
    /// JMH's three decimals hold too little of the score.
    CoarseUnit {
        better: Option<TimeUnit>,
    },
    Shift(Shift),
    Drift(Drift),
    /// `few_iterations` is their number, if that is the reason.
    WideError {
        percent: f64,
        few_iterations: Option<usize>,
    },
    /// The lowest and the highest mean.
    ForksDisagree {
        low: f64,
        high: f64,
    },
}

/// A step between two steady levels of a fork's scores.
#[derive(Clone, Debug, PartialEq)]
pub struct Shift {
    pub from: f64,
    pub to: f64,
    /// The number of the first iteration on the new level.
    pub iteration: u32,
    pub is_in_warmup: bool,
    /// Measured iterations lie on both levels.
    pub splits_measurement: bool,
}

impl RunWarning {
    pub fn rerun(&self) -> Option<Change> {
        match self {
            Self::DebugJvm { .. } => Some(Change::Jvm("/path/to/release-jdk/bin/java")),
            Self::CoarseUnit { better } => better.map(Change::Unit),
            Self::Shift(_) => Some(Change::LongerWarmup),
            Self::WideError { few_iterations: Some(_), .. } => Some(Change::Iterations(10)),
            Self::WideError { few_iterations: None, .. } => Some(Change::LongerMeasurement),
            Self::ForksDisagree { .. } | Self::Drift(_) => None,
        }
    }
}

/// For one fork, or for all of them.
pub fn run_warnings(benchmark: &Benchmark, fork: Option<usize>) -> Vec<RunWarning> {
    let mut warnings = Vec::from_iter(debug_jvm(benchmark));
    let Some(score) = &benchmark.score else { return warnings };
    if is_coarse(score) && ScoreUnit::of(score).is_some() {
        warnings.push(RunWarning::CoarseUnit { better: finer_unit(score) });
    }
    if score.approximate || score.value <= 0.0 {
        return warnings;
    }
    let forks = match fork {
        Some(fork) if benchmark.forks.len() == benchmark.reports.len() => {
            benchmark.forks.get(fork..=fork).unwrap_or_default()
        }
        _ => &benchmark.forks[..],
    };
    let is_rate = ScoreUnit::of(score).is_some_and(|unit| unit.is_rate);
    let shifted = || forks.iter().find_map(|fork| shift(fork, is_rate)).map(RunWarning::Shift);
    warnings.extend(Drift::of(benchmark).map(RunWarning::Drift).or_else(shifted));
    warnings.extend(wide_error(benchmark, score));
    warnings.extend(disagreement(benchmark));
    warnings
}

fn debug_jvm(benchmark: &Benchmark) -> Option<RunWarning> {
    let setup = &benchmark.setup;
    let is_named = |build: &&str| setup.vm_version.iter().chain(&setup.vm_invoker).any(|text| text.contains(build));
    ["fastdebug", "slowdebug"].into_iter().find(is_named).map(|build| RunWarning::DebugJvm { build })
}

fn wide_error(benchmark: &Benchmark, score: &Score) -> Option<RunWarning> {
    let error = score.error?;
    // JMH prints any smaller error as one step.
    if error <= NOTABLE * score.value || error <= SCORE_STEP {
        return None;
    }
    let measured = Vec::from_iter(benchmark.forks.iter().flat_map(|fork| &fork.iterations).map(|own| own.value));
    let Range { low, high } = Range::of(&measured);
    let few_iterations =
        Some(measured.len()).filter(|count| (1..ENOUGH_ITERATIONS).contains(count) && high <= low * (1.0 + LARGE));
    Some(RunWarning::WideError { percent: 100.0 * error / score.value, few_iterations })
}

fn disagreement(benchmark: &Benchmark) -> Option<RunWarning> {
    let steady = benchmark.forks.iter().filter(|fork| fork.iterations.len() >= STEADY);
    let Range { low, high } = Range::of(&steady.filter_map(Fork::mean).collect::<Vec<_>>());
    let is_notable = high > low * (1.0 + NOTABLE) && high - low > BEYOND_ROUNDING;
    if is_notable { Some(RunWarning::ForksDisagree { low, high }) } else { None }
}

struct Range {
    low: f64,
    high: f64,
}

impl Range {
    fn of(values: &[f64]) -> Self {
        Self { low: values.iter().copied().fold(f64::MAX, f64::min), high: values.iter().copied().fold(0.0, f64::max) }
    }

    fn width(&self) -> f64 {
        self.high - self.low
    }
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by_cached_key(|&value| ascending(value));
    sorted[sorted.len() / 2]
}

fn shift(fork: &Fork, is_rate: bool) -> Option<Shift> {
    let values: Vec<f64> = fork.warmup.iter().chain(&fork.iterations).map(|iteration| iteration.value).collect();
    (2..=values.len().saturating_sub(STEADY)).find_map(|step| shift_at(fork, &values, step, is_rate))
}

/// `values[step]` is the first on the new level. Getting faster is what warm-up is for, so there it is no shift.
fn shift_at(fork: &Fork, values: &[f64], step: usize, is_rate: bool) -> Option<Shift> {
    // The first iteration is usually slow, and is left out unless the first level needs it.
    let is_early = step <= STEADY;
    let first = if is_early { 0 } else { step.saturating_sub(LOOK).max(1) };
    let (old, new) = (Range::of(&values[first..step]), Range::of(&values[step..values.len().min(step + LOOK)]));
    let gap = (new.low - old.high).max(old.low - new.high);
    if gap <= old.width().max(new.width()) || gap < NOTABLE * old.low || gap <= BEYOND_ROUNDING {
        return None;
    }
    let is_slower = (new.low > old.high) != is_rate;
    let splits_measurement = step > fork.warmup.len();
    if !is_slower && (is_early || !splits_measurement) {
        return None;
    }
    if is_early && gap < LARGE * old.low.min(new.low) {
        return None;
    }
    let level = new.low - gap / 2.0..=new.high + gap / 2.0;
    let lasts = values[step..].iter().take_while(|value| level.contains(value)).count().max(1);
    Some(Shift {
        from: median(&values[first..step]),
        to: median(&values[step..step + lasts]),
        iteration: fork.warmup.iter().chain(&fork.iterations).nth(step)?.number,
        is_in_warmup: step < fork.warmup.len(),
        splits_measurement,
    })
}
