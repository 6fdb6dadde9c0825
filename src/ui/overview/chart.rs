//! The score of each iteration, with one line per fork.

use crate::legacy::model::format::{grouped, significant};
use crate::legacy::model::{Benchmark, Fork, Iteration};
use yew::prelude::*;

/// More points than this get no dots.
const MOST_DOTS: usize = 200;

/// The axis starts at zero, so that noise looks like noise. `None` without iterations.
pub fn iterations(benchmark: &Benchmark, large: bool) -> Option<Html> {
    let warmups = benchmark.forks.iter().map(|fork| fork.warmup.len()).max()?;
    let length =
        Some(warmups + benchmark.forks.iter().map(|fork| fork.iterations.len()).max()?).filter(|&length| length > 0)?;
    let values = || {
        benchmark
            .forks
            .iter()
            .flat_map(|fork| fork.warmup.iter().chain(&fork.iterations))
            .map(|iteration| iteration.value)
    };
    // A cold first iteration can be a hundred times the rest, and would flatten them.
    let measured =
        benchmark.forks.iter().flat_map(|fork| &fork.iterations).map(|iteration| iteration.value).reduce(f64::max);
    let top = values()
        .fold(f64::MIN_POSITIVE, f64::max)
        .min(measured.filter(|&peak| peak > 0.0).map_or(f64::MAX, |peak| peak * 3.0));
    let magnitude = 10f64.powf(top.log10().floor());
    let round = [1.0, 1.2, 1.6, 2.0, 2.4, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0]
        .into_iter()
        .map(|step| step * magnitude)
        .find(|&round| round >= top);
    let top = round.filter(|_| large).unwrap_or(top);
    let (width, height, left, pad, foot) =
        if large { (520.0, 170.0, 64.0, 10.0, 22.0) } else { (120.0, 22.0, 0.0, 2.0, 0.0) };
    let x = |at: f64| left + (width - left) * (at + 0.5) / length as f64;
    let y = |value: f64| pad + (height - foot - 2.0 * pad) * (1.0 - (value / top).min(1.0));
    let unit = benchmark.score.as_ref().map_or("", |score| &score.unit);
    let has_dots = large && values().count() <= MOST_DOTS;
    let line = |(number, fork): (usize, &Fork)| {
        let points = || {
            fork.warmup
                .iter()
                .enumerate()
                .chain(fork.iterations.iter().enumerate().map(|(at, iteration)| (warmups + at, iteration)))
        };
        let dot = |(at, iteration): (usize, &Iteration)| {
            let label = format!(
                "Fork {}, {}iteration {}: {} {unit}",
                number + 1,
                if at < warmups { "warm-up " } else { "" },
                iteration.number,
                grouped(iteration.value, 3)
            );
            html! { <circle class={(at < warmups).then_some("warm")} cx={x(at as f64).to_string()} cy={y(iteration.value).to_string()} r="3"><title>{label}</title></circle> }
        };
        let path: Vec<String> =
            points().map(|(at, iteration)| format!("{:.1},{:.1}", x(at as f64), y(iteration.value))).collect();
        html! { <><polyline points={path.join(" ")} />{for points().filter(|_| has_dots).map(dot)}</> }
    };
    let text = |x: f64, y: f64, anchor: &'static str, text: String| html! { <text x={x.to_string()} y={y.to_string()} text-anchor={anchor}>{text}</text> };
    let tick = |value: f64| html! { <><line x1={left.to_string()} x2={width.to_string()} y1={y(value).to_string()} y2={y(value).to_string()} />{text(left - 6.0, y(value) + 4.0, "end", significant(value, 2))}</> };
    let is_clipped = values().any(|value| value > top);
    Some(html! {
        <svg class="chart" viewBox={format!("0 0 {width} {height}")} role="img" aria-label={format!("Score per iteration of {}, in {unit}", benchmark.title())}>
            <rect x={left.to_string()} width={(x(warmups as f64 - 0.5) - left).to_string()} height={(height - foot).to_string()} />
            if large {
                {for [0.0, top / 2.0, top].map(tick)}
                {text(left - 6.0, height - 6.0, "end", unit.to_owned())}
                if warmups > 0 { {text(left + 4.0, height - 6.0, "start", if is_clipped { "warm-up, cut off at the top" } else { "warm-up" }.to_owned())} }
                if length > warmups { {text(width - 4.0, height - 6.0, "end", "measured".to_owned())} }
            }
            {for benchmark.forks.iter().enumerate().map(line)}
        </svg>
    })
}
