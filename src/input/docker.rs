//! Docker's `json-file` log, which wraps each line: `{"log":"# Fork: 1 of 1\n","stream":"stdout","time":"…"}`.

use serde::Deserialize;

#[derive(Deserialize)]
struct Record {
    /// With its line break, unless Docker has split a long line.
    log: String,
}

/// `None` when the text has no such line.
pub fn unwrap_lines(block: &str) -> Option<String> {
    if !block.starts_with("{\"log\":") {
        return None;
    }
    let unwrapped = |line: &str| serde_json::from_str(line).map_or_else(|_| line.to_owned(), |Record { log }| log);
    Some(block.split_inclusive('\n').map(unwrapped).collect())
}
