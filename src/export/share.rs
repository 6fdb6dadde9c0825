//! Chooses what goes into a saved page, a link or Markdown.

use super::masking::{Masked, Masker};
use super::{Bundle, Excerpt, Packed, compared, parallel};
use crate::explain::Declarations;
use crate::link::{self, Profile};
use crate::model::Span;
use crate::session::{Document, Note, Notebook, Origin, Place, SourceFile, Tab, View, Workspace, fingerprint};
use crate::words;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// The benchmark on screen, or both sides of the comparison.
    Current,
}

#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub workspace: &'a Workspace,
    pub view: &'a View,
    pub notebook: &'a Notebook,
    pub scope: Scope,
    pub keeps_private: bool,
    /// Whether the source files go along that the shared code comes from.
    pub with_sources: bool,
}

/// An open file that goes along.
#[derive(Clone)]
pub struct Part {
    pub log: usize,
    extent: Extent,
}

#[derive(Clone)]
enum Extent {
    Whole,
    /// Ascending.
    Benchmarks(Vec<usize>),
    /// A side file, with only what a shared profile uses.
    Trimmed(String),
}

impl<'a> Share<'a> {
    /// The files that go along. The page takes the same steps, with a pause after each profile.
    pub fn parts(&self) -> Vec<Part> {
        let notes = self.notebook.notes(self.workspace);
        self.with_logs(parallel::map(&self.places(), |&place| self.side_files_of(place, &notes)).concat())
    }

    /// Every profile that goes along.
    pub fn places(&self) -> Vec<Place> {
        let workspace = self.workspace;
        let places: BTreeSet<Place> = match self.scope {
            Scope::Everything => workspace.runs().into_iter().flat_map(|log| workspace.all_places(log)).collect(),
            Scope::Current => {
                self.shown_places().iter().flat_map(|place| workspace.places(place.log, place.benchmark)).collect()
            }
        };
        places.into_iter().collect()
    }

    /// What one profile uses of its side files. This is the slow step.
    pub fn side_files_of(&self, place: Place, notes: &[Note]) -> Vec<Part> {
        if !self.workspace.has_side_files() {
            return Vec::new();
        }
        let Some(analysis) = self.workspace.examine(place).analysis else { return Vec::new() };
        let profile = &analysis.profile;
        let must_stay_whole = self.points_at_unsampled_code(place, profile, notes);
        let part = |&log: &usize| {
            let trimmed =
                if must_stay_whole { None } else { link::trim(&self.workspace.documents[log].source, profile) };
            Part { log, extent: trimmed.map_or(Extent::Whole, Extent::Trimmed) }
        };
        profile.joined.iter().map(part).collect()
    }

    /// Adds the logs to the side files of all profiles. A side file goes whole if it serves two of them, or if it is read
    /// for its own sake.
    pub fn with_logs(&self, side_files: Vec<Part>) -> Vec<Part> {
        let mut extents: BTreeMap<usize, Extent> = BTreeMap::new();
        for Part { log, extent } in side_files {
            extents.entry(log).and_modify(|known| *known = Extent::Whole).or_insert(extent);
        }
        let mut wanted: BTreeSet<usize> = self.shown_places().iter().map(|place| place.log).collect();
        if self.scope == Scope::Everything {
            wanted.extend(self.workspace.runs());
            let notes = self.notebook.notes(self.workspace);
            wanted.extend(notes.iter().flat_map(|note| [Some(note.place), note.versus]).flatten().map(|at| at.log));
        }
        for log in wanted {
            let is_whole = self.scope == Scope::Everything || self.workspace.documents[log].is_side_file();
            extents.insert(log, if is_whole { Extent::Whole } else { Extent::Benchmarks(self.shown_benchmarks(log)) });
        }
        extents.into_iter().map(|(log, extent)| Part { log, extent }).collect()
    }

    /// Whether [`Self::pack`] would use the bytes that a part was read from.
    pub fn is_verbatim(&self, part: &Part) -> bool {
        let has_stacks = matches!(self.workspace.documents[part.log].source, crate::formats::Source::Stacks(_));
        matches!(part.extent, Extent::Whole) && self.keeps_private && !has_stacks
    }

    /// `originals` has the bytes that each file was read from, where they are still at hand.
    pub fn pack(&self, parts: &[Part], originals: Vec<Option<Vec<u8>>>) -> (Bundle, Masked) {
        self.pack_with(parts, originals, &BTreeMap::new())
    }

    /// For a link, which may lack side files and sources. Where its reader would come to another verdict, it carries the
    /// sender's.
    pub fn pack_with_verdicts(&self, parts: &[Part]) -> Bundle {
        let (plain, _) = self.pack(parts, Vec::new());
        let Ok(received) = plain.open() else { return plain };
        let mut quotes: BTreeMap<Place, String> = BTreeMap::new();
        for place in self.places() {
            let Some(verdict) = verdict_at(self.workspace, place) else { continue };
            let there = renumbered(parts, place).and_then(|place| verdict_at(&received.workspace, place));
            if there.as_ref() != Some(&verdict) {
                quotes.insert(place, format!("\n# Sender's verdict: {verdict}"));
            }
        }
        if quotes.is_empty() {
            return plain;
        }
        if let [first, second] = self.shown_places()[..] {
            let text = compared(self.workspace, [first, second]);
            *quotes.entry(first).or_default() += &format!("\n# Sender's comparison: {}", text.explanation());
        }
        self.pack_with(parts, Vec::new(), &quotes).0
    }

    fn pack_with(
        &self,
        parts: &[Part],
        mut originals: Vec<Option<Vec<u8>>>,
        quotes: &BTreeMap<Place, String>,
    ) -> (Bundle, Masked) {
        let mut bundle = self.without_logs(parts);
        let mut masker = if self.keeps_private { None } else { Some(Masker::new(self.workspace)) };
        let mut keys: BTreeMap<&str, String> = BTreeMap::new();
        for part in parts {
            let document = &self.workspace.documents[part.log];
            let name = masker.as_mut().map_or(document.name.clone(), |masker| masker.prose(&document.name));
            bundle.logs.push(match originals.get_mut(part.log).and_then(Option::take) {
                Some(bytes) if self.is_verbatim(part) => Packed { name, bytes, origin: document.origin.clone() },
                _ => {
                    let secrets = masker.as_ref().map(Masker::secrets);
                    let text = text_of(document, part, quotes, &mut masker);
                    let mut origin = origin_of(document, part);
                    // A key is a hash of the original, and would give away what was masked.
                    if masker.as_ref().map(Masker::secrets) != secrets {
                        origin = Origin { key: fingerprint(&text), benchmarks: None, ..origin };
                    }
                    keys.insert(document.key(), origin.key.clone());
                    Packed { name, bytes: text.into_bytes(), origin: Some(origin) }
                }
            });
        }
        let Some(mut masker) = masker else { return (bundle, Masked::new()) };
        for revision in &mut bundle.notes {
            revision.note.text = masker.prose(&revision.note.text);
        }
        for source in &mut bundle.sources {
            source.name = masker.source_name(&source.name);
            source.text = masker.source(&source.text);
            source.logs = source.logs.iter().filter_map(|key| keys.get(&**key).cloned()).collect();
        }
        (bundle, masker.into_masked())
    }

    /// The open source files that the sampled code of the shared profiles comes from.
    pub fn sources(&self) -> Vec<&'a SourceFile> {
        if self.workspace.sources.is_empty() {
            return Vec::new();
        }
        let places = self.places();
        let sampled =
            |&place: &Place| self.workspace.examine(place).analysis.map(|analysis| analysis.sampled_methods());
        let mut methods: BTreeMap<usize, BTreeSet<String>> = BTreeMap::new();
        for (place, sampled) in places.iter().zip(parallel::map(&places, sampled)) {
            methods.entry(place.log).or_default().extend(sampled.into_iter().flatten());
        }
        let mut used: Vec<&SourceFile> = Vec::new();
        for (log, methods) in methods {
            for source in self.workspace.sources_of(log) {
                let declarations = Declarations::new(&source.name, &source.text);
                if methods.iter().any(|method| declarations.holds(method)) && !used.contains(&&**source) {
                    used.push(source);
                }
            }
        }
        used
    }

    fn without_logs(&self, parts: &[Part]) -> Bundle {
        let renumber = |place: Place| renumbered(parts, place);
        let line = if self.scope == Scope::Everything { self.view.line } else { None };
        Bundle {
            logs: Vec::new(),
            sources: if self.with_sources { self.sources().into_iter().cloned().collect() } else { Vec::new() },
            view: self.view.moved(&renumber).map(|view| View { line, ..view }),
            notes: self.notebook.revisions(self.workspace).iter().filter_map(|note| note.moved(&renumber)).collect(),
        }
    }

    fn shown_places(&self) -> Vec<Place> {
        match self.view.pair() {
            Some(pair) if self.view.tab == Tab::Compare => pair.to_vec(),
            _ => vec![self.view.place],
        }
    }

    fn shown_benchmarks(&self, log: usize) -> Vec<usize> {
        let shown = self.shown_places().into_iter().filter(|place| place.log == log);
        let benchmarks: BTreeSet<usize> = shown.map(|place| place.benchmark).collect();
        benchmarks.into_iter().collect()
    }

    /// Trimming would take away the rows of the view, or of a note.
    fn points_at_unsampled_code(&self, place: Place, profile: &Profile, notes: &[Note]) -> bool {
        let noted = notes.iter().map(|note| (note.place, note.rows));
        let mut pointers = noted.chain([(self.view.place, self.view.selection)]);
        pointers.any(|(pointed, rows)| {
            let inst = if pointed.whole() == place { rows.and_then(|rows| profile.find(rows.cursor)) } else { None };
            inst.is_some_and(|inst| profile.compilations[inst.compilation].weights.iter().all(Option::is_none))
        })
    }
}

/// The same place among the parts, which ascend.
fn renumbered(parts: &[Part], place: Place) -> Option<Place> {
    let log = parts.binary_search_by_key(&place.log, |part| part.log).ok()?;
    let benchmark = match &parts[log].extent {
        Extent::Benchmarks(kept) => kept.binary_search(&place.benchmark).ok()?,
        Extent::Whole | Extent::Trimmed(_) => place.benchmark,
    };
    Some(Place { log, benchmark, ..place })
}

fn verdict_at(workspace: &Workspace, place: Place) -> Option<String> {
    Some(words::causes::verdict(workspace.open(place).analysis.as_ref()?)?.quotation())
}

/// Each of the `quotes` follows the report of its place.
fn text_of(document: &Document, part: &Part, quotes: &BTreeMap<Place, String>, masker: &mut Option<Masker>) -> String {
    let text = document.text().as_str();
    let stretch = |span: Span, masker: &mut Option<Masker>| match masker {
        Some(masker) => masker.document(document, span),
        None => span.of(text).to_owned(),
    };
    let kept = match &part.extent {
        Extent::Whole => return stretch(Span::new(0, text.len()), masker),
        Extent::Trimmed(text) => return masker.as_mut().map_or(text.clone(), |masker| masker.side_file(text)),
        Extent::Benchmarks(kept) => kept,
    };
    let mut out = String::new();
    for &number in kept {
        let benchmark = &document.benchmarks()[number];
        let mut rest = benchmark.span;
        for (fork, report) in benchmark.reports.iter().enumerate() {
            let Some(quote) = quotes.get(&Place { report: fork, ..Place::new(part.log, number) }) else { continue };
            let end = report.code_spans().last().map_or(rest.end, |code| code.end).clamp(rest.start, rest.end);
            out += &stretch(Span { end, ..rest }, masker);
            out += &masker.as_mut().map_or(quote.clone(), |masker| masker.of_jmh(quote));
            out.push('\n');
            rest.start = end;
        }
        for &span in std::iter::once(&rest).chain(benchmark.closing.iter().flatten()) {
            out += &(stretch(span, masker) + "\n");
        }
    }
    out
}

fn origin_of(document: &Document, part: &Part) -> Origin {
    let benchmarks = match &part.extent {
        Extent::Benchmarks(kept) => kept.iter().map(|&number| document.benchmark_in_origin(number)).collect(),
        Extent::Whole | Extent::Trimmed(_) => document.origin.as_ref().and_then(|origin| origin.benchmarks.clone()),
    };
    let own = document.origin.as_ref().map(|origin| origin.own.clone()).unwrap_or_default();
    Origin { key: document.key().to_owned(), benchmarks, own }
}

impl Excerpt<'_> {
    /// Just these rows and their notes, for a short link.
    pub fn bundle(&self, workspace: &Workspace, notebook: &Notebook) -> Bundle {
        let mut revisions = notebook.revisions(workspace);
        revisions.retain(|revision| self.notes.iter().any(|note| note.has_subject_of(&revision.note)));
        let mut notes: Vec<_> = revisions.iter().filter_map(|note| note.moved(&|_| Some(Place::default()))).collect();
        for revision in &mut notes {
            revision.note.text = self.masked(&revision.note.text, Masker::prose);
        }
        let log = Packed::new(&self.masked(&self.title, Masker::of_jmh), self.listing().into_bytes());
        Bundle { logs: vec![log], notes, ..Bundle::default() }
    }
}
