//! A reader's notes, and how their copies in tabs, pages and links come together.
//!
//! A note's identity is its *subject*: a benchmark, some rows or a comparison, in logs that are named by their key.
//! Each edit makes a *draft* whose [`Version`] is above all that its writer saw, and a deletion is a draft without
//! text. A draft replaces those below it, in whatever order they meet. Drafts of which neither is above the other are
//! a conflict, and stay until someone edits the note.

mod filed;
mod notebook;
mod stored;
mod version;

pub use filed::{Filed, Subject};
pub use notebook::{Detached, Notebook};
pub use stored::{STORAGE_PREFIX, StoredNote};
pub use version::Version;

use super::{Place, Selection};
use serde::{Deserialize, Serialize};

/// On a benchmark; with `rows`, on some of its instructions; with `versus`, on a comparison whose side A is `place`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    #[serde(rename = "at")]
    pub place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Selection>,
    #[serde(rename = "vs", skip_serializing_if = "Option::is_none")]
    pub versus: Option<Place>,
    pub text: String,
}

impl Note {
    /// Whether both are about the same thing. A comparison is the same with its sides swapped.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        let is_same = self.place == other.place && self.versus == other.versus;
        let is_swapped = Some(self.place) == other.versus && self.versus == Some(other.place);
        (is_same || is_swapped) && self.rows.map(Selection::range) == other.rows.map(Selection::range)
    }

    /// The same note after logs or benchmarks were renumbered. `None` if its subject is gone.
    pub fn moved(&self, map: &impl Fn(Place) -> Option<Place>) -> Option<Self> {
        let versus = match self.versus {
            Some(versus) => Some(map(versus)?),
            None => None,
        };
        Some(Self { place: map(self.place)?, versus, ..self.clone() })
    }
}

/// One draft of a note, as a page or link carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    #[serde(flatten)]
    pub note: Note,
    /// Format 1 has none.
    #[serde(default)]
    pub version: Version,
}

impl Revision {
    pub fn moved(&self, map: &impl Fn(Place) -> Option<Place>) -> Option<Self> {
        Some(Self { note: self.note.moved(map)?, version: self.version.clone() })
    }
}

impl From<Note> for Revision {
    fn from(note: Note) -> Self {
        Self { version: Version::of_unversioned(&note.text), note }
    }
}
