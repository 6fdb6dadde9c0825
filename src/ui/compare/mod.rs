//! The Compare view.

mod alignment;
mod gap;
mod picker;
mod report;
mod scoreboard;
mod side_by_side;

use super::hooks::use_commands;
use super::state::{Action, Dispatcher, Props, Shared, Store, on};
use super::widgets;
use crate::session::{Command, Note, Place, Workspace};
use crate::words::compare::ComparisonText;
use yew::prelude::*;

const SIDES: [&str; 2] = ["A", "B"];

/// For the parts that a keystroke in a note leaves as they are.
#[derive(Clone, Properties, PartialEq)]
pub struct PairProps {
    workspace: Shared<Workspace>,
    dispatcher: Dispatcher,
    pair: [Place; 2],
    comparison: Shared<ComparisonText>,
}

#[function_component]
pub fn CompareView(Props { store }: &Props) -> Html {
    // Which compilation the Code view shows is no part of a comparison, unless compilations are compared.
    let pair = store.view.pair().map(|pair| pair.map(|place| store.workspace.compared_place(place)));
    let props = use_memo((store.workspace.clone(), pair), |(workspace, pair)| {
        let pair = (*pair)?;
        let examined = pair.map(|place| workspace.open(place));
        let comparison =
            Shared::new(ComparisonText::new([0, 1].map(|side| workspace.side(pair[side], &examined[side]))));
        Some(PairProps { workspace: workspace.clone(), dispatcher: store.dispatcher(), pair, comparison })
    });
    let dispatcher = store.dispatcher();
    use_commands(store, move |command, _| match pair {
        Some([first, second]) if command == Command::Swap => {
            dispatcher.dispatch(Action::Compare([second, first]));
            true
        }
        _ => false,
    });
    let first = pair.map_or_else(|| store.workspace.compared_place(store.view.place), |pair| pair[0]);
    let second = pair.map(|pair| pair[1]);
    let picker = |side: usize| html! { <picker::Picker workspace={store.workspace.clone()} dispatcher={store.dispatcher()} {first} {second} {side} /> };
    let swap = second.map(|second| on(store, move || Action::Compare([second, first])));
    html! {
        <>
            <div class="title pickers">
                {picker(0)}
                <button disabled={swap.is_none()} onclick={swap} title="Swap the sides">{"⇄ Swap"}</button>
                {picker(1)}
                if pair.is_some() { {copy_button(store)} }
            </div>
            <div class="page compare" tabindex="0" role="region" aria-label="Comparison">
                if let Some(props) = &*props {
                    {comparison(store, props)}
                } else {
                    {without_partner(store)}
                }
            </div>
        </>
    }
}

fn without_partner(store: &Store) -> Html {
    let workspace = &store.workspace;
    let offer = |pair| {
        widgets::link(format!("Compare {}", workspace.pair_title(pair)), on(store, move || Action::Compare(pair)))
    };
    html! {
        <div class="verdict">
            <h1>{"Nothing to compare with yet"}</h1>
            <p>
                {"Drop a second log anywhere on this page, or choose another benchmark above. "}
                {workspace.most_changed(&workspace.pairs_within(store.view.place.log)).map(offer)}
            </p>
        </div>
    }
}

fn comparison(store: &Store, props: &PairProps) -> Html {
    let PairProps { pair, comparison, .. } = props;
    let subject = Note { place: pair[0], versus: Some(pair[1]), ..Note::default() };
    html! {
        <>
            <div class="verdict">
                if pair[0].log != pair[1].log { <p class="muted subject">{store.workspace.score_pair_title(*pair)}</p> }
                <h1>{&comparison.headline}</h1>
                <p>{comparison.summary.join(" ")}</p>
                {gap::causes(store, props)}
                {widgets::note(store, subject, "this comparison".to_owned())}
            </div>
            <scoreboard::Scoreboard ..props.clone() />
            {flame_graph(store, props)}
            <report::Report ..props.clone() />
            <side_by_side::SideBySide store={store.clone()} pair={*pair} names={comparison.names.clone()} />
        </>
    }
}

/// The stacks of the slower side, coloured by what each method has gained.
fn flame_graph(store: &Store, PairProps { pair, comparison, .. }: &PairProps) -> Option<Html> {
    let slower = comparison.facts.gap.as_ref().filter(|gap| gap.void.is_none())?.slower;
    let [slow, fast] = [slower, 1 - slower].map(|side| Shared(store.workspace.open(pair[side])));
    let analyses = [slow.analysis.as_ref()?, fast.analysis.as_ref()?];
    let has_stacks = analyses.iter().all(|analysis| analysis.profile.stacks.is_some());
    let gains = Some(Shared::new(has_stacks.then(|| super::flame::Gains::new(analyses))??));
    Some(html! {
        <div>
            <h2>{format!("The calls of {}", SIDES[slower])}</h2>
            <super::flame::Graph key={pair[slower].to_string()} store={store.clone()} place={pair[slower]} examined={slow.clone()} {gains} />
        </div>
    })
}

fn copy_button(store: &Store) -> Html {
    let store = store.clone();
    let onclick = move |_| crate::ui::share::copy_comparison(&store);
    html! { <button {onclick} title="Copy this comparison for a pull request">{"Copy Markdown"}</button> }
}
