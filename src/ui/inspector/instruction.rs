//! Everything about one instruction.

use super::{address_link, numbers};
use crate::legacy::analysis::Study;
use crate::legacy::isa;
use crate::legacy::model::{Frame, is_harness, short_method};
use crate::ui::state::{Action, Store, on};
use crate::ui::widgets::link;
use crate::workspace::Tab;
use yew::prelude::*;

const MOST_FRAMES: usize = 40;

pub fn details(store: &Store, study: &Study, row: usize, note: Html) -> Html {
    let (profile, instruction) = (&study.profile, &study.profile.code[row]);
    let help =
        isa::describe(profile.arch, instruction.flow, profile.mnemonic(row), profile.operands(row), &study.ops[row]);
    let line = instruction.offset_in_log().map(|offset| store.document().log.text.line_of(offset));
    let idioms = study.idioms.iter().filter(|idiom| idiom.rows.binary_search(&row).is_ok()).map(|idiom| {
        let rows = idiom.rows.clone();
        let show = (rows.len() > 1).then(|| link("Show", on(store, move || Action::Mark(rows.clone()))));
        html! { <div class="card"><h3>{crate::legacy::model::format::capitalised(&idiom.caption())}</h3><p>{idiom.explanation.to_string()}{" "}{show}</p></div> }
    });
    let sources = study.jumps_to(row);
    html! {
        <>
            <section class="instruction-card">
                <h2>{format!("Instruction {:04x}", instruction.address & 0xffff)}{line.map(|line| link(format!("Raw line {}", line + 1), on(store, move || Action::Line(line))))}</h2>
                <div class="card">
                    <code title={format!("{:#x}", instruction.address)}><b>{profile.mnemonic(row)}</b>{" "}{profile.operands(row)}</code>
                    if let Some(help) = help { <p class="help">{help}</p> }
                    if !profile.comment(row).is_empty() { <p class="comment"><code>{profile.comment(row)}</code></p> }
                    {numbers(store, study, &[row])}
                    if let Some(target) = study.destination_of(row) { <p>{"Goes to "}{address_link(store, study, target)}</p> }
                    if !sources.is_empty() { <p>{"Jumped to from"}{for sources.iter().take(8).map(|&from| html! { <>{" "}{address_link(store, study, from)}</> })}{(sources.len() > 8).then_some(" …")}</p> }
                </div>
                {skid(store, study, row).unwrap_or_default()}
                <>{for idioms}</>
                {note}
            </section>
            {frames(store, study, row).unwrap_or_default()}
        </>
    }
}

fn skid(store: &Store, study: &Study, row: usize) -> Option<Html> {
    let profile = &study.profile;
    let skid =
        study.skid(row).filter(|_| profile.percent(profile.count(row, store.view.event), store.view.event) >= 1.0)?;
    let before = match skid.cause {
        Some(cause) => format!("They most likely belong to {}, at ", cause.split(" at ").next().unwrap_or(&cause)),
        None => "They may belong to the instructions just before this one, ending at ".to_owned(),
    };
    Some(
        html! { <div class="card skid"><h3>{"Samples land late"}</h3><p>{before}{address_link(store, study, skid.row)}{"."}</p></div> },
    )
}

fn frames(store: &Store, study: &Study, row: usize) -> Option<Html> {
    let profile = &study.profile;
    let frames = Some(profile.attributed(row)).filter(|frames| !frames.is_empty())?;
    let frame = |frame: &Frame| {
        let method = profile.method(frame);
        html! {
            <p title={method.to_owned()}>
                if is_harness(method) { {"JMH's stub"} } else { <code>{short_method(method)}</code> }
                <small>{frame.line.map_or_else(|| format!(" bci {}", frame.bci), |line| format!(" line {line}"))}</small>
            </p>
        }
    };
    let bytecode = profile.bytecode(profile.code[row].run_scope);
    let origin = if profile.code[row].scope.is_some() {
        "From this line's scope comment"
    } else {
        "From the next scope comment"
    };
    Some(html! {
        <section>
            <h2>{"Inlined from"}{link("Inlining view", on(store, || Action::Tab(Tab::Inlining)))}</h2>
            <div class="card frames">
                {for frames.iter().take(MOST_FRAMES).map(frame)}
                if frames.len() > MOST_FRAMES { <p>{"…"}</p> }
                <small>{origin}{(!bytecode.is_empty()).then(|| format!(" ({bytecode})"))}{". Approximate."}</small>
            </div>
        </section>
    })
}
