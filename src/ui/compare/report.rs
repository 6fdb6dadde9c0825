//! Where the time went, and what changed in the code.

use crate::export;
use crate::legacy::analysis::compare::{Breakdown, Comparison, Fact, OneSided, Part, PartKind};
use crate::ui::browser;
use crate::ui::state::{Action, Store, on};
use crate::ui::widgets::{link, table, words};
use crate::workspace::Place;
use yew::prelude::*;

pub fn copy_button(store: &Store, pair: [Place; 2]) -> Html {
    let store = store.clone();
    let onclick = move |_| {
        browser::copy(&store, export::comparison(&store.workspace, &[pair], &[], &store.notes).markdown(), "Markdown")
    };
    html! { <button {onclick} title="Copy this comparison for a pull request">{"Copy Markdown"}</button> }
}

pub fn report(store: &Store, pair: [Place; 2], comparison: &Comparison) -> Html {
    let names = [0, 1].map(|side| {
        if comparison.names[side] == ["A", "B"][side] {
            comparison.names[side].clone()
        } else {
            format!("{} · {}", ["A", "B"][side], comparison.names[side])
        }
    });
    let facts = |title: &str, facts: &[Fact]| {
        let row = |fact: &Fact| html! { <tr class={fact.differs().then_some("differs")}><td>{fact.label}</td><td>{words(&fact.values[0])}</td><td>{words(&fact.values[1])}</td></tr> };
        html! { if !facts.is_empty() { <h2>{title}</h2>{table("facts", &["", &names[0], &names[1]], facts.iter().map(row))} } }
    };
    let only = |side: usize| {
        let entry = |found: &OneSided| {
            let (row, count) = (
                found.rows[0],
                (found.rows.len() > 1 && !found.is_inlined_method).then(|| format!(" × {}", found.rows.len())),
            );
            html! { <li>{found.is_inlined_method.then_some("inlined ")}{link(found.name.clone(), on(store, move || Action::Visit(pair[side], row)))}{count}</li> }
        };
        let entries: Vec<Html> =
            comparison.one_sided.iter().filter(|found| found.side == side).take(12).map(entry).collect();
        html! { if !entries.is_empty() { <h2>{format!("Only in {}", ["A", "B"][side])}<span>{"of the listed code"}</span></h2><ul class="one-sided">{entries}</ul> } }
    };
    html! {
        <div class="columns">
            <div>
                {facts("Settings that differ", &comparison.settings)}
                {comparison.breakdown.as_ref().map(|breakdown| chart(store, pair, breakdown))}
            </div>
            <div>{facts("Main loop", &comparison.loop_facts)}{only(0)}{only(1)}</div>
        </div>
    }
}

fn chart(store: &Store, pair: [Place; 2], breakdown: &Breakdown) -> Html {
    let peak = breakdown.parts.iter().flat_map(|part| part.values).fold(f64::MIN_POSITIVE, f64::max);
    let row = |part: &Part| {
        let side = |side: usize| {
            let text = part.shares[side].map_or("not listed".to_owned(), |share| {
                if breakdown.unit.is_some() {
                    format!("{} ({share:.0}%)", breakdown.print(part.values[side]))
                } else {
                    breakdown.print(share)
                }
            });
            let label = part.rows[side].map_or_else(
                || text.clone().into(),
                |row| link(text.clone(), on(store, move || Action::Visit(pair[side], row))),
            );
            html! { <div class="pair-bar"><small>{["A", "B"][side]}</small><span class={["a", "b"][side]} style={format!("width:{:.1}%", 58.0 * part.values[side] / peak)} />{label}</div> }
        };
        html! {
            <tr>
                <td class={classes!("name", (part.kind != PartKind::Method).then_some("muted"), (part.kind == PartKind::Loop).then_some("inside"))}>{&part.name}</td>
                <td class="wide">{side(0)}{side(1)}</td>
                <td class="number"><b>{breakdown.print_change(part)}</b></td>
            </tr>
        }
    };
    html! {
        <>
            <h2>{"Where the time went"}</h2>
            {table("breakdown", &["Code", breakdown.unit.unwrap_or("Share"), ">B − A"], breakdown.parts.iter().map(row))}
            <p class="muted">{breakdown.caption()}{" Loops and unlisted code lie within the methods."}</p>
        </>
    }
}
