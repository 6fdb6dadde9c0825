//! The repairs of a block of text, in their order. Each first makes a cheap check that the block needs it, so an
//! intact log is only scanned.

use super::{Sink, anchors, collapse, encoding, escapes, prefix};
use crate::model::Diagnostic;
use crate::threads;

/// How much text waits to be repaired on all cores. The page has one, and must not work long at a time.
const BATCH: usize = if cfg!(target_arch = "wasm32") { 1 } else { 4 << 20 };

#[derive(Default)]
pub struct Repairer {
    waiting: Vec<String>,
    damage: Damage,
    /// The last block was repaired, and showed nothing new about the damage.
    is_steady: bool,
    /// In words for the user.
    pub done: Vec<&'static str>,
}

/// What earlier blocks have shown about the text.
#[derive(Clone, Default, PartialEq)]
struct Damage {
    has_begun: bool,
    html_escaped: bool,
    prefix: prefix::Stripper,
    restorer: collapse::Restorer,
}

struct Outcome {
    /// `None` when the block is intact.
    text: Option<String>,
    repairs: Vec<&'static str>,
    damage: Damage,
}

impl Repairer {
    /// A block's repair depends on the blocks before it. Several are repaired at once, as if none of them showed
    /// anything new, and a block for which that was wrong is repaired again.
    pub fn push(&mut self, block: String, is_last: bool, sink: Sink) -> Result<(), Diagnostic> {
        self.waiting.push(block);
        if self.is_steady && !is_last && self.waiting.iter().map(String::len).sum::<usize>() < BATCH {
            return Ok(());
        }
        let (blocks, guess) = (std::mem::take(&mut self.waiting), self.damage.clone());
        let early = threads::map(&blocks, |block| guess.repair(block));
        for (block, early) in blocks.into_iter().zip(early) {
            let outcome = if self.damage == guess { early } else { self.damage.repair(&block) };
            self.is_steady = outcome.text.is_some() && self.damage == outcome.damage;
            self.damage = outcome.damage;
            outcome.repairs.into_iter().for_each(|repair| self.note(repair));
            sink(outcome.text.unwrap_or(block))?;
        }
        Ok(())
    }

    pub fn note(&mut self, repair: &'static str) {
        if !self.done.contains(&repair) {
            self.done.push(repair);
        }
    }
}

impl Damage {
    fn repair(&self, block: &str) -> Outcome {
        let mut outcome = Outcome { text: None, repairs: Vec::new(), damage: self.clone() };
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
