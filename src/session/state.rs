//! Everything that the page knows, and the reducer: [`Session::apply`] changes nothing but the session, and returns
//! what the browser should do.

use super::{Action, Address, Dialog, Document, Effect, Examined, Message, Note, Notebook, Progress, Setting, Shared};
use super::{Place, Tab, View, Workspace};
use crate::explain::causes::SourceLine;
use crate::isa::RegId;
use crate::model::InstRef;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A request to scroll to the selection. Each new `serial` is carried out once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reveal {
    pub serial: u32,
    /// Bring it to the middle, with its loop, and not just into view.
    pub centre: bool,
    /// The user asked to see this code, so a window in which the panels are stacked scrolls to it.
    pub is_visit: bool,
}

#[derive(Clone, Default)]
pub struct Session {
    pub workspace: Shared<Workspace>,
    /// The first log is only the start of one that is being read. It cannot be closed, shared or given notes.
    pub has_preview: bool,
    pub view: View,
    pub reveal: Reveal,
    /// Addresses whose folds are open.
    pub unfolded: Shared<BTreeSet<u64>>,
    /// The instructions that a cause, a finding or a chain points at, ascending.
    pub marked: Shared<Vec<InstRef>>,
    /// What takes their place in a profile that has no code.
    pub source_line: Option<SourceLine>,
    pub register: Option<RegId>,
    pub notebook: Shared<Notebook>,
    /// The notebook's notes on the open logs.
    pub notes: Shared<Vec<Note>>,
    /// The browser refused to store a note, and the notes have not been saved in a page since.
    pub notes_at_risk: bool,
    /// The user has turned masking off, for all that is shared from this tab.
    pub keeps_private: bool,
    pub progress: Option<Progress>,
    pub messages: Vec<Message>,
    pub dialog: Option<Dialog>,
    /// The address that the page started at, until the logs that it is about have had their chance to arrive.
    pub(super) bookmark: Option<Address>,
    /// The view of an address that came without its log, for when that is opened.
    pub(super) awaited: Option<View>,
    /// The `data` of the link that holds exactly the open logs.
    pub(super) link: Option<String>,
    /// The other side of the comparison, if the user has not chosen it.
    pub(super) suggested: Option<Place>,
    /// How many entries of the history Back can undo.
    pub(super) depth: u32,
    pub(super) writer: String,
    /// Notes that merely came with a page are safe in that page.
    pub(super) has_unsaved_edits: bool,
    /// Those of the action that is being applied.
    pub(super) effects: Vec<Effect>,
}

impl Session {
    /// As it is first drawn, before `Action::Start` has told it the address.
    pub fn starting() -> Self {
        Self { bookmark: Some(Address::default()), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.workspace.documents.is_empty()
    }

    /// Whether the logs of the page, its link or its last visit may still arrive.
    pub fn is_starting(&self) -> bool {
        self.bookmark.is_some()
    }

    pub fn document(&self) -> &Document {
        &self.workspace.documents[self.view.place.log]
    }

    pub fn current(&self) -> Arc<Examined> {
        self.workspace.open(self.view.place)
    }

    pub fn apply(&mut self, action: Action) -> Vec<Effect> {
        let before = self.address();
        self.reduce(action);
        let after = self.address();
        let is_written = |effect: &Effect| matches!(effect, Effect::PushAddress(_) | Effect::ReplaceAddress(_));
        if after != before && !self.is_starting() && !self.effects.iter().any(is_written) {
            self.effects.push(Effect::ReplaceAddress(after));
        }
        std::mem::take(&mut self.effects)
    }

    fn reduce(&mut self, action: Action) {
        match action {
            Action::Start { address, writer } => self.start(address, writer),
            Action::Started => self.finish_starting(),
            Action::Preview(preview) => self.show_preview(preview),
            Action::Arrived(arrival) => self.admit(arrival),
            Action::RemoveSource(name) => self.remove_source(&name),
            Action::Progress(progress) => self.progress = progress,
            Action::Say(message) => self.say(message),
            Action::Dismiss(message) => self.messages.retain(|known| *known != message),
            Action::Dialog(Some(Dialog::Share)) if self.has_preview || self.is_empty() => {}
            Action::Dialog(dialog) => self.dialog = dialog,
            Action::KeepPrivate(keeps) => self.keeps_private = keeps,
            Action::Back => self.go_back(),
            Action::Returned(address) => self.return_to(&address),
            Action::Escape => self.escape(),
            Action::NotesFound(items) => self.read_stored_notes(&items),
            Action::NoteRefused => self.notes_at_risk = self.has_unsaved_edits,
            Action::NotesSaved => {
                self.notes_at_risk = false;
                self.has_unsaved_edits = false;
            }

            _ if self.is_empty() => {}
            Action::Close(log) => self.close(log),
            Action::Open(view) => self.step_to(view),
            Action::Go(place) => self.step_to(self.view_of(place)),
            Action::ChooseLog(log) => self.choose_log(log),
            Action::NextBenchmark => self.turn_benchmark(1),
            Action::PreviousBenchmark => self.turn_benchmark(-1),
            Action::Tab(tab) => self.step_to(View { tab, line: None, ..self.view.clone() }),
            Action::Compare(pair) => self.compare(pair),
            Action::Set(setting) => self.set(setting),
            Action::Line(line) => self.step_to(View { tab: Tab::Raw, line: Some(line), ..self.view.clone() }),
            Action::Visit(place, inst) => self.visit(place, inst),
            Action::Mark(insts) => self.mark(self.view.place, insts),
            Action::MarkCause(insts, line) => self.mark_cause(insts, line.as_ref()),
            Action::MarkIn(place, insts) => self.mark(place, insts),
            Action::ShowSource(place, line) => {
                self.step_to(View { tab: Tab::Code, hide_source: false, ..self.view_of(place) });
                self.source_line = Some(line);
            }
            Action::ShowVerdict(place) => {
                self.step_to(View { tab: self.workspace.first_tab(place), ..self.view_of(place) })
            }
            Action::Point(insts) => self.point(insts),
            Action::Follow(inst) => self.follow(inst),
            Action::Select { inst, extend } => self.move_cursor(inst, extend),
            Action::SelectRange(anchor, cursor) => self.select_range(anchor, cursor),
            Action::SelectLoop(compilation, id) => self.select_loop(compilation, id),
            Action::Unfold(address) => self.unfold([address]),
            Action::Register(register) => self.register = register,
            Action::Note(note) => self.write_note(&note),
            Action::AttachNote(subject) => self.attach_note(&subject),
            Action::DeleteNote(subject) => self.delete_note(&subject),
        }
    }

    /// A new message replaces a confirmation, and stands beside errors.
    pub(super) fn say(&mut self, message: Message) {
        self.messages.retain(|known| *known != message && matches!(known, Message::Error { .. }));
        self.messages.push(message);
    }

    pub(super) fn request_reveal(&mut self, centre: bool) {
        self.reveal = Reveal { serial: self.reveal.serial + 1, centre, is_visit: false };
    }

    fn set(&mut self, setting: Setting) {
        match setting {
            Setting::Unit(unit) => self.view.unit = unit,
            Setting::Event(event) => self.view.event = event,
            Setting::Frames(frames) => self.view.frames = frames,
            Setting::HideSource(is_hidden) => self.view.hide_source = is_hidden,
            Setting::Unfolded(unfolded) => {
                self.view.unfolded = unfolded;
                self.unfolded = Shared::default();
                self.unfold_selection();
            }
            Setting::CodePair(pair) => {
                self.view.code_pair = pair;
                self.view.difference = None;
            }
            Setting::Difference(difference) => self.view.difference = difference,
            Setting::Line(line) => self.view.line = Some(line),
        }
        // Folds, frames and the heat's event move the rows. The others leave them where they are.
        if matches!(setting, Setting::Event(_) | Setting::Frames(_) | Setting::Unfolded(_)) {
            self.request_reveal(true);
        }
    }

    fn escape(&mut self) {
        self.register = None;
        self.marked = Shared::default();
        self.messages.clear();
        if let Some(selection) = self.view.selection {
            self.select(super::Selection::at(selection.cursor));
        }
    }
}
