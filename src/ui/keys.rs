//! The keys that work in every view, and the footer that names the main ones.

use super::browser::{self, history};
use super::hooks::use_keys;
use super::state::{Action, Dialog, Store, on};
use crate::workspace::{Place, Tab};
use yew::prelude::*;

#[hook]
pub fn use_global_keys(store: &Store) {
    let store = store.clone();
    use_keys(move |key, _| {
        let place = store.view.place;
        let neighbour = |benchmark: Option<usize>| {
            benchmark.map(|at| Place::new(place.log, at)).filter(|&place| store.workspace.has(place)).map(Action::Go)
        };
        let action = match key {
            "?" => Some(Action::Dialog(Some(Dialog::Help))),
            _ if store.is_empty() => return false,
            "1" | "2" | "3" | "4" | "5" => Some(Action::Tab(Tab::ALL[usize::from(key.as_bytes()[0] - b'1')].0)),
            "[" => neighbour(place.benchmark.checked_sub(1)),
            "]" => neighbour(Some(place.benchmark + 1)),
            "Escape" => Some(Action::Escape),
            "/" | "a" | "Backspace" => {
                match key {
                    "/" => browser::focus("input[type=search]"),
                    "a" => browser::focus("textarea.note"),
                    _ => history::back(),
                }
                None
            }
            _ => return false,
        };
        action.into_iter().for_each(|action| store.dispatch(action));
        true
    });
}

pub fn footer(store: &Store) -> Html {
    let hints: &[(&str, &str)] = match store.view.tab {
        _ if store.is_empty() => &[],
        Tab::Code => &[("h", "hottest"), ("n", "next hot line"), ("Enter", "follow jump"), ("a", "add a note")],
        Tab::Compare => &[("d", "next difference"), ("h", "hot loop"), ("s", "swap"), ("a", "add a note")],
        _ => &[("]", "next benchmark"), ("/", "search")],
    };
    html! {
        <footer>
            {for hints.iter().map(|(key, meaning)| html! { <span class="hint"><kbd>{*key}</kbd>{*meaning}</span> })}
            <button class="hint" onclick={on(store, || Action::Dialog(Some(Dialog::Help)))}><kbd>{"?"}</kbd>{"all keys"}</button>
            <span class="privacy">{"The log stays in this browser"}</span>
        </footer>
    }
}
