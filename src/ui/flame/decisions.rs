//! The compiler's decisions, as one tree for each hot compilation.

use crate::explain::Compiled;
use crate::explain::inlining::{Decided, decision_tree};
use crate::export::printable;
use crate::layout::Gauge;
use crate::model::{CompilationId, DecisionKind, InstRef, Share, short_method};
use crate::ui::code::gauge;
use crate::ui::state::{Action, Store, on};
use crate::ui::widgets::{link, table};
use crate::words::numbers::counted;
use crate::words::{code_view, decisions};
use yew::prelude::*;

/// Besides the one on screen.
const MOST_COMPILATIONS: usize = 8;
const LEAST_SHARE: Share = Share(1.0);
/// Deeper calls are indented no further.
const DEEPEST_INDENT: usize = 14;

/// `compilations` has the hottest first.
pub fn section(store: &Store, shown: Compiled, compilations: &[CompilationId]) -> Html {
    let profile = &shown.analysis.profile;
    if !profile.has_decisions() {
        return html! { if !profile.scale.events.is_empty() { <p class="muted">{code_view::ASK_FOR_DECISIONS}</p> } };
    }
    let is_warm = |id: CompilationId| {
        let share = profile.scale.main_share_of(&profile.compilations[id].weights);
        share.is_some_and(|share| share >= LEAST_SHARE)
    };
    let others = compilations.iter().copied().filter(|&id| id != shown.id && is_warm(id));
    let mut listed: Vec<CompilationId> = others.take(MOST_COMPILATIONS).chain([shown.id]).collect();
    listed.sort_unstable();
    let tree = |compilation: CompilationId| {
        html! { <Tree key={format!("{} {}", store.view.place.whole(), compilation.index())} store={store.clone()} {compilation} /> }
    };
    let measure = gauge(store, shown).measure(shown).map(|measure| format!(" · {measure}"));
    html! {
        <>
            <h2>{"The compiler's decisions"}<span>{code_view::DECISIONS_ARE_FROM}{measure}</span></h2>
            <>{for listed.into_iter().map(tree)}</>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct TreeProps {
    store: Store,
    compilation: CompilationId,
}

#[function_component]
fn Tree(TreeProps { store, compilation }: &TreeProps) -> Html {
    let shows_all = use_state(|| false);
    let examined = store.current();
    let Some(analysis) = &examined.analysis else { return html! {} };
    if analysis.profile.compilations.get(*compilation).is_none() {
        return html! {};
    }
    let compiled = analysis.compiled(*compilation);
    let gauge = gauge(store, compiled);
    let tree = decision_tree(&analysis.profile, *compilation, gauge.event);
    if tree.is_empty() {
        return html! {};
    }
    let shown: Vec<&Decided> = tree.iter().filter(|node| *shows_all || node.matters).collect();
    let switch = if *shows_all {
        "Show only the hot ones".to_owned()
    } else {
        format!("Show all {}", counted(tree.len(), "decision"))
    };
    let flip = {
        let shows_all = shows_all.clone();
        Callback::from(move |_| shows_all.set(!*shows_all))
    };
    let cursor = store.cursor(analysis);
    let owner = compiled.owner();
    html! {
        <>
            <h3 class="decided-in">
                {printable(&owner.short_name())}<small>{printable(&owner.compilation())}</small>
                if tree.iter().any(|node| !node.matters) { {link(switch, flip)} }
            </h3>
            if !shown.is_empty() {
                {table("decisions", &[">Heat", "Decision"], shown.into_iter().map(|node| row(store, &gauge, cursor, node)))}
            }
        </>
    }
}

/// What went as expected takes one line. The others get their sentence, and their remedy.
fn row(store: &Store, gauge: &Gauge, cursor: Option<InstRef>, node: &Decided) -> Html {
    let decision = node.decision;
    let label = printable(&decisions::label(decision));
    let sentence = printable(&decisions::sentence(decision));
    let callee = decision.kind.callee().map(|callee| printable(short_method(callee)));
    let name = callee.clone().unwrap_or_else(|| label.clone());
    let remedy = if node.matters { decisions::remedy(decision) } else { None };
    let insts = node.insts.clone();
    let is_refused = matches!(decision.kind, DecisionKind::NotInlined(_));
    let is_expected = matches!(decision.kind, DecisionKind::Inlined(_) | DecisionKind::Intrinsic { .. });
    let is_current = cursor.is_some_and(|cursor| insts.binary_search(&cursor).is_ok());
    html! {
        <tr class={classes!(is_refused.then_some("refused"), is_current.then_some("current"))} data-kind={decisions::kind(decision)}>
            <td class="number"><b>if node.weight > 0.0 { {gauge.amount(node.weight)} }</b></td>
            <td class="subject" style={format!("--depth:{}", node.depth.min(DEEPEST_INDENT))} title={is_expected.then_some(sentence.clone())}>
                if insts.is_empty() { {name} } else { {link(name, on(store, move || Action::Mark(insts.clone())))} }
                if callee.is_some() { {" "}<small><b>{label}</b></small> }
                if let Some(line) = decision.frames[0].line { {" "}<small>{format!("line {line}")}</small> }
                if node.callee_weight > 0.0 {
                    {" "}<small title={code_view::CALLEE_HEAT}>{format!("{} in the callee", gauge.amount(node.callee_weight))}</small>
                }
                if !is_expected { <p>{sentence}</p> }
                if let Some(remedy) = remedy { <p class="remedy">{printable(&remedy)}</p> }
            </td>
        </tr>
    }
}
