//! Dropped source files, with heat per line.

use super::inlining::{amount, marking};
use super::state::Store;
use super::widgets::link;
use crate::legacy::analysis::Study;
use crate::legacy::analysis::inlining::{Line, is_in_source};
use rustc_hash::FxHashMap;
use yew::prelude::*;

/// Lines shown around each one that has heat.
const CONTEXT: usize = 6;

pub fn files(store: &Store, study: &Study, lines: &[Line], selected: Option<(&str, Option<u32>)>) -> Html {
    if store.sources.is_empty() {
        return html! { <p class="muted hint-line">{"Drop .java, .kt or .scala files here to see their lines with heat."}</p> };
    }
    store.sources.iter().map(|(name, text)| file(store, study, lines, selected, name, text)).collect()
}

fn file(
    store: &Store,
    study: &Study,
    lines: &[Line],
    selected: Option<(&str, Option<u32>)>,
    name: &str,
    text: &str,
) -> Html {
    let mut belongs: FxHashMap<&str, bool> = FxHashMap::default();
    let mut heat: FxHashMap<usize, (f64, Vec<String>)> = FxHashMap::default();
    for line in
        lines.iter().filter(|line| *belongs.entry(line.method).or_insert_with(|| is_in_source(line.method, name, text)))
    {
        let entry = heat.entry(line.line.unwrap_or(0) as usize).or_default();
        // A lambda and its caller can share a line, and the caller's total has the lambda's.
        entry.0 = entry.0.max(line.total);
        entry.1.push(line.method.to_owned());
    }
    heat.remove(&0);
    let peak = heat.values().map(|entry| entry.0).fold(f64::MIN_POSITIVE, f64::max);
    let is_near =
        |number: usize| (number.saturating_sub(CONTEXT)..=number + CONTEXT).any(|other| heat.contains_key(&other));
    let row = |(number, line): (usize, &str)| {
        let entry = heat.get(&number);
        let count = entry.map(|(count, methods)| {
            let methods = methods.clone();
            link(
                amount(study, *count),
                marking(store, move |stack| {
                    stack
                        .iter()
                        .any(|frame| frame.1 == Some(number as u32) && methods.iter().any(|method| method == frame.0))
                }),
            )
        });
        let is_selected = selected.zip(entry).is_some_and(|((method, at), entry)| {
            at == Some(number as u32) && entry.1.iter().any(|known| known == method)
        });
        let style = entry.map(|entry| format!("--level:{0:.3};--tint:{1:.3}", entry.0 / peak, (entry.0 / peak).sqrt()));
        html! {
            <div class={classes!("row", "source-line", is_selected.then_some("cursor"), (!is_near(number + 1)).then_some("last"))} {style}>
                <span class="text"><span class="heat" /><span class="count">{count}</span><span class="line-number">{number}</span>{line}</span>
            </div>
        }
    };
    let is_short = heat.keys().any(|&number| number > text.lines().count());
    html! {
        <>
            <h2>{name}<span>{"with what each line inlines"}</span></h2>
            if heat.is_empty() {
                <p class="muted">{"No listed code of this benchmark is from this file."}</p>
            } else {
                if is_short { <p class="risk">{"The profile names lines beyond the end of this file, so it is not the version that ran."}</p> }
                <div class="source-file">{for (1..).zip(text.lines()).filter(|(number, _)| is_near(*number)).map(row)}</div>
            }
        </>
    }
}
