//! The files in a zip.

use crate::model::Diagnostic;
use std::io::{Cursor, Read};
use zip::ZipArchive;

/// Each file with its path in the archive. `limit` is for all of them together.
pub fn unzip(bytes: &[u8], limit: usize) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    let unreadable = |error: &dyn std::error::Error| Diagnostic::Unreadable(error.to_string());
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| unreadable(&error))?;
    if archive.decompressed_size().is_some_and(|size| size > limit as u128) {
        return Err(Diagnostic::TooLarge { limit });
    }
    let mut files = Vec::new();
    let mut room = limit;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| unreadable(&error))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        // The Finder adds a file of attributes for each real one.
        if entry.is_dir() || name.starts_with("__MACOSX/") {
            continue;
        }
        // The sizes in the archive's directory can lie.
        let mut content = Vec::new();
        entry.take(room as u64 + 1).read_to_end(&mut content).map_err(|error| unreadable(&error))?;
        room = room.checked_sub(content.len()).ok_or(Diagnostic::TooLarge { limit })?;
        files.push((name, content));
    }
    Ok(files)
}
