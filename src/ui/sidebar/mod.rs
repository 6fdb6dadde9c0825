//! The list of benchmarks, and below the current one its forks and regions.

mod regions;

use super::browser::element;
use super::hooks::use_page;
use super::state::{Action, Props, Store, on};
use super::widgets::toggle;
use crate::export::printable;
use crate::model::Benchmark;
use crate::session::Place;
use crate::words::numbers::{score_value, significant};
use regions::Regions;
use yew::prelude::*;

const PAGE: usize = 50;

#[function_component]
pub fn Sidebar(Props { store }: &Props) -> Html {
    let place = store.view.place;
    let benchmarks = store.workspace.benchmarks(place.log);
    let (shown, pager) = use_page(place.benchmark, PAGE, benchmarks.len());
    use_effect_with((place.log, place.benchmark), |_| reveal_current());
    let unit = common_unit(&benchmarks[shown.clone()]);
    let is_listed = |&number: &usize| !benchmarks[number].has_excerpt || number == place.benchmark;
    html! {
        <nav class="sidebar" aria-label="Benchmarks">
            if benchmarks.is_empty() {
                <h2>{"Methods"}</h2>
                <Regions store={store.clone()} />
            } else {
                <h2>{"Benchmarks"}<span>{unit.map(printable)}</span></h2>
                {pager}
                <ul>{for shown.filter(is_listed).map(|number| item(store, number, unit.is_none()))}</ul>
            }
        </nav>
    }
}

fn common_unit(benchmarks: &[Benchmark]) -> Option<&str> {
    let mut units = benchmarks.iter().filter_map(|benchmark| Some(benchmark.score.as_ref()?.unit.as_str()));
    let first = units.next()?;
    if units.all(|unit| unit == first) { Some(first) } else { None }
}

fn item(store: &Store, number: usize, shows_unit: bool) -> Html {
    let place = Place::new(store.view.place.log, number);
    let benchmark = &store.workspace.benchmarks(place.log)[number];
    let is_current = number == store.view.place.benchmark;
    let has_several_modes = store.document().log().is_some_and(|log| log.has_several_modes);
    let mode = if has_several_modes { benchmark.mode.map(|mode| mode.label()) } else { None };
    let name = printable(&if benchmark.name.is_some() { benchmark.short_name().to_owned() } else { benchmark.title() });
    let (class, method) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
    html! {
        <li key={number}>
            <button class="benchmark" aria-current={is_current.then_some("true")}
                title={benchmark.name.as_deref().map(printable)} onclick={on(store, move || Action::Go(place))}>
                <span>{class}<wbr />{method}{" "}<small>{printable(&benchmark.variant())}{" "}{mode}</small></span>
                <span class="number">{score(benchmark, shows_unit)}</span>
            </button>
            if is_current { {forks(store, benchmark)}<Regions store={store.clone()} /> }
        </li>
    }
}

fn score(benchmark: &Benchmark, shows_unit: bool) -> String {
    let Some(score) = &benchmark.score else {
        return if benchmark.failure.is_some() { "failed".to_owned() } else { String::new() };
    };
    let value = if score.approximate || score.value < 1.0 { score_value(score) } else { significant(score.value, 4) };
    if shows_unit { format!("{value} {}", printable(&score.unit)) } else { value }
}

/// Scrolls only the sidebar. `scrollIntoView` would move the page too, on a phone.
fn reveal_current() {
    let (Some(list), Some(item)) = (element(".sidebar"), element(".sidebar .benchmark[aria-current]")) else { return };
    let view = list.get_bounding_client_rect();
    let item = item.get_bounding_client_rect();
    if item.top() < view.top() || item.bottom() > view.bottom() {
        list.set_scroll_top(list.scroll_top() + (item.top() - view.top() - view.height() / 4.0) as i32);
    }
}

fn forks(store: &Store, benchmark: &Benchmark) -> Html {
    let current = store.view.place;
    let fork = |place: Place| {
        let number = (place.report + 1).to_string();
        let choose = on(store, move || Action::Go(place));
        toggle(&number, &format!("Fork {number}"), place.report == current.report, Some(choose))
    };
    html! {
        if benchmark.reports.len() > 1 {
            <div class="forks">
                <span>{"Fork"}</span>
                <div class="toggles">{for store.workspace.places(current.log, current.benchmark).map(fork)}</div>
            </div>
        }
    }
}
