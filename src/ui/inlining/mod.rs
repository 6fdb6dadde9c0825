//! The Inlining view: a flame graph of the inline frames, the compiler's decisions, and heat by source line.

mod decisions;

use super::code::{gauge, unit_switch};
use super::state::{Action, Props, Store, on};
use super::widgets::{self, bar, link, table};
use crate::explain::Compiled;
use crate::explain::inlining::{Attribution, Inlined, InlinedId, LineHeat, Position};
use crate::export::printable;
use crate::layout::{Flame, Gauge, flames};
use crate::model::{Coverage, IndexVec, InstRef};
use crate::session::Unit;
use crate::words::code_view;
use yew::prelude::*;

/// The height of one level of the flame graph, in pixels.
const LEVEL: usize = 26;
const DEEPEST: usize = 40;
const MOST_LINES: usize = 60;

#[function_component]
pub fn Inlining(Props { store }: &Props) -> Html {
    let examined = store.current();
    let compiled = examined.analysis.as_ref().and_then(|analysis| store.compiled(analysis));
    let content = compiled.and_then(|compiled| content(store, compiled));
    html! {
        <>
            {widgets::title(store, compiled.map(|compiled| unit_switch(store, compiled)))}
            <div class="page" tabindex="0" role="region" aria-label="Inlining">
                {content.unwrap_or_else(|| html! { <p>{code_view::NO_FRAMES}</p> })}
            </div>
        </>
    }
}

/// What the parts of the view share.
struct Page<'a> {
    store: &'a Store,
    gauge: Gauge,
    cursor: Option<InstRef>,
}

fn content(store: &Store, compiled: Compiled) -> Option<Html> {
    let profile = &compiled.analysis.profile;
    let gauge = gauge(store, compiled);
    let compilations = gauge.summed_compilations(compiled.analysis);
    if compilations.iter().all(|&id| profile.listing(id).code.sites.is_empty()) {
        return None;
    }
    let attribution = Attribution { profile, compilations: &compilations, event: gauge.event };
    let measure = match profile.scale.events.get(gauge.event) {
        None => "instructions".to_owned(),
        Some(event) => {
            let whole =
                if gauge.unit == Unit::Region { compiled.owner().short_name() } else { "the listed code".to_owned() };
            printable(&format!("{} in {whole}", event.name.as_deref().unwrap_or("samples")))
        }
    };
    let page = Page { store, gauge, cursor: store.cursor(compiled.analysis) };
    Some(html! {
        <>
            <p class="muted">
                {code_view::INLINING_IS_APPROXIMATE}
                if profile.coverage == Coverage::Partial { {" "}{code_view::PARTIAL_HEAT} }
            </p>
            <h2>{"Inlined methods"}<span>{format!("widths are {measure}")}</span></h2>
            {page.flame_graph(&attribution.tree())}
            {decisions::section(store, compiled, &compilations)}
            <h2>{"By method and line"}</h2>
            <div class="overflow">{page.lines(attribution.lines())}</div>
        </>
    })
}

impl Page<'_> {
    fn holds_cursor(&self, insts: &[InstRef]) -> bool {
        self.cursor.is_some_and(|cursor| insts.binary_search(&cursor).is_ok())
    }

    fn marking(&self, insts: Vec<InstRef>) -> Callback<MouseEvent> {
        on(self.store, move || Action::Mark(insts.clone()))
    }

    fn flame_graph(&self, tree: &IndexVec<InlinedId, Inlined>) -> Html {
        let mut flames = flames(tree);
        flames.retain(|flame| tree[flame.id].depth < DEEPEST);
        let levels = flames.iter().map(|flame| tree[flame.id].depth + 1).max().unwrap_or(0);
        let whole: f64 = tree.iter().map(|inlined| inlined.own).sum();
        let draw = |flame: Flame| {
            let inlined = &tree[flame.id];
            let style = format!(
                "left:{:.3}%;width:{:.3}%;top:{}px;--tint:{:.2}",
                flame.left * 100.0,
                flame.width * 100.0,
                inlined.depth * LEVEL,
                (inlined.own / whole).sqrt()
            );
            let total = self.gauge.amount(inlined.total);
            let own = self.gauge.amount(inlined.own);
            let title = printable(&format!("{}: {total}, of which {own} in its own code", inlined.method));
            let class = self.holds_cursor(&inlined.insts).then_some("current");
            html! {
                <button {class} {style} {title} onclick={self.marking(inlined.insts.clone())}>
                    {printable(&code_view::method(&inlined.method))}{" "}<b>{total}</b>
                </button>
            }
        };
        html! { <div class="flame" style={format!("height:{}px", levels * LEVEL)}>{for flames.into_iter().map(draw)}</div> }
    }

    fn lines(&self, lines: Vec<(Position, LineHeat)>) -> Html {
        let peak = lines.first().map_or(1.0, |(_, heat)| heat.own);
        let row = |(position, heat): (Position, LineHeat)| {
            html! {
                <tr class={self.holds_cursor(&heat.insts).then_some("current")}>
                    <td class="number"><b>if heat.own > 0.0 { {self.gauge.amount(heat.own)} }</b></td>
                    <td class="share">{bar(heat.own / peak)}</td>
                    <td class="number muted">{self.gauge.amount(heat.total)}</td>
                    <td class="name" title={printable(position.method)}>
                        {link(printable(&code_view::method(position.method)), self.marking(heat.insts.clone()))}
                    </td>
                    <td class="number">{position.line}</td>
                </tr>
            }
        };
        table(
            "bars lines",
            &[">Own", "", ">With inlined", "Method", ">Line"],
            lines.into_iter().take(MOST_LINES).map(row),
        )
    }
}
