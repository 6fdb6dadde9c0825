//! The files of a drop, with those in its folders.
//!
//! Browsers have two ways to read a folder. Only Chromium has handles, and it refuses entries to a page from `file://`.

use js_sys::{Array, AsyncIterator, IteratorNext, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

#[wasm_bindgen]
extern "C" {
    type ItemWithHandle;
    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(item: &ItemWithHandle) -> Result<Promise, JsValue>;

    type Handle;
    #[wasm_bindgen(method, getter)]
    fn kind(handle: &Handle) -> String;
    #[wasm_bindgen(method, getter)]
    fn name(handle: &Handle) -> String;
    #[wasm_bindgen(method, catch)]
    fn values(folder: &Handle) -> Result<AsyncIterator, JsValue>;
    #[wasm_bindgen(method, js_name = getFile)]
    fn file(file: &Handle) -> Promise;
}

pub enum Dropped {
    File(File),
    Folder(Folder),
}

pub struct Folder {
    entry: FileSystemEntry,
    handle: Option<Promise>,
}

/// The browser hands these out only while the event lasts.
pub fn dropped(data: &DataTransfer) -> Vec<Dropped> {
    let items = data.items();
    let dropped = |index: u32| {
        let item = items.get(index)?;
        match item.webkit_get_as_entry().ok().flatten() {
            Some(entry) if entry.is_directory() => {
                Some(Dropped::Folder(Folder { entry, handle: item.unchecked_ref::<ItemWithHandle>().handle().ok() }))
            }
            _ => item.get_as_file().ok()?.map(Dropped::File),
        }
    };
    (0..items.length()).filter_map(dropped).collect()
}

impl Folder {
    pub fn name(&self) -> String {
        self.entry.name()
    }

    /// The `wanted` files at any depth, each with its path, in the order of the paths.
    pub async fn files(self, wanted: fn(&str) -> bool) -> Result<Vec<(String, File)>, JsValue> {
        let root = match self.handle {
            Some(handle) => Node::Handle(JsFuture::from(handle).await?.unchecked_into()),
            None => Node::Entry(self.entry.clone()),
        };
        let mut folders = vec![(self.entry.name(), root)];
        let mut files = Vec::new();
        while let Some((parent, folder)) = folders.pop() {
            for child in folder.children().await? {
                let path = format!("{parent}/{}", child.name());
                if child.is_folder() && !child.name().starts_with('.') {
                    folders.push((path, child));
                } else if !child.is_folder() && wanted(&path) {
                    files.push((path, child.file().await?));
                }
            }
        }
        crate::formats::archive::sort_by_name(&mut files);
        Ok(files)
    }
}

/// A file or a folder.
enum Node {
    Handle(Handle),
    Entry(FileSystemEntry),
}

impl Node {
    fn name(&self) -> String {
        match self {
            Self::Handle(handle) => handle.name(),
            Self::Entry(entry) => entry.name(),
        }
    }

    fn is_folder(&self) -> bool {
        match self {
            Self::Handle(handle) => handle.kind() == "directory",
            Self::Entry(entry) => entry.is_directory(),
        }
    }

    async fn file(&self) -> Result<File, JsValue> {
        let file = match self {
            Self::Handle(handle) => handle.file(),
            Self::Entry(entry) => Promise::new(&mut |resolve, reject| {
                entry.unchecked_ref::<FileSystemFileEntry>().file_with_callback_and_callback(&resolve, &reject);
            }),
        };
        Ok(JsFuture::from(file).await?.unchecked_into())
    }

    async fn children(&self) -> Result<Vec<Self>, JsValue> {
        match self {
            Self::Handle(handle) => handles_in(handle).await,
            Self::Entry(entry) => entries_in(entry.unchecked_ref()).await,
        }
    }
}

async fn handles_in(folder: &Handle) -> Result<Vec<Node>, JsValue> {
    let handles = folder.values()?;
    let mut children = Vec::new();
    loop {
        let next: IteratorNext = JsFuture::from(handles.next()?).await?.unchecked_into();
        if next.done() {
            return Ok(children);
        }
        children.push(Node::Handle(next.value().unchecked_into()));
    }
}

/// They come in batches, of which the last is empty.
async fn entries_in(folder: &FileSystemDirectoryEntry) -> Result<Vec<Node>, JsValue> {
    let reader = folder.create_reader();
    let mut children = Vec::new();
    loop {
        let batch = Promise::new(&mut |resolve, reject| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&resolve, &reject) {
                let _ = reject.call1(&error, &error);
            }
        });
        let batch: Array = JsFuture::from(batch).await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(children);
        }
        children.extend(batch.into_iter().map(|entry| Node::Entry(entry.unchecked_into())));
    }
}
