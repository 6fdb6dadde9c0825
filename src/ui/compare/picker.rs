//! The lists from which the two sides are chosen.

use super::SIDES;
use crate::session::{Place, Workspace};
use crate::ui::state::{Action, Dispatcher, Shared};
use crate::ui::widgets::Select;
use yew::prelude::*;

/// Of a longer log, the benchmarks around the chosen one are offered.
const MOST_BENCHMARKS: usize = 200;
const MOST_SUGGESTED: usize = 12;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub workspace: Shared<Workspace>,
    pub dispatcher: Dispatcher,
    pub first: Place,
    pub second: Option<Place>,
    pub side: usize,
}

#[function_component]
pub fn Picker(&Props { ref workspace, ref dispatcher, first, second, side }: &Props) -> Html {
    let chosen = [Some(first), second][side];
    let mut logs = workspace.runs();
    logs.extend(chosen.map(|place| place.log).filter(|log| !logs.contains(log)));
    let option = |place: Place| {
        let title = workspace.title(place);
        let text = if logs.len() > 1 { format!("{} · {title}", workspace.name(place.log)) } else { title };
        html! { <option value={place.to_string()}>{text}</option> }
    };
    let mut suggested = if side == 1 { workspace.counterparts(first) } else { Vec::new() };
    suggested.truncate(MOST_SUGGESTED);
    let group = |&log: &usize| {
        let count = workspace.benchmarks(log).len().max(1);
        let around = chosen.unwrap_or(first).benchmark;
        let start = around.saturating_sub(MOST_BENCHMARKS / 2).min(count.saturating_sub(MOST_BENCHMARKS));
        let benchmarks = start..count.min(start + MOST_BENCHMARKS);
        let places = benchmarks.flat_map(|benchmark| workspace.variants(Place::new(log, benchmark)));
        html! { <optgroup label={workspace.name(log).to_owned()}>{for places.map(option)}</optgroup> }
    };
    let (dispatcher, shown) = (dispatcher.clone(), workspace.clone());
    let onchange = move |value: String| {
        let Ok(place) = value.parse() else { return };
        dispatcher.dispatch(match (side, second) {
            // A side B that was the same benchmark of another run follows.
            (0, Some(second)) => {
                let partner = |of: Place| shown.partner_in(second.log, of).filter(|_| of.log != second.log);
                let follows = partner(first).is_some_and(|partner| partner.benchmark == second.benchmark);
                Action::Compare([place, partner(place).filter(|_| follows).unwrap_or(second)])
            }
            (0, None) => Action::Go(place),
            _ => Action::Compare([first, place]),
        });
    };
    html! {
        <div class="picker">
            <span class={["side a", "side b"][side]}>{SIDES[side]}</span>
            <Select value={chosen.map(|place| place.to_string()).unwrap_or_default()} label={["First side", "Second side"][side]} {onchange}>
                if chosen.is_none() { <option value="" disabled=true>{"Choose…"}</option> }
                if !suggested.is_empty() { <optgroup label="Suggested">{for suggested.iter().copied().map(option)}</optgroup> }
                {for logs.iter().map(group)}
            </Select>
        </div>
    }
}
