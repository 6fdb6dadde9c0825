//! The commands that work in every view, and the footer that names the main keys. `session::keys` has the table.

use super::browser;
use super::hooks::use_commands;
use super::state::{Action, Dialog, Store, on};
use crate::session::{Command, Tab, keys};
use gloo::timers::callback::Timeout;
use yew::prelude::*;

/// The footer has room for so many.
const MOST_HINTS: usize = 5;
const NOTE: &str = "textarea.note";

#[hook]
pub fn use_global_keys(store: &Store) {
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
    let tab = store.view.tab;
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
