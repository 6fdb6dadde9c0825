//! The Share dialog, and the buttons that copy or save some rows.

use super::browser::{self, history};
use super::state::{Action, Dialog, Message, Shared, State, Store};
use super::widgets::{Modal, table};
use crate::export::{self, Bundle, Excerpt, LONGEST_LINK, Scope, Share};
use crate::legacy::analysis::Study;
use crate::legacy::input::PAGE_LIMIT;
use crate::legacy::model::Diagnostic;
use crate::legacy::model::format::{self, counted, grouped};
use crate::workspace::{Document, Tab, Workspace};
use std::rc::Rc;
use yew::prelude::*;

/// Text beyond this size cannot compress into a link, so it is not tried.
const LARGEST_LINKABLE: usize = 2 << 20;

fn excerpt<'a>(state: &'a State, study: &'a Study, rows: &'a [usize]) -> Excerpt<'a> {
    let score =
        state.workspace.benchmark(state.view.place).score.as_ref().map(|score| format!(" · {}", format::score(score)));
    let overlaps = |selection| state.rows_in(study, selection).iter().any(|row| rows.binary_search(row).is_ok());
    let notes = state.row_notes(study).map(|(_, note)| note).filter(|note| note.rows.is_some_and(overlaps)).collect();
    Excerpt {
        study,
        title: state.workspace.title(state.view.place) + &score.unwrap_or_default(),
        rows,
        event: state.view.event,
        notes,
    }
}

/// A selected range, or else the loop around the selected line.
pub fn shared_rows(state: &State, study: &Study) -> Vec<usize> {
    match state.selected(study) {
        [row] if let Some(found) = study.loop_of(*row) => found.rows.clone(),
        rows => rows.to_vec(),
    }
}

pub fn copy_text(store: &Store, study: &Study, rows: &[usize]) {
    browser::copy(store, excerpt(store, study, rows).text(), "Text");
}

/// The link, or its length when that is too much.
fn link_to(bundle: &Bundle) -> Result<String, usize> {
    let link = format!("{}#{}", history::base(), bundle.to_hash());
    if link.len() <= LONGEST_LINK { Ok(link) } else { Err(link.len()) }
}

fn too_long(length: usize) -> String {
    format!(
        "The link would have {} characters, and chat tools and trackers cut links above about {}.",
        grouped(length as f64, 0),
        grouped(LONGEST_LINK as f64, 0)
    )
}

pub fn export_buttons(store: &Store, rows: Vec<usize>) -> Html {
    let rows = Rc::new(rows);
    let button = |text: &str, title: &'static str, act: fn(&Store, Excerpt)| {
        let (store, rows) = (store.clone(), rows.clone());
        let onclick =
            move |_| store.current().study.iter().for_each(|study| act(&store, excerpt(&store, study, &rows)));
        html! { <button {onclick} {title}>{text}</button> }
    };
    let copy_link = |store: &Store, excerpt: Excerpt| match link_to(&excerpt.bundle()) {
        Ok(link) => browser::copy(store, link, "Link"),
        Err(length) => {
            store.dispatch(Action::Say(Message::Error(
                "Link".to_owned(),
                Diagnostic::new("link_too_long", too_long(length) + " Save the page instead."),
            )));
            store.dispatch(Action::Dialog(Some(Dialog::Share)));
        }
    };
    html! {
        <div class="exports" role="group" aria-label="Copy or save these rows">
            {button("Text", "Copy as aligned text", |store, excerpt| browser::copy(store, excerpt.text(), "Text"))}
            {button("Markdown", "Copy as Markdown", |store, excerpt| browser::copy(store, excerpt.markdown(), "Markdown"))}
            {button("SVG", "Save as a picture", |store, excerpt| browser::download(&format!("{}.svg", store.workspace.benchmark(store.view.place).short_name()), "image/svg+xml", &excerpt.svg()))}
            {button("Link", "Copy a link that carries these rows", copy_link)}
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub pristine: web_sys::Element,
}

fn share(state: &State, scope: Scope, strip_paths: bool) -> Share<'_> {
    Share { workspace: &state.workspace, view: &state.view, notes: &state.notes, scope, strip_paths }
}

async fn save(store: Store, pristine: web_sys::Element, scope: Scope, strip_paths: bool) -> Result<(), Diagnostic> {
    let is_verbatim = scope == Scope::Everything && !strip_paths;
    let mut originals = Vec::new();
    for original in store.originals.iter().filter(|_| !strip_paths) {
        originals.push(if is_verbatim {
            browser::read(&original.blob).await.map(|bytes| bytes.to_vec())
        } else {
            None
        });
    }
    let bundle = share(&store, scope, strip_paths).bundle(originals);
    // The summary for readers without script must show only what the page holds.
    let read = |(name, bytes): &(String, Vec<u8>)| Document::read(name, bytes, PAGE_LIMIT).map(Rc::new);
    let workspace = if is_verbatim {
        store.workspace.clone()
    } else {
        Shared::new(Workspace::new(bundle.logs.iter().map(read).collect::<Result<_, _>>()?))
    };
    let page = export::page(&format!("<!doctype html>\n{}\n", pristine.outer_html()), &bundle, &workspace);
    let name = if scope == Scope::Current {
        store.workspace.benchmark(store.view.place).short_name()
    } else {
        store.document().name.split('.').next().unwrap_or("log")
    };
    browser::download(&format!("{name}.hotloop.html"), "text/html", &page);
    if bundle.notes.len() == store.notes.len() {
        store.dispatch(Action::NotesSaved);
    }
    Ok(())
}

#[function_component]
pub fn ShareDialog(Props { store, pristine }: &Props) -> Html {
    let (scope, strips) = (use_state(|| Scope::Everything), use_state(|| false));
    let removals = use_memo(*scope, |&scope| share(store, scope, true).removals());
    let link = use_memo(*strips, |&strips| {
        let bundle = share(store, Scope::Current, strips).bundle(Vec::new());
        let size: usize = bundle.logs.iter().map(|log| log.1.len()).sum();
        if size > LARGEST_LINKABLE {
            Err("It is far too large for a link.".to_owned())
        } else {
            link_to(&bundle).map_err(too_long)
        }
    });
    let is_comparison = store.view.tab == Tab::Compare && store.view.versus.is_some();
    let current =
        if is_comparison { "this comparison".to_owned() } else { store.workspace.title(store.view.place.whole()) };
    let choice = |value: Scope, text: String| {
        let setter = scope.setter();
        html! { <label><input type="radio" name="scope" checked={*scope == value} onchange={move |_| setter.set(value)} />{text}</label> }
    };
    let onsave = {
        let (store, pristine, scope, strips) = (store.clone(), pristine.clone(), *scope, *strips);
        move |_| {
            let (store, saving) = (store.clone(), save(store.clone(), pristine.clone(), scope, strips));
            wasm_bindgen_futures::spawn_local(async move {
                let message = saving.await.map_or_else(
                    |found| Message::Error("Saving".to_owned(), found),
                    |()| Message::Done("The page is in your downloads.".to_owned()),
                );
                store.dispatch(Action::Dialog(None));
                store.dispatch(Action::Say(message));
            });
        }
    };
    let removal =
        |(from, to): (&String, &String)| html! { <tr><td><code>{from}</code></td><td><code>{to}</code></td></tr> };
    let (flip, copier) = (strips.clone(), store.clone());
    let copy_link = Callback::from(move |link: String| {
        copier.dispatch(Action::Dialog(None));
        browser::copy(&copier, link, "Link");
    });
    html! {
        <Modal store={store.clone()} title="Share">
            <fieldset>
                <legend>{"The saved page opens on this view, with your notes. It works offline, and holds"}</legend>
                {choice(Scope::Everything, if store.workspace.documents.len() > 1 { format!("all {}", counted(store.workspace.documents.len(), "open log")) } else { "the whole log".to_owned() })}
                {choice(Scope::Current, format!("only {current}"))}
            </fieldset>
            if removals.is_empty() {
                <p class="muted">{"No local paths or shell prompts were found in it."}</p>
            } else {
                <label><input type="checkbox" checked={*strips} onchange={move |_| flip.set(!*flip)} />{format!("Strip local paths and shell prompts ({})", removals.len())}</label>
                <div class="removals" tabindex="0" role="region" aria-label="What is stripped">{table("", &["Found", if *strips { "Replaced with" } else { "Would be replaced with" }], removals.iter().take(200).map(removal))}</div>
            }
            <div class="buttons">
                <button class="primary" onclick={onsave}>{"Save page"}</button>
                if let Ok(link) = (*link).clone() {
                    <button onclick={copy_link.reform(move |_| link.clone())}>{"Copy link"}</button>
                }
            </div>
            <p class="muted link-state">{match &*link {
                Ok(link) if link.starts_with("file:") => format!("A link carries only {current}. It starts with this file's path, so others need hotloop on a web server, or can paste the link into their own viewer."),
                Ok(link) => format!("A link carries only {current}, in its {} characters. Nothing is uploaded.", grouped(link.len() as f64, 0)),
                Err(why) => format!("There is no link for {current}. {why} Save the page instead."),
            }}</p>
        </Modal>
    }
}
