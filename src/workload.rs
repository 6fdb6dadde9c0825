//! The work that benches/native.rs times.

use crate::legacy::analysis::compare::{Comparison, align};
use crate::legacy::analysis::count_loops;
use crate::legacy::input::CLI_LIMIT;
use crate::legacy::{parse, threads};
use crate::workspace::{Document, Opened, Place, Workspace};
use std::rc::Rc;

/// Reads a file and does one kind of work on every profile. Returns how many things that found.
///
/// - `loops` parses and finds the loops.
/// - `all` also finds loop facts, idioms and findings.
/// - `compare` does that for the first two benchmarks, compares them and aligns their code.
pub fn run(kind: &str, path: &std::path::Path) -> Result<usize, String> {
    let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
    let workspace =
        Workspace::new(vec![Rc::new(Document::stream("log", file, CLI_LIMIT).map_err(|found| found.message)?)]);
    let log = &workspace.documents[0].log;
    match kind {
        "loops" => {
            let reports = log.benchmarks.iter().flat_map(|benchmark| &benchmark.reports);
            let count = |report| count_loops(&parse::profile(&log.text, report));
            Ok(threads::stream(reports, true, count, |counts| counts.sum()))
        }
        "all" => {
            let count = |_, opened: Opened| opened.study.map_or(0, |study| study.loops.len() + study.findings.len());
            Ok(workspace.open_all(0, usize::MAX, count, |counts| counts.sum()))
        }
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
