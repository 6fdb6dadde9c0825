//! The files that are open together, and the profiles in them.

use super::{Document, Examined, Place, Selection, SourceFile};
use crate::explain::JavaFiles;
use crate::model::Benchmark;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// How many analysed profiles are kept.
const CACHED: usize = 8;

#[derive(Clone, Default)]
pub struct Workspace {
    /// Side files count too. A place's log is an index into these.
    pub documents: Vec<Arc<Document>>,
    pub sources: Vec<Arc<SourceFile>>,
    /// One per document, each different.
    names: Vec<String>,
    logs_by_key: FxHashMap<String, Vec<usize>>,
    cache: Arc<Mutex<Cache>>,
    /// Per document, its sources as the rules read them.
    java_files: Arc<[OnceLock<Arc<JavaFiles>>]>,
}

/// The most recently used first.
type Cache = VecDeque<(Place, Arc<Examined>)>;

impl Workspace {
    pub fn new(documents: Vec<Arc<Document>>) -> Self {
        Self::default().with_documents(documents)
    }

    /// The sources stay, and each file that was open before keeps its name.
    pub fn with_documents(&self, documents: Vec<Arc<Document>>) -> Self {
        let known: FxHashMap<_, &String> = self.documents.iter().map(Arc::as_ptr).zip(&self.names).collect();
        let known_name = |document: &Arc<Document>| known.get(&Arc::as_ptr(document)).map(|&name| name.clone());
        let mut taken: FxHashSet<String> = documents.iter().filter_map(known_name).collect();
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        let mut workspace = Self::default();
        for (log, document) in documents.iter().enumerate() {
            let count = uses.entry(&document.name).or_default();
            let mut numbered = std::iter::repeat_with(|| {
                *count += 1;
                if *count == 1 { document.name.clone() } else { format!("{} ({count})", document.name) }
            });
            workspace.names.extend(known_name(document).or_else(|| numbered.find(|name| taken.insert(name.clone()))));
            workspace.logs_by_key.entry(document.key().to_owned()).or_default().push(log);
        }
        Self { documents, ..workspace }.with_sources(self.sources.clone())
    }

    pub fn with_sources(&self, sources: Vec<Arc<SourceFile>>) -> Self {
        // The sources tell whose code is whose, so what was examined without them is stale.
        let java_files = self.documents.iter().map(|_| OnceLock::new()).collect();
        Self { sources, java_files, cache: Arc::default(), ..self.clone() }
    }

    pub(super) fn java_files(&self, log: usize) -> Arc<JavaFiles> {
        let read = || JavaFiles::new(self.sources_of(log).into_iter().map(|file| (&*file.name, &*file.text)));
        self.java_files[log].get_or_init(|| Arc::new(read())).clone()
    }

    pub(super) fn has_files_of(&self, other: &Self) -> bool {
        self.documents.iter().map(Arc::as_ptr).eq(other.documents.iter().map(Arc::as_ptr))
            && self.sources == other.sources
    }

    /// A file's name, with a number if an earlier one has it too.
    pub fn name(&self, log: usize) -> &str {
        &self.names[log]
    }

    pub(super) fn logs_with_key(&self, key: &str) -> &[usize] {
        self.logs_by_key.get(key).map_or(&[], Vec::as_slice)
    }

    /// None in a side file.
    pub fn benchmarks(&self, log: usize) -> &[Benchmark] {
        self.documents[log].benchmarks()
    }

    /// `None` for the one place of a side file.
    pub fn benchmark(&self, place: Place) -> Option<&Benchmark> {
        self.benchmarks(place.log).get(place.benchmark)
    }

    pub(super) fn report_count(&self, place: Place) -> usize {
        self.benchmark(place)
            .map_or(1, |benchmark| benchmark.reports.len().max(self.finished_forks(place).len()).max(1))
    }

    pub fn has(&self, place: Place) -> bool {
        place.log < self.documents.len()
            && place.benchmark < self.benchmarks(place.log).len().max(1)
            && place.report < self.report_count(place)
    }

    /// Whether a profile has the instruction that a selection ends on.
    pub fn has_rows(&self, place: Place, rows: Selection) -> bool {
        self.open(place).analysis.as_ref().is_some_and(|analysis| analysis.profile.find(rows.cursor).is_some())
    }

    /// One place per report, and one for a benchmark without any.
    pub fn places(&self, log: usize, benchmark: usize) -> impl Iterator<Item = Place> + use<> {
        let first = Place::new(log, benchmark);
        (0..self.report_count(first)).map(move |report| Place { report, ..first })
    }

    pub fn all_places(&self, log: usize) -> impl Iterator<Item = Place> {
        (0..self.benchmarks(log).len().max(1)).flat_map(move |benchmark| self.places(log, benchmark))
    }

    /// As [`Self::examine`], for the few places that are looked at again and again.
    pub fn open(&self, place: Place) -> Arc<Examined> {
        let place = place.whole();
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = cache.iter().position(|(known, _)| *known == place).and_then(|index| cache.remove(index));
        let examined = match cached {
            Some((_, examined)) => examined,
            None => Arc::new(self.examine(place)),
        };
        cache.truncate(CACHED - 1);
        cache.push_front((place, examined.clone()));
        examined
    }
}
