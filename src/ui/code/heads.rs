//! The line above a listing.

use super::ShownListing;
use super::shown::Column;
use crate::export::printable;
use crate::model::Coverage;
use crate::ui::state::{Action, Setting, Store, on};
use crate::ui::widgets::toggle;
use crate::words::{code_view, numbers};
use yew::prelude::*;

/// The events' names, which choose the one that drives the heat, and the method's name.
pub fn column_heads(store: &Store, listing: &ShownListing) -> Html {
    let compiled = listing.compiled();
    let owner = compiled.owner();
    html! {
        <div class="heads">
            <span class="events">{for listing.columns.iter().map(|&column| head(store, listing, column))}</span>
            if !owner.name.is_empty() {
                <span class="method" title={printable(&owner.name)}>
                    {printable(&owner.short_name())}{" "}<small>{printable(&owner.compilation())}</small>
                </span>
            }
            if !compiled.code.sites.is_empty() {
                <span class="source" title={code_view::APPROXIMATE_SOURCE}>{"source (approximate)"}</span>
            }
        </div>
    }
}

fn head(store: &Store, listing: &ShownListing, column: Column) -> Html {
    let heat = listing.compiled().heat;
    let scale = heat.scale();
    let Column::Heat(event) = column else {
        return html! { <span title={code_view::PRINTED_HEAT}>{"printed"}</span> };
    };
    let mut name = printable(&numbers::event_name(scale, event));
    let is_exact = heat.coverage() == Coverage::Exact;
    if is_exact {
        name = format!("exact {name}");
    }
    if scale.events.len() > 1 {
        let choose = on(store, move || Action::Set(Setting::Event(event)));
        return toggle(&name, &format!("Show the heat of {name}"), event == listing.gauge.event, Some(choose));
    }
    html! {
        if scale.events[event].name.is_some() { <span title={is_exact.then_some(code_view::EXACT_HEAT)}>{name}</span> }
    }
}
