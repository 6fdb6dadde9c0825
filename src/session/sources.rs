//! Source files. A log from before an edit and one from after it each keep their own version of a file.

use super::document::fingerprint;
use super::{Document, Workspace};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A `.java`, `.kt` or `.scala` file.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// With as much of its path as is known.
    pub name: String,
    pub text: String,
    /// The [keys](Document::key) of the logs that it came with. It serves any other log that has no version of its own.
    pub logs: Vec<String>,
}

impl SourceFile {
    pub fn new(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), text, logs: Vec::new() }
    }

    /// As [`Document::identity`].
    pub fn identity(&self) -> String {
        format!("{} {}", fingerprint(&self.text), self.name)
    }
}

/// Adds files that came with `documents`. Each takes the place of its other versions for those logs.
pub fn add_sources(known: &mut Vec<Arc<SourceFile>>, added: Vec<SourceFile>, documents: &[Arc<Document>]) {
    for mut file in added {
        if file.logs.is_empty() {
            // Of several folders that were opened together, each has the source of its own run.
            let logs = || documents.iter().filter(|document| !document.is_side_file());
            let is_beside = |log: &&Arc<Document>| {
                log.name.rsplit_once('/').is_some_and(|(folder, _)| file.name.starts_with(&format!("{folder}/")))
            };
            let has_own = logs().any(|log| is_beside(&log));
            file.logs = logs().filter(|log| !has_own || is_beside(log)).map(|log| log.key().to_owned()).collect();
        }
        known.retain_mut(|version| {
            if version.name != file.name {
                return true;
            }
            Arc::make_mut(version).logs.retain(|key| !file.logs.contains(key));
            if version.text == file.text {
                file.logs.extend_from_slice(&version.logs);
                return false;
            }
            !version.logs.is_empty()
        });
        known.push(Arc::new(file));
    }
}

impl Workspace {
    /// One version of each file: the log's own, or else the latest. The log's own files come last.
    pub fn sources_of<'a>(&'a self, log: usize) -> Vec<&'a Arc<SourceFile>> {
        let key = self.documents[log].key();
        let mut sources: Vec<&Arc<SourceFile>> = self.sources.iter().rev().collect();
        sources.sort_by_cached_key(|source| !source.logs.iter().any(|own| own == key));
        let is_own = |source: &SourceFile| source.logs.iter().any(|own| own == key);
        let base_name = |source: &'a SourceFile| source.name.rsplit('/').next().unwrap_or("");
        let own_names: FxHashSet<&str> =
            self.sources.iter().filter(|source| is_own(source)).map(|source| base_name(source)).collect();
        let mut names = FxHashSet::default();
        sources
            .retain(|source| (is_own(source) || !own_names.contains(base_name(source))) && names.insert(&source.name));
        sources.reverse();
        sources
    }
}
