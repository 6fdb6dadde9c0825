//! What stands above the code: the verdict, the ledger, and the warnings.

mod caveats;
mod ledger;

pub use ledger::colours;

use super::state::{Action, Props, Shared, Store, on};
use super::widgets::{self, link};
use crate::explain::Analysis;
use crate::explain::causes::Cause;
use crate::explain::ledger::{CauseKind, Line};
use crate::export::printable;
use crate::session::Examined;
use crate::words::causes::{self, Worded};
use crate::words::code_view;
use yew::prelude::*;

/// In bytes: about four lines in a window of 1366 pixels.
const LONGEST_DETAIL: usize = 380;

/// What is worded once for a profile.
struct Answer {
    verdict: Worded,
    lines: Vec<Line>,
}

#[function_component]
pub fn Verdict(Props { store }: &Props) -> Html {
    let examined = Shared(store.current());
    let answer = use_memo(examined.clone(), |examined| {
        let analysis = examined.analysis.as_ref()?;
        Some(Answer { verdict: causes::verdict(analysis)?, lines: analysis.ledger().lines() })
    });
    let caveats = use_memo((examined.clone(), store.compilation().is_some()), |_| caveats::caveats(store, &examined));
    // A segment of the ledger that the user has chosen. Its words take the verdict's place.
    let choice = use_state(|| None::<(Shared<Examined>, CauseKind)>);
    let chosen = choice.as_ref().filter(|(of, _)| *of == examined).map(|(_, kind)| *kind);
    let choose = {
        let (examined, choice) = (examined.clone(), choice.setter());
        Callback::from(move |kind: Option<CauseKind>| choice.set(kind.map(|kind| (examined.clone(), kind))))
    };
    html! {
        <>
            if let (Some(analysis), Some(answer)) = (&examined.analysis, &*answer) {
                <section class="answer" aria-label="Verdict">
                    {words(store, analysis, answer, chosen, &choose)}
                    {ledger::bar(store, analysis, &answer.lines, chosen, &choose)}
                </section>
            }
            {(*caveats).clone()}
        </>
    }
}

fn words(
    store: &Store,
    analysis: &Analysis,
    answer: &Answer,
    chosen: Option<CauseKind>,
    choose: &Callback<Option<CauseKind>>,
) -> Html {
    let other_line = answer.lines.iter().find(|line| Some(line.kind) == chosen && chosen != answer.verdict.kind);
    let Some(line) = other_line else {
        return html! { <Statement store={store.clone()} worded={answer.verdict.clone()} /> };
    };
    let cause = if line.kind.is_cause() { Cause::of(analysis, line.kind) } else { None };
    let worded = cause.map_or_else(|| code_view::ledger_line(analysis, line), |cause| causes::worded(analysis, &cause));
    let way_back = link("Back to the verdict", choose.reform(|_| None));
    html! { <Statement store={store.clone()} {worded} {way_back} /> }
}

#[derive(Properties, PartialEq)]
struct StatementProps {
    store: Store,
    worded: Worded,
    /// A link that follows the others.
    #[prop_or_default]
    way_back: Html,
}

/// A long detail is cut to its first lines at first, so that the remedy and the code stay in view.
#[function_component]
fn Statement(StatementProps { store, worded, way_back }: &StatementProps) -> Html {
    let opened = use_state(|| None::<String>);
    let is_cut = worded.detail.len() > LONGEST_DETAIL && opened.as_ref() != Some(&worded.detail);
    let open = {
        let detail = worded.detail.clone();
        Callback::from(move |_| opened.set(Some(detail.clone())))
    };
    let (insts, line) = (worded.insts.clone(), worded.source.clone());
    html! {
        <div class="statement" aria-live="polite">
            <p>
                <span class={is_cut.then_some("cut")}>
                    <b>{printable(&worded.headline)}</b>{" "}<span class="rest">{printable(&worded.detail)}</span>
                </span>
                {" "}
                if is_cut { <span class="rest">{link("More", open)}{" "}</span> }
                if let Some(certainty) = &worded.certainty { <span class="muted">{printable(certainty)}</span>{" "} }
                if !insts.is_empty() { {link("Show", on(store, move || Action::MarkCause(insts.clone(), line.clone())))}{" "} }
                {way_back.clone()}
            </p>
            if worded.remedy.is_some() || worded.command.is_some() {
                <div class="remedy">
                    {worded.remedy.as_deref().map(printable)}{" "}
                    if let Some(command) = &worded.command {
                        <Rerun key={command.clone()} store={store.clone()} command={command.clone()}
                            is_check={worded.kind.is_some()} />
                    }
                </div>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct RerunProps {
    store: Store,
    command: String,
    /// It would confirm a cause, as opposed to recording what is missing.
    is_check: bool,
}

/// A command takes several lines, so it waits behind a link.
#[function_component]
fn Rerun(RerunProps { store, command, is_check }: &RerunProps) -> Html {
    let is_open = use_state(|| false);
    let flip = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        <>
            <button class="link" aria-expanded={is_open.to_string()} onclick={flip}>
                {if *is_check { "Command to check it" } else { "Command" }}
            </button>
            if *is_open { {widgets::command(store, command)} }
        </>
    }
}
