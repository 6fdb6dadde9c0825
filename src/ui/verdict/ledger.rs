//! The ledger as one bar, with a legend. Choosing a segment goes to its instructions and marks them.

use crate::explain::Analysis;
use crate::explain::ledger::{CauseKind, Line};
use crate::model::Share;
use crate::session::Unit;
use crate::ui::state::{Action, Store};
use crate::words::causes::{kind_meaning, kind_name};
use crate::words::{code_view, numbers};
use yew::prelude::*;

/// Smaller lines have a segment, but no entry in the legend.
const LEAST_NAMED: Share = Share(2.0);
/// As many as views.css has. Further causes share the last.
const CAUSE_COLOURS: usize = 8;

pub fn bar(
    store: &Store,
    analysis: &Analysis,
    lines: &[Line],
    chosen: Option<CauseKind>,
    choose: &Callback<Option<CauseKind>>,
) -> Html {
    let mut segments = Vec::new();
    let mut legend = Vec::new();
    for (kind, class) in colours(lines) {
        let Some(line) = lines.iter().find(|line| line.kind == kind) else { continue };
        let name = kind_name(line.kind);
        let amount = amount(store, analysis, line);
        let onclick = {
            let (store, choose, kind) = (store.clone(), choose.clone(), line.kind);
            Callback::from(move |_| {
                choose.emit(Some(kind));
                mark(&store, kind);
            })
        };
        let title = format!("{name}, {amount}. {}", kind_meaning(line.kind));
        let style = format!("flex-grow:{:.3}", line.share.0);
        segments.push(html! { <i class={class.clone()} {style} title={title.clone()} onclick={&onclick} /> });
        if line.share >= LEAST_NAMED {
            let is_pressed = chosen == Some(line.kind);
            legend.push(html! {
                <button aria-pressed={is_pressed.to_string()} {title} {onclick}><i {class} />{name}{" "}<b>{amount}</b></button>
            });
        }
    }
    html! {
        if lines.iter().any(|line| line.kind != CauseKind::Unknown) {
            <div class="ledger" role="group" aria-label="Where the time goes">
                <div class="segments" aria-hidden="true">{for segments}</div>
                <small title={code_view::LEDGER_IS_ESTIMATED}>{"estimated"}</small>
                <div class="kinds">{for legend}</div>
            </div>
        }
    }
}

/// The class of each kind. Causes come first, each group by size.
pub fn colours(lines: &[Line]) -> Vec<(CauseKind, String)> {
    let mut lines: Vec<&Line> = lines.iter().collect();
    lines.sort_by_cached_key(|line| !line.kind.is_cause());
    lines.into_iter().enumerate().map(|(rank, line)| (line.kind, colour(line, rank))).collect()
}

fn colour(line: &Line, rank: usize) -> String {
    match line.kind {
        kind if kind.is_cause() && line.share < LEAST_NAMED => "minor".to_owned(),
        kind if kind.is_cause() => format!("cause-{}", (rank + 1).min(CAUSE_COLOURS)),
        CauseKind::Work => "work".to_owned(),
        CauseKind::Unknown => "unknown".to_owned(),
        _ => "apart".to_owned(),
    }
}

/// The time of an operation is spread over the benchmark's own samples. Other threads have no part in it.
fn amount(store: &Store, analysis: &Analysis, line: &Line) -> String {
    let own = analysis.ledger().benchmark_share();
    match analysis.sampled_timing() {
        Some(timing) if store.view.unit == Unit::Time && line.kind != CauseKind::OtherThreads && own > Share::NONE => {
            numbers::time(timing, line.share.times(Share::ALL.0 / own.0))
        }
        _ => numbers::share(line.share),
    }
}

/// Without a listing, it only clears the marks of the segment before.
fn mark(store: &Store, kind: CauseKind) {
    let examined = store.current();
    let Some(analysis) = &examined.analysis else { return };
    let insts: Vec<_> = analysis.ledger().entries_of(kind).flat_map(|entry| entry.insts()).collect();
    store.dispatch(if insts.is_empty() { Action::Escape } else { Action::Mark(insts) });
}
