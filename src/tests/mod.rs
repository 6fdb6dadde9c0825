//! Tests of the core, from text to results. They share the helpers here, and the inputs in tests/.

mod advice;
pub mod assembly;
mod compare;
mod damage;
mod findings;
mod fuzz;
mod idioms;
mod listings;
mod reading;
mod session;
mod sharing;
mod side_files;

/// A file below tests/logs, `cases/…` below tests/, or `demo`.
pub fn bytes(name: &str) -> Vec<u8> {
    let path = match name {
        "demo" => "www/demo.log".to_owned(),
        _ if name.starts_with("cases/") => format!("tests/{name}"),
        _ => format!("tests/logs/{name}"),
    };
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

/// Runs the property tests with a fixed seed.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20_261_225);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
