//! The list of benchmarks, and below the current one its forks and regions.

use super::browser::element;
use super::hooks::use_page;
use super::state::{Action, Props, Shared, Store, on};
use super::widgets::{bar, toggle};
use crate::legacy::analysis::Study;
use crate::legacy::model::format::{counted, percent, score_value, significant};
use crate::legacy::model::{Body, Origin};
use crate::workspace::Place;
use yew::prelude::*;

const PAGE: usize = 50;
const REGIONS_PER_PAGE: usize = 12;

#[function_component]
pub fn Sidebar(Props { store }: &Props) -> Html {
    let (log, place) = (&store.document().log, store.view.place);
    let (shown, pager) = use_page(place.benchmark, PAGE, log.benchmarks.len());
    use_effect_with((place.log, place.benchmark), |_| reveal_current());
    let mut units =
        log.benchmarks[shown.clone()].iter().filter_map(|benchmark| Some(benchmark.score.as_ref()?.unit.as_str()));
    let unit = units.next().filter(|&first| units.all(|unit| unit == first));
    let item = |at: usize| {
        let benchmark = &log.benchmarks[at];
        let mode = benchmark.mode.filter(|_| log.has_several_modes).map(|mode| mode.label());
        let score = match &benchmark.score {
            Some(score) if score.approximate => score_value(score),
            Some(score) => format!(
                "{}{}",
                if score.value < 1.0 { format!("{:.3}", score.value) } else { significant(score.value, 4) },
                if unit.is_some() { String::new() } else { format!(" {}", score.unit) }
            ),
            None => benchmark.failure.as_ref().map_or("", |_| "failed").to_owned(),
        };
        let (class, method) = benchmark
            .short_name()
            .rsplit_once('.')
            .map_or((String::new(), benchmark.short_name()), |(class, method)| (format!("{class}."), method));
        html! {
            <li key={at}>
                <button class="benchmark" aria-current={(at == place.benchmark).then_some("true")} title={benchmark.name.clone()} onclick={on(store, move || Action::Go(Place::new(place.log, at)))}>
                    <span>{class}<wbr />{method}{" "}<small>{benchmark.param_text()}{" "}{mode}</small></span>
                    <span class="number">{score}</span>
                </button>
                if at == place.benchmark { {forks(store)}<Regions store={store.clone()} /> }
            </li>
        }
    };
    html! {
        <nav class="sidebar" aria-label="Benchmarks">
            <h2>{"Benchmarks"}<span>{unit}</span></h2>
            {pager}
            <ul>{for shown.map(item)}</ul>
        </nav>
    }
}

/// Scrolls only the sidebar. `scrollIntoView` would move the page too, on a phone.
fn reveal_current() {
    let Some((list, item)) = element(".sidebar").zip(element(".sidebar .benchmark[aria-current]")) else { return };
    let (view, item) = (list.get_bounding_client_rect(), item.get_bounding_client_rect());
    if item.top() < view.top() || item.bottom() > view.bottom() {
        list.set_scroll_top(list.scroll_top() + (item.top() - view.top() - view.height() / 4.0) as i32);
    }
}

fn forks(store: &Store) -> Html {
    let current = store.view.place;
    let fork = |place: Place| {
        toggle(
            &(place.report + 1).to_string(),
            &format!("Fork {}", place.report + 1),
            place.report == current.report,
            Some(on(store, move || Action::Go(place))),
        )
    };
    html! {
        if store.workspace.benchmark(current).reports.len() > 1 {
            <div class="forks"><span>{"Fork"}</span><div class="toggles">{for store.workspace.places(current.log, current.benchmark).map(fork)}</div></div>
        }
    }
}

#[function_component]
fn Regions(Props { store }: &Props) -> Html {
    let opened = store.current();
    let study = opened.study.as_ref();
    let entries = use_memo(Shared(opened.clone()), |_| study.map_or(Vec::new(), entries));
    let cursor = study.and_then(|study| store.cursor(study));
    let holds_cursor = |&region: &usize| {
        study.zip(cursor).is_some_and(|(study, row)| study.profile.regions[region].rows.binary_search(&row).is_ok())
    };
    let current = entries.iter().position(holds_cursor);
    let (shown, pager) = use_page(current.unwrap_or(0), REGIONS_PER_PAGE, entries.len());
    let Some(study) = study else { return html! {} };
    let (profile, event, place) = (&study.profile, store.view.event, store.view.place);
    let has_shares = profile.whole.get(event).is_some_and(Option::is_some);
    let entry = |at: usize| {
        let region = &profile.regions[entries[at]];
        let share = profile.percent_of(&profile.region_counts(entries[at]), event);
        let name = region.rank.map_or_else(
            || if region.owner.name.is_empty() { "Listing".to_owned() } else { region.owner.short_name() },
            |rank| format!("Region {rank}"),
        );
        let compiler = if region.rank.is_some() { region.owner.compiler() } else { region.owner.compilation() };
        let detail = match region.body {
            Body::TooBig { .. } if region.rows.is_empty() => Some("too big to print".to_owned()),
            Body::Nothing => Some(format!("{}, no listing", region.owner.short_name())),
            _ => (region.rank.is_some() && profile.listings.len() > 1).then(|| region.owner.short_name()),
        };
        let row = study.focus(&region.rows, event);
        html! {
            <button class="region" aria-current={(Some(at) == current).then_some("true")} disabled={row.is_none()} title={region.owner.name.clone()}
                onclick={row.map(|row| on(store, move || Action::Visit(place, row)))}>
                <span class="line"><span>{name}{(!compiler.is_empty()).then(|| format!(" · {compiler}"))}</span>if has_shares { <b>{percent(share)}</b> }</span>
                if let Some(detail) = detail { <small>{detail}</small> }
                if has_shares { {bar(share / 100.0)} }
            </button>
        }
    };
    let unlisted = 100.0 - profile.listed_percent(event);
    html! {
        <div class="regions">
            {for shown.map(entry)}
            {pager}
            if has_shares && profile.origin != Origin::Fragment { <small>{format!("{} of samples have no listing", percent(unlisted))}</small> }
            if entries.len() > REGIONS_PER_PAGE { <small>{format!("{}; search finds them by name", counted(entries.len(), "listing"))}</small> }
        </div>
    }
}

/// The regions to list. A saved log's method is left out where the report has a region of it.
fn entries(study: &Study) -> Vec<usize> {
    let profile = &study.profile;
    let firsts: rustc_hash::FxHashSet<usize> = profile.listings.iter().map(|listing| listing.regions[0]).collect();
    (0..profile.regions.len())
        .filter(|region| profile.regions[*region].rank.is_some() || firsts.contains(region))
        .collect()
}
