//! Two listings in one scrolling list.

use super::alignment::Alignment;
use crate::explain::compare::Difference;
use crate::session::{Command, Place};
use crate::ui::browser::{self, target_number};
use crate::ui::code::{Look, ROW, RowView, arrows};
use crate::ui::hooks::{use_commands, use_media, use_scroller};
use crate::ui::state::{Action, Setting, Shared, Store};
use crate::ui::widgets::Select;
use crate::words::numbers::counted;
use std::ops::Range;
use yew::prelude::*;

/// Here two columns would cut off the operands, so each row of B stands below its row of A.
const NARROW: &str = "(max-width: 900px)";
/// Rows that stay in view above the one that was stepped to.
const ROWS_ABOVE: f64 = 3.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub pair: [Place; 2],
    pub names: [String; 2],
}

#[function_component]
pub fn SideBySide(props: &Props) -> Html {
    let Props { store, pair, .. } = props;
    let view = &store.view;
    let alignment =
        use_memo((store.workspace.clone(), *pair, view.code_pair, view.unit), |(workspace, pair, choice, unit)| {
            Shared::new(Alignment::new(workspace, *pair, *choice, *unit))
        });
    let alignment = Shared::clone(&alignment);
    let is_stacked = use_media(NARROW);
    let scroller = use_scroller(alignment.pairs.len(), if is_stacked { 2.0 * ROW } else { ROW });
    let current = view.difference.filter(|&index| index < alignment.differences.len());
    let current_row = current.map(|index| alignment.differences[index]);
    // Each step scrolls, also one that ends where it began.
    let steps = use_state(|| 0u32);
    use_effect_with((alignment.clone(), current_row, *steps, is_stacked), {
        let scroller = scroller.clone();
        move |(alignment, row, ..)| scroller.scroll(|_, _| row.unwrap_or(alignment.hot_loop) as f64 - ROWS_ABOVE)
    });
    let go = Callback::from({
        let (alignment, dispatcher) = (alignment.clone(), store.dispatcher());
        move |command: Command| {
            if let Some(section) = browser::element(".side-by-side") {
                section.scroll_into_view();
            }
            let from = dispatcher.session().view.difference;
            dispatcher.dispatch(Action::Set(Setting::Difference(step(&alignment, from, command))));
            steps.set(*steps + 1);
        }
    });
    use_commands(store, {
        let go = go.clone();
        move |command, _| {
            let is_own = matches!(command, Command::NextDifference | Command::PreviousDifference | Command::Hottest);
            if is_own {
                go.emit(command);
            }
            is_own
        }
    });
    if alignment.pairs.is_empty() {
        return html! {};
    }

    let dispatcher = store.dispatcher();
    let onchange = move |value: String| dispatcher.dispatch(Action::Set(Setting::CodePair(value.parse().unwrap_or(0))));
    let choice = if view.code_pair < alignment.choices.len() { view.code_pair } else { 0 };
    let option = |(index, caption): (usize, &String)| html! { <option value={index.to_string()}>{caption}</option> };
    let has_none = alignment.differences.is_empty();
    let columns = |rows: Range<usize>| {
        html! { <div class={classes!("two", is_stacked.then_some("stacked"))}>{for [0, 1].map(|side| column(props, &alignment, side, &rows, current_row))}</div> }
    };
    html! {
        <section class="side-by-side">
            <h2>{"Side by side"}<span role="status">{status(&alignment, current)}</span></h2>
            <div class="buttons">
                <Select value={choice.to_string()} label="Code to show" {onchange}>{for alignment.choices.iter().enumerate().map(option)}</Select>
                <button disabled={has_none} onclick={go.reform(|_| Command::PreviousDifference)}>{"Previous difference"}</button>
                <button disabled={has_none} onclick={go.reform(|_| Command::NextDifference)}>{"Next difference"}</button>
            </div>
            <div class="scroller" ref={&scroller.node} onscroll={scroller.onscroll()} tabindex="0" role="group" aria-label="Both listings">
                {scroller.rows(columns)}
            </div>
        </section>
    }
}

/// The first step starts at the hot loop, and the ends wrap around.
fn step(alignment: &Alignment, from: Option<usize>, command: Command) -> Option<usize> {
    let count = alignment.differences.len();
    let before_loop = alignment.differences.partition_point(|&row| row < alignment.hot_loop);
    match command {
        _ if count == 0 => None,
        Command::NextDifference => Some(from.map_or(before_loop, |index| index + 1) % count),
        Command::PreviousDifference => Some((from.unwrap_or(before_loop).min(count) + count - 1) % count),
        _ => None,
    }
}

fn status(alignment: &Alignment, current: Option<usize>) -> String {
    const KEY: &str = "≠ changed, + on one side only";
    let count = alignment.differences.len();
    match current {
        _ if alignment.listings.iter().any(Option::is_none) => "only one side has this code".to_owned(),
        _ if !alignment.is_aligned() => "different instruction sets, not aligned".to_owned(),
        _ if count == 0 => "no difference".to_owned(),
        Some(index) => format!("difference {} of {count}: {KEY}", index + 1),
        None => format!("{}, stepped through from the hot loop on: {KEY}", counted(count, "difference")),
    }
}

fn column(props: &Props, alignment: &Alignment, side: usize, rows: &Range<usize>, current: Option<usize>) -> Html {
    let Some(listing) = &alignment.listings[side] else { return html! { <div class="column" /> } };
    let row_view = |row: usize| {
        let class = alignment.pairs[row].and_then(|pair| match pair.difference {
            Difference::Changed => Some("changed"),
            Difference::OneSided if pair.insts[side].is_some() => Some("extra"),
            _ => None,
        });
        let look = Look { classes: classes!(class, (current == Some(row)).then_some("lit")), ..Look::default() };
        html! { <RowView key={row} listing={listing.clone()} {row} {look} /> }
    };
    let (dispatcher, shown, place) = (props.store.dispatcher(), listing.clone(), props.pair[side]);
    let ondblclick = move |event: MouseEvent| {
        if let Some(inst) = target_number(&event, "data-at").and_then(|row| shown.inst_at(row)) {
            dispatcher.dispatch(Action::Visit(place, inst));
        }
    };
    html! {
        <div class="column code" role="listbox" aria-label={props.names[side].clone()} style={listing.style.clone()} {ondblclick}>
            <>{for rows.clone().map(row_view)}</>{arrows(listing, rows, &|_| false)}
        </div>
    }
}
