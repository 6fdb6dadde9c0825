//! Notes as items of the browser's local storage, one item each. docs/sharing.md describes both formats.

use super::filed::{Anchor, Draft};
use super::{Filed, Note, Subject, Version};
use serde::Deserialize;
use std::collections::BTreeMap;

/// Starts the key of every item, in any format.
pub const STORAGE_PREFIX: &str = "hotloop:notes:";
const FORMAT_1: &str = "hotloop:notes:1:";
const FORMAT_2: &str = "hotloop:notes:2:";

#[derive(Clone, Debug, PartialEq)]
pub struct StoredNote {
    pub(super) subject: Subject,
    pub(super) filed: Filed,
}

impl StoredNote {
    pub fn key(&self) -> String {
        format!("{FORMAT_2}{}", serde_json::to_string(&self.subject).expect("a subject has only strings"))
    }

    /// The item's new value. It keeps what another tab has put into the `present` one.
    pub fn value(&self, present: Option<&str>) -> String {
        let mut filed = self.filed.clone();
        if let Some(Ok(other)) = present.map(serde_json::from_str) {
            filed.merge(other);
        }
        serde_json::to_string(&filed).expect("a note has only strings and numbers")
    }

    pub(super) fn parse(key: &str, value: &str) -> Option<Self> {
        let subject = serde_json::from_str(key.strip_prefix(FORMAT_2)?).ok()?;
        Some(Self { subject, filed: serde_json::from_str(value).ok()? })
    }
}

/// All notes of one log.
#[derive(Deserialize)]
struct Format1Item {
    notes: Vec<Format1Note>,
    /// The notes that came with a page or link. `notes` holds what has become of them.
    seen: Vec<Format1Note>,
}

#[derive(Deserialize)]
struct Format1Note {
    note: Note,
    /// The key of side B's log, for a comparison of two logs.
    other_log: Option<String>,
}

impl Format1Note {
    fn subject(&self, log: &str) -> (Subject, bool) {
        let second = self.note.versus.map(|versus| Anchor::new(self.other_log.as_deref().unwrap_or(log), versus));
        Subject::new(Anchor::new(log, self.note.place), self.note.rows, second)
    }
}

/// A note's version is above those of the texts that it had `seen`, so an edit or a deletion outlives their page.
pub(super) fn parse_format_1(key: &str, value: &str) -> Vec<StoredNote> {
    let Some(log) = key.strip_prefix(FORMAT_1) else { return Vec::new() };
    let Ok(item) = serde_json::from_str::<Format1Item>(value) else { return Vec::new() };
    let mut deletions: BTreeMap<Subject, Version> = BTreeMap::new();
    for seen in &item.seen {
        deletions.entry(seen.subject(log).0).or_default().include(&Version::of_unversioned(&seen.note.text));
    }
    let mut drafts = Vec::new();
    for kept in &item.notes {
        let (subject, is_reversed) = kept.subject(log);
        let mut version = deletions.remove(&subject).unwrap_or_default();
        version.include(&Version::of_unversioned(&kept.note.text));
        drafts.push((subject, Draft { text: kept.note.text.clone(), version, is_reversed }));
    }
    for (subject, mut version) in deletions {
        version.include(&Version::of_unversioned(""));
        drafts.push((subject, Draft { text: String::new(), version, is_reversed: false }));
    }
    let stored = |(subject, draft)| StoredNote { subject, filed: Filed { about: String::new(), drafts: vec![draft] } };
    drafts.into_iter().map(stored).collect()
}
