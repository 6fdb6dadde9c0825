//! What to show and to compare when the user has not chosen.

use super::{Place, Tab, View, Workspace};
use crate::explain::Analysis;
use crate::explain::compare::{Pairing, Ratio, nearest_earlier_siblings, pair_logs, siblings};
use crate::model::{Benchmark, Coverage, class_and_method};

impl Workspace {
    /// The files that are shown for their own sake: the logs or, if there is none, the side files.
    pub fn runs(&self) -> Vec<usize> {
        let all = 0..self.documents.len();
        let logs: Vec<usize> =
            all.clone().filter(|&log| !self.documents[log].is_side_file() || self.has_lone_stacks(log)).collect();
        if logs.is_empty() { all.collect() } else { logs }
    }

    /// A log's first benchmark that has code, or else its first.
    pub fn first_place(&self, log: usize) -> Place {
        Place::new(log, self.benchmarks(log).iter().position(Benchmark::has_regions).unwrap_or(0))
    }

    pub fn first_view(&self, log: usize) -> View {
        let place = self.first_place(log);
        View { place, tab: self.first_tab(place), ..View::default() }
    }

    /// The first benchmark whose verdict has a remedy, or else the first view. It can analyse the whole log.
    pub fn first_mistake(&self, log: usize) -> View {
        let has_remedy = |analysis: Analysis| analysis.causes().first().is_some_and(|first| first.has_remedy);
        let mut places = (0..self.benchmarks(log).len()).map(|benchmark| Place::new(log, benchmark));
        let place = places.find(|&place| self.examine(place).analysis.is_some_and(has_remedy));
        place
            .map_or_else(|| self.first_view(log), |place| View { place, tab: self.first_tab(place), ..View::default() })
    }

    /// The one that shows what the verdict is about.
    pub fn first_tab(&self, place: Place) -> Tab {
        let examined = self.open(place);
        let has_code = examined.has_code();
        // A costly call is what the stacks show, and its own instruction tells little.
        let is_about_call = examined.analysis.as_ref().is_some_and(|analysis| {
            analysis.profile.stacks.is_some()
                && (!has_code || analysis.causes().first().is_some_and(|first| first.callee.is_some()))
        });
        if is_about_call {
            Tab::Flame
        } else if has_code {
            Tab::Code
        } else {
            Tab::Overview
        }
    }

    /// Whether there are benchmarks or methods to list beside a place.
    pub fn has_sidebar(&self, place: Place) -> bool {
        !self.benchmarks(place.log).is_empty() || self.open(place).has_code()
    }

    /// The view of several logs that were opened together: their comparison, if they have anything in common.
    pub fn opening_view(&self) -> View {
        self.opening_view_of(&self.runs())
    }

    pub(super) fn opening_view_of(&self, logs: &[usize]) -> View {
        if let [first, second, ..] = *logs
            && let Some(pair) = self.most_changed(&self.pairs_across(first, second))
            && (logs.len() == 2 || self.are_namesakes(pair))
        {
            return View::comparing(pair);
        }
        logs.first().map_or_else(View::default, |&log| self.first_view(log))
    }

    fn are_namesakes(&self, pair: [Place; 2]) -> bool {
        let [one, other] = pair.map(|place| self.benchmark(place)?.name.as_deref().map(class_and_method));
        one.is_some() && one == other
    }

    /// The pair whose scores are furthest apart, of those whose difference is established. Or else the first.
    pub fn most_changed(&self, pairs: &[[Place; 2]]) -> Option<[Place; 2]> {
        let change = |pair: &[Place; 2]| {
            let ratio = Ratio::new(pair.map(|place| self.bare_side(place)));
            ratio.speedup.filter(|_| ratio.is_established()).map_or(0.0, |speedup| speedup.ln().abs())
        };
        pairs.iter().copied().rev().max_by(|one, other| change(one).total_cmp(&change(other)))
    }

    /// Two logs of one benchmark each are a pair, whatever their names.
    fn pairing(&self, first: usize, second: usize) -> Pairing {
        let is_single = |log: usize| self.benchmarks(log).len() <= 1;
        if is_single(first) && is_single(second) {
            return Pairing { pairs: vec![[0, 0]], ..Pairing::default() };
        }
        match [first, second].map(|log| self.documents[log].log()) {
            [Some(one), Some(other)] => pair_logs([one, other]),
            _ => Pairing::default(),
        }
    }

    pub fn pairs_across(&self, first: usize, second: usize) -> Vec<[Place; 2]> {
        let places = |[one, other]: [usize; 2]| [Place::new(first, one), Place::new(second, other)];
        let pairs = self.pairing(first, second).pairs.into_iter();
        pairs.map(|pair| places(pair).map(|place| self.last_compiled(place))).collect()
    }

    /// The benchmarks that only one of two logs has.
    pub fn unpaired(&self, first: usize, second: usize) -> Vec<Place> {
        let [in_first, in_second] = self.pairing(first, second).unpaired;
        let in_first = in_first.into_iter().map(|benchmark| Place::new(first, benchmark));
        in_first.chain(in_second.into_iter().map(|benchmark| Place::new(second, benchmark))).collect()
    }

    /// The same benchmark in another log.
    pub fn partner_in(&self, log: usize, place: Place) -> Option<Place> {
        if self.documents[log].is_side_file() != self.documents[place.log].is_side_file() {
            return None;
        }
        let [_, partner] = self.pairing(place.log, log).pairs.into_iter().find(|pair| pair[0] == place.benchmark)?;
        Some(self.last_compiled(Place::new(log, partner)))
    }

    /// Each benchmark against its nearest earlier sibling or, if none has one, against its own forks and compilations.
    pub fn pairs_within(&self, log: usize) -> Vec<[Place; 2]> {
        let mut pairs = self.documents[log].log().map(nearest_earlier_siblings).unwrap_or_default();
        pairs.retain(|pair| !pair.iter().all(|&row| self.benchmarks(log)[row].has_excerpt));
        if !pairs.is_empty() {
            return pairs.into_iter().map(|pair| pair.map(|benchmark| Place::new(log, benchmark))).collect();
        }
        let mut pairs = Vec::new();
        for benchmark in 0..self.benchmarks(log).len() {
            pairs.extend(self.variants(Place::new(log, benchmark)).array_windows::<2>());
        }
        pairs
    }

    /// A benchmark's forks, or the compilations of a listing without heat.
    pub fn variants(&self, place: Place) -> Vec<Place> {
        let compilations = self.compilations(place);
        if compilations.is_empty() { self.places(place.log, place.benchmark).collect() } else { compilations }
    }

    fn last_compiled(&self, place: Place) -> Place {
        self.compilations(place).pop().unwrap_or(place)
    }

    fn compilations(&self, place: Place) -> Vec<Place> {
        if !self.is_plain_listing(place) {
            return Vec::new();
        }
        match &self.open(place).analysis {
            Some(analysis) if analysis.profile.coverage == Coverage::None => {
                analysis.profile.compilations.indices().map(|id| Place { listing: Some(id), ..place }).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The other benchmarks of its class, the most alike first.
    pub fn siblings(&self, place: Place) -> Vec<Place> {
        let Some(log) = self.documents[place.log].log() else { return Vec::new() };
        siblings(log, place.benchmark).into_iter().map(|benchmark| Place::new(place.log, benchmark)).collect()
    }

    pub(super) fn are_siblings(&self, place: Place, other: Place) -> bool {
        self.siblings(place).contains(&Place::new(other.log, other.benchmark))
    }

    /// What a place is most likely to be compared with, best first.
    pub fn counterparts(&self, place: Place) -> Vec<Place> {
        let mut other_logs = self.runs();
        other_logs.retain(|&log| log != place.log);
        // The log just before is the likeliest baseline.
        other_logs.sort_by_cached_key(|&log| log.abs_diff(place.log));
        let across = other_logs.into_iter().filter_map(|log| self.partner_in(log, place));
        across.chain(self.siblings(place)).chain(self.other_variants(place)).collect()
    }

    pub fn counterpart(&self, place: Place) -> Option<Place> {
        self.counterparts(place).first().copied()
    }

    /// Of compilations, the last is the one that counts, so it comes first.
    fn other_variants(&self, place: Place) -> Vec<Place> {
        let mut compilations = self.compilations(place);
        if compilations.is_empty() {
            return self.places(place.log, place.benchmark).filter(|other| other.report != place.report).collect();
        }
        let own = place.listing.or(compilations[0].listing);
        compilations.retain(|other| other.listing != own);
        compilations.reverse();
        compilations
    }
}
