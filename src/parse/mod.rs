//! Clean lines to the model. [`Indexer`] makes one cheap pass over a log; [`profile`] parses one report.
//!
//! Neither fails on a line it does not understand. Only text without any JMH or HotSpot output is refused.

mod address_space;
mod assemble;
mod cells;
mod columns;
mod counts;
mod hex_dump;
mod index;
mod line;
mod number;
mod owner;
mod region;
mod saved_log;
mod table;

pub use assemble::profile;
pub use index::Indexer;
pub use saved_log::{Mismatch, merge};

use crate::model::{Benchmark, Diagnostic, Log, Text};

pub fn log(text: Text) -> Result<Log, Diagnostic> {
    let mut indexer = Indexer::default();
    indexer.advance(&text, usize::MAX);
    indexer.finish(text)
}

/// The benchmarks that the start of a log holds in full, if one of them has code.
pub fn opening(start: &Text) -> Option<Log> {
    let mut log = log(start.clone()).ok()?;
    log.benchmarks.pop();
    // A single-shot score comes only with the closing table.
    let is_whole = |benchmark: &Benchmark| benchmark.score.is_some() || benchmark.failure.is_some();
    log.benchmarks.truncate(log.benchmarks.iter().take_while(|benchmark| is_whole(benchmark)).count());
    log.benchmarks.iter().any(Benchmark::has_regions).then_some(log)
}
