//! The edges and boxes of a graph. Only those near the view are drawn: a browser needs a millisecond to build a box.
//!
//! The pictures come from the export, which escapes all text from the log.

use super::ShownGraph;
use crate::export::{box_picture, edges_picture};
use crate::layout::graph::{NodeId, Rect};
use crate::ui::state::Shared;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub shown: Shared<ShownGraph>,
    /// The part of the picture to draw, once the view is known.
    pub area: Option<Rect>,
}

#[function_component]
pub(super) fn Drawing(Props { shown, area }: &Props) -> Html {
    let Some(area) = *area else { return Html::default() };
    let places = shown.graph.arrangement.rects.iter_enumerated().map(|(node, &rect)| {
        html! { <Place shown={shown.clone()} {node} is_drawn={area.overlaps(rect)} /> }
    });
    html! {
        <>
            {Html::from_html_unchecked(edges_picture(&shown.graph, area).into())}
            {places.collect::<Html>()}
        </>
    }
}

/// The style that puts an element over this part of the picture, at any zoom.
pub(super) fn placed(Rect { left, top, width, height }: Rect) -> String {
    format!("--x:{left}px;--y:{top}px;--width:{width}px;--height:{height}px")
}

#[derive(Properties, PartialEq)]
struct PlaceProps {
    shown: Shared<ShownGraph>,
    node: NodeId,
    is_drawn: bool,
}

#[function_component]
fn Place(PlaceProps { shown, node, is_drawn }: &PlaceProps) -> Html {
    let picture = is_drawn.then(|| Html::from_html_unchecked(box_picture(&shown.graph, *node).into()));
    html! { <div class="place" style={placed(shown.graph.arrangement.rects[*node])}>{picture}</div> }
}
