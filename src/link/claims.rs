//! Whether a side file that does not match a report was meant for it. Another benchmark's file is no fault.

use super::{SideFile, belongs};
use crate::formats::{SavedLog, Source};
use crate::model::{Benchmark, Log, Mode, Report, class_and_method, is_harness};

pub fn is_meant_for(log: &Log, report: &Report, file: SideFile) -> bool {
    let has_report = |benchmark: &&Benchmark| benchmark.reports.iter().any(|own| std::ptr::eq(own, report));
    let named = match file.source {
        Source::SavedLog(_) => &report.saved_log,
        _ => &report.saved_samples,
    };
    let name = stem(file.name);
    let has_jmhs_name = Mode::ALL.iter().any(|mode| name.contains(mode.name()));
    if has_jmhs_name {
        let is_own = match named {
            Some(path) => name
                .strip_prefix(stem(path))
                .is_some_and(|rest| !rest.starts_with(|next: char| next == '-' || next.is_alphanumeric())),
            None => false,
        };
        if !is_own {
            return false;
        }
    }
    let Some(benchmark) = log.benchmarks.iter().find(has_report) else { return true };
    let mut rivals: Vec<&Benchmark> = vec![benchmark];
    if !has_jmhs_name {
        let is_own = match file.source {
            Source::SavedLog(saved) => has_compiled(saved, benchmark) != Some(false),
            _ => log.benchmarks.iter().all(|other| other.name == benchmark.name),
        };
        if !is_own {
            return false;
        }
        rivals = log.benchmarks.iter().filter(|other| other.name == benchmark.name).take(MOST_RIVALS).collect();
    }
    // A later fork overwrites the file of an earlier one.
    !rivals
        .iter()
        .flat_map(|rival| &rival.reports)
        .any(|other| !std::ptr::eq(other, report) && belongs(log, other, file.source))
}

/// Each of a benchmark's variants asks about the others, so their number is bounded.
const MOST_RIVALS: usize = 32;

/// A file's name without its folders and endings.
fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = name.strip_suffix(".gz").unwrap_or(name);
    name.strip_suffix(".log").or(name.strip_suffix(".perf")).unwrap_or(name)
}

/// A JVM compiles the loop that JMH generated for its benchmark, such as `Sum_ints_jmhTest::ints_avgt_jmhStub`.
/// `None` where nothing tells.
pub fn has_compiled(saved: &SavedLog, benchmark: &Benchmark) -> Option<bool> {
    let generated = format!("{}_jmhTest::", class_and_method(benchmark.name.as_ref()?).replace('.', "_"));
    let mut loops = saved.printout.blobs.iter().map(|blob| &blob.owner.name).filter(|name| is_harness(name)).peekable();
    loops.peek()?;
    Some(loops.any(|name| name.contains(&generated)))
}
