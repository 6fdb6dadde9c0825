//! Findings and warnings, in words.

mod code;
mod loops;
mod run;
mod tables;

pub use code::wait;
pub use tables::ledger;

use super::rerun::suggest;
use crate::explain::Analysis;
use crate::explain::findings::{Fact, Finding, RunWarning, run_warnings};
use crate::model::{Benchmark, InstRef};

/// Introduces the command of a verdict.
pub const TO_TELL_MORE: &str = "This run would tell more:";

/// A finding, worded.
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
    /// A reason to distrust the run, as opposed to a fact about the code.
    pub is_warning: bool,
}

impl Remark {
    fn new(kind: &'static str, title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { kind, title: title.into(), detail: detail.into(), insts: Vec::new(), command: None, is_warning: false }
    }

    pub fn message(&self) -> String {
        format!("{}. {}", self.title, self.detail).trim_end().to_owned()
    }
}

/// What a reader needs beside the causes.
pub fn of_profile(analysis: &Analysis) -> Vec<Remark> {
    analysis
        .findings()
        .iter()
        .filter(|finding| !finding.is_redundant)
        .map(|finding| worded(analysis, finding))
        .collect()
}

/// With those that repeat a cause.
pub fn all_of_profile(analysis: &Analysis) -> Vec<Remark> {
    analysis.findings().iter().map(|finding| worded(analysis, finding)).collect()
}

fn worded(analysis: &Analysis, finding: &Finding) -> Remark {
    let mut remark = remark(analysis, &finding.fact);
    let command = analysis.run.as_ref().and_then(|run| {
        Some(suggest(&run.benchmark, run.fork, &finding.fact.rerun(&run.benchmark)?, &mut remark.detail))
    });
    Remark { insts: finding.insts.clone(), command, is_warning: finding.fact.is_warning(), ..remark }
}

/// The warnings of a benchmark that has no profile.
pub fn of_run(benchmark: &Benchmark) -> Vec<Remark> {
    let worded = |warning: RunWarning| {
        let mut remark = run::warning(Some(benchmark), &warning);
        let command = warning.rerun().map(|change| suggest(benchmark, 0, &change, &mut remark.detail));
        Remark { command, is_warning: true, ..remark }
    };
    run_warnings(benchmark, None).into_iter().map(worded).collect()
}

fn remark(analysis: &Analysis, fact: &Fact) -> Remark {
    match fact {
        Fact::HotLoop(hot) => loops::hot_loop(analysis.explained_loop(hot.id), hot),
        Fact::Checks { id, kind } => loops::checks(analysis.explained_loop(*id), *kind),
        Fact::CarriedChain { id, chain, follows_pointers, share } => {
            loops::chain(analysis.compiled(id.compilation), chain, *follows_pointers, *share)
        }
        Fact::Branches { id, live } => loops::branches(analysis.explained_loop(*id), *live),
        Fact::ParkedRegister { first_move } => {
            loops::parked_register(analysis.compiled(first_move.compilation), first_move.inst)
        }
        Fact::Spills { id, on_stack, parked } => loops::spills(analysis.explained_loop(*id), *on_stack, *parked),
        Fact::HotMethod { id, share } => code::hot_method(analysis.compiled(*id), *share),
        Fact::MegamorphicCall { dispatch, share } => code::megamorphic_call(*dispatch, *share),
        Fact::HotSpot(spot) => code::hot_spot(analysis.compiled(spot.inst.compilation), spot),
        Fact::Allocation { objects, sites } => code::allocation(analysis, objects, *sites),
        Fact::NoAllocation => Remark::new("no_allocation", "There is no allocation in the listed code", ""),
        Fact::GcBarriers { barriers, share } => code::barriers(analysis, barriers, *share),
        Fact::DoubtfulScopes { wrong, judged } => code::doubtful_scopes(*wrong, *judged),
        Fact::JvmShare { share, hottest } => tables::jvm(&analysis.profile.scale, *share, hottest),
        Fact::SlowTier { tier, share, why } => tables::slow_tier(*tier, *share, why),
        Fact::GcShare(share) => tables::collector(analysis, *share),
        Fact::KernelShare { share, is_pretouched } => tables::kernel(*share, *is_pretouched),
        Fact::Recompiled(recompiled) => loops::recompiled(analysis.explained_loop(recompiled.id), recompiled),
        Fact::Shortfall(shortfall) => tables::shortfall(*shortfall),
        Fact::FewSamples(samples) => tables::few_samples(*samples),
        Fact::Unlisted(unlisted) => tables::unlisted(&analysis.profile.scale, unlisted),
        Fact::Run(warning) => run::warning(analysis.benchmark(), warning),
    }
}
