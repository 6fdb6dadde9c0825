//! The log's scores, with error bars and causes.

use super::causes::use_briefs;
use super::{PlaceProps, iterations};
use crate::model::{Benchmark, Score};
use crate::session::Place;
use crate::ui::hooks::use_page;
use crate::ui::state::Action;
use crate::ui::widgets::{link, table};
use crate::words::numbers::{grouped, score_value};
use yew::prelude::*;

const PAGE: usize = 20;

/// Bars are comparable within a class and a unit.
fn group(benchmark: &Benchmark) -> (Option<&str>, Option<&str>) {
    (benchmark.short_name().split('.').next(), benchmark.score.as_ref().map(|score| score.unit.as_str()))
}

#[function_component]
pub fn Scores(props: &PlaceProps) -> Html {
    let PlaceProps { workspace, dispatcher, place } = props;
    let benchmarks = workspace.benchmarks(place.log);
    let (shown, pager) = use_page(place.benchmark, PAGE, benchmarks.len());
    let briefs = use_briefs(props, shown.clone());
    if benchmarks.len() <= 1 && benchmarks.iter().all(|benchmark| benchmark.score.is_none()) {
        return html! {};
    }
    let has_several_jdks = workspace.jdks(place.log).len() > 1;
    let row = |number: usize| {
        let benchmark = &benchmarks[number];
        let score = benchmark.score.as_ref();
        let peers = benchmarks[shown.clone()].iter().filter(|other| group(other) == group(benchmark));
        let longest = peers.filter_map(|other| other.score.as_ref()).map(upper_end).fold(f64::MIN_POSITIVE, f64::max);
        let starts_group = number > shown.start && group(&benchmarks[number - 1]) != group(benchmark);
        let own = Place::new(place.log, number);
        let brief = briefs.as_ref().and_then(|briefs| briefs[number - shown.start].as_ref());
        let value = match score {
            Some(score) => score_value(score),
            None if benchmark.failure.is_some() => "failed".to_owned(),
            None => "no score".to_owned(),
        };
        html! {
            <tr class={classes!((number == place.benchmark).then_some("current"), starts_group.then_some("first"))}>
                <td>{link(benchmark.title(), dispatcher.on(move || Action::Go(own)))}if has_several_jdks { {" "}<small>{benchmark.setup.jdk()}</small> }</td>
                <td class="muted">{benchmark.mode.map(|mode| mode.label())}</td>
                <td class="number"><b>{value}</b></td>
                <td class="number muted">{score.and_then(|score| score.error).map(|error| format!("± {}", grouped(error, 3)))}</td>
                <td class="muted">{score.map(|score| score.unit.clone())}</td>
                <td class="why">{brief.map(|brief| brief.cell(dispatcher, own))}</td>
                <td class="wide">{score.map(|score| bar(score, longest))}</td>
                <td class="spark">{iterations::spark(benchmark)}</td>
            </tr>
        }
    };
    html! {
        <>
            <h2>{"Scores"}<span>{"bars are scaled within each class; whiskers are JMH's 99.9% intervals"}</span></h2>
            <div class="overflow">{table("scores", &["Benchmark", "Mode", ">Score", ">Error", "Units", "Cause, with its estimated share", "", "Iterations"], shown.clone().filter(|&number| !benchmarks[number].has_excerpt).map(row))}</div>
            {pager}
        </>
    }
}

fn upper_end(score: &Score) -> f64 {
    score.value + score.error.unwrap_or(0.0)
}

fn bar(score: &Score, longest: f64) -> Html {
    let percent = |value: f64| 100.0 * value / longest;
    let lower_end = score.error.map(|error| (score.value - error).max(0.0));
    html! {
        <span class="score-bar">
            <span style={format!("width:{:.2}%", percent(score.value))} />
            if let Some(low) = lower_end { <i style={format!("left:{:.2}%;width:{:.2}%", percent(low), percent(upper_end(score) - low))} /> }
        </span>
    }
}
