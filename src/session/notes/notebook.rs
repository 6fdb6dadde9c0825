//! All notes that this page has met, also those of logs that are not open.

use super::filed::Draft;
use super::stored::{self, StoredNote};
use super::{Filed, Note, Revision, Subject, Version};
use crate::session::{Selection, Workspace};
use crate::words::page::conflicting_texts;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Every change returns what the browser should store.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notebook {
    /// A keystroke copies the notebook, so the entries are shared.
    filed: BTreeMap<Arc<Subject>, Arc<Filed>>,
}

/// A note that has no place in the open logs.
#[derive(Clone, Debug, PartialEq)]
pub struct Detached {
    pub subject: Subject,
    /// Empty for a note of format 1.
    pub about: String,
    pub rows: Option<Selection>,
    pub text: String,
    /// Its log is open, but is read differently now.
    pub has_lost_place: bool,
}

impl Notebook {
    /// The notes on the open logs. The text of a conflict holds all its drafts, marked as such.
    pub fn notes(&self, workspace: &Workspace) -> Vec<Note> {
        let mut notes = Vec::new();
        for (subject, filed) in &self.filed {
            if let Some(text) = shown_text(filed) {
                notes.extend(subject.notes(workspace, &text, filed.is_reversed()));
            }
        }
        notes.retain(|note| has_places(workspace, note));
        notes.sort_by_cached_key(|note| note.place);
        notes
    }

    /// The other notes, those that have lost their place first.
    pub fn detached(&self, workspace: &Workspace) -> Vec<Detached> {
        let mut detached = Vec::new();
        for (subject, filed) in &self.filed {
            let notes = subject.notes(workspace, "", false);
            if notes.iter().any(|note| has_places(workspace, note)) {
                continue;
            }
            let Some(text) = shown_text(filed) else { continue };
            detached.push(Detached {
                subject: Subject::clone(subject),
                about: filed.about.clone(),
                rows: subject.rows,
                text,
                has_lost_place: !notes.is_empty(),
            });
        }
        detached.sort_by_cached_key(|note| !note.has_lost_place);
        detached
    }

    /// What a page or link carries of the open logs: every draft, deletions too.
    pub fn revisions(&self, workspace: &Workspace) -> Vec<Revision> {
        let mut revisions = Vec::new();
        for (subject, filed) in &self.filed {
            for draft in &filed.drafts {
                let notes = subject.notes(workspace, &draft.text, draft.is_reversed);
                revisions.extend(notes.into_iter().map(|note| Revision { note, version: draft.version.clone() }));
            }
        }
        revisions
    }

    /// Files the drafts that came with a page or link.
    pub fn take_in(&mut self, workspace: &Workspace, revisions: Vec<Revision>) -> Vec<StoredNote> {
        let mut changes = Vec::new();
        for Revision { note, mut version } in revisions {
            let Some((subject, is_reversed)) = Subject::of(workspace, &note) else { continue };
            if version.is_missing() {
                version = Version::of_unversioned(&note.text);
            }
            let about = workspace.note_label(&note);
            let brought = Filed { about, drafts: vec![Draft { text: note.text, version, is_reversed }] };
            if self.entry(&subject).merge(brought) {
                changes.push(self.stored(subject));
            }
        }
        changes
    }

    /// An edit by `writer`, who has seen the note as it stands. An empty text deletes it.
    pub fn write(&mut self, workspace: &Workspace, note: &Note, writer: &str) -> Option<StoredNote> {
        let (subject, is_reversed) = Subject::of(workspace, note)?;
        let filed = self.entry(&subject);
        // Words such as "A is faster" keep their meaning when the note is edited with the sides swapped.
        let is_reversed = if filed.texts().is_empty() { is_reversed } else { filed.is_reversed() };
        filed.write(&note.text, is_reversed, writer);
        filed.about = workspace.note_label(note);
        Some(self.stored(subject))
    }

    /// Moves a note to the subject of `target`, below any text that is there.
    pub fn attach(&mut self, workspace: &Workspace, from: &Subject, target: Note, writer: &str) -> Vec<StoredNote> {
        let Some((to, _)) = Subject::of(workspace, &target) else { return Vec::new() };
        if to == *from {
            return Vec::new();
        }
        let texts: Vec<String> =
            [&to, from].iter().filter_map(|&subject| shown_text(self.filed.get(subject)?)).collect();
        let written = self.write(workspace, &Note { text: texts.join("\n\n"), ..target }, writer);
        written.into_iter().chain([self.delete(from, writer)]).collect()
    }

    pub fn delete(&mut self, subject: &Subject, writer: &str) -> StoredNote {
        self.entry(subject).write("", false, writer);
        self.stored(subject.clone())
    }

    /// For a note whose profile turns out to lack its rows.
    pub fn as_detached(workspace: &Workspace, note: &Note) -> Option<Detached> {
        let (subject, _) = Subject::of(workspace, note)?;
        let about = workspace.note_title(note);
        Some(Detached { subject, about, rows: note.rows, text: note.text.clone(), has_lost_place: true })
    }

    /// Takes in an item of the browser's storage. Returns the notes of which that item lacks a draft.
    pub fn read_stored(&mut self, key: &str, value: &str) -> Vec<StoredNote> {
        if let Some(StoredNote { subject, filed }) = StoredNote::parse(key, value) {
            let own = self.entry(&subject);
            own.merge(filed.clone());
            return if own.drafts == filed.drafts { Vec::new() } else { vec![self.stored(subject)] };
        }
        // Pages that were saved by the first release go on using its items, so those stay as they are.
        for StoredNote { subject, filed } in stored::parse_format_1(key, value) {
            self.entry(&subject).merge(filed);
        }
        Vec::new()
    }

    fn entry(&mut self, subject: &Subject) -> &mut Filed {
        Arc::make_mut(self.filed.entry(Arc::new(subject.clone())).or_default())
    }

    fn stored(&self, subject: Subject) -> StoredNote {
        StoredNote { filed: Filed::clone(&self.filed[&subject]), subject }
    }
}

fn has_places(workspace: &Workspace, note: &Note) -> bool {
    workspace.has(note.place) && note.versus.is_none_or(|versus| workspace.has(versus))
}

fn shown_text(filed: &Filed) -> Option<String> {
    match filed.texts()[..] {
        [] => None,
        [text] => Some(text.to_owned()),
        ref several => Some(conflicting_texts(several)),
    }
}
