//! The cells of an instruction's row.

use super::ShownListing;
use super::shown::Column;
use crate::explain::Compiled;
use crate::explain::idioms::{Callee, IdiomKind};
use crate::export::printable;
use crate::isa::{self, RegId, Token};
use crate::layout::JumpText;
use crate::model::{DecisionKind, Flow, InstId, short_method};
use crate::words::{code_view, decisions, idioms, instructions};
use yew::prelude::*;

pub fn instruction(listing: &ShownListing, inst: InstId, register: Option<RegId>) -> Html {
    let compiled = listing.compiled();
    let code = compiled.code;
    let labels = &listing.layout.labels;
    let jump = labels.jump_text(compiled, inst);
    // The address of a named call is that of a stub that resolves it, and would take the room of the name.
    let is_named = compiled.is_java_call(inst)
        && !compiled.analysis.profile.decisions_at(compiled.reference(inst)).all(|own| own.kind.callee().is_none());
    let plain_operands = jump.as_ref().map_or(if is_named { "" } else { code.operands(inst) }, |jump| jump.before);
    let is_transfer = !matches!(compiled.flow(inst), Flow::Next | Flow::Data | Flow::Halt);
    html! {
        <>
            <span class="text">
                <span class="heat" />
                {for listing.columns.iter().map(|&column| count(listing, column, inst))}
                <span class="gutter" />
                <span class="label">{labels.of(inst)}{" "}</span>
                <span class="address">{labels.address(code.address(inst))}{" "}</span>
                <span class={classes!("mnemonic", is_transfer.then_some("jump"))}>
                    {printable(code.mnemonic(inst))}{" "}
                </span>
                <span class="operands">
                    {operands(compiled, inst, &printable(plain_operands), register)}
                    {destination(compiled, inst, jump)}
                </span>
            </span>
            <span class={classes!("remark", is_named.then_some("callee"))}>{remark(compiled, inst).map(|remark| printable(&remark))}</span>
            {decision_chip(compiled, inst).unwrap_or_else(|| idiom_chip(compiled, inst))}
            <span class="source"><bdi>{code_view::origin(code, inst).map(|origin| printable(&origin))}</bdi></span>
        </>
    }
}

fn count(listing: &ShownListing, column: Column, inst: InstId) -> Html {
    let heat = listing.compiled().heat;
    let (event, weight) = match column {
        Column::Heat(event) => (event, heat.hottest(event, [inst]).map(|_| heat.weight(event, inst))),
        Column::Printed(event) => (event, heat.printed(inst)[event.index()]),
    };
    let is_uncertain = weight.is_some() && heat.is_uncertain(inst);
    let is_main = column == Column::Heat(listing.gauge.event);
    let class = classes!("count", is_main.then_some("main"), is_uncertain.then_some("uncertain"));
    html! {
        <span {class} title={is_uncertain.then_some(code_view::UNCERTAIN_EVENT)}>
            {weight.map(|weight| listing.gauge.cell(event, weight))}{" "}
        </span>
    }
}

/// What HotSpot's comment names, or else the method that the compiler's log says is called.
fn remark(compiled: Compiled, inst: InstId) -> Option<String> {
    let mut decided = compiled.analysis.profile.decisions_at(compiled.reference(inst));
    let callee = decided.find_map(|decision| decision.kind.callee());
    let remark = instructions::remark(compiled.code, inst).or_else(|| Some(short_method(callee?).to_owned()));
    let total = compiled.is_java_call(inst).then(|| compiled.analysis.callee_total(compiled.reference(inst))).flatten();
    total
        .map(|total| {
            format!("{} in {}", crate::words::numbers::share(total), remark.as_deref().unwrap_or("the callee"))
        })
        .or(remark)
}

/// Why a call was not inlined, or else what the compiler counted. A branch that went one way only is no news.
fn decision_chip(compiled: Compiled, inst: InstId) -> Option<Html> {
    let decided: Vec<_> = compiled.analysis.profile.decisions_at(compiled.reference(inst)).collect();
    let refusal = decided.iter().find(|decision| matches!(decision.kind, DecisionKind::NotInlined(_)));
    let decision = refusal.or(decided.first())?;
    if matches!(decision.kind, DecisionKind::Branch { taken: 0, .. } | DecisionKind::Branch { not_taken: 0, .. }) {
        return None;
    }
    let title: Vec<String> = decided.iter().map(|decision| decisions::sentence(decision)).collect();
    Some(html! {
        <span class="idiom decided" title={printable(&title.join(" "))}>{printable(&decisions::label(decision))}</span>
    })
}

/// An idiom is named on its anchor and, faintly, on the other instructions of a long one.
fn idiom_chip(compiled: Compiled, inst: InstId) -> Html {
    let Some(idiom) = compiled.idioms.of(inst) else { return html! {} };
    let is_anchor = idiom.anchor == inst;
    if idiom.kind() == IdiomKind::Padding || (!is_anchor && idiom.insts.len() <= 2) {
        return html! {};
    }
    let class = classes!("idiom", (!is_anchor || idiom.is_free()).then_some("faint"));
    html! {
        <span {class} title={printable(&idioms::explanation(compiled, idiom))}>{printable(&idioms::caption(idiom))}</span>
    }
}

/// Coloured by token. The `lit` register shows whether it is read or written.
fn operands(compiled: Compiled, inst: InstId, text: &str, lit: Option<RegId>) -> Html {
    let isa = isa::of(compiled.code.arch);
    let tokens = isa.tokens(text);
    let written = match lit {
        Some(lit) if compiled.flow(inst) == Flow::Next && compiled.ops[inst].writes.has(lit) => {
            let mut mentions = (0..tokens.len()).filter(|&index| tokens[index].0 == Token::Register(lit));
            if isa.destination_is_last() { mentions.next_back() } else { mentions.next() }
        }
        _ => None,
    };
    let draw = |(index, &(token, text)): (usize, &(Token, &str))| match token {
        Token::Register(id) => {
            let access = if written == Some(index) { "write" } else { "read" };
            let class = classes!("register", (lit == Some(id)).then_some(access));
            html! { <span {class} data-register={index.to_string()}>{text}</span> }
        }
        Token::Number => html! { <span class="constant">{text}</span> },
        Token::Other => html! { {text} },
    };
    tokens.iter().enumerate().map(draw).collect()
}

/// A jump's target, or the method that a call is known to reach.
fn destination(compiled: Compiled, inst: InstId, jump: Option<JumpText>) -> Html {
    let follow = inst.index().to_string();
    match jump {
        Some(jump) if jump.is_label => html! { <span class="target" data-follow={follow}>{jump.target}</span> },
        Some(jump) if compiled.destination(inst).is_some() => {
            html! { <span class="target" data-follow={follow} title="In another listing">{jump.target}</span> }
        }
        Some(jump) => html! { <span class="outside" title="This jump leaves the listing">{jump.target}</span> },
        None => match compiled.idioms.of(inst).filter(|idiom| idiom.anchor == inst).and_then(|idiom| idiom.callee()) {
            Some(&Callee::Exact(callee)) => {
                let name = printable(&compiled.analysis.profile.compilations[callee].owner.short_name());
                html! { <>{" "}<span class="target" data-follow={follow}>{"→ "}{name}</span></> }
            }
            _ => html! {},
        },
    }
}
