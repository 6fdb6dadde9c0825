//! The page: Yew components that draw a [`Session`](crate::session::Session), and perform the effects of its reducer.
//!
//! Yew pairs unkeyed siblings by position, from the last. An `Option` or a `for` that changes the number of children
//! rebuilds the siblings before it, and they lose their scroll position and focus. After such a sibling, use `if`,
//! a fragment or `unwrap_or_default`.

mod app;
mod browser;
mod code;
mod compare;
mod flame;
mod graph;
mod header;
mod help;
mod hooks;
mod inspector;
mod keys;
mod load;
mod messages;
mod overview;
mod pacing;
mod raw;
mod search;
mod share;
mod sidebar;
mod source;
mod start;
mod state;
mod title;
mod verdict;
mod widgets;

use crate::export::Json;
use crate::input::PAGE_LIMIT;
use crate::session::{Document, Workspace};
use crate::words::reading;
use serde::Serialize;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

/// `pristine` is a copy of the page from before anything was drawn.
#[wasm_bindgen]
pub fn start(pristine: web_sys::Element) {
    // www/guard.js shows the message once the wasm has trapped.
    std::panic::set_hook(Box::new(|panic| {
        drop(gloo::utils::document_element().set_attribute("data-panic", &panic.to_string()))
    }));
    let root = gloo::utils::document().get_element_by_id("app").expect("index.html has #app");
    yew::Renderer::<app::App>::with_root_and_props(root, app::Props { pristine }).render();
}

/// `window.hotloop.parse`
#[wasm_bindgen]
pub fn parse(input: JsValue) -> Result<JsValue, JsError> {
    let bytes = if let Some(text) = input.as_string() {
        text.into_bytes()
    } else if input.is_instance_of::<js_sys::Uint8Array>() || input.is_instance_of::<js_sys::ArrayBuffer>() {
        js_sys::Uint8Array::new(&input).to_vec()
    } else {
        return Err(JsError::new("hotloop.parse takes a string, a Uint8Array or an ArrayBuffer."));
    };
    let document =
        Document::read("", &bytes, PAGE_LIMIT).map_err(|problem| JsError::new(&reading::message(&problem).message))?;
    let json = Json { workspace: &Workspace::new(vec![Arc::new(document)]), log: 0 };
    Ok(json.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
