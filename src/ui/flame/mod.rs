//! The Flame graph view: the stacks, the user's lines that they leave from, and the compiler's decisions.

mod decisions;
mod graph;
mod painter;

pub use graph::Graph;
pub use painter::Gains;

use super::state::{Action, Props, Shared, Store, on};
use super::widgets::{self, bar, link, table};
use crate::explain::Analysis;
use crate::explain::calls::Call;
use crate::explain::causes::SourceLine;
use crate::export::printable;
use crate::model::{Coverage, InstRef, Origin, StackSource, short_method};
use crate::session::Place;
use crate::words::{code_view, numbers};
use yew::prelude::*;

const MOST_CALLS: usize = 12;

#[function_component]
pub fn FlameView(Props { store }: &Props) -> Html {
    let examined = Shared(store.current());
    let analysis = examined.analysis.as_ref().filter(|analysis| !analysis.stacks().samples.is_empty());
    let content = analysis.map(|analysis| {
        let compiled = store.compiled(analysis);
        let compilations = compiled.map(|compiled| super::code::gauge(store, compiled).summed_compilations(analysis));
        html! {
            <>
                <Graph key={store.view.place.whole().to_string()} store={store.clone()} place={store.view.place.whole()} examined={examined.clone()} />
                <p class="muted">
                    {code_view::stacks_are_from(analysis.stacks())}
                    if analysis.profile.coverage == Coverage::Partial && analysis.stacks().source == StackSource::Inlined { {" "}{code_view::PARTIAL_HEAT} }
                </p>
                {calls(store, analysis)}
                if let Some((compiled, compilations)) = compiled.zip(compilations) { {decisions::section(store, compiled, &compilations)} }
            </>
        }
    });
    html! {
        <>
            {widgets::title(store, None)}
            <super::verdict::Verdict store={store.clone()} />
            <div class="page" tabindex="0" role="region" aria-label="Flame graph">
                {content.unwrap_or_else(|| html! { <p>{code_view::NO_FRAMES}</p> })}
            </div>
        </>
    }
}

/// Goes to the instructions of a method or of one of its lines. Without any code, it goes to the source.
fn show(store: &Store, place: Place, analysis: &Analysis, source: &SourceLine) -> Option<Callback<MouseEvent>> {
    if analysis.profile.origin == Origin::Stacks {
        let source = analysis.own.file_of(&source.method).map(|_| source.clone())?;
        return Some(on(store, move || Action::ShowSource(place, source.clone())));
    }
    let insts = instructions_of(analysis, &source.method, source.line);
    (!insts.is_empty()).then(|| on(store, move || Action::MarkIn(place, insts.clone())))
}

/// The listed instructions that come from a method, or from one line of it.
fn instructions_of(analysis: &Analysis, method: &str, line: Option<u32>) -> Vec<InstRef> {
    let mut insts = Vec::new();
    for compiled in analysis.relevant() {
        let code = compiled.code;
        let is_whole = line.is_none() && compiled.owner().name == method;
        let is_from = |&inst: &_| {
            is_whole
                || code
                    .attributed(inst)
                    .any(|site| code.method(site) == method && (line.is_none() || site.line == line))
        };
        insts.extend(code.ids().filter(is_from).map(|inst| compiled.reference(inst)));
    }
    insts
}

fn calls(store: &Store, analysis: &Analysis) -> Html {
    let all = &analysis.calls().all;
    let row = |call: &Call| {
        let Call { source, callee, share } = call;
        let place = printable(&format!(
            "{}{}",
            short_method(&source.method),
            source.line.map(|line| format!(":{line}")).unwrap_or_default()
        ));
        let onclick = show(store, store.view.place, analysis, source);
        let text =
            analysis.own.file_of(&source.method).zip(source.line).map(|(file, line)| printable(file.line(line).trim()));
        html! {
            <tr>
                <td class="number"><b>{numbers::share(*share)}</b></td>
                <td class="share">{bar(share.0 / all[0].share.0)}</td>
                <td class="name">if let Some(onclick) = onclick { {link(place, onclick)} } else { {place} }</td>
                <td class="name">{callee.as_deref().map(|callee| printable(short_method(callee)))}</td>
                <td><code>{text}</code></td>
            </tr>
        }
    };
    html! {
        if !all.is_empty() {
            <h2>{"Your lines"}<span>{"a row for each call, with all that is under it, and one for a line's own code"}</span></h2>
            <div class="overflow">{table("bars lines", &[">Samples", "", "Line", "Calls", "Source"], all.iter().take(MOST_CALLS).map(row))}</div>
        }
    }
}
