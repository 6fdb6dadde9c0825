//! What to show and to compare when the user has not chosen.

use super::{Place, Tab, View, Workspace};
use crate::legacy::analysis::compare::{pair_logs, siblings};
use crate::legacy::model::{Benchmark, Origin};

impl Workspace {
    /// The logs that are runs of their own. A saved log is a part of its report.
    pub fn runs(&self) -> Vec<usize> {
        let runs: Vec<usize> = (0..self.documents.len()).filter(|&log| !self.documents[log].is_saved_log()).collect();
        if runs.is_empty() { (0..self.documents.len()).collect() } else { runs }
    }

    /// The code of a log's first benchmark that has any, or else its overview.
    pub fn first_view(&self, log: usize) -> View {
        let benchmarks = &self.documents[log].log.benchmarks;
        let with_code = benchmarks.iter().position(Benchmark::has_regions);
        let place = Place::new(log, with_code.unwrap_or(0));
        let has_code = self.open(place).study.as_ref().is_some_and(|study| !study.profile.code.is_empty());
        View { place, tab: if has_code { Tab::Code } else { Tab::Overview }, ..View::default() }
    }

    /// The view of several logs that were opened together: their comparison, if they have anything in common.
    pub fn opening_view(&self) -> View {
        let runs = self.runs();
        let pair = runs.get(..2).and_then(|logs| self.pairs_across(logs[0], logs[1]).into_iter().next());
        match (pair, runs.first()) {
            (Some([place, versus]), _) => View { place, versus: Some(versus), tab: Tab::Compare, ..View::default() },
            (None, Some(&log)) => self.first_view(log),
            (None, None) => View::default(),
        }
    }

    /// Two logs of one benchmark each are a pair, whatever their names.
    pub fn pairs_across(&self, first: usize, second: usize) -> Vec<[Place; 2]> {
        let logs = [first, second].map(|log| &self.documents[log].log);
        let pairs = if logs.iter().all(|log| log.benchmarks.len() == 1) { vec![[0, 0]] } else { pair_logs(logs).pairs };
        let last_compiled = |place: Place| self.compilations(place).pop().unwrap_or(place);
        pairs.into_iter().map(|[a, b]| [Place::new(first, a), Place::new(second, b)].map(last_compiled)).collect()
    }

    /// The benchmarks that only one of two logs has.
    pub fn unpaired(&self, first: usize, second: usize) -> Vec<Place> {
        let logs = [first, second].map(|log| &self.documents[log].log);
        let unpaired = if logs.iter().all(|log| log.benchmarks.len() == 1) {
            Default::default()
        } else {
            pair_logs(logs).unpaired
        };
        [first, second]
            .into_iter()
            .zip(unpaired)
            .flat_map(|(log, alone)| alone.into_iter().map(move |at| Place::new(log, at)))
            .collect()
    }

    /// Each benchmark against its nearest earlier sibling or, if none has one, against its own forks and compilations.
    pub fn pairs_within(&self, log: usize) -> Vec<[Place; 2]> {
        let benchmarks = 0..self.documents[log].log.benchmarks.len();
        let earlier = |at: usize| siblings(&self.documents[log].log, at).into_iter().find(|&other| other < at);
        let pairs: Vec<[Place; 2]> =
            benchmarks.clone().filter_map(|at| Some([Place::new(log, earlier(at)?), Place::new(log, at)])).collect();
        if !pairs.is_empty() {
            return pairs;
        }
        let variants = benchmarks.map(|at| self.variants(Place::new(log, at)));
        variants.flat_map(|places| places.windows(2).map(|pair| [pair[0], pair[1]]).collect::<Vec<_>>()).collect()
    }

    /// A benchmark's forks, or the compilations of a listing without heat.
    pub fn variants(&self, place: Place) -> Vec<Place> {
        let compilations = self.compilations(place);
        if compilations.is_empty() { self.places(place.log, place.benchmark).collect() } else { compilations }
    }

    fn compilations(&self, place: Place) -> Vec<Place> {
        if self.benchmark(place).reports.get(place.report).is_none_or(|report| report.origin != Origin::Listing) {
            return Vec::new();
        }
        let opened = self.open(place);
        let listings = opened
            .study
            .iter()
            .filter(|study| study.profile.events.is_empty())
            .flat_map(|study| 0..study.profile.listings.len());
        listings.map(|listing| Place { listing: Some(listing), ..place }).collect()
    }

    /// What a place is most likely to be compared with, best first.
    pub fn counterparts(&self, place: Place) -> Vec<Place> {
        let others = self.runs().into_iter().filter(|&log| log != place.log);
        let across = others
            .flat_map(|log| self.pairs_across(place.log, log))
            .filter(|pair| pair[0].benchmark == place.benchmark)
            .map(|pair| pair[1]);
        let within =
            siblings(&self.documents[place.log].log, place.benchmark).into_iter().map(|at| Place::new(place.log, at));
        let mut variants = self.variants(place);
        variants.retain(|other| {
            other.report != place.report || other.listing.is_some_and(|listing| listing != place.listing.unwrap_or(0))
        });
        if variants.iter().any(|other| other.listing.is_some()) {
            variants.reverse();
        }
        across.chain(within).chain(variants).collect()
    }
}
