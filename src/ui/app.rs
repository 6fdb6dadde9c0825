//! The root component: the frame of the page, and the ways in which the browser's events reach the session.

use super::browser::{self, history, notes};
use super::hooks::use_window_event;
use super::load::{self, Input};
use super::state::{Action, Dialog, Store, use_store};
use super::{
    code, compare, flame, graph, header, help, inspector, keys, messages, overview, raw, share, sidebar, start,
};
use crate::session::Tab;
use gloo::timers::callback::Timeout;
use web_sys::{BeforeUnloadEvent, ClipboardEvent, Element, StorageEvent};
use yew::prelude::*;

/// How long the writes of another tab are gathered.
const HEARING_MS: u32 = 20;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub pristine: Element,
}

#[function_component]
pub fn App(Props { pristine }: &Props) -> Html {
    let store = use_store();
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| load::at_start(&dispatcher));
    let is_dragging = use_drops(&store);
    use_history(&store);
    use_notes(&store);
    use_window_event("pagehide", |_: &Event| browser::kept::set_in_use(false));
    use_window_event("pageshow", |event: &web_sys::PageTransitionEvent| {
        if event.persisted() {
            browser::kept::set_in_use(true);
        }
    });
    use_title(&store);
    use_effect_with(store.is_empty() && store.is_starting(), |&is_waiting| {
        browser::element("#first-sight").filter(|_| !is_waiting).inspect(|sight| sight.remove());
    });
    keys::use_global_keys(&store);
    let dialog = match store.dialog {
        Some(Dialog::Help) => html! { <help::Help store={store.clone()} /> },
        Some(Dialog::Share) => html! { <share::ShareDialog store={store.clone()} pristine={pristine.clone()} /> },
        None => html! {},
    };
    html! {
        <div class={classes!("frame", is_dragging.then_some("dragging"))}>
            <header::Header store={store.clone()} />
            if !store.is_empty() {
                {body(&store)}
            } else if store.is_starting() {
                <main class="starting" aria-busy="true" />
            } else {
                <start::Start store={store.clone()} />
            }
            {keys::footer(&store)}
            <messages::Messages store={store.clone()} />
            {dialog}
        </div>
    }
}

fn body(store: &Store) -> Html {
    let tab = store.view.tab;
    let view = match tab {
        Tab::Overview => html! { <overview::Overview store={store.clone()} /> },
        Tab::Code => html! { <code::CodeView store={store.clone()} /> },
        Tab::Graph => html! { <graph::GraphView store={store.clone()} /> },
        Tab::Flame => html! { <flame::FlameView store={store.clone()} /> },
        Tab::Compare => html! { <compare::CompareView store={store.clone()} /> },
        Tab::Raw => html! { <raw::Raw store={store.clone()} /> },
    };
    html! {
        <div class="body">
            if tab != Tab::Compare && store.workspace.has_sidebar(store.view.place) { <sidebar::Sidebar store={store.clone()} /> }
            <main>{view}</main>
            if matches!(tab, Tab::Code | Tab::Graph) && store.compilation().is_some() { <inspector::Inspector store={store.clone()} /> }
        </div>
    }
}

/// Drops and pastes, anywhere on the page. Returns whether something is being dragged over it.
#[hook]
fn use_drops(store: &Store) -> bool {
    let is_dragging = use_state_eq(|| false);
    // Dragging selected rows is no attempt to open them.
    let is_own = use_memo((), |()| std::cell::Cell::new(false));
    use_window_event("dragstart", {
        let is_own = is_own.clone();
        move |_: &Event| is_own.set(true)
    });
    use_window_event("dragend", {
        let is_own = is_own.clone();
        move |_: &Event| is_own.set(false)
    });
    use_window_event("dragover", {
        let (is_dragging, is_own) = (is_dragging.setter(), is_own.clone());
        move |event: &DragEvent| {
            event.prevent_default();
            is_dragging.set(!is_own.get());
        }
    });
    use_window_event("dragleave", {
        let is_dragging = is_dragging.setter();
        move |event: &DragEvent| {
            if event.related_target().is_none() {
                is_dragging.set(false);
            }
        }
    });
    use_window_event("drop", {
        let (is_dragging, dispatcher) = (is_dragging.setter(), store.dispatcher());
        move |event: &DragEvent| {
            event.prevent_default();
            is_dragging.set(false);
            if !is_own.get()
                && let Some(data) = event.data_transfer()
            {
                load::open(&dispatcher, load::transferred(&data));
            }
        }
    });
    let dispatcher = store.dispatcher();
    use_window_event("paste", move |event: &ClipboardEvent| {
        if browser::target(event, "input[type=search], textarea").is_none()
            && let Some(data) = event.clipboard_data()
        {
            event.prevent_default();
            load::open(&dispatcher, load::transferred(&data));
        }
    });
    *is_dragging
}

#[hook]
fn use_history(store: &Store) {
    let dispatcher = store.dispatcher();
    use_window_event("popstate", move |_: &Event| {
        if history::hash() == load::FRESH_START {
            return;
        }
        let address = history::current();
        let own = dispatcher.session().address();
        dispatcher.history.arrive(own.step.map_or(0, |step| step.depth), &address);
        // An entry that this page wrote has a step, and its link was opened then.
        let is_new_link = address.step.is_none() && address.link.is_some() && address.link != own.link;
        let hash = history::hash();
        if is_new_link {
            dispatcher.dispatch(Action::Returned(Default::default()));
            load::open(&dispatcher, vec![Input::Link(hash)]);
        } else {
            dispatcher.dispatch(Action::Returned(address));
        }
    });
    let dispatcher = store.dispatcher();
    use_effect(move || dispatcher.history.restore_scroll());
}

/// Takes in the notes of other tabs, and asks before notes would be lost.
#[hook]
fn use_notes(store: &Store) {
    let dispatcher = store.dispatcher();
    // A tab that opens a page writes all of its notes at once, and they are taken in together.
    let heard = use_mut_ref(Vec::new);
    use_window_event("storage", move |event: &StorageEvent| {
        let Some(item) = notes::written(event) else { return };
        heard.borrow_mut().push(item);
        if heard.borrow().len() == 1 {
            let (heard, dispatcher) = (heard.clone(), dispatcher.clone());
            Timeout::new(HEARING_MS, move || dispatcher.dispatch(Action::NotesFound(heard.take()))).forget();
        }
    });
    let dispatcher = store.dispatcher();
    use_window_event("beforeunload", move |event: &BeforeUnloadEvent| {
        if dispatcher.session().notes_at_risk {
            event.prevent_default();
        }
    });
}

#[hook]
fn use_title(store: &Store) {
    use_effect_with((store.workspace.clone(), store.view.place), |(workspace, place)| {
        let title = if workspace.has(*place) {
            format!("{} · hotloop", workspace.title(*place))
        } else {
            "hotloop".to_owned()
        };
        gloo::utils::document().set_title(&title);
    });
}
