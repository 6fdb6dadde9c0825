//! The loop around the selection, and the dependency chains that it carries.

use super::Cards;
use crate::explain::ExplainedLoop;
use crate::export::printable;
use crate::flow::Chain;
use crate::model::InstId;
use crate::ui::widgets::link;
use crate::words::numbers::counted;
use crate::words::{code_view, loops};
use std::cmp::Reverse;
use yew::prelude::*;

const MOST_CHAINS: usize = 6;

impl Cards<'_> {
    pub(super) fn loop_card(&self, explained: &ExplainedLoop) -> Html {
        let carried = &explained.facts.carried;
        let mut chains: Vec<&Chain> = carried.chains().unwrap_or_default().iter().collect();
        chains.sort_by_cached_key(|chain| Reverse(chain.links.len()));
        let unbroken = |phrase: loops::Phrase| phrase.text.replace(' ', "\u{a0}");
        let phrases: Vec<String> = loops::phrases(explained).into_iter().map(unbroken).collect();
        let copies = explained.stages();
        let copy = |(stage, own): &(_, ExplainedLoop)| {
            crate::ui::widgets::fact(
                link(loops::stage(*stage), self.marking(&own.shape.insts)),
                self.sum(&own.shape.insts).unwrap_or_default(),
            )
        };
        html! {
            <section class="loop-card">
                <h2>{loops::name(explained)}<span>{self.sum(&explained.shape.insts)}</span></h2>
                <div class="card">
                    <p>{phrases.join(", ")}</p>
                    if let Some(estimate) = loops::estimate(explained) { <p class="estimate">{printable(&estimate)}</p> }
                    if copies.len() > 1 {
                        <h3>{"One loop of the source"}</h3>
                        {for copies.iter().map(copy)}
                    }
                    if !chains.is_empty() {
                        <h3>{"Carried from trip to trip"}</h3>
                        {for chains.into_iter().take(MOST_CHAINS).map(|chain| self.chain(chain))}
                    } else if let Some(sentence) = code_view::no_chains(carried) {
                        <p>{sentence}</p>
                    }
                    {self.export_buttons(&explained.shape.insts)}
                    {self.llvm_mca_button(explained)}
                </div>
            </section>
        }
    }

    fn chain(&self, chain: &Chain) -> Html {
        let mnemonics = loops::chain_mnemonics(self.compiled, chain);
        let name = format!("{mnemonics} through {}", loops::chain_holder(self.compiled, chain));
        html! {
            <div class="fact chain">
                <span>
                    {link(printable(&name), self.marking(&chain.insts))}
                    <small>{" "}{counted(chain.links.len(), "link")}</small>
                </span>
                <b>{self.sum(&chain.insts)}</b>
            </div>
        }
    }

    fn sum(&self, insts: &[InstId]) -> Option<String> {
        Some(code_view::sum_of_lines(self.compiled.heat.coverage(), self.gauge.sum(self.compiled, insts)?))
    }
}
