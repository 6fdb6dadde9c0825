//! The address bar and the Back button. Only the hash changes: a page from `file://` may not change its path.

use super::{element, now};
use crate::session::{Address, View, hash_value};
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use wasm_bindgen::JsValue;

/// Browsers refuse more than a few changes a second, as when a key is held.
const PAUSE_MS: u32 = 150;

/// The view that scrolls as a whole, in Overview, Flame graph and Compare.
const PAGE: &str = "main .page";

#[derive(Default)]
pub struct History {
    /// A change of the current entry that waits for the pause to end.
    waiting: Rc<RefCell<Option<Address>>>,
    timer: RefCell<Option<Timeout>>,
    last_change: Cell<Option<f64>>,
    /// By the depth of the entry, where it was scrolled to when it was left.
    scrolls: RefCell<HashMap<u32, Scroll>>,
    scroll_to_restore: Cell<Option<Scroll>>,
}

#[derive(Clone, Copy)]
struct Scroll {
    page: i32,
    /// In a narrow window it is the whole document that scrolls.
    window: f64,
}

pub fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

/// The page's address without its hash.
pub fn base() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or("").to_owned()
}

pub fn current() -> Address {
    let hash = hash();
    let state = window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_string());
    Address {
        view: View::parse(&hash),
        link: hash_value(&hash, "data").map(str::to_owned),
        step: state.and_then(|json| serde_json::from_str(&json).ok()),
    }
}

impl History {
    pub fn push(&self, address: &Address) {
        self.flush();
        if let Some(departure) = current().step {
            self.remember_scroll(departure.depth);
        }
        write(address, web_sys::History::push_state_with_url);
    }

    pub fn replace(&self, address: Address) {
        self.waiting.replace(Some(address));
        let previous = self.last_change.replace(Some(now()));
        if previous.is_some_and(|previous| now() - previous < f64::from(PAUSE_MS)) {
            let waiting = self.waiting.clone();
            self.timer.replace(Some(Timeout::new(PAUSE_MS, move || write_waiting(&waiting))));
        } else {
            self.flush();
        }
    }

    pub fn flush(&self) {
        write_waiting(&self.waiting);
    }

    pub fn go(&self, entries: i32) {
        self.flush();
        let _ = window().history().and_then(|history| history.go_with_delta(entries));
    }

    /// The browser has left the entry at `departure`, whose view is still on screen.
    pub fn arrive(&self, departure: u32, address: &Address) {
        self.waiting.take();
        self.last_change.take();
        self.remember_scroll(departure);
        let scroll = address.step.as_ref().and_then(|step| self.scrolls.borrow().get(&step.depth).copied());
        self.scroll_to_restore.set(scroll);
    }

    /// Follows each drawing of the page.
    pub fn restore_scroll(&self) {
        let Some(scroll) = self.scroll_to_restore.take() else { return };
        window().scroll_to_with_x_and_y(0.0, scroll.window);
        if let Some(page) = element(PAGE) {
            page.set_scroll_top(scroll.page);
        }
    }

    fn remember_scroll(&self, depth: u32) {
        let page = element(PAGE).map_or(0, |page| page.scroll_top());
        self.scrolls.borrow_mut().insert(depth, Scroll { page, window: window().scroll_y().unwrap_or(0.0) });
    }
}

fn write_waiting(waiting: &RefCell<Option<Address>>) {
    if let Some(address) = waiting.take() {
        write(&address, web_sys::History::replace_state_with_url);
    }
}

type Method = fn(&web_sys::History, &JsValue, &str, Option<&str>) -> Result<(), JsValue>;

/// A sandboxed frame may refuse this, and the page works without it.
fn write(address: &Address, method: Method) {
    let Ok(history) = window().history() else { return };
    let hash = address.hash();
    let url = if hash.is_empty() { base() } else { format!("#{hash}") };
    let state = serde_json::to_string(&address.step).unwrap_or_default();
    let _ = method(&history, &state.into(), "", Some(&url));
}
