//! A note as it is filed: under what it is about, whichever logs are open and in whatever order.

use super::{Note, Version};
use crate::session::{Place, Selection, Workspace};
use serde::{Deserialize, Serialize};

/// A place in the log that has this key. The place's own log number is 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Anchor {
    pub log: String,
    #[serde(rename = "at")]
    pub place: Place,
}

impl Anchor {
    pub fn new(log: &str, place: Place) -> Self {
        Self { log: log.to_owned(), place: Place { log: 0, ..place } }
    }

    fn of(workspace: &Workspace, place: Place) -> Option<Self> {
        let document = workspace.documents.get(place.log)?;
        let benchmark = document.benchmark_in_origin(place.benchmark)?;
        Some(Self::new(document.key(), Place { benchmark, ..place }))
    }

    /// One for each open copy of its log. The log need not have such a place any more.
    pub fn places<'a>(&'a self, workspace: &'a Workspace) -> impl Iterator<Item = Place> + 'a {
        workspace.logs_with_key(&self.log).iter().filter_map(|&log| {
            let benchmark = workspace.documents[log].benchmark_from_origin(self.place.benchmark)?;
            Some(Place { log, benchmark, ..self.place })
        })
    }
}

/// A note's identity. The sides of a comparison are in ascending order, and so are the rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Subject {
    #[serde(flatten)]
    pub(super) anchor: Anchor,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Selection>,
    #[serde(rename = "vs", skip_serializing_if = "Option::is_none")]
    pub(super) versus: Option<Anchor>,
}

impl Subject {
    /// Also returns whether the sides had to be reversed.
    pub(super) fn new(first: Anchor, rows: Option<Selection>, second: Option<Anchor>) -> (Self, bool) {
        let rows = rows.map(Selection::ascending);
        match second {
            Some(second) if second < first => (Self { anchor: second, rows, versus: Some(first) }, true),
            versus => (Self { anchor: first, rows, versus }, false),
        }
    }

    pub(super) fn of(workspace: &Workspace, note: &Note) -> Option<(Self, bool)> {
        let second = match note.versus {
            Some(versus) => Some(Anchor::of(workspace, versus)?),
            None => None,
        };
        Some(Self::new(Anchor::of(workspace, note.place)?, note.rows, second))
    }

    /// A note with this text for each way in which the open logs hold the subject.
    pub(super) fn notes(&self, workspace: &Workspace, text: &str, is_reversed: bool) -> Vec<Note> {
        let note = |place: Place, versus: Option<Place>| Note { place, rows: self.rows, versus, text: text.to_owned() };
        let mut notes: Vec<Note> = Vec::new();
        for first in self.anchor.places(workspace) {
            let Some(versus) = &self.versus else {
                notes.push(note(first, None));
                continue;
            };
            for second in versus.places(workspace) {
                let pair = if is_reversed { note(second, Some(first)) } else { note(first, Some(second)) };
                if !notes.iter().any(|known| known.has_subject_of(&pair)) {
                    notes.push(pair);
                }
            }
        }
        notes
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Draft {
    /// Empty for a deletion.
    pub text: String,
    pub version: Version,
    /// Its writer had the subject's second side as A.
    #[serde(rename = "reversed", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_reversed: bool,
}

impl Draft {
    /// Two texts have one version when a copy had its paths stripped. The fuller one stays.
    fn replaces(&self, other: &Self) -> bool {
        let is_fuller = (self.text.chars().count(), self) > (other.text.chars().count(), other);
        self.version.is_above(&other.version) || (self.version == other.version && is_fuller)
    }
}

/// What is known of one subject.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filed {
    /// The subject in words, for when its log is not open or no longer has the place.
    #[serde(default)]
    pub(super) about: String,
    /// None is above another. They are sorted, so that copies that have met are equal.
    pub(super) drafts: Vec<Draft>,
}

impl Filed {
    /// Returns whether the draft was news.
    pub(super) fn add(&mut self, draft: Draft) -> bool {
        if self.drafts.iter().any(|known| *known == draft || known.replaces(&draft)) {
            return false;
        }
        self.drafts.retain(|known| !draft.replaces(known));
        self.drafts.push(draft);
        self.drafts.sort_unstable();
        true
    }

    /// Returns whether `other` had news.
    pub(super) fn merge(&mut self, other: Self) -> bool {
        if self.about.is_empty() {
            self.about = other.about;
        }
        let mut has_news = false;
        for draft in other.drafts {
            has_news |= self.add(draft);
        }
        has_news
    }

    /// Replaces all drafts.
    pub(super) fn write(&mut self, text: &str, is_reversed: bool, writer: &str) {
        let mut version = Version::default();
        for draft in &self.drafts {
            version.include(&draft.version);
        }
        version.count_edit(writer);
        self.drafts = vec![Draft { text: text.to_owned(), version, is_reversed }];
    }

    /// None when it is deleted, and several in a conflict. An edit outlives a deletion that did not know of it.
    pub(super) fn texts(&self) -> Vec<&str> {
        let mut texts: Vec<&str> =
            self.drafts.iter().map(|draft| draft.text.as_str()).filter(|text| !text.is_empty()).collect();
        texts.dedup();
        texts
    }

    pub(super) fn is_reversed(&self) -> bool {
        self.drafts.last().is_some_and(|draft| draft.is_reversed)
    }
}
