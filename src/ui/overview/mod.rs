//! The Overview: scores, and for the current benchmark its iterations, setup and tables.

mod chart;
mod scores;
mod tables;

use super::state::{Action, Props, Store, on};
use super::widgets::{self, link, table};
use crate::legacy::model::{Benchmark, Secondary, format};
use crate::workspace::{Note, Place, Tab, View};
use yew::prelude::*;

#[function_component]
pub fn Overview(Props { store }: &Props) -> Html {
    let (place, opened) = (store.view.place.whole(), store.current());
    let benchmark = store.workspace.benchmark(place);
    let messages = store.document().log.diagnostics.iter().chain(&opened.advice);
    let subject = Note { place: Place::new(place.log, place.benchmark), rows: None, versus: None, text: String::new() };
    html! {
        <div class="page overview" tabindex="0" role="region" aria-label="Overview">
            <scores::Scores store={store.clone()} />
            {super::code::title(store, None)}
            {for messages.map(|found| widgets::advice(store, found))}
            <div class="columns">
                <div>
                    if let Some(chart) = chart::iterations(benchmark, true) { <h2>{"Iterations"}</h2>{chart} }
                    {setup(benchmark)}
                    {secondary(store, benchmark)}
                </div>
                <div>
                    if !opened.findings().is_empty() { <h2>{"Findings"}</h2> }
                    {for opened.findings().iter().map(|finding| widgets::finding(store, finding))}
                    <h2>{"Notes"}</h2>
                    {widgets::note(store, subject.clone(), "this benchmark".to_owned())}
                    <>{for store.notes.iter().filter(|note| !note.has_subject_of(&subject)).map(|note| other_note(store, note))}</>
                </div>
            </div>
            {opened.study.as_ref().map(|study| tables::tables(store, study)).unwrap_or_default()}
        </div>
    }
}

fn other_note(store: &Store, note: &Note) -> Html {
    let tab = if note.versus.is_some() {
        Tab::Compare
    } else if note.rows.is_some() {
        Tab::Code
    } else {
        Tab::Overview
    };
    let view = View { place: note.place, tab, selection: note.rows, versus: note.versus, ..View::default() };
    html! { <div class="card"><h3>{link(note.subject(&store.workspace), on(store, move || Action::Open(view.clone())))}</h3><p class="note-text">{&note.text}</p></div> }
}

fn setup(benchmark: &Benchmark) -> Html {
    let setup = &benchmark.setup;
    let mode = benchmark.mode.map(|mode| mode.label().to_owned());
    let entries = [
        ("JVM", &setup.vm_version),
        ("Options", &setup.vm_options),
        ("Invoker", &setup.vm_invoker),
        ("JMH", &setup.jmh_version),
        ("Mode", &mode),
        ("Warm-up", &setup.warmup),
        ("Measurement", &setup.measurement),
        ("Threads", &setup.threads),
        ("Blackhole", &setup.blackhole),
    ];
    let known: Vec<Html> = entries
        .iter()
        .filter_map(|(label, value)| {
            value.as_ref().map(|value| html! { <><dt>{*label}</dt><dd>{widgets::words(value)}</dd></> })
        })
        .collect();
    html! { if !known.is_empty() { <h2>{"JVM and options"}</h2><dl class="setup">{known}</dl> } }
}

fn secondary(store: &Store, benchmark: &Benchmark) -> Html {
    let row = |result: &Secondary| {
        let line = store.document().log.text.line_of(result.offset as usize);
        let value = result.score.as_ref().map_or_else(
            || link("text in the raw log", on(store, move || Action::Line(line))),
            |score| format::score(score).into(),
        );
        html! { <tr><td>{&result.label}</td><td class="number">{value}</td></tr> }
    };
    html! { if !benchmark.secondary.is_empty() { <h2>{"Other results"}</h2>{table("secondary", &["Result", ">Score"], benchmark.secondary.iter().map(row))} } }
}
