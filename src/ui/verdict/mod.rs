//! What stands above the code: the verdict, the ledger, and the warnings.

mod caveats;
mod ledger;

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
    let Some(line) = other_line else { return statement(store, &answer.verdict, html! {}) };
    let cause = if line.kind.is_cause() { Cause::of(analysis, line.kind) } else { None };
    let worded = cause.map_or_else(|| code_view::ledger_line(analysis, line), |cause| causes::worded(analysis, &cause));
    statement(store, &worded, link("Back to the verdict", choose.reform(|_| None)))
}

fn statement(store: &Store, worded: &Worded, way_back: Html) -> Html {
    let insts = worded.insts.clone();
    html! {
        <div class="statement" aria-live="polite">
            <p>
                <b>{printable(&worded.headline)}</b>{" "}{printable(&worded.detail)}{" "}
                if let Some(certainty) = &worded.certainty { <span class="muted">{printable(certainty)}</span>{" "} }
                if !insts.is_empty() { {link("Show", on(store, move || Action::Mark(insts.clone())))}{" "} }
                {way_back}
            </p>
            if let Some(remedy) = &worded.remedy { <p class="remedy">{printable(remedy)}</p> }
            if let Some(command) = &worded.command { {widgets::command(store, command)} }
        </div>
    }
}
