//! Notes in local storage, filed under their log's fingerprint. docs/sharing.md describes the entries.

use crate::workspace::{Note, Place, Workspace};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
struct Entry {
    notes: Vec<Filed>,
    /// Notes that came with a page or a link. They are not taken in again, so that an edit or a removal lasts.
    seen: Vec<Filed>,
}

/// The log numbers in `note` are 0.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Filed {
    note: Note,
    /// The fingerprint of the other log, for a comparison of two.
    other_log: Option<String>,
}

struct Cabinet {
    storage: Option<web_sys::Storage>,
    prints: Vec<String>,
}

impl Cabinet {
    fn new(workspace: &Workspace) -> Self {
        let prints = workspace.documents.iter().map(|document| document.fingerprint()).collect();
        Self { storage: gloo::utils::window().local_storage().ok().flatten(), prints }
    }

    fn key(&self, log: usize) -> String {
        format!("hotloop:notes:1:{}", self.prints[log])
    }

    fn entry(&self, log: usize) -> Entry {
        let text = self.storage.as_ref().and_then(|storage| storage.get_item(&self.key(log)).ok()?);
        text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    fn file(&self, note: &Note) -> Filed {
        let other_log =
            note.versus.filter(|versus| versus.log != note.place.log).map(|versus| self.prints[versus.log].clone());
        let first = |place: Place| Place { log: 0, ..place };
        Filed { note: Note { place: first(note.place), versus: note.versus.map(first), ..note.clone() }, other_log }
    }

    /// `None` while the other log of a comparison is not open.
    fn unfile(&self, log: usize, filed: &Filed) -> Option<Note> {
        let other = filed.other_log.as_ref().map_or(Some(log), |print| {
            (0..self.prints.len()).find(|&other| other != log && self.prints[other] == *print)
        })?;
        let note = &filed.note;
        Some(Note {
            place: Place { log, ..note.place },
            versus: note.versus.map(|versus| Place { log: other, ..versus }),
            ..note.clone()
        })
    }

    /// The same text can be open twice, and then has one entry.
    fn logs(&self) -> impl Iterator<Item = usize> {
        (0..self.prints.len()).filter(|&log| !self.prints[..log].contains(&self.prints[log]))
    }
}

/// Returns whether the browser took them.
pub fn store(workspace: &Workspace, notes: &[Note], seen: &[Note]) -> bool {
    let cabinet = Cabinet::new(workspace);
    let Some(storage) = &cabinet.storage else { return notes.is_empty() };
    cabinet.logs().all(|log| {
        let of_log = |notes: &[Note]| {
            notes
                .iter()
                .filter(|note| cabinet.prints[note.place.log] == cabinet.prints[log])
                .map(|note| cabinet.file(note))
                .collect::<Vec<_>>()
        };
        let mut entry = cabinet.entry(log);
        entry.notes.retain(|filed| cabinet.unfile(log, filed).is_none());
        entry.notes.extend(of_log(notes));
        entry.seen.extend(of_log(seen));
        match serde_json::to_string(&entry) {
            _ if entry.notes.is_empty() && entry.seen.is_empty() => storage.remove_item(&cabinet.key(log)).is_ok(),
            text => text.is_ok_and(|text| storage.set_item(&cabinet.key(log), &text).is_ok()),
        }
    })
}

/// The open notes, with the stored ones and those that were just `brought`.
pub fn restore(workspace: &Workspace, open: &[Note], brought: &[Note]) -> Vec<Note> {
    let cabinet = Cabinet::new(workspace);
    let mut notes = open.to_vec();
    for log in cabinet.logs() {
        let stored = cabinet.entry(log).notes;
        let stored = stored.iter().filter_map(|filed| cabinet.unfile(log, filed));
        stored
            .filter(|note| workspace.has(note.place) && note.versus.is_none_or(|versus| workspace.has(versus)))
            .for_each(|note| note.merge_into(&mut notes));
    }
    let fresh: Vec<Note> = brought
        .iter()
        .filter(|note| !cabinet.entry(note.place.log).seen.contains(&cabinet.file(note)))
        .cloned()
        .collect();
    fresh.iter().for_each(|note| note.clone().merge_into(&mut notes));
    if !fresh.is_empty() {
        store(workspace, &notes, &fresh);
    }
    notes
}
