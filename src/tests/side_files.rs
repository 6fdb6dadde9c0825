//! Exact samples and the compiler's decisions, from the trimmed side files in tests/logs/library.

use super::bytes;
use super::reading::{benchmark, log, source};
use crate::explain::{Analysis, Run};
use crate::formats::Source;
use crate::link::{self, Profile, SideFile};
use crate::model::Log;

pub const STOCK: &str = "library/jdk25-stock.log.gz";
pub const HSDIS: &str = "library/jdk25-hsdis.log.gz";

/// The side files that a benchmark's report names, as far as the tests have them.
pub fn named_files(log: &Log, title: &str) -> Vec<(String, Source)> {
    let report = &benchmark(log, title).reports[0];
    let paths = report.saved_log.iter().chain(&report.saved_samples).map(|path| format!("library/{path}.gz"));
    let is_there =
        |path: &String| std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/logs").join(path).exists();
    paths.filter(is_there).map(|path| (path.clone(), source(bytes(&path)))).collect()
}

pub fn join(log: &Log, title: &str, files: &[(String, Source)]) -> Profile {
    let files: Vec<SideFile> = files.iter().map(|(name, source)| SideFile { name, source }).collect();
    link::join(log, &benchmark(log, title).reports[0], &files)
}

/// A benchmark of [`STOCK`] or [`HSDIS`], with its side files.
pub fn analyse_with_side_files(name: &str, title: &str) -> Analysis {
    let log = log(bytes(name));
    let run = Run { benchmark: benchmark(&log, title).clone(), fork: 0 };
    Analysis::new(join(&log, title, &named_files(&log, title)), Some(run))
}
