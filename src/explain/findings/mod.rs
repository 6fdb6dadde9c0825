//! Warnings: reasons to distrust a run. `words::findings` says them.

mod recompiled;
mod run;
mod scopes;
mod shares;

pub use recompiled::Recompiled;
pub use run::{RunWarning, Shift, run_warnings};
pub use shares::{Slow, Unlisted, UnlistedRest};

use super::ledger::CauseKind;
use super::rerun::{self, Change};
use super::{Analysis, Shortfall};
use crate::model::{Benchmark, InstRef, Share, Tier};

#[derive(Clone, Debug)]
pub struct Finding {
    pub fact: Fact,
    /// The instructions that show it, by address.
    pub insts: Vec<InstRef>,
}

#[derive(Clone, Debug)]
pub enum Fact {
    /// Java code that the optimising compiler has not compiled.
    SlowTier {
        tier: Tier,
        share: Share,
        why: Slow,
    },
    GcShare(Share),
    /// `page_faults` is the part that goes into touching a fresh heap. `is_pretouched` says that the run had done so beforehand.
    KernelShare {
        share: Share,
        page_faults: Share,
        is_pretouched: bool,
    },
    Recompiled(Recompiled),
    FewSamples(u64),
    Shortfall(Shortfall),
    Unlisted(Unlisted),
    DoubtfulScopes {
        wrong: usize,
        judged: usize,
    },
    Run(RunWarning),
}

impl Fact {
    /// The run that would tell more.
    pub fn rerun(&self, benchmark: &Benchmark) -> Option<Change> {
        match self {
            Self::SlowTier { why: Slow::NotYetCompiled, .. } | Self::Recompiled(_) => Some(Change::LongerWarmup),
            Self::GcShare(_) if !rerun::counts_allocations(benchmark) => Some(Change::Allocations),
            Self::KernelShare { is_pretouched: false, .. } => Some(Change::VmOptions(pretouch(benchmark))),
            Self::FewSamples(_) => Some(Change::LongerMeasurement),
            Self::Unlisted(unlisted) => unlisted.rerun(),
            Self::Run(warning) => warning.rerun(),
            _ => None,
        }
    }
}

/// The options that touch the heap before the benchmark starts.
pub fn pretouch(benchmark: &Benchmark) -> &'static str {
    let sets_heap = benchmark.setup.options().any(|option| option.starts_with("-Xmx") || option.starts_with("-mx"));
    if sets_heap { "-XX:+AlwaysPreTouch" } else { "-Xms4g -Xmx4g -XX:+AlwaysPreTouch" }
}

impl From<Fact> for Finding {
    fn from(fact: Fact) -> Self {
        Self { fact, insts: Vec::new() }
    }
}

/// Those on the samples come first, then those on the score.
pub(super) fn find(analysis: &Analysis) -> Vec<Finding> {
    let mut findings: Vec<Finding> = shares::find(analysis).into_iter().map(Finding::from).collect();
    findings.extend(recompiled::find(analysis));
    let warnings = analysis.run.iter().flat_map(|run| run_warnings(&run.benchmark, Some(run.fork)));
    findings.extend(warnings.map(|warning| Finding::from(Fact::Run(warning))));
    findings.extend(scopes::doubtful(analysis));
    // The verdict says these itself.
    let first = analysis.causes().first().map(|cause| cause.kind);
    findings.retain(|finding| match finding.fact {
        Fact::Run(RunWarning::Drift(_) | RunWarning::WideError { .. }) => first != Some(CauseKind::Unsteady),
        Fact::Shortfall(_) | Fact::FewSamples(_) | Fact::KernelShare { .. } | Fact::Unlisted(_) => {
            first != Some(CauseKind::Waiting)
        }
        Fact::SlowTier { .. } => first != Some(CauseKind::NotCompiled),
        _ => true,
    });
    for finding in &mut findings {
        finding.insts.sort_by_cached_key(|&inst| (analysis.address(inst), inst));
    }
    findings
}
