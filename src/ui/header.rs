//! The top bar.

use super::search::Search;
use super::state::{Action, Dialog, Dispatcher, Props, Shared, Store, on};
use super::widgets::Select;
use super::{browser, load};
use crate::session::{Command, Tab, Workspace, keys};
use crate::words::page;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn pick_files() {
    if let Some(input) = browser::element("#files") {
        input.click();
    }
}

pub fn caption(tab: Tab) -> &'static str {
    match tab {
        Tab::Overview => "Overview",
        Tab::Code => "Code",
        Tab::Graph => "Graph",
        Tab::Flame => "Flame graph",
        Tab::Compare => "Compare",
        Tab::Raw => "Raw log",
    }
}

#[function_component]
pub fn Header(Props { store }: &Props) -> Html {
    let dispatcher = store.dispatcher();
    let onchange = move |event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        load::open(&dispatcher, load::files(input.files()));
        input.set_value("");
    };
    let tab_button = |tab: Tab| {
        let key = keys::key_for(tab, Command::Show(tab));
        html! {
            <button data-tab={tab.key()} aria-current={(tab == store.view.tab).then_some("page")} aria-keyshortcuts={key}
                title={key.map(|key| format!("Key {key}"))} onclick={on(store, move || Action::Tab(tab))}>{caption(tab)}</button>
        }
    };
    html! {
        <header>
            <div class="identity"><span class="brand">{"hot"}<b>{"loop"}</b></span>if !store.is_empty() { {logs(store)} }</div>
            if !store.is_empty() {
                <nav class="tabs" aria-label="Views">{for Tab::ALL.map(tab_button)}</nav>
                <Search store={store.clone()} />
            }
            <div class="buttons">
                <input id="files" type="file" multiple=true hidden=true {onchange} />
                <button onclick={|_| pick_files()}>{"Open…"}</button>
                if !store.is_empty() {
                    <button class="primary" disabled={store.has_preview} onclick={on(store, || Action::Dialog(Some(Dialog::Share)))}>{"Share"}</button>
                }
            </div>
        </header>
    }
}

fn logs(store: &Store) -> Html {
    let current = store.view.place.log;
    let dispatcher = store.dispatcher();
    let close = move |_| {
        let session = dispatcher.session();
        let is_on_log = |note: &crate::session::Note| {
            note.place.log == current || note.versus.is_some_and(|versus| versus.log == current)
        };
        let loses_notes = session.notes_at_risk && session.notes.iter().any(is_on_log);
        if !loses_notes || gloo::utils::window().confirm_with_message(page::CLOSE_UNSAVED) == Ok(true) {
            dispatcher.dispatch(Action::Close(current));
        }
    };
    let sides = store.view.pair().map(|pair| pair.map(|place| place.log));
    html! {
        <>
            <LogChoice workspace={store.workspace.clone()} dispatcher={store.dispatcher()} {current} {sides} />
            <button class="close" aria-label="Close this log" title="Close this log" disabled={store.has_preview} onclick={close}>{"×"}</button>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct LogChoiceProps {
    workspace: Shared<Workspace>,
    dispatcher: Dispatcher,
    current: usize,
    /// The logs of sides A and B.
    sides: Option<[usize; 2]>,
}

#[function_component]
fn LogChoice(LogChoiceProps { workspace, dispatcher, current, sides }: &LogChoiceProps) -> Html {
    let label = |log: usize| {
        let side = match *sides {
            Some([first, second]) if first != second && log == first => "A · ",
            Some([first, second]) if first != second && log == second => "B · ",
            _ => "",
        };
        match page::jdks(&workspace.jdks(log)) {
            Some(jdks) => format!("{side}{} · {jdks}", workspace.name(log)),
            None => format!("{side}{}", workspace.name(log)),
        }
    };
    if workspace.documents.len() == 1 {
        return html! { <span class="log-name" title={label(0)}>{label(0)}</span> };
    }
    let option = |log: usize| html! { <option value={log.to_string()}>{label(log)}</option> };
    let (side_files, logs): (Vec<usize>, Vec<usize>) =
        (0..workspace.documents.len()).partition(|&log| workspace.documents[log].is_side_file());
    let dispatcher = dispatcher.clone();
    let onchange = move |log: String| dispatcher.dispatch(Action::ChooseLog(log.parse().unwrap_or(0)));
    html! {
        <Select value={current.to_string()} label="Open logs" {onchange}>
            <>{for logs.into_iter().map(option)}</>
            if !side_files.is_empty() { <optgroup label="Side files">{for side_files.into_iter().map(option)}</optgroup> }
        </Select>
    }
}
