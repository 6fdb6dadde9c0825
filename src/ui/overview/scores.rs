//! The log's scores, with error bars.

use super::chart;
use crate::legacy::model::Benchmark;
use crate::legacy::model::format::{grouped, score_value};
use crate::ui::hooks::use_page;
use crate::ui::state::{Action, Props, on};
use crate::ui::widgets::{link, table};
use crate::workspace::Place;
use yew::prelude::*;

const PAGE: usize = 20;

/// Bars are comparable within a class and a unit.
fn group(benchmark: &Benchmark) -> (Option<&str>, Option<&str>) {
    (benchmark.short_name().split('.').next(), benchmark.score.as_ref().map(|score| score.unit.as_str()))
}

#[function_component]
pub fn Scores(Props { store }: &Props) -> Html {
    let (benchmarks, place) = (&store.document().log.benchmarks, store.view.place);
    let (shown, pager) = use_page(place.benchmark, PAGE, benchmarks.len());
    let row = |at: usize| {
        let (benchmark, score) = (&benchmarks[at], benchmarks[at].score.as_ref());
        let peers = benchmarks[shown.clone()]
            .iter()
            .filter(|other| group(other) == group(benchmark))
            .filter_map(|other| other.score.as_ref());
        let scale =
            peers.map(|score| score.value + score.error.unwrap_or(0.0)).fold(f64::MIN_POSITIVE, f64::max) / 100.0;
        let bar = score.map(|score| {
            let whisker = score.error.map(|error| ((score.value - error).max(0.0), score.value + error));
            html! {
                <span class="score-bar">
                    <span style={format!("width:{:.2}%", score.value / scale)} />
                    if let Some((low, high)) = whisker { <i style={format!("left:{:.2}%;width:{:.2}%", low / scale, (high - low) / scale)} /> }
                </span>
            }
        });
        let starts_group = at > shown.start && group(&benchmarks[at - 1]) != group(benchmark);
        html! {
            <tr class={classes!((at == place.benchmark).then_some("current"), starts_group.then_some("first"))}>
                <td>{link(benchmark.title(), on(store, move || Action::Go(Place::new(place.log, at))))}</td>
                <td class="muted">{benchmark.mode.map(|mode| mode.label())}</td>
                <td class="number"><b>{score.map_or(if benchmark.failure.is_some() { "failed" } else { "no score" }.to_owned(), score_value)}</b></td>
                <td class="number muted">{score.and_then(|score| score.error).map(|error| format!("± {}", grouped(error, 3)))}</td>
                <td class="muted">{score.map(|score| score.unit.clone())}</td>
                <td class="wide">{bar}</td>
                <td class="spark">{chart::iterations(benchmark, false)}</td>
            </tr>
        }
    };
    html! {
        if benchmarks.len() > 1 || benchmarks[0].score.is_some() {
            <h2>{"Scores"}<span>{"bars are scaled within each class; whiskers are JMH's 99.9% intervals"}</span></h2>
            <div class="overflow">{table("scores", &["Benchmark", "Mode", ">Score", ">Error", "Units", "", "Iterations"], shown.clone().map(row))}</div>
            {pager}
        }
    }
}
