//! The score of each iteration, with one line per fork.

use super::PlaceProps;
use super::axis::Axis;
use super::plot::{Frame, legend, series_class};
use crate::model::{Benchmark, Fork, Iteration};
use crate::session::Place;
use crate::session::plots::MOST_LINES;
use crate::ui::state::Action;
use crate::words::numbers::grouped;
use yew::prelude::*;

/// More points than this get no dots.
const MOST_DOTS: usize = 200;
/// A cold first iteration can be a hundred times the rest, and would flatten them. The axis ends at this multiple.
const TALLEST_WARMUP: f64 = 3.0;

const LARGE: Frame = Frame { width: 520.0, height: 170.0, left: 108.0, right: 0.0, top: 10.0, bottom: 28.0 };
const SPARK: Frame = Frame { width: 120.0, height: 22.0, left: 0.0, right: 0.0, top: 2.0, bottom: 2.0 };

struct Chart<'a> {
    benchmark: &'a Benchmark,
    frame: Frame,
    /// The iterations of the longest warm-up, and those with the longest measurement after it.
    warmups: usize,
    length: usize,
    axis: Axis,
    is_clipped: bool,
}

impl<'a> Chart<'a> {
    /// `None` without iterations.
    fn new(benchmark: &'a Benchmark, frame: Frame) -> Option<Self> {
        let forks = &benchmark.forks;
        let warmups = forks.iter().map(|fork| fork.warmup.len()).max()?;
        let length = warmups + forks.iter().map(|fork| fork.iterations.len()).max()?;
        if length == 0 {
            return None;
        }
        let peak =
            |part: fn(&Fork) -> &[Iteration]| forks.iter().flat_map(part).map(|point| point.value).fold(0.0, f64::max);
        let (warming, measured) = (peak(|fork| &fork.warmup), peak(|fork| &fork.iterations));
        let is_clipped = measured > 0.0 && warming > measured * TALLEST_WARMUP;
        let axis = Axis::up_to(if is_clipped { measured * TALLEST_WARMUP } else { warming.max(measured) });
        Some(Self { benchmark, frame, warmups, length, axis, is_clipped })
    }

    fn unit(&self) -> &str {
        self.benchmark.score.as_ref().map_or("", |score| &score.unit)
    }

    fn x(&self, column: usize) -> f64 {
        self.frame.x((column as f64 + 0.5) / self.length as f64)
    }

    fn y(&self, iteration: &Iteration) -> f64 {
        self.frame.y(self.axis.fraction(iteration.value))
    }

    /// Each with its column.
    fn points(&self, fork: &'a Fork) -> impl Iterator<Item = (usize, &'a Iteration)> {
        fork.warmup.iter().enumerate().chain((self.warmups..).zip(&fork.iterations))
    }

    fn line(&self, fork: &'a Fork) -> Html {
        let point = |(column, iteration)| format!("{:.1},{:.1}", self.x(column), self.y(iteration));
        html! { <polyline points={self.points(fork).map(point).collect::<Vec<_>>().join(" ")} /> }
    }

    fn dots(&self, number: usize, fork: &'a Fork) -> Html {
        let dot = |(column, iteration): (usize, &Iteration)| {
            let is_warmup = column < self.warmups;
            let kind = if is_warmup { "warm-up iteration" } else { "iteration" };
            let label = format!(
                "Fork {}, {kind} {}: {} {}",
                number + 1,
                iteration.number,
                grouped(iteration.value, 3),
                self.unit()
            );
            html! { <circle class={is_warmup.then_some("warm")} cx={self.x(column).to_string()} cy={self.y(iteration).to_string()} r="3"><title>{label}</title></circle> }
        };
        self.points(fork).map(dot).collect()
    }

    fn svg(&self, content: Html) -> Html {
        let Frame { width, height, left, bottom, .. } = self.frame;
        let warmup_width = self.frame.x(self.warmups as f64 / self.length as f64) - left;
        html! {
            <svg class="chart" viewBox={format!("0 0 {width} {height}")} role="img" aria-label={format!("Score per iteration of {}, in {}", self.benchmark.title(), self.unit())}>
                <rect x={left.to_string()} width={warmup_width.to_string()} height={(height - bottom).to_string()} />
                {content}
            </svg>
        }
    }
}

/// Small enough for a row of a table.
pub fn spark(benchmark: &Benchmark) -> Option<Html> {
    let chart = Chart::new(benchmark, SPARK)?;
    Some(chart.svg(benchmark.forks.iter().map(|fork| chart.line(fork)).collect()))
}

#[function_component]
pub fn Iterations(PlaceProps { workspace, dispatcher, place }: &PlaceProps) -> Html {
    let Some(chart) = workspace.benchmark(*place).and_then(|benchmark| Chart::new(benchmark, LARGE)) else {
        return html! {};
    };
    let forks = &chart.benchmark.forks;
    let has_dots = chart.length * forks.len() <= MOST_DOTS;
    // Of more forks than there are colours, only the current one stands out.
    let has_colours = forks.len() <= MOST_LINES;
    let has_reports = forks.len() == chart.benchmark.reports.len();
    let is_current = |number: usize| has_reports && forks.len() > 1 && number == place.report;
    let class = |number: usize| {
        classes!(
            series_class(if has_colours { number } else { usize::from(is_current(number)) }),
            is_current(number).then_some("current")
        )
    };
    let series = |(number, fork)| html! { <g class={class(number)}>{chart.line(fork)}if has_dots { {chart.dots(number, fork)} }</g> };
    let entry = |number: usize| {
        let fork = Place { report: number, ..*place };
        let choose = if has_reports { Some(dispatcher.on(move || Action::Go(fork))) } else { None };
        (class(number), format!("Fork {}", number + 1), choose)
    };
    let mut entries: Vec<_> = (0..forks.len()).filter(|&number| has_colours || is_current(number)).map(entry).collect();
    if !has_colours {
        entries.push((classes!(series_class(0)), format!("{} forks", forks.len() - entries.len()), None));
    }
    let foot = LARGE.height - 8.0;
    let content = html! {
        <>
            {LARGE.grid(&chart.axis)}
            {Frame::text(LARGE.left - 6.0, foot, "end", chart.unit())}
            if chart.warmups > 0 { {Frame::text(LARGE.left + 4.0, foot, "start", if chart.is_clipped { "warm-up, cut off at the top" } else { "warm-up" })} }
            if chart.length > chart.warmups { {Frame::text(LARGE.width - 4.0, foot, "end", "measured")} }
            {for forks.iter().enumerate().map(series)}
        </>
    };
    html! { <><h2>{"Iterations"}</h2>{chart.svg(content)}if forks.len() > 1 { {legend(entries)} }</> }
}
