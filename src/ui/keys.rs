//! The commands that work in every view, and the footer that names the main keys. `session::keys` has the table.

use super::browser;
use super::hooks::{use_commands, use_window_event};
use super::state::{Action, Dialog, Store, on};
use crate::session::{Command, Tab, keys};
use gloo::timers::callback::Timeout;
use yew::prelude::*;

/// The footer has room for so many.
const MOST_HINTS: usize = 5;
const NOTE: &str = "textarea.note";

#[hook]
pub fn use_global_keys(store: &Store) {
    // A button that kept the focus after a click would take the next Enter. A key's click has no count.
    use_window_event("click", |event: &MouseEvent| {
        if let Some(button) =
            browser::element(":is(.tabs, .sidebar, .toggles) button:focus").filter(|_| event.detail() > 0)
        {
            let _ = button.blur();
        }
    });
    let dispatcher = store.dispatcher();
    use_commands(store, move |command, _| {
        match command {
            Command::Help => dispatcher.dispatch(Action::Dialog(Some(Dialog::Help))),
            Command::Escape => dispatcher.dispatch(Action::Escape),
            _ if dispatcher.session().is_empty() => return false,
            Command::Show(tab) => dispatcher.dispatch(Action::Tab(tab)),
            Command::PreviousBenchmark => dispatcher.dispatch(Action::PreviousBenchmark),
            Command::NextBenchmark => dispatcher.dispatch(Action::NextBenchmark),
            Command::Back => dispatcher.dispatch(Action::Back),
            Command::Search => browser::focus("input[type=search]"),
            Command::AddNote => {
                // A view without a note of its own leads to the benchmark's.
                if browser::element(NOTE).is_none() {
                    dispatcher.dispatch(Action::Tab(Tab::Overview));
                    Timeout::new(0, || browser::focus(NOTE)).forget();
                }
                browser::focus(NOTE);
            }
            _ => return false,
        }
        true
    });
}

pub fn footer(store: &Store) -> Html {
    // Without code, a view has only the keys that all have.
    let lacks_code = matches!(store.view.tab, Tab::Code | Tab::Graph) && store.compilation().is_none();
    let tab = if lacks_code { Tab::Overview } else { store.view.tab };
    let hint = |binding: &keys::Binding| {
        let meaning = binding.hint?;
        Some(html! { <span class="hint"><kbd>{keys::caption(binding.keys[0].0)}</kbd>{meaning}</span> })
    };
    let shown = if store.is_empty() { 0 } else { MOST_HINTS };
    html! {
        <footer>
            {for keys::bindings(tab).filter_map(hint).take(shown)}
            <button class="hint" onclick={on(store, || Action::Dialog(Some(Dialog::Help)))}>
                <kbd>{keys::key_for(tab, Command::Help)}</kbd>{"all keys"}
            </button>
            <span class="privacy">{"The log stays in this browser"}</span>
        </footer>
    }
}
