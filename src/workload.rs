//! The work that benches/native.rs times.

use crate::analysis::compare::{Comparison, align};
use crate::analysis::count_loops;
use crate::input::CLI_LIMIT;
use crate::parse;
use crate::workspace::{Document, Place, Workspace};
use std::rc::Rc;

/// Reads `bytes` and does one kind of work on every profile. Returns how many things that found.
///
/// - `loops` parses and finds the loops.
/// - `all` also finds loop facts, idioms and findings.
/// - `compare` does that for the first two benchmarks, compares them and aligns their code.
pub fn run(kind: &str, bytes: &[u8]) -> Result<usize, String> {
    let workspace =
        Workspace::new(vec![Rc::new(Document::read("log", bytes, CLI_LIMIT).map_err(|found| found.message)?)]);
    let log = &workspace.documents[0].log;
    match kind {
        "loops" => Ok(log
            .benchmarks
            .iter()
            .flat_map(|benchmark| &benchmark.reports)
            .map(|report| count_loops(&parse::profile(&log.text, report)))
            .sum()),
        "all" => Ok((0..log.benchmarks.len())
            .flat_map(|at| workspace.places(0, at))
            .map(|place| workspace.open(place).findings().len())
            .sum()),
        "compare" if log.benchmarks.len() >= 2 => {
            let places = [Place::new(0, 0), Place::new(0, 1)];
            let opened = places.map(|place| workspace.open(place));
            let sides = [0, 1].map(|side| workspace.side(places[side], &opened[side]));
            let (a, b) = sides[0].study.zip(sides[1].study).ok_or("a benchmark has no profile")?;
            Ok(Comparison::new(sides).summary.len() + align([(a, 0), (b, 0)]).len())
        }
        _ => Err(format!("cannot do {kind:?} on this log")),
    }
}
