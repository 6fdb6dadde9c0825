//! What other profilers measured in the same run, per operation.

use crate::model::Benchmark;

/// No object is smaller, with compact headers. JMH's own threads allocate a little, and a slow operation's share of that can
/// exceed one byte.
pub const SMALLEST_OBJECT: f64 = 8.0;

fn secondary(benchmark: &Benchmark, labels: &[&str]) -> Option<f64> {
    // perf adds modifiers, as in `cycles:u`.
    let is_wanted = |label: &str| labels.contains(&label.split(':').next().unwrap_or(label));
    let result = benchmark.secondary.iter().find(|result| is_wanted(&result.label))?;
    Some(result.score.as_ref()?.value)
}

/// From `-prof gc`, however few.
pub fn bytes_per_operation(benchmark: &Benchmark) -> Option<&crate::model::Score> {
    benchmark.secondary.iter().find(|result| result.label == "gc.alloc.rate.norm")?.score.as_ref()
}

/// From `-prof gc`, if an operation allocates an object or more.
pub fn allocated_bytes(benchmark: &Benchmark) -> Option<f64> {
    bytes_per_operation(benchmark).map(|score| score.value).filter(|&bytes| bytes.round() >= SMALLEST_OBJECT)
}

/// The same, where that is 100 MB a second or more, which keeps a collector busy.
pub fn large_allocation(benchmark: &Benchmark) -> Option<f64> {
    let nanos = super::Timing::of_score(benchmark.score.as_ref()?, benchmark)?.nanos;
    allocated_bytes(benchmark).filter(|bytes| bytes / nanos >= 0.1)
}

/// What `-prof perfnorm` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    BranchMisses,
    CacheMisses,
}

impl Counter {
    pub fn per_operation(self, benchmark: &Benchmark) -> Option<f64> {
        match self {
            Self::BranchMisses => secondary(benchmark, &["branch-misses"]),
            Self::CacheMisses => secondary(benchmark, &["L1-dcache-load-misses"]),
        }
    }

    /// The least and the most cycles that one miss can cost. A load that misses the first cache can miss them all.
    fn penalty(self) -> (f64, f64) {
        match self {
            Self::BranchMisses => (15.0, 40.0),
            Self::CacheMisses => (12.0, 400.0),
        }
    }

    /// The least and the most that the misses explain of an operation's cycles, as fractions.
    pub fn explains(self, benchmark: &Benchmark) -> Option<(f64, f64)> {
        let misses_per_cycle =
            self.per_operation(benchmark)? / secondary(benchmark, &["cycles"]).filter(|&cycles| cycles > 0.0)?;
        let (least, most) = self.penalty();
        Some((misses_per_cycle * least, misses_per_cycle * most))
    }
}
