//! The note on the current benchmark, all other notes, and those that have no place in the open logs.

use crate::session::{Detached, Note, Notebook, Place, Tab, View};
use crate::ui::hooks::use_page;
use crate::ui::state::{Action, Props, Store, on};
use crate::ui::widgets::{self, link};
use crate::words::page;
use yew::prelude::*;

const PAGE: usize = 10;

#[function_component]
pub fn Notes(Props { store }: &Props) -> Html {
    let place = store.view.place;
    let subject = Note { place: Place::new(place.log, place.benchmark), ..Note::default() };
    let others: Vec<&Note> = store.notes.iter().filter(|note| !note.has_subject_of(&subject)).collect();
    let first_here =
        others.iter().position(|note| (note.place.log, note.place.benchmark) == (place.log, place.benchmark));
    let (shown, pager) = use_page(first_here.unwrap_or(0), PAGE, others.len());
    let detached = store.notebook.detached(&store.workspace);
    let (lost, elsewhere) = detached.split_at(detached.partition_point(|note| note.has_lost_place));
    let (shown_lost, lost_pager) = use_page(0, PAGE, lost.len());
    let (shown_elsewhere, elsewhere_pager) = use_page(0, PAGE, elsewhere.len());
    html! {
        <>
            <h2>{"Notes"}</h2>
            {widgets::note(store, subject.clone(), "this benchmark".to_owned())}
            <>{for others[shown].iter().map(|note| card(store, note))}</>
            {pager}
            <>{for lost[shown_lost].iter().map(|note| detached_card(store, note))}</>
            {lost_pager}
            if !elsewhere.is_empty() {
                <details class="elsewhere">
                    <summary>{page::notes_elsewhere(elsewhere.len())}</summary>
                    <p class="muted">{page::NOTES_ELSEWHERE}</p>
                    <>{for elsewhere[shown_elsewhere].iter().map(|note| detached_card(store, note))}</>
                    {elsewhere_pager}
                </details>
            }
        </>
    }
}

fn card(store: &Store, note: &Note) -> Html {
    let is_here = note.place.whole() == store.view.place.whole();
    if is_here
        && note.rows.is_some_and(|rows| !store.workspace.has_rows(note.place, rows))
        && let Some(detached) = Notebook::as_detached(&store.workspace, note)
    {
        return detached_card(store, &detached);
    }
    let tab = match (note.versus, note.rows) {
        (Some(_), _) => Tab::Compare,
        (None, Some(_)) => Tab::Code,
        (None, None) => Tab::Overview,
    };
    let view = View { tab, selection: note.rows, versus: note.versus, ..store.view.of(note.place) };
    html! {
        <div class="card">
            <h3>{link(store.workspace.note_title(note), on(store, move || Action::Open(view.clone())))}</h3>
            <p class="note-text">{&note.text}</p>
        </div>
    }
}

fn detached_card(store: &Store, note: &Detached) -> Html {
    let (attached, deleted) = (note.subject.clone(), note.subject.clone());
    html! {
        <div class="card detached">
            <h3>{page::detached_subject(&note.about, note.rows.map(|rows| rows.range()))}</h3>
            if note.has_lost_place { <p class="risk">{page::NOTE_HAS_LOST_PLACE}</p> }
            <p class="note-text">{&note.text}</p>
            <div class="exports">
                <button disabled={store.has_preview} onclick={on(store, move || Action::AttachNote(attached.clone()))}>{"Attach here"}</button>
                <button onclick={on(store, move || Action::DeleteNote(deleted.clone()))}>{"Delete"}</button>
            </div>
        </div>
    }
}
