//! What the frames look like, and what is said of one.
//!
//! An element for each frame takes the browser a dozen frames to restyle. So all rectangles of one shade are one path,
//! and only those with room for a name have a button.

use crate::explain::ledger::CauseKind;
use crate::explain::{Analysis, Timing};
use crate::export::printable;
use crate::layout::{Flame, FlameGraph, FlameId, Rectangle};
use crate::model::{Frame, FrameKind, Share, StackSource};
use crate::words::causes::kind_name;
use crate::words::{code_view, numbers};
use rustc_hash::FxHashMap;
use std::fmt::Write;
use yew::prelude::*;

/// The height of one level, in pixels.
pub const LEVEL: usize = 21;
/// The picture's width in its own units.
const ACROSS: f64 = 10_000.0;
/// About a pixel, as a part of the width.
const GAP: f64 = 0.0008;
const LEAST_NAMED: f64 = 0.035;
/// The opacities of a colour, from a frame whose time is all in its callees to one whose time is all its own.
const SHADES: [&str; 5] = [".22", ".27", ".32", ".37", ".42"];

/// How much more time each method takes than on the other side, in percent of this side's operation.
pub struct Gains {
    by_method: FxHashMap<String, f64>,
    timing: Timing,
}

impl Gains {
    /// The side that is drawn comes first.
    pub fn new(analyses: [&Analysis; 2]) -> Option<Self> {
        let timings = [analyses[0].timing?, analyses[1].timing?];
        let mut by_method = analyses[0].method_totals();
        let others = analyses[1].method_totals();
        by_method.iter_mut().for_each(|(method, share)| {
            *share -= others.get(method).unwrap_or(&0.0) * timings[1].nanos / timings[0].nanos
        });
        Some(Self { by_method, timing: timings[0] })
    }
}

pub struct Painter<'a> {
    pub analysis: &'a Analysis,
    pub graph: &'a FlameGraph,
    pub is_inverted: bool,
    pub colours: Option<Vec<(CauseKind, String)>>,
    pub gains: Option<&'a Gains>,
    /// In small letters.
    pub query: String,
    /// Where amounts are times.
    pub timing: Option<Timing>,
}

impl Painter<'_> {
    pub fn matches(&self, flame: &Flame) -> bool {
        !self.query.is_empty() && flame.frame.method.to_lowercase().contains(&self.query)
    }

    pub fn amount(&self, weight: f64) -> String {
        let share = self.analysis.calls().share(weight);
        match self.timing {
            _ if self.analysis.profile.scale.events.is_empty() => numbers::counted(weight as usize, "instruction"),
            Some(timing) => numbers::time(timing, share),
            None => numbers::share(share),
        }
    }

    pub fn description(&self, id: FlameId) -> String {
        let flame = &self.graph.flames[id];
        let inlined = if flame.frame.kind == FrameKind::Inlined { ", inlined" } else { "" };
        let kind = flame.kind.filter(|&kind| kind != CauseKind::Unknown);
        let kind = kind.map(|kind| format!(", most of all {}", kind_name(kind))).unwrap_or_default();
        let gain = self.gain(flame).zip(self.gains).map(|(gain, gains)| {
            let time = numbers::time(gains.timing, Share(gain.abs()));
            format!(
                " In all, it takes about {time} {} than on the other side.",
                if gain < 0.0 { "less" } else { "more" }
            )
        });
        let (method, amount) = (self.method(flame), self.amount(flame.total));
        printable(&format!("{method}{inlined}: {amount}{kind}.{}", gain.unwrap_or_default()))
    }

    /// JMH's loop runs for so long without returning that it often stays in the interpreter.
    fn method<'a>(&self, flame: &'a Flame) -> &'a str {
        let is_outermost =
            flame.parent.is_none() && !self.is_inverted && self.analysis.stacks().source == StackSource::Unwound;
        if is_outermost && flame.frame.method == Frame::INTERPRETED {
            code_view::INTERPRETED_ROOT
        } else {
            &flame.frame.method
        }
    }

    fn gain(&self, flame: &Flame) -> Option<f64> {
        self.gains?.by_method.get(&flame.frame.method).copied()
    }

    /// A class, and an opacity.
    fn shade(&self, flame: &Flame) -> (&str, &'static str) {
        let gain = self.gain(flame);
        let colour = match (&self.colours, gain) {
            _ if self.matches(flame) => return ("found", ".55"),
            (_, Some(gain)) if gain < 0.0 => "lost",
            (_, Some(_)) => "gained",
            (Some(colours), _) => colours.iter().find(|own| Some(own.0) == flame.kind).map_or("apart", |own| &own.1),
            _ if flame.is_own => "own",
            _ if flame.frame.kind == FrameKind::Native => "apart",
            _ => "library",
        };
        let tint = gain.map_or(flame.own / flame.total, |gain| (gain.abs() / Share::ALL.0).sqrt());
        (colour, SHADES[(tint.min(1.0) * (SHADES.len() - 1) as f64).round() as usize])
    }

    /// The frames that are `outlined` stand out.
    pub fn picture(&self, rectangles: &[Rectangle], outlined: [Option<FlameId>; 2]) -> Html {
        let mut paths: FxHashMap<(&str, &str), String> = FxHashMap::default();
        let mut outlines = String::new();
        for rectangle in rectangles {
            trace(rectangle, paths.entry(self.shade(&self.graph.flames[rectangle.id])).or_default());
            if outlined.contains(&Some(rectangle.id)) {
                trace(rectangle, &mut outlines);
            }
        }
        let height = rectangles.iter().map(|own| own.depth + 1).max().unwrap_or(0) * LEVEL;
        let path = |((class, opacity), d): ((&str, &'static str), String)| {
            html! { <path class={class.to_owned()} fill-opacity={opacity} {d} /> }
        };
        html! {
            <>
                <svg viewBox={format!("0 0 {ACROSS} {height}")} height={height.to_string()} preserveAspectRatio="none" aria-hidden="true">
                    <g>{for paths.into_iter().map(path)}</g>
                    <path class="outline" d={outlines} />
                </svg>
                <div>{for rectangles.iter().filter(|own| own.width >= LEAST_NAMED).map(|own| self.label(own))}</div>
            </>
        }
    }

    fn label(&self, &Rectangle { id, depth, left, width }: &Rectangle) -> Html {
        let flame = &self.graph.flames[id];
        let style = format!("left:{:.2}%;width:{:.2}%;top:{}px", left * 100.0, width * 100.0, depth * LEVEL);
        html! {
            <button key={id.index()} class={classes!((flame.frame.kind == FrameKind::Inlined).then_some("inlined"))} {style} data-flame={id.index().to_string()}>
                {format!("{} {}", printable(&code_view::method(self.method(flame))), self.amount(flame.total))}
            </button>
        }
    }
}

/// The gaps are left out of the shape, as a stroke on so many rectangles is slow to draw.
fn trace(rectangle: &Rectangle, path: &mut String) {
    let [left, right] =
        [rectangle.left, rectangle.left + rectangle.width - GAP].map(|part| (part * ACROSS).round() as u32);
    let _ = write!(path, "M{left} {}H{right}v{}H{left}z", rectangle.depth * LEVEL, LEVEL - 1);
}
