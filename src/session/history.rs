//! The browser's history, as the session sees it.
//!
//! An address names logs by number, and closing a log renumbers the others. So each entry also keeps a [`Step`], which
//! says which logs it meant, and which outlives a reload.

use super::{Effect, Place, Session, Tab, View, Workspace};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// How many entries of this page lie before it.
    pub depth: u32,
    /// The number and the identity of each log that the view names.
    logs: Vec<(usize, String)>,
}

/// One entry of the history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub view: Option<View>,
    /// The `data` of the link that the logs came in.
    pub link: Option<String>,
    /// `None` for an address that was typed or followed.
    pub step: Option<Step>,
}

impl Address {
    /// What follows `#`.
    pub fn hash(&self) -> String {
        let view = self.view.iter().map(View::to_string);
        let link = self.link.iter().map(|data| format!("data={data}"));
        view.chain(link).collect::<Vec<_>>().join("&")
    }

    /// Its view, in the numbers that the logs have now. `None` if it shows something that is not open.
    pub(super) fn view_in(&self, workspace: &Workspace) -> Option<View> {
        let renumber = |place: Place| {
            let log = match &self.step {
                Some(step) => step.log_in(workspace, place.log)?,
                None => place.log,
            };
            let place = Place { log, ..place };
            if workspace.has(place) { Some(place) } else { None }
        };
        let written = self.view.as_ref()?;
        let view = written.moved(&renumber)?;
        let has_lost_side = view.tab == Tab::Compare && written.versus.is_some() && view.versus.is_none();
        if has_lost_side { None } else { Some(view) }
    }
}

impl Step {
    fn log_in(&self, workspace: &Workspace, number: usize) -> Option<usize> {
        let (_, identity) = self.logs.iter().find(|(log, _)| *log == number)?;
        let is_meant = |&log: &usize| workspace.documents.get(log).is_some_and(|open| open.identity() == *identity);
        std::iter::once(number).chain(0..workspace.documents.len()).find(is_meant)
    }
}

impl Session {
    pub fn address(&self) -> Address {
        if self.is_empty() {
            return Address { step: Some(Step { depth: self.depth, logs: Vec::new() }), ..Address::default() };
        }
        let places = std::iter::once(self.view.place).chain(self.view.versus);
        let logs = places.map(|place| (place.log, self.workspace.documents[place.log].identity())).collect();
        Address { view: Some(self.view.clone()), link: self.link.clone(), step: Some(Step { depth: self.depth, logs }) }
    }

    pub(super) fn write_address(&mut self) {
        self.effects.push(Effect::ReplaceAddress(self.address()));
    }

    /// Shows a view as a step that Back undoes.
    pub(super) fn step_to(&mut self, view: View) {
        let previous = self.view.clone();
        self.show(view);
        if self.view != previous {
            self.depth += 1;
            self.effects.push(Effect::PushAddress(self.address()));
        }
    }

    /// Never leaves the page.
    pub(super) fn go_back(&mut self) {
        if self.depth > 0 {
            self.effects.push(Effect::Back);
        }
    }

    /// The browser has moved to another entry. One that shows a closed log is passed over.
    pub(super) fn return_to(&mut self, address: &Address) {
        let departure = self.depth;
        self.depth = address.step.as_ref().map_or(departure + 1, |step| step.depth);
        let view = address.view_in(&self.workspace);
        let is_passed_over = view.is_none() && address.step.is_some() && !self.is_empty();
        if let Some(view) = view {
            self.show(view);
        }
        self.write_address();
        if is_passed_over && self.depth > departure {
            self.effects.push(Effect::Forward);
        } else if is_passed_over {
            self.go_back();
        }
    }
}
