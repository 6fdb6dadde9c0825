//! The ways in which files reach the page.

mod job;

use super::browser::folders::{self, Dropped, Folder};
use super::browser::{self, history, kept, notes};
use super::state::{Action, Dispatcher, Message};
use crate::export::Bundle;
use crate::model::Diagnostic;
use crate::session::{Address, hash_value};
use crate::words::{page, reading};
use job::Job;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DataTransfer, FileList};

/// The crash screen's way out: it reloads the page at this address.
pub const FRESH_START: &str = "#start";

pub enum Input {
    File(String, Blob),
    Folder(Folder),
    /// The part of an address after `#`.
    Link(String),
}

pub fn files(list: Option<FileList>) -> Vec<Input> {
    let Some(list) = list else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.get(index)).map(|file| Input::File(file.name(), file.into())).collect()
}

/// What was dropped or pasted: files and folders, or else a link or text.
pub fn transferred(data: &DataTransfer) -> Vec<Input> {
    let input = |dropped: Dropped| match dropped {
        Dropped::File(file) => Input::File(file.name(), file.into()),
        Dropped::Folder(folder) => Input::Folder(folder),
    };
    let inputs: Vec<Input> = folders::dropped(data).into_iter().map(input).collect();
    let text = data.get_data("text/plain").unwrap_or_default();
    if !inputs.is_empty() || text.is_empty() {
        return inputs;
    }
    match text.trim().split_once('#') {
        Some((_, hash)) if !hash.contains(char::is_whitespace) && hash_value(hash, "data").is_some() => {
            vec![Input::Link(hash.to_owned())]
        }
        _ => vec![Input::File(page::PASTED_TEXT.to_owned(), browser::blob(text.as_bytes()))],
    }
}

pub fn open(dispatcher: &Dispatcher, inputs: Vec<Input>) {
    if !inputs.is_empty() {
        spawn_local(Job::new(dispatcher).open(inputs));
    }
}

pub fn demo(dispatcher: &Dispatcher) {
    if let Some(demo) = demo_bundle() {
        spawn_local(Job::new(dispatcher).open_bundle("The demo", demo));
    }
}

/// Only the empty page has it.
pub fn demo_bundle() -> Option<Bundle> {
    Bundle::from_json(browser::element("#hotloop-demo")?.text_content()?.as_bytes()).ok()
}

/// Opens the files of an earlier tab.
pub fn reopen(dispatcher: &Dispatcher, list: &kept::List) {
    list.adopt();
    spawn_local(Job::new(dispatcher).restore(None));
}

/// Opens what the page holds, what the tab had before a reload, and what the address carries.
pub fn at_start(dispatcher: &Dispatcher) {
    let is_fresh_start = history::hash() == FRESH_START;
    let address = if is_fresh_start { Address::default() } else { history::current() };
    let hash = history::hash();
    let has_link = address.link.is_some();
    dispatcher.dispatch(Action::Start { address, writer: browser::random_name() });
    dispatcher.dispatch(Action::NotesFound(notes::all()));
    let dispatcher = dispatcher.clone();
    spawn_local(async move {
        if is_fresh_start {
            kept::forget();
        } else {
            Job::new(&dispatcher).restore(embedded(&dispatcher)).await;
        }
        // Apart, so that a link's log that was kept too is not opened twice.
        if has_link {
            Job::new(&dispatcher).open(vec![Input::Link(hash)]).await;
        }
        dispatcher.dispatch(Action::Started);
    });
}

fn embedded(dispatcher: &Dispatcher) -> Option<Bundle> {
    let json = browser::element("#hotloop-data")?.text_content()?;
    match Bundle::from_json(json.as_bytes()) {
        Ok(bundle) => Some(bundle),
        Err(problem) => {
            dispatcher.say(error(page::THIS_PAGE, &problem));
            None
        }
    }
}

pub fn error(subject: &str, problem: &Diagnostic) -> Message {
    let message = reading::message(problem);
    Message::Error { subject: subject.to_owned(), kind: message.kind, text: message.message, command: message.command }
}
