//! The panel beside the code: findings, and details of what is selected.

mod instruction;
mod loop_card;

use super::share::export_buttons;
use super::state::{Action, Props, Store, on};
use super::widgets::{self, fact, link};
use crate::legacy::analysis::Study;
use crate::legacy::model::format::{counted, grouped, percent};
use crate::workspace::Note;
use yew::prelude::*;

/// More findings than this wait behind a link, so that the instruction stays in view.
const FIRST_FINDINGS: usize = 3;

#[function_component]
pub fn Inspector(Props { store }: &Props) -> Html {
    let shows_all = use_state(|| false);
    let opened = store.current();
    let findings = opened.findings();
    let shown = if *shows_all { findings.len() } else { findings.len().min(FIRST_FINDINGS) };
    let warnings = findings[shown..].iter().filter(|finding| finding.is_warning).count();
    let more = match findings.len() - shown {
        0 => "Show fewer".to_owned(),
        hidden if warnings > 0 => format!("{hidden} more, with {}", counted(warnings, "warning")),
        hidden => format!("{hidden} more"),
    };
    let flip = Callback::from(move |_| shows_all.set(!*shows_all));
    html! {
        <aside class="inspector" aria-label="Findings and details" tabindex="0">
            if !findings.is_empty() {
                <section class="findings">
                    <h2>{"Findings"}if findings.len() > FIRST_FINDINGS { {link(more, flip)} }</h2>
                    {for findings[..shown].iter().map(|finding| widgets::finding(store, finding))}
                </section>
            }
            {opened.study.as_ref().and_then(|study| Some(selection(store, study, store.cursor(study)?))).unwrap_or_default()}
        </aside>
    }
}

fn selection(store: &Store, study: &Study, cursor: usize) -> Html {
    let rows = store.selected(study);
    let subject =
        Note { place: store.view.place.whole(), rows: store.view.selection, versus: None, text: String::new() };
    let name = subject.rows_text().unwrap_or_default();
    let note = widgets::note(store, subject, name.clone());
    html! {
        <>
            if rows.len() > 1 {
                <section class="selection">
                    <h2>{counted(rows.len(), "instruction")}<span>{name}</span></h2>
                    <div class="card">{numbers(store, study, rows)}{export_buttons(store, rows.to_vec())}</div>
                    {note}
                </section>
            } else {
                {instruction::details(store, study, cursor, note)}
            }
            {study.loop_of(cursor).map(|found| loop_card::card(store, study, found)).unwrap_or_default()}
        </>
    }
}

/// The heat of some rows, in every unit.
fn numbers(store: &Store, study: &Study, rows: &[usize]) -> Html {
    let (profile, main) = (&study.profile, store.view.event);
    let sums = profile.sum(rows);
    let printed = |event: usize| {
        let is_share = profile.mode == crate::legacy::model::CountMode::Percent;
        let label = match (profile.events.len(), is_share) {
            (1, true) => "Share of all samples".to_owned(),
            (_, true) => format!("Share of {}", profile.event_name(event)),
            (_, false) => format!("Count of {}", profile.event_name(event)),
        };
        fact(
            label,
            sums[event].map_or(if profile.heat_is_partial() { "not printed" } else { "none" }.to_owned(), |sum| {
                profile.print(sum)
            }),
        )
    };
    let share = sums
        .get(main)
        .copied()
        .flatten()
        .filter(|_| profile.whole[main].is_some())
        .map(|sum| profile.percent(sum, main));
    let samples = share.zip(profile.events.get(main).and_then(|event| event.samples)).filter(|(share, _)| *share > 0.0).map(|(share, all)| {
        // Two standard deviations of a binomial count.
        let (count, part) = (all as f64 * share / 100.0, (share / 100.0).min(1.0));
        let text = format!("≈ {} ± {}", grouped(count.max(1.0), 0), grouped((2.0 * (count * (1.0 - part)).sqrt()).max(1.0), 0));
        html! { <div title={format!("{} of {} samples. The range is two standard deviations of sampling error.", percent(share), grouped(all as f64, 0))}>{fact("Samples", text)}</div> }
    });
    html! {
        <>
            {for (0..profile.events.len()).map(printed)}
            {samples}
            {study.timing_for(main).zip(share).map(|(timing, share)| fact("Estimated time", timing.print(share)))}
        </>
    }
}

/// A link to an instruction, by its short address.
fn address_link(store: &Store, study: &Study, row: usize) -> Html {
    let place = store.view.place;
    link(format!("{:04x}", study.profile.code[row].address & 0xffff), on(store, move || Action::Visit(place, row)))
}
