//! One place, joined with its side files and ready for analysis.

use super::{Document, Place, Workspace};
use crate::explain::compare::Side;
use crate::explain::{Analysis, OwnCode, Run};
use crate::formats::Source;
use crate::link::{self, Profile, SideFile};
use crate::model::{Coverage, Log, Origin, Report, StackSource};
use crate::words::findings::Remark;
use crate::words::reading::{self, Message};
use crate::words::{self, page};
use std::sync::{Arc, OnceLock};

pub struct Examined {
    /// `None` for a benchmark without a report, and for samples on their own.
    pub analysis: Option<Analysis>,
    document: Arc<Document>,
    place: Place,
    findings: OnceLock<Vec<Remark>>,
}

impl Examined {
    pub fn has_code(&self) -> bool {
        self.analysis.as_ref().is_some_and(|analysis| !analysis.profile.compilations.is_empty())
    }

    pub fn findings(&self) -> &[Remark] {
        self.findings.get_or_init(|| match (&self.analysis, self.document.benchmarks().get(self.place.benchmark)) {
            (Some(analysis), _) => words::findings::of_profile(analysis),
            (None, Some(benchmark)) => words::findings::of_run(benchmark),
            (None, None) => Vec::new(),
        })
    }

    /// Whether a profiler's stacks are at hand, and not only what the listing shows to be inlined.
    pub fn has_call_stacks(&self) -> bool {
        self.analysis.as_ref().is_some_and(|analysis| analysis.stacks().source != StackSource::Inlined)
    }

    /// What is wrong with the log as a whole, and then why this place has less to show than it could.
    pub fn advice(&self) -> Vec<Message> {
        let of_log = self.document.log().into_iter().flat_map(|log| &log.diagnostics);
        of_log.map(reading::message).chain(self.own_advice()).collect()
    }

    pub fn own_advice(&self) -> Vec<Message> {
        let profile = self.analysis.as_ref().map(|analysis| &analysis.profile);
        match (self.document.benchmarks().get(self.place.benchmark), profile) {
            (Some(benchmark), _) => words::advice::messages(benchmark, self.place.report, profile),
            (None, Some(profile)) => profile.diagnostics.iter().map(reading::message).collect(),
            (None, None) => vec![Message::new("samples_alone", page::SAMPLES_ALONE)],
        }
    }
}

impl Workspace {
    /// Joins a place with its side files. It keeps nothing, so any number of threads can call it.
    pub fn examine(&self, place: Place) -> Examined {
        let document = self.documents[place.log].clone();
        let own = |benchmark: Option<&str>| {
            let chosen = document.origin.as_ref().map_or(&[][..], |origin| &origin.own);
            OwnCode::new(benchmark, chosen, self.java_files(place.log))
        };
        let analysis = match &document.source {
            Source::Log(log) => self.profile(log, place).map(|profile| {
                let run = Run { benchmark: log.benchmarks[place.benchmark].clone(), fork: place.report };
                Analysis::new(profile, Some(run), own(log.benchmarks[place.benchmark].name.as_deref()))
            }),
            Source::SavedLog(saved) => Some(Analysis::new(link::saved_log_alone(saved), None, own(None))),
            Source::Stacks(file) => {
                Some(Analysis::new(link::stacks::alone(&file.stacks), None, own(file.stacks.benchmark().as_deref())))
            }
            _ => None,
        };
        Examined { analysis, document, place, findings: OnceLock::new() }
    }

    fn profile(&self, log: &Log, place: Place) -> Option<Profile> {
        let files = self.side_files();
        self.benchmark(place)?;
        let profile = match (self.report(place), self.finished_forks(place).get(place.report)) {
            (Some(report), _) => Some(link::join(log, report, &files)),
            (None, Some(&saved_log)) => link::unfinished::join(self.benchmark(place)?, saved_log, &files),
            (None, None) => None,
        };
        let mut profile = link::stacks::with_stacks(profile, log, place.benchmark, place.report, &files)?;
        for (index, file) in files.iter().enumerate() {
            if let Source::Experiment(logs) = file.source
                && let Some(experiment) = crate::formats::experiment::read(logs, self.benchmark(place)?)
            {
                profile.experiments.push(experiment);
                profile.joined.push(index);
            }
        }
        Some(profile)
    }

    /// Whether a file has stacks that belong to no benchmark of the open logs, and so are a run of their own.
    pub(super) fn has_lone_stacks(&self, file: usize) -> bool {
        let Document { name, source: Source::Stacks(own), .. } = &*self.documents[file] else { return false };
        let is_of = |log: &Log| {
            let mut forks = log
                .benchmarks
                .iter()
                .enumerate()
                .flat_map(|(number, own)| (0..own.forks.len().max(1)).map(move |fork| (number, fork)));
            forks.any(|(number, fork)| link::stacks::is_of(&own.stacks, name, log, number, fork))
        };
        let mut logs = self.documents.iter().filter_map(|document| document.log());
        own.stacks.fork.is_none() && !logs.any(is_of)
    }

    /// Of a benchmark that was cut off before its reports: the saved logs that are its own, and no report's.
    pub(super) fn finished_forks(&self, place: Place) -> Vec<usize> {
        let Some(benchmark) = self.benchmark(place).filter(|benchmark| benchmark.is_unfinished()) else {
            return Vec::new();
        };
        let has_report = |source: &Source| {
            self.documents.iter().filter_map(|document| document.log()).any(|log| {
                let namesakes = log.benchmarks.iter().filter(|other| other.name == benchmark.name);
                namesakes.flat_map(|other| &other.reports).any(|report| link::belongs(log, report, source))
            })
        };
        let is_own = |source: &Source| link::unfinished::is_of(benchmark, source) && !has_report(source);
        (0..self.documents.len()).filter(|&file| is_own(&self.documents[file].source)).collect()
    }

    pub fn has_side_files(&self) -> bool {
        self.documents.iter().any(|document| document.is_side_file())
    }

    pub fn report(&self, place: Place) -> Option<&Report> {
        self.benchmark(place)?.reports.get(place.report)
    }

    /// All documents, so that a profile's `joined` holds their numbers.
    fn side_files(&self) -> Vec<SideFile<'_>> {
        self.documents.iter().map(|document| SideFile { name: &document.name, source: &document.source }).collect()
    }

    /// The paths of the samples and the saved log that a report names, where no open file has joined it in their place.
    pub fn lacking_side_files(&self, place: Place) -> [Option<&str>; 2] {
        let examined = self.open(place);
        let Some((report, analysis)) = self.report(place).zip(examined.analysis.as_ref()) else { return [None, None] };
        let mut samples = report.saved_samples.as_deref();
        let mut saved_log = report.saved_log.as_deref();
        for &joined in &analysis.profile.joined {
            match self.documents[joined].source {
                Source::Samples(_) => samples = None,
                Source::SavedLog(_) => saved_log = None,
                _ => {}
            }
        }
        [samples, saved_log]
    }

    /// Code as HotSpot prints it, with no JMH around it.
    pub(super) fn is_plain_listing(&self, place: Place) -> bool {
        self.report(place).is_some_and(|report| report.origin == Origin::Listing)
    }

    /// Only a listing without heat is compared one compilation at a time.
    pub fn compared_place(&self, place: Place) -> Place {
        self.settled(place, &self.open(place))
    }

    fn settled(&self, place: Place, examined: &Examined) -> Place {
        let compilations = match &examined.analysis {
            Some(analysis) if analysis.profile.coverage == Coverage::None => &analysis.profile.compilations,
            _ => return place.whole(),
        };
        let chosen = place.listing.filter(|&listing| compilations.get(listing).is_some());
        Place { listing: chosen.or(compilations.indices().next()), ..place }
    }

    pub fn side<'a>(&'a self, place: Place, examined: &'a Examined) -> Side<'a> {
        Side {
            analysis: examined.analysis.as_ref(),
            compilation: self.settled(place, examined).listing,
            ..self.bare_side(place)
        }
    }

    /// Enough to compare scores.
    pub fn bare_side(&self, place: Place) -> Side<'_> {
        static NO_BENCHMARK: std::sync::LazyLock<crate::model::Benchmark> = std::sync::LazyLock::new(Default::default);
        let benchmark = self.benchmark(place).unwrap_or(&NO_BENCHMARK);
        Side {
            log_name: self.name(place.log),
            benchmark,
            fork: place.report,
            analysis: None,
            compilation: None,
            suite: self.benchmarks(place.log).len(),
        }
    }
}
