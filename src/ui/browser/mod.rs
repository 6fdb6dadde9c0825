//! The browser's own services: history, storage, downloads and the clipboard.

pub mod folders;
pub mod history;
pub mod kept;
pub mod notes;
mod pieces;

pub use pieces::{Content, Pieces};

use super::state::{Message, Store};
use crate::words::page;
use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, Element, Event, HtmlAnchorElement, HtmlElement, MouseEvent};

pub fn now() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now())
}

/// Tells this visit from all others.
pub fn random_name() -> String {
    format!("{:x}", (js_sys::Math::random() * 2f64.powi(48)) as u64)
}

/// Lets the browser draw and handle input. A timer would be slowed to once a second in a hidden tab.
pub async fn pause() {
    let Ok(channel) = web_sys::MessageChannel::new() else { return };
    let message = js_sys::Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        let _ = JsFuture::from(message).await;
    }
    channel.port1().close();
}

pub fn blob(bytes: &[u8]) -> Blob {
    gloo::file::Blob::new(bytes).into()
}

/// `None` when a file has changed or gone since it was picked.
pub async fn read(blob: &Blob) -> Option<js_sys::Uint8Array> {
    JsFuture::from(blob.array_buffer()).await.ok().map(|buffer| js_sys::Uint8Array::new(&buffer))
}

pub fn download(name: &str, kind: &str, text: &str) {
    let url = gloo::file::ObjectUrl::from(gloo::file::Blob::new_with_options(text, Some(kind)));
    if let Ok(link) = document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>) {
        link.set_href(&url);
        link.set_download(&name.replace(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter), "-"));
        link.click();
    }
    // The download must start before its address is revoked.
    gloo::timers::callback::Timeout::new(60_000, move || drop(url)).forget();
}

/// Copies text, and says so.
pub fn copy(store: &Store, text: String, what: &'static str) {
    let dispatcher = store.dispatcher();
    let keeps_private = store.keeps_private;
    let clipboard = window().navigator().clipboard();
    // Pages served over plain HTTP have no clipboard object.
    let writing = if clipboard.is_undefined() { None } else { Some(JsFuture::from(clipboard.write_text(&text))) };
    spawn_local(async move {
        let is_written = match writing {
            Some(writing) => writing.await.is_ok(),
            None => false,
        };
        if is_written || copy_by_command(text) {
            dispatcher.say(Message::Done(page::copied(what, keeps_private)));
        } else {
            dispatcher.say(Message::error(what, "clipboard", page::COPYING_REFUSED));
        }
    });
}

fn copy_by_command(text: String) -> bool {
    let options = gloo::events::EventListenerOptions::enable_prevent_default();
    let _listener = gloo::events::EventListener::new_with_options(&document(), "copy", options, move |event| {
        event.prevent_default();
        if let Some(data) = event.unchecked_ref::<web_sys::ClipboardEvent>().clipboard_data() {
            let _ = data.set_data("text/plain", &text);
        }
    });
    document().unchecked_into::<web_sys::HtmlDocument>().exec_command("copy").unwrap_or(false)
}

/// The nearest element at or above an event's target that matches a selector.
pub fn target(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// The number in the nearest `data-…` attribute of that name.
pub fn target_number(event: &Event, attribute: &str) -> Option<usize> {
    target(event, &format!("[{attribute}]"))?.get_attribute(attribute)?.parse().ok()
}

/// Like [`target_number`], for the end of a drag: Firefox aims that event at the element in which the drag began.
pub fn number_under_pointer(event: &MouseEvent, attribute: &str) -> Option<usize> {
    let under = document().element_from_point(event.client_x() as f32, event.client_y() as f32)?;
    under.closest(&format!("[{attribute}]")).ok()??.get_attribute(attribute)?.parse().ok()
}

pub fn is_typing(event: &Event) -> bool {
    target(event, "input, textarea, select, dialog").is_some()
}

pub fn element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(selector: &str) {
    if let Some(element) = element(selector) {
        let _ = element.focus();
    }
}
