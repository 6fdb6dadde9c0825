//! The cause of each benchmark in the table of scores. They are found one at a time, after the table is drawn.

use super::PlaceProps;
use crate::session::{Examined, Place};
use crate::ui::browser;
use crate::ui::pacing::Pacer;
use crate::ui::state::{Action, Dispatcher};
use crate::ui::widgets::link;
use crate::words::causes::{self, Worded};
use crate::words::page;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// The verdict on a benchmark's first fork.
pub struct Brief {
    verdict: Worded,
    /// The first cause and its share.
    label: String,
}

impl Brief {
    /// `None` for a benchmark without heat.
    fn of(examined: &Examined) -> Option<Self> {
        let analysis = examined.analysis.as_ref()?;
        let verdict = causes::verdict(analysis)?;
        let cause = analysis.causes().iter().find(|cause| Some(cause.kind) == verdict.kind);
        let mut label = if analysis.profile.quoted.verdict.is_some() {
            verdict.headline.clone()
        } else {
            page::cause_in_brief(cause)
        };
        if analysis.benchmark().is_some_and(|benchmark| benchmark.reports.len() > 1) {
            label += page::IN_FIRST_FORK;
        }
        Some(Self { label, verdict })
    }

    pub fn cell(&self, dispatcher: &Dispatcher, place: Place) -> Html {
        let verdict = &self.verdict;
        let insts = verdict.insts.clone();
        let label = if verdict.kind.is_none() {
            self.label.clone().into()
        } else if insts.is_empty() {
            link(self.label.clone(), dispatcher.on(move || Action::ShowVerdict(place)))
        } else {
            link(self.label.clone(), dispatcher.on(move || Action::MarkIn(place, insts.clone())))
        };
        html! { <span class={verdict.kind.is_none().then_some("muted")} title={verdict.message()}>{label}</span> }
    }
}

/// One entry for each of these benchmarks, once all are found.
#[hook]
pub fn use_briefs(props: &PlaceProps, benchmarks: Range<usize>) -> Option<Rc<Vec<Option<Brief>>>> {
    let wanted = (props.workspace.clone(), props.place.log, benchmarks);
    let finished = use_state(|| None);
    let setter = finished.setter();
    use_effect_with(wanted.clone(), move |wanted| {
        let is_stale = Rc::new(Cell::new(false));
        let (wanted, should_stop) = (wanted.clone(), is_stale.clone());
        spawn_local(async move {
            let (workspace, log, benchmarks) = &wanted;
            let mut briefs = Vec::new();
            for benchmark in benchmarks.clone() {
                browser::pause().await;
                if should_stop.get() {
                    return;
                }
                let mut pacer = Pacer::new();
                let examined = workspace.examine(Place::new(*log, benchmark));
                pacer.analyse(&examined).await;
                briefs.push(Brief::of(&examined));
            }
            setter.set(Some((wanted, Rc::new(briefs))));
        });
        move || is_stale.set(true)
    });
    match &*finished {
        Some((asked, briefs)) if *asked == wanted => Some(briefs.clone()),
        _ => None,
    }
}
