//! The lists from which the two sides are chosen.

use crate::ui::state::{Action, Store};
use crate::ui::widgets::Select;
use crate::workspace::Place;
use yew::prelude::*;

/// Of a longer log, the benchmarks around the chosen one are offered.
const MOST: usize = 200;

pub fn picker(store: &Store, first: Place, second: Option<Place>, side: usize) -> Html {
    let workspace = &store.workspace;
    let chosen = [Some(first), second][side];
    let option = |place: Place| {
        let log = (workspace.documents.len() > 1).then(|| format!("{} · ", workspace.documents[place.log].name));
        html! { <option value={place.to_string()}>{log}{workspace.title(place)}</option> }
    };
    let suggested: Vec<Place> = workspace.counterparts(first).into_iter().take(12).filter(|_| side == 1).collect();
    let group = |log: usize| {
        let count = workspace.documents[log].log.benchmarks.len();
        let start = chosen.unwrap_or(first).benchmark.saturating_sub(MOST / 2).min(count.saturating_sub(MOST));
        let places =
            (start..count.min(start + MOST)).flat_map(|benchmark| workspace.variants(Place::new(log, benchmark)));
        html! { <optgroup label={workspace.documents[log].name.clone()}>{for places.map(option)}</optgroup> }
    };
    let dispatcher = store.dispatcher();
    let onchange = move |value: String| {
        let Ok(place) = value.parse() else { return };
        dispatcher.dispatch(match (side, second) {
            (0, Some(second)) => Action::Compare([place, second]),
            (0, None) => Action::Go(place),
            _ => Action::Compare([first, place]),
        });
    };
    html! {
        <div class="picker">
            <span class={["side a", "side b"][side]}>{["A", "B"][side]}</span>
            <Select value={chosen.map(|place| place.to_string()).unwrap_or_default()} label={["First side", "Second side"][side]} {onchange}>
                if chosen.is_none() { <option value="" disabled=true>{"Choose…"}</option> }
                if !suggested.is_empty() { <optgroup label="Suggested">{for suggested.iter().copied().map(option)}</optgroup> }
                {for (0..workspace.documents.len()).map(group)}
            </Select>
        </div>
    }
}
