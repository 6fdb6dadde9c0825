//! Chooses what goes into a saved page or a link.

use super::scrub::{Removals, scrub};
use super::{Bundle, Excerpt};
use crate::legacy::model::{Benchmark, Log};
use crate::workspace::{Note, Place, Tab, View, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// The benchmark on screen, or both sides of the comparison.
    Current,
}

pub struct Share<'a> {
    pub workspace: &'a Workspace,
    pub view: &'a View,
    pub notes: &'a [Note],
    pub scope: Scope,
    pub strip_paths: bool,
}

impl Share<'_> {
    /// Each log that goes along and, unless it goes whole, the benchmarks that are kept of it.
    fn parts(&self) -> Vec<(usize, Option<Vec<usize>>)> {
        let shown: Vec<Place> = std::iter::once(self.view.place)
            .chain(self.view.versus.filter(|_| self.view.tab == Tab::Compare))
            .collect();
        let is_filled_in = || {
            shown
                .iter()
                .any(|&place| self.workspace.open(place).study.as_ref().is_some_and(|study| study.profile.filled_in))
        };
        let part = |log: usize| {
            let document = &self.workspace.documents[log];
            let mut kept: Vec<usize> =
                shown.iter().filter(|place| place.log == log).map(|place| place.benchmark).collect();
            kept.sort();
            kept.dedup();
            match self.scope {
                Scope::Everything => Some((log, None)),
                Scope::Current if document.is_saved_log() => {
                    (!kept.is_empty() || is_filled_in()).then_some((log, None))
                }
                Scope::Current => (!kept.is_empty()).then_some((log, Some(kept))),
            }
        };
        (0..self.workspace.documents.len()).filter_map(part).collect()
    }

    fn text(&self, log: usize, kept: Option<&[usize]>) -> std::borrow::Cow<'_, str> {
        let log = &self.workspace.documents[log].log;
        kept.map_or(log.text.as_str().into(), |kept| {
            kept.iter().map(|&at| benchmark_text(log, &log.benchmarks[at])).collect::<String>().into()
        })
    }

    /// What stripping paths would take out.
    pub fn removals(&self) -> Removals {
        let mut removals = Removals::new();
        self.parts().iter().for_each(|(log, kept)| drop(scrub(&self.text(*log, kept.as_deref()), &mut removals)));
        removals
    }

    /// `originals` has the bytes that each log was read from, where they are still at hand.
    pub fn bundle(&self, mut originals: Vec<Option<Vec<u8>>>) -> Bundle {
        let parts = self.parts();
        let logs = parts.iter().map(|(log, kept)| {
            let text = self.text(*log, kept.as_deref());
            let bytes = match originals.get_mut(*log).and_then(Option::take).filter(|_| kept.is_none()) {
                _ if self.strip_paths => scrub(&text, &mut Removals::new()).into_bytes(),
                Some(original) => original,
                None => text.into_owned().into_bytes(),
            };
            (self.workspace.documents[*log].name.clone(), bytes)
        });
        let map = |place: Place| {
            let log = parts.iter().position(|part| part.0 == place.log)?;
            let benchmark = parts[log]
                .1
                .as_ref()
                .map_or(Some(place.benchmark), |kept| kept.binary_search(&place.benchmark).ok())?;
            Some(Place { log, benchmark, ..place })
        };
        let line = self.view.line.filter(|_| self.scope == Scope::Everything);
        Bundle {
            logs: logs.collect(),
            view: self.view.moved(&map).map(|view| View { line, ..view }),
            notes: self.notes.iter().filter_map(|note| note.moved(&map)).collect(),
        }
    }
}

fn benchmark_text(log: &Log, benchmark: &Benchmark) -> String {
    let text = log.text.as_str();
    let closing = benchmark.closing.iter().flatten().map(|line| format!("{}\n", line.of(text)));
    std::iter::once(format!("{}\n", benchmark.span.of(text))).chain(closing).collect()
}

impl Excerpt<'_> {
    /// Just these rows and their notes, for a short link.
    pub fn bundle(&self) -> Bundle {
        let notes = self.notes.iter().map(|&note| Note { place: Place::default(), ..note.clone() }).collect();
        Bundle { logs: vec![(self.title.clone(), self.listing().into_bytes())], view: None, notes }
    }
}
