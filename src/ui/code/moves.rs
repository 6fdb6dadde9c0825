//! What the keys do in the Code view. The graph shares some of them.

use super::ShownListing;
use crate::explain::Compiled;
use crate::isa::{self, RegId, Token};
use crate::layout::{Row, hot_lines};
use crate::model::{EventId, InstId, InstRef};
use crate::session::{Command, Place, Tab, View};
use crate::ui::browser;
use crate::ui::inspector::copy_selection;
use crate::ui::state::{Action, Message, Setting, Store};
use crate::words::code_view;
use web_sys::KeyboardEvent;

/// Returns whether the command means something here. `page` is how many instructions PageDown moves by.
pub fn carry_out(store: &Store, listing: &ShownListing, command: Command, event: &KeyboardEvent, page: usize) -> bool {
    let compiled = listing.compiled();
    let Some(cursor) = store.cursor(compiled.analysis) else { return false };
    // These keys also press buttons and scroll the panels.
    let is_shared = matches!(event.key().as_str(), "Enter" | "PageDown" | "PageUp" | "Home" | "End");
    if is_shared && browser::target(event, "button, a, summary, .sidebar, .beside").is_some() {
        return false;
    }
    let select =
        |inst: Option<InstId>| Some(Action::Select { inst: compiled.reference(inst?), extend: event.shift_key() });
    let action = match command {
        Command::Down => select(below(listing, cursor.inst, 1)),
        Command::Up => select(above(listing, cursor.inst, 1)),
        Command::PageDown => select(below(listing, cursor.inst, page)),
        Command::PageUp => select(above(listing, cursor.inst, page)),
        Command::Last => select(below(listing, cursor.inst, usize::MAX)),
        Command::First => select(above(listing, cursor.inst, usize::MAX)),
        Command::Hottest => hottest(store, compiled).map(|inst| Action::Visit(store.view.place, inst)),
        Command::Cooler => step_by_heat(store, compiled, 1),
        Command::Hotter => step_by_heat(store, compiled, -1),
        Command::Follow => Some(Action::Follow(cursor)),
        Command::SelectLoop => select_wider_loop(store, compiled, cursor.inst),
        Command::NextRegister => Some(Action::Register(next_register(compiled, cursor.inst, store.register))),
        Command::ShowInRawLog => Some(show_in_raw_log(store, compiled, cursor.inst)),
        Command::Copy => {
            copy_selection(store, compiled);
            None
        }
        _ => match change_setting(store, compiled, command) {
            Some(setting) => Some(Action::Set(setting)),
            None => return false,
        },
    };
    if let Some(action) = action {
        store.dispatch(action);
    }
    // The next Enter is for the listing, and not for the button that was clicked last.
    browser::focus(".listing");
    true
}

fn shown_inst(row: &Row) -> Option<InstId> {
    if let Row::Instruction(inst) = row { Some(*inst) } else { None }
}

fn below(listing: &ShownListing, from: InstId, distance: usize) -> Option<InstId> {
    let rows = &listing.layout.rows[listing.layout.row_of(from)? + 1..];
    rows.iter().filter_map(shown_inst).take(distance).last()
}

fn above(listing: &ShownListing, from: InstId, distance: usize) -> Option<InstId> {
    let rows = &listing.layout.rows[..listing.layout.row_of(from)?];
    rows.iter().rev().filter_map(shown_inst).take(distance).last()
}

/// Of the whole profile or, without heat, the main loop of the compilation on screen.
pub fn hottest(store: &Store, compiled: Compiled) -> Option<InstRef> {
    let hottest = hot_lines(&compiled.analysis.profile, store.view.event).first().copied();
    hottest.or_else(|| Some(compiled.reference(compiled.focus(EventId::FIRST)?)))
}

/// Moves through the sampled instructions of all methods. From one without samples, it goes to the hottest.
pub fn step_by_heat(store: &Store, compiled: Compiled, steps: isize) -> Option<Action> {
    let by_heat = hot_lines(&compiled.analysis.profile, store.view.event);
    let cursor = store.cursor(compiled.analysis);
    let rank =
        by_heat.iter().position(|&inst| Some(inst) == cursor).map_or(0, |rank| rank.saturating_add_signed(steps));
    Some(Action::Select { inst: *by_heat.get(rank)?, extend: false })
}

/// The loop around the cursor or, if a loop is selected, the one around that.
fn select_wider_loop(store: &Store, compiled: Compiled, cursor: InstId) -> Option<Action> {
    let wider = match store.selected_loop(compiled.analysis) {
        Some(selected) => selected.shape.parent,
        None => compiled.loop_of(cursor),
    };
    Some(Action::SelectLoop(compiled.id, wider?))
}

/// `None` after the instruction's last register.
fn next_register(compiled: Compiled, inst: InstId, lit: Option<RegId>) -> Option<RegId> {
    let mut registers = Vec::new();
    for (token, _) in isa::of(compiled.code.arch).tokens(compiled.code.operands(inst)) {
        if let Token::Register(id) = token {
            registers.push(id);
        }
    }
    registers.sort_unstable();
    registers.dedup();
    let next = registers.iter().position(|&id| Some(id) == lit).map_or(0, |index| index + 1);
    registers.get(next).copied()
}

/// The line is in the log itself, or in the saved log that filled it in.
pub fn show_in_raw_log(store: &Store, compiled: Compiled, inst: InstId) -> Action {
    let instruction = &compiled.code.instructions[inst];
    if let Some(offset) = instruction.offset {
        return Action::Line(store.document().text().line_of(offset as usize));
    }
    for &log in &compiled.analysis.profile.joined {
        let text = store.workspace.documents[log].text();
        if let Some(line) = crate::layout::line_of_address(text, instruction.address) {
            return Action::Open(View { tab: Tab::Raw, line: Some(line), ..store.view.of(Place::new(log, 0)) });
        }
    }
    Action::Say(Message::Done(code_view::NOT_IN_TEXT.to_owned()))
}

/// The setting that a command changes, if it is one of the switches.
pub fn change_setting(store: &Store, compiled: Compiled, command: Command) -> Option<Setting> {
    let view = &store.view;
    Some(match command {
        Command::ToggleFolds => Setting::Unfolded(!view.unfolded),
        Command::ToggleFrames => Setting::Frames(!view.frames),
        Command::ToggleSource => Setting::HideSource(!view.hide_source),
        Command::NextUnit => {
            let gauge = super::gauge(store, compiled);
            let units = gauge.units();
            Setting::Unit(units[(units.iter().position(|&unit| unit == gauge.unit)? + 1) % units.len()])
        }
        Command::NextEvent => {
            let events = compiled.heat.scale().events.len().max(1);
            Setting::Event(EventId::new((view.event.index() + 1) % events))
        }
        _ => return None,
    })
}
