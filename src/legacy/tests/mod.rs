//! Tests of the core, from text to results. They share the helpers here, and the logs in tests/logs.

mod compare;
mod damage;
mod findings;
mod fuzz;
mod idioms;
mod listings;
mod loops;
mod reading;
mod sharing;
mod summaries;

use crate::export::Json;
use crate::legacy::analysis::Study;
use crate::legacy::input::CLI_LIMIT;
use crate::workspace::{Document, Opened, Place, Workspace};
use serde_json::Value;
use std::rc::Rc;

/// A file below tests/logs, or `demo`.
fn bytes(name: &str) -> Vec<u8> {
    let path = if name == "demo" { "www/demo.log".to_owned() } else { format!("tests/logs/{name}") };
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Workspace {
    Workspace::new(vec![Rc::new(Document::read("log", bytes.as_ref(), CLI_LIMIT).unwrap())])
}

fn open(names: &[&str]) -> Workspace {
    let document =
        |name: &&str| Rc::new(Document::read(name.rsplit('/').next().unwrap(), &bytes(name), CLI_LIMIT).unwrap());
    Workspace::new(names.iter().map(document).collect())
}

fn json(workspace: &Workspace) -> Value {
    serde_json::to_value(Json { workspace, log: 0 }).unwrap()
}

/// The first benchmark of the first log whose title holds `title`.
fn benchmark(workspace: &Workspace, title: &str) -> Rc<Opened> {
    let benchmarks = &workspace.documents[0].log.benchmarks;
    workspace.open(Place::new(0, benchmarks.iter().position(|benchmark| benchmark.title().contains(title)).unwrap()))
}

fn study(opened: &Opened) -> &Study {
    opened.study.as_ref().unwrap()
}

/// The last four digits of a row's address.
fn at(study: &Study, row: usize) -> String {
    format!("{:04x}", study.profile.code[row].address & 0xffff)
}

/// Assembles a fragment. Each line is one instruction, four bytes after the last, and `@N` is the address of line N.
fn fragment(code: &str) -> String {
    let address = |line: usize| format!("{:#018x}", 0x7f00_0000_0000 + 4 * line);
    let line = |(number, line): (usize, &str)| {
        let word =
            |word: &str| word.strip_prefix('@').and_then(|line| line.parse().ok()).map_or(word.to_owned(), address);
        format!("   1.00%  {}:  {}\n", address(number), line.split_whitespace().map(word).collect::<Vec<_>>().join(" "))
    };
    code.trim().lines().enumerate().map(line).collect()
}

/// Runs the property tests with a fixed seed.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20_261_225);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
