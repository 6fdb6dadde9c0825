//! The Overview: scores and their plots, and for the current benchmark its iterations, setup, notes and tables.

mod axis;
mod causes;
mod iterations;
mod notes;
mod plot;
mod scores;
mod tables;

use super::state::{Action, Dispatcher, Props, Shared, Store, on};
use super::verdict::Verdict;
use super::widgets::{self, link, table};
use crate::model::{Benchmark, Secondary};
use crate::session::{Place, Workspace};
use crate::words::numbers;
use yew::prelude::*;

/// For the parts that are slow to draw, and that a keystroke in a note leaves as they are.
#[derive(Clone, Properties, PartialEq)]
pub struct PlaceProps {
    workspace: Shared<Workspace>,
    dispatcher: Dispatcher,
    place: Place,
}

#[function_component]
pub fn Overview(Props { store }: &Props) -> Html {
    let place = store.view.place.whole();
    let examined = store.current();
    let benchmark = store.workspace.benchmark(place);
    let props = PlaceProps { workspace: store.workspace.clone(), dispatcher: store.dispatcher(), place };
    // The verdict has the warnings below it, and also the advice where there is a listing.
    let advice = if store.compilation().is_some() { Vec::new() } else { examined.advice() };
    html! {
        <div class="page overview" tabindex="0" role="region" aria-label="Overview">
            <scores::Scores ..props.clone() />
            <plot::Plots ..props.clone() />
            {widgets::title(store, None)}
            <Verdict store={store.clone()} />
            <>{for advice.iter().map(|advice| widgets::advice(store, advice))}</>
            <div class="columns">
                <div>
                    <iterations::Iterations ..props.clone() />
                    if let Some(benchmark) = benchmark { {setup(benchmark)}{secondary(store, benchmark)} }
                </div>
                <div>
                    <notes::Notes store={store.clone()} />
                </div>
            </div>
            <tables::Tables examined={Shared(examined.clone())} dispatcher={store.dispatcher()} {place} event={store.view.event} />
        </div>
    }
}

fn setup(benchmark: &Benchmark) -> Html {
    let setup = &benchmark.setup;
    let entries = [
        ("JVM", setup.vm_version.as_deref()),
        ("Options", setup.vm_options.as_deref()),
        ("Invoker", setup.vm_invoker.as_deref()),
        ("JMH", setup.jmh_version.as_deref()),
        ("Mode", benchmark.mode.map(|mode| mode.label())),
        ("Warm-up", setup.warmup.as_deref()),
        ("Measurement", setup.measurement.as_deref()),
        ("Threads", setup.threads.as_deref()),
        ("Blackhole", setup.blackhole.as_deref()),
    ];
    let entry = |(label, value): (&str, Option<&str>)| {
        let value = widgets::words(value?);
        Some(html! { <><dt>{label}</dt><dd>{value}</dd></> })
    };
    let known: Vec<Html> = entries.into_iter().filter_map(entry).collect();
    html! { if !known.is_empty() { <h2>{"JVM and options"}</h2><dl class="setup">{known}</dl> } }
}

fn secondary(store: &Store, benchmark: &Benchmark) -> Html {
    let row = |result: &Secondary| {
        let value = match &result.score {
            Some(score) => numbers::score(score).into(),
            None => {
                let line = store.document().text().line_of(result.offset as usize);
                link("text in the raw log", on(store, move || Action::Line(line)))
            }
        };
        html! { <tr><td>{&result.label}</td><td class="number">{value}</td></tr> }
    };
    html! {
        if !benchmark.secondary.is_empty() {
            <h2>{"Other results"}</h2>{table("secondary", &["Result", ">Score"], benchmark.secondary.iter().map(row))}
        }
    }
}
