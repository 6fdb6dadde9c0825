//! The kinds of cause. Their spellings in JSON are released.

use crate::explain::counters::Counter;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    DependencyChain,
    MemoryLatency,
    BranchMisprediction,
    /// The other side of a comparison has vectors, or the Vector API runs its fallback.
    NotVectorised,
    Division,
    RangeChecks,
    TypeChecks,
    SupertypeScan,
    Spills,
    CallOverhead,
    Recursion,
    MegamorphicCall,
    NonConstantHandle,
    Allocation,
    Boxing,
    Zeroing,
    Copying,
    GcBarriers,
    Gc,
    Locking,
    Atomics,
    Exceptions,
    LibraryCall,
    NotCompiled,
    FalseSharing,
    Waiting,
    /// These three have no line in the ledger.
    OptimisedAway,
    Unsteady,
    CostlyCall,
    /// Only in a comparison.
    MoreWork,
    /// JMH's loop, its call of the benchmark, and its `Blackhole`.
    Harness,
    /// The compilers, the printing of the assembly, and page faults in a fresh heap.
    OtherThreads,
    /// Listed code that no rule explains.
    Work,
    /// It has no listing, and no name that tells.
    Unknown,
}

/// What the rules need to know of a kind.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// It would settle a likely cause.
    pub counter: Option<Counter>,
    /// Sound code has some of it too, so it gets a remedy only where it holds much of the time.
    pub is_usual: bool,
    /// Its remedy is about how a library is used, and so holds for time inside one.
    pub is_about_use: bool,
    /// Its instructions run beside the others, and collect samples whatever the code waits for.
    pub is_cheap: bool,
    /// A box has to be stored with a barrier and collected, and a call that is looked up cannot be inlined.
    pub comes_with: &'static [CauseKind],
    /// Kinds that can take one another's place.
    pub family: &'static [CauseKind],
    /// JVM options that turn off the optimisation that removes it.
    pub brought_by: &'static [&'static str],
}

impl CauseKind {
    /// The others stand only in the ledger.
    pub fn is_cause(self) -> bool {
        !matches!(self, Self::Harness | Self::OtherThreads | Self::Work | Self::Unknown)
    }

    pub fn traits(self) -> Traits {
        use CauseKind::*;
        let plain = Traits::default();
        let usual = Traits { is_usual: true, ..plain };
        let cheap = Traits { is_cheap: true, ..usual };
        let of_use = Traits { is_about_use: true, ..plain };
        let call =
            Traits { family: &[CallOverhead, Recursion, MegamorphicCall], brought_by: &["-XX:-Inline"], ..plain };
        match self {
            MemoryLatency => Traits { counter: Some(Counter::CacheMisses), ..usual },
            BranchMisprediction => Traits { counter: Some(Counter::BranchMisses), ..usual },
            NotVectorised => Traits { brought_by: &["-XX:-UseSuperWord"], ..of_use },
            RangeChecks => Traits { brought_by: &["-XX:-RangeCheckElimination"], ..cheap },
            TypeChecks | Spills => cheap,
            CallOverhead | Recursion => call,
            MegamorphicCall => Traits { comes_with: &[CallOverhead], brought_by: &[], ..call },
            Allocation => Traits {
                comes_with: &[Gc],
                family: &[Allocation, Boxing],
                brought_by: &["-XX:-DoEscapeAnalysis", "-XX:-EliminateAllocations"],
                ..usual
            },
            Boxing => Traits {
                comes_with: &[GcBarriers, Gc],
                family: &[Allocation, Boxing],
                brought_by: &["-XX:-DoEscapeAnalysis", "-XX:-EliminateAllocations", "-XX:-EliminateAutoBox"],
                ..of_use
            },
            Copying | GcBarriers => usual,
            Locking => Traits {
                family: &[Locking, Atomics],
                brought_by: &["-XX:-DoEscapeAnalysis", "-XX:-EliminateLocks"],
                ..of_use
            },
            Atomics => Traits { family: &[Locking, Atomics], ..plain },
            Exceptions => Traits { brought_by: &["-XX:-OmitStackTraceInFastThrow"], ..of_use },
            NotCompiled => Traits {
                brought_by: &[
                    "-Xint",
                    "-XX:TieredStopAtLevel=0",
                    "-XX:TieredStopAtLevel=1",
                    "-XX:TieredStopAtLevel=2",
                    "-XX:TieredStopAtLevel=3",
                ],
                ..of_use
            },
            NonConstantHandle | Gc => of_use,
            _ => plain,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// Samples of time alone cannot prove it.
    Likely,
    /// It stands in the code.
    Seen,
    /// A counter confirms it.
    Measured,
}
