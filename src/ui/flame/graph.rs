//! The flame graph itself, with its switches. A click zooms to a frame, and offers its code.

use crate::explain::ledger::CauseKind;
use crate::explain::{Analysis, Timing};
use crate::export::printable;
use crate::layout::{Flame, FlameGraph, FlameId, Rectangle, Shape};
use crate::model::{FrameKind, Share};
use crate::session::{Examined, Place, Unit};
use crate::ui::browser::target_number;
use crate::ui::state::{Action, Shared, Store, on};
use crate::ui::verdict::colours;
use crate::ui::widgets::{link, toggle};
use crate::words::causes::kind_name;
use crate::words::{code_view, numbers};
use rustc_hash::FxHashMap;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The height of one level, in pixels.
const LEVEL: usize = 21;
/// A narrower frame has no room for a name, and takes no stop of the Tab key.
const LEAST_NAMED: f64 = 0.02;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub place: Place,
    pub examined: Shared<Examined>,
    /// They colour the frames, in a comparison.
    #[prop_or_default]
    pub gains: Option<Shared<Gains>>,
}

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

#[function_component]
pub fn Graph(Props { store, place, examined, gains }: &Props) -> Html {
    let shape = use_state(Shape::default);
    let zoom = use_state(|| None::<FlameId>);
    let by_kind = use_state(|| false);
    let query = use_state(String::new);
    let graph = use_memo((examined.clone(), *shape), |(examined, shape)| {
        examined.analysis.as_ref().map(|analysis| FlameGraph::new(analysis, *shape)).unwrap_or_default()
    });
    let Some(analysis) = &examined.analysis else { return html! {} };
    let zoomed = zoom.filter(|&id| graph.flames.get(id).is_some());
    let painter = Painter {
        analysis,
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
        let zoom = zoom.setter();
        move |event: MouseEvent| {
            zoom.set(target_number(&event, "data-flame").map(FlameId::new).filter(|&id| Some(id) != zoomed))
        }
    };
    let rectangles = graph.rectangles(zoomed);
    let levels = rectangles.iter().map(|own| graph.flames[own.id].depth + 1).max().unwrap_or(0);
    let Shape { is_inverted, is_folded } = *shape;
    html! {
        <>
            <div class="flame-tools">
                <div class="toggles">
                    {toggle("Your code", "Show only your frames, and the calls that leave them", is_folded, reshape(Shape { is_folded: !is_folded, ..*shape }))}
                    {toggle("Upside down", "Start from where the samples fell", is_inverted, reshape(Shape { is_inverted: !is_inverted, ..*shape }))}
                    if gains.is_none() { {toggle("By kind", "Colour each frame as its largest line of the ledger", *by_kind, Some(recolour))} }
                </div>
                <input type="search" aria-label="Find a method in the graph" placeholder="Find a method" value={(*query).clone()} {oninput} />
                if !query.is_empty() { <span role="status">{painter.amount(graph.weight_where(|flame| painter.matches(flame)))}{" found"}</span> }
                <small>{if gains.is_some() { code_view::GAINS_KEY } else { code_view::FLAME_KEY }}</small>
            </div>
            <div class="flame" style={format!("height:{}px", levels * LEVEL)} {onclick}>
                {for rectangles.into_iter().map(|own| painter.draw(&graph.flames[own.id], own, Some(own.id) == zoomed))}
            </div>
            if let Some(id) = zoomed {
                <p class="zoomed">
                    {painter.description(&graph.flames[id])}{" "}{code_link(store, *place, analysis, &graph.flames[id])}{" "}
                    {link("Zoom out", { let zoom = zoom.setter(); Callback::from(move |_| zoom.set(None)) })}
                </p>
            }
        </>
    }
}

fn code_link(store: &Store, place: Place, analysis: &Analysis, flame: &Flame) -> Html {
    let insts = super::instructions_of(analysis, &flame.frame.method, None);
    let text = if analysis.own.file_of(&flame.frame.method).is_some() {
        "Show its source and assembly"
    } else {
        "Show its assembly"
    };
    html! { if !insts.is_empty() { {link(text, on(store, move || Action::MarkIn(place, insts.clone())))} } }
}

struct Painter<'a> {
    analysis: &'a Analysis,
    colours: Option<Vec<(CauseKind, String)>>,
    gains: Option<&'a Gains>,
    /// In small letters.
    query: String,
    /// Where amounts are times.
    timing: Option<Timing>,
}

impl Painter<'_> {
    fn matches(&self, flame: &Flame) -> bool {
        !self.query.is_empty() && flame.frame.method.to_lowercase().contains(&self.query)
    }

    fn amount(&self, weight: f64) -> String {
        let share = self.analysis.calls().share(weight);
        match self.timing {
            _ if self.analysis.profile.scale.events.is_empty() => numbers::counted(weight as usize, "instruction"),
            Some(timing) => numbers::time(timing, share),
            None => numbers::share(share),
        }
    }

    fn description(&self, flame: &Flame) -> String {
        let inlined = if flame.frame.kind == FrameKind::Inlined { ", inlined" } else { "" };
        let kind = flame.kind.map(|kind| format!(", most of all {}", kind_name(kind))).unwrap_or_default();
        let gain = self.gains.and_then(|gains| Some((gains.by_method.get(&flame.frame.method)?, gains.timing))).map(
            |(&gain, timing)| {
                format!(
                    " In all, it takes about {} {} than on the other side.",
                    numbers::time(timing, Share(gain.abs())),
                    if gain < 0.0 { "less" } else { "more" }
                )
            },
        );
        printable(&format!(
            "{}{inlined}: {}{kind}.{}",
            flame.frame.method,
            self.amount(flame.total),
            gain.unwrap_or_default()
        ))
    }

    fn draw(&self, flame: &Flame, Rectangle { id, left, width }: Rectangle, is_zoomed: bool) -> Html {
        let gain = self.gains.and_then(|gains| gains.by_method.get(&flame.frame.method));
        let colour = match (&self.colours, gain) {
            (_, Some(gain)) => {
                if *gain < 0.0 {
                    "lost"
                } else {
                    "gained"
                }
            }
            (Some(colours), _) => colours.iter().find(|own| Some(own.0) == flame.kind).map_or("apart", |own| &own.1),
            _ if flame.is_own => "own",
            _ if flame.frame.kind == FrameKind::Native => "apart",
            _ => "library",
        };
        let class = classes!(
            colour.to_owned(),
            (flame.frame.kind == FrameKind::Inlined).then_some("inlined"),
            is_zoomed.then_some("current"),
            self.matches(flame).then_some("found")
        );
        let tint = gain.map_or(flame.own / flame.total, |gain| (gain.abs() / 100.0).min(1.0).sqrt());
        let style = format!(
            "left:{:.3}%;width:{:.3}%;top:{}px;--tint:{tint:.2}",
            left * 100.0,
            width * 100.0,
            flame.depth * LEVEL
        );
        html! {
            <button {class} {style} title={self.description(flame)} data-flame={id.index().to_string()} tabindex={(width < LEAST_NAMED).then_some("-1")}>
                if width >= LEAST_NAMED { {printable(&code_view::method(&flame.frame.method))}{" "}<b>{self.amount(flame.total)}</b> }
            </button>
        }
    }
}
