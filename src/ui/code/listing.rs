//! The scrolling listing of the Code view.

use super::toolbar::set_event;
use super::{Board, Look, ROW, RowView, arrows, minimap, moves};
use crate::layout::{Arrow, Folding, Heat, Row, listing_rows};
use crate::legacy::analysis::Study;
use crate::ui::browser::{target, target_number};
use crate::ui::hooks::{Scroller, use_keys, use_scroller};
use crate::ui::state::{Action, Props, Shared, Store, on};
use crate::ui::widgets::toggle;
use yew::prelude::*;

/// What the pointer is over: a row of the sheet, or the arrow of a jump.
#[derive(Clone, Copy, Default, PartialEq)]
struct Hover {
    at: Option<usize>,
    jump: Option<usize>,
}

#[hook]
fn use_board(store: &Store) -> Shared<Board> {
    let (opened, view) = (store.current(), &store.view);
    let study = opened.study.as_ref().expect("the Code view has checked");
    let notes: Vec<(usize, u64)> =
        store.row_notes(study).filter_map(|(index, note)| Some((index, *note.rows?.range().end()))).collect();
    let settings =
        (Shared(opened.clone()), view.place.listing, view.event, view.unit, view.frames, view.unfolded, notes.clone());
    let latest = use_mut_ref(|| None::<(_, Shared<Board>)>);
    let mut latest = latest.borrow_mut();
    // Selecting a row adds to the opened addresses, but changes the layout only if the row was folded away.
    let hides_opened = |board: &Board| {
        let folds = board.sheet.rows.iter().filter_map(|row| if let Row::Fold(rows) = row { Some(rows) } else { None });
        let mut ranges =
            folds.map(|rows| study.profile.code[rows[0]].address..=study.profile.code[rows[rows.len() - 1]].address);
        ranges.any(|range| store.opened.range(range).next().is_some())
    };
    if let Some((_, board)) = latest.as_ref().filter(|(known, board)| *known == settings && !hides_opened(board)) {
        return board.clone();
    }
    let folding = Folding {
        enabled: !view.unfolded,
        frames: view.frames,
        event: view.event,
        opened: &store.opened,
        notes: &notes,
    };
    let heat = Heat::new(study, view.place.listing.unwrap_or(0), view.event, view.unit);
    let board =
        Shared::new(Board::new(opened.clone(), listing_rows(study, store.listing(study), &folding), heat, true));
    *latest = Some((settings, board.clone()));
    board
}

#[function_component]
pub fn Listing(Props { store }: &Props) -> Html {
    let board = use_board(store);
    let (study, sheet) = (board.study(), &board.sheet);
    let scroller = use_scroller(sheet.rows.len(), ROW);
    let (hover, pressed) = (use_state_eq(Hover::default), use_mut_ref(|| None::<usize>));
    let cursor = store.cursor(study);
    {
        let (scroller, board) = (scroller.clone(), board.clone());
        use_effect_with(store.reveal, move |reveal| {
            cursor.into_iter().for_each(|cursor| bring_into_view(&scroller, &board, cursor, reveal.centre))
        });
    }
    {
        let (store, board, page) = (store.clone(), board.clone(), scroller.window.visible_rows() as usize);
        use_keys(move |key, event| moves::press(&store, &board, key, event, page.saturating_sub(4).max(1)));
    }

    let cursor_at = cursor.and_then(|row| sheet.place_of(row));
    let is_lit = |arrow: &Arrow| match hover.jump {
        Some(jump) => arrow.jump == jump,
        None => {
            [Some(arrow.from), Some(arrow.to)].contains(&hover.at)
                || (Some(arrow.from) == cursor_at && arrow.lane.is_none())
        }
    };
    let selected = store.selected(study);
    let rows = |range: std::ops::Range<usize>| {
        let lit: Vec<usize> = sheet
            .arrows
            .iter()
            .filter(|arrow| is_lit(arrow))
            .flat_map(|arrow| [arrow.from, arrow.to])
            .filter(|at| range.contains(at))
            .collect();
        let row = |at: usize| {
            let (held, note) = match &sheet.rows[at] {
                Row::Instruction(row) => (Some(row), None),
                Row::Fold(rows) => (rows.first(), None),
                Row::Note(index) => (None, store.notes.get(*index).map(|note| AttrValue::from(note.text.clone()))),
                _ => (None, None),
            };
            let is_in = |rows: &[usize]| held.is_some_and(|row| rows.binary_search(row).is_ok());
            let classes = classes!(lit.contains(&at).then_some("lit"), is_in(&store.marked).then_some("marked"));
            let look = Look {
                is_cursor: Some(at) == cursor_at,
                is_selected: is_in(selected),
                register: store.register,
                classes,
                note,
            };
            html! { <RowView key={at} board={board.clone()} {at} {look} /> }
        };
        html! { <><>{for range.clone().map(row)}</>{arrows(&board, &range, &is_lit)}</> }
    };

    let (over, out) = (hover.setter(), hover.setter());
    let onmouseover = move |event: MouseEvent| {
        over.set(Hover { at: target_number(&event, "data-at"), jump: target_number(&event, "data-follow") })
    };
    let onmousedown = {
        let pressed = pressed.clone();
        move |event: MouseEvent| {
            // Shift extends the rows, and not the browser's selection of text.
            if event.shift_key() {
                event.prevent_default();
            }
            *pressed.borrow_mut() = target_number(&event, "data-at");
        }
    };
    let onmouseup = {
        let (store, board) = (store.clone(), board.clone());
        move |event: MouseEvent| {
            if event.button() == 0 {
                click(&store, &board, &event, pressed.take());
            }
        }
    };
    let is_drawn =
        cursor_at.is_some_and(|at| (-1.0..scroller.window.visible_rows()).contains(&(at as f64 - scroller.top_row())));
    html! {
        <div class="code" style={board.style.clone()}>
            {column_heads(store, &board)}
            <div class="with-map">
                <div class="scroller listing" ref={&scroller.node} onscroll={scroller.onscroll()} tabindex="0" role="listbox" aria-label="Instructions" aria-multiselectable="true"
                    aria-activedescendant={is_drawn.then_some("cursor")} {onmouseover} {onmousedown} {onmouseup} onmouseleave={move |_| out.set(Hover::default())}>
                    {scroller.rows(rows)}
                </div>
                {pinned_heading(&scroller, &board, cursor).unwrap_or_default()}
                {map(&scroller, &board)}
            </div>
        </div>
    }
}

/// The heading of the selected line's loop, while the top of the view is in that loop.
fn pinned_heading(scroller: &Scroller, board: &Shared<Board>, cursor: Option<usize>) -> Option<Html> {
    let (study, sheet, top) = (board.study(), &board.sheet, scroller.top_row());
    let index = study.loop_at[cursor?]? as usize;
    let (first, last) =
        (sheet.place_of(study.loops[index].rows[0])?, sheet.place_of(*study.loops[index].rows.last()?)?);
    let at = (first.saturating_sub(32)..first)
        .find(|&at| sheet.rows[at] == Row::Loop(index))
        .filter(|&at| (at as f64) < top && top < last as f64)?;
    Some(
        html! { <div class="pinned" aria-hidden="true"><RowView board={board.clone()} {at} look={Look::default()} /></div> },
    )
}

fn bring_into_view(scroller: &Scroller, board: &Board, cursor: usize, centre: bool) {
    let place = |row: usize| board.sheet.place_of(row).map(|at| at as f64);
    let Some(at) = place(cursor) else { return };
    // With its heading.
    let around = board
        .study()
        .loop_of(cursor)
        .and_then(|found| Some((place(found.rows[0])? - 2.0, place(found.rows[found.rows.len() - 1])? + 1.0)));
    scroller.scroll(|top, visible| match around {
        _ if !centre => top.min(at - 1.0).max(at + 1.0 - visible),
        Some((first, last)) if last - first <= visible => (first - ((visible - (last - first)) / 2.0).min(3.0)).floor(),
        Some((first, _)) if at - first < visible - 3.0 => first,
        _ => (at - visible / 2.0).floor(),
    });
}

/// `from` is the row on which the button went down.
fn click(store: &Store, board: &Board, event: &MouseEvent, from: Option<usize>) {
    let (study, at) = (board.study(), target_number(event, "data-at"));
    let row = at.and_then(|at| board.instruction_at(at));
    let dragged = from.filter(|&from| Some(from) != at).and_then(|from| board.instruction_at(from));
    if let Some((anchor, cursor)) = dragged.zip(row) {
        return store.dispatch(Action::SelectRange(anchor, cursor));
    } else if let Some(jump) = target_number(event, "data-follow") {
        return store.dispatch(Action::Follow(jump));
    } else if let Some(id) = target_number(event, "data-register").filter(|_| !event.shift_key()) {
        store.dispatch(Action::Register(Some(id as u8).filter(|&id| store.register != Some(id))));
    }
    let range = |rows: &[usize]| Some(Action::SelectRange(*rows.last()?, *rows.first()?));
    let action = match at.map(|at| &board.sheet.rows[at]) {
        Some(Row::Fold(rows)) => Some(Action::Unfold(study.profile.code[rows[0]].address)),
        Some(Row::Loop(index)) => range(&study.loops[*index].rows),
        Some(Row::Note(index)) => store.notes[*index].rows.and_then(|rows| range(store.rows_in(study, rows))),
        _ => row.map(|row| Action::Select { row, extend: event.shift_key() }),
    };
    action.into_iter().for_each(|action| store.dispatch(action));
}

/// The events' names, which choose the one that drives the heat, and the method's name.
fn column_heads(store: &Store, board: &Board) -> Html {
    let study: &Study = board.study();
    let profile = &study.profile;
    let owner = store.view.place.listing.map(|listing| profile.owner(listing));
    let event = |&event: &usize| {
        let name = profile.event_name(event);
        toggle(
            &name,
            &format!("Show the heat of {name}"),
            event == board.heat.event,
            Some(on(store, move || Action::Adjust(set_event, event))),
        )
    };
    html! {
        <div class="heads">
            <span class="events">if board.events.len() > 1 { {for board.events.iter().map(event)} } else if profile.events.first().is_some_and(|event| event.name.is_some()) { <span>{profile.event_name(0)}</span> }</span>
            if let Some(owner) = owner.filter(|owner| !owner.name.is_empty()) { <span class="method" title={owner.name.clone()}>{owner.short_name()}{" "}<small>{owner.compilation()}</small></span> }
            if !profile.scopes.is_empty() { <span class="source" title="Each instruction counts for the next scope comment, which C2 can misplace">{"source (approximate)"}</span> }
        </div>
    }
}

fn map(scroller: &Scroller, board: &Shared<Board>) -> Html {
    let rows = board.sheet.rows.len().max(1) as f64;
    let mover = scroller.clone();
    let go = Callback::from(move |event: MouseEvent| {
        if let Some(area) =
            target(&event, ".minimap").map(|map| map.get_bounding_client_rect()).filter(|_| event.buttons() == 1)
        {
            event.prevent_default();
            mover.centre((rows * (f64::from(event.client_y()) - area.top()) / area.height()) as usize);
        }
    });
    let window = format!(
        "top:{:.2}%;height:{:.2}%",
        100.0 * scroller.top_row() / rows,
        (100.0 * scroller.window.visible_rows() / rows).min(100.0)
    );
    html! {
        <div class="minimap" aria-hidden="true" title="Heat of the whole listing" style={format!("max-height:{}px", rows * ROW)} onmousedown={&go} onmousemove={go.clone()}>
            <minimap::Bands board={board.clone()} /><b style={window} />
        </div>
    }
}
