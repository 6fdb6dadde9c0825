//! The ratio of every pair in the two logs, or among the siblings in one.

use crate::legacy::analysis::compare::{Side, Verdict, siblings};
use crate::legacy::model::format;
use crate::ui::hooks::use_page;
use crate::ui::state::{Action, Store, on};
use crate::ui::widgets::{link, table};
use crate::workspace::Place;
use yew::prelude::*;

const PAGE: usize = 10;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub pair: [Place; 2],
}

#[function_component]
pub fn Scoreboard(Props { store, pair }: &Props) -> Html {
    let (workspace, [first, second]) = (&store.workspace, *pair);
    let is_across = first.log != second.log;
    let is_current = |other: &[Place; 2]| other.map(|place| place.benchmark) == pair.map(|place| place.benchmark);
    let mut pairs = if is_across {
        workspace.pairs_across(first.log, second.log)
    } else {
        siblings(&workspace.documents[first.log].log, first.benchmark)
            .into_iter()
            .map(|other| [first, Place::new(first.log, other)])
            .collect()
    };
    match pairs.iter().position(is_current) {
        Some(at) => pairs[at] = *pair,
        None => pairs.insert(0, *pair),
    }
    let (shown, pager) = use_page(pairs.iter().position(is_current).unwrap_or(0), PAGE, pairs.len());
    let row = |&pair: &[Place; 2]| {
        // Scores need no parsed profile.
        let sides = pair.map(|place| Side {
            log_name: "",
            benchmark: workspace.benchmark(place),
            report: place.report,
            study: None,
            listing: None,
        });
        let verdict = Verdict::new(sides);
        let score = |score: &Option<_>| html! { <td class="number">{score.as_ref().map_or("no score".to_owned(), format::score)}</td> };
        html! {
            <tr class={is_current(&pair).then_some("current")}>
                <td>{link(workspace.pair_title(pair), on(store, move || Action::Compare(pair)))}</td>
                {for verdict.scores.iter().map(score)}
                <td class={if verdict.intervals_overlap == Some(false) { "result sure" } else { "result muted" }}>{verdict.brief(&["A".to_owned(), "B".to_owned()])}</td>
            </tr>
        }
    };
    let unpaired = if is_across { workspace.unpaired(first.log, second.log) } else { Vec::new() };
    let only = |log: usize| {
        let titles: Vec<String> =
            unpaired.iter().filter(|place| place.log == log).map(|&place| workspace.title(place)).collect();
        let more = (titles.len() > 12).then(|| format!(" and {} more", titles.len() - 12));
        html! { if !titles.is_empty() { <p class="muted unpaired">{format!("Only in {}: {}", workspace.documents[log].name, titles[..titles.len().min(12)].join("; "))}{more}</p> } }
    };
    html! {
        if pair.iter().any(|&place| workspace.benchmark(place).score.is_some()) {
            <h2>{"Scoreboard"}<span>{"a difference is established when JMH's 99.9% intervals do not overlap"}</span></h2>
            <div class="overflow">{table("scoreboard", &["Benchmark", ">A", ">B", "Result"], pairs[shown].iter().map(row))}</div>
            {pager}{only(first.log)}{only(second.log)}
        }
    }
}
