//! Everything the page knows, and what can happen to it.

use crate::legacy::analysis::Study;
use crate::legacy::model::Diagnostic;
use crate::workspace::{Document, Note, Opened, Place, Selection, Tab, View, Workspace};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::rc::Rc;
use yew::{Callback, Properties, UseReducerHandle};

pub type Store = UseReducerHandle<State>;

/// The props of the components that need nothing else.
#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
}

/// Equal when it is the same allocation, which is all that memoising needs.
#[derive(Default)]
pub struct Shared<T>(pub Rc<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// The bytes that a log was read from. They stay outside the wasm's memory.
#[derive(Clone, PartialEq)]
pub struct Original {
    pub blob: web_sys::Blob,
    /// It is part of this page, and so comes back by itself after a reload.
    pub is_embedded: bool,
}

/// Logs that were opened together, with the view and notes that came with them.
#[derive(Default)]
pub struct Arrival {
    pub logs: Vec<(Rc<Document>, Original)>,
    pub view: Option<View>,
    pub notes: Vec<Note>,
    /// The `data=…` of the link that they came in.
    pub link: Option<String>,
    /// What was offered while the only log was read. The log takes its place or, if reading failed, nothing does.
    pub preview: Option<Rc<Document>>,
}

#[derive(Clone, PartialEq)]
pub struct Progress {
    pub name: String,
    pub done: f64,
    pub cancelled: Shared<Cell<bool>>,
}

#[derive(Clone, PartialEq)]
pub enum Message {
    /// What it is about, and what is wrong.
    Error(String, Diagnostic),
    Done(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Help,
    Share,
}

/// A request to scroll to the selection. Each new `serial` is carried out once.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Reveal {
    pub serial: u32,
    /// Bring it to the middle, with its loop, and not just into view.
    pub centre: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub workspace: Shared<Workspace>,
    pub originals: Vec<Original>,
    /// The first log is only the start of one that is being read. It cannot be closed, shared or given notes.
    pub has_preview: bool,
    /// Source files, by name.
    pub sources: Shared<Vec<(String, String)>>,
    pub notes: Shared<Vec<Note>>,
    /// The browser refused to store the notes, and they have not been saved in a page since.
    pub notes_at_risk: bool,
    pub view: View,
    /// The view that Back should return to, when the last change was a step worth going back from.
    pub departure: Option<View>,
    pub link: Option<String>,
    pub reveal: Reveal,
    /// Addresses whose folds are open.
    pub opened: Shared<BTreeSet<u64>>,
    /// The rows that a finding or a chain points at, ascending.
    pub marked: Shared<Vec<usize>>,
    pub register: Option<u8>,
    pub progress: Option<Progress>,
    pub messages: Vec<Message>,
    pub dialog: Option<Dialog>,
}

pub enum Action {
    /// The first benchmarks of a large log, for an empty page to show while the rest is read.
    Preview(Workspace, View, Original),
    Arrived(Arrival),
    Source(String, String),
    Close(usize),
    Progress(Option<Progress>),
    Say(Message),
    Dismiss(Message),
    Dialog(Option<Dialog>),
    /// Back, Forward or an edited address.
    Restore(View),
    Open(View),
    Go(Place),
    Tab(Tab),
    /// Changes a setting of the view, such as the unit.
    Adjust(fn(&mut View, usize), usize),
    /// Goes to a row in the Code view, as a step that Back undoes.
    Visit(Place, usize),
    /// The same for the rows of a finding, which are marked.
    Mark(Vec<usize>),
    /// Goes where the jump or call in this row goes.
    Follow(usize),
    Select {
        row: usize,
        extend: bool,
    },
    SelectRange(usize, usize),
    Unfold(u64),
    Register(Option<u8>),
    Line(usize),
    Compare([Place; 2]),
    /// An empty text removes the note.
    Note(Note),
    NotesSaved,
    Escape,
}

/// A callback for any event that dispatches the same action each time.
pub fn on<E: 'static>(store: &Store, action: impl Fn() -> Action + 'static) -> Callback<E> {
    let store = store.dispatcher();
    Callback::from(move |_| store.dispatch(action()))
}

impl State {
    pub fn is_empty(&self) -> bool {
        self.workspace.documents.is_empty()
    }

    pub fn document(&self) -> &Document {
        &self.workspace.documents[self.view.place.log]
    }

    pub fn current(&self) -> Rc<Opened> {
        self.workspace.open(self.view.place)
    }

    /// The rows of the listing on screen.
    pub fn listing<'a>(&self, study: &'a Study) -> &'a [usize] {
        self.view
            .place
            .listing
            .and_then(|listing| study.profile.listings.get(listing))
            .map_or(&[], |listing| &listing.rows)
    }

    pub fn rows_in<'a>(&self, study: &'a Study, selection: Selection) -> &'a [usize] {
        let (rows, range) = (self.listing(study), selection.range());
        let address = |row: &usize| study.profile.code[*row].address;
        &rows[rows.partition_point(|row| address(row) < *range.start())
            ..rows.partition_point(|row| address(row) <= *range.end())]
    }

    pub fn selected<'a>(&self, study: &'a Study) -> &'a [usize] {
        self.view.selection.map_or(&[], |selection| self.rows_in(study, selection))
    }

    pub fn cursor(&self, study: &Study) -> Option<usize> {
        self.rows_in(study, Selection::at(self.view.selection?.cursor)).first().copied()
    }

    /// The notes on rows of the listing on screen, each with its index.
    pub fn row_notes<'a>(&'a self, study: &'a Study) -> impl Iterator<Item = (usize, &'a Note)> {
        let is_here = |note: &Note| {
            note.place.whole() == self.view.place.whole()
                && note.rows.is_some_and(|rows| !self.rows_in(study, rows).is_empty())
        };
        self.notes.iter().enumerate().filter(move |(_, note)| is_here(note))
    }
}
