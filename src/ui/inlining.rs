//! The Inlining view: a flame graph of the inline frames, and heat by source line.

use super::state::{Action, Props, Store, on};
use super::widgets::{bar, link, table};
use super::{code, source};
use crate::layout::flame;
use crate::legacy::analysis::Study;
use crate::legacy::analysis::inlining::{self, Line, Node};
use crate::legacy::model::format::grouped;
use crate::legacy::model::method_label;
use yew::prelude::*;

const LEVEL: usize = 26;
const DEEPEST: usize = 40;
const MOST_LINES: usize = 60;

/// Heat as printed or, without heat, a number of instructions.
pub fn amount(study: &Study, value: f64) -> String {
    if study.profile.events.is_empty() { grouped(value, 0) } else { study.profile.print(value) }
}

/// Marks the rows for whose stack `wanted` holds. They are found only on a click.
pub fn marking(store: &Store, wanted: impl Fn(&[(&str, Option<u32>)]) -> bool + 'static) -> Callback<MouseEvent> {
    let state = store.clone();
    on(store, move || {
        let opened = state.current();
        let rows = opened.study.iter().flat_map(|study| {
            rows(&state, study).into_iter().filter(|&row| wanted(&inlining::stack(&study.profile, row)))
        });
        Action::Mark(rows.collect())
    })
}

/// With heat, all of the profile; without, the compilation on screen.
fn rows(store: &Store, study: &Study) -> Vec<usize> {
    if study.profile.events.is_empty() {
        store.listing(study).to_vec()
    } else {
        (0..study.profile.code.len()).collect()
    }
}

#[function_component]
pub fn Inlining(Props { store }: &Props) -> Html {
    let opened = store.current();
    let content = match opened.study.as_ref().filter(|study| !study.profile.scopes.is_empty()) {
        Some(study) => content(store, study),
        None => {
            html! { <p>{"This profile has no inline frames. They come from the comments in listings of compiled Java code."}</p> }
        }
    };
    html! { <>{code::title(store, None)}<div class="page" tabindex="0" role="region" aria-label="Inlining">{content}</div></> }
}

fn content(store: &Store, study: &Study) -> Html {
    let (profile, rows) = (&study.profile, rows(store, study));
    let (nodes, lines) =
        (inlining::tree(profile, &rows, store.view.event), inlining::lines(profile, &rows, store.view.event));
    let selected = store.cursor(study).map(|row| inlining::stack(profile, row)).unwrap_or_default();
    let measure = if profile.events.is_empty() {
        "instructions".to_owned()
    } else {
        format!("{} in the listed code", profile.events[store.view.event].name.as_deref().unwrap_or("samples"))
    };
    let peak = lines.first().map_or(1.0, |line| line.own);
    let line = |line: &Line| {
        let (method, number) = (line.method.to_owned(), line.line);
        html! {
            <tr class={selected.contains(&(line.method, line.line)).then_some("current")}>
                <td class="number"><b>{(line.own > 0.0).then(|| amount(study, line.own))}</b></td>
                <td class="share">{bar(line.own / peak)}</td>
                <td class="number muted">{amount(study, line.total)}</td>
                <td class="name" title={method.clone()}>{link(method_label(line.method), marking(store, move |stack| stack.contains(&(&method, number))))}</td>
                <td class="number">{line.line}</td>
            </tr>
        }
    };
    html! {
        <>
            <p class="muted">
                {"Approximate: each instruction counts for the next scope comment, and C2 can misplace those. Click to see the instructions; the selected one's frames are outlined."}
                {profile.heat_is_partial().then_some(" A hex dump has only a part of its samples.")}
            </p>
            <h2>{"Inlined methods"}<span>{format!("widths are {measure}")}</span></h2>
            {graph(store, study, &nodes, &selected)}
            {source::files(store, study, &lines, selected.last().copied())}
            <h2>{"By method and line"}</h2>
            <div class="overflow">{table("bars lines", &[">Own", "", ">With inlined", "Method", ">Line"], lines.iter().take(MOST_LINES).map(line))}</div>
        </>
    }
}

fn graph(store: &Store, study: &Study, nodes: &[Node], selected: &[(&str, Option<u32>)]) -> Html {
    let boxes: Vec<_> = flame(nodes).into_iter().filter(|found| nodes[found.0].depth < DEEPEST).collect();
    let depth = boxes.iter().map(|found| nodes[found.0].depth + 1).max().unwrap_or(0);
    let whole: f64 = nodes.iter().map(|node| node.own).sum();
    let draw = |&(at, left, width): &(usize, f64, f64)| {
        let node = &nodes[at];
        let mut path: Vec<String> = std::iter::successors(Some(node), |node| node.parent.map(|parent| &nodes[parent]))
            .map(|node| node.method.to_owned())
            .collect();
        path.reverse();
        let starts = move |stack: &[(&str, Option<u32>)]| {
            stack.len() >= path.len() && path.iter().zip(stack).all(|(method, frame)| method == frame.0)
        };
        let style = format!(
            "left:{:.3}%;width:{:.3}%;top:{}px;--tint:{:.2}",
            left * 100.0,
            width * 100.0,
            node.depth * LEVEL,
            (node.own / whole).sqrt()
        );
        let title = format!(
            "{}: {}, of which {} in its own code",
            node.method,
            amount(study, node.total),
            amount(study, node.own)
        );
        html! { <button class={starts(selected).then_some("current")} {style} {title} onclick={marking(store, starts)}>{method_label(node.method)}{" "}<b>{amount(study, node.total)}</b></button> }
    };
    html! { <div class="flame" style={format!("height:{}px", depth * LEVEL)}>{for boxes.iter().map(draw)}</div> }
}
