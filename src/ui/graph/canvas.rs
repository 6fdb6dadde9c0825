//! The part of the Graph view that pans and zooms.

use super::drawing::{Drawing, placed};
use super::viewport::{Viewport, use_viewport};
use super::{ShownGraph, moves, save};
use crate::export::printable;
use crate::layout::graph::{HEADING, LINE, Point, Rect};
use crate::model::{InstId, LoopId};
use crate::session::{Command, Tab};
use crate::ui::browser;
use crate::ui::code::scroll_page_to;
use crate::ui::hooks::{use_commands, use_window_event};
use crate::ui::state::{Action, Shared, Store};
use crate::words::code_view;
use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, WheelEvent};
use yew::prelude::*;

const ZOOM_STEP: f64 = 1.25;
/// So many pixels of a wheel's travel double or halve the size.
const WHEEL_TO_DOUBLE: f64 = 300.0;
/// A press that moves less than this many pixels is a click.
const LEAST_DRAG: i32 = 4;

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub store: Store,
    pub shown: Shared<ShownGraph>,
    pub choose_loop: Callback<Option<LoopId>>,
}

#[function_component]
pub(super) fn Canvas(props: &Props) -> Html {
    let Props { store, shown, .. } = props;
    let viewport = use_viewport();
    let compiled = shown.compiled();
    let cursor = store.cursor(compiled.analysis).map(|cursor| cursor.inst);
    let node = cursor.and_then(|inst| shown.graph.node_of(compiled, inst));
    {
        let viewport = viewport.clone();
        let rect = node.map(|node| shown.graph.arrangement.rects[node]);
        let reveal = store.reveal;
        let last_shown = use_mut_ref(|| None);
        use_effect_with((reveal, shown.clone()), move |(_, shown)| {
            let is_new = last_shown.replace(Some(shown.clone())).as_ref() != Some(shown);
            if let (Some(rect), Some((scroller, _))) = (rect, viewport.elements()) {
                viewport.reveal(rect, reveal.centre || is_new);
                scroll_page_to(&scroller, reveal.is_visit);
            }
            viewport.update_area();
        });
    }
    let onscroll = {
        let viewport = viewport.clone();
        move |_| viewport.update_area()
    };
    use_window_event("resize", {
        let viewport = viewport.clone();
        move |_: &Event| viewport.update_area()
    });
    use_keyboard(props, &viewport);
    use_wheel(&viewport);
    let (onmousedown, onclick) = use_panning(props, &viewport);
    let ondblclick = {
        let store = store.clone();
        move |event: MouseEvent| {
            if browser::target(&event, ".block").is_some() {
                store.dispatch(Action::Tab(Tab::Code));
            }
        }
    };
    let arrangement = &shown.graph.arrangement;
    let size = format!("--width:{}px;--height:{}px", arrangement.width.ceil(), arrangement.height.ceil());
    let announcement = node.map(|node| {
        let block = &shown.graph.boxes[node];
        printable(&format!("Block {} {}", block.title, block.heat.as_deref().unwrap_or("")))
    });
    html! {
        <div class="graph-view">
            {bar(props, &viewport)}
            <div class="graph" ref={&viewport.scroller} tabindex="0" role="group" aria-label="Control-flow graph"
                {onmousedown} {onclick} {ondblclick} {onscroll}>
                <div class="picture" ref={&viewport.picture} style={size} aria-hidden="true">
                    <Drawing shown={shown.clone()} area={*viewport.area} />
                    {highlights(store, shown, cursor)}
                </div>
            </div>
            <p class="announcement" role="status">{announcement}</p>
        </div>
    }
}

fn bar(props: &Props, viewport: &Viewport) -> Html {
    let button = |text: &str, label: &'static str, act: fn(&Viewport)| {
        let viewport = viewport.clone();
        html! { <button title={label} aria-label={label} onclick={move |_| act(&viewport)}>{text}</button> }
    };
    let save = {
        let (store, shown) = (props.store.clone(), props.shown.clone());
        move |_| save(&store, &shown)
    };
    let compiled = props.shown.compiled();
    let owner = compiled.owner();
    let has_hot_path = (0..props.shown.graph.edges.len()).any(|edge| props.shown.graph.is_hot(edge));
    html! {
        <div class="graph-bar">
            <span>
                if !owner.name.is_empty() { {printable(&owner.short_name())}{" "} }
                <small>{printable(&owner.compilation())}</small>
                if has_hot_path { <small>{code_view::GRAPH_LEGEND}</small> }
                if props.shown.graph.edge_labels.iter().any(Option::is_some) { <small>{code_view::EDGE_COUNTS}</small> }
            </span>
            <div class="exports">
                {button("−", "Zoom out", |viewport| viewport.zoom_by(1.0 / ZOOM_STEP, None))}
                {button("+", "Zoom in", |viewport| viewport.zoom_by(ZOOM_STEP, None))}
                {button("Fit", "Fit the graph", Viewport::fit)}
                <button title="Save the graph as a picture" onclick={save}>{"SVG"}</button>
            </div>
        </div>
    }
}

/// Frames over the picture, which itself never changes with the selection.
fn highlights(store: &Store, shown: &ShownGraph, cursor: Option<InstId>) -> Html {
    let compiled = shown.compiled();
    let graph = &shown.graph;
    let selected = store.selected(compiled.analysis);
    let frame = |class: Classes, rect: Rect| html! { <i {class} style={placed(rect)} /> };
    let mut frames = Vec::new();
    for (node, block) in graph.boxes.iter_enumerated() {
        let rect = graph.arrangement.rects[node];
        let is_selected = block.insts.iter().any(|inst| selected.binary_search(inst).is_ok());
        let is_marked = block.insts.iter().any(|&inst| store.marked.binary_search(&compiled.reference(inst)).is_ok());
        if is_selected || is_marked {
            frames.push(frame(classes!(is_selected.then_some("selected"), is_marked.then_some("marked")), rect));
        }
        if let Some(line) = cursor.and_then(|inst| block.line_of(inst)) {
            frames.push(frame(
                classes!("line"),
                Rect { top: rect.top + HEADING + line as f64 * LINE, height: LINE, ..rect },
            ));
        }
    }
    frames.into_iter().collect()
}

#[hook]
fn use_keyboard(props: &Props, viewport: &Viewport) {
    let (store, shown, viewport) = (props.store.clone(), props.shown.clone(), viewport.clone());
    let choose_loop = props.choose_loop.clone();
    use_commands(&props.store, move |command, event| {
        let compiled = shown.compiled();
        match command {
            Command::ZoomIn => viewport.zoom_by(ZOOM_STEP, None),
            Command::ZoomOut => viewport.zoom_by(1.0 / ZOOM_STEP, None),
            Command::ZoomToFit => viewport.fit(),
            Command::Copy => crate::ui::inspector::copy_selection(&store, compiled),
            Command::SelectLoop => choose_loop.emit(match shown.subject.only {
                Some(only) => compiled.loops[only].parent,
                None => store.cursor(compiled.analysis).and_then(|cursor| compiled.loop_of(cursor.inst)),
            }),
            Command::Follow if browser::target(event, "button, a, summary").is_some() => return false,
            _ => match moves::action_for(&store, &shown, command) {
                Some(action) => store.dispatch(action),
                None => return false,
            },
        }
        browser::focus(".graph");
        true
    });
}

/// A pinch arrives as a wheel with Ctrl. Yew's own listeners are passive, and could not keep the page from zooming.
#[hook]
fn use_wheel(viewport: &Viewport) {
    let viewport = viewport.clone();
    use_effect_with((), move |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = viewport.scroller.get().map(|scroller| {
            EventListener::new_with_options(&scroller, "wheel", options, move |event| {
                let wheel: &WheelEvent = event.unchecked_ref();
                if wheel.ctrl_key() || wheel.meta_key() {
                    wheel.prevent_default();
                    let pointer = Point { x: wheel.client_x().into(), y: wheel.client_y().into() };
                    viewport.zoom_by((-wheel.delta_y() / WHEEL_TO_DOUBLE).exp2(), Some(pointer));
                }
            })
        });
        move || drop(listener)
    });
}

#[derive(Default)]
struct Drag {
    /// Where the pointer was last, while the button is down.
    pointer: Option<(i32, i32)>,
    has_panned: bool,
}

/// Returns the handlers for a press and for a click.
#[hook]
fn use_panning(props: &Props, viewport: &Viewport) -> (Callback<MouseEvent>, Callback<MouseEvent>) {
    let drag = use_mut_ref(Drag::default);
    {
        let (drag, scroller) = (drag.clone(), viewport.scroller.clone());
        use_window_event("mousemove", move |event: &MouseEvent| {
            let mut drag = drag.borrow_mut();
            let (Some((x, y)), Some(scroller)) = (drag.pointer, scroller.cast::<Element>()) else { return };
            let (across, down) = (x - event.client_x(), y - event.client_y());
            if event.buttons() == 0 {
                drag.pointer = None;
            } else if drag.has_panned || across.abs() + down.abs() >= LEAST_DRAG {
                scroller.scroll_by_with_x_and_y(across.into(), down.into());
                *drag = Drag { pointer: Some((event.client_x(), event.client_y())), has_panned: true };
            }
        });
    }
    let press = {
        let drag = drag.clone();
        // A press beside the picture can be on a scroll bar.
        move |event: MouseEvent| {
            let is_on_picture = event.button() == 0 && browser::target(&event, ".picture").is_some();
            let pointer = if is_on_picture { Some((event.client_x(), event.client_y())) } else { None };
            *drag.borrow_mut() = Drag { pointer, has_panned: false };
        }
    };
    let (store, shown) = (props.store.clone(), props.shown.clone());
    let click = move |event: MouseEvent| {
        if !drag.take().has_panned
            && let Some(action) = moves::click(&shown, &event)
        {
            store.dispatch(action);
        }
    };
    (press.into(), click.into())
}
