//! The scrolling listing of the Code view.

use super::heads::column_heads;
use super::minimap::minimap;
use super::{Look, ROW, RowView, ShownListing, arrows, moves, pointer};
use crate::layout::{Arrow, Folding, Row, RowOptions, listing_rows};
use crate::model::{CompilationId, EventId, InstId};
use crate::session::{Examined, Unit};
use crate::ui::browser::{self, target_number};
use crate::ui::hooks::{Scroller, use_commands, use_scroller, use_window_event};
use crate::ui::inspector::selection_text;
use crate::ui::state::{Action, Props, Shared, Store, on};
use std::ops::Range;
use web_sys::{ClipboardEvent, Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// PageDown keeps this many rows in view.
const PAGE_OVERLAP: usize = 4;
/// A loop's heading stands above its first instruction, but those of this many inner loops can be in between.
const DEEPEST_NEST: usize = 32;

/// What the pointer is over: a row, or the arrow of a jump.
#[derive(Clone, Copy, Default, PartialEq)]
struct Hover {
    row: Option<usize>,
    jump: Option<InstId>,
}

/// All that the rows depend on, but for the opened folds.
#[derive(PartialEq)]
struct Settings {
    examined: Shared<Examined>,
    compilation: CompilationId,
    event: EventId,
    unit: Unit,
    frames: bool,
    unfolded: bool,
    notes: Vec<(usize, InstId)>,
}

/// `None` when the view has moved to a place without code, and the listing is about to go.
#[hook]
fn use_listing(store: &Store) -> Option<Shared<ShownListing>> {
    let latest = use_mut_ref(|| None::<(Settings, Shared<ShownListing>)>);
    let examined = store.current();
    let analysis = examined.analysis.as_ref()?;
    let compiled = store.compiled(analysis)?;
    let view = &store.view;
    let notes = store.row_notes(analysis).filter_map(|(index, note)| {
        let noted = store.insts_in(analysis, note.rows?);
        Some((index, *noted.last()?))
    });
    let settings = Settings {
        examined: Shared(examined.clone()),
        compilation: compiled.id,
        event: view.event,
        unit: view.unit,
        frames: view.frames,
        unfolded: view.unfolded,
        notes: notes.collect(),
    };
    let mut latest = latest.borrow_mut();
    if let Some((known, listing)) = &*latest
        && *known == settings
        && !hides_opened(store, listing)
    {
        return Some(listing.clone());
    }
    let gauge = super::gauge(store, compiled);
    let folding = Folding { is_enabled: !view.unfolded, event: gauge.event, opened: &store.unfolded };
    let rows = listing_rows(compiled, &RowOptions { folding, shows_frames: view.frames, notes: &settings.notes });
    let listing = Shared::new(ShownListing::new(examined.clone(), compiled.id, rows, gauge, true));
    *latest = Some((settings, listing.clone()));
    Some(listing)
}

/// Selecting a row adds to the opened addresses, but changes the layout only if the row was folded away.
fn hides_opened(store: &Store, listing: &ShownListing) -> bool {
    let code = listing.compiled().body.code;
    listing.layout.rows.iter().any(|row| {
        let Row::Fold(insts) = row else { return false };
        store.unfolded.range(code.address(insts[0])..=code.address(insts[insts.len() - 1])).next().is_some()
    })
}

#[function_component]
pub fn Listing(Props { store }: &Props) -> Html {
    let listing = use_listing(store);
    html! { if let Some(listing) = listing { <Rows store={store.clone()} {listing} /> } }
}

#[derive(Properties, PartialEq)]
struct RowsProps {
    store: Store,
    listing: Shared<ShownListing>,
}

#[function_component]
fn Rows(RowsProps { store, listing }: &RowsProps) -> Html {
    let scroller = use_scroller(listing.layout.rows.len(), ROW);
    let hover = use_state_eq(Hover::default);
    let pressed = use_mut_ref(|| None::<usize>);
    let cursor = store.cursor(listing.compiled().analysis).map(|cursor| cursor.inst);
    use_reveal(store, listing, &scroller, cursor);
    use_keyboard(store, listing, &scroller);

    let onmouseover = {
        let hover = hover.setter();
        move |event: MouseEvent| {
            let jump = target_number(&event, "data-follow").map(InstId::new);
            hover.set(Hover { row: target_number(&event, "data-at"), jump });
        }
    };
    let onmouseleave = {
        let hover = hover.setter();
        move |_| hover.set(Hover::default())
    };
    let onmousedown = {
        let pressed = pressed.clone();
        move |event: MouseEvent| *pressed.borrow_mut() = pointer::press(&event)
    };
    let onmouseup = {
        let (store, listing) = (store.clone(), listing.clone());
        move |event: MouseEvent| {
            if event.button() == 0 {
                pointer::release(&store, &listing, &event, pressed.take());
            }
        }
    };
    let cursor_row = cursor.and_then(|inst| listing.layout.row_of(inst));
    let in_view = scroller.top_row() - 1.0..scroller.top_row() + scroller.window.visible_rows();
    let is_cursor_drawn = cursor_row.is_some_and(|row| in_view.contains(&(row as f64)));
    html! {
        <div class="code" style={listing.style.clone()}>
            {column_heads(store, listing)}
            <div class="with-map">
                <div class="scroller listing" ref={&scroller.node} tabindex="0" role="listbox" aria-label="Instructions"
                    aria-multiselectable="true" aria-activedescendant={is_cursor_drawn.then_some("cursor")}
                    onscroll={scroller.onscroll()} {onmouseover} {onmouseleave} {onmousedown} {onmouseup}>
                    {scroller.rows(|range| draw(store, listing, range, *hover, cursor_row))}
                </div>
                {pinned_heading(store, listing, &scroller, cursor).unwrap_or_default()}
                {minimap(&scroller, listing)}
            </div>
        </div>
    }
}

#[hook]
fn use_keyboard(store: &Store, listing: &Shared<ShownListing>, scroller: &Scroller) {
    let page = (scroller.window.visible_rows() as usize).saturating_sub(PAGE_OVERLAP).max(1);
    {
        let (state, listing) = (store.clone(), listing.clone());
        use_commands(store, move |command, event| moves::carry_out(&state, &listing, command, event, page));
    }
    // The browser would copy only the rows that are drawn.
    let (store, listing) = (store.clone(), listing.clone());
    use_window_event("copy", move |event: &ClipboardEvent| {
        let compiled = listing.compiled();
        let has_text = gloo::utils::window().get_selection().ok().flatten().is_some_and(|text| !text.is_collapsed());
        if !has_text
            && !event.default_prevented()
            && !browser::is_typing(event)
            && store.selected(compiled.analysis).len() > 1
            && let Some(clipboard) = event.clipboard_data()
            && clipboard.set_data("text/plain", &selection_text(&store, compiled)).is_ok()
        {
            event.prevent_default();
        }
    });
}

fn draw(
    store: &Store,
    listing: &Shared<ShownListing>,
    range: Range<usize>,
    hover: Hover,
    cursor_row: Option<usize>,
) -> Html {
    let compiled = listing.compiled();
    let is_lit = |arrow: &Arrow| match hover.jump {
        Some(jump) => arrow.jump == jump,
        None => {
            let is_hovered = hover.row == Some(arrow.from) || hover.row == Some(arrow.to);
            is_hovered || (cursor_row == Some(arrow.from) && arrow.lane.is_none())
        }
    };
    let ends = listing.layout.arrows.iter().filter(|arrow| is_lit(arrow)).flat_map(|arrow| [arrow.from, arrow.to]);
    let lit_rows: Vec<usize> = ends.filter(|row| range.contains(row)).collect();
    let selected = store.selected(compiled.analysis);
    let draw_row = |row: usize| {
        let content = &listing.layout.rows[row];
        let insts = content.insts();
        let is_marked = insts.iter().any(|&inst| store.marked.binary_search(&compiled.reference(inst)).is_ok());
        let note = if let Row::Note(index) = content { store.notes.get(*index) } else { None };
        let look = Look {
            is_cursor: Some(row) == cursor_row,
            is_selected: insts.iter().any(|inst| selected.binary_search(inst).is_ok()),
            register: store.register,
            classes: classes!(lit_rows.contains(&row).then_some("lit"), is_marked.then_some("marked")),
            note: note.map(|note| AttrValue::from(note.text.clone())),
        };
        html! { <RowView key={row} listing={listing.clone()} {row} {look} /> }
    };
    html! { <><>{for range.clone().map(draw_row)}</>{arrows(listing, &range, &is_lit)}</> }
}

/// The heading of the selected line's loop, while the top of the view is in that loop.
fn pinned_heading(
    store: &Store,
    listing: &Shared<ShownListing>,
    scroller: &Scroller,
    cursor: Option<InstId>,
) -> Option<Html> {
    let compiled = listing.compiled();
    let id = compiled.loop_of(cursor?)?;
    let rows = loop_rows(listing, cursor?)?;
    let row =
        (rows.start.saturating_sub(DEEPEST_NEST)..rows.start).find(|&row| listing.layout.rows[row] == Row::Loop(id))?;
    let top = scroller.top_row();
    if top <= row as f64 || top >= (rows.end - 1) as f64 {
        return None;
    }
    let compilation = compiled.id;
    Some(html! {
        <div class="pinned" aria-hidden="true" onclick={on(store, move || Action::SelectLoop(compilation, id))}>
            <RowView listing={listing.clone()} {row} look={Look::default()} />
        </div>
    })
}

/// From the first to the last instruction of the loop around one.
fn loop_rows(listing: &ShownListing, inst: InstId) -> Option<Range<usize>> {
    let insts = &listing.compiled().loop_around(inst)?.shape.insts;
    Some(listing.layout.row_of(*insts.first()?)?..listing.layout.row_of(*insts.last()?)? + 1)
}

#[hook]
fn use_reveal(store: &Store, listing: &Shared<ShownListing>, scroller: &Scroller, cursor: Option<InstId>) {
    let (listing, scroller) = (listing.clone(), scroller.clone());
    use_effect_with(store.reveal, move |reveal| {
        let Some(cursor) = cursor else { return };
        let Some(row) = listing.layout.row_of(cursor) else { return };
        if reveal.centre {
            scroller.scroll(|_, visible| top_row_around(row, loop_rows(&listing, cursor), visible));
        } else {
            scroller.scroll(|top, visible| top.min(row as f64 - 1.0).max(row as f64 + 1.0 - visible));
        }
        if let Some(element) = scroller.node.cast::<Element>() {
            scroll_page_to(&element, reveal.is_visit);
        }
    });
}

/// On a phone the page scrolls as a whole. A view that has just opened stays on its verdict, above the code.
pub fn scroll_page_to(element: &Element, is_asked_for: bool) {
    if is_asked_for || element.get_bounding_client_rect().top() < 0.0 {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// Shows all of the row's loop with its headings, or else its start, or else has the row in the middle.
fn top_row_around(row: usize, loop_rows: Option<Range<usize>>, visible: f64) -> f64 {
    const HEADINGS: f64 = 2.0;
    const MARGIN: f64 = 3.0;
    let middle = (row as f64 - visible / 2.0).floor();
    let Some(rows) = loop_rows else { return middle };
    let first = rows.start as f64 - HEADINGS;
    let spare = visible - (rows.end as f64 - first);
    if spare >= 0.0 {
        (first - (spare / 2.0).min(MARGIN)).floor()
    } else if row as f64 - first < visible - MARGIN {
        first
    } else {
        middle
    }
}
