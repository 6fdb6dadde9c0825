//! The ratio of every pair in the two logs, or among the siblings in one.

use super::{PairProps, SIDES};
use crate::explain::compare::Ratio;
use crate::model::Score;
use crate::session::{Place, Workspace};
use crate::ui::hooks::use_page;
use crate::ui::state::Action;
use crate::ui::widgets::{link, table};
use crate::words::{compare, numbers, page};
use yew::prelude::*;

const PAGE: usize = 10;

#[function_component]
pub fn Scoreboard(PairProps { workspace, dispatcher, pair, .. }: &PairProps) -> Html {
    let (pairs, current) = pairs_around(workspace, *pair);
    let (shown, pager) = use_page(current, PAGE, pairs.len());
    if !pair.iter().any(|&place| workspace.benchmark(place).is_some_and(|benchmark| benchmark.score.is_some())) {
        return html! {};
    }
    let row = |index: usize| {
        let pair = pairs[index];
        let ratio = Ratio::new(pair.map(|place| workspace.bare_side(place)));
        let score = |score: &Option<Score>| html! { <td class="number">{score.as_ref().map_or("no score".to_owned(), numbers::score)}</td> };
        html! {
            <tr class={(index == current).then_some("current")}>
                <td>{link(workspace.score_pair_title(pair), dispatcher.on(move || Action::Compare(pair)))}</td>
                {for ratio.scores.iter().map(score)}
                <td class={if ratio.is_established() { "result sure" } else { "result muted" }}>{compare::brief(&ratio, &SIDES.map(str::to_owned))}</td>
            </tr>
        }
    };
    let [first, second] = pair.map(|place| place.log);
    let unpaired = if first == second { Vec::new() } else { workspace.unpaired(first, second) };
    let only_in = |log: usize| {
        let titles: Vec<String> =
            unpaired.iter().filter(|place| place.log == log).map(|&place| workspace.benchmark_title(place)).collect();
        html! { if !titles.is_empty() { <p class="muted unpaired">{page::only_in(workspace.name(log), &titles)}</p> } }
    };
    html! {
        <>
            <h2>{"Scoreboard"}<span>{"a difference is established when it exceeds what forks and iterations vary by"}</span></h2>
            <div class="overflow">{table("scoreboard", &["Benchmark", ">A", ">B", "Result"], shown.map(row))}</div>
            {pager}{only_in(first)}{only_in(second)}
        </>
    }
}

/// The pairs that are listed with this one, and its index among them.
fn pairs_around(workspace: &Workspace, pair: [Place; 2]) -> (Vec<[Place; 2]>, usize) {
    let [first, second] = pair;
    let mut pairs = if first.log == second.log {
        workspace.siblings(first).into_iter().map(|sibling| [first, sibling]).collect()
    } else {
        workspace.pairs_across(first.log, second.log)
    };
    let benchmarks = |pair: &[Place; 2]| pair.map(|place| place.benchmark);
    let Some(current) = pairs.iter().position(|other| benchmarks(other) == benchmarks(&pair)) else {
        pairs.insert(0, pair);
        return (pairs, 0);
    };
    pairs[current] = pair;
    (pairs, current)
}
