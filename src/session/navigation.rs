//! Moves between places. Sides A and B of a comparison keep their roles on the way.

use super::{Place, Session, Shared, Tab, View};

impl Session {
    /// Shows a view, after filling in what it leaves open.
    pub(super) fn show(&mut self, view: View) {
        if view.place.whole() != self.view.place.whole() {
            self.forget_highlights();
        }
        self.view = view;
        self.settle_selection();
        self.settle_comparison();
        self.unfold_selection();
        self.request_reveal(true);
    }

    pub(super) fn forget_highlights(&mut self) {
        self.unfolded = Shared::default();
        self.marked = Shared::default();
        self.source_line = None;
        self.register = None;
    }

    /// Of two logs, the one that was opened first is "before".
    fn settle_comparison(&mut self) {
        if self.view.versus.is_some_and(|versus| self.workspace.has(versus)) {
            return;
        }
        let place = self.view.place;
        self.view.versus = if self.view.tab == Tab::Compare { self.workspace.counterpart(place) } else { None };
        self.view.is_second = self.view.versus.is_some_and(|versus| versus.log < place.log);
        self.suggested = self.view.versus;
    }

    /// The current view, moved to another place. It keeps as much of the comparison as still makes sense.
    pub(super) fn view_of(&self, place: Place) -> View {
        let view = &self.view;
        let moved = view.of(place);
        let Some(versus) = view.versus else { return moved };
        let same_pair = View { code_pair: view.code_pair, difference: view.difference, ..moved.clone() };
        // Both sides can be compilations of one listing.
        let is_other_side =
            if versus.whole() == view.place.whole() { place == versus } else { place.whole() == versus.whole() };
        if is_other_side {
            return View { versus: Some(view.place), is_second: !view.is_second, ..same_pair };
        }
        if place.whole() == view.place.whole() {
            return View { versus: Some(versus), is_second: view.is_second, ..same_pair };
        }
        if place.log != view.place.log {
            return moved;
        }
        // A side that merely went with the old place is replaced by what goes with the new one.
        let versus = if versus.log == place.log {
            let was_chosen = self.suggested != Some(versus);
            if was_chosen || self.workspace.are_siblings(place, versus) { Some(versus) } else { None }
        } else {
            let partner = |place: Place| self.workspace.partner_in(versus.log, place);
            let was_chosen = partner(view.place).map(|partner| partner.benchmark) != Some(versus.benchmark);
            if was_chosen { Some(versus) } else { partner(place).or(Some(versus)) }
        };
        View { versus, is_second: view.is_second && versus.is_some(), ..moved }
    }

    /// The side of the comparison that is in that log, or else the same benchmark, or else its first code.
    pub(super) fn choose_log(&mut self, log: usize) {
        let place = match self.view.versus {
            Some(versus) if versus.log == log => versus,
            _ if log == self.view.place.log => return,
            _ => match self.workspace.partner_in(log, self.view.place) {
                Some(partner) => partner,
                None => self.workspace.first_view(log).place,
            },
        };
        self.step_to(self.view_of(place));
    }

    /// In Compare it is side A that moves, and it passes over side B.
    pub(super) fn turn_benchmark(&mut self, direction: isize) {
        let turn = |place: Place| {
            let step = |from: &Place| Some(Place::new(from.log, from.benchmark.checked_add_signed(direction)?));
            let mut further = std::iter::successors(step(&place), step).take_while(|&next| self.workspace.has(next));
            further.find(|&next| self.workspace.benchmark(next).is_none_or(|own| !own.has_excerpt))
        };
        let Some(mut next) = turn(self.view.place) else { return };
        if self.view.tab == Tab::Compare && self.view.versus.map(Place::whole) == Some(next) {
            let Some(beyond) = turn(next) else { return };
            next = beyond;
        }
        self.step_to(self.view_of(next));
    }

    pub(super) fn compare(&mut self, [first, second]: [Place; 2]) {
        self.suggested = None;
        let mut view = View { versus: Some(second), tab: Tab::Compare, ..self.view.of(first) };
        let is_swap = self.view.pair().map(|pair| pair.map(Place::whole)) == Some([second.whole(), first.whole()]);
        if is_swap {
            view.code_pair = self.view.code_pair;
            view.difference = self.view.difference;
        }
        self.step_to(view);
    }
}
