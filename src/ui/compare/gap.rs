//! The gap between the two sides, by cause: in words, and as a chart.

use super::{PairProps, SIDES};
use crate::explain::compare::Gap;
use crate::model::Share;
use crate::ui::state::{Action, Store};
use crate::ui::widgets::{command, link};
use crate::words::causes::kind_meaning;
use crate::words::compare::GapCause;
use crate::words::{numbers, page};
use yew::prelude::*;

/// Nothing when no cause was found. The summary says so.
pub fn causes(store: &Store, props: &PairProps) -> Html {
    let comparison = &props.comparison;
    let Some(gap) = &comparison.facts.gap else { return html! {} };
    if comparison.causes.is_empty() {
        return html! {};
    }
    let story = |cause: &GapCause| {
        html! {
            <div class="gap-cause">
                <p><b>{&cause.headline}</b>{" "}{&cause.detail}{" "}{show(props, gap, cause).map(|onclick| link("Show", onclick))}</p>
                if let Some(remedy) = &cause.remedy { <p class="muted">{remedy}</p> }
                if let Some(text) = &cause.command { {command(store, text)} }
            </div>
        }
    };
    html! { <div class="by-cause"><div>{for comparison.causes.iter().map(story)}</div>{chart(props, gap)}</div> }
}

/// Marks a cause's code on the slower side, or goes to the stacks that show its call.
fn show(props: &PairProps, gap: &Gap, cause: &GapCause) -> Option<Callback<MouseEvent>> {
    let (place, insts) = (props.pair[gap.slower], cause.insts.clone());
    if insts.is_empty() {
        return cause.callee.as_ref().map(|_| props.dispatcher.on(move || Action::ShowVerdict(place)));
    }
    Some(props.dispatcher.on(move || Action::MarkIn(place, insts.clone())))
}

/// Each bar starts where the one above it ends, so together they span the gap.
fn chart(props: &PairProps, gap: &Gap) -> Html {
    let mut start = 0.0;
    let mut row = |name: Html, percent: f64, class: &'static str| {
        let style = format!("margin-left:{start:.1}%;width:{:.1}%", percent.min(100.0 - start));
        start += percent;
        html! {
            <tr>
                <th scope="row">{name}</th>
                <td class="wide"><span class="span"><span {class} {style} /></span></td>
                <td class="number"><b>{format!("{percent:.0}%")}</b></td>
                <td class="number muted">{gap.extra.map(|extra| numbers::time(extra, Share(percent)))}</td>
            </tr>
        }
    };
    let mut rows = Vec::new();
    for cause in &props.comparison.causes {
        let name = page::cause_name(cause.kind, cause.callee.as_deref(), cause.certainty);
        let name = match show(props, gap, cause) {
            Some(onclick) => link(name, onclick),
            None => name.into(),
        };
        let name = html! { <span title={kind_meaning(cause.kind)}>{name}</span> };
        rows.push(row(name, cause.share_of_gap, ["a", "b"][gap.slower]));
    }
    rows.push(row("unexplained".into(), gap.unexplained(), "rest"));
    html! {
        <div class="gap-chart">
            <h2>{"The gap by cause"}<span>{page::extra_time(SIDES[gap.slower], gap.extra)}</span></h2>
            <table><tbody>{rows}</tbody></table>
        </div>
    }
}
