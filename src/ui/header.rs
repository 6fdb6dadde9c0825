//! The top bar.

use super::search::Search;
use super::state::{Action, Dialog, Props, Store, on};
use super::widgets::Select;
use super::{browser, load};
use crate::workspace::Tab;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn pick_files() {
    browser::element("#files").into_iter().for_each(|input| input.click());
}

#[function_component]
pub fn Header(Props { store }: &Props) -> Html {
    let dispatcher = store.dispatcher();
    let onchange = move |event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        load::open(&dispatcher, load::files(input.files()));
        input.set_value("");
    };
    let tab = |&(tab, key, caption): &(Tab, &'static str, &'static str)| {
        html! { <button data-tab={key} aria-current={(tab == store.view.tab).then_some("page")} onclick={on(store, move || Action::Tab(tab))}>{caption}</button> }
    };
    html! {
        <header>
            <div class="identity"><span class="brand">{"hot"}<b>{"loop"}</b></span>{(!store.is_empty()).then(|| logs(store))}</div>
            if !store.is_empty() {
                <nav class="tabs" aria-label="Views">{for Tab::ALL.iter().map(tab)}</nav>
                <Search store={store.clone()} />
            }
            <div class="buttons">
                <input id="files" type="file" multiple=true hidden=true {onchange} />
                <button onclick={|_| pick_files()}>{"Open…"}</button>
                if !store.is_empty() { <button class="primary" disabled={store.has_preview} onclick={on(store, || Action::Dialog(Some(Dialog::Share)))}>{"Share"}</button> }
            </div>
        </header>
    }
}

fn logs(store: &Store) -> Html {
    let (documents, current) = (&store.workspace.documents, store.view.place.log);
    let name = |log: usize| {
        [Some(documents[log].name.as_str()), documents[log].log.benchmarks[0].setup.jdk()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" · ")
    };
    let state = store.clone();
    let onchange =
        move |log: String| state.dispatch(Action::Go(state.workspace.first_view(log.parse().unwrap_or(0)).place));
    let state = store.clone();
    let close = move |_| {
        let has_notes = state
            .notes
            .iter()
            .any(|note| note.place.log == current || note.versus.is_some_and(|versus| versus.log == current));
        if !(has_notes && state.notes_at_risk)
            || gloo::utils::window().confirm_with_message("This log's notes are not saved. Close it all the same?")
                == Ok(true)
        {
            state.dispatch(Action::Close(current));
        }
    };
    html! {
        <>
            if documents.len() > 1 {
                <Select value={current.to_string()} label="Open logs" {onchange}>{for (0..documents.len()).map(|log| html! { <option value={log.to_string()}>{name(log)}</option> })}</Select>
            } else {
                <span class="log-name" title={name(current)}>{name(current)}</span>
            }
            <button class="close" aria-label="Close this log" title="Close this log" disabled={store.has_preview} onclick={close}>{"×"}</button>
        </>
    }
}
