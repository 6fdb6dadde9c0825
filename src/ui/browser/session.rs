//! Keeps small logs for as long as the tab lives, so that a reload does not empty the page.

use super::{history, pause, read};
use crate::export::Bundle;
use crate::legacy::input::{compress, is_gzip};
use crate::ui::state::Original;

/// Session storage holds about five million characters, and compressing must not hold up the page.
const LARGEST: f64 = 2e6;

fn storage() -> Option<(web_sys::Storage, String)> {
    Some((gloo::utils::window().session_storage().ok()??, format!("hotloop:logs:{}", history::base())))
}

/// Logs after the first large one are left out too, so that the numbers in the address bar stay right.
pub async fn keep(logs: Vec<(String, Original)>) {
    let mut bundle = Bundle::default();
    for (name, original) in
        logs.into_iter().filter(|log| !log.1.is_embedded).take_while(|log| log.1.blob.size() <= LARGEST)
    {
        let Some(bytes) = read(&original.blob).await.map(|bytes| bytes.to_vec()) else { break };
        bundle.logs.push((name, if is_gzip(&bytes) { bytes } else { compress(&bytes) }));
        pause().await;
    }
    forget();
    if let Some((storage, key)) = storage().filter(|_| !bundle.logs.is_empty()) {
        // When the storage is full, a reload shows the start screen, as it does for a large log.
        let _ = storage.set_item(&key, &bundle.to_json());
    }
}

pub fn kept() -> Option<Bundle> {
    let (storage, key) = storage()?;
    Bundle::from_json(storage.get_item(&key).ok()??.as_bytes(), "session").ok()
}

pub fn forget() {
    storage().into_iter().for_each(|(storage, key)| drop(storage.remove_item(&key)));
}
