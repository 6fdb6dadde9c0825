//! Tests of the core, from text to results. They share the helpers here, and the inputs in tests/.

mod advice;
pub mod assembly;
mod causes;
mod compare;
mod damage;
mod field;
mod findings;
mod fuzz;
mod idioms;
mod layers;
mod listings;
mod loops;
pub mod reading;
mod session;
mod sharing;
pub mod side_files;
mod unwinding;

use crate::explain::{Analysis, OwnCode, Run};
use crate::link::Profile;
use crate::model::{Benchmark, Log};

/// A file below tests/logs, `cases/…` below tests/, or `demo`.
pub fn bytes(name: &str) -> Vec<u8> {
    let path = match name {
        "demo" => "tests/logs/demo.log".to_owned(),
        _ if name.starts_with("cases/") => format!("tests/{name}"),
        _ => format!("tests/logs/{name}"),
    };
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

/// The first fork of the first benchmark whose title holds `title`.
pub fn analyse_in(log: &Log, title: &str) -> Analysis {
    analyse_fork(reading::profile_of(log, title), reading::benchmark(log, title))
}

/// `profile` is of the benchmark's first fork.
pub fn analyse_fork(profile: Profile, benchmark: &Benchmark) -> Analysis {
    let own = OwnCode::new(benchmark.name.as_deref(), &[], Default::default());
    Analysis::new(profile, Some(Run { benchmark: benchmark.clone(), fork: 0 }), own)
}

/// The first profile of a log's text.
pub fn analyse(log: impl AsRef<[u8]>) -> Analysis {
    analyse_in(&reading::log(log), "")
}

/// `name` is as for [`bytes`].
pub fn analyse_benchmark(name: &str, title: &str) -> Analysis {
    analyse_in(&reading::log(bytes(name)), title)
}

/// Runs the property tests with a fixed seed.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20_261_225);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
