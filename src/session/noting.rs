//! What the session does with notes.

use super::{Effect, Message, Note, Place, Selection, Session, Shared, StoredNote, Subject};
use crate::words::page;

/// So many profiles are parsed in search of the rows of a detached note.
const MOST_SEARCHED: usize = 50;

impl Session {
    pub(super) fn write_note(&mut self, note: &Note) {
        if self.has_preview {
            return;
        }
        let stored = self.notebook.edit().write(&self.workspace, note, &self.writer);
        self.store_edits(stored);
    }

    pub(super) fn delete_note(&mut self, subject: &Subject) {
        let stored = self.notebook.edit().delete(subject, &self.writer);
        self.store_edits([stored]);
    }

    /// A note on rows goes to the profile of this log that has them. Any other goes to the current benchmark.
    pub(super) fn attach_note(&mut self, subject: &Subject) {
        let current = self.view.place;
        let target = match subject.rows.and_then(|rows| self.place_with(rows)) {
            Some(place) => Note { place, rows: subject.rows, ..Note::default() },
            None => Note { place: Place::new(current.log, current.benchmark), ..Note::default() },
        };
        self.say(Message::Done(page::note_attached(&self.workspace.note_title(&target))));
        let stored = self.notebook.edit().attach(&self.workspace, subject, target, &self.writer);
        self.store_edits(stored);
    }

    fn place_with(&self, rows: Selection) -> Option<Place> {
        let current = self.view.place.whole();
        let mut places = std::iter::once(current).chain(self.workspace.all_places(current.log)).take(MOST_SEARCHED);
        places.find(|&place| self.workspace.has_rows(place, rows))
    }

    pub(super) fn read_stored_notes(&mut self, items: &[(String, String)]) {
        let notebook = self.notebook.edit();
        let incomplete: Vec<StoredNote> =
            items.iter().flat_map(|(key, value)| notebook.read_stored(key, value)).collect();
        self.store_notes(incomplete);
    }

    fn store_edits(&mut self, edited: impl IntoIterator<Item = StoredNote>) {
        self.has_unsaved_edits = true;
        self.store_notes(edited);
    }

    /// Follows every change of the notebook or the open logs.
    pub(super) fn store_notes(&mut self, changed: impl IntoIterator<Item = StoredNote>) {
        self.effects.extend(changed.into_iter().map(Effect::StoreNote));
        self.notes = Shared::new(self.notebook.notes(&self.workspace));
    }
}
