//! Runs, dialects and dead ends. The helpers here read logs for the tests of other layers too.

mod dead_ends;
mod excerpts;
pub mod model;
mod runs;

use crate::formats::{self, Source};
use crate::input::CLI_LIMIT;
use crate::link::{self, Profile};
use crate::model::{Benchmark, Log};

pub fn source(bytes: impl AsRef<[u8]>) -> Source {
    formats::read_bytes("log", bytes.as_ref(), CLI_LIMIT).unwrap()
}

pub fn log(bytes: impl AsRef<[u8]>) -> Log {
    let Source::Log(log) = source(bytes) else { panic!("this is no log") };
    log
}

/// The first whose title holds `title`.
pub fn benchmark<'a>(log: &'a Log, title: &str) -> &'a Benchmark {
    log.benchmarks.iter().find(|benchmark| benchmark.title().contains(title)).unwrap_or_else(|| panic!("no {title}"))
}

/// The first report of the first benchmark whose title holds `title`.
pub fn profile_of(log: &Log, title: &str) -> Profile {
    link::join(log, &benchmark(log, title).reports[0], &[])
}

/// The first report of a log, or a saved log by itself.
pub fn profile(bytes: impl AsRef<[u8]>) -> Profile {
    match source(bytes) {
        Source::SavedLog(saved) => link::saved_log_alone(&saved),
        Source::Log(log) => {
            link::join(&log, log.benchmarks.iter().flat_map(|benchmark| &benchmark.reports).next().unwrap(), &[])
        }
        _ => panic!("this has no profile"),
    }
}
