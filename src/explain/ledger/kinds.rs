//! The kinds of cause. Their spellings in JSON are released.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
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
    /// Only in a comparison.
    MoreWork,
    /// JMH's loop, its call of the benchmark, and its `Blackhole`.
    Harness,
    /// The compilers, and the printing of the assembly.
    OtherThreads,
    /// Listed code that no rule explains.
    Work,
    /// It has no listing, and no name that tells.
    Unknown,
}

impl CauseKind {
    /// The others stand only in the ledger.
    pub fn is_cause(self) -> bool {
        !matches!(self, Self::Harness | Self::OtherThreads | Self::Work | Self::Unknown)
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
