//! Two listings in one scrolling list.

use crate::layout::{Heat, side_rows};
use crate::legacy::analysis::compare::{Difference, Pair, align, listing_pairs};
use crate::legacy::model::format::counted;
use crate::ui::browser::{self, target_number};
use crate::ui::code::{Board, Look, ROW, RowView, arrows};
use crate::ui::hooks::{use_keys, use_scroller};
use crate::ui::state::{Action, Shared, Store};
use crate::ui::widgets::Select;
use crate::workspace::{Place, Unit, Workspace};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub pair: [Place; 2],
    pub names: [String; 2],
}

#[derive(Default)]
struct Sides {
    /// A caption for each pair of listings that can be shown.
    choices: Vec<String>,
    boards: [Option<Shared<Board>>; 2],
    paired: Vec<Option<Pair>>,
    /// The rows at which a run of differences starts.
    differences: Vec<usize>,
    hot_loop: usize,
}

fn lay_out(workspace: &Workspace, pair: [Place; 2], choice: usize) -> Sides {
    let opened = pair.map(|place| workspace.open(place));
    let studies = [0, 1].map(|side| opened[side].study.as_ref());
    let candidates = listing_pairs([0, 1].map(|side| workspace.side(pair[side], &opened[side])));
    let Some(listings) = candidates.get(choice) else { return Sides::default() };
    let sides = [0, 1].map(|side| studies[side].zip(listings[side]));
    let pairs = match sides {
        [Some(a), Some(b)] => align([a, b]),
        _ => sides
            .iter()
            .flatten()
            .flat_map(|(study, listing)| &study.profile.listings[*listing].rows)
            .map(|&row| Pair { rows: sides.map(|side| side.map(|_| row)), difference: Difference::Unaligned })
            .collect(),
    };
    let (columns, paired) = side_rows(studies, &pairs);
    let mut columns = columns.into_iter();
    let boards = [0, 1].map(|side| {
        let (rows, (study, listing)) = (columns.next()?, sides[side]?);
        Some(Shared::new(Board::new(opened[side].clone(), rows, Heat::new(study, listing, 0, Unit::Printed), false)))
    });
    let differs = |at: usize| {
        paired[at].is_some_and(|pair| matches!(pair.difference, Difference::Changed | Difference::OneSided))
    };
    let hot_loop = [0, 1].into_iter().filter_map(|side| {
        let (study, listing) = sides[side]?;
        let focus = study.focus(&study.profile.listings[listing].rows, 0)?;
        boards[side]
            .as_ref()?
            .sheet
            .place_of(study.loop_of(focus).filter(|found| found.rows.len() < 400).map_or(focus, |found| found.rows[0]))
    });
    let caption = |listings: &[Option<usize>; 2]| {
        let name = |side: usize| {
            studies[side].zip(listings[side]).map_or("nothing".to_owned(), |(study, listing)| {
                format!("{} {}", study.profile.owner(listing).short_name(), study.profile.owner(listing).compilation())
            })
        };
        format!("{}  ↔  {}", name(0), name(1))
    };
    Sides {
        choices: candidates.iter().map(caption).collect(),
        differences: (0..paired.len()).filter(|&at| differs(at) && (at == 0 || !differs(at - 1))).collect(),
        hot_loop: hot_loop.min().unwrap_or(0),
        boards,
        paired,
    }
}

#[function_component]
pub fn SideBySide(Props { store, pair, names }: &Props) -> Html {
    let (choice, cursor) = (use_state(|| 0), use_state(|| None::<usize>));
    let sides = use_memo((store.workspace.clone(), *pair, *choice), |(workspace, pair, choice)| {
        lay_out(workspace, *pair, *choice)
    });
    let scroller = use_scroller(sides.paired.len(), ROW);
    let mover = scroller.clone();
    use_effect_with(Shared(sides.clone()), move |sides| mover.scroll(|_, _| sides.hot_loop as f64 - 3.0));
    let go = {
        let (sides, cursor, scroller) = (sides.clone(), cursor.clone(), scroller.clone());
        Callback::from(move |key: char| {
            let (from, starts) = (cursor.unwrap_or(sides.hot_loop.saturating_sub(1)), &sides.differences);
            let next = match key {
                'd' => starts.iter().find(|&&at| at > from).or(starts.first()),
                'D' => starts.iter().rfind(|&&at| at < from).or(starts.last()),
                _ => Some(&sides.hot_loop),
            };
            browser::element(".side-by-side").into_iter().for_each(|section| section.scroll_into_view());
            cursor.set(next.copied());
            next.into_iter().for_each(|&at| scroller.scroll(|_, _| at as f64 - 4.0));
        })
    };
    let by_key = go.clone();
    use_keys(move |key, _| {
        key.parse().ok().filter(|key| ['d', 'D', 'h'].contains(key)).map(|key| by_key.emit(key)).is_some()
    });
    if sides.paired.is_empty() {
        return html! {};
    }

    let column = |side: usize, range: &std::ops::Range<usize>| {
        let Some(board) = &sides.boards[side] else { return html! { <div class="column" /> } };
        let row = |at: usize| {
            let class = sides.paired[at].and_then(|pair| match pair.difference {
                Difference::Changed => Some("changed"),
                Difference::OneSided => pair.rows[side].map(|_| "extra"),
                Difference::Same | Difference::Unaligned => None,
            });
            html! { <RowView key={at} board={board.clone()} {at} look={Look { classes: classes!(class, (*cursor == Some(at)).then_some("lit")), ..Look::default() }} /> }
        };
        let (store, shown, place) = (store.clone(), board.clone(), pair[side]);
        let ondblclick = move |event: MouseEvent| {
            target_number(&event, "data-at")
                .and_then(|at| shown.instruction_at(at))
                .into_iter()
                .for_each(|row| store.dispatch(Action::Visit(place, row)))
        };
        html! { <div class="column code" role="listbox" aria-label={names[side].clone()} style={board.style.clone()} {ondblclick}><>{for range.clone().map(row)}</>{arrows(board, range, &|_| false)}</div> }
    };
    let state = match sides.paired.iter().flatten().next().map(|pair| pair.difference) {
        _ if sides.boards.iter().any(Option::is_none) => "only one side has this code".to_owned(),
        Some(Difference::Unaligned) => "different instruction sets, not aligned".to_owned(),
        _ if sides.differences.is_empty() => "no difference".to_owned(),
        _ => format!("{}: ≠ changed, + on one side only", counted(sides.differences.len(), "difference")),
    };
    let (choose, forget) = (choice.setter(), cursor.setter());
    let onchange = move |value: String| {
        choose.set(value.parse().unwrap_or(0));
        forget.set(None);
    };
    html! {
        <section class="side-by-side">
            <h2>{"Side by side"}<span>{state}</span></h2>
            <div class="buttons">
                <Select value={choice.to_string()} label="Code to show" {onchange}>{for sides.choices.iter().enumerate().map(|(at, caption)| html! { <option value={at.to_string()}>{caption}</option> })}</Select>
                <button disabled={sides.differences.is_empty()} onclick={go.reform(|_| 'D')}>{"Previous difference"}</button>
                <button disabled={sides.differences.is_empty()} onclick={go.reform(|_| 'd')}>{"Next difference"}</button>
            </div>
            <div class="scroller" ref={&scroller.node} onscroll={scroller.onscroll()} tabindex="0" role="group" aria-label="Both listings">
                {scroller.rows(|range| html! { <div class="two">{column(0, &range)}{column(1, &range)}</div> })}
            </div>
        </section>
    }
}
