//! The open files, and the views, notes, history and keys around them. Nothing here knows of a browser.
//!
//! A [`Workspace`] holds the files and analyses their profiles; the command needs no more. The page keeps one in a
//! [`Session`], whose reducer turns an [`Action`] into a new state and a list of [`Effect`]s.

mod action;
mod choices;
mod document;
mod examined;
mod history;
pub mod keys;
mod navigation;
mod notes;
mod noting;
mod opening;
mod place;
pub mod plots;
mod selecting;
mod shared;
mod sources;
mod state;
mod titles;
mod view;
mod workspace;

pub use action::{Action, Arrival, Dialog, Effect, Message, Progress, Setting};
pub use document::{Document, Origin, fingerprint};
pub use examined::Examined;
pub use history::Address;
pub use keys::Command;
pub use notes::{Detached, Note, Notebook, Revision, STORAGE_PREFIX, StoredNote, Subject};
pub use place::{Place, Selection};
pub use shared::Shared;
pub use sources::{SourceFile, add_sources};
pub use state::Session;
pub use view::{Tab, Unit, View, hash_value};
pub use workspace::Workspace;
