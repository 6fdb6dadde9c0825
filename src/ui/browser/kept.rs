//! Keeps the open files over a reload: their bytes in IndexedDB, and the list of them in the tab's session storage.
//! Local storage has a copy of each list, so that a later visit can offer the files of a tab that is gone.

use super::{history, random_name};
use crate::session::{Message, Origin, Session};
use crate::ui::state::Dispatcher;
use crate::words::page;
use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, Transaction, TransactionMode};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, Storage};

const DATABASE: &str = "hotloop";
const COPIES: &str = "hotloop:kept:";
const FILES: &str = "files";
/// A tab cannot tell that it is being closed for good, so the files of tabs older than this are deleted by others.
const LONGEST_KEPT_MS: f64 = 7.0 * 24.0 * 3600.0 * 1000.0;

#[derive(Default)]
pub struct Keeper {
    /// By identity, the bytes that each open file was read from. They stay outside the wasm's memory.
    originals: RefCell<HashMap<String, Blob>>,
    /// The files that need no writing: they are part of the page, are kept already, or were refused.
    settled: RefCell<HashMap<String, Keeping>>,
    is_writing: Cell<bool>,
    is_stale: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keeping {
    /// It comes back by itself, with the page.
    Embedded,
    Stored,
    Refused,
}

/// What a tab has open.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct List {
    /// Starts the keys of its files, and itself starts with the time at which it was made.
    tab: String,
    pub files: Vec<KeptFile>,
    /// A page is showing these files. A reload clears this first, and a duplicate of the tab inherits it.
    #[serde(default)]
    is_in_use: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptFile {
    identity: String,
    pub name: String,
    pub origin: Option<Origin>,
    /// Of a source file, the logs that it came with.
    pub logs: Vec<String>,
}

impl List {
    fn storage() -> Option<(Storage, String)> {
        Some((gloo::utils::window().session_storage().ok()??, format!("hotloop:open:{}", history::base())))
    }

    fn read() -> Option<Self> {
        let (storage, key) = Self::storage()?;
        serde_json::from_str(&storage.get_item(&key).ok()??).ok()
    }

    fn write(&self) -> Option<()> {
        let (storage, key) = Self::storage()?;
        let json = serde_json::to_string(self).ok()?;
        if self.files.is_empty() {
            self.delete_copy();
        } else if let Some(copies) = local_storage() {
            // Without the copy a reload still works.
            let _ = copies.set_item(&self.key_of_copy(), &json);
        }
        storage.set_item(&key, &json).ok()
    }

    fn key_of_copy(&self) -> String {
        format!("{COPIES}{} {}", self.tab, history::base())
    }

    fn delete_copy(&self) {
        local_storage().and_then(|copies| copies.remove_item(&self.key_of_copy()).ok());
    }

    /// The lists of earlier tabs at this address, the latest first.
    pub fn left_behind() -> Vec<Self> {
        let Some(copies) = local_storage() else { return Vec::new() };
        let mut lists = Vec::new();
        for key in js_sys::Object::keys(&copies).into_iter().filter_map(|key| key.as_string()) {
            let Some(tab) = key.strip_prefix(COPIES) else { continue };
            let list = copies.get_item(&key).ok().flatten().and_then(|json| serde_json::from_str::<Self>(&json).ok());
            if is_old(tab) {
                let _ = copies.remove_item(&key);
            } else {
                lists.extend(list.filter(|list| list.key_of_copy() == key));
            }
        }
        lists.sort_by(|one, other| other.tab.cmp(&one.tab));
        lists
    }

    /// Makes it this tab's, for [`restore`].
    pub fn adopt(&self) {
        self.write();
    }

    /// With its files.
    pub async fn delete(self) {
        self.delete_copy();
        if let Ok(database) = open_database().await {
            // What is left behind now goes when it is old.
            let _ = delete_others(&database, &Self { files: Vec::new(), ..self }).await;
        }
    }

    fn key(&self, file: &KeptFile) -> String {
        format!("{} {}", self.tab, file.identity)
    }
}

impl Keeper {
    pub fn original(&self, identity: &str) -> Option<Blob> {
        self.originals.borrow().get(identity).cloned()
    }

    /// Precedes the arrival of a file.
    pub fn register(&self, identity: String, original: Blob, keeping: Option<Keeping>) {
        if let Some(keeping) = keeping {
            self.settled.borrow_mut().entry(identity.clone()).or_insert(keeping);
        }
        self.originals.borrow_mut().insert(identity, original);
    }

    /// Makes the kept files the open ones. One update runs at a time.
    pub fn update(dispatcher: &Dispatcher) {
        let keeper = &dispatcher.keeper;
        keeper.is_stale.set(true);
        if dispatcher.session().is_starting() || keeper.is_writing.replace(true) {
            return;
        }
        let dispatcher = dispatcher.clone();
        wasm_bindgen_futures::spawn_local(async move {
            while dispatcher.keeper.is_stale.replace(false) {
                let refused = dispatcher.keeper.write(&dispatcher.session()).await;
                if !refused.is_empty() {
                    dispatcher.say(Message::error(page::RELOADING, "not_kept", page::not_kept(&refused)));
                }
            }
            dispatcher.keeper.is_writing.set(false);
        });
    }

    /// Returns the names of the files that the browser refused.
    async fn write(&self, session: &Session) -> Vec<String> {
        let mut files = open_files(session);
        let open: HashSet<&String> = files.iter().map(|file| &file.identity).collect();
        self.originals.borrow_mut().retain(|identity, _| open.contains(identity));
        self.settled.borrow_mut().retain(|identity, _| open.contains(identity));
        files.retain(|file| self.keeping(file) != Some(Keeping::Embedded));
        let tab = match List::read() {
            Some(previous) => previous.tab,
            None if files.is_empty() => return Vec::new(),
            None => new_tab(),
        };
        let list = List { tab, files, is_in_use: true };
        let database = if list.write().is_some() { open_database().await.ok() } else { None };
        let mut refused = Vec::new();
        if let Some(database) = &database {
            // What is left behind now goes with the next update.
            let _ = delete_others(database, &list).await;
        }
        for file in list.files.iter().filter(|file| self.keeping(file).is_none()) {
            let is_stored = match (&database, self.original(&file.identity)) {
                (Some(database), Some(original)) => put(database, &list.key(file), &original).await.unwrap_or(false),
                _ => false,
            };
            let keeping = if is_stored { Keeping::Stored } else { Keeping::Refused };
            self.settled.borrow_mut().insert(file.identity.clone(), keeping);
            if !is_stored {
                refused.push(file.name.clone());
            }
        }
        refused
    }

    fn keeping(&self, file: &KeptFile) -> Option<Keeping> {
        self.settled.borrow().get(&file.identity).copied()
    }
}

fn open_files(session: &Session) -> Vec<KeptFile> {
    let documents = session.workspace.documents.iter().skip(usize::from(session.has_preview));
    let documents = documents.map(|document| KeptFile {
        identity: document.identity(),
        name: document.name.clone(),
        origin: document.origin.clone(),
        logs: Vec::new(),
    });
    let sources = session.workspace.sources.iter();
    documents
        .chain(sources.map(|source| KeptFile {
            identity: source.identity(),
            name: source.name.clone(),
            origin: None,
            logs: source.logs.clone(),
        }))
        .collect()
}

fn local_storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

fn new_tab() -> String {
    format!("{} {}", js_sys::Date::now(), random_name())
}

/// `key` starts with the name of a tab.
fn is_old(key: &str) -> bool {
    let made: f64 = key.split(' ').next().and_then(|time| time.parse().ok()).unwrap_or(0.0);
    js_sys::Date::now() - made > LONGEST_KEPT_MS
}

/// The files that this tab had open, each with its bytes unless the browser has lost them. Where another tab may still
/// use them, this one needs copies of its own, and they count as not kept yet.
pub async fn restore() -> (Vec<(KeptFile, Option<Blob>)>, Option<Keeping>) {
    let Some(list) = List::read() else { return Default::default() };
    let database = if list.files.is_empty() { None } else { open_database().await.ok() };
    let mut restored = Vec::new();
    for file in &list.files {
        let bytes = match &database {
            Some(database) => get(database, &list.key(file)).await.ok().flatten(),
            None => None,
        };
        restored.push((file.clone(), bytes));
    }
    let (tab, keeping) = if list.is_in_use { (new_tab(), None) } else { (list.tab.clone(), Some(Keeping::Stored)) };
    List { tab, is_in_use: true, ..list }.write();
    (restored, keeping)
}

/// When the page is left, or comes back from the browser's cache.
pub fn set_in_use(is_in_use: bool) {
    if let Some(list) = List::read() {
        List { is_in_use, ..list }.write();
    }
}

pub fn forget() {
    if let Some(list) = List::read() {
        List { files: Vec::new(), ..list }.write();
    }
}

async fn open_database() -> Result<Database, idb::Error> {
    let mut request = Factory::new()?.open(DATABASE, Some(1))?;
    request.on_upgrade_needed(|event| {
        // Without the store every later step fails, and that is reported.
        let _ = event.database().and_then(|database| database.create_object_store(FILES, ObjectStoreParams::new()));
    });
    request.await
}

fn files(database: &Database, mode: TransactionMode) -> Result<(Transaction, ObjectStore), idb::Error> {
    let transaction = database.transaction(&[FILES], mode)?;
    let store = transaction.object_store(FILES)?;
    Ok((transaction, store))
}

async fn get(database: &Database, key: &str) -> Result<Option<Blob>, idb::Error> {
    let (_, store) = files(database, TransactionMode::ReadOnly)?;
    Ok(store.get(JsValue::from(key))?.await?.map(JsCast::unchecked_into))
}

/// Returns whether it was committed. A full disk shows only then.
async fn put(database: &Database, key: &str, bytes: &Blob) -> Result<bool, idb::Error> {
    let (transaction, store) = files(database, TransactionMode::ReadWrite)?;
    store.put(bytes, Some(&key.into()))?;
    Ok(transaction.await?.is_committed())
}

/// Deletes the files that this tab has closed, and those of old tabs.
async fn delete_others(database: &Database, list: &List) -> Result<(), idb::Error> {
    let (_, store) = files(database, TransactionMode::ReadOnly)?;
    let keys = store.get_all_keys(None, None)?.await?;
    let wanted: HashSet<String> = list.files.iter().map(|file| list.key(file)).collect();
    let (transaction, store) = files(database, TransactionMode::ReadWrite)?;
    for key in keys.iter().filter_map(JsValue::as_string) {
        let is_unwanted = if key.starts_with(&list.tab) { !wanted.contains(&key) } else { is_old(&key) };
        if is_unwanted {
            store.delete(JsValue::from(key))?;
        }
    }
    transaction.await.map(drop)
}
