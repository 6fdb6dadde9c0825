//! Whether a new run is worse than an old one by more than is allowed.

use super::difference::Estimate;
use super::{Ratio, Side};
use crate::explain::counters::{SMALLEST_OBJECT, bytes_per_operation};
use crate::model::Benchmark;

/// Each limit is a fraction. Without any, whatever is established to be slower has regressed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gate {
    pub time: Option<f64>,
    pub allocation: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Regression {
    Allocates,
    Slower,
    Failed,
}

pub fn has_failed(benchmark: &Benchmark) -> bool {
    benchmark.failure.is_some() || (benchmark.name.is_some() && benchmark.score.is_none())
}

impl Gate {
    pub fn is_set(self) -> bool {
        self.time.is_some() || self.allocation.is_some()
    }

    /// The old side comes first.
    pub fn judge(self, sides: [Side; 2]) -> Option<Regression> {
        let ratio = Ratio::new(sides);
        let factor = ratio.bounds().map(|[least, _]| least).or(ratio.factor());
        let limit = self.time.or((!self.is_set()).then_some(0.0));
        if has_failed(sides[1].benchmark) {
            Some(Regression::Failed)
        } else if ratio.is_established()
            && ratio.slower() == Some(1)
            && limit.is_some_and(|limit| factor > Some(1.0 + limit))
        {
            Some(Regression::Slower)
        } else {
            allocates_more(sides, self.allocation?)?.then_some(Regression::Allocates)
        }
    }
}

/// JMH's own allocations add a few bytes to a slow operation, more in one iteration than in another.
fn allocates_more(sides: [Side; 2], limit: f64) -> Option<bool> {
    let [old, new] = [bytes_per_operation(sides[0].benchmark)?, bytes_per_operation(sides[1].benchmark)?];
    let estimate = |side: usize, score: &crate::model::Score| {
        let iterations = sides[side].benchmark.forks.iter().map(|fork| fork.iterations.len()).sum();
        Estimate::of_error(score, Some(iterations), 0.0).filter(|_| score.value >= 1.0)
    };
    let bounds = estimate(1, new).zip(estimate(0, old)).and_then(|(new, old)| new.ratio_to(old, sides[1].suite));
    let is_more = (new.value - old.value).round() >= SMALLEST_OBJECT && new.value > old.value * (1.0 + limit);
    Some(is_more && bounds.is_none_or(|[least, _]| least > 1.0))
}
