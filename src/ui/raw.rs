//! The log as text.

use super::browser;
use super::hooks::use_scroller;
use super::state::{Action, Props};
use crate::legacy::model::format::{counted, listed};
use yew::prelude::*;

const ROW: f64 = 20.0;
/// One log's arrows are 9,226 columns wide. Lines longer than this are not text to read.
const LONGEST_LINE: usize = 40_000;

#[function_component]
pub fn Raw(Props { store }: &Props) -> Html {
    let (text, opened) = (&store.document().log.text, store.current());
    let count = text.line_count();
    let scroller = use_scroller(count, ROW);
    let instruction = opened.study.as_ref().and_then(|study| study.profile.code[store.cursor(study)?].offset_in_log());
    let marked = store.view.line.unwrap_or_else(|| {
        text.line_of(instruction.unwrap_or(store.workspace.benchmark(store.view.place).span.start as usize))
    });
    let mover = scroller.clone();
    use_effect_with((store.reveal, marked), move |_| mover.centre(marked));

    let state = store.clone();
    let ondblclick = move |event: MouseEvent| {
        let offset = browser::target_number(&event, "data-line").map(|line| state.document().log.text.line_start(line));
        let row = state.current().study.as_ref().and_then(|study| {
            study.profile.code.iter().position(|instruction| Some(instruction.offset as usize) == offset)
        });
        row.into_iter().for_each(|row| state.dispatch(Action::Visit(state.view.place, row)));
    };
    let lines = |range: std::ops::Range<usize>| {
        let lines = range.clone().zip(text.as_str()[text.line_start(range.start)..].split('\n'));
        let line = |(at, line): (usize, &str)| {
            let shown = &line[..line.floor_char_boundary(LONGEST_LINE)];
            html! { <div key={at} class={classes!("raw-line", (at == marked).then_some("cursor"))} data-line={at.to_string()}><span class="line-number">{at + 1}</span>{shown}{(shown.len() < line.len()).then_some(" …")}{"\n"}</div> }
        };
        lines.map(line).collect()
    };
    let repairs: Vec<String> = text.repairs.iter().map(|&repair| repair.to_owned()).collect();
    let repairs = (!repairs.is_empty()).then(|| format!(" · {}", listed(&repairs)));
    html! {
        <>
            <div class="title">
                <div><h1>{&store.document().name}</h1><p>{counted(count, "line")}{repairs}{" · double-click an instruction to see it in Code"}</p></div>
            </div>
            <div class="scroller raw" ref={&scroller.node} onscroll={scroller.onscroll()} {ondblclick} tabindex="0" role="region" aria-label="Raw log"
                style={format!("--digits:{}ch", count.max(1).ilog10() + 2)}>
                {scroller.rows(lines)}
            </div>
        </>
    }
}
