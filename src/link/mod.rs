//! Joins the sources of one fork into a profile, or says why not.
//!
//! A report's regions are few, and are parsed at once. HotSpot's own listings hold every compilation of a JVM, and each
//! is parsed when it is first needed.

mod checks;
mod listing;
mod printout;
mod profile;
mod regions;
mod saved_log;
mod stubs;

pub use profile::Profile;

use crate::formats::hotspot::Printout;
use crate::formats::jmh::PrintedReport;
use crate::formats::{SavedLog, Source};
use crate::model::{Diagnostic, Log, Origin, Report, SideFileKind};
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
        return printout::alone(Arc::new(printout), Origin::Listing);
    }
    let printed = PrintedReport::read(log.text.as_str(), report);
    let mut profile = regions::profile(&log.text, report, printed);
    if report.origin != Origin::Report {
        return profile;
    }
    let mut refusal = None;
    for (index, file) in files.iter().enumerate() {
        let Source::SavedLog(saved) = file.source else { continue };
        match saved_log::check(&profile, saved) {
            Ok(()) => {
                let mut profile = saved_log::fill_in(profile, saved);
                profile.joined.push(index);
                return profile;
            }
            Err(why) => {
                let file = file.name.to_owned();
                refusal.get_or_insert(Diagnostic::Mismatch { file, kind: SideFileKind::SavedLog, why });
            }
        }
    }
    profile.diagnostics.extend(refusal);
    profile
}

/// Every method and stub of a saved log, by heat.
pub fn saved_log_alone(saved: &SavedLog) -> Profile {
    printout::alone(saved.printout.clone(), Origin::SavedLog)
}

/// Whether a side file is from the same fork as a report.
pub fn belongs(log: &Log, report: &Report, source: &Source) -> bool {
    !join(log, report, &[SideFile { name: "", source }]).joined.is_empty()
}

/// What these profiles use of a side file, as text that reads back with the same results. `None` for any other file.
pub fn trim(source: &Source, _profiles: &[&Profile]) -> Option<String> {
    match source {
        Source::SavedLog(_) | Source::Samples(_) => Some(source.text()?.as_str().to_owned()),
        _ => None,
    }
}
