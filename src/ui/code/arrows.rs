//! The arrows beside the rows that are drawn.

use super::{ROW, ShownListing};
use crate::layout::{Arrow, ArrowKind};
use std::cmp::Reverse;
use std::ops::Range;
use yew::prelude::*;

/// Arrows for which `is_lit` holds come out on top, even those without a lane.
pub fn arrows(listing: &ShownListing, range: &Range<usize>, is_lit: &dyn Fn(&Arrow) -> bool) -> Html {
    let layout = &listing.layout;
    let is_visible = |arrow: &&Arrow| {
        let (first, last) = arrow.span();
        let ends_here = range.contains(&first) || range.contains(&last);
        ends_here || (arrow.lane.is_some() && first < range.start && last >= range.end)
    };
    let mut shown: Vec<&Arrow> = layout.arrows.iter().filter(is_visible).collect();
    shown.sort_by_cached_key(|arrow| (is_lit(arrow), Reverse(arrow.kind)));
    // Jumps that share a lane and only pass by look the same.
    shown.dedup_by_key(|arrow| {
        (arrow.lane, arrow.to, is_lit(arrow), arrow.from.clamp(range.start.saturating_sub(1), range.end))
    });
    let draw = |arrow: &Arrow| {
        let path = arrow.path(layout.lanes, range.start, range.len(), ROW);
        let line = if arrow.lane.is_some() || is_lit(arrow) { path.line } else { path.stub };
        let kind = match arrow.kind {
            ArrowKind::Hot => "hot",
            ArrowKind::Loop => "back",
            ArrowKind::Quiet => "quiet",
        };
        let class = classes!("arrow", kind, is_lit(arrow).then_some("lit"));
        html! {
            <g key={arrow.jump.index()} {class} data-follow={arrow.jump.index().to_string()}>
                <path class="reach" d={line.clone()} />
                <path class="line" d={line} />
                <path class="head" d={path.head} />
            </g>
        }
    };
    let height = range.len() as f64 * ROW;
    html! {
        <svg class="arrows" aria-hidden="true" width={layout.gutter_width().to_string()} height={height.to_string()}>
            {for shown.into_iter().map(draw)}
        </svg>
    }
}
