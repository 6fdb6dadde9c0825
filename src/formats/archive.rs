//! The files in a zip, a tar or a folder: which are read, and in what order.

use crate::model::Diagnostic;
use std::io::{Cursor, Read};

/// Files that are known to be something else than a log, a side file or source. Any other is told by its content.
const PASSED_OVER: &str = "md adoc org html htm xml json csv yml yaml class jar war zip tar tgz so png jpg svg pdf";

pub fn is_archive(head: &[u8]) -> bool {
    is_zip(head) || head.get(257..262) == Some(b"ustar")
}

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// By its path within a folder or an archive. The Finder adds a file of attributes for each real one.
pub fn is_worth_reading(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| (part.starts_with('.') && part != ".") || part == "__MACOSX");
    let name = path.to_ascii_lowercase();
    let ending = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map_or("", |(_, ending)| ending);
    !is_hidden && !PASSED_OVER.split(' ').any(|other| other == ending)
}

/// As people count: `run2` comes before `run10`, and `before` before `after`.
pub fn sort_by_name<T>(files: &mut [(String, T)]) {
    files.sort_by(|(one, _), (other, _)| {
        is_later(one).cmp(&is_later(other)).then_with(|| alphanumeric_sort::compare_str(one, other))
    });
}

/// Whether a name says that its run came after a change. The alphabet would put such runs first.
pub fn is_later(name: &str) -> bool {
    name.to_ascii_lowercase()
        .split(|letter: char| !letter.is_alphabetic())
        .any(|word| ["after", "new", "fixed", "head"].contains(&word))
}

/// The files that are worth reading, each as `keep` turns it. `limit` is for all of them together.
pub fn unpack<T>(bytes: &[u8], limit: usize, keep: impl Fn(Vec<u8>) -> T) -> Result<Vec<(String, T)>, Diagnostic> {
    let mut files = Vec::new();
    let mut room = limit;
    let mut take = |path: &[u8], size: u64, entry: &mut dyn Read| {
        let path = String::from_utf8_lossy(path).replace('\\', "/");
        if path.ends_with('/') || !is_worth_reading(&path) {
            return Ok(());
        }
        let mut content = Vec::new();
        // The size in the archive's directory can lie.
        if size <= room as u64 {
            entry.take(room as u64 + 1).read_to_end(&mut content).map_err(unreadable)?;
        }
        let size = usize::try_from(size).unwrap_or(usize::MAX).max(content.len());
        room = room.checked_sub(size).ok_or(Diagnostic::TooLarge { limit })?;
        files.push((path.trim_start_matches("./").to_owned(), keep(content)));
        Ok(())
    };
    if is_zip(bytes) {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).map_err(unreadable)?;
            let path = entry.name_raw().to_owned();
            take(&path, entry.size(), &mut entry)?;
        }
    } else {
        for entry in tar::Archive::new(bytes).entries().map_err(unreadable)? {
            let mut entry = entry.map_err(unreadable)?;
            if entry.header().entry_type().is_file() {
                let path = entry.path_bytes().into_owned();
                take(&path, entry.size(), &mut entry)?;
            }
        }
    }
    sort_by_name(&mut files);
    Ok(files)
}

fn unreadable(error: impl std::error::Error) -> Diagnostic {
    Diagnostic::Unreadable(error.to_string())
}
