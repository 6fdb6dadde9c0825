//! Reads logs and saved pages from files and standard input.

use super::Failure;
use crate::export::{Bundle, bundle_in_page, is_page};
use crate::legacy::input::{self, is_gzip, unreadable};
use crate::legacy::model::Diagnostic;
use crate::workspace::{Document, Place, Workspace};
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The bytes of files are not kept.
    Text,
    Page,
    /// Standard input is also copied to standard output as it comes.
    PageAfterEcho,
}

#[derive(Default)]
pub struct Inputs {
    pub workspace: Workspace,
    /// For a page, the same logs as bytes. Also the view and notes of saved pages.
    pub bundle: Bundle,
}

impl Inputs {
    pub fn read(paths: &[PathBuf], purpose: Purpose) -> Result<Self, Failure> {
        let (echo, limit) = (
            purpose == Purpose::PageAfterEcho,
            if purpose == Purpose::Text { input::CLI_LIMIT } else { input::PAGE_LIMIT },
        );
        let mut inputs = Self::default();
        for path in paths {
            let is_stdin = path == Path::new("-");
            let shown = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
            let failed = |found: Diagnostic| Failure::Input(shown.clone(), found);
            if purpose == Purpose::Text
                && let Some(file) = log_file(path).filter(|_| !is_stdin)
            {
                inputs
                    .workspace
                    .documents
                    .push(Rc::new(Document::stream(&name(path, paths), file, limit).map_err(failed)?));
                continue;
            }
            let bytes = if is_stdin { read_all(io::stdin().lock(), echo, 0, limit) } else { read_file(path, limit) }
                .map_err(failed)?;
            if is_page(&bytes) {
                inputs.add_bundle(bundle_in_page(&bytes).map_err(failed)?, limit).map_err(failed)?;
            } else {
                inputs
                    .add(&if is_stdin { "piped log".to_owned() } else { name(path, paths) }, bytes, limit)
                    .map_err(failed)?;
            }
        }
        Ok(inputs)
    }

    pub fn demo() -> Result<Self, Failure> {
        let mut inputs = Self::default();
        inputs
            .add("demo.log", crate::DEMO_LOG.to_vec(), input::PAGE_LIMIT)
            .map_err(|found| Failure::Input("demo.log".to_owned(), found))?;
        Ok(inputs)
    }

    fn add(&mut self, name: &str, bytes: Vec<u8>, limit: usize) -> Result<(), Diagnostic> {
        self.workspace.documents.push(Rc::new(Document::read(name, &bytes, limit)?));
        self.bundle.logs.push((name.to_owned(), bytes));
        Ok(())
    }

    fn add_bundle(&mut self, bundle: Bundle, limit: usize) -> Result<(), Diagnostic> {
        let first = self.workspace.documents.len();
        bundle.logs.into_iter().try_for_each(|(name, bytes)| self.add(&name, bytes, limit))?;
        let shift = |place: Place| {
            Some(Place { log: place.log.checked_add(first)?, ..place }).filter(|&place| self.workspace.has(place))
        };
        self.bundle.notes.extend(bundle.notes.iter().filter_map(|note| note.moved(&shift)));
        self.bundle.view = self.bundle.view.take().or_else(|| bundle.view?.moved(&shift));
        Ok(())
    }
}

/// The file's name, with its folder if another input has the same name.
fn name(path: &Path, all: &[PathBuf]) -> String {
    let is_shared = all.iter().any(|other| other != path && other.file_name() == path.file_name());
    let parts: Vec<_> = path.components().map(|part| part.as_os_str().to_string_lossy()).collect();
    parts[parts.len().saturating_sub(1 + usize::from(is_shared))..].join("/")
}

/// A regular file that is no saved page.
fn log_file(path: &Path) -> Option<File> {
    let mut file = path.is_file().then(|| File::open(path).ok())??;
    let mut head = Vec::new();
    Read::by_ref(&mut file).take(2048).read_to_end(&mut head).ok()?;
    (!is_page(&head)).then_some(file)
}

fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > limit as u64 {
        return Err(input::too_large(limit));
    }
    read_all(file, false, size as usize, limit)
}

fn read_all(mut source: impl Read, echo: bool, expected: usize, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected).map_err(|_| input::out_of_memory())?;
    // A terminal must not obey escape codes in a log. A file gets the bytes as they are.
    let mut out: Option<Box<dyn Write>> = echo.then(|| -> Box<dyn Write> {
        if io::stdout().is_terminal() {
            Box::new(anstream::StripStream::new(io::stdout()))
        } else {
            Box::new(io::stdout())
        }
    });
    let mut buffer = vec![0; 1 << 16];
    loop {
        let piece = match source.read(&mut buffer) {
            Ok(0) => break,
            Ok(length) => &buffer[..length],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(unreadable(error)),
        };
        if bytes.len() + piece.len() > limit {
            return Err(input::too_large(limit));
        }
        bytes.try_reserve(piece.len()).map_err(|_| input::out_of_memory())?;
        bytes.extend_from_slice(piece);
        // When the reader of the echo has gone, the run is still worth keeping.
        out = out
            .filter(|_| !is_gzip(&bytes) && !is_page(&bytes))
            .and_then(|mut out| out.write_all(piece).and_then(|()| out.flush()).ok().map(|()| out));
    }
    if let Some(mut out) = out.filter(|_| bytes.last().is_some_and(|&last| last != b'\n')) {
        let _ = writeln!(out);
    }
    Ok(bytes)
}
