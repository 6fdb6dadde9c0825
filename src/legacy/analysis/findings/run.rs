//! Reasons to distrust a score.

use super::Finding;
use crate::legacy::analysis::advice::rerun;
use crate::legacy::model::format::{percent, significant};
use crate::legacy::model::{Benchmark, Fork, scan};

/// Differences below this fraction of the score are not worth a warning.
const NOTABLE: f64 = 0.1;

/// For one fork, or for all of them.
pub fn run_findings(benchmark: &Benchmark, report: Option<usize>) -> Vec<Finding> {
    let setup = &benchmark.setup;
    let mut findings = Vec::new();
    if let Some(build) = ["fastdebug", "slowdebug"]
        .into_iter()
        .find(|build| setup.vm_version.iter().chain(&setup.vm_invoker).any(|text| scan::find(text, build).is_some()))
    {
        let detail =
            format!("A {build} build adds checks to the runtime and to generated code. Measure on a release build.");
        findings.push(Finding::warning("debug_jvm", 60.0, "This ran on a debug JVM".to_owned(), detail).run(rerun(
            benchmark,
            "-f 1 -jvm /path/to/release-jdk/bin/java",
            "",
        )));
    }
    let Some(score) = benchmark.score.as_ref().filter(|score| score.value > 0.0) else { return findings };
    let own_fork = report.filter(|_| benchmark.forks.len() == benchmark.reports.len());
    let mut forks = benchmark.forks.iter().enumerate().filter(|(at, _)| own_fork.is_none_or(|own| own == *at));
    findings.extend(
        forks
            .find_map(|(_, fork)| shift(fork, &score.unit))
            .map(|finding| finding.run(rerun(benchmark, "-f 3 -wi 20", ""))),
    );
    if let Some(error) = score.error.filter(|error| *error > NOTABLE * score.value) {
        let measured: usize = benchmark.forks.iter().map(|fork| fork.iterations.len()).sum();
        let why = if (1..5).contains(&measured) {
            format!("With {measured} iterations, JMH's 99.9% interval is always wide.")
        } else {
            "The iterations disagree.".to_owned()
        };
        let title = format!("The error is {} of the score", percent(100.0 * error / score.value));
        findings.push(
            Finding::warning("wide_error", 15.0, title, format!("{why} Do not rely on small differences.")).run(rerun(
                benchmark,
                "-f 3 -i 10",
                "",
            )),
        );
    }
    let means = || benchmark.forks.iter().filter(|fork| fork.iterations.len() >= 3).filter_map(Fork::mean);
    let (low, high) = (means().fold(f64::MAX, f64::min), means().fold(0.0, f64::max));
    if high > low * (1.0 + NOTABLE) {
        let detail = format!(
            "Their means range from {} to {} {}. They may have compiled the code differently; compare them.",
            significant(low, 3),
            significant(high, 3),
            score.unit
        );
        findings.push(Finding::warning("fork_variance", 20.0, "The forks disagree".to_owned(), detail));
    }
    findings
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

/// A step between two steady levels. Getting faster during warm-up is what warm-up is for, and is not one.
fn shift(fork: &Fork, unit: &str) -> Option<Finding> {
    const STEADY: usize = 3;
    const LOOK: usize = 8;
    const LARGE: f64 = 0.5;
    let series: Vec<_> = fork.warmup.iter().chain(&fork.iterations).collect();
    let values: Vec<f64> = series.iter().map(|iteration| iteration.value).collect();
    let range =
        |values: &[f64]| (values.iter().copied().fold(f64::MAX, f64::min), values.iter().copied().fold(0.0, f64::max));
    (2..=values.len().saturating_sub(STEADY)).find_map(|at| {
        // The first iteration is usually slow, and is left out. A short first level needs it, and a large slowdown.
        let is_early = at <= STEADY;
        let first = if is_early { 0 } else { at.saturating_sub(LOOK).max(1) };
        let (before, after) = (&values[first..at], &values[at..values.len().min(at + LOOK)]);
        let ((low, high), (next_low, next_high)) = (range(before), range(after));
        let gap = (next_low - high).max(low - next_high);
        let is_slower = (next_low > high) != unit.starts_with("ops/");
        let in_warmup = at < fork.warmup.len();
        if gap <= (high - low).max(next_high - next_low)
            || gap < NOTABLE * low
            || (at <= fork.warmup.len() && !is_slower)
            || (is_early && (!is_slower || gap < LARGE * low.min(next_low)))
        {
            return None;
        }
        let level = values[at..]
            .iter()
            .take_while(|value| (next_low - gap / 2.0..=next_high + gap / 2.0).contains(value))
            .count();
        let (from, to) = (significant(median(before), 3), significant(median(&values[at..at + level.max(1)]), 3));
        let title = format!(
            "The score shifted from about {from} to {to} {unit} at {}iteration {}",
            if in_warmup { "warm-up " } else { "" },
            series[at].number
        );
        let detail = if at <= fork.warmup.len() {
            "The result and the profile are of the slower state. A recompilation or the machine may be the cause."
        } else {
            "The result and the profile mix both states. A recompilation or the machine may be the cause."
        };
        Some(Finding::warning("score_shift", if is_early { 20.0 } else { 45.0 }, title, detail))
    })
}
