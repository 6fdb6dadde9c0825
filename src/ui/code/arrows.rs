//! The arrows beside the rows that are drawn.

use super::{Board, ROW};
use crate::layout::{Arrow, ArrowKind};
use std::ops::Range;
use yew::prelude::*;

/// Arrows for which `is_lit` holds come out on top, even those without a lane.
pub fn arrows(board: &Board, range: &Range<usize>, is_lit: &dyn Fn(&Arrow) -> bool) -> Html {
    let width = board.sheet.gutter_width();
    let crosses = |arrow: &&Arrow| arrow.span().0 < range.end && arrow.span().1 >= range.start;
    let ends_here = |arrow: &Arrow| range.contains(&arrow.from) || range.contains(&arrow.to);
    let mut shown: Vec<&Arrow> =
        board.sheet.arrows.iter().filter(crosses).filter(|arrow| arrow.lane.is_some() || ends_here(arrow)).collect();
    shown.sort_by_key(|arrow| (is_lit(arrow), std::cmp::Reverse(arrow.kind)));
    // Jumps that share a lane and only pass by look the same.
    shown.dedup_by_key(|arrow| {
        (arrow.lane, arrow.to, is_lit(arrow), arrow.from.clamp(range.start.saturating_sub(1), range.end))
    });
    let arrow = |arrow: &Arrow| {
        let path = arrow.path(board.sheet.lanes, range.start, range.len(), ROW);
        let line = if arrow.lane.is_some() || is_lit(arrow) { path.line } else { path.stub };
        let kind = match arrow.kind {
            ArrowKind::Hot => "hot",
            ArrowKind::Loop => "back",
            ArrowKind::Quiet => "quiet",
        };
        html! {
            <g key={arrow.jump} class={classes!("arrow", kind, is_lit(arrow).then_some("lit"))} data-follow={arrow.jump.to_string()}>
                <path class="reach" d={line.clone()} /><path class="line" d={line} /><path class="head" d={path.head} />
            </g>
        }
    };
    html! { <svg class="arrows" aria-hidden="true" width={width.to_string()} height={(range.len() as f64 * ROW).to_string()}>{for shown.into_iter().map(arrow)}</svg> }
}
