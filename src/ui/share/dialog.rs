//! The Share dialog.

use super::{copy_link, link_to, saving};
use crate::export::{Part, Removals, Scope, Share};
use crate::session::{Session, Tab};
use crate::ui::state::{Action, Message, Store};
use crate::ui::widgets::{Modal, table};
use crate::ui::{browser, load};
use crate::words::page::{self, NoLink};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// The list of what is stripped ends here.
const MOST_REMOVALS: usize = 200;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub pristine: web_sys::Element,
}

#[derive(Clone, Copy, PartialEq)]
struct Choices {
    scope: Scope,
    strip_paths: bool,
    with_sources: bool,
}

impl Choices {
    fn share(self, session: &Session) -> Share<'_> {
        let Self { scope, strip_paths, with_sources } = self;
        let Session { workspace, view, notebook, .. } = session;
        Share { workspace, view, notebook, scope, strip_paths, with_sources }
    }
}

/// What a page of one scope would hold.
struct Contents {
    parts: Vec<Part>,
    sources: Vec<String>,
    removals: Removals,
}

impl Contents {
    /// Trimming side files takes a while, so the page gets a turn after each.
    async fn gather(session: &Session, scope: Scope) -> Self {
        let share = Choices { scope, strip_paths: true, with_sources: true }.share(session);
        let mut parts = Vec::new();
        for log in 0..session.workspace.documents.len() {
            browser::pause().await;
            parts.extend(share.part(log));
        }
        let sources = share.sources().iter().map(|source| source.name.clone()).collect();
        browser::pause().await;
        Self { removals: share.removals(&parts), sources, parts }
    }
}

/// `None` while they are gathered.
#[hook]
fn use_contents(store: &Store, scope: Scope) -> Option<Rc<Contents>> {
    let gathered = use_state(|| None::<Rc<Contents>>);
    let (setter, store) = (gathered.setter(), store.clone());
    use_effect_with(store.workspace.clone(), move |_| {
        setter.set(None);
        spawn_local(async move { setter.set(Some(Rc::new(Contents::gather(&store, scope).await))) });
    });
    (*gathered).clone()
}

struct Link {
    address: String,
    lacks_side_files: bool,
}

/// A link carries the side files if they fit, and never the sources.
fn link(session: &Session, parts: &[Part], strip_paths: bool) -> Result<Link, NoLink> {
    let share = Choices { scope: Scope::Current, strip_paths, with_sources: false }.share(session);
    let whole = link_to(&share.pack(parts, Vec::new())).map(|address| Link { address, lacks_side_files: false });
    let documents = &session.workspace.documents;
    let logs: Vec<Part> = parts.iter().filter(|part| !documents[part.log].is_side_file()).cloned().collect();
    if whole.is_ok() || logs.len() == parts.len() || session.document().is_side_file() {
        return whole;
    }
    link_to(&share.pack(&logs, Vec::new())).map(|address| Link { address, lacks_side_files: true })
}

#[function_component]
pub fn ShareDialog(Props { store, pristine }: &Props) -> Html {
    let choices = use_state(|| Choices { scope: Scope::Everything, strip_paths: false, with_sources: true });
    let of_current = use_contents(store, Scope::Current);
    let of_everything = use_contents(store, Scope::Everything);
    let link = use_memo((choices.strip_paths, of_current.is_some()), |&(strip_paths, _)| {
        of_current.as_ref().map(|contents| link(store, &contents.parts, strip_paths))
    });
    let contents = if choices.scope == Scope::Current { of_current } else { of_everything };
    let shown = if store.view.tab == Tab::Compare && store.view.versus.is_some() {
        "this comparison".to_owned()
    } else {
        store.workspace.benchmark_title(store.view.place)
    };
    let scope_choice = |scope: Scope, text: String| {
        let (is_chosen, choices) = (choices.scope == scope, choices.clone());
        let onchange = move |_| choices.set(Choices { scope, ..*choices });
        html! { <label><input type="radio" name="scope" checked={is_chosen} {onchange} />{text}</label> }
    };
    html! {
        <Modal store={store.clone()} title="Share">
            <fieldset>
                <legend>{"The saved page opens on this view, with your notes. It works offline, and holds"}</legend>
                {scope_choice(Scope::Everything, page::all_logs(store.workspace.runs().len()))}
                {scope_choice(Scope::Current, format!("only {shown}"))}
            </fieldset>
            if let Some((contents, link)) = contents.zip(link.as_ref().as_ref()) {
                {side_files(store, &contents)}
                {sources(&choices, &contents.sources)}
                {stripping(&choices, &contents.removals)}
                <div class="buttons">
                    <button class="primary" onclick={save(store, pristine, *choices, contents)}>{"Save page"}</button>
                    if let Ok(link) = link { <button onclick={copy(store, link)}>{"Copy link"}</button> }
                </div>
                <p class="muted link-state">{match link {
                    Ok(link) => page::link_carries(&shown, &link.address, link.lacks_side_files),
                    Err(why) => format!("There is no link for {shown}. {}", page::no_link(*why)),
                }}</p>
            } else {
                <p class="muted" role="status">{"Gathering what it would hold…"}</p>
            }
        </Modal>
    }
}

fn side_files(store: &Store, contents: &Contents) -> Html {
    let documents = &store.workspace.documents;
    let open = documents.iter().filter(|document| document.is_side_file()).count();
    let carried = contents.parts.iter().filter(|part| documents[part.log].is_side_file()).count();
    html! { if open > 0 { <p class="muted side-files">{page::side_files_carried(carried, open)}</p> } }
}

fn sources(choices: &UseStateHandle<Choices>, names: &[String]) -> Html {
    let (is_checked, choices) = (choices.with_sources, choices.clone());
    let onchange = move |_| choices.set(Choices { with_sources: !is_checked, ..*choices });
    html! {
        if !names.is_empty() {
            <label><input type="checkbox" checked={is_checked} {onchange} />{format!("Include the source files ({})", names.len())}</label>
            <ul class="carried" tabindex="0" aria-label="Source files">{for names.iter().map(|name| html! { <li><code>{name}</code></li> })}</ul>
        }
    }
}

fn stripping(choices: &UseStateHandle<Choices>, removals: &Removals) -> Html {
    if removals.is_empty() {
        return html! { <p class="muted">{"No local paths, shell prompts or user names were found in it."}</p> };
    }
    let (is_checked, choices) = (choices.strip_paths, choices.clone());
    let onchange = move |_| choices.set(Choices { strip_paths: !is_checked, ..*choices });
    let row =
        |(from, to): (&String, &String)| html! { <tr><td><code>{from}</code></td><td><code>{to}</code></td></tr> };
    let headings = ["Found", if is_checked { "Replaced with" } else { "Would be replaced with" }];
    html! {
        <>
            <label><input type="checkbox" checked={is_checked} {onchange} />{format!("Strip local paths, shell prompts and user names ({})", removals.len())}</label>
            <div class="removals" tabindex="0" role="region" aria-label="What is stripped">
                {table("", &headings, removals.iter().take(MOST_REMOVALS).map(row))}
            </div>
        </>
    }
}

fn save(store: &Store, pristine: &web_sys::Element, choices: Choices, contents: Rc<Contents>) -> Callback<MouseEvent> {
    let (store, pristine) = (store.clone(), pristine.clone());
    Callback::from(move |_| {
        let viewer = format!("<!doctype html>\n{}\n", pristine.outer_html());
        let (store, contents) = (store.clone(), contents.clone());
        spawn_local(async move {
            let message = match saving::save(&store.dispatcher(), &viewer, choices.share(&store), &contents.parts).await
            {
                Ok(()) => Message::Done("The page is in your downloads.".to_owned()),
                Err(problem) => load::error("Saving", &problem),
            };
            store.dispatch(Action::Dialog(None));
            store.dispatch(Action::Say(message));
        });
    })
}

fn copy(store: &Store, link: &Link) -> Callback<MouseEvent> {
    let (store, address) = (store.clone(), link.address.clone());
    Callback::from(move |_| {
        store.dispatch(Action::Dialog(None));
        copy_link(&store, address.clone());
    })
}
