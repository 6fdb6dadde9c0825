//! The buttons that copy or save some instructions.

use super::Cards;
use crate::explain::Compiled;
use crate::export::{Excerpt, Masker};
use crate::model::InstId;
use crate::session::Note;
use crate::ui::state::Store;
use crate::ui::{browser, share};
use std::rc::Rc;
use yew::prelude::*;

pub fn excerpt<'a>(store: &'a Store, compiled: Compiled<'a>, insts: &'a [InstId]) -> Excerpt<'a> {
    let overlaps = |note: &&Note| {
        let noted = note.rows.map(|rows| store.insts_in(compiled.analysis, rows)).unwrap_or_default();
        noted.iter().any(|inst| insts.binary_search(inst).is_ok())
    };
    let notes = store.row_notes(compiled.analysis).map(|(_, note)| note).filter(overlaps).collect();
    let masker = (!store.keeps_private).then(|| Masker::new(&store.workspace).into());
    Excerpt { compiled, title: store.workspace.title(store.view.place), insts, event: store.view.event, notes, masker }
}

/// A selected range, or else the loop around the selected line, as text.
pub fn selection_text(store: &Store, compiled: Compiled) -> String {
    let selected = store.selected(compiled.analysis);
    let insts = match selected[..] {
        [only] if let Some(around) = compiled.loop_around(only) => &around.shape.insts,
        _ => &selected,
    };
    excerpt(store, compiled, insts).text()
}

pub fn copy_selection(store: &Store, compiled: Compiled) {
    browser::copy(store, selection_text(store, compiled), "Text");
}

impl Cards<'_> {
    pub(super) fn llvm_mca_button(&self, explained: &crate::explain::ExplainedLoop) -> Option<Html> {
        let (store, text) = (self.store.clone(), crate::export::for_llvm_mca(explained)?);
        let onclick = move |_| browser::copy(&store, text.clone(), "Assembly");
        Some(
            html! { <div class="exports"><button {onclick} title="Copy the hot path as assembly">{"Copy for llvm-mca"}</button></div> },
        )
    }

    pub(super) fn export_buttons(&self, insts: &[InstId]) -> Html {
        let insts: Rc<[InstId]> = insts.into();
        let button = |text: &str, title: &'static str, export: fn(&Store, &Excerpt)| {
            let (store, insts, id) = (self.store.clone(), insts.clone(), self.compiled.id);
            let onclick = move |_| {
                if let Some(analysis) = &store.current().analysis {
                    export(&store, &excerpt(&store, analysis.compiled(id), &insts));
                }
            };
            html! { <button {onclick} {title}>{text}</button> }
        };
        html! {
            <div class="exports" role="group" aria-label="Copy or save these rows">
                {button("Text", "Copy as aligned text", |store, excerpt| browser::copy(store, excerpt.text(), "Text"))}
                {button("Markdown", "Copy as Markdown", |store, excerpt| browser::copy(store, excerpt.markdown(), "Markdown"))}
                {button("SVG", "Save as a picture", |_, excerpt| save_picture(excerpt, "", &excerpt.svg()))}
                {button("Link", "Copy a link that carries these rows", share::copy_excerpt_link)}
            </div>
        }
    }
}

/// The file is named after the benchmark, and then `suffix`.
pub fn save_picture(excerpt: &Excerpt, suffix: &str, svg: &str) {
    let name = excerpt.compiled.analysis.benchmark().map_or("code", |benchmark| benchmark.short_name());
    browser::download(&format!("{name}{suffix}.svg"), "image/svg+xml", svg);
}
