//! Warnings, in words.

mod run;
mod tables;

pub use tables::ledger;

use super::rerun::suggest;
use crate::explain::Analysis;
use crate::explain::findings::{Fact, Finding, RunWarning, run_warnings};
use crate::model::{Benchmark, InstRef};

/// Introduces the command of a verdict.
pub const TO_TELL_MORE: &str = "This run would tell more:";

/// A warning, worded.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// As in the JSON.
    pub kind: &'static str,
    /// A short sentence, without its full stop.
    pub title: String,
    pub detail: String,
    /// The instructions that show it.
    pub insts: Vec<InstRef>,
    /// A better way to record the run.
    pub command: Option<String>,
}

impl Remark {
    fn new(kind: &'static str, title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { kind, title: title.into(), detail: detail.into(), insts: Vec::new(), command: None }
    }

    pub fn message(&self) -> String {
        format!("{}. {}", self.title, self.detail).trim_end().to_owned()
    }
}

pub fn of_profile(analysis: &Analysis) -> Vec<Remark> {
    analysis.findings().iter().map(|finding| worded(analysis, finding)).collect()
}

fn worded(analysis: &Analysis, finding: &Finding) -> Remark {
    let mut remark = remark(analysis, &finding.fact);
    let command = analysis.run.as_ref().and_then(|run| {
        Some(suggest(&run.benchmark, run.fork, &finding.fact.rerun(&run.benchmark)?, &mut remark.detail))
    });
    Remark { insts: finding.insts.clone(), command, ..remark }
}

/// The warnings of a benchmark that has no profile.
pub fn of_run(benchmark: &Benchmark) -> Vec<Remark> {
    let worded = |warning: RunWarning| {
        let mut remark = run::warning(Some(benchmark), &warning);
        let command = warning.rerun().map(|change| suggest(benchmark, 0, &change, &mut remark.detail));
        Remark { command, ..remark }
    };
    run_warnings(benchmark, None).into_iter().map(worded).collect()
}

fn remark(analysis: &Analysis, fact: &Fact) -> Remark {
    match fact {
        Fact::DoubtfulScopes { wrong, judged } => {
            let detail = format!(
                "{wrong} of {judged} checked scopes name a bytecode that does not fit their instructions. C2 can misplace \
                 them (JDK-8201516), so trust the instructions over the source lines and the inlined frames."
            );
            Remark::new("doubtful_debug_info", "The source positions are doubtful", detail)
        }
        Fact::SlowTier { tier, share, why } => tables::slow_tier(*tier, *share, why),
        Fact::GcShare(share) => tables::collector(analysis, *share),
        Fact::KernelShare { share, page_faults, is_pretouched } => tables::kernel(*share, *page_faults, *is_pretouched),
        Fact::Recompiled(recompiled) => {
            let position = analysis.explained_loop(recompiled.id).position();
            let place =
                position.map(|own| format!(" of {} near line {}", crate::model::short_method(own.method), own.line));
            let detail = format!(
                "The loop{} has samples in {} compilations, {} in all, so the score mixes them. Warm up for longer.",
                place.unwrap_or_default(),
                recompiled.compilations,
                super::numbers::share(recompiled.share)
            );
            Remark::new("still_compiling", "The JIT was still at work during the measurement", detail)
        }
        Fact::Shortfall(shortfall) => tables::shortfall(*shortfall),
        Fact::FewSamples(samples) => tables::few_samples(*samples),
        Fact::Unlisted(unlisted) => tables::unlisted(&analysis.profile.scale, unlisted),
        Fact::Run(warning) => run::warning(analysis.benchmark(), warning),
    }
}
