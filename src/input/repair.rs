//! The repairs of a block of text, in their order. Each first makes a cheap check that the block needs it, so an
//! intact log is only scanned.

use super::collapse::Restorer;
use super::prefix::Stripper;
use super::wrap::Joiner;
use super::{addresses, anchors, docker, escapes};
use crate::model::Repair;
use std::borrow::Cow;

/// Remembers what earlier blocks have shown about the text.
#[derive(Default)]
pub struct Repairer {
    has_begun: bool,
    is_html: bool,
    restorer: Restorer,
    stripper: Stripper,
    joiner: Joiner,
    repairs: Vec<Repair>,
}

impl Repairer {
    pub fn repair<'a>(&mut self, block: &'a str, is_last: bool) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(block);
        self.adopt(Repair::DockerLines, docker::unwrap_lines(&text), &mut text);
        self.adopt(Repair::Controls, escapes::strip_controls(&text), &mut text);
        self.is_html = self.is_html || escapes::is_html(&text);
        if self.is_html {
            self.adopt(Repair::HtmlEscapes, Some(escapes::undo_html(&text)), &mut text);
        }
        self.adopt(Repair::Typography, escapes::plain_typography(&text), &mut text);
        self.adopt(Repair::DirectionMarks, escapes::show_direction_marks(&text), &mut text);
        if !self.has_begun || self.restorer.is_active() || self.stripper.is_active() || anchors::any_displaced(&text) {
            self.repair_lines(&mut text);
        }
        if !self.has_begun && !self.restorer.is_active() {
            self.joiner.detect(&text, self.stripper.width());
        }
        let joined = self.joiner.join(&text, is_last);
        self.adopt(Repair::WrappedLines, joined, &mut text);
        if !self.has_begun && is_last {
            self.adopt(Repair::Addresses, addresses::restore(&text), &mut text);
        }
        self.has_begun |= !text.is_empty();
        text
    }

    fn repair_lines(&mut self, text: &mut Cow<str>) {
        let restored = self.restorer.restore(text);
        self.adopt(Repair::LostLineBreaks, restored, text);
        // Restoring puts every anchor at the start of a line, unless it had a prefix.
        if !self.restorer.is_active() || self.stripper.is_active() || anchors::any_displaced(text) {
            let stripped = self.stripper.strip(text);
            self.adopt(Repair::Prefixes, stripped, text);
        }
    }

    fn adopt(&mut self, repair: Repair, repaired: Option<String>, text: &mut Cow<str>) {
        if let Some(repaired) = repaired {
            *text = Cow::Owned(repaired);
            self.note(repair);
        }
    }

    pub fn note(&mut self, repair: Repair) {
        if !self.repairs.contains(&repair) {
            self.repairs.push(repair);
        }
    }

    pub fn into_repairs(self) -> Vec<Repair> {
        self.repairs
    }
}
