//! Joins the sources of one fork into a profile, or says why not.
//!
//! A report's regions are few, and are parsed at once. HotSpot's own listings hold every compilation of a JVM, and each
//! is parsed when it is first needed. A side file is joined only if it gives the counts that the report prints.

mod checks;
mod claims;
mod decisions;
mod listing;
mod printout;
mod profile;
mod regions;
mod samples;
mod saved_log;
pub mod stacks;
mod stubs;
mod trim;
pub mod unfinished;
mod unwind;

pub use profile::Profile;
pub use trim::trim;
pub use unwind::{Snapshot, Unwinder};

use crate::formats::hotspot::Printout;
use crate::formats::jmh::PrintedReport;
use crate::formats::{Samples, SavedLog, Source};
use crate::model::{Diagnostic, Log, Mismatch, Origin, Owner, Report, Scale, SideFileKind};
use samples::Counted;
use std::sync::Arc;

/// A file that is open together with a log.
#[derive(Clone, Copy)]
pub struct SideFile<'a> {
    pub name: &'a str,
    pub source: &'a Source,
}

/// The profile of one of a log's reports, with what those of the files add that are from the same fork.
pub fn join(log: &Log, report: &Report, files: &[SideFile]) -> Profile {
    if report.origin == Origin::Listing {
        let printout = Printout::new(log.text.clone(), report.regions.clone());
        return printout::alone(Arc::new(printout), None);
    }
    let fork = Fork::read(log, report);
    let files = if report.origin == Origin::Report { files } else { &[] };
    let mut refusals = Vec::new();
    let saved = fork.confirmed_saved_log(files).or_else(|| {
        first_match(log, report, files, &mut refusals, |source| match source {
            Source::SavedLog(saved) => Some(saved_log::check(&fork.printed, &fork.scale, saved).map(|()| saved)),
            _ => None,
        })
    });
    let samples = first_match(log, report, files, &mut refusals, |source| match source {
        Source::Samples(samples) => Some(fork.count(samples, saved.map(|(_, saved)| saved))),
        _ => None,
    });

    let joined = saved.iter().map(|(index, _)| *index).chain(samples.iter().map(|(index, _)| *index)).collect();
    let mut profile =
        regions::profile(&log.text, report, fork.printed, fork.scale, samples.map(|(_, counted)| counted));
    if let Some((_, saved)) = saved {
        profile = saved_log::fill_in(profile, saved);
    }
    profile.joined = joined;
    profile.misnamed = fork.misnamed;
    profile.diagnostics.extend(refusals);
    profile
}

/// Every method and stub of a saved log, by heat.
pub fn saved_log_alone(saved: &SavedLog) -> Profile {
    printout::alone(saved.printout.clone(), Some(saved.clone()))
}

/// Whether a side file is from the same fork as a report. None of a saved log's code is parsed for this.
pub fn belongs(log: &Log, report: &Report, source: &Source) -> bool {
    if report.origin != Origin::Report {
        return false;
    }
    let fork = Fork::read(log, report);
    match source {
        Source::SavedLog(saved) => saved_log::check(&fork.printed, &fork.scale, saved).is_ok(),
        Source::Samples(samples) => fork.count(samples, None).is_ok(),
        _ => false,
    }
}

/// The first file that passes `check`, which returns `None` for a file of another kind. If none does, the first that was
/// meant for this report gets a diagnostic.
fn first_match<'a, T>(
    log: &Log,
    report: &Report,
    files: &[SideFile<'a>],
    refusals: &mut Vec<Diagnostic>,
    check: impl Fn(&'a Source) -> Option<Result<T, Mismatch>>,
) -> Option<(usize, T)> {
    let mut mismatches = Vec::new();
    for (index, file) in files.iter().enumerate() {
        match check(file.source) {
            Some(Ok(matched)) => return Some((index, matched)),
            Some(Err(why)) => mismatches.push((file, why)),
            None => {}
        }
    }
    let (file, why) = mismatches.into_iter().find(|(file, _)| claims::is_meant_for(log, report, **file))?;
    let kind = if matches!(file.source, Source::SavedLog(_)) { SideFileKind::SavedLog } else { SideFileKind::Samples };
    refusals.push(Diagnostic::Mismatch { file: file.name.to_owned(), kind, why });
    None
}

/// A report as it is printed.
struct Fork<'a> {
    report: &'a Report,
    printed: PrintedReport<'a>,
    scale: Scale,
    misnamed: Vec<(Owner, String)>,
    /// The first address that has one.
    first_count: Option<(u64, f64)>,
}

impl<'a> Fork<'a> {
    fn read(log: &'a Log, report: &'a Report) -> Self {
        let mut printed = PrintedReport::read(log.text.as_str(), report);
        let misnamed = stubs::rename(&mut printed);
        let scale = regions::scale(&report.events, &printed.layout, &printed.tables);
        let mut lines = printed.regions.iter().flat_map(|region| region.body.counted_lines());
        let first_count = lines.find_map(|line| Some((line.address, (*line.placed.counts.first()?)?)));
        drop(lines);
        Self { report, printed, scale, misnamed, first_count }
    }

    /// The proof is the report's own lines. Without any, it is its tables, with the saved log if there is one.
    fn count(&self, samples: &Samples, saved: Option<&SavedLog>) -> Result<Counted, Mismatch> {
        // Most files of a large run are other benchmarks', and one look tells.
        if let Some((address, count)) = self.first_count.filter(|&(address, _)| !samples.has(address)) {
            let [here, there] = [count, 0.0].map(|count| saved_log::printed(&self.scale, count));
            return Err(Mismatch::Count { address, here, there });
        }
        if self.report.events.is_empty() || self.scale.whole.first().is_none_or(Option::is_none) {
            return Err(Mismatch::NoSampleWindow);
        }
        let counted = Counted::new(self.report, samples)?;
        if counted.check_regions(&self.printed, &self.scale)? {
            return Ok(counted);
        }
        let [_, _, distribution] = &self.printed.tables;
        match saved {
            Some(saved) => saved_log::check_samples(&self.printed, &self.scale, saved, &counted)?,
            None => counted.check_libraries(distribution, &self.scale)?,
        }
        Ok(counted)
    }

    /// A report without code can fit the saved logs of several forks. This is the one that some samples bear out.
    fn confirmed_saved_log<'f>(&self, files: &[SideFile<'f>]) -> Option<(usize, &'f SavedLog)> {
        if self.printed.regions.iter().any(|region| !region.body.instructions.is_empty()) {
            return None;
        }
        files.iter().enumerate().find_map(|(index, file)| {
            let Source::SavedLog(saved) = file.source else { return None };
            if !matches!(saved_log::check(&self.printed, &self.scale, saved), Ok(()) | Err(Mismatch::NothingToMatch)) {
                return None;
            }
            let confirms = |other: &SideFile| {
                matches!(other.source, Source::Samples(samples) if self.count(samples, Some(saved)).is_ok())
            };
            files.iter().any(confirms).then_some((index, saved))
        })
    }
}
