//! The Compare view.

mod picker;
mod report;
mod scoreboard;
mod side_by_side;

use super::hooks::use_keys;
use super::state::{Action, Props, Shared, on};
use super::widgets;
use crate::legacy::analysis::compare::Comparison;
use crate::workspace::{Note, Place};
use yew::prelude::*;

#[function_component]
pub fn CompareView(Props { store }: &Props) -> Html {
    // Which listing the Code view shows is no part of a comparison, unless compilations are compared.
    let settled =
        |place: Place| Place { listing: store.workspace.side(place, &store.workspace.open(place)).listing, ..place };
    let first = settled(store.view.place);
    let pair = store.view.versus.map(|versus| [first, settled(versus)]);
    let comparison = use_memo((store.workspace.clone(), pair), |(workspace, pair)| {
        pair.map(|pair| {
            let opened = pair.map(|place| workspace.open(place));
            Shared::new(Comparison::new([0, 1].map(|side| workspace.side(pair[side], &opened[side]))))
        })
    });
    let swap = pair.map(|[a, b]| on::<()>(store, move || Action::Compare([b, a])));
    let by_key = swap.clone();
    use_keys(move |key, _| by_key.as_ref().filter(|_| key == "s").map(|swap| swap.emit(())).is_some());
    let content = match pair.zip((*comparison).clone()) {
        Some((pair, comparison)) => html! {
            <>
                <div class="verdict">
                    if pair[0].log != pair[1].log { <p class="muted subject">{store.workspace.pair_title(pair)}</p> }
                    <h1>{comparison.headline()}</h1>
                    <p>{comparison.summary.join(" ")}</p>
                    {widgets::note(store, Note { place: pair[0], versus: Some(pair[1]), rows: None, text: String::new() }, "this comparison".to_owned())}
                </div>
                <scoreboard::Scoreboard store={store.clone()} {pair} />
                {report::report(store, pair, &comparison)}
                <side_by_side::SideBySide key={format!("{}{}", pair[0], pair[1])} store={store.clone()} {pair} names={comparison.names.clone()} />
            </>
        },
        None => {
            html! { <div class="verdict"><h1>{"Nothing to compare with yet"}</h1><p>{"Drop a second log anywhere on this page, or choose another benchmark above."}</p></div> }
        }
    };
    html! {
        <>
            <div class="title pickers">
                {picker::picker(store, first, pair.map(|pair| pair[1]), 0)}
                <button disabled={swap.is_none()} onclick={swap.map(|swap| swap.reform(drop))} title="Swap the sides (s)">{"⇄ Swap"}</button>
                {picker::picker(store, first, pair.map(|pair| pair[1]), 1)}
                if let Some(pair) = pair { {report::copy_button(store, pair)} }
            </div>
            <div class="page compare" tabindex="0" role="region" aria-label="Comparison">{content}</div>
        </>
    }
}
