//! Lists the files below a folder.

use super::Failure;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// By name. Hidden files and links are passed over, so nothing outside the folder is read.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let by_name =
        |one: &DirEntry, other: &DirEntry| alphanumeric_sort::compare_os_str(one.file_name(), other.file_name());
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by(by_name).into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
                let failure = Failure::unreadable(&error.path().unwrap_or(folder).display().to_string(), cause);
                if error.depth() == 0 {
                    return Err(failure);
                }
                failure.tell();
            }
        }
    }
    Ok(files)
}

/// A file's path within its folder, as a page shows it.
pub fn name_within(folder: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).components();
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
