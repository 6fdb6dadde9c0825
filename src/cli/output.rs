//! Where a page goes. It is checked before anything is read, for a run can take an hour.

use super::echo::Console;
use super::failure::{Failure, tell};
use super::{is_special, is_stdio};
use crate::export::bundle_in_page;
use crate::formats::{self, Source};
use crate::input::CLI_LIMIT;
use crate::model::Diagnostic;
use rustc_hash::FxBuildHasher;
use same_file::Handle;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub enum Output {
    Stdout,
    File(PathBuf),
    /// For the user alone.
    Temporary,
}

pub struct Page {
    pub html: String,
    /// The keys of its logs.
    pub keys: Vec<String>,
}

impl Output {
    /// Refuses a path that cannot be written, or whose file must not be lost.
    pub fn checked(path: Option<PathBuf>, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let Some(path) = path else {
            temporary_file().map_err(no_temporary_file)?;
            return Ok(Self::Temporary);
        };
        if is_stdio(&path) {
            return Ok(Self::Stdout);
        }
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(refusal(&path, "is a folder"));
        }
        if is_among(&path, inputs) {
            return Err(refusal(&path, "is an input, and is not overwritten"));
        }
        check_nothing_is_lost(&path)?;
        if !is_special(&path) {
            file_beside(&resolved(&path)).map_err(|error| cannot_write(&path, &error))?;
        }
        Ok(Self::File(path))
    }

    pub fn console(&self) -> Console {
        if matches!(self, Self::Stdout) { Console::Stderr } else { Console::Stdout }
    }

    /// Returns the file's path, if there is one.
    pub fn write(&self, page: &Page) -> Result<Option<PathBuf>, Failure> {
        let path = match self {
            Self::Stdout => {
                io::stdout()
                    .write_all(page.html.as_bytes())
                    .map_err(|error| cannot_write(Path::new("the page"), &error))?;
                return Ok(None);
            }
            Self::File(path) => {
                // Notes can have been saved there during the run.
                check_nothing_is_lost(path)?;
                replace(path, &page.html).map_err(|error| cannot_write(path, &error))?;
                path.clone()
            }
            Self::Temporary => write_temporary(page).map_err(no_temporary_file)?,
        };
        Ok(Some(std::path::absolute(&path).unwrap_or(path)))
    }

    /// For a run that exists nowhere else. If its file can no longer be written, it goes to a temporary one.
    pub fn write_or_rescue(&self, page: &Page) -> Result<Option<PathBuf>, Failure> {
        let written = self.write(page);
        if written.is_err()
            && let Ok(path) = write_temporary(page)
        {
            tell(format!("the page is kept as {}", path.display()));
        }
        written
    }
}

/// Takes the first free name of `run-1.html`, `run-2.html`, … by making an empty file, so that no other run can.
pub fn reserve_numbered(page: &Path) -> Result<PathBuf, Failure> {
    let stem = page.file_stem().unwrap_or_default().to_string_lossy();
    let mut number = 0;
    loop {
        number += 1;
        let path = page.with_file_name(format!("{stem}-{number}.html"));
        match File::create_new(&path) {
            Ok(_) => return Ok(path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(cannot_write(&path, &error)),
        }
    }
}

fn refusal(path: &Path, why: &str) -> Failure {
    Failure::new(format!("{} {why}. Choose another output file.", path.display()))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot write {}: {error}", path.display()))
}

fn no_temporary_file(error: io::Error) -> Failure {
    Failure::new(format!("cannot write a temporary file: {error}. Name a file with -o."))
}

/// Sees through links, other spellings of a path, and redirected standard input.
pub fn is_among(output: &Path, inputs: &[PathBuf]) -> bool {
    let handle = |path: &Path| match path {
        _ if is_stdio(path) => Handle::stdin().ok(),
        _ if !path.is_file() => None,
        _ => Handle::from_path(path).ok(),
    };
    handle(output).is_some_and(|output| inputs.iter().any(|input| handle(input).as_ref() == Some(&output)))
}

/// A page without notes can be replaced, for writing it again is how it is updated.
fn check_nothing_is_lost(path: &Path) -> Result<(), Failure> {
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return Ok(()) };
    match formats::read(&path.to_string_lossy(), file, CLI_LIMIT) {
        Ok(Source::Page(page)) => match bundle_in_page(&page) {
            Ok(bundle) if bundle.notes.iter().any(|revision| !revision.note.text.is_empty()) => {
                Err(refusal(path, "holds notes, and is not overwritten"))
            }
            Err(Diagnostic::NewerFormat { .. }) => {
                Err(refusal(path, "is a newer hotloop's page, and is not overwritten"))
            }
            _ => Ok(()),
        },
        Ok(Source::Java(_)) => Err(refusal(path, "holds source code, and is not overwritten")),
        Err(Diagnostic::Empty | Diagnostic::NoJmhOutput | Diagnostic::Binary(..)) => Ok(()),
        _ => Err(refusal(path, "holds a log, and is not overwritten")),
    }
}

/// Writing to a link writes to its target.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// It is deleted when it is dropped.
fn file_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(
        target.metadata().map_or(std::os::unix::fs::PermissionsExt::from_mode(0o666), |old| old.permissions()),
    );
    // tempfile's errors name the temporary file, which would only puzzle.
    builder.prefix(".hotloop-").tempfile_in(folder).map_err(|error| error.kind().into())
}

/// A reader of `path` sees the old file or the whole new one.
fn replace(path: &Path, page: &str) -> io::Result<()> {
    if is_special(path) {
        return std::fs::write(path, page);
    }
    let target = resolved(path);
    let mut file = file_beside(&target)?;
    file.write_all(page.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&target)?;
    Ok(())
}

/// Only its owner can read it.
fn temporary_file() -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix("hotloop-").suffix(".html").tempfile()
}

/// Firefox keeps notes per file, so the same logs get the same name again. Where another user has that name, it is random.
fn write_temporary(page: &Page) -> io::Result<PathBuf> {
    let mut file = temporary_file()?;
    file.write_all(page.html.as_bytes())?;
    let name = format!("hotloop-{:016x}.html", FxBuildHasher.hash_one((&page.keys, std::env::home_dir())));
    let path = file.path().with_file_name(name);
    match file.persist(&path) {
        Ok(_) => Ok(path),
        Err(refused) => Ok(refused.file.into_temp_path().keep()?),
    }
}
