//! Which scores belong on one plot.

use super::{Place, Workspace};
use crate::model::{Benchmark, Score, ascending};
use rustc_hash::FxHashMap;

/// More lines than this cannot be told apart by colour.
pub const MOST_LINES: usize = 8;
/// Two runs are a comparison, and have their own view.
const FEWEST_RUNS: usize = 3;

/// Scores of one unit.
#[derive(Debug, PartialEq)]
pub struct Plot {
    pub axis: Axis,
    pub unit: String,
    /// The current benchmark's is always among them.
    pub lines: Vec<Line>,
    /// How many more lines there would be.
    pub left_out: usize,
}

#[derive(Debug, PartialEq)]
pub enum Axis {
    /// The name of a parameter whose values are numbers.
    Parameter(String),
    /// The name of each run. A point's position is an index into these.
    Runs(Vec<String>),
}

#[derive(Debug, PartialEq)]
pub struct Line {
    pub name: String,
    /// By position.
    pub points: Vec<Point>,
}

#[derive(Debug, PartialEq)]
pub struct Point {
    pub position: f64,
    pub score: Score,
    pub place: Place,
}

impl Workspace {
    /// The plots of a benchmark's class: one for each numeric parameter, and one across runs.
    pub fn plots(&self, place: Place) -> Vec<Plot> {
        let Some(current) = self.benchmark(place) else { return Vec::new() };
        let by_parameter = current.params.iter().filter_map(|(name, _)| self.plot_against(name, place, current));
        by_parameter.chain(self.plot_across_runs(place, current)).collect()
    }

    fn plot_against(&self, parameter: &str, place: Place, current: &Benchmark) -> Option<Plot> {
        let mut lines = Lines::default();
        for (repeat, member, benchmark, score) in self.class_members(place.log, current) {
            let Some((_, value)) = benchmark.params.iter().find(|(name, _)| name == parameter) else { continue };
            let position: f64 = value.parse().ok().filter(|number: &f64| number.is_finite())?;
            let mut name = line_name(benchmark, Some(parameter));
            if repeat > 0 {
                name = crate::words::page::with_run(&name, repeat);
            }
            lines.add(name, Point { position, score, place: member });
        }
        lines.into_plot(Axis::Parameter(parameter.to_owned()), place, 2)
    }

    fn plot_across_runs(&self, place: Place, current: &Benchmark) -> Option<Plot> {
        let mut lines = Lines::default();
        let mut runs: Vec<String> = Vec::new();
        for log in self.runs() {
            let members = self.class_members(log, current);
            let count = members.iter().map(|(repeat, ..)| repeat + 1).max().unwrap_or(0);
            for (repeat, member, benchmark, score) in members {
                let position = (runs.len() + repeat) as f64;
                lines.add(line_name(benchmark, None), Point { position, score, place: member });
            }
            match count {
                1 => runs.push(self.name(log).to_owned()),
                _ => runs.extend((0..count).map(|repeat| crate::words::page::with_run(self.name(log), repeat))),
            }
        }
        lines.into_plot(Axis::Runs(runs), place, FEWEST_RUNS)
    }

    /// A log's benchmarks with the class and mode of `current`, and their scores in its unit, each after how often it came before in that log.
    fn class_members(&self, log: usize, current: &Benchmark) -> Vec<(usize, Place, &Benchmark, Score)> {
        let mut seen: FxHashMap<_, usize> = FxHashMap::default();
        let mut members = Vec::new();
        for (number, benchmark) in self.benchmarks(log).iter().enumerate() {
            let (Some(score), Some(own)) = (&benchmark.score, &current.score) else { continue };
            let is_member = class(benchmark) == class(current) && benchmark.mode == current.mode;
            let Some(score) = crate::explain::in_unit_of(score, own).filter(|_| is_member) else { continue };
            let repeats = seen.entry((benchmark.short_name(), &benchmark.params)).or_default();
            // An order of magnitude is no point on a line.
            if !score.approximate {
                members.push((*repeats, Place::new(log, number), benchmark, score));
            }
            *repeats += 1;
        }
        members
    }
}

#[derive(Default)]
struct Lines {
    lines: Vec<Line>,
    by_name: FxHashMap<String, usize>,
}

impl Lines {
    fn add(&mut self, name: String, point: Point) {
        let index = *self.by_name.entry(name.clone()).or_insert(self.lines.len());
        if index == self.lines.len() {
            self.lines.push(Line { name, points: Vec::new() });
        }
        self.lines[index].points.push(point);
    }

    /// `None` unless the current benchmark's line has `fewest` points.
    fn into_plot(self, axis: Axis, current: Place, fewest: usize) -> Option<Plot> {
        let mut lines = self.lines;
        let current = Place::new(current.log, current.benchmark);
        let own = lines.iter().position(|line| line.points.iter().any(|point| point.place == current))?;
        if lines[own].points.len() < fewest {
            return None;
        }
        let unit = lines[own].points[0].score.unit.clone();
        let left_out = lines.len().saturating_sub(MOST_LINES);
        if own >= MOST_LINES {
            lines.swap(own, MOST_LINES - 1);
        }
        lines.truncate(MOST_LINES);
        for line in &mut lines {
            line.points.sort_by_cached_key(|point| ascending(point.position));
        }
        Some(Plot { axis, unit, lines, left_out })
    }
}

/// Without its package, which may have been renamed between runs.
fn class(benchmark: &Benchmark) -> &str {
    benchmark.short_name().rsplit_once('.').map_or("", |(class, _)| class)
}

/// The method, with the parameters that are not on the axis.
fn line_name(benchmark: &Benchmark, on_axis: Option<&str>) -> String {
    let method = benchmark.short_name().rsplit('.').next().unwrap_or("");
    let others = benchmark.params.iter().filter(|(name, _)| Some(name.as_str()) != on_axis);
    let params: Vec<String> = others.map(|(name, value)| format!("{name}={value}")).collect();
    if params.is_empty() { method.to_owned() } else { format!("{method} ({})", params.join(", ")) }
}
