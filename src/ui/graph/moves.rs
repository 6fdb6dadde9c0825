//! What the keys and clicks do in the graph.

use super::ShownGraph;
use crate::layout::graph::{Direction, NodeId};
use crate::model::InstId;
use crate::session::{Command, Tab};
use crate::ui::browser::target_number;
use crate::ui::code::{change_setting, hottest, show_in_raw_log, step_by_heat};
use crate::ui::state::{Action, Store};
use yew::prelude::*;

/// `None` for a command that means nothing here, or has nowhere to go.
pub fn action_for(store: &Store, shown: &ShownGraph, command: Command) -> Option<Action> {
    let compiled = shown.compiled();
    let node = shown.graph.node_of(compiled, store.cursor(compiled.analysis)?.inst)?;
    let towards = |direction| Some(select_node(shown, shown.graph.neighbour(node, direction)?));
    match command {
        Command::Down => towards(Direction::Down),
        Command::Up => towards(Direction::Up),
        Command::Left => towards(Direction::Left),
        Command::Right => towards(Direction::Right),
        Command::Hottest => hottest(store, compiled).map(|inst| Action::Select { inst, extend: false }),
        Command::ShowInRawLog => Some(show_in_raw_log(store, compiled, store.cursor(compiled.analysis)?.inst)),
        Command::Cooler => step_by_heat(store, compiled, 1),
        Command::Hotter => step_by_heat(store, compiled, -1),
        Command::Follow => Some(Action::Tab(Tab::Code)),
        _ => change_setting(store, compiled, command).map(Action::Set),
    }
}

/// Selects its hottest instruction, which also opens a fold.
fn select_node(shown: &ShownGraph, node: NodeId) -> Action {
    let compiled = shown.compiled();
    let insts = &shown.graph.boxes[node].insts;
    let hottest = compiled.heat.hottest(shown.gauge.event, insts.iter().copied());
    Action::Select { inst: compiled.reference(hottest.unwrap_or(insts[0])), extend: false }
}

/// A line selects its instruction, and the rest of a box the whole block.
pub fn click(shown: &ShownGraph, event: &MouseEvent) -> Option<Action> {
    let compiled = shown.compiled();
    if let Some(inst) = target_number(event, "data-inst") {
        return Some(Action::Select { inst: compiled.reference(InstId::new(inst)), extend: event.shift_key() });
    }
    let node = NodeId::new(target_number(event, "data-node")?);
    let block = shown.graph.boxes.get(node)?;
    if block.is_fold {
        return Some(select_node(shown, node));
    }
    Some(Action::SelectRange(compiled.reference(*block.insts.last()?), compiled.reference(block.insts[0])))
}
