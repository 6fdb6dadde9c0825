//! The boxes of a graph. Only those near the view are drawn: a browser needs a millisecond to build each.

use super::ShownGraph;
use crate::export::box_picture;
use crate::layout::graph::{NodeId, Rect};
use crate::ui::state::Shared;
use yew::prelude::*;

/// `area` is the part of the picture to draw.
pub(super) fn blocks(shown: &Shared<ShownGraph>, area: Option<Rect>) -> Html {
    let places = shown.graph.arrangement.rects.iter_enumerated().map(|(node, &rect)| {
        let is_drawn = area.is_some_and(|area| area.overlaps(rect));
        html! { <Place shown={shown.clone()} {node} {is_drawn} /> }
    });
    places.collect()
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
    // The export escapes all text from the log.
    let picture = is_drawn.then(|| Html::from_html_unchecked(box_picture(&shown.graph, *node).into()));
    html! { <div class="place" style={placed(shown.graph.arrangement.rects[*node])}>{picture}</div> }
}
