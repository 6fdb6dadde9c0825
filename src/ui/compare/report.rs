//! The tables of a comparison: settings, where the time went, the main loops, and what only one side has.

use super::{PairProps, SIDES};
use crate::explain::compare::PartKind;
use crate::ui::state::Action;
use crate::ui::widgets::{link, table, words};
use crate::words::compare::{BreakdownText, OneSidedText, PartText, Row};
use yew::prelude::*;

const MOST_ONE_SIDED: usize = 12;
/// The longest bar leaves the rest of its cell, in percent, to its label.
const LONGEST_BAR: f64 = 58.0;

#[function_component]
pub fn Report(props: &PairProps) -> Html {
    let comparison = &props.comparison;
    let names = [0, 1].map(|side| match &comparison.names[side] {
        name if name == SIDES[side] => name.clone(),
        name => format!("{} · {name}", SIDES[side]),
    });
    html! {
        <div class="columns">
            <div>
                {facts("Settings that differ", &names, &comparison.settings)}
                if let Some(breakdown) = &comparison.breakdown { {chart(props, breakdown)} }
            </div>
            <div>{facts("Main loop", &names, &comparison.loop_facts)}{one_sided(props, 0)}{one_sided(props, 1)}</div>
        </div>
    }
}

fn facts(title: &str, names: &[String; 2], rows: &[Row]) -> Html {
    let row = |row: &Row| {
        html! { <tr class={row.differs().then_some("differs")}><td>{row.label.to_string()}</td><td>{words(&row.values[0])}</td><td>{words(&row.values[1])}</td></tr> }
    };
    html! { if !rows.is_empty() { <h2>{title}</h2>{table("facts", &["", &names[0], &names[1]], rows.iter().map(row))} } }
}

fn one_sided(PairProps { dispatcher, pair, comparison, .. }: &PairProps, side: usize) -> Html {
    let place = pair[side];
    let entry = |only: &OneSidedText| {
        let insts = only.insts.clone();
        let name = link(only.name.clone(), dispatcher.on(move || Action::MarkIn(place, insts.clone())));
        html! {
            <li>
                if only.is_inlined_method { {"inlined "} }
                {name}
                if only.insts.len() > 1 && !only.is_inlined_method { {format!(" × {}", only.insts.len())} }
            </li>
        }
    };
    let entries: Vec<Html> =
        comparison.one_sided.iter().filter(|only| only.side == side).take(MOST_ONE_SIDED).map(entry).collect();
    html! {
        if !entries.is_empty() {
            <h2>{format!("Only in {}", SIDES[side])}<span>{"of the listed code"}</span></h2><ul class="one-sided">{entries}</ul>
        }
    }
}

fn chart(PairProps { dispatcher, pair, .. }: &PairProps, breakdown: &BreakdownText) -> Html {
    let peak = breakdown.parts.iter().flat_map(|part| part.values).fold(f64::MIN_POSITIVE, f64::max);
    let bar = |part: &PartText, side: usize| {
        let text = match (&part.printed[side], part.shares[side]) {
            (Some(printed), Some(share)) if breakdown.unit.is_some() => format!("{printed} ({:.0}%)", share.0),
            (Some(printed), _) => printed.clone(),
            (None, _) => "not listed".to_owned(),
        };
        let place = pair[side];
        let label = match part.insts[side] {
            Some(inst) => link(text, dispatcher.on(move || Action::Visit(place, inst))),
            None => text.into(),
        };
        let style = format!("width:{:.1}%", LONGEST_BAR * part.values[side] / peak);
        html! { <div class="pair-bar"><small>{SIDES[side]}</small><span class={["a", "b"][side]} {style} />{label}</div> }
    };
    let row = |part: &PartText| {
        html! {
            <tr>
                <td class={classes!("name", (part.kind != PartKind::Method).then_some("muted"), (part.kind == PartKind::Loop).then_some("inside"))}>{&part.name}</td>
                <td class="wide">{bar(part, 0)}{bar(part, 1)}</td>
                <td class="number"><b>{&part.change}</b></td>
            </tr>
        }
    };
    html! {
        <>
            <h2>{"Where the time went"}</h2>
            {table("breakdown", &["Code", breakdown.unit.unwrap_or("Share"), ">B − A"], breakdown.parts.iter().map(row))}
            <p class="muted">{breakdown.caption.to_string()}{" Loops and unlisted code lie within the methods."}</p>
        </>
    }
}
