//! Picks up the side files that a log names. A log can be anyone's and can name any file, so a file is used only once
//! it proves to belong to the report that names it.

use crate::export::parallel;
use crate::formats::{self, Source};
use crate::input::CLI_LIMIT;
use crate::link::{self, Profile, SideFile};
use crate::model::{Log, Report};
use crate::session::Document;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The side files of one log, which lies in `folder`, that are not among `documents` yet.
pub fn of(documents: &[Arc<Document>], log: usize, folder: &Path) -> Vec<Document> {
    let Some(log) = documents.get(log).and_then(|document| document.log()) else { return Vec::new() };
    let given = documents.iter().filter(|file| file.is_side_file());
    let given: Vec<SideFile> = given.map(|file| SideFile { name: &file.name, source: &file.source }).collect();
    let reports = log.benchmarks.iter().flat_map(|benchmark| &benchmark.reports);
    let reports: Vec<&Report> =
        reports.filter(|report| report.saved_log.is_some() || report.saved_samples.is_some()).collect();
    let of_reports = parallel::map(&reports, |report| of_report(log, report, &given, folder)).into_iter().flatten();
    of_reports.chain((0..log.benchmarks.len()).filter_map(|number| stacks_of(log, number, &given, folder))).collect()
}

/// JMH's JFR and async-profiler end their results with the paths of their files.
fn stacks_of(log: &Log, number: usize, given: &[SideFile], folder: &Path) -> Option<Document> {
    let benchmark = &log.benchmarks[number];
    let result = benchmark.secondary.iter().find(|own| own.label.ends_with("jfr") || own.label.ends_with("async"))?;
    let is_own = |name: &str, source: &Source| {
        let last_fork = benchmark.forks.len().saturating_sub(1);
        matches!(source, Source::Stacks(file) if link::stacks::is_of(&file.stacks, name, log, number, last_fork))
    };
    if given.iter().any(|file| is_own(file.name, file.source)) {
        return None;
    }
    let lines = log.text.as_str().get(result.offset as usize..benchmark.span.end as usize)?.lines().map(str::trim);
    lines.filter(|line| line.ends_with(".jfr") || file_name(line).starts_with("collapsed")).find_map(|named| {
        // All have the same name, and their folders tell whose they are.
        let name = format!("{}/{}", named.rsplit(['/', '\\']).nth(1)?, file_name(named));
        let places = [folder.join(&name)].into_iter().chain(places_to_look(named, folder)).collect();
        Some(Document::new(&name, first_that(places, |source| is_own(&name, source))?))
    })
}

/// At the path that JMH printed, from here or from the log's folder, or beside the log. Each may be gzipped.
fn places_to_look(named: &str, log_folder: &Path) -> Vec<PathBuf> {
    let mut plain = vec![log_folder.join(file_name(named))];
    // On Windows, a look at `\\host\share` would contact that host.
    if !named.chars().take(2).all(|character| matches!(character, '/' | '\\')) {
        plain.extend([log_folder.join(named), PathBuf::from(named)]);
    }
    plain.into_iter().flat_map(|path| [path.clone(), path.with_added_extension("gz")]).collect()
}

/// The log may be from another system.
fn file_name(named: &str) -> &str {
    named.rsplit(['/', '\\']).next().unwrap_or(named)
}

fn of_report(log: &Log, report: &Report, given: &[SideFile], folder: &Path) -> Vec<Document> {
    let at_hand = if given.is_empty() { Vec::new() } else { link::join(log, report, given).joined };
    let at_hand: Vec<SideFile> = at_hand.into_iter().map(|index| given[index]).collect();
    let has_saved_log = at_hand.iter().any(|file| matches!(file.source, Source::SavedLog(_)));
    let has_samples = at_hand.iter().any(|file| matches!(file.source, Source::Samples(_)));
    let mut picked: Vec<(&str, Source)> = Vec::new();
    for (named, is_given) in [(&report.saved_log, has_saved_log), (&report.saved_samples, has_samples)] {
        if let Some(named) = named
            && !is_given
            && let Some(source) = first_that(places_to_look(named, folder), |source| link::belongs(log, report, source))
        {
            picked.push((file_name(named), source));
        }
    }
    if picked.is_empty() {
        return Vec::new();
    }
    let all: Vec<SideFile> = picked.iter().map(|(name, source)| SideFile { name, source }).chain(at_hand).collect();
    let profile = link::join(log, report, &all);
    let joined = picked.iter().enumerate().filter(|(index, _)| profile.joined.contains(index));
    joined.filter_map(|(_, (name, source))| trimmed(name, source, &profile)).collect()
}

fn first_that(places: Vec<PathBuf>, belongs: impl Fn(&Source) -> bool) -> Option<Source> {
    let mut tried = Vec::new();
    for path in places.iter().filter_map(|path| path.canonicalize().ok()) {
        // Devices, pipes and the files of /proc could block. They have no size.
        let is_plain = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        if is_plain
            && !tried.contains(&path)
            && let Ok(file) = File::open(&path)
            && let Ok(source) = formats::read("", file, CLI_LIMIT)
            && belongs(&source)
        {
            return Some(source);
        }
        tried.push(path);
    }
    None
}

/// A saved log has about 10 MB and a run can have hundreds, so only what the profile uses stays in memory.
pub fn trimmed(name: &str, source: &Source, profile: &Profile) -> Option<Document> {
    Document::read(name, link::trim(source, profile)?.as_bytes(), CLI_LIMIT).ok()
}
