//! What can happen to a session, and what it asks of the browser in return.

use super::{Address, Document, Note, Place, Revision, SourceFile, StoredNote, Subject, Tab, Unit, View, Workspace};
use crate::explain::causes::SourceLine;
use crate::model::{CompilationId, EventId, InstRef, LoopId};
use std::sync::Arc;

pub enum Action {
    /// The page has started at this address. `writer` tells its edits of notes from all others.
    Start {
        address: Address,
        writer: String,
    },
    /// All that the page holds, kept or was linked to has arrived.
    Started,
    /// The first benchmarks of a large log, for an empty page to show while the rest is read.
    Preview(Workspace),
    Arrived(Arrival),
    Close(usize),
    RemoveSource(String),
    Progress(Option<Progress>),
    Say(Message),
    Dismiss(Message),
    Dialog(Option<Dialog>),
    KeepPrivate(bool),

    Back,
    /// The browser has gone back or forward, or the address was edited.
    Returned(Address),
    Open(View),
    Go(Place),
    ChooseLog(usize),
    NextBenchmark,
    PreviousBenchmark,
    Tab(Tab),
    /// Sides A and B.
    Compare([Place; 2]),
    Set(Setting),
    /// Shows a line of the raw log, from 0.
    Line(usize),

    /// Goes to an instruction in the Code view, as a step that Back undoes.
    Visit(Place, InstRef),
    /// The same for the hottest of some instructions of the current profile, which are all marked.
    Mark(Vec<InstRef>),
    /// The same, but it goes to the hottest of those that are of this line of source, if any is.
    MarkCause(Vec<InstRef>, Option<SourceLine>),
    /// The same as `Mark`, in any profile.
    MarkIn(Place, Vec<InstRef>),
    /// The same without leaving the tab, and without a step in the history.
    Point(Vec<InstRef>),
    /// Goes to a line in the source of a profile that has no code.
    ShowSource(Place, SourceLine),
    /// Goes to the view of what a profile's verdict is about.
    ShowVerdict(Place),
    /// Goes where this jump or call goes.
    Follow(InstRef),
    Select {
        inst: InstRef,
        extend: bool,
    },
    /// The anchor and the cursor.
    SelectRange(InstRef, InstRef),
    SelectLoop(CompilationId, LoopId),
    /// Opens the fold that holds this address.
    Unfold(u64),
    Register(Option<crate::isa::RegId>),
    Escape,

    /// An empty text deletes the note.
    Note(Note),
    /// Gives a detached note a place in the current log.
    AttachNote(Subject),
    DeleteNote(Subject),
    /// Keys and values that the browser's storage had at the start, or that another tab has written.
    NotesFound(Vec<(String, String)>),
    /// The browser has refused to store a note.
    NoteRefused,
    /// All notes are in a saved page.
    NotesSaved,
}

/// A change of the view that is no step in the history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Unit(Unit),
    Event(EventId),
    Frames(bool),
    Unfolded(bool),
    HideSource(bool),
    CodePair(usize),
    Difference(Option<usize>),
    /// The marked line of the raw log.
    Line(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    PushAddress(Address),
    ReplaceAddress(Address),
    Back,
    Forward,
    StoreNote(StoredNote),
    /// The open files have changed, and should outlive a reload.
    KeepFiles,
}

/// Files that were opened together, with the view and notes that came with them.
#[derive(Default)]
pub struct Arrival {
    pub documents: Vec<Arc<Document>>,
    pub sources: Vec<SourceFile>,
    /// Like the notes, it counts logs within `documents`.
    pub view: Option<View>,
    pub notes: Vec<Revision>,
    /// The `data` of the link that they came in.
    pub link: Option<String>,
    /// What was shown while the only log was read. The log takes its place or, if reading failed, nothing does.
    pub preview: Option<Arc<Document>>,
    /// The workspace of [`Session::outlook`](super::Session::outlook), with what has been analysed in it since.
    pub prepared: Option<Workspace>,
    /// They were open before a reload, or are part of the page, so they are no news.
    pub is_restored: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub name: String,
    /// From 0 to 1.
    pub done: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// It stays until it is dismissed, or a log opens.
    Error {
        subject: String,
        kind: &'static str,
        text: String,
        command: Option<String>,
    },
    Done(String),
}

impl Message {
    pub fn error(subject: &str, kind: &'static str, text: impl Into<String>) -> Self {
        Self::Error { subject: subject.to_owned(), kind, text: text.into(), command: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Help,
    Share,
}
