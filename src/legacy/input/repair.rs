//! The repairs of a block of text, in their order. Each first makes a cheap check that the block needs it, so an
//! intact log is only scanned.

use super::blocks::Block;
use super::{anchors, collapse, encoding, escapes, prefix};

#[derive(Default)]
pub struct Repairer {
    pub damage: Damage,
    /// In words for the user.
    pub done: Vec<&'static str>,
}

/// What earlier blocks have shown about the text.
#[derive(Clone, Default, PartialEq)]
pub struct Damage {
    has_begun: bool,
    html_escaped: bool,
    prefix: prefix::Stripper,
    restorer: collapse::Restorer,
}

/// A block's repair, which holds if the blocks before it showed the damage that was assumed.
pub struct Attempt {
    block: Block,
    assumed: Damage,
    /// `None` when the block is intact.
    text: Option<String>,
    repairs: Vec<&'static str>,
    /// With what this block has shown.
    damage: Damage,
}

impl Repairer {
    pub fn repair(&mut self, block: Block) -> String {
        self.accept(self.damage.repair(block))
    }

    /// Takes the next block, and returns its clean text.
    pub fn accept(&mut self, attempt: Attempt) -> String {
        let attempt = if attempt.assumed == self.damage { attempt } else { self.damage.repair(attempt.block) };
        self.damage = attempt.damage;
        for repair in attempt.block.repairs.into_iter().chain(attempt.repairs) {
            if !self.done.contains(&repair) {
                self.done.push(repair);
            }
        }
        attempt.text.unwrap_or(attempt.block.text)
    }
}

impl Damage {
    pub fn repair(&self, block: Block) -> Attempt {
        let mut outcome =
            Attempt { block, assumed: self.clone(), text: None, repairs: Vec::new(), damage: self.clone() };
        let block = &outcome.block.text;
        let mut apply = |name, repair: &mut dyn FnMut(&str, &mut Self) -> Option<String>| {
            if let Some(repaired) = repair(outcome.text.as_deref().unwrap_or(block), &mut outcome.damage) {
                outcome.text = Some(repaired);
                outcome.repairs.push(name);
            }
        };
        apply("mojibake was decoded", &mut |text, _| encoding::undo_mojibake(text));
        apply("carriage returns and terminal codes were removed", &mut |text, _| escapes::strip_controls(text));
        apply("HTML escapes were decoded", &mut |text, damage| {
            damage.html_escaped |= escapes::is_html(text);
            damage.html_escaped.then(|| escapes::undo_html(text))
        });
        apply("typographic spaces or punctuation were replaced", &mut |text, _| escapes::plain_typography(text));
        let mut is_suspect = !self.has_begun || self.restorer.active() || self.prefix.active();
        apply("lost line breaks were restored", &mut |text, damage| {
            is_suspect = is_suspect || anchors::any_displaced(text);
            is_suspect.then(|| damage.restorer.restore(text))?
        });
        apply("line prefixes were removed", &mut |text, damage| {
            // Restoring puts every anchor at the start of a line, unless it had a prefix.
            let is_plain = damage.restorer.active() && !damage.prefix.active() && !anchors::any_displaced(text);
            (is_suspect && !is_plain).then(|| damage.prefix.strip(text))?
        });
        outcome.damage.has_begun |= !outcome.text.as_deref().unwrap_or(block).is_empty();
        outcome
    }
}
