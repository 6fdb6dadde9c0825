//! The Graph view: the basic blocks of a method or a loop. It shares the selection with Code.

mod canvas;
mod drawing;
mod moves;
mod viewport;

use super::code::{self, fold_switch, unit_switch};
use super::inspector::{excerpt, save_picture};
use super::state::{Props, Shared, Store};
use super::widgets::{self, toggle};
use crate::explain::Compiled;
use crate::layout::graph::FlowGraph;
use crate::layout::{Folding, Gauge};
use crate::model::{CompilationId, EventId, InstId, LoopId};
use crate::session::{Examined, Unit};
use crate::words::code_view;
use canvas::Canvas;
use yew::prelude::*;

/// A graph, laid out.
struct ShownGraph {
    subject: Subject,
    graph: FlowGraph,
    gauge: Gauge,
}

/// All that a graph depends on, but for the opened folds.
#[derive(Clone, PartialEq)]
struct Subject {
    examined: Shared<Examined>,
    compilation: CompilationId,
    only: Option<LoopId>,
    event: EventId,
    unit: Unit,
    unfolded: bool,
}

impl ShownGraph {
    fn compiled(&self) -> Compiled<'_> {
        let analysis = self.subject.examined.analysis.as_ref().expect("only an analysis has compilations");
        analysis.compiled(self.subject.compilation)
    }

    fn hides_opened(&self, store: &Store) -> bool {
        let code = self.compiled().body.code;
        let mut hidden = self.graph.boxes.iter().filter(|block| block.is_fold).flat_map(|block| &block.insts);
        hidden.any(|&inst| store.unfolded.contains(&code.address(inst)))
    }
}

#[function_component]
pub fn GraphView(Props { store }: &Props) -> Html {
    let latest = use_mut_ref(|| None::<Shared<ShownGraph>>);
    let examined = store.current();
    let compiled = examined.analysis.as_ref().and_then(|analysis| store.compiled(analysis));
    let cursor = examined.analysis.as_ref().and_then(|analysis| store.cursor(analysis));
    let (Some(compiled), Some(cursor)) = (compiled, cursor) else {
        return html! { <>{widgets::title(store, None)}{code::no_listing(store)}</> };
    };
    let examined = Shared(examined.clone());
    // The loop is the one that Code has selected. It holds here for as long as the cursor stays in it.
    let selected = store.selected_loop(compiled.analysis).map(|own| own.id);
    let earlier = latest
        .borrow()
        .as_ref()
        .filter(|known| known.subject.examined == examined && known.subject.compilation == compiled.id)
        .and_then(|known| known.subject.only);
    let only = selected.or(earlier).filter(|&id| compiled.loops[id].holds(cursor.inst));
    let choose_loop = {
        let (store, latest, compilation) = (store.clone(), latest.clone(), compiled.id);
        Callback::from(move |id: Option<LoopId>| {
            latest.take();
            store.dispatch(id.map_or(super::state::Action::Select { inst: cursor, extend: false }, |id| {
                super::state::Action::SelectLoop(compilation, id)
            }));
        })
    };
    let view = &store.view;
    let subject = Subject {
        examined,
        compilation: compiled.id,
        only,
        event: view.event,
        unit: view.unit,
        unfolded: view.unfolded,
    };
    let known = latest.take().filter(|known| known.subject == subject && !known.hides_opened(store));
    let shown = known.map_or_else(|| lay_out(store, compiled, subject), Ok);
    *latest.borrow_mut() = shown.as_ref().ok().cloned();

    let controls = html! {
        <>
            {unit_switch(store, compiled)}
            {extent_switch(only, compiled.loop_of(cursor.inst), &choose_loop)}
            <div class="toggles">{fold_switch(store)}</div>
        </>
    };
    html! {
        <>
            {widgets::title(store, Some(controls))}
            <super::verdict::Verdict store={store.clone()} />
            {match shown {
                Ok(shown) => html! { <Canvas store={store.clone()} {shown} {choose_loop} /> },
                Err(refusal) => html! { <div class="page"><p>{refusal}</p></div> },
            }}
        </>
    }
}

fn lay_out(store: &Store, compiled: Compiled, subject: Subject) -> Result<Shared<ShownGraph>, String> {
    let gauge = code::gauge(store, compiled);
    let folding = Folding { is_enabled: !subject.unfolded, event: gauge.event, opened: &store.unfolded };
    let graph = FlowGraph::new(compiled, subject.only, folding, &gauge)
        .map_err(|too_large| code_view::graph_too_large(too_large.nodes))?;
    Ok(Shared::new(ShownGraph { subject, graph, gauge }))
}

fn extent_switch(only: Option<LoopId>, around_cursor: Option<LoopId>, choose: &Callback<Option<LoopId>>) -> Html {
    let choose_loop = around_cursor.map(|id| choose.reform(move |_| Some(id)));
    html! {
        <div class="toggles" role="group" aria-label="Extent">
            {toggle("Method", "Show all of the method", only.is_none(), Some(choose.reform(|_| None)))}
            {toggle("Loop", "Show only the loop around the selection (l)", only.is_some(), choose_loop)}
        </div>
    }
}

fn save(store: &Store, shown: &ShownGraph) {
    let mut insts: Vec<InstId> = shown.graph.boxes.iter().flat_map(|block| block.insts.iter().copied()).collect();
    insts.sort_unstable();
    let excerpt = excerpt(store, shown.compiled(), &insts);
    save_picture(&excerpt, "-graph", &excerpt.graph_svg(&shown.graph, &shown.gauge));
}
