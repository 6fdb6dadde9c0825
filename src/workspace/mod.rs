//! The logs that are open together, and the places, views and notes that refer to them.

mod choices;
mod note;
mod opened;
mod view;

pub use note::Note;
pub use opened::Opened;
pub use view::{Place, Selection, Tab, Unit, View};

use crate::legacy::analysis::compare::Side;
use crate::legacy::model::{Benchmark, Diagnostic, Log, Origin, Profile};
use crate::legacy::{parse, threads};
use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// How many parsed profiles are kept.
const CACHED: usize = 8;

pub struct Document {
    pub name: String,
    pub log: Log,
    saved_log: OnceCell<Profile>,
}

impl Document {
    pub fn new(name: &str, log: Log) -> Self {
        Self { name: name.to_owned(), log, saved_log: OnceCell::new() }
    }

    pub fn read(name: &str, bytes: &[u8], limit: usize) -> Result<Self, Diagnostic> {
        Self::stream(name, std::io::Cursor::new(bytes), limit)
    }

    pub fn stream(
        name: &str,
        source: impl std::io::Read + std::io::Seek + Send,
        limit: usize,
    ) -> Result<Self, Diagnostic> {
        Ok(Self::new(name, parse::read(source, limit)?))
    }

    pub fn is_saved_log(&self) -> bool {
        self.log.benchmarks[0].reports.first().is_some_and(|report| report.origin == Origin::SavedLog)
    }

    fn as_saved_log(&self) -> Option<&Profile> {
        self.is_saved_log()
            .then(|| self.saved_log.get_or_init(|| parse::profile(&self.log.text, &self.log.benchmarks[0].reports[0])))
    }

    /// Identifies the text across visits: FNV-1a over its length and both ends. Stored notes depend on it.
    pub fn fingerprint(&self) -> String {
        let text = self.log.text.as_str().as_bytes();
        let ends = text.iter().take(1 << 16).chain(text.iter().rev().take(1 << 16));
        let hash =
            ends.fold(0xcbf2_9ce4_8422_2325u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        format!("{hash:016x}-{}", text.len())
    }
}

#[derive(Default)]
pub struct Workspace {
    pub documents: Vec<Rc<Document>>,
    cache: RefCell<VecDeque<(Place, Rc<Opened>)>>,
}

impl Workspace {
    pub fn new(documents: Vec<Rc<Document>>) -> Self {
        Self { documents, cache: RefCell::default() }
    }

    pub fn benchmark(&self, place: Place) -> &Benchmark {
        &self.documents[place.log].log.benchmarks[place.benchmark]
    }

    pub fn has(&self, place: Place) -> bool {
        let benchmark = self.documents.get(place.log).and_then(|document| document.log.benchmarks.get(place.benchmark));
        benchmark.is_some_and(|benchmark| place.report < benchmark.reports.len().max(1))
    }

    /// One place per report, and one for a benchmark without any.
    pub fn places(&self, log: usize, benchmark: usize) -> impl Iterator<Item = Place> + use<> {
        let reports = self.documents[log].log.benchmarks[benchmark].reports.len().max(1);
        (0..reports).map(move |report| Place { log, benchmark, report, listing: None })
    }

    pub fn open(&self, place: Place) -> Rc<Opened> {
        let place = place.whole();
        let mut cache = self.cache.borrow_mut();
        let known = cache.iter().position(|entry| entry.0 == place).and_then(|at| cache.remove(at));
        let opened = known.map_or_else(
            || Rc::new(Opened::new(&self.documents[place.log].log, place, &self.saved_logs())),
            |entry| entry.1,
        );
        cache.truncate(CACHED - 1);
        cache.push_front((place, opened.clone()));
        opened
    }

    /// Opens every place of a log's first `most` benchmarks, on all cores, and hands `consume` the results of `work`
    /// in order. What `work` does not pass on is freed by the core that has it in its cache, which is much faster.
    pub fn open_all<R: Send, Out>(
        &self,
        log: usize,
        most: usize,
        work: impl Fn(Place, Opened) -> R + Sync,
        consume: impl FnOnce(&mut dyn Iterator<Item = R>) -> Out,
    ) -> Out {
        let (text, saved) = (&self.documents[log].log, self.saved_logs());
        let benchmarks = 0..text.benchmarks.len().min(most);
        let places: Vec<Place> = benchmarks.flat_map(|benchmark| self.places(log, benchmark)).collect();
        // A profile that is filled in from a saved log is as large as that log, so only one is held at a time.
        let has_help = places.len() >= threads::FEW && saved.is_empty();
        threads::stream(places.into_iter(), has_help, |place| work(place, Opened::new(text, place, &saved)), consume)
    }

    fn saved_logs(&self) -> Vec<(&str, &Profile)> {
        self.documents.iter().filter_map(|document| Some((document.name.as_str(), document.as_saved_log()?))).collect()
    }

    /// Only a listing without heat is compared one compilation at a time.
    pub fn side<'a>(&'a self, place: Place, opened: &'a Opened) -> Side<'a> {
        let study = opened.study.as_ref();
        let listings =
            study.filter(|study| study.profile.events.is_empty()).map_or(0, |study| study.profile.listings.len());
        let listing = (listings > 0).then(|| place.listing.filter(|&listing| listing < listings).unwrap_or(0));
        Side {
            log_name: &self.documents[place.log].name,
            benchmark: self.benchmark(place),
            report: place.report,
            study,
            listing,
        }
    }

    /// `Max.branchy against cmov`: what the two titles share is said once.
    pub fn pair_title(&self, pair: [Place; 2]) -> String {
        let ([a, b], benchmarks) = (pair.map(|place| self.title(place)), pair.map(|place| self.benchmark(place)));
        let name = benchmarks[0].short_name();
        let class = name.rsplit_once('.').map_or(0, |(class, _)| class.len() + 1);
        let params = Some(benchmarks[0].title().split_off(name.len()))
            .filter(|params| a.ends_with(params) && b.ends_with(params))
            .unwrap_or_default();
        let shared = if benchmarks[1].short_name() == name { name } else { &name[..class] };
        let rest = b[..b.len() - params.len()].strip_prefix(shared).map(|rest| rest.trim_start_matches([' ', ',']));
        match rest {
            _ if a == b => a,
            Some(rest) if !rest.is_empty() => format!("{} against {rest}{params}", &a[..a.len() - params.len()]),
            _ => format!("{a} against {b}"),
        }
    }

    /// The benchmark with its parameters and, where they tell places apart, its mode, fork and compilation.
    pub fn title(&self, place: Place) -> String {
        let benchmark = self.benchmark(place);
        let mut title = benchmark.title();
        if let Some(mode) = benchmark.mode.filter(|_| self.documents[place.log].log.has_several_modes) {
            title += &format!(" {}", mode.label());
        }
        if benchmark.reports.len() > 1 {
            title += &format!(", fork {}", place.report + 1);
        }
        let is_plain = benchmark.reports.get(place.report).is_some_and(|report| report.origin == Origin::Listing);
        let compilation = place.listing.filter(|_| is_plain).and_then(|listing| {
            let opened = self.open(place);
            let profile = &opened.study.as_ref()?.profile;
            let owner = (listing < profile.listings.len()).then(|| profile.owner(listing))?;
            Some(format!("{} {}", owner.short_name(), owner.compilation()))
        });
        compilation.unwrap_or(title)
    }
}
