//! Time per operation, the one unit in which two runs can be compared.

use crate::model::Benchmark;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub nanos: f64,
}

impl Timing {
    /// The time of one operation in one fork. For throughput it is threads / score.
    pub fn of(_benchmark: &Benchmark, _fork: usize) -> Option<Self> {
        None
    }
}
