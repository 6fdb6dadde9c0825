//! The list of keys.

use super::state::Props;
use super::widgets::Modal;
use yew::prelude::*;

const GROUPS: [(&str, &[(&str, &str)]); 3] = [
    (
        "Code",
        &[
            ("h", "Hottest line"),
            ("n N", "Next cooler and next hotter line"),
            ("j k ↓ ↑", "Move; with Shift, select a range"),
            ("Home End", "First and last line"),
            ("Enter →", "Follow the jump or call"),
            ("Backspace ←", "Go back"),
            ("l", "Select the loop, then the one around it"),
            ("r", "Light up this line's registers in turn"),
            ("c", "Copy the selection or loop"),
            ("o", "Show this line in the raw log"),
            ("z", "Fold or unfold cold code"),
            ("f", "Show or hide inline frames"),
            ("u", "Next unit"),
            ("e", "Next event"),
        ],
    ),
    (
        "Everywhere",
        &[
            ("1 2 3 4 5", "Overview, Code, Inlining, Compare, Raw log"),
            ("[ ]", "Previous and next benchmark"),
            ("/", "Search"),
            ("a", "Add a note"),
            ("Esc", "Clear highlights and messages"),
            ("?", "This list"),
        ],
    ),
    ("Compare", &[("d D", "Next and previous difference"), ("h", "The hot loops"), ("s", "Swap the sides")]),
];

#[function_component]
pub fn Help(Props { store }: &Props) -> Html {
    let entry = |(keys, meaning): &(&str, &str)| html! { <><dt>{for keys.split(' ').map(|key| html! { <kbd>{key}</kbd> })}</dt><dd>{*meaning}</dd></> };
    html! {
        <Modal store={store.clone()} title="Keys">
            <div class="keys">
                {for GROUPS.iter().map(|(title, entries)| html! { <section><h3>{*title}</h3><dl>{for entries.iter().map(entry)}</dl></section> })}
            </div>
            <p class="muted">{concat!("hotloop ", env!("CARGO_PKG_VERSION"), ". Drop or paste a log, a saved log, a saved page or a source file anywhere.")}</p>
        </Modal>
    }
}
