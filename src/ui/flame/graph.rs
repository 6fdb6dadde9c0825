//! The flame graph itself, with its switches. A click zooms to a frame, and offers its code.

use super::painter::{Gains, LEVEL, Painter};
use crate::explain::Analysis;
use crate::explain::causes::SourceLine;
use crate::layout::{Flame, FlameGraph, FlameId, Rectangle, Shape};
use crate::model::Origin;
use crate::session::{Examined, Place, Unit};
use crate::ui::browser::{target, target_number};
use crate::ui::state::{Shared, Store};
use crate::ui::verdict::colours;
use crate::ui::widgets::{link, toggle};
use crate::words::code_view;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub place: Place,
    pub examined: Shared<Examined>,
    /// They colour the frames, in a comparison.
    #[prop_or_default]
    pub gains: Option<Shared<Gains>>,
}

#[function_component]
pub fn Graph(Props { store, place, examined, gains }: &Props) -> Html {
    let shape = use_state(Shape::default);
    let zoom = use_state(|| None::<FlameId>);
    let pointed = use_state_eq(|| None::<FlameId>);
    let by_kind = use_state(|| false);
    let query = use_state(String::new);
    let graph = use_memo((examined.clone(), *shape), |(examined, shape)| {
        examined.analysis.as_ref().map(|analysis| FlameGraph::new(analysis, *shape)).unwrap_or_default()
    });
    let Some(analysis) = &examined.analysis else { return html! {} };
    let [zoomed, pointed_at] = [*zoom, *pointed].map(|id| id.filter(|&id| graph.flames.get(id).is_some()));
    let rectangles: std::rc::Rc<[Rectangle]> = graph.rectangles(zoomed).into();
    let painter = Painter {
        analysis,
        graph: &graph,
        is_inverted: shape.is_inverted,
        colours: by_kind.then(|| colours(&analysis.ledger().lines())),
        gains: gains.as_deref(),
        query: query.to_lowercase(),
        timing: analysis.timing.filter(|_| store.view.unit == Unit::Time),
    };
    let reshape = |to: Shape| {
        let (shape, zoom) = (shape.setter(), zoom.setter());
        Some(Callback::from(move |_| {
            zoom.set(None);
            shape.set(to);
        }))
    };
    let recolour = {
        let by_kind = by_kind.clone();
        Callback::from(move |_| by_kind.set(!*by_kind))
    };
    let oninput = {
        let query = query.setter();
        move |event: InputEvent| query.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let onclick = {
        let (zoom, pointed, rectangles) = (zoom.setter(), pointed.setter(), rectangles.clone());
        move |event: MouseEvent| {
            pointed.set(None);
            zoom.set(flame_at(&event, &rectangles).filter(|&id| Some(id) != zoomed));
        }
    };
    let onmousemove = {
        let (pointed, rectangles) = (pointed.setter(), rectangles.clone());
        move |event: MouseEvent| pointed.set(flame_at(&event, &rectangles))
    };
    let onmouseleave = move |_| pointed.set(None);
    let Shape { is_inverted, is_folded } = *shape;
    html! {
        <>
            <div class="flame-tools">
                <div class="toggles">
                    {toggle("Your code", "Show only your frames, and the calls that leave them", is_folded, reshape(Shape { is_folded: !is_folded, ..*shape }))}
                    {toggle("Upside down", "Start from where the samples fell", is_inverted, reshape(Shape { is_inverted: !is_inverted, ..*shape }))}
                    if gains.is_none() && analysis.profile.origin != Origin::Stacks { {toggle("By kind", "Colour each frame as its largest line of the ledger", *by_kind, Some(recolour))} }
                </div>
                <input type="search" aria-label="Find a method in the graph" placeholder="Find a method" value={(*query).clone()} {oninput} />
                if !query.is_empty() { <span role="status">{painter.amount(graph.weight_where(|flame| painter.matches(flame)))}{" found"}</span> }
                <small>{if gains.is_some() { code_view::GAINS_KEY } else if *by_kind { code_view::KINDS_KEY } else { code_view::FLAME_KEY }}</small>
            </div>
            <div class="flame" {onclick} {onmousemove} {onmouseleave}>{painter.picture(&rectangles, [zoomed, pointed_at])}</div>
            <p class="zoomed">
                if let Some(id) = pointed_at.filter(|&id| Some(id) != zoomed) {
                    {painter.description(id)}
                } else if let Some(id) = zoomed {
                    {painter.description(id)}{" "}{code_link(store, *place, analysis, &graph.flames[id])}{" "}
                    {link("Zoom out", Callback::from(move |_| zoom.set(None)))}
                } else {
                    <span class="muted">{code_view::FLAME_HINT}</span>
                }
            </p>
        </>
    }
}

fn code_link(store: &Store, place: Place, analysis: &Analysis, flame: &Flame) -> Option<Html> {
    let method = &flame.frame.method;
    let text = match (analysis.own.file_of(method), analysis.profile.origin) {
        (Some(_), Origin::Stacks) => "Show its source",
        (Some(_), _) => "Show its source and assembly",
        (None, _) => "Show its assembly",
    };
    let line = flame.frame.line.filter(|_| analysis.profile.origin == Origin::Stacks);
    Some(link(text, super::show(store, place, analysis, &SourceLine { method: method.clone(), line })?))
}

/// A button stands for its frame, also when a key presses it. Any other frame is found by its place.
fn flame_at(event: &MouseEvent, rectangles: &[Rectangle]) -> Option<FlameId> {
    target_number(event, "data-flame").map(FlameId::new).or_else(|| {
        let bounds = target(event, ".flame")?.get_bounding_client_rect();
        let across = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        let depth = (f64::from(event.client_y()) - bounds.top()) as usize / LEVEL;
        let is_there = |own: &&Rectangle| own.depth == depth && (own.left..own.left + own.width).contains(&across);
        Some(rectangles.iter().find(is_there)?.id)
    })
}
