//! The session, driven as the page drives it, in a model of a browser.

mod copies;
mod navigation;
mod notes;
mod opening;
mod plots;

use super::bytes;
use crate::export::{Bundle, Scope, Share};
use crate::input::CLI_LIMIT;
use crate::session::{Action, Address, Arrival, Document, Effect, Note, Place, Session, View};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// The local storage of one browser.
type Storage = Rc<RefCell<BTreeMap<String, String>>>;

/// One tab, which performs the session's effects.
struct Page {
    session: Session,
    storage: Storage,
    entries: Vec<Address>,
    position: usize,
    /// The items that it has written, which the browser tells its other tabs.
    written: Vec<(String, String)>,
}

impl std::ops::Deref for Page {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl Page {
    fn starting(storage: &Storage, writer: &str, address: Address) -> Self {
        let entries = vec![address.clone()];
        let mut page =
            Self { session: Session::default(), storage: storage.clone(), entries, position: 0, written: Vec::new() };
        page.act(Action::Start { address, writer: writer.to_owned() });
        let items = storage.borrow().clone().into_iter().collect();
        page.act(Action::NotesFound(items));
        page
    }

    fn empty(storage: &Storage, writer: &str) -> Self {
        let mut page = Self::starting(storage, writer, Address::default());
        page.act(Action::Started);
        page
    }

    /// In a browser of its own, with these test logs dropped together.
    fn with(names: &[&str]) -> Self {
        let mut page = Self::empty(&Storage::default(), "only");
        page.drop_logs(names);
        page
    }

    fn drop_logs(&mut self, names: &[&str]) {
        self.drop_documents(names.iter().map(|name| document(name, &bytes(name))).collect());
    }

    fn drop_documents(&mut self, documents: Vec<Arc<Document>>) {
        self.act(Action::Arrived(Arrival { documents, ..Arrival::default() }));
    }

    fn drop_page(&mut self, bundle: &Bundle) {
        self.act(Action::Arrived(arrival(bundle)));
    }

    /// What Share would save, as it is read back.
    fn save(&self, scope: Scope, strip_paths: bool) -> Bundle {
        let Session { workspace, view, notebook, .. } = &self.session;
        let bundle = Share { workspace, view, notebook, scope, keeps_private: !strip_paths, with_sources: true }
            .bundle(Vec::new());
        Bundle::from_json(bundle.to_json().as_bytes()).unwrap()
    }

    fn act(&mut self, action: Action) {
        for effect in self.session.apply(action) {
            match effect {
                Effect::PushAddress(address) => {
                    self.position += 1;
                    self.entries.truncate(self.position);
                    self.entries.push(address);
                }
                Effect::ReplaceAddress(address) => self.entries[self.position] = address,
                Effect::Back => self.go(-1),
                Effect::Forward => self.go(1),
                Effect::KeepFiles => {}
                Effect::StoreNote(note) => {
                    let mut storage = self.storage.borrow_mut();
                    let value = note.value(storage.get(&note.key()).map(String::as_str));
                    if storage.insert(note.key(), value.clone()).as_ref() != Some(&value) {
                        self.written.push((note.key(), value));
                    }
                }
            }
        }
    }

    /// The browser's own Back and Forward.
    fn go(&mut self, entries: isize) {
        let position = self.position.checked_add_signed(entries).expect("the page is never left");
        if let Some(address) = self.entries.get(position).cloned() {
            self.position = position;
            self.act(Action::Returned(address));
        }
    }

    fn place_of(&self, log: usize, title: &str) -> Place {
        self.workspace.all_places(log).find(|&place| self.workspace.title(place) == title).expect(title)
    }

    fn title(&self) -> String {
        self.workspace.title(self.view.place)
    }

    /// The log and title of sides A and B.
    fn sides(&self) -> [String; 2] {
        let name = |place: Place| format!("{} {}", self.workspace.name(place.log), self.workspace.title(place));
        self.view.pair().expect("a comparison").map(name)
    }

    fn write(&mut self, place: Place, text: &str) {
        self.act(Action::Note(Note { place, text: text.to_owned(), ..Note::default() }));
    }

    fn texts(&self) -> Vec<&str> {
        self.notes.iter().map(|note| note.text.as_str()).collect()
    }
}

fn document(name: &str, bytes: &[u8]) -> Arc<Document> {
    Arc::new(Document::read(name.rsplit('/').next().unwrap(), bytes, CLI_LIMIT).unwrap())
}

fn arrival(bundle: &Bundle) -> Arrival {
    let documents = bundle
        .logs
        .iter()
        .map(|log| Arc::new(Document::read(&log.name, &log.bytes, CLI_LIMIT).unwrap().with_origin(log.origin.clone())));
    Arrival {
        documents: documents.collect(),
        sources: bundle.sources.clone(),
        view: bundle.view.clone(),
        notes: bundle.notes.clone(),
        ..Arrival::default()
    }
}

fn typed(hash: &str) -> Address {
    Address { view: View::parse(hash), ..Address::default() }
}

/// One benchmark of a run, with no profile.
fn benchmark(name: &str, params: &str, score: f64) -> String {
    let params = if params.is_empty() { String::new() } else { format!("# Parameters: ({params})\n") };
    format!(
        "# JMH version: 1.37\n# Benchmark mode: Average time, time/op\n# Benchmark: demo.{name}\n{params}\n\
         # Fork: 1 of 1\nIteration   1: {score:.3} ns/op\n\n\nResult \"demo.{name}\":\n  {score:.3} ±(99.9%) 0.100 ns/op [Average]\n\n\n"
    )
}
