//! Which edits a draft has seen: a version vector.

use crate::session::document::fnv1a;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// For each writer, how many of its edits went into the draft. A writer is one visit to a page.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(BTreeMap<String, u32>);

impl Version {
    /// For a text of format 1. It is the same wherever that text turns up, so one edit replaces all its copies.
    pub fn of_unversioned(text: &str) -> Self {
        Self(BTreeMap::from([(format!("{:016x}", fnv1a(text.bytes())), 1)]))
    }

    pub fn is_missing(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has seen every edit that `other` has, and more.
    pub fn is_above(&self, other: &Self) -> bool {
        self != other && other.0.iter().all(|(writer, edits)| self.0.get(writer).is_some_and(|own| own >= edits))
    }

    pub fn include(&mut self, other: &Self) {
        for (writer, &edits) in &other.0 {
            let own = self.0.entry(writer.clone()).or_default();
            *own = edits.max(*own);
        }
    }

    pub fn count_edit(&mut self, writer: &str) {
        let edits = self.0.entry(writer.to_owned()).or_default();
        *edits = edits.saturating_add(1);
    }
}
