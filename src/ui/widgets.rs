//! Small pieces that several views use.

use super::browser;
use super::state::{Action, Store, on};
pub use super::title::title;
use crate::session::Note;
use crate::words::findings::Remark;
use crate::words::page;
use crate::words::reading::Message;
use std::cell::Cell;
use web_sys::{HtmlDialogElement, HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

/// Text that wraps only between words, and not at the hyphens of an option.
pub fn words(text: &str) -> Html {
    text.split(' ')
        .enumerate()
        .map(|(index, word)| html! { <>if index > 0 { {" "} }<span class="word">{word}</span></> })
        .collect()
}

/// A shell command with a button that copies it.
pub fn command(store: &Store, text: &str) -> Html {
    let (store, copied) = (store.clone(), text.to_owned());
    html! {
        <div class="command">
            <code>{words(text)}</code>
            <button onclick={move |_| browser::copy(&store, copied.clone(), "Command")} aria-label="Copy the command">{"Copy"}</button>
        </div>
    }
}

pub fn link(text: impl Into<Html>, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="link" {onclick}>{text.into()}</button> }
}

/// One of a row of buttons that stay pressed.
pub fn toggle(text: &str, title: &str, pressed: bool, onclick: Option<Callback<MouseEvent>>) -> Html {
    html! { <button aria-pressed={pressed.to_string()} title={title.to_owned()} disabled={onclick.is_none()} {onclick}>{text}</button> }
}

/// A bar that is filled to this fraction.
pub fn bar(fraction: f64) -> Html {
    html! { <span class="bar"><span style={format!("width:{:.2}%", (fraction * 100.0).clamp(0.0, 100.0))} /></span> }
}

pub fn fact(label: impl Into<Html>, value: impl Into<Html>) -> Html {
    html! { <div class="fact"><span>{label.into()}</span><b>{value.into()}</b></div> }
}

/// A table. A heading that starts with `>` is over numbers.
pub fn table(class: &'static str, headings: &[&str], rows: impl Iterator<Item = Html>) -> Html {
    let heading = |text: &&str| match text.strip_prefix('>') {
        _ if text.is_empty() => html! { <td /> },
        Some(text) => html! { <th class="number">{text}</th> },
        None => html! { <th>{*text}</th> },
    };
    html! { <table {class}><thead><tr>{for headings.iter().map(heading)}</tr></thead><tbody>{for rows}</tbody></table> }
}

pub fn advice(store: &Store, advice: &Message) -> Html {
    let line = advice.line.map(|line| link(format!("Line {line}"), on(store, move || Action::Line(line - 1))));
    html! {
        <div class="card advice" data-kind={advice.kind}>
            <p>{&advice.message}{" "}{line}</p>
            if let Some(text) = &advice.command { {command(store, text)} }
        </div>
    }
}

pub fn finding(store: &Store, finding: &Remark) -> Html {
    let insts = finding.insts.clone();
    let has_code = !insts.is_empty();
    html! {
        <div class="card finding warning" data-kind={finding.kind}>
            <h3>{"⚠\u{fe0e} "}{&finding.title}</h3>
            if has_code || !finding.detail.is_empty() {
                <p>{&finding.detail}{" "}if has_code { {link("Show", on(store, move || Action::Mark(insts.clone())))} }</p>
            }
            if let Some(text) = &finding.command { {command(store, text)} }
        </div>
    }
}

/// A field for the note on `subject`. Every keystroke is stored.
pub fn note(store: &Store, subject: Note, label: String) -> Html {
    /// About so many characters fit the narrowest field.
    const LINE: usize = 40;
    const MOST_LINES: usize = 8;
    let written = store.notes.iter().find(|note| note.has_subject_of(&subject));
    let text = written.map(|note| note.text.clone()).unwrap_or_default();
    let rows = text.split('\n').map(|line| line.len() / LINE + 1).sum::<usize>().min(MOST_LINES).to_string();
    let is_swapped = written.is_some_and(|note| note.place != subject.place);
    let dispatcher = store.dispatcher();
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        dispatcher.dispatch(Action::Note(Note { text, ..subject.clone() }));
    };
    let onkeydown = |event: KeyboardEvent| {
        if event.key() == "Escape" {
            let _ = event.target_unchecked_into::<HtmlTextAreaElement>().blur();
        }
    };
    html! {
        <>
            <textarea class="note" value={text} disabled={store.has_preview} {rows} placeholder={format!("Add a note on {label}")} aria-label={format!("Note on {label}")} {oninput} {onkeydown} />
            if is_swapped { <p class="swapped">{page::NOTE_IS_SWAPPED}</p> }
            if store.notes_at_risk { <p class="risk" role="alert">{page::NOTES_AT_RISK}</p> }
        </>
    }
}

/// Buttons that page through a list too long to draw at once.
pub fn pager(page: usize, pages: usize, turn: Callback<usize>) -> Html {
    let button = |text: &str, label: &'static str, to: Option<usize>| html! { <button aria-label={label} disabled={to.is_none()} onclick={turn.reform(move |_| to.unwrap_or(page))}>{text}</button> };
    html! {
        if pages > 1 {
            <div class="pager">
                {button("‹", "Previous page", page.checked_sub(1))}
                <span>{format!("{} of {pages}", page + 1)}</span>
                {button("›", "Next page", Some(page + 1).filter(|&next| next < pages))}
            </div>
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct SelectProps {
    pub value: AttrValue,
    pub label: AttrValue,
    pub onchange: Callback<String>,
    pub children: Html,
}

/// Once the user has picked an option, browsers ignore `selected` attributes. So the value is set after each render.
#[function_component]
pub fn Select(SelectProps { value, label, onchange, children }: &SelectProps) -> Html {
    let node = use_node_ref();
    let (select, value) = (node.clone(), value.clone());
    use_effect(move || {
        if let Some(select) = select.cast::<HtmlSelectElement>() {
            select.set_value(&value);
        }
    });
    // After a choice by pointer the page's keys must work again. Whoever chooses by key keeps the focus.
    let is_by_key = use_memo((), |()| Cell::new(false));
    let (pressed, pointed) = (is_by_key.clone(), is_by_key.clone());
    let onchange = onchange.reform(move |event: Event| {
        let select = event.target_unchecked_into::<HtmlSelectElement>();
        if !is_by_key.get() {
            let _ = select.blur();
        }
        select.value()
    });
    html! {
        <select ref={node} aria-label={label} {onchange} onkeydown={move |_| pressed.set(true)} onpointerdown={move |_| pointed.set(false)}>
            {children.clone()}
        </select>
    }
}

#[derive(Properties, PartialEq)]
pub struct ModalProps {
    pub store: Store,
    pub title: AttrValue,
    pub children: Html,
}

#[function_component]
pub fn Modal(ModalProps { store, title, children }: &ModalProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| drop(node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal())));
    // Closing it the browser's way gives the focus back to where it was.
    let dialog = node.clone();
    let close = move |_| {
        if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
            dialog.close();
        }
    };
    html! {
        <dialog ref={node} aria-label={title} onclose={on(store, || Action::Dialog(None))}>
            <div class="dialog-head"><h2>{title}</h2><button onclick={close}>{"Close"}</button></div>
            {children.clone()}
        </dialog>
    }
}
