//! What the keys do in the Code view.

use super::Board;
use super::toolbar::{UNITS, flip_folds, flip_frames, set_event, set_unit};
use crate::layout::Row;
use crate::legacy::isa::{self, Token};
use crate::ui::browser::{self, history};
use crate::ui::share::{copy_text, shared_rows};
use crate::ui::state::{Action, Store};
use web_sys::KeyboardEvent;

/// Returns whether the key means something here.
pub fn press(store: &Store, board: &Board, key: &str, event: &KeyboardEvent, page: usize) -> bool {
    let (study, view) = (board.study(), &store.view);
    let profile = &study.profile;
    let Some(cursor) = store.cursor(study) else { return false };
    // These keys also press buttons and scroll the panels.
    let is_elsewhere = browser::target(event, "button, a, summary, .sidebar, .inspector").is_some();
    let step = |forward: bool, distance: usize| {
        let at = board.sheet.place_of(cursor)?;
        let row = |row: &Row| if let Row::Instruction(row) = row { Some(*row) } else { None };
        let rows = &board.sheet.rows;
        let row = if forward {
            rows[at..].iter().filter_map(row).take(distance.saturating_add(1)).last()
        } else {
            rows[..=at].iter().rev().filter_map(row).take(distance.saturating_add(1)).last()
        };
        Some(Action::Select { row: row?, extend: event.shift_key() })
    };
    let by_heat = |offset: isize| {
        let mut rows: Vec<usize> =
            store.listing(study).iter().copied().filter(|&row| profile.count(row, view.event) > 0.0).collect();
        rows.sort_by(|&a, &b| profile.count(b, view.event).total_cmp(&profile.count(a, view.event)));
        let next = rows.iter().position(|&row| row == cursor).map_or(0, |at| at.saturating_add_signed(offset));
        Some(Action::Select { row: *rows.get(next)?, extend: false })
    };
    let action = match key {
        "j" | "J" | "ArrowDown" => step(true, 1),
        "k" | "K" | "ArrowUp" => step(false, 1),
        "Enter" | "PageDown" | "PageUp" | "Home" | "End" if is_elsewhere => return false,
        "PageDown" | "PageUp" => step(key == "PageDown", page),
        "End" | "Home" => step(key == "End", usize::MAX),
        "h" => profile
            .hottest(store.listing(study), view.event)
            .or_else(|| study.focus(store.listing(study), 0))
            .map(|row| Action::Visit(view.place, row)),
        "n" => by_heat(1),
        "N" | "p" => by_heat(-1),
        "Enter" | "ArrowRight" => Some(Action::Follow(cursor)),
        "ArrowLeft" => {
            history::back();
            None
        }
        "l" => {
            let mut around =
                std::iter::successors(study.loop_of(cursor), |found| found.parent.map(|parent| &study.loops[parent]));
            let wider =
                around.find(|found| found.rows[found.rows.len() - 1] - found.rows[0] + 1 > store.selected(study).len());
            wider.map(|found| Action::SelectRange(found.rows[found.rows.len() - 1], found.rows[0]))
        }
        "r" => {
            let mut ids: Vec<u8> = isa::tokens(profile.arch, profile.operands(cursor))
                .filter_map(|(token, _)| if let Token::Register(id) = token { Some(id) } else { None })
                .collect();
            ids.sort();
            ids.dedup();
            let next = ids.iter().position(|&id| Some(id) == store.register).map_or(0, |at| at + 1);
            Some(Action::Register(ids.get(next).copied()))
        }
        "c" => {
            copy_text(store, study, &shared_rows(store, study));
            None
        }
        "o" => {
            profile.code[cursor].offset_in_log().map(|offset| Action::Line(store.document().log.text.line_of(offset)))
        }
        "z" => Some(Action::Adjust(flip_folds, 0)),
        "f" => Some(Action::Adjust(flip_frames, 0)),
        "u" => Some(Action::Adjust(
            set_unit,
            (board.heat.unit as usize + 1) % (UNITS.len() - usize::from(study.timing_for(view.event).is_none())),
        )),
        "e" => Some(Action::Adjust(set_event, (view.event + 1) % profile.events.len().max(1))),
        _ => return false,
    };
    action.into_iter().for_each(|action| store.dispatch(action));
    // The next Enter is for the listing, and not for the button that was clicked last.
    browser::focus(".listing");
    true
}
