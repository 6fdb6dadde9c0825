//! The lines of the ledger.

use crate::explain::ledger::CauseKind::{self, *};

pub fn kind_name(kind: CauseKind) -> &'static str {
    spelling(kind).0
}

/// One sentence, for a tooltip.
pub fn kind_meaning(kind: CauseKind) -> &'static str {
    spelling(kind).1
}

fn spelling(kind: CauseKind) -> (&'static str, &'static str) {
    match kind {
        DependencyChain => ("dependency chain", "Instructions that each wait for the one before, from trip to trip."),
        MemoryLatency => ("memory latency", "Loads whose address follows the data."),
        BranchMisprediction => ("branch misprediction", "Branches on data that go both ways."),
        NotVectorised => ("not vectorised", "Work that is done one element at a time, and could be done in vectors."),
        Division => ("division", "Hardware divisions and square roots."),
        RangeChecks => ("range checks", "Checks of an index against its array's length."),
        TypeChecks => ("type checks", "Checks of an object's class."),
        SupertypeScan => ("supertype scan", "The search of a class's interfaces, for a cast or an instanceof."),
        Spills => ("spills", "Values that are parked because the registers ran out."),
        CallOverhead => ("call overhead", "Calls that were not inlined, with their frames and returns."),
        Recursion => ("recursion", "The calls, frames and returns of a method that calls itself."),
        MegamorphicCall => ("megamorphic calls", "Virtual calls that look their target up each time."),
        NonConstantHandle => ("non-constant handle", "A MethodHandle or VarHandle that the compiler could not fold."),
        Allocation => ("allocation", "Making new objects."),
        Boxing => ("boxing", "Making and opening boxes of primitives."),
        Zeroing => ("zeroing", "Clearing new arrays."),
        Copying => ("copying", "Copying arrays."),
        GcBarriers => ("GC barriers", "The collector's code around loads and stores of references."),
        Gc => ("garbage collection", "The collector's own threads."),
        Locking => ("locking", "Entering and leaving monitors."),
        Atomics => ("atomics", "Atomic updates and fences."),
        Exceptions => ("exceptions", "Creating, throwing and catching exceptions."),
        LibraryCall => ("library calls", "Stubs, native code, and other work in the JVM or the kernel."),
        NotCompiled => ("not compiled", "The interpreter, or C1 code."),
        FalseSharing => ("false sharing", "Stores to a cache line that another thread uses."),
        Waiting => ("waiting", "Time in which the benchmark's threads were blocked."),
        OptimisedAway => ("optimised away", "Work that the compiler removed."),
        Unsteady => ("an unsteady score", "A score that drifts through the measurement."),
        CostlyCall => ("a costly call", "One call from your code, with all that it calls."),
        MoreWork => ("more work", "Clearly more instructions per element than on the other side."),
        Harness => ("JMH", "JMH's loop, its call of the benchmark, and its Blackhole."),
        OtherThreads => {
            ("not the benchmark", "The compilers, the printing of the assembly, and page faults in a fresh heap.")
        }
        Work => ("ordinary work", "Listed code that no rule explains."),
        Unknown => ("unknown", "Code that has no listing, and no name that tells."),
    }
}
