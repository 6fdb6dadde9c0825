//! How each action changes the state.

use super::browser::{history, notes};
use super::state::{Action, Arrival, Dialog, Message, Original, Reveal, Shared, State};
use crate::legacy::analysis::Study;
use crate::workspace::{Note, Place, Selection, Tab, View, Workspace};
use std::rc::Rc;
use yew::Reducible;

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut next = (*self).clone();
        next.apply(action);
        Rc::new(next)
    }
}

impl State {
    fn apply(&mut self, action: Action) {
        match action {
            Action::Preview(workspace, view, original) => self.preview(workspace, view, original),
            Action::Arrived(arrival) if self.shows_preview_of(&arrival) => self.replace_preview(arrival),
            Action::Arrived(arrival) => self.add(arrival),
            Action::Source(name, text) => self.add_source(name, text),
            Action::Progress(progress) => self.progress = progress,
            Action::Say(message) => {
                self.messages.retain(|known| *known != message && matches!(known, Message::Error(..)));
                self.messages.push(message);
            }
            Action::Dismiss(message) => self.messages.retain(|known| *known != message),
            Action::Dialog(Some(Dialog::Share)) if self.has_preview => {}
            Action::Dialog(dialog) => self.dialog = dialog,
            Action::NotesSaved => self.notes_at_risk = false,
            _ if self.is_empty() => {}
            Action::Close(log) => self.close(log),
            Action::Restore(view) if self.workspace.has(view.place) => self.show(view, false),
            Action::Restore(_) => {}
            Action::Open(view) => self.show(view, true),
            Action::Go(place) => {
                self.show(View { place, selection: None, versus: None, line: None, ..self.view.clone() }, true)
            }
            Action::Tab(tab) => self.show(View { tab, line: None, ..self.view.clone() }, true),
            Action::Adjust(change, value) => {
                change(&mut self.view, value);
                (self.departure, self.opened) = (None, Shared::default());
                self.open_selection();
                self.reveal(true);
            }
            Action::Visit(place, row) => self.visit(place, row),
            Action::Mark(rows) => self.mark(rows),
            Action::Follow(row) => self.follow(row),
            Action::Select { row, extend } => self.with_study(|state, study| {
                let cursor = study.profile.code[row].address;
                state.select(Selection {
                    anchor: state.view.selection.filter(|_| extend).map_or(cursor, |known| known.anchor),
                    cursor,
                });
                state.reveal(false);
            }),
            Action::SelectRange(anchor, cursor) => self.with_study(|state, study| {
                state.select(Selection {
                    anchor: study.profile.code[anchor].address,
                    cursor: study.profile.code[cursor].address,
                });
            }),
            Action::Unfold(address) => self.unfold([address]),
            Action::Register(register) => self.register = register,
            Action::Line(line) => self.show(View { tab: Tab::Raw, line: Some(line), ..self.view.clone() }, true),
            Action::Compare([place, versus]) => self.show(
                View { place, versus: Some(versus), tab: Tab::Compare, selection: None, ..self.view.clone() },
                true,
            ),
            Action::Note(note) => self.set_note(note),
            Action::Escape => {
                (self.register, self.marked) = (None, Shared::default());
                self.messages.clear();
                self.view.selection.into_iter().for_each(|selection| self.select(Selection::at(selection.cursor)));
            }
        }
    }

    fn with_study(&mut self, change: impl FnOnce(&mut Self, &Study)) {
        if let Some(study) = &self.current().study {
            change(self, study);
        }
    }

    fn reveal(&mut self, centre: bool) {
        self.reveal = Reveal { serial: self.reveal.serial + 1, centre };
    }

    fn select(&mut self, selection: Selection) {
        (self.view.selection, self.view.line, self.departure) = (Some(selection), None, None);
        self.open_selection();
    }

    fn open_selection(&mut self) {
        self.view.selection.into_iter().for_each(|selection| self.unfold([selection.anchor, selection.cursor]));
    }

    fn unfold(&mut self, addresses: impl IntoIterator<Item = u64>) {
        let mut opened = (*self.opened).clone();
        opened.extend(addresses);
        if opened.len() > self.opened.len() {
            self.opened = Shared::new(opened);
        }
    }

    /// Shows a view, after filling in what it leaves open. `is_step` makes it an entry in the browser's history.
    fn show(&mut self, view: View, is_step: bool) {
        if view.place.whole() != self.view.place.whole() {
            (self.opened, self.marked, self.register) = Default::default();
        }
        let previous = std::mem::replace(&mut self.view, view);
        self.with_study(Self::settle_selection);
        self.view.versus = self.view.versus.filter(|&versus| self.workspace.has(versus));
        if self.view.tab == Tab::Compare && self.view.versus.is_none() {
            self.view.versus = self.workspace.counterparts(self.view.place).first().copied();
        }
        self.departure = (is_step && previous != self.view).then_some(previous);
        self.open_selection();
        self.reveal(true);
    }

    /// Finds the listing that holds the selection, or else selects where the heat is.
    fn settle_selection(&mut self, study: &Study) {
        let profile = &study.profile;
        self.view.event = if self.view.event < profile.events.len() { self.view.event } else { 0 };
        if self.cursor(study).is_some() {
            return;
        }
        let selected = self.view.selection.and_then(|selection| profile.find(selection.cursor));
        let in_listing = study.focus(self.listing(study), self.view.event);
        let row = selected.or(in_listing).or_else(|| study.first_focus());
        if selected.is_some() || in_listing.is_none() {
            self.view.place.listing = row.and_then(|row| profile.listing_of(row));
        }
        if selected.is_none() {
            self.view.selection = row.map(|row| Selection::at(profile.code[row].address));
        }
    }

    fn visit(&mut self, place: Place, row: usize) {
        let opened = self.workspace.open(place);
        let Some(study) = &opened.study else { return };
        let stays = place.whole() == self.view.place.whole() && self.listing(study).binary_search(&row).is_ok();
        let listing = if stays { self.view.place.listing } else { study.profile.listing_of(row) };
        let versus = self.view.versus.filter(|_| place.whole() == self.view.place.whole());
        let selection = Some(Selection::at(study.profile.code[row].address));
        self.show(
            View {
                place: Place { listing, ..place },
                tab: Tab::Code,
                selection,
                versus,
                line: None,
                ..self.view.clone()
            },
            true,
        );
    }

    fn mark(&mut self, rows: Vec<usize>) {
        self.with_study(|state, study| {
            let Some(row) = study.profile.hottest(&rows, state.view.event).or(rows.first().copied()) else { return };
            state.visit(state.view.place, row);
            state.unfold(rows.iter().map(|&row| study.profile.code[row].address));
            state.marked = Shared::new(rows);
        });
    }

    fn follow(&mut self, row: usize) {
        self.with_study(|state, study| {
            let instruction = &study.profile.code[row];
            state.select(Selection::at(instruction.address));
            match (study.destination_of(row), instruction.destination) {
                (Some(target), _) => state.visit(state.view.place, target),
                (None, Some(address)) => {
                    state.apply(Action::Say(Message::Done(format!("{address:#x} is outside the listing."))))
                }
                (None, None) => {}
            }
        });
    }

    fn set_note(&mut self, note: Note) {
        let mut all = (*self.notes).clone();
        all.retain(|known| !known.has_subject_of(&note));
        all.extend((!note.text.is_empty()).then_some(note));
        // What another tab has stored in the meantime is kept. After a refused write, the stored notes are only stale.
        if !self.notes_at_risk {
            let stored = notes::restore(&self.workspace, &[], &[]).into_iter();
            stored.filter(|note| !self.notes.contains(note)).for_each(|note| note.merge_into(&mut all));
        }
        self.notes_at_risk = !notes::store(&self.workspace, &all, &[]);
        self.notes = Shared::new(all);
    }

    /// A view in the address bar may be of a benchmark that is not read yet.
    fn preview(&mut self, workspace: Workspace, view: View, original: Original) {
        if self.is_empty() && history::view().is_none() {
            (self.workspace, self.originals, self.has_preview) = (Shared::new(workspace), vec![original], true);
            self.show(view, false);
        }
    }

    fn shows_preview_of(&self, arrival: &Arrival) -> bool {
        arrival.preview.as_ref().zip(self.workspace.documents.first()).is_some_and(|(a, b)| Rc::ptr_eq(a, b))
    }

    /// The view stays as it is, because the benchmarks keep their numbers.
    fn replace_preview(&mut self, mut arrival: Arrival) {
        self.has_preview = false;
        let Some((whole, _)) = arrival.logs.pop() else { return self.close(0) };
        let mut documents = self.workspace.documents.clone();
        documents[0] = whole;
        self.workspace = Shared::new(Workspace::new(documents));
        self.notes = Shared::new(notes::restore(&self.workspace, &self.notes, &[]));
    }

    /// A log that is open already is not added again.
    fn add(&mut self, arrival: Arrival) {
        let was_empty = self.is_empty();
        let mut documents = self.workspace.documents.clone();
        let known = documents.len();
        let mut numbers = Vec::new();
        for (document, original) in arrival.logs {
            let same = documents[..known]
                .iter()
                .position(|open| open.name == document.name && open.log.text.as_str() == document.log.text.as_str());
            numbers.push(same.unwrap_or(documents.len()));
            if same.is_none() {
                documents.push(document);
                self.originals.push(original);
            }
        }
        let Some(&first) = numbers.first() else { return };
        self.link = arrival.link.filter(|_| numbers.iter().copied().eq(0..documents.len()));
        self.workspace = Shared::new(Workspace::new(documents));
        let workspace = self.workspace.clone();
        let renumber =
            |place: Place| Some(Place { log: *numbers.get(place.log)?, ..place }).filter(|&place| workspace.has(place));
        let brought: Vec<Note> = arrival.notes.iter().filter_map(|note| note.moved(&renumber)).collect();
        self.notes = Shared::new(notes::restore(&workspace, &self.notes, &brought));

        // After a reload, or from a bookmark, the address bar knows better than the logs do.
        let bookmarked = history::view().filter(|view| (was_empty || self.link.is_some()) && self.fits(view));
        let view = bookmarked.or_else(|| arrival.view?.moved(&renumber)).unwrap_or_else(|| match numbers.len() {
            _ if was_empty => workspace.opening_view(),
            // A saved log is for the report that is open.
            1 if workspace.documents[first].is_saved_log() => {
                View { place: self.view.place.whole(), ..self.view.clone() }
            }
            _ => workspace.first_view(first),
        });
        (self.opened, self.marked, self.register) = Default::default();
        self.show(view, !was_empty);
    }

    /// Whether a view from the address bar is about the open logs.
    fn fits(&self, view: &View) -> bool {
        let has_rows = |selection: Selection| {
            self.workspace.open(view.place).study.as_ref().is_some_and(|study| {
                study.profile.code.iter().any(|instruction| instruction.address == selection.cursor)
            })
        };
        self.workspace.has(view.place) && view.selection.is_none_or(has_rows)
    }

    fn add_source(&mut self, name: String, text: String) {
        let mut sources: Vec<_> = self.sources.iter().filter(|known| known.0 != name).cloned().collect();
        let message = if self.is_empty() {
            format!("{name} is kept as a source file. Open a log to see its heat.")
        } else {
            format!("{name} was added as a source file.")
        };
        sources.push((name, text));
        self.sources = Shared::new(sources);
        self.apply(Action::Say(Message::Done(message)));
        self.apply(Action::Tab(Tab::Inlining));
    }

    fn close(&mut self, log: usize) {
        let renumber = |place: Place| {
            (place.log != log).then_some(Place { log: place.log - usize::from(place.log > log), ..place })
        };
        let mut documents = self.workspace.documents.clone();
        documents.remove(log);
        self.originals.remove(log);
        let kept: Vec<Note> = self.notes.iter().filter_map(|note| note.moved(&renumber)).collect();
        if kept.len() < self.notes.len() && !self.notes_at_risk {
            self.apply(Action::Say(Message::Done(
                "Its notes stay in this browser, and come back with the log.".to_owned(),
            )));
        }
        (self.workspace, self.notes, self.link) = (Shared::new(Workspace::new(documents)), Shared::new(kept), None);
        (self.opened, self.marked, self.register) = Default::default();
        match self.view.moved(&renumber) {
            _ if self.is_empty() => (self.view, self.departure) = Default::default(),
            Some(view) => self.show(View { place: view.place.whole(), ..view }, false),
            None => self.show(self.workspace.first_view(0), false),
        }
    }
}
