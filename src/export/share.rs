//! Chooses what goes into a saved page or a link.

use super::scrub::{Removals, Scrubber};
use super::{Bundle, Excerpt, Packed};
use crate::explain::inlining::Declarations;
use crate::link::{self, Profile};
use crate::model::{Benchmark, Text};
use crate::session::{Examined, Note, Notebook, Origin, Place, SourceFile, Tab, View, Workspace};
use std::borrow::Cow;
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
    pub strip_paths: bool,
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
    /// A side file, with only what the shared profiles use.
    Trimmed(String),
}

impl<'a> Share<'a> {
    /// Both steps at once. The command spreads the parts over cores, and the page over tasks.
    #[cfg(test)]
    pub fn bundle(&self, originals: Vec<Option<Vec<u8>>>) -> Bundle {
        let parts: Vec<Part> = (0..self.workspace.documents.len()).filter_map(|log| self.part(log)).collect();
        self.pack(&parts, originals)
    }

    /// What goes along of one file. For a side file this is the slow step.
    pub fn part(&self, log: usize) -> Option<Part> {
        let extent = if self.workspace.documents[log].is_side_file() {
            self.extent_of_side_file(log)?
        } else if self.scope == Scope::Everything {
            Extent::Whole
        } else {
            Extent::Benchmarks(Some(self.shown_benchmarks(log)).filter(|kept| !kept.is_empty())?)
        };
        Some(Part { log, extent })
    }

    /// Whether [`Self::pack`] would use the bytes that a part was read from.
    pub fn is_verbatim(&self, part: &Part) -> bool {
        matches!(part.extent, Extent::Whole) && !self.strip_paths
    }

    /// `originals` has the bytes that each file was read from, where they are still at hand.
    pub fn pack(&self, parts: &[Part], mut originals: Vec<Option<Vec<u8>>>) -> Bundle {
        let mut bundle = self.without_logs(parts);
        let mut scrubber = if self.strip_paths { Some(scrubber_for(self.workspace)) } else { None };
        for part in parts {
            let document = &self.workspace.documents[part.log];
            let original = originals.get_mut(part.log).and_then(Option::take);
            let origin = Some(self.origin(part));
            bundle.logs.push(match (&mut scrubber, original) {
                (Some(scrubber), _) => {
                    let bytes = scrubber.scrub(&self.text(part)).into_bytes();
                    Packed { name: scrubber.scrub_name(&document.name), bytes, origin }
                }
                (None, Some(bytes)) if self.is_verbatim(part) => {
                    Packed { name: document.name.clone(), bytes, origin: document.origin.clone() }
                }
                (None, _) => {
                    Packed { name: document.name.clone(), bytes: self.text(part).into_owned().into_bytes(), origin }
                }
            });
        }
        if let Some(scrubber) = &mut scrubber {
            scrub_additions(&mut bundle, scrubber);
        }
        bundle
    }

    /// What stripping would take out of these parts, and of the notes and sources that go with them.
    pub fn removals(&self, parts: &[Part]) -> Removals {
        let mut scrubber = scrubber_for(self.workspace);
        for part in parts {
            scrubber.scrub(&self.text(part));
            scrubber.scrub_name(&self.workspace.documents[part.log].name);
        }
        scrub_additions(&mut self.without_logs(parts), &mut scrubber);
        scrubber.removals().clone()
    }

    /// The open source files that the sampled code of the shared profiles comes from.
    pub fn sources(&self) -> Vec<&'a SourceFile> {
        if self.workspace.sources.is_empty() {
            return Vec::new();
        }
        let mut methods: BTreeMap<usize, BTreeSet<String>> = BTreeMap::new();
        for place in self.places() {
            let Some(analysis) = self.workspace.examine(place).analysis else { continue };
            for compiled in analysis.relevant() {
                methods.entry(place.log).or_default().extend(compiled.code.methods.iter().cloned());
            }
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
        let renumber = |place: Place| {
            let log = parts.iter().position(|part| part.log == place.log)?;
            let benchmark = match &parts[log].extent {
                Extent::Benchmarks(kept) => kept.binary_search(&place.benchmark).ok()?,
                Extent::Whole | Extent::Trimmed(_) => place.benchmark,
            };
            Some(Place { log, benchmark, ..place })
        };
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

    /// Every profile that goes along.
    fn places(&self) -> Vec<Place> {
        let workspace = self.workspace;
        let places: BTreeSet<Place> = match self.scope {
            Scope::Everything => workspace.runs().into_iter().flat_map(|log| workspace.all_places(log)).collect(),
            Scope::Current => {
                self.shown_places().iter().flat_map(|place| workspace.places(place.log, place.benchmark)).collect()
            }
        };
        places.into_iter().collect()
    }

    /// A side file that is read for its own sake goes whole, and one that joins no shared profile stays behind.
    fn extent_of_side_file(&self, log: usize) -> Option<Extent> {
        let workspace = self.workspace;
        let notes = self.notebook.notes(workspace);
        let has_notes =
            notes.iter().any(|note| note.place.log == log || note.versus.is_some_and(|other| other.log == log));
        let is_wanted = self.scope == Scope::Everything && (has_notes || workspace.runs().contains(&log));
        if is_wanted || self.shown_places().iter().any(|place| place.log == log) {
            return Some(Extent::Whole);
        }
        let candidates = self.places().into_iter().filter(|&place| workspace.belongs(log, place));
        let examined: Vec<(Place, Examined)> = candidates.map(|place| (place, workspace.examine(place))).collect();
        let mut profiles: Vec<&Profile> = Vec::new();
        for (place, examined) in &examined {
            let Some(analysis) = &examined.analysis else { continue };
            if !analysis.profile.joined.contains(&log) {
                continue;
            }
            if self.points_at_unsampled_code(*place, &analysis.profile, &notes) {
                return Some(Extent::Whole);
            }
            profiles.push(&analysis.profile);
        }
        if profiles.is_empty() {
            return None;
        }
        Some(link::trim(&workspace.documents[log].source, &profiles).map_or(Extent::Whole, Extent::Trimmed))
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

    fn text<'part>(&'part self, part: &'part Part) -> Cow<'part, str> {
        let document = &self.workspace.documents[part.log];
        match &part.extent {
            Extent::Whole => document.text().as_str().into(),
            Extent::Trimmed(text) => text.into(),
            Extent::Benchmarks(kept) => {
                kept.iter().map(|&number| benchmark_text(document.text(), &document.benchmarks()[number])).collect()
            }
        }
    }

    fn origin(&self, part: &Part) -> Origin {
        let document = &self.workspace.documents[part.log];
        let benchmarks = match &part.extent {
            Extent::Benchmarks(kept) => kept.iter().map(|&number| document.benchmark_in_origin(number)).collect(),
            Extent::Whole | Extent::Trimmed(_) => document.origin.as_ref().and_then(|origin| origin.benchmarks.clone()),
        };
        Origin { key: document.key().to_owned(), benchmarks }
    }
}

/// It learns the users' names from all logs, also from those that stay behind.
fn scrubber_for(workspace: &Workspace) -> Scrubber {
    Scrubber::new(workspace.runs().into_iter().map(|log| workspace.documents[log].text().as_str()))
}

fn scrub_additions(bundle: &mut Bundle, scrubber: &mut Scrubber) {
    for revision in &mut bundle.notes {
        revision.note.text = scrubber.scrub(&revision.note.text);
    }
    for source in &mut bundle.sources {
        source.name = scrubber.scrub_name(&source.name);
        source.text = scrubber.scrub(&source.text);
    }
}

fn benchmark_text(text: &Text, benchmark: &Benchmark) -> String {
    let spans = std::iter::once(&benchmark.span).chain(benchmark.closing.iter().flatten());
    spans.map(|span| format!("{}\n", span.of(text.as_str()))).collect()
}

impl Excerpt<'_> {
    /// Just these rows and their notes, for a short link. There is no dialog to ask in, so it is always stripped.
    pub fn bundle(&self, workspace: &Workspace, notebook: &Notebook) -> Bundle {
        let mut scrubber = scrubber_for(workspace);
        let listing = scrubber.scrub(&self.listing()).into_bytes();
        let mut revisions = notebook.revisions(workspace);
        revisions.retain(|revision| self.notes.iter().any(|note| note.has_subject_of(&revision.note)));
        let notes = revisions.iter().filter_map(|revision| revision.moved(&|_| Some(Place::default())));
        let mut bundle = Bundle {
            logs: vec![Packed::new(&scrubber.scrub(&self.title), listing)],
            notes: notes.collect(),
            ..Bundle::default()
        };
        scrub_additions(&mut bundle, &mut scrubber);
        bundle
    }
}
