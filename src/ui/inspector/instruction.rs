//! Everything about one instruction.

use super::Cards;
use crate::explain::idioms::{Callee, Idiom};
use crate::explain::inlining::outcomes;
use crate::export::printable;
use crate::model::{CompilationId, Decision, InlineSite, InstId, Share, is_harness, short_method};
use crate::session::{Place, Tab};
use crate::ui::code::show_in_raw_log;
use crate::ui::state::{Action, on};
use crate::ui::widgets::link;
use crate::words::numbers::capitalised;
use crate::words::{code_view, decisions, idioms, instructions};
use yew::prelude::*;

const MOST_FRAMES: usize = 40;
const MOST_JUMPS: usize = 8;
const MOST_CANDIDATES: usize = 8;
/// Below this share, where the samples belong is of no interest.
const LEAST_LATE_SHARE: Share = Share(1.0);

impl Cards<'_> {
    pub(super) fn instruction(&self, inst: InstId, note: Html) -> Html {
        let compiled = self.compiled;
        let code = compiled.code;
        let held_by = compiled.idioms.all.iter().filter(|idiom| idiom.insts.binary_search(&inst).is_ok());
        html! {
            <section class="instruction-card">
                <h2>{format!("Instruction {:04x}", code.address(inst) & 0xffff)}{self.raw_link(inst)}</h2>
                <div class="card">
                    <code title={format!("{:#x}", code.address(inst))}>
                        <b>{printable(code.mnemonic(inst))}</b>{" "}{printable(code.operands(inst))}
                    </code>
                    if let Some(help) = instructions::describe(compiled, inst) { <p class="help">{printable(&help)}</p> }
                    {self.figures(&[inst])}
                    if !code.comment(inst).is_empty() {
                        <p class="comment"><code>{printable(code.comment(inst))}</code></p>
                    }
                    {self.jumps(inst)}
                </div>
                {self.decisions(inst)}
                {self.late_samples(inst).unwrap_or_default()}
                <>{for held_by.map(|idiom| self.idiom(idiom))}</>
                {note}
            </section>
        }
    }

    fn raw_link(&self, inst: InstId) -> Html {
        let caption = match self.compiled.code.instructions[inst].offset {
            Some(offset) => format!("Raw line {}", self.store.document().text().line_of(offset as usize) + 1),
            None => "In the saved log".to_owned(),
        };
        let store = self.store.clone();
        let id = self.compiled.id;
        let show = Callback::from(move |_| {
            if let Some(analysis) = &store.current().analysis {
                store.dispatch(show_in_raw_log(&store, analysis.compiled(id), inst));
            }
        });
        link(caption, show)
    }

    fn jumps(&self, inst: InstId) -> Html {
        let compiled = self.compiled;
        let sources = compiled.graph.jumps_to(inst);
        let count = sources.len();
        // Such a call was printed before it was linked, and its address is that of the stub that links it.
        let is_unlinked =
            compiled.idioms.of(inst).is_some_and(|idiom| matches!(idiom.callee(), Some(Callee::Candidates(_))));
        let source = |jump: InstId| html! { <>{" "}{self.address_link(compiled.reference(jump))}</> };
        html! {
            <>
                if let Some(target) = compiled.destination(inst).filter(|_| !(is_unlinked && compiled.is_java_call(inst))) { <p>{"Goes to "}{self.address_link(target)}</p> }
                if count > 0 {
                    <p>
                        {"Jumped to from"}{for sources.take(MOST_JUMPS).map(source)}
                        if count > MOST_JUMPS { {" …"} }
                    </p>
                }
            </>
        }
    }

    fn decisions(&self, inst: InstId) -> Html {
        let profile = &self.compiled.analysis.profile;
        let decided: Vec<&Decision> = profile.decisions_at(self.compiled.reference(inst)).collect();
        let paragraph = |decision: &Decision| html! { <p>{printable(&decisions::sentence(decision))}</p> };
        let remedy = decided.iter().find_map(|decision| decisions::remedy(decision));
        html! {
            if !decided.is_empty() {
                <div class="card decision">
                    <h3>{"From the compiler's log"}</h3>
                    {for decided.iter().copied().map(paragraph)}
                    if let Some(outcomes) = outcomes(self.compiled, inst) { <p>{code_view::outcomes(outcomes)}</p> }
                    if let Some(remedy) = remedy { <p class="remedy">{printable(&remedy)}</p> }
                </div>
            }
        }
    }

    fn late_samples(&self, inst: InstId) -> Option<Html> {
        if self.compiled.heat.placed(self.gauge.event, &[inst])? < LEAST_LATE_SHARE {
            return None;
        }
        let (sentence, waited_for) = code_view::late_samples(self.compiled, inst)?;
        Some(html! {
            <div class="card skid">
                <h3>{"Samples land late"}</h3>
                <p>{printable(&sentence)}{self.address_link(self.compiled.reference(waited_for))}{"."}</p>
            </div>
        })
    }

    fn idiom(&self, idiom: &Idiom) -> Html {
        html! {
            <div class="card">
                <h3>{printable(&capitalised(&idioms::caption(idiom)))}</h3>
                <p>
                    {printable(&idioms::explanation(self.compiled, idiom))}
                    if idiom.insts.len() > 1 { {" "}{link("Show", self.marking(&idiom.insts))} }
                </p>
                if let Some(Callee::Candidates(candidates)) = idiom.callee() {
                    <p class="candidates">{code_view::candidates(candidates.len())}</p>
                    <ul>{for candidates.iter().take(MOST_CANDIDATES).map(|&id| self.candidate(id))}</ul>
                }
            </div>
        }
    }

    fn candidate(&self, id: CompilationId) -> Html {
        let name = self.compiled.analysis.profile.compilations[id].owner.short_name();
        let place = Place { listing: Some(id), ..self.store.view.place };
        html! { <li>{link(printable(&name), on(self.store, move || Action::Go(place)))}</li> }
    }

    pub(super) fn frames(&self, inst: InstId) -> Html {
        let code = self.compiled.code;
        let sites: Vec<&InlineSite> = code.attributed(inst).collect();
        if sites.is_empty() {
            return html! {};
        }
        let frame = |site: &&InlineSite| {
            let method = printable(code.method(site));
            html! {
                <p title={method.clone()}>
                    if is_harness(&method) { {"JMH's stub"} } else { <code>{short_method(&method)}</code> }
                    <small>{" "}{code_view::line_or_bci(site)}</small>
                </p>
            }
        };
        html! {
            <section>
                <h2>{"Inlined from"}{link("Flame graph", on(self.store, || Action::Tab(Tab::Flame)))}</h2>
                <div class="card frames">
                    {for sites.iter().take(MOST_FRAMES).map(frame)}
                    if sites.len() > MOST_FRAMES { <p>{"…"}</p> }
                    <small>{printable(&code_view::basis_of_frames(code, inst))}</small>
                    if self.store.workspace.sources.is_empty() { <p><small>{code_view::ASK_FOR_SOURCE}</small></p> }
                </div>
            </section>
        }
    }
}
