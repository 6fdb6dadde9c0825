//! A reader's notes.

use super::{Place, Selection, Workspace};
use crate::legacy::model::format::short_address;
use serde::{Deserialize, Serialize};

/// On a benchmark; with `rows`, on some of its instructions; with `versus`, on a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Note {
    pub place: Place,
    pub rows: Option<Selection>,
    pub versus: Option<Place>,
    pub text: String,
}

/// Spelled as in the address bar.
#[derive(Serialize, Deserialize)]
struct Stored {
    at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vs: Option<String>,
    text: String,
}

impl From<Note> for Stored {
    fn from(note: Note) -> Self {
        Self {
            at: note.place.to_string(),
            rows: note.rows.map(|rows| rows.to_string()),
            vs: note.versus.map(|place| place.to_string()),
            text: note.text,
        }
    }
}

impl TryFrom<Stored> for Note {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let rows = stored.rows.map(|rows| rows.parse()).transpose().map_err(|_| "not a range of addresses")?;
        Ok(Self {
            place: stored.at.parse()?,
            rows,
            versus: stored.vs.map(|place| place.parse()).transpose()?,
            text: stored.text,
        })
    }
}

impl Note {
    /// Whether both are about the same thing. A comparison is the same with its sides swapped.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        let same = (self.place, self.versus) == (other.place, other.versus);
        let swapped = (Some(self.place), self.versus) == (other.versus, Some(other.place));
        (same || swapped) && self.rows.map(Selection::range) == other.rows.map(Selection::range)
    }

    /// The same note after logs or benchmarks were renumbered. `None` if its subject is gone.
    pub fn moved(&self, map: &impl Fn(Place) -> Option<Place>) -> Option<Self> {
        let versus = if let Some(versus) = self.versus { Some(map(versus)?) } else { None };
        Some(Self { place: map(self.place)?, versus, ..self.clone() })
    }

    /// Adds a note from elsewhere. Another text on the same subject is kept beside it.
    pub fn merge_into(self, notes: &mut Vec<Self>) {
        match notes.iter_mut().find(|known| known.has_subject_of(&self)) {
            Some(known) if known.text.contains(&self.text) => {}
            Some(known) if self.text.contains(&known.text) => known.text = self.text,
            Some(known) => known.text = format!("{}\n\n{}", known.text, self.text),
            None => notes.push(self),
        }
    }

    /// `…b550 to …b5a1`
    pub fn rows_text(&self) -> Option<String> {
        let (first, last) = self.rows?.range().into_inner();
        Some(if first == last {
            short_address(first)
        } else {
            format!("{} to {}", short_address(first), short_address(last))
        })
    }

    pub fn subject(&self, workspace: &Workspace) -> String {
        let title = workspace.title(self.place);
        match (self.rows_text(), self.versus) {
            (Some(rows), _) => format!("{title}, {rows}"),
            (None, Some(versus)) if versus.log != self.place.log => {
                let [a, b] = [self.place, versus].map(|place| &workspace.documents[place.log].name);
                format!("{}, in {a} and {b}", workspace.pair_title([self.place, versus]))
            }
            (None, Some(versus)) => workspace.pair_title([self.place, versus]),
            (None, None) => title,
        }
    }
}
