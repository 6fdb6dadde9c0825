//! The switches above the code.

use crate::explain::Compiled;
use crate::layout::Gauge;
use crate::model::{CountMode, Share};
use crate::session::Unit;
use crate::ui::state::{Action, Setting, Store, on};
use crate::ui::widgets::toggle;
use crate::words::{code_view, numbers};
use yew::prelude::*;

pub fn controls(store: &Store, compiled: Compiled) -> Html {
    let view = &store.view;
    let frames = set(store, Setting::Frames(!view.frames));
    html! {
        <>
            {unit_switch(store, compiled)}
            <div class="toggles" role="group" aria-label="Rows">
                {fold_switch(store)}
                {toggle("Frames", "Show the inline frames below each instruction (f)", view.frames, frames)}
                if !store.workspace.sources.is_empty() {
                    {toggle(
                        "Source",
                        "Show the source beside the code (s)",
                        !view.hide_source,
                        set(store, Setting::HideSource(!view.hide_source)),
                    )}
                }
            </div>
        </>
    }
}

pub fn fold_switch(store: &Store) -> Html {
    let is_folded = !store.view.unfolded;
    toggle("Fold cold", "Fold code with few samples (z)", is_folded, set(store, Setting::Unfolded(is_folded)))
}

pub fn unit_switch(store: &Store, compiled: Compiled) -> Html {
    let scale = compiled.heat.scale();
    if scale.events.is_empty() {
        return html! {};
    }
    let gauge: Gauge = super::gauge(store, compiled);
    let button = |unit: Unit, text: &str, title: &str| {
        let choose = if gauge.units().contains(&unit) { set(store, Setting::Unit(unit)) } else { None };
        toggle(text, title, gauge.unit == unit, choose)
    };
    let printed = if scale.mode == CountMode::Percent { "% of all" } else { "As printed" };
    let region_title = code_view::region_unit(&numbers::printed(scale, gauge.region_total()));
    let time = match gauge.timing() {
        Some(timing) => {
            button(Unit::Time, timing.unit.label(), &code_view::time_unit(&numbers::time(timing, Share::ALL)))
        }
        None => button(Unit::Time, "time", code_view::NO_TIME),
    };
    html! {
        <div class="toggles" role="group" aria-label="Unit">
            {button(Unit::Printed, printed, "In the unit that JMH printed")}
            {button(Unit::Region, "% of region", &region_title)}
            {time}
        </div>
    }
}

fn set(store: &Store, setting: Setting) -> Option<Callback<MouseEvent>> {
    Some(on(store, move || Action::Set(setting)))
}
