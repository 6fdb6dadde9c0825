//! The Code view.

mod arrows;
mod board;
mod listing;
mod minimap;
mod moves;
mod row;
mod toolbar;

pub use arrows::arrows;
pub use board::{Board, ROW};
pub use row::{Look, RowView};
pub use toolbar::title;

use super::state::Props;
use super::widgets::advice;
use yew::prelude::*;

#[function_component]
pub fn CodeView(Props { store }: &Props) -> Html {
    let opened = store.current();
    let study = opened.study.as_ref().filter(|study| !store.listing(study).is_empty());
    let messages = store.document().log.diagnostics.iter().chain(&opened.advice);
    html! {
        <>
            {title(store, study.map(|study| toolbar::controls(store, study)))}
            if study.is_some() {
                <div class="banners">{for messages.map(|found| advice(store, found))}</div>
                <listing::Listing store={store.clone()} />
            } else {
                <div class="page"><h2>{"There is no listing"}</h2>{for messages.map(|found| advice(store, found))}</div>
            }
        </>
    }
}
