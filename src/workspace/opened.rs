//! One place, parsed and analysed.

use super::Place;
use crate::legacy::analysis::{Finding, Study, advice, run_findings};
use crate::legacy::model::{Diagnostic, Log, Origin, Profile};
use crate::legacy::parse;

pub struct Opened {
    /// `None` for a benchmark without a report.
    pub study: Option<Study>,
    pub advice: Vec<Diagnostic>,
    findings: Vec<Finding>,
}

impl Opened {
    /// `saved_logs` are the open ones, by name.
    pub(super) fn new(log: &Log, place: Place, saved_logs: &[(&str, &Profile)]) -> Self {
        let benchmark = &log.benchmarks[place.benchmark];
        let mut messages = advice(benchmark, None);
        let Some(report) = benchmark.reports.get(place.report) else {
            return Self { study: None, advice: messages, findings: run_findings(benchmark, None) };
        };
        let mut profile = parse::profile(&log.text, report);
        if report.origin == Origin::Report {
            messages.extend(fill_in(&mut profile, saved_logs));
        }
        messages.extend(advice(benchmark, Some((report, &profile))));
        Self { study: Some(Study::new(profile, benchmark, place.report)), advice: messages, findings: Vec::new() }
    }

    pub fn findings(&self) -> &[Finding] {
        self.study.as_ref().map_or(&self.findings, |study| &study.findings)
    }
}

/// Merges the saved log that is from the profile's run, or says why none is.
fn fill_in(profile: &mut Profile, saved_logs: &[(&str, &Profile)]) -> Option<Diagnostic> {
    let mut refusal = None;
    for (name, saved) in saved_logs {
        match parse::merge(profile, saved) {
            Ok(merged) => {
                *profile = merged;
                return None;
            }
            Err(parse::Mismatch(why)) => {
                let message = format!("{name} is not merged into this profile, because it is from another run: {why}.");
                refusal = refusal.or(Some(Diagnostic::new("saved_log_mismatch", message)));
            }
        }
    }
    refusal
}
