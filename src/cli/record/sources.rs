//! Reads the benchmarks' source. A page keeps only the files that have samples.

use crate::cli::{Failure, folders};
use crate::formats::{self, Source};
use crate::session::SourceFile;
use std::fs::File;
use std::path::{Path, PathBuf};

const DEFAULT_FOLDER: &str = "src";
const EXTENSIONS: [&str; 3] = ["java", "kt", "scala"];
/// Only generated files are larger.
const LARGEST_FILE: usize = 4 << 20;

pub fn read(given: &[PathBuf]) -> Result<Vec<SourceFile>, Failure> {
    let default = [PathBuf::from(DEFAULT_FOLDER)];
    let folders = if given.is_empty() && default[0].is_dir() { &default } else { given };
    let mut sources = Vec::new();
    for folder in folders {
        for path in folders::files_below(folder)?.iter().filter(|path| is_source(path)) {
            let base = if folder.is_dir() { folder } else { folder.parent().unwrap_or(folder) };
            let name = folders::name_within(base, path);
            let file = File::open(path).map_err(|error| Failure::unreadable(&path.display().to_string(), error))?;
            if let Ok(Source::Java(text)) = formats::read(&name, file, LARGEST_FILE) {
                sources.push(SourceFile::new(&name, text));
            }
        }
    }
    Ok(sources)
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
}
