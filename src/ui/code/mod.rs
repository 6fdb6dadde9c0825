//! The Code view.

mod arrows;
mod heads;
mod instruction;
mod listing;
mod minimap;
mod moves;
mod pointer;
mod row;
mod shown;
mod toolbar;

pub use arrows::arrows;
pub use listing::scroll_page_to;
pub use moves::{change_setting, hottest, show_in_raw_log, step_by_heat};
pub use pointer::forget_selected_text;
pub use row::{Look, RowView, heat_style};
pub use shown::{ROW, ShownListing};
pub use toolbar::{fold_switch, unit_switch};

use super::source::{SourcePane, use_source};
use super::state::{Action, Props, Store, on};
use super::{verdict, widgets};
use crate::explain::Compiled;
use crate::layout::Gauge;
use crate::session::Tab;
use crate::words::code_view;
use yew::prelude::*;

/// The event and the unit that the user chose, for one compilation.
pub fn gauge(store: &Store, compiled: Compiled) -> Gauge {
    Gauge::new(compiled, store.view.event, store.view.unit)
}

#[function_component]
pub fn CodeView(Props { store }: &Props) -> Html {
    let examined = store.current();
    let compiled = examined.analysis.as_ref().and_then(|analysis| store.compiled(analysis));
    html! {
        <>
            {widgets::title(store, compiled.map(|compiled| toolbar::controls(store, compiled)))}
            <verdict::Verdict store={store.clone()} />
            if compiled.is_some() { <listing::Listing store={store.clone()} /> } else { <WithoutListing store={store.clone()} /> }
        </>
    }
}

/// The stacks still give each line of the source its time.
#[function_component]
fn WithoutListing(Props { store }: &Props) -> Html {
    match use_source(store).filter(|source| source.layout.has_matches()) {
        Some(source) => html! { <SourcePane store={store.clone()} {source} /> },
        None => no_listing(store),
    }
}

pub fn no_listing(store: &Store) -> Html {
    let examined = store.current();
    let advice = examined.advice();
    html! {
        <div class="page">
            <h2>{"There is no listing"}</h2>
            if examined.has_call_stacks() {
                <p>{code_view::STACKS_WITHOUT_ASSEMBLY}{" "}{widgets::link("Show the flame graph", on(store, || Action::Tab(Tab::Flame)))}</p>
            }
            {for advice.iter().map(|message| widgets::advice(store, message))}
        </div>
    }
}
