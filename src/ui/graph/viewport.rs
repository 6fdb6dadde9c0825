//! What part of the graph is in view, and at what size. It pans by scrolling, so wheels, touch and scroll bars just work.

use crate::layout::graph::{Point, Rect};
use std::cell::Cell;
use std::rc::Rc;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

const SMALLEST_ZOOM: f64 = 0.02;
const LARGEST_ZOOM: f64 = 2.5;
/// What is revealed keeps this far from the edge.
const REVEAL_MARGIN: f64 = 24.0;
/// The area around the view moves in steps of this many pixels of the picture, so that most scrolling renders nothing.
const TILE: f64 = 600.0;

/// The scrolling element and the picture in it. Zooming sets the picture's size directly, without a render.
#[derive(Clone)]
pub(super) struct Viewport {
    pub scroller: NodeRef,
    pub picture: NodeRef,
    /// The part of the picture in and around the view, once that is known.
    pub area: UseStateHandle<Option<Rect>>,
    zoom: Rc<Cell<f64>>,
}

#[hook]
pub(super) fn use_viewport() -> Viewport {
    let zoom = use_memo((), |()| Cell::new(1.0));
    Viewport { scroller: use_node_ref(), picture: use_node_ref(), area: use_state_eq(|| None), zoom }
}

impl Viewport {
    pub fn elements(&self) -> Option<(Element, HtmlElement)> {
        Some((self.scroller.cast()?, self.picture.cast()?))
    }

    pub fn update_area(&self) {
        let Some((scroller, picture)) = self.elements() else { return };
        let view = scroller.get_bounding_client_rect();
        let origin = picture.get_bounding_client_rect();
        let tile_at = |pixels: f64| (pixels / self.zoom.get() / TILE).floor() * TILE;
        let left = tile_at(view.left() - origin.left()) - TILE;
        let top = tile_at(view.top() - origin.top()) - TILE;
        let right = tile_at(view.right() - origin.left()) + 2.0 * TILE;
        let bottom = tile_at(view.bottom() - origin.top()) + 2.0 * TILE;
        self.area.set(Some(Rect { left, top, width: right - left, height: bottom - top }));
    }

    /// Keeps the point of the picture that is at `fixed`, in the window's coordinates, or else in the middle.
    pub fn zoom_by(&self, factor: f64, fixed: Option<Point>) {
        let Some((scroller, picture)) = self.elements() else { return };
        let view = scroller.get_bounding_client_rect();
        let fixed = fixed.unwrap_or(Point { x: view.left() + view.width() / 2.0, y: view.top() + view.height() / 2.0 });
        let before = picture.get_bounding_client_rect();
        self.zoom.set((self.zoom.get() * factor).clamp(SMALLEST_ZOOM, LARGEST_ZOOM));
        let _ = scroller.set_attribute("style", &format!("--zoom:{}", self.zoom.get()));
        let after = picture.get_bounding_client_rect();
        let growth = after.width() / before.width();
        scroller.scroll_by_with_x_and_y(
            after.left() + (fixed.x - before.left()) * growth - fixed.x,
            after.top() + (fixed.y - before.top()) * growth - fixed.y,
        );
        self.update_area();
    }

    pub fn fit(&self) {
        let Some((scroller, picture)) = self.elements() else { return };
        let size = picture.get_bounding_client_rect();
        let factor = (f64::from(scroller.client_width()) / size.width())
            .min(f64::from(scroller.client_height()) / size.height());
        self.zoom_by(factor.min(1.0 / self.zoom.get()), None);
    }

    pub fn reveal(&self, rect: Rect, centre: bool) {
        let Some((scroller, picture)) = self.elements() else { return };
        let view = scroller.get_bounding_client_rect();
        let origin = picture.get_bounding_client_rect();
        let zoom = self.zoom.get();
        let distance = |start: f64, size: f64, room: f64| {
            if centre && size <= room {
                start - (room - size) / 2.0
            } else {
                (start + size + REVEAL_MARGIN - room).max(0.0).min(start - REVEAL_MARGIN)
            }
        };
        scroller.scroll_by_with_x_and_y(
            distance(origin.left() + rect.left * zoom - view.left(), rect.width * zoom, scroller.client_width().into()),
            distance(origin.top() + rect.top * zoom - view.top(), rect.height * zoom, scroller.client_height().into()),
        );
    }
}
