//! A short, ranked list of what an expert would point at. `words::findings` says them.

mod hot_code;
mod hot_loop;
mod hot_method;
mod position;
mod recompiled;
mod redundancy;
mod run;
mod scopes;
mod shares;
mod skid;

pub use hot_code::{HotSpot, Landing};
pub use hot_loop::{HotLoop, Overhead};
pub use hot_method::Dispatch;
pub use position::LoopPosition;
pub use recompiled::Recompiled;
pub use run::{RunWarning, Shift, run_warnings};
pub use shares::{Slow, Unlisted, UnlistedRest};
pub use skid::{Skid, Wait};

use super::idioms::{IdiomId, IdiomKind, NewObject};

use super::rerun::{self, Change};
use super::{Analysis, Compiled, Shortfall};
use crate::flow::Chain;
use crate::model::{Benchmark, CompilationId, InstId, InstRef, LoopRef, Share, TableRow, Tier};

/// A reader takes in about this many. Warnings come on top.
const MOST_INSIGHTS: usize = 7;

#[derive(Clone, Debug)]
pub struct Finding {
    pub fact: Fact,
    /// The instructions that show it, by address.
    pub insts: Vec<InstRef>,
    /// It only repeats a cause, or guesses where a cause is known.
    pub is_redundant: bool,
    /// About how many percent of the samples it concerns.
    weight: f64,
}

#[derive(Clone, Debug)]
pub enum Fact {
    HotLoop(HotLoop),
    /// The range checks or the type checks in a loop.
    Checks {
        id: LoopRef,
        kind: IdiomKind,
    },
    /// A loop's longest chain, and the samples on it.
    CarriedChain {
        id: LoopRef,
        chain: Chain,
        follows_pointers: bool,
        share: Option<Share>,
    },
    /// `live` of a loop's inner branches have well sampled conditional code.
    Branches {
        id: LoopRef,
        live: usize,
    },
    /// A loop moves one general register into a vector register, and back.
    ParkedRegister {
        first_move: InstRef,
    },
    Spills {
        id: LoopRef,
        on_stack: usize,
        parked: usize,
    },
    /// A hot compilation without a hot loop.
    HotMethod {
        id: CompilationId,
        share: Share,
    },
    MegamorphicCall {
        dispatch: Dispatch,
        share: Share,
    },
    HotSpot(HotSpot),
    /// `objects` has each kind once.
    Allocation {
        objects: Vec<NewObject>,
        sites: usize,
    },
    NoAllocation,
    GcBarriers {
        barriers: Vec<(CompilationId, IdiomId)>,
        share: Share,
    },
    JvmShare {
        share: Share,
        hottest: TableRow,
    },
    /// Java code that the optimising compiler has not compiled.
    SlowTier {
        tier: Tier,
        share: Share,
        why: Slow,
    },
    GcShare(Share),
    /// `is_pretouched` says that the run had touched its heap beforehand.
    KernelShare {
        share: Share,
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
    /// A reason to distrust the run, as opposed to a fact about the code.
    pub fn is_warning(&self) -> bool {
        match self {
            Self::SlowTier { why, .. } => *why != Slow::FinalC1,
            Self::GcShare(_)
            | Self::KernelShare { .. }
            | Self::Recompiled(_)
            | Self::FewSamples(_)
            | Self::Shortfall(_)
            | Self::Unlisted(_)
            | Self::DoubtfulScopes { .. }
            | Self::Run(_) => true,
            _ => false,
        }
    }

    /// The run that would tell more.
    pub fn rerun(&self, benchmark: &Benchmark) -> Option<Change> {
        let sets_heap = benchmark.setup.options().any(|option| option.starts_with("-Xmx") || option.starts_with("-mx"));
        match self {
            Self::Branches { .. } if rerun::has_counters(benchmark) => Some(Change::Counters),
            Self::SlowTier { why: Slow::NotYetCompiled, .. } | Self::Recompiled(_) => Some(Change::LongerWarmup),
            Self::GcShare(_) if !rerun::counts_allocations(benchmark) => Some(Change::Allocations),
            Self::KernelShare { is_pretouched: false, .. } if sets_heap => {
                Some(Change::VmOptions("-XX:+AlwaysPreTouch"))
            }
            Self::KernelShare { is_pretouched: false, .. } => {
                Some(Change::VmOptions("-Xms4g -Xmx4g -XX:+AlwaysPreTouch"))
            }
            Self::FewSamples(_) => Some(Change::LongerMeasurement),
            Self::Unlisted(unlisted) => unlisted.rerun(),
            Self::Run(warning) => warning.rerun(),
            _ => None,
        }
    }
}

impl Finding {
    fn new(fact: Fact, weight: f64) -> Self {
        Self { fact, insts: Vec::new(), is_redundant: false, weight }
    }

    fn shown_by(mut self, compiled: Compiled, insts: impl IntoIterator<Item = InstId>) -> Self {
        self.insts.extend(insts.into_iter().map(|inst| compiled.reference(inst)));
        self
    }
}

pub(super) fn find(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = hot_loop::find(analysis);
    findings.extend(hot_method::find(analysis));
    findings.extend(hot_code::find(analysis));
    findings.extend(scopes::doubtful(analysis));
    findings.extend(shares::find(analysis));
    findings.extend(recompiled::find(analysis));
    if let Some(run) = &analysis.run {
        for warning in run_warnings(&run.benchmark, Some(run.fork)) {
            let weight = warning.weight();
            findings.push(Finding::new(Fact::Run(warning), weight));
        }
    }
    findings.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    let mut insights = 0;
    findings.retain(|finding| {
        insights += usize::from(!finding.fact.is_warning());
        finding.fact.is_warning() || insights <= MOST_INSIGHTS
    });
    for finding in &mut findings {
        finding.insts.sort_by_key(|&inst| (analysis.address(inst), inst));
        finding.insts.dedup();
        finding.is_redundant = redundancy::is_redundant(analysis, finding);
    }
    findings
}
