//! JMH's three tables, as bars that link to the code.

use crate::legacy::analysis::Study;
use crate::legacy::model::format::percent;
use crate::legacy::model::{Owner, Table, TableRow};
use crate::ui::state::{Action, Store, on};
use crate::ui::widgets::{bar, link, table};
use yew::prelude::*;

/// Rows made for a text that has no tables of its own.
const MOST_METHODS: usize = 20;

pub fn tables(store: &Store, study: &Study) -> Html {
    let (profile, event) = (&study.profile, store.view.event);
    let first = |matches: &dyn Fn(&Owner) -> bool| {
        profile
            .regions
            .iter()
            .find(|region| matches(&region.owner) && !region.rows.is_empty())
            .and_then(|region| study.focus(&region.rows, event))
    };
    let same_method =
        |_, row: &TableRow| first(&|owner| owner.name == row.owner.name && owner.compile_id == row.owner.compile_id);
    // The table's rows are in the order of the regions.
    let same_region = |at: usize, row: &TableRow| {
        let printed = profile
            .regions
            .iter()
            .find(|region| region.rank == Some(at as u32 + 1) && region.owner.name == row.owner.name);
        printed
            .and_then(|region| study.focus(&region.rows, event))
            .or_else(|| same_method(at, row).filter(|_| profile.filled_in))
    };
    let own_methods = (profile.hottest_methods.rows.is_empty() && profile.listings.len() > 1).then(|| {
        let row = |at: usize| TableRow {
            owner: profile.owner(at).clone(),
            counts: profile.sum(&profile.listings[at].rows).into(),
            uncertain: false,
        };
        Table { rows: (0..profile.listings.len().min(MOST_METHODS)).map(row).collect(), ..Table::default() }
    });
    let listed = profile.listed_percent(event);
    html! {
        <>
            if profile.whole.get(event).is_some_and(Option::is_some) {
                <h2>{"Listing"}</h2>
                <div class="coverage"><p><b>{percent(listed)}</b>{format!(" of the {} samples are in code that has a listing.", profile.events[event].name.as_deref().unwrap_or("run's"))}</p>{bar(listed / 100.0)}</div>
            }
            {own_methods.map(|methods| bars(store, study, "Methods, summed from their lines", &methods, &same_method))}
            {bars(store, study, "Hottest regions", &profile.hottest_regions, &same_region)}
            {bars(store, study, "Hottest methods, after inlining", &profile.hottest_methods, &same_method)}
            {bars(store, study, "Distribution by source", &profile.distribution, &|_, row| first(&|owner| owner.source == row.owner.source))}
        </>
    }
}

fn bars(
    store: &Store,
    study: &Study,
    title: &str,
    rows: &Table,
    code_of: &dyn Fn(usize, &TableRow) -> Option<usize>,
) -> Html {
    let (profile, place) = (&study.profile, store.view.place);
    let row = |(at, row): (usize, &TableRow)| {
        let owner = &row.owner;
        let name = if owner.name.is_empty() && owner.source.is_empty() {
            "(no name in the text)".to_owned()
        } else if owner.name == owner.source {
            owner.name.clone()
        } else {
            owner.short_name()
        };
        let doubt =
            row.uncertain.then_some("The text lost its columns: these numbers may belong to other events or rows");
        let count = |count: &Option<f64>| html! { <td class={classes!("number", doubt.map(|_| "uncertain"))} title={doubt}>{count.map(|count| profile.print(count))}</td> };
        html! {
            <tr>
                {for row.counts.iter().map(count)}
                <td class="share">{bar(profile.percent_of(&row.counts, store.view.event) / 100.0)}</td>
                <td class="name" title={owner.name.clone()}>{code_of(at, row).map_or_else(|| name.clone().into(), |row| link(name.clone(), on(store, move || Action::Visit(place, row))))}</td>
                <td class="muted">{(owner.name != owner.source).then(|| owner.compilation())}</td>
            </tr>
        }
    };
    let headings: Vec<String> = (0..profile.events.len())
        .map(|event| format!(">{}", profile.event_name(event)))
        .chain(["", "Code", ""].map(str::to_owned))
        .collect();
    html! {
        if !rows.rows.is_empty() {
            <h2>{title}</h2>
            <div class="overflow">{table("bars", &headings.iter().map(String::as_str).collect::<Vec<_>>(), rows.rows.iter().chain(&rows.rest).enumerate().map(row))}</div>
        }
    }
}
