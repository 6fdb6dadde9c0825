//! Notes in local storage. `session::notes` knows what the items mean.

use crate::session::{STORAGE_PREFIX, StoredNote};
use web_sys::{Storage, StorageEvent};

fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

/// Returns whether the browser took it.
pub fn store(note: &StoredNote) -> bool {
    let Some(storage) = storage() else { return false };
    let key = note.key();
    let present = storage.get_item(&key).ok().flatten();
    storage.set_item(&key, &note.value(present.as_deref())).is_ok()
}

/// The key and value of every item that holds notes.
pub fn all() -> Vec<(String, String)> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = js_sys::Object::keys(&storage).into_iter().filter_map(|key| key.as_string());
    let item = |key: String| {
        let value = storage.get_item(&key).ok()??;
        Some((key, value))
    };
    keys.filter(|key| key.starts_with(STORAGE_PREFIX)).filter_map(item).collect()
}

/// The item that another tab has written, if it holds notes.
pub fn written(event: &StorageEvent) -> Option<(String, String)> {
    Some((event.key().filter(|key| key.starts_with(STORAGE_PREFIX))?, event.new_value()?))
}
