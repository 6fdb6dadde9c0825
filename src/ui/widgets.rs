//! Small pieces that several views use.

use super::browser;
use super::state::{Action, Store, on};
use crate::legacy::analysis::Finding;
use crate::legacy::model::Diagnostic;
use crate::workspace::Note;
use web_sys::{HtmlDialogElement, HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

/// Text that wraps only between words, and not at the hyphens of an option.
pub fn words(text: &str) -> Html {
    text.split(' ')
        .enumerate()
        .map(|(at, word)| html! { <>{(at > 0).then_some(" ")}<span class="word">{word}</span></> })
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

pub fn advice(store: &Store, found: &Diagnostic) -> Html {
    let line = found.line.map(|line| link(format!("Line {line}"), on(store, move || Action::Line(line - 1))));
    html! {
        <div class="card advice" data-kind={found.kind}>
            <p>{&found.message}{" "}{line}</p>
            {found.command.as_ref().map(|text| command(store, text))}
        </div>
    }
}

pub fn finding(store: &Store, finding: &Finding) -> Html {
    let rows = finding.rows.clone();
    let show = (!rows.is_empty()).then(|| link("Show", on(store, move || Action::Mark(rows.clone()))));
    html! {
        <div class={classes!("card", "finding", finding.is_warning.then_some("warning"))} data-kind={finding.kind}>
            <h3>{finding.is_warning.then_some("⚠\u{fe0e} ")}{&finding.title}</h3>
            if !finding.detail.is_empty() || show.is_some() { <p>{&finding.detail}{" "}{show}</p> }
            {finding.command.as_ref().map(|text| command(store, text))}
        </div>
    }
}

/// A field for the note on `subject`. Every keystroke is stored.
pub fn note(store: &Store, subject: Note, label: String) -> Html {
    let text =
        store.notes.iter().find(|note| note.has_subject_of(&subject)).map(|note| note.text.clone()).unwrap_or_default();
    let rows = (text.lines().map(|line| line.len() / 40 + 1).sum::<usize>() + usize::from(text.ends_with('\n')))
        .clamp(1, 8)
        .to_string();
    let dispatcher = store.dispatcher();
    let oninput = move |event: InputEvent| {
        dispatcher.dispatch(Action::Note(Note {
            text: event.target_unchecked_into::<HtmlTextAreaElement>().value(),
            ..subject.clone()
        }))
    };
    let onkeydown = |event: KeyboardEvent| {
        if event.key() == "Escape" {
            let _ = event.target_unchecked_into::<HtmlTextAreaElement>().blur();
        }
    };
    html! {
        <>
            <textarea class="note" value={text} disabled={store.has_preview} {rows} placeholder={format!("Add a note on {label}")} aria-label={format!("Note on {label}")} {oninput} {onkeydown} />
            if store.notes_at_risk { <p class="risk" role="alert">{"This browser does not store notes. Save the page with Share to keep them."}</p> }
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
    use_effect(move || select.cast::<HtmlSelectElement>().into_iter().for_each(|select| select.set_value(&value)));
    let onchange = onchange.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! { <select ref={node} aria-label={label} {onchange}>{children.clone()}</select> }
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
    let close = move |_| dialog.cast::<HtmlDialogElement>().into_iter().for_each(|dialog| dialog.close());
    html! {
        <dialog ref={node} aria-label={title} onclose={on(store, || Action::Dialog(None))}>
            <div class="dialog-head"><h2>{title}</h2><button onclick={close}>{"Close"}</button></div>
            {children.clone()}
        </dialog>
    }
}
