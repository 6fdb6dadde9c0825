//! The view in the address bar. Only the hash changes: a page from `file://` may not change its path.

use crate::workspace::View;
use gloo::utils::window;
use wasm_bindgen::JsValue;

pub fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn view() -> Option<View> {
    View::parse(&hash())
}

/// The page's address without its hash.
pub fn base() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or("").to_owned()
}

/// A sandboxed frame may refuse all of this, and the page works without it.
pub fn write(view: Option<&View>, link: Option<&str>, as_new_entry: bool) {
    let parts: Vec<String> = view.map(View::to_string).into_iter().chain(link.map(str::to_owned)).collect();
    let address = if parts.is_empty() { base() } else { format!("#{}", parts.join("&")) };
    if let Ok(history) = window().history() {
        let write =
            if as_new_entry { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        let _ = write(&history, &JsValue::NULL, "", Some(&address));
    }
}

pub fn back() {
    let _ = window().history().and_then(|history| history.back());
}
