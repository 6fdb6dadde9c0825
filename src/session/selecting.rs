//! The selection: which instructions it means, and how it moves.

use super::{Message, Note, Place, Selection, Session, Shared, Tab, View};
use crate::explain::causes::SourceLine;
use crate::explain::inlining::{Position, positions};
use crate::explain::{Analysis, Compiled, ExplainedLoop};
use crate::model::{CompilationId, EventId, InstId, InstRef, LoopId};
use crate::words::page;

impl Session {
    /// The compilation on screen.
    pub fn compilation(&self) -> Option<CompilationId> {
        self.view.place.listing
    }

    pub fn compiled<'a>(&self, analysis: &'a Analysis) -> Option<Compiled<'a>> {
        let id = self.compilation()?;
        analysis.profile.compilations.get(id)?;
        Some(analysis.compiled(id))
    }

    /// The instructions on screen whose addresses lie in a range, ascending.
    pub fn insts_in(&self, analysis: &Analysis, selection: Selection) -> Vec<InstId> {
        let Some(compiled) = self.compiled(analysis) else { return Vec::new() };
        let instructions = &compiled.code.instructions.raw;
        let start = instructions.partition_point(|instruction| instruction.address < *selection.range().start());
        let end = instructions.partition_point(|instruction| instruction.address <= *selection.range().end());
        (start..end).map(InstId::new).collect()
    }

    /// Ascending. A selected loop leaves out the code that merely lies between its blocks.
    pub fn selected(&self, analysis: &Analysis) -> Vec<InstId> {
        match (self.selected_loop(analysis), self.view.selection) {
            (Some(selected), _) => selected.shape.insts.clone(),
            (None, Some(selection)) => self.insts_in(analysis, selection),
            (None, None) => Vec::new(),
        }
    }

    pub fn selected_loop<'a>(&self, analysis: &'a Analysis) -> Option<ExplainedLoop<'a>> {
        let header = self.view.selected_loop?;
        let range = self.view.selection?.range();
        let compiled = self.compiled(analysis)?;
        compiled.explained_loops().find(|candidate| {
            compiled.code.address(candidate.shape.header) == header
                && span_of(candidate).is_some_and(|span| span.range() == range)
        })
    }

    pub fn cursor(&self, analysis: &Analysis) -> Option<InstRef> {
        let compiled = self.compiled(analysis)?;
        Some(compiled.reference(compiled.code.find(self.view.selection?.cursor)?))
    }

    /// The notes on rows of the compilation on screen, each with its index in [`Self::notes`].
    pub fn row_notes<'a>(&'a self, analysis: &'a Analysis) -> impl Iterator<Item = (usize, &'a Note)> {
        let is_here = |note: &Note| {
            note.place.whole() == self.view.place.whole()
                && note.rows.is_some_and(|rows| !self.insts_in(analysis, rows).is_empty())
        };
        self.notes.iter().enumerate().filter(move |(_, note)| is_here(note))
    }

    /// Finds the compilation that holds the selection, or else selects where the heat is.
    pub(super) fn settle_selection(&mut self) {
        let examined = self.current();
        let Some(analysis) = &examined.analysis else {
            self.view.place.listing = None;
            return;
        };
        if analysis.profile.scale.events.get(self.view.event).is_none() {
            self.view.event = EventId::FIRST;
        }
        if self.cursor(analysis).is_some() {
            return;
        }
        if let Some(selected) = self.view.selection.and_then(|selection| analysis.profile.find(selection.cursor)) {
            self.view.place.listing = Some(selected.compilation);
            return;
        }
        let focus = match self.compiled(analysis) {
            Some(compiled) => compiled.focus(self.view.event).map(|inst| compiled.reference(inst)),
            None => analysis.first_focus(),
        };
        self.view.place.listing = focus.map(|inst| inst.compilation);
        self.view.selection = focus.map(|inst| Selection::at(analysis.address(inst)));
        self.view.selected_loop = None;
    }

    pub(super) fn select(&mut self, selection: Selection) {
        self.view.selection = Some(selection);
        self.view.selected_loop = None;
        self.view.line = None;
        self.unfold_selection();
    }

    pub(super) fn unfold_selection(&mut self) {
        if let Some(selection) = self.view.selection {
            self.unfold([selection.anchor, selection.cursor]);
        }
    }

    pub(super) fn unfold(&mut self, addresses: impl IntoIterator<Item = u64>) {
        for address in addresses {
            if !self.unfolded.contains(&address) {
                self.unfolded.edit().insert(address);
            }
        }
    }

    fn address_of(&self, place: Place, inst: InstRef) -> Option<u64> {
        Some(self.workspace.open(place).analysis.as_ref()?.address(inst))
    }

    /// A range ends where its compilation does.
    pub(super) fn move_cursor(&mut self, inst: InstRef, extend: bool) {
        let Some(cursor) = self.address_of(self.view.place, inst) else { return };
        let stays = self.compilation() == Some(inst.compilation);
        let anchor = match self.view.selection {
            Some(selection) if extend && stays => selection.anchor,
            _ => cursor,
        };
        self.view.place.listing = Some(inst.compilation);
        self.select(Selection { anchor, cursor });
        self.request_reveal(!stays);
    }

    pub(super) fn select_range(&mut self, anchor: InstRef, cursor: InstRef) {
        let addresses = [anchor, cursor].map(|inst| self.address_of(self.view.place, inst));
        let [Some(anchor_address), Some(cursor_address)] = addresses else { return };
        self.view.place.listing = Some(cursor.compilation);
        self.select(Selection { anchor: anchor_address, cursor: cursor_address });
    }

    pub(super) fn select_loop(&mut self, compilation: CompilationId, id: LoopId) {
        let examined = self.current();
        let Some(analysis) = &examined.analysis else { return };
        let compiled = analysis.compiled(compilation);
        let chosen = compiled.explained_loop(id);
        let Some(span) = span_of(&chosen) else { return };
        if self.compilation() != Some(compilation) {
            self.view.place.listing = Some(compilation);
            self.request_reveal(true);
        }
        self.select(span);
        self.view.selected_loop = Some(compiled.code.address(chosen.shape.header));
    }

    pub(super) fn visit(&mut self, place: Place, inst: InstRef) {
        self.visit_in(Tab::Code, place, inst);
    }

    fn visit_in(&mut self, tab: Tab, place: Place, inst: InstRef) {
        let Some(address) = self.address_of(place, inst) else { return };
        let view = self.view_of(Place { listing: Some(inst.compilation), ..place });
        self.step_to(View { tab, selection: Some(Selection::at(address)), ..view });
        self.reveal.is_visit = true;
    }

    pub(super) fn mark(&mut self, place: Place, insts: Vec<InstRef>) {
        let Some(hottest) = self.hottest_of(place, &insts) else { return };
        self.mark_at(place, hottest, insts);
    }

    pub(super) fn mark_cause(&mut self, insts: Vec<InstRef>, line: Option<&SourceLine>) {
        let (place, examined) = (self.view.place, self.current());
        let Some(analysis) = &examined.analysis else { return };
        let is_of_line = |&inst: &InstRef| {
            let named = line.map(|line| Position { method: &line.method, line: line.line });
            named.is_some_and(|named| positions(&analysis.profile, inst).contains(&named))
        };
        let of_line: Vec<InstRef> = insts.iter().copied().filter(is_of_line).collect();
        match self.hottest_of(place, &of_line) {
            Some(hottest) => self.mark_at(place, hottest, insts),
            None => self.mark(place, insts),
        }
    }

    /// The graph shows marks as well as the code does, so it stays.
    fn mark_at(&mut self, place: Place, cursor: InstRef, insts: Vec<InstRef>) {
        self.visit_in(if self.view.tab == Tab::Graph { Tab::Graph } else { Tab::Code }, place, cursor);
        self.set_marks(insts);
    }

    pub(super) fn point(&mut self, insts: Vec<InstRef>) {
        let Some(hottest) = self.hottest_of(self.view.place, &insts) else { return };
        self.move_cursor(hottest, false);
        self.set_marks(insts);
    }

    /// Of equally hot ones, the first.
    fn hottest_of(&self, place: Place, insts: &[InstRef]) -> Option<InstRef> {
        let examined = self.workspace.open(place);
        let profile = &examined.analysis.as_ref()?.profile;
        let weight = |inst: InstRef| profile.listing(inst.compilation).heat.weight(self.view.event, inst.inst);
        insts.iter().copied().min_by(|&one, &other| weight(other).total_cmp(&weight(one)).then(one.cmp(&other)))
    }

    fn set_marks(&mut self, mut insts: Vec<InstRef>) {
        insts.sort_unstable();
        if let Some(analysis) = &self.current().analysis {
            self.unfold(insts.iter().map(|&inst| analysis.address(inst)));
        }
        self.marked = Shared::new(insts);
    }

    /// Back returns to the jump itself, so it is selected first.
    pub(super) fn follow(&mut self, jump: InstRef) {
        let examined = self.current();
        let Some(analysis) = &examined.analysis else { return };
        let compiled = analysis.compiled(jump.compilation);
        let instruction = &compiled.code.instructions[jump.inst];
        self.view.place.listing = Some(jump.compilation);
        self.select(Selection::at(instruction.address));
        self.write_address();
        // A call of Java code is printed before it is linked, and goes to the stub that links it.
        let callee = compiled
            .idioms
            .of(jump.inst)
            .filter(|idiom| idiom.anchor == jump.inst)
            .and_then(|call| crate::explain::ledger::listed_callees(call).first());
        let entry = callee
            .filter(|_| compiled.is_java_call(jump.inst))
            .map(|&callee| analysis.compiled(callee).reference(crate::model::InstId::new(0)));
        match (entry.or_else(|| compiled.destination(jump.inst)), instruction.destination) {
            (Some(target), _) => self.visit(self.view.place, target),
            (None, Some(address)) => self.say(Message::Done(page::outside_the_listing(address))),
            (None, None) => {}
        }
    }
}

/// From a loop's last instruction up to its first, where the cursor is.
fn span_of(spanned: &ExplainedLoop) -> Option<Selection> {
    let code = spanned.compiled.code;
    let insts = &spanned.shape.insts;
    Some(Selection { anchor: code.address(*insts.last()?), cursor: code.address(*insts.first()?) })
}
