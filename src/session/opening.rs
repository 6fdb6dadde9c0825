//! Opens and closes files.

use super::{Address, Arrival, Document, Effect, Message, Place, Session, Shared, SourceFile, Tab, View, Workspace};
use crate::words::page;
use std::sync::Arc;

/// Where an arriving log has ended up.
struct Landing {
    log: usize,
    arrived: Arc<Document>,
}

impl Session {
    pub(super) fn start(&mut self, address: Address, writer: String) {
        self.depth = address.step.as_ref().map_or(0, |step| step.depth);
        self.bookmark = Some(address);
        self.writer = writer;
    }

    pub(super) fn finish_starting(&mut self) {
        let Some(bookmark) = self.bookmark.take() else { return };
        self.effects.push(Effect::KeepFiles);
        if !self.is_empty() || (bookmark.view.is_none() && bookmark.link.is_none()) {
            return self.write_address();
        }
        if self.messages.is_empty() {
            self.say(Message::error(page::THIS_ADDRESS, "address_without_log", page::ADDRESS_WITHOUT_LOG));
        }
        self.awaited = bookmark.view;
    }

    /// A view in the address bar may be of a benchmark that is not read yet.
    pub(super) fn show_preview(&mut self, preview: Workspace) {
        if self.is_empty() && self.awaited.is_none() {
            self.messages.clear();
            self.workspace = Shared::new(preview.with_sources(self.workspace.sources.clone()));
            self.has_preview = true;
            self.show(self.workspace.first_view(0));
        }
    }

    /// The workspace that an arrival will probably make, and the place that it will show, to be analysed beforehand.
    pub fn outlook(&self, arrival: &Arrival) -> Option<(Workspace, Place)> {
        let first = self.workspace.documents.len();
        let first_log = arrival.documents.iter().position(|document| !document.is_side_file());
        let mut sources = self.workspace.sources.clone();
        super::add_sources(&mut sources, arrival.sources.clone(), &arrival.documents);
        let documents = [&self.workspace.documents[..], &arrival.documents].concat();
        let workspace = self.workspace.with_documents(documents).with_sources(sources);
        let bookmarked = self.bookmark.as_ref().and_then(|bookmark| bookmark.view_in(&workspace));
        let place = match (bookmarked, &arrival.view, first_log) {
            _ if arrival.documents.is_empty() => return None,
            (Some(view), ..) => view.place,
            (None, Some(view), _) => Place { log: view.place.log.checked_add(first)?, ..view.place },
            (None, None, Some(log)) => workspace.first_place(first + log),
            (None, None, None) => self.view.place,
        };
        if workspace.has(place) { Some((workspace, place)) } else { None }
    }

    pub(super) fn admit(&mut self, mut arrival: Arrival) {
        let first_open = self.workspace.documents.first();
        if arrival.preview.as_ref().zip(first_open).is_some_and(|(preview, open)| Arc::ptr_eq(preview, open)) {
            return self.replace_preview(arrival.documents.pop());
        }
        let sources = std::mem::take(&mut arrival.sources);
        let names: Vec<String> = sources.iter().map(|source| source.name.clone()).collect();
        // Files that come alone are for the log in view.
        let in_view = Vec::from_iter(self.workspace.documents.get(self.view.place.log).cloned());
        self.add_sources(sources, if arrival.documents.is_empty() { &in_view } else { &arrival.documents });
        if !arrival.documents.is_empty() {
            self.add_documents(arrival);
        } else if !names.is_empty() && !arrival.is_restored {
            self.say(Message::Done(page::sources_added(&names, self.is_empty())));
            if !self.is_empty() && !matches!(self.view.tab, Tab::Code | Tab::Flame) {
                self.step_to(View { tab: Tab::Code, ..self.view.clone() });
            }
            self.view.hide_source = false;
        }
    }

    /// The view stays as it is, because the benchmarks keep their numbers.
    fn replace_preview(&mut self, whole: Option<Arc<Document>>) {
        self.has_preview = false;
        let Some(whole) = whole else { return self.close(0) };
        let mut documents = self.workspace.documents.clone();
        documents[0] = whole;
        self.set_documents(documents);
        if !self.workspace.has(self.view.place) {
            self.show(self.workspace.first_view(0));
        }
    }

    fn add_documents(&mut self, arrival: Arrival) {
        self.messages.clear();
        let already_open = self.workspace.documents.len();
        let had_logs = self.workspace.documents.iter().any(|document| !document.is_side_file());
        let landings = self.land(arrival.documents);
        if let Some(prepared) = arrival.prepared.filter(|prepared| prepared.has_files_of(&self.workspace)) {
            self.set_workspace(prepared);
        }
        let workspace = self.workspace.clone();
        let renumber = |place: Place| {
            let Landing { log, arrived } = landings.get(place.log)?;
            let open = &workspace.documents[*log];
            if open.key() != arrived.key() {
                return Some(Place { log: *log, ..place });
            }
            let benchmark = open.benchmark_of_copy(arrived, place.benchmark)?;
            Some(Place { log: *log, benchmark, ..place })
        };
        let notes = arrival.notes.iter().filter_map(|note| note.moved(&renumber)).collect();
        let changed = self.notebook.edit().take_in(&workspace, notes);
        self.store_notes(changed);

        let is_all = landings.iter().map(|landing| landing.log).eq(0..workspace.documents.len());
        self.link = if is_all { arrival.link } else { None };
        let brought = arrival.view.and_then(|view| view.moved(&renumber));
        let view = match self.bookmarked_view().or(brought) {
            Some(view) if workspace.has(view.place) => view,
            _ if !had_logs => workspace.opening_view(),
            _ => self.view_of_added(&landings),
        };
        self.forget_highlights();
        if already_open == 0 || self.is_starting() {
            self.show(view);
        } else {
            self.step_to(view);
        }
    }

    /// A log that is open already is not added again, nor is a shared copy of it. A log takes the place of its copy.
    fn land(&mut self, arriving: Vec<Arc<Document>>) -> Vec<Landing> {
        let mut documents = self.workspace.documents.clone();
        let mut landings = Vec::new();
        for arrived in arriving {
            let open = &documents[..self.workspace.documents.len()];
            let log = if let Some(log) = open.iter().position(|open| open.holds(&arrived)) {
                log
            } else if let Some(log) = open.iter().position(|copy| arrived.holds(copy)) {
                let copy = std::mem::replace(&mut documents[log], arrived.clone());
                let renumber = |place: Place| match place.log == log {
                    true => Some(Place { benchmark: arrived.benchmark_of_copy(&copy, place.benchmark)?, ..place }),
                    false => Some(place),
                };
                self.view = self.view.moved(&renumber).unwrap_or_default();
                log
            } else {
                documents.push(arrived.clone());
                documents.len() - 1
            };
            landings.push(Landing { log, arrived });
        }
        self.set_documents(documents);
        landings
    }

    /// After a reload, or from a bookmark, the address bar knows better than the logs do.
    fn bookmarked_view(&mut self) -> Option<View> {
        let awaited = self.awaited.take();
        let view = match &self.bookmark {
            Some(bookmark) => bookmark.view_in(&self.workspace)?,
            None => awaited?,
        };
        let fits = self.workspace.has(view.place)
            && view.selection.is_none_or(|selection| self.workspace.has_rows(view.place, selection));
        if fits { Some(view) } else { None }
    }

    fn view_of_added(&self, landings: &[Landing]) -> View {
        let logs: Vec<usize> =
            landings.iter().filter(|landing| !landing.arrived.is_side_file()).map(|landing| landing.log).collect();
        let place = self.view.place.whole();
        match logs[..] {
            // Side files are for the log that is open. They can renumber its compilations.
            [] => View { place, ..self.view.clone() },
            [log] if self.view.tab == Tab::Compare && log != place.log => {
                let pair = match self.workspace.partner_in(log, place) {
                    Some(partner) => Some([place, partner]),
                    None => self.workspace.pairs_across(place.log, log).first().copied(),
                };
                pair.map_or_else(|| self.workspace.first_view(log), View::comparing)
            }
            _ => self.workspace.opening_view_of(&logs),
        }
    }

    pub(super) fn close(&mut self, log: usize) {
        let mut documents = self.workspace.documents.clone();
        documents.remove(log);
        let notes_before = self.notes.len();
        self.set_documents(documents);
        if self.notes.len() < notes_before && !self.notes_at_risk {
            self.say(Message::Done(page::NOTES_STAY.to_owned()));
        }
        self.link = None;
        self.forget_highlights();
        let renumber = |place: Place| match place.log.cmp(&log) {
            std::cmp::Ordering::Less => Some(place),
            std::cmp::Ordering::Equal => None,
            std::cmp::Ordering::Greater => Some(Place { log: place.log - 1, ..place }),
        };
        match self.view.moved(&renumber) {
            _ if self.is_empty() => self.view = View::default(),
            Some(view) => self.show(View { place: view.place.whole(), ..view }),
            None => self.show(self.workspace.first_view(self.workspace.runs()[0])),
        }
    }

    fn add_sources(&mut self, added: Vec<SourceFile>, documents: &[Arc<Document>]) {
        if added.is_empty() {
            return;
        }
        let mut sources = self.workspace.sources.clone();
        super::add_sources(&mut sources, added, documents);
        self.set_workspace(self.workspace.with_sources(sources));
    }

    pub(super) fn remove_source(&mut self, name: &str) {
        let mut sources = self.workspace.sources.clone();
        let shown = if self.is_empty() { Vec::new() } else { self.workspace.sources_of(self.view.place.log) };
        sources.retain(|source| {
            source.name != name || !(self.is_empty() || shown.iter().any(|own| Arc::ptr_eq(own, source)))
        });
        self.set_workspace(self.workspace.with_sources(sources));
    }

    fn set_documents(&mut self, documents: Vec<Arc<Document>>) {
        self.set_workspace(self.workspace.with_documents(documents));
        self.store_notes([]);
    }

    fn set_workspace(&mut self, workspace: Workspace) {
        self.workspace = Shared::new(workspace);
        if !self.effects.contains(&Effect::KeepFiles) {
            self.effects.push(Effect::KeepFiles);
        }
    }
}
