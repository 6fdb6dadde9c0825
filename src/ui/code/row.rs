//! One row of a listing. Its handlers are on the list, and find it by its `data-…` attributes.

use super::ShownListing;
use super::instruction::instruction;
use crate::explain::ExplainedLoop;
use crate::export::printable;
use crate::isa::RegId;
use crate::layout::{Gauge, Row};
use crate::session::Unit;
use crate::ui::state::Shared;
use crate::words::{code_view, loops, numbers};
use yew::prelude::*;

/// From this level, a count is set in bold.
const HOT: f64 = 0.25;

#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub is_cursor: bool,
    pub is_selected: bool,
    pub register: Option<RegId>,
    /// Further classes: `lit`, `marked`, `changed`.
    pub classes: Classes,
    /// The text of a note's row.
    pub note: Option<AttrValue>,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub listing: Shared<ShownListing>,
    pub row: usize,
    pub look: Look,
}

#[function_component]
pub fn RowView(Props { listing, row, look }: &Props) -> Html {
    let compiled = listing.compiled();
    let code = compiled.code;
    let aside = |text: &str| html! { <span class="text"><span>{printable(text)}</span></span> };
    let mut class = classes!("row", look.classes.clone(), look.is_cursor.then_some("cursor"));
    let mut title = None;
    let mut address = None;
    let mut style = None;
    let (kind, content) = match &listing.layout.rows[*row] {
        &Row::Instruction(inst) => {
            let level = listing.level_at(*row);
            class.push((level >= HOT).then_some("hot"));
            class.push(compiled.idioms.is_bookkeeping(compiled.body, inst).then_some("dim"));
            address = Some(format!("{:x}", code.address(inst)));
            style = heat_style(level);
            ("instruction", instruction(listing, inst, look.register))
        }
        &Row::Loop(id) => {
            let explained = compiled.explained_loop(id);
            let phrases: Vec<String> = loops::phrases(&explained).into_iter().map(|phrase| phrase.text).collect();
            title = Some(phrases.join(", "));
            ("loop", loop_heading(&explained, &listing.gauge))
        }
        &Row::Label(inst) => ("aside", aside(code.label(inst))),
        &Row::Frame { inst, depth } => {
            ("aside frame-row", aside(&format!("  {}", code_view::frame(code, inst, depth))))
        }
        Row::Fold(insts) => {
            title = Some("Click to unfold".to_owned());
            let text = code_view::fold(compiled, insts, listing.gauge.sum(compiled, insts));
            ("aside fold", aside(&format!("⋯ {text}")))
        }
        &Row::Gap(after) => ("aside gap", aside(&code_view::gap(code, after))),
        Row::Note(_) => {
            let note = look.note.as_deref().unwrap_or("");
            title = Some(note.to_owned());
            ("aside note-row", aside(&format!("✎ {}", note.trim().replace('\n', " ↵ "))))
        }
        Row::Blank => {
            title = Some("Nothing on this side".to_owned());
            ("blank", html! {})
        }
    };
    class.push(kind);
    html! {
        <div {class} {title} {style} role="option" aria-selected={look.is_selected.to_string()}
            id={look.is_cursor.then_some("cursor")} data-at={row.to_string()} data-address={address}>
            {content}
        </div>
    }
}

/// The variables that size a row's bar and tint it.
pub fn heat_style(level: f64) -> Option<String> {
    if level > 0.0 { Some(format!("--level:{level:.3};--tint:{:.3}", level.sqrt())) } else { None }
}

fn loop_heading(explained: &ExplainedLoop, gauge: &Gauge) -> Html {
    let compiled = explained.compiled;
    let insts = &explained.shape.insts;
    let sum = gauge.sum(compiled, insts).map(|sum| code_view::sum_of_lines(compiled.heat.coverage(), sum));
    let mut phrases = code_view::loop_phrases(explained);
    if let (Some(timing), Some(share)) = (gauge.timing(), compiled.heat.share(gauge.event, insts))
        && sum.is_some()
        && gauge.unit != Unit::Time
    {
        let text = format!("≈ {}", numbers::time(timing, share));
        phrases.insert(0, loops::Phrase { text, deserves_attention: false });
    }
    let phrase = |phrase: loops::Phrase| {
        html! { <>{" "}<span class={phrase.deserves_attention.then_some("alert")}>{phrase.text}</span></> }
    };
    html! {
        <span class="text">
            <b>{loops::name(explained)}</b>
            if let Some(sum) = sum {
                {" "}<b class="share" title="The sum of its lines, with the loops inside it">{sum}</b>
            }
            {for phrases.into_iter().map(phrase)}
        </span>
    }
}
