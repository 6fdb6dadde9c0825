//! The list of keys.

use super::header::caption;
use super::state::Props;
use super::widgets::Modal;
use crate::session::keys::{self, Binding, GROUPS, Group};
use yew::prelude::*;

#[function_component]
pub fn Help(Props { store }: &Props) -> Html {
    let entry = |binding: &Binding| {
        let keys = binding.keys.iter().map(|(key, _)| html! { <kbd>{keys::caption(key)}</kbd> });
        html! { <><dt>{for keys}</dt><dd>{binding.help}</dd></> }
    };
    let section = |group: &Group| {
        html! { <section><h3>{group.tab.map_or("Everywhere", caption)}</h3><dl>{for group.bindings.iter().map(entry)}</dl></section> }
    };
    html! {
        <Modal store={store.clone()} title="Keys">
            <div class="keys">{for GROUPS.iter().map(section)}</div>
            <p class="muted">{concat!("hotloop ", env!("CARGO_PKG_VERSION"), ". Drop or paste a log, its side files, source files, a folder, a zip or a saved page anywhere.")}</p>
        </Modal>
    }
}
