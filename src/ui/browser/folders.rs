//! The files of a drop, with those in its folders.

use js_sys::{Array, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

pub enum Dropped {
    File(File),
    Folder(FileSystemDirectoryEntry),
}

/// The browser hands these out only while the event lasts.
pub fn dropped(data: &DataTransfer) -> Vec<Dropped> {
    let items = data.items();
    let dropped = |index: u32| {
        let item = items.get(index)?;
        match item.webkit_get_as_entry().ok().flatten() {
            Some(entry) if entry.is_directory() => Some(Dropped::Folder(entry.unchecked_into())),
            _ => item.get_as_file().ok()?.map(Dropped::File),
        }
    };
    (0..items.length()).filter_map(dropped).collect()
}

/// The `wanted` files at any depth, each with its path, in the order of the paths. `None` if a folder cannot be read.
pub async fn files_in(root: FileSystemDirectoryEntry, wanted: fn(&str) -> bool) -> Option<Vec<(String, File)>> {
    let mut folders = vec![root];
    let mut files = Vec::new();
    while let Some(folder) = folders.pop() {
        for entry in entries(&folder).await? {
            let path = entry.full_path().trim_start_matches('/').to_owned();
            if entry.is_directory() && !entry.name().starts_with('.') {
                folders.push(entry.unchecked_into());
            } else if entry.is_file() && wanted(&path) {
                files.push((path, file(entry.unchecked_ref()).await?));
            }
        }
    }
    files.sort_by(|(one, _), (other, _)| one.cmp(other));
    Some(files)
}

/// They come in batches, of which the last is empty.
async fn entries(folder: &FileSystemDirectoryEntry) -> Option<Vec<FileSystemEntry>> {
    let reader = folder.create_reader();
    let mut entries = Vec::new();
    loop {
        let batch = Promise::new(&mut |resolve, reject| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&resolve, &reject) {
                let _ = reject.call1(&error, &error);
            }
        });
        let batch: Array = JsFuture::from(batch).await.ok()?.unchecked_into();
        if batch.length() == 0 {
            return Some(entries);
        }
        entries.extend(batch.into_iter().map(JsCast::unchecked_into::<FileSystemEntry>));
    }
}

async fn file(entry: &FileSystemFileEntry) -> Option<File> {
    let file = Promise::new(&mut |resolve, reject| entry.file_with_callback_and_callback(&resolve, &reject));
    Some(JsFuture::from(file).await.ok()?.unchecked_into())
}
