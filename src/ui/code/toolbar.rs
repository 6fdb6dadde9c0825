//! The title above a view, and the switches of the Code view.

use crate::layout::Heat;
use crate::legacy::analysis::Study;
use crate::legacy::model::CountMode;
use crate::legacy::model::format::{self, counted};
use crate::ui::state::{Action, Store, on};
use crate::ui::widgets::toggle;
use crate::workspace::{Unit, View};
use yew::prelude::*;

pub const UNITS: [Unit; 3] = [Unit::Printed, Unit::Region, Unit::Time];

pub fn title(store: &Store, controls: Option<Html>) -> Html {
    let (benchmark, opened) = (store.workspace.benchmark(store.view.place), store.current());
    let profile = opened.study.as_ref().map(|study| &study.profile);
    let samples = profile.and_then(|profile| {
        Some(counted(
            profile.events.get(store.view.event)?.samples? as usize,
            &format!("{} sample", profile.event_name(store.view.event)),
        ))
    });
    let plain = profile
        .filter(|profile| profile.events.is_empty() && !profile.code.is_empty())
        .map(|_| "no samples".to_owned());
    let saved = profile.filter(|profile| profile.filled_in).map(|_| "filled in from the saved log".to_owned());
    let facts: Vec<String> =
        [benchmark.score.as_ref().map(format::score), samples, plain, saved].into_iter().flatten().collect();
    html! {
        <div class="title">
            <div><h1 title={benchmark.name.clone()}>{store.workspace.title(store.view.place)}</h1><p>{facts.join(" · ")}</p></div>
            <div class="controls">{controls}</div>
        </div>
    }
}

pub fn controls(store: &Store, study: &Study) -> Html {
    let (profile, view) = (&study.profile, &store.view);
    let heat = Heat::new(study, view.place.listing.unwrap_or(0), view.event, view.unit);
    let adjust = |change: fn(&mut View, usize), value: usize| Some(on(store, move || Action::Adjust(change, value)));
    let unit = |at: usize, text: &str, title: &str, is_possible: bool| {
        toggle(text, title, heat.unit == UNITS[at], adjust(set_unit, at).filter(|_| is_possible))
    };
    let timing = study.timing_for(view.event);
    let time_title = timing
        .map_or("There is no time per operation for this event and benchmark".to_owned(), |timing| {
            format!("Estimated: each share of the samples times {}", timing.print(100.0))
        });
    html! {
        <>
            if !profile.events.is_empty() {
                <div class="toggles" role="group" aria-label="Unit">
                    {unit(0, if profile.mode == CountMode::Percent { "% of all" } else { "As printed" }, "The numbers that JMH printed", true)}
                    {unit(1, "% of region", &format!("Derived: shares of this method's listed regions, which hold {}", profile.print(heat.region_total())), true)}
                    {unit(2, timing.map_or("time", |timing| timing.unit.0), &time_title, timing.is_some())}
                </div>
            }
            <div class="toggles" role="group" aria-label="Rows">
                {toggle("Fold cold", "Fold runs of instructions with few samples (z)", !view.unfolded, adjust(flip_folds, 0))}
                {toggle("Frames", "Show the inline frames below each instruction (f)", view.frames, adjust(flip_frames, 0))}
            </div>
        </>
    }
}

pub fn set_unit(view: &mut View, at: usize) {
    view.unit = UNITS[at];
}

pub fn set_event(view: &mut View, event: usize) {
    view.event = event;
}

pub fn flip_folds(view: &mut View, _: usize) {
    view.unfolded = !view.unfolded;
}

pub fn flip_frames(view: &mut View, _: usize) {
    view.frames = !view.frames;
}
