//! The Share dialog.

use super::{copy_link, link_to, saving, share_of};
use crate::export::{Masked, Part, Scope, Share};
use crate::session::{Session, Tab};
use crate::ui::state::{Action, Message, Store, on};
use crate::ui::widgets::{Modal, table};
use crate::ui::{browser, load};
use crate::words::masking::tally;
use crate::words::page::{self, NoLink};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// The list of what is masked ends here.
const MOST_LISTED: usize = 200;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub pristine: web_sys::Element,
}

#[derive(Clone, Copy, PartialEq)]
struct Choices {
    scope: Scope,
    with_sources: bool,
}

impl Choices {
    fn share(self, session: &Session) -> Share<'_> {
        let Self { scope, with_sources } = self;
        Share { with_sources, ..share_of(session, scope) }
    }
}

/// What a page of one scope would hold.
struct Contents {
    parts: Vec<Part>,
    sources: Vec<String>,
    masked: Masked,
}

impl Contents {
    /// Trimming side files takes a while, so the page gets a turn after each.
    async fn gather(session: &Session, scope: Scope) -> Self {
        let share = Share { keeps_private: false, ..share_of(session, scope) };
        let mut side_files = Vec::new();
        for place in share.places() {
            if session.workspace.has_side_files() {
                browser::pause().await;
            }
            side_files.extend(share.side_files_of(place, &session.notes));
        }
        let parts = share.with_logs(side_files);
        let sources = share.sources().iter().map(|source| source.name.clone()).collect();
        browser::pause().await;
        Self { masked: share.pack(&parts, Vec::new()).1, sources, parts }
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
fn link(session: &Session, parts: &[Part]) -> Result<Link, NoLink> {
    let share = Choices { scope: Scope::Current, with_sources: false }.share(session);
    let whole = link_to(&share.pack_with_verdicts(parts)).map(|address| Link { address, lacks_side_files: false });
    let documents = &session.workspace.documents;
    let logs: Vec<Part> = parts.iter().filter(|part| !documents[part.log].is_side_file()).cloned().collect();
    if whole.is_ok() || logs.len() == parts.len() || session.document().is_side_file() {
        return whole;
    }
    link_to(&share.pack_with_verdicts(&logs)).map(|address| Link { address, lacks_side_files: true })
}

#[function_component]
pub fn ShareDialog(Props { store, pristine }: &Props) -> Html {
    let choices = use_state(|| Choices { scope: Scope::Everything, with_sources: true });
    let of_current = use_contents(store, Scope::Current);
    let of_everything = use_contents(store, Scope::Everything);
    let link = use_memo((store.keeps_private, of_current.is_some()), |_| {
        of_current.as_ref().map(|contents| link(store, &contents.parts))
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
                {masking(store, &contents.masked)}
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

fn masking(store: &Store, masked: &Masked) -> Html {
    if masked.is_empty() {
        return html! { <p class="muted">{"Nothing in it needs masking."}</p> };
    }
    let keeps_private = store.keeps_private;
    let onchange = on(store, move || Action::KeepPrivate(!keeps_private));
    let kinds: Vec<_> = masked.keys().map(|(kind, _)| *kind).collect();
    let row = |((_, from), to): (&(_, String), &String)| html! { <tr><td><code>{from}</code></td><td><code>{to}</code></td></tr> };
    let headings = ["Found", if keeps_private { "Would be replaced with" } else { "Replaced with" }];
    html! {
        <>
            <label><input type="checkbox" checked={!keeps_private} {onchange} />{format!("Mask what is private: {}", tally(&kinds))}</label>
            <div class="removals" tabindex="0" role="region" aria-label="What is masked">
                {table("", &headings, masked.iter().take(MOST_LISTED).map(row))}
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
