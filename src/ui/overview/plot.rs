//! Scores against a parameter or across runs, with a line per benchmark and error bars.

use super::PlaceProps;
use super::axis::Axis;
use crate::model::ascending;
use crate::session::Place;
use crate::session::plots::{self, Line, Plot, Point};
use crate::ui::state::{Action, Dispatcher};
use crate::words::numbers::{self, counted, grouped};
use yew::prelude::*;

const FRAME: Frame = Frame { width: 520.0, height: 220.0, left: 108.0, right: 0.0, top: 20.0, bottom: 26.0 };
/// The points keep this fraction of the axis clear at each end, for their labels.
const INSET: f64 = 0.08;
/// About how wide a character of a label is.
const CHARACTER: f64 = 5.8;
const LONGEST_LABEL: usize = 18;

/// The size of a chart, and the margins around what it plots.
#[derive(Clone, Copy)]
pub struct Frame {
    pub width: f64,
    pub height: f64,
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Frame {
    pub fn x(&self, fraction: f64) -> f64 {
        self.left + (self.width - self.left - self.right) * fraction
    }

    pub fn y(&self, fraction: f64) -> f64 {
        self.top + (self.height - self.top - self.bottom) * (1.0 - fraction)
    }

    pub fn text(x: f64, y: f64, anchor: &'static str, text: &str) -> Html {
        html! { <text x={format!("{x:.1}")} y={format!("{y:.1}")} text-anchor={anchor}>{text}</text> }
    }

    /// A labelled line at each tick of the vertical axis.
    pub fn grid(&self, axis: &Axis) -> Html {
        let tick = |(value, label): (f64, String)| {
            let y = self.y(axis.fraction(value));
            html! {
                <>
                    <line x1={self.left.to_string()} x2={self.x(1.0).to_string()} y1={y.to_string()} y2={y.to_string()} />
                    {Self::text(self.left - 6.0, y + 4.0, "end", &label)}
                </>
            }
        };
        axis.ticks().into_iter().map(tick).collect()
    }
}

pub fn series_class(index: usize) -> String {
    format!("series series-{index}")
}

/// Each entry has the classes of its line, its name, and what a click does.
pub fn legend(entries: Vec<(Classes, String, Option<Callback<MouseEvent>>)>) -> Html {
    let item = |(class, name, onclick): (Classes, String, Option<Callback<MouseEvent>>)| {
        html! { <li {class}>if onclick.is_some() { <button class="link" {onclick}>{name}</button> } else { {name} }</li> }
    };
    html! { <ul class="series-key">{for entries.into_iter().map(item)}</ul> }
}

#[function_component]
pub fn Plots(PlaceProps { workspace, dispatcher, place }: &PlaceProps) -> Html {
    let plots = workspace.plots(*place);
    let current = Place::new(place.log, place.benchmark);
    html! { if !plots.is_empty() { <div class="plots">{for plots.iter().map(|plot| Drawing::new(plot, current, dispatcher).figure())}</div> } }
}

struct Drawing<'a> {
    plot: &'a Plot,
    current: Place,
    dispatcher: &'a Dispatcher,
    /// Ascending, each once.
    positions: Vec<f64>,
    across: Axis,
    up: Axis,
}

impl<'a> Drawing<'a> {
    fn new(plot: &'a Plot, current: Place, dispatcher: &'a Dispatcher) -> Self {
        let points = || plot.lines.iter().flat_map(|line| &line.points);
        let mut positions: Vec<f64> = points().map(|point| point.position).collect();
        positions.sort_by_cached_key(|&position| ascending(position));
        positions.dedup();
        let (first, last) = (positions[0], positions[positions.len() - 1]);
        let across = match plot.axis {
            plots::Axis::Parameter(_) => Axis::between(first, last),
            plots::Axis::Runs(_) => Axis::linear(first, last),
        };
        let least = points().map(|point| point.score.value).fold(f64::MAX, f64::min);
        // A wild error must not flatten the scores, so its bar is cut off at twice the score.
        let top = |point: &Point| point.score.value + point.score.error.unwrap_or(0.0).min(point.score.value);
        let up = Axis::for_scores(least, points().map(top).fold(0.0, f64::max));
        Self { plot, current, dispatcher, positions, across, up }
    }

    fn x(&self, position: f64) -> f64 {
        FRAME.x(INSET + (1.0 - 2.0 * INSET) * self.across.fraction(position))
    }

    fn y(&self, value: f64) -> f64 {
        FRAME.y(self.up.fraction(value))
    }

    fn label(&self, position: f64) -> String {
        match &self.plot.axis {
            plots::Axis::Parameter(_) if position.fract() == 0.0 => grouped(position, 0),
            plots::Axis::Parameter(_) => position.to_string(),
            plots::Axis::Runs(names) => names[position as usize].clone(),
        }
    }

    fn figure(&self) -> Html {
        let heading = match &self.plot.axis {
            plots::Axis::Parameter(name) => format!("Score by {name}"),
            plots::Axis::Runs(_) => "Score by run".to_owned(),
        };
        let scale = match (self.across.is_logarithmic, self.up.is_logarithmic) {
            (true, true) => "both axes are logarithmic",
            (true, false) => "the horizontal axis is logarithmic",
            (false, true) => "the scores' axis is logarithmic",
            (false, false) => "",
        };
        let lines = || self.plot.lines.iter().enumerate();
        let entry = |(index, line): (usize, &Line)| {
            let nearest =
                line.points.iter().find(|point| point.place.log == self.current.log).unwrap_or(&line.points[0]).place;
            (self.class(index, line), line.name.clone(), Some(self.dispatcher.on(move || Action::Go(nearest))))
        };
        html! {
            <figure class="plot">
                <h2>{&heading}<span>{scale}</span></h2>
                <svg class="chart" viewBox={format!("0 0 {} {}", FRAME.width, FRAME.height)} role="img" aria-label={format!("{heading}, in {}", self.plot.unit)}>
                    {FRAME.grid(&self.up)}
                    {Frame::text(FRAME.left - 6.0, 9.0, "end", &self.plot.unit)}
                    {self.labels()}
                    {for lines().map(|(index, line)| self.line(index, line))}
                </svg>
                {legend(lines().map(entry).collect())}
                if self.plot.left_out > 0 { <p class="muted">{format!("{} not drawn. Choose one above to see it.", counted(self.plot.left_out, "more benchmark"))}</p> }
            </figure>
        }
    }

    /// A long one keeps the part from where it differs from the others.
    fn short_label(&self, position: f64) -> String {
        let whole: Vec<char> = self.label(position).chars().collect();
        let shared =
            |&other: &f64| self.label(other).chars().zip(&whole).take_while(|(one, other)| one == *other).count();
        let start = self.positions.iter().map(shared).min().unwrap_or(0).saturating_sub(LONGEST_LABEL / 3);
        let start = start.min(whole.len().saturating_sub(LONGEST_LABEL));
        let end = whole.len().min(start + LONGEST_LABEL);
        let mark = |is_cut: bool| if is_cut { "…" } else { "" };
        format!("{}{}{}", mark(start > 0), String::from_iter(&whole[start..end]), mark(end < whole.len()))
    }

    /// A label that would run into the one before it is left out.
    fn labels(&self) -> Html {
        let mut labels = Vec::new();
        let mut taken = f64::MIN;
        for &position in &self.positions {
            let text = self.short_label(position);
            let half = text.chars().count() as f64 * CHARACTER / 2.0;
            let x = self.x(position).min(FRAME.width - half);
            if x - half >= taken {
                taken = x + half + CHARACTER;
                labels.push(Frame::text(x, FRAME.height - 8.0, "middle", &text));
            }
        }
        labels.into_iter().collect()
    }

    fn class(&self, index: usize, line: &Line) -> Classes {
        classes!(series_class(index), line.points.iter().any(|point| point.place == self.current).then_some("current"))
    }

    fn line(&self, index: usize, line: &Line) -> Html {
        let corner = |point: &Point| format!("{:.1},{:.1}", self.x(point.position), self.y(point.score.value));
        html! {
            <g class={self.class(index, line)}>
                <polyline points={line.points.iter().map(corner).collect::<Vec<_>>().join(" ")} />
                {for line.points.iter().map(|point| self.point(line, point))}
            </g>
        }
    }

    fn point(&self, line: &Line, Point { position, score, place }: &Point) -> Html {
        let (x, place) = (self.x(*position), *place);
        let error_bar = score.error.map(|error| {
            let ends = [score.value - error, score.value + error];
            let mut path = format!("M{x:.1} {:.1}V{:.1}", self.y(ends[0]), self.y(ends[1]));
            // An end that lies beyond the axis gets no cap.
            for end in ends.into_iter().filter(|&end| self.up.holds(end)) {
                path += &format!("M{:.1} {:.1}h6", x - 3.0, self.y(end));
            }
            html! { <path class="error" d={path} /> }
        });
        html! {
            <>
                {error_bar}
                <circle cx={format!("{x:.1}")} cy={format!("{:.1}", self.y(score.value))} r={if place == self.current { "5" } else { "3.2" }}
                    onclick={self.dispatcher.on(move || Action::Go(place))}>
                    <title>{format!("{}, {}: {}", line.name, self.label(*position), numbers::score(score))}</title>
                </circle>
            </>
        }
    }
}
