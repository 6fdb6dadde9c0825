//! The panel beside the code: the source, and the details of what is selected.

mod exports;
mod figures;
mod instruction;
mod loop_card;

pub use exports::{copy_selection, excerpt, save_picture, selection_text};

use super::source::{SourcePane, use_source};
use super::state::{Action, Props, Store, on};
use super::widgets::{self, link};
use crate::explain::Compiled;
use crate::layout::Gauge;
use crate::model::{InstId, InstRef};
use crate::session::Note;
use crate::words::numbers::counted;
use yew::prelude::*;

/// What the cards are about.
struct Cards<'a> {
    store: &'a Store,
    compiled: Compiled<'a>,
    gauge: Gauge,
}

/// The selection comes first, so that nothing pushes its figures out of view. Warnings stand with the verdict.
#[function_component]
pub fn Inspector(Props { store }: &Props) -> Html {
    let source = use_source(store);
    let examined = store.current();
    let selection = examined.analysis.as_ref().and_then(|analysis| {
        let compiled = store.compiled(analysis)?;
        let cards = Cards { store, compiled, gauge: super::code::gauge(store, compiled) };
        Some(cards.selection(store.cursor(analysis)?.inst))
    });
    let has_matches = source.as_ref().is_some_and(|source| source.layout.has_matches());
    html! {
        <div class={classes!("beside", has_matches.then_some("with-source"))}>
            if let Some(source) = source { <SourcePane store={store.clone()} {source} /> }
            <aside class="inspector" aria-label="Details" tabindex="0">
                {selection.unwrap_or_default()}
            </aside>
        </div>
    }
}

impl Cards<'_> {
    fn selection(&self, cursor: InstId) -> Html {
        let store = self.store;
        let analysis = self.compiled.analysis;
        let selected = store.selected(analysis);
        let place = store.view.place.whole();
        let subject = Note { place, rows: store.view.selection, versus: None, text: String::new() };
        let name = subject.rows_text().unwrap_or_default();
        let note = widgets::note(store, subject, name.clone());
        let around = store.selected_loop(analysis).or_else(|| self.compiled.loop_around(cursor));
        html! {
            <>
                if selected.len() > 1 {
                    <section class="selection">
                        <h2>{counted(selected.len(), "instruction")}<span>{name}</span></h2>
                        <div class="card">{self.figures(&selected)}{self.export_buttons(&selected)}</div>
                        {note}
                    </section>
                } else {
                    {self.instruction(cursor, note)}
                }
                {around.map(|around| self.loop_card(&around)).unwrap_or_default()}
                if selected.len() <= 1 { {self.frames(cursor)} }
            </>
        }
    }

    /// A link to an instruction, by its short address.
    fn address_link(&self, inst: InstRef) -> Html {
        let place = self.store.view.place;
        let address = self.compiled.analysis.address(inst);
        link(format!("{:04x}", address & 0xffff), on(self.store, move || Action::Visit(place, inst)))
    }

    fn marking(&self, insts: &[InstId]) -> Callback<MouseEvent> {
        let marked: Vec<InstRef> = insts.iter().map(|&inst| self.compiled.reference(inst)).collect();
        on(self.store, move || Action::Mark(marked.clone()))
    }
}
