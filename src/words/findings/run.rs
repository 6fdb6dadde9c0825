//! Warnings about a score.

use super::Remark;
use crate::explain::findings::{RunWarning, Shift};
use crate::model::Benchmark;
use crate::words::numbers::{percent, score_value, significant};

pub(super) fn warning(benchmark: Option<&Benchmark>, warning: &RunWarning) -> Remark {
    let score = benchmark.and_then(|benchmark| benchmark.score.as_ref());
    let unit = score.map_or("", |score| &score.unit);
    match warning {
        RunWarning::DebugJvm { build } => Remark::new(
            "debug_jvm",
            "This ran on a debug JVM",
            format!("A {build} build adds checks to the runtime and to generated code. Measure on a release build."),
        ),
        RunWarning::CoarseUnit { better } => {
            let remedy = if better.is_some() { " Choose another unit with -tu." } else { "" };
            let detail = format!(
                "JMH prints three decimals, and no error below 0.001, so {} {unit} says little about the score and \
                 nothing about its noise.{remedy}",
                score.map(score_value).unwrap_or_default()
            );
            Remark::new("coarse_unit", "The unit is too coarse", detail)
        }
        RunWarning::Drift(drift) => {
            Remark::new("score_drift", "The score never settled", crate::words::causes::drifted(*drift, unit))
        }
        RunWarning::Shift(shift) => shifted(shift, unit),
        RunWarning::WideError { percent: error, few_iterations } => {
            let why = match few_iterations {
                Some(iterations) => {
                    format!("With {iterations} iterations, JMH's 99.9% interval is wide even if they nearly agree.")
                }
                None => "The iterations disagree.".to_owned(),
            };
            let title = format!("The error is {} of the score", percent(*error));
            Remark::new("wide_error", title, format!("{why} Do not rely on small differences."))
        }
        RunWarning::ForksDisagree { low, high } => {
            let detail = format!(
                "Their means range from {} to {} {unit}. They may have compiled the code differently; compare them.",
                significant(*low, 3),
                significant(*high, 3)
            );
            Remark::new("fork_variance", "The forks disagree", detail)
        }
    }
}

fn shifted(shift: &Shift, unit: &str) -> Remark {
    let title = format!(
        "The score shifted from about {} to {} {unit} at {}iteration {}",
        significant(shift.from, 3),
        significant(shift.to, 3),
        if shift.is_in_warmup { "warm-up " } else { "" },
        shift.iteration
    );
    let states = if shift.splits_measurement { "mix both states" } else { "are of the slower state" };
    let detail = format!("The result and the profile {states}. A recompilation or the machine may be the cause.");
    Remark::new("score_shift", title, detail)
}
