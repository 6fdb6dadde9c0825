//! What the mouse does in a listing.

use super::ShownListing;
use crate::isa::{self, RegId, Token};
use crate::layout::Row;
use crate::model::{InstId, InstRef};
use crate::ui::browser::{number_under_pointer, target_number};
use crate::ui::state::{Action, Store};
use yew::prelude::*;

/// Returns the row on which the button went down.
pub fn press(event: &MouseEvent) -> Option<usize> {
    if event.button() != 0 {
        return None;
    }
    if event.shift_key() {
        // Shift extends the rows, and not the browser's selection of text.
        event.prevent_default();
    } else if event.detail() == 1 {
        // A drag that starts in selected text would carry that text off.
        forget_selected_text();
    }
    target_number(event, "data-at")
}

pub fn forget_selected_text() {
    if let Ok(Some(selection)) = gloo::utils::window().get_selection() {
        let _ = selection.remove_all_ranges();
    }
}

/// `pressed` is the row on which the button went down.
pub fn release(store: &Store, listing: &ShownListing, event: &MouseEvent, pressed: Option<usize>) {
    let compiled = listing.compiled();
    let row = number_under_pointer(event, "data-at");
    if let (Some(pressed), Some(row)) = (pressed, row)
        && pressed != row
    {
        if let Some(action) = select_rows(listing, pressed, row) {
            forget_selected_text();
            store.dispatch(action);
        }
        return;
    }
    if let Some(jump) = target_number(event, "data-follow") {
        return store.dispatch(Action::Follow(compiled.reference(InstId::new(jump))));
    }
    let Some(row) = row else { return };
    if !event.shift_key()
        && let Some(register) = register_under(listing, row, event)
    {
        store.dispatch(Action::Register(if store.register == Some(register) { None } else { Some(register) }));
    }
    if let Some(action) = click(store, listing, row, event.shift_key()) {
        store.dispatch(action);
    }
}

/// A drag can start and end on any kind of row.
fn select_rows(listing: &ShownListing, from: usize, to: usize) -> Option<Action> {
    let rows = listing.layout.rows.get(from.min(to)..=from.max(to))?;
    let first = listing.compiled().reference(*rows.iter().find_map(|row| row.insts().first())?);
    let last = listing.compiled().reference(*rows.iter().rev().find_map(|row| row.insts().last())?);
    Some(if from < to { Action::SelectRange(first, last) } else { Action::SelectRange(last, first) })
}

fn register_under(listing: &ShownListing, row: usize, event: &MouseEvent) -> Option<RegId> {
    let code = listing.compiled().body.code;
    let InstRef { inst, .. } = listing.inst_at(row)?;
    let tokens = isa::of(code.arch).tokens(code.operands(inst));
    match tokens.get(target_number(event, "data-register")?)? {
        (Token::Register(id), _) => Some(*id),
        _ => None,
    }
}

fn click(store: &Store, listing: &ShownListing, row: usize, extend: bool) -> Option<Action> {
    let compiled = listing.compiled();
    match listing.layout.rows.get(row)? {
        Row::Fold(insts) => Some(Action::Unfold(compiled.code.address(insts[0]))),
        &Row::Loop(id) => Some(Action::SelectLoop(compiled.id, id)),
        &Row::Note(index) => {
            let noted = store.insts_in(compiled.analysis, store.notes.get(index)?.rows?);
            Some(Action::SelectRange(compiled.reference(*noted.last()?), compiled.reference(*noted.first()?)))
        }
        _ => Some(Action::Select { inst: listing.inst_at(row)?, extend }),
    }
}
