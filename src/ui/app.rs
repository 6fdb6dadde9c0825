//! The root component: the frame of the page, and the ways in which logs and history reach the reducer.

use super::browser::{self, history, session};
use super::hooks::use_window_event;
use super::load::{self, Input};
use super::state::{Action, Dialog, Shared, State, Store};
use super::{code, compare, header, help, inlining, inspector, keys, messages, overview, raw, share, sidebar, start};
use crate::workspace::{Tab, View};
use gloo::timers::callback::Timeout;
use web_sys::{BeforeUnloadEvent, ClipboardEvent, Element};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub pristine: Element,
}

#[function_component]
pub fn App(Props { pristine }: &Props) -> Html {
    let store = use_reducer(State::default);
    let is_dragging = use_input(&store);
    use_history(&store);
    use_keeping(&store);
    keys::use_global_keys(&store);
    let shown = || store.clone();
    let tab = store.view.tab;
    html! {
        <div class={classes!("frame", is_dragging.then_some("dragging"))}>
            <header::Header store={shown()} />
            if store.is_empty() {
                <start::Start store={shown()} />
            } else {
                <div class="body">
                    if tab != Tab::Compare { <sidebar::Sidebar store={shown()} /> }
                    <main>{match tab {
                        Tab::Overview => html! { <overview::Overview store={shown()} /> },
                        Tab::Code => html! { <code::CodeView store={shown()} /> },
                        Tab::Inlining => html! { <inlining::Inlining store={shown()} /> },
                        Tab::Compare => html! { <compare::CompareView store={shown()} /> },
                        Tab::Raw => html! { <raw::Raw store={shown()} /> },
                    }}</main>
                    if tab == Tab::Code { <inspector::Inspector store={shown()} /> }
                </div>
            }
            {keys::footer(&store)}
            <messages::Messages store={shown()} />
            {store.dialog.map(|dialog| match dialog {
                Dialog::Help => html! { <help::Help store={shown()} /> },
                Dialog::Share => html! { <share::ShareDialog store={shown()} pristine={pristine.clone()} /> },
            }).unwrap_or_default()}
        </div>
    }
}

/// Drops and pastes, anywhere on the page. Returns whether something is being dragged over it.
#[hook]
fn use_input(store: &Store) -> bool {
    let dragging = use_state_eq(|| false);
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| load::at_start(&dispatcher));
    let open = {
        let dispatcher = store.dispatcher();
        move |data: web_sys::DataTransfer| {
            let (mut inputs, text) = (load::files(data.files()), data.get_data("text/plain").unwrap_or_default());
            if inputs.is_empty() && !text.is_empty() {
                let hash = text
                    .trim()
                    .split_once('#')
                    .filter(|(_, hash)| hash.contains("data=") && !hash.contains(char::is_whitespace));
                inputs.extend(hash.map_or_else(
                    || Some(Input::File("pasted text".to_owned(), browser::blob(text.as_bytes()))),
                    |(_, hash)| load::link(&dispatcher, hash),
                ));
            }
            load::open(&dispatcher, inputs);
        }
    };
    let (over, leave, done, dropped) = (dragging.setter(), dragging.setter(), dragging.setter(), open.clone());
    // Dragging selected rows is no attempt to open them.
    let is_own = use_mut_ref(|| false);
    let (started, ended, own) = (is_own.clone(), is_own.clone(), is_own.clone());
    use_window_event("dragstart", move |_: &Event| *started.borrow_mut() = true);
    use_window_event("dragend", move |_: &Event| *ended.borrow_mut() = false);
    use_window_event("dragover", move |event: &DragEvent| {
        event.prevent_default();
        over.set(!*own.borrow());
    });
    use_window_event("dragleave", move |event: &DragEvent| {
        if event.related_target().is_none() {
            leave.set(false);
        }
    });
    use_window_event("drop", move |event: &DragEvent| {
        event.prevent_default();
        done.set(false);
        event.data_transfer().filter(|_| !*is_own.borrow()).into_iter().for_each(&dropped);
    });
    use_window_event("paste", move |event: &ClipboardEvent| {
        if browser::target(event, "input[type=search], textarea").is_none() {
            event.prevent_default();
            event.clipboard_data().into_iter().for_each(&open);
        }
    });
    *dragging
}

/// Keeps the address bar and the view the same.
#[hook]
fn use_history(store: &Store) {
    // Browsers refuse more than a few changes a second, as when a key is held.
    const PAUSE: u32 = 150;
    let last_write = use_mut_ref(|| 0.0);
    let was_open = use_mut_ref(|| false);
    let state = store.clone();
    use_effect_with((store.view.clone(), store.is_empty(), store.link.clone()), move |(view, is_empty, link)| {
        let (view, link) = ((!is_empty).then(|| view.clone()), link.clone());
        gloo::utils::document().set_title(
            &view
                .as_ref()
                .map_or("hotloop".to_owned(), |view| format!("{} · hotloop", state.workspace.title(view.place))),
        );
        let mut timer = None;
        if let Some(departure) = &state.departure {
            history::write(Some(departure), link.as_deref(), false);
            history::write(view.as_ref(), link.as_deref(), true);
        } else if view.is_some() || *was_open.borrow() {
            let is_busy = browser::now() - last_write.replace(browser::now()) < f64::from(PAUSE);
            let write = move || history::write(view.as_ref(), link.as_deref(), false);
            if is_busy { timer = Some(Timeout::new(PAUSE, write)) } else { write() }
        }
        *was_open.borrow_mut() = !is_empty;
        move || drop(timer)
    });
    let state = store.clone();
    use_window_event("popstate", move |_: &Event| {
        let (hash, dispatcher) = (history::hash(), state.dispatcher());
        if hash.contains("data=") && state.link.as_ref().is_none_or(|link| !hash.contains(link)) {
            load::open(&dispatcher, Vec::from_iter(load::link(&dispatcher, &hash)));
        } else {
            View::parse(&hash).into_iter().for_each(|view| dispatcher.dispatch(Action::Restore(view)));
        }
    });
}

/// Keeps the logs over a reload, and asks before notes would be lost.
#[hook]
fn use_keeping(store: &Store) {
    let state = store.clone();
    let is_first = use_mut_ref(|| true);
    use_effect_with(store.workspace.clone(), move |workspace: &Shared<_>| {
        if !is_first.replace(false) {
            let names = workspace.documents.iter().map(|document| document.name.clone());
            wasm_bindgen_futures::spawn_local(session::keep(names.zip(state.originals.iter().cloned()).collect()));
        }
    });
    let at_risk = store.notes_at_risk;
    use_window_event("beforeunload", move |event: &BeforeUnloadEvent| {
        if at_risk {
            event.prevent_default();
        }
    });
}
