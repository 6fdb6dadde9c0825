//! What the tests of the rules share.

use crate::explain::{Analysis, Compiled, OwnCode, Run};
use crate::formats::{self, Source};
use crate::input::CLI_LIMIT;
use crate::link;
use crate::model::CompilationId;
use crate::tests::assembly::Assembly;
use crate::words::idioms::caption;

/// Expects the caption that stands beside each instruction, and none elsewhere.
#[track_caller]
pub fn check(source: &str) {
    check_log("", source);
}

#[track_caller]
pub fn check_with(vm_options: &str, source: &str) {
    check_log(&format!("# VM options: {vm_options}\n"), source);
}

#[track_caller]
fn check_log(header: &str, source: &str) {
    let assembly = Assembly::new(source);
    let analysis = analyse(format!("{header}{}", assembly.log).as_bytes(), "");
    assembly.assert(captions(hottest(&analysis)));
}

/// The first fork of the first benchmark whose title holds `title`.
pub fn analyse(bytes: &[u8], title: &str) -> Analysis {
    let Ok(Source::Log(log)) = formats::read_bytes("log", bytes, CLI_LIMIT) else { panic!("this is no log") };
    let benchmark = log.benchmarks.iter().find(|benchmark| benchmark.title().contains(title)).unwrap().clone();
    let own = OwnCode::new(benchmark.name.as_deref(), &[], Default::default());
    Analysis::new(link::join(&log, &benchmark.reports[0], &[]), Some(Run { benchmark, fork: 0 }), own)
}

pub fn hottest(analysis: &Analysis) -> Compiled<'_> {
    analysis.compiled(CompilationId::new(0))
}

/// One for each instruction.
pub fn captions(compiled: Compiled) -> Vec<String> {
    compiled.code.ids().map(|inst| compiled.idioms.of(inst).map(caption).unwrap_or_default()).collect()
}
