//! Reads logs, side files, sources and saved pages from files, folders, archives and standard input.

use super::{Failure, Interrupts, folders, is_special, is_stdio, side_files, stream};
use crate::export::{Bundle, bundle_in_page};
use crate::formats::archive::{self, is_worth_reading};
use crate::formats::{self, Source};
use crate::input::{CLI_LIMIT, GzipSize, PAGE_LIMIT, is_gzip};
use crate::model::Diagnostic;
use crate::session::{self, Document, Notebook, Place, Revision, SourceFile, View, Workspace};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A model of just the files that were given.
    Json,
    Text,
    /// The bytes of logs are kept.
    Page,
}

pub struct Inputs {
    purpose: Purpose,
    pub documents: Vec<Arc<Document>>,
    /// Per document, the bytes that a page takes as they are.
    pub originals: Vec<Option<Vec<u8>>>,
    pub sources: Vec<Arc<SourceFile>>,
    /// Of a saved page, unless another input has a run to compare it with.
    pub view: Option<View>,
    pub notes: Vec<Revision>,
    /// How many files of a folder or an archive were meant as logs, and could not be read.
    pub unreadable: usize,
    /// The runs of saved pages that have a later run too.
    baselines: Vec<usize>,
    /// The documents that are files on disk, whose side files may lie near them.
    paths: Vec<(usize, PathBuf)>,
}

impl Inputs {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            documents: Vec::new(),
            originals: Vec::new(),
            sources: Vec::new(),
            view: None,
            notes: Vec::new(),
            unreadable: 0,
            baselines: Vec::new(),
            paths: Vec::new(),
        }
    }

    /// There is at least one document afterwards.
    pub fn read(paths: &[PathBuf], purpose: Purpose) -> Result<Self, Failure> {
        Self::read_with_piped(paths, None, purpose)
    }

    /// `piped` is standard input, if that has been read already.
    pub fn read_with_piped(paths: &[PathBuf], mut piped: Option<Vec<u8>>, purpose: Purpose) -> Result<Self, Failure> {
        let mut inputs = Self::new(purpose);
        let mut with_runs = 0;
        for path in paths {
            let before = inputs.documents.len();
            if is_stdio(path) {
                inputs.add_stdin(piped.take()).map_err(|why| Failure::input("standard input", &why))?;
            } else {
                inputs.add_path(path, paths)?;
            }
            with_runs += usize::from(inputs.documents[before..].iter().any(|file| !file.is_side_file()));
        }
        inputs.view.take_if(|_| with_runs > 1);
        if inputs.documents.is_empty() {
            return Err(Failure::input(&shown(&paths[0]), &Diagnostic::NoJmhOutput));
        }
        if purpose != Purpose::Json {
            inputs.add_named_side_files();
        }
        Ok(inputs)
    }

    /// Fails as reading would. Pipes are passed over, for they can be read only once.
    pub fn check(paths: &[PathBuf], purpose: Purpose) -> Result<(), Failure> {
        for path in paths.iter().filter(|path| !is_stdio(path) && !is_special(path)) {
            Self::new(purpose).add_path(path, paths)?;
        }
        Ok(())
    }

    /// `prefixes` are those of `--own`.
    pub fn with_own_code(mut self, prefixes: &[String]) -> Self {
        for document in self.documents.iter_mut().filter_map(Arc::get_mut).filter(|_| !prefixes.is_empty()) {
            document.set_own_code(prefixes);
        }
        self
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::new(self.documents.clone()).with_sources(self.sources.clone())
    }

    pub fn notebook(&self, workspace: &Workspace) -> Notebook {
        let mut notebook = Notebook::default();
        notebook.take_in(workspace, self.notes.clone());
        notebook
    }

    /// Beside another run, a page stands for its latest.
    pub fn drop_baselines(&mut self) {
        let others: Vec<usize> = (0..self.documents.len()).filter(|file| !self.baselines.contains(file)).collect();
        if others.iter().filter(|&&file| !self.documents[file].is_side_file()).count() > 1 {
            self.keep_only(&others);
        }
    }

    /// Keeps these documents in this order, with their notes and sources.
    pub fn keep_only(&mut self, kept: &[usize]) {
        let renumber = |place: Place| Some(Place { log: kept.iter().position(|&log| log == place.log)?, ..place });
        self.notes = self.notes.iter().filter_map(|note| note.moved(&renumber)).collect();
        self.view = None;
        self.documents = kept.iter().map(|&log| self.documents[log].clone()).collect();
        self.originals = kept.iter().map(|&log| self.originals[log].take()).collect();
        let is_kept = |key: &String| self.documents.iter().any(|document| document.key() == key);
        self.sources.retain(|source| source.logs.is_empty() || source.logs.iter().any(is_kept));
    }

    fn limit(&self) -> usize {
        if self.purpose == Purpose::Page { PAGE_LIMIT } else { CLI_LIMIT }
    }

    pub fn add_document(&mut self, document: Document, bytes: Option<Vec<u8>>) {
        let is_kept = self.purpose == Purpose::Page && !document.is_side_file();
        self.originals.push(if is_kept { bytes } else { None });
        self.documents.push(Arc::new(document));
    }

    /// In the place of those that the same fork has.
    pub fn replace_stacks(&mut self, stacks: Document) {
        let fork =
            |own: &Document| if let Source::Stacks(file) = &own.source { file.stacks.fork.clone() } else { None };
        match self.documents.iter_mut().rfind(|own| fork(own) == fork(&stacks)) {
            Some(own) => *own = Arc::new(stacks),
            None => self.add_document(stacks, None),
        }
    }

    fn add_stdin(&mut self, piped: Option<Vec<u8>>) -> Result<(), Diagnostic> {
        let bytes = match piped {
            Some(bytes) => bytes,
            None => stream::read(io::stdin(), self.limit(), &Interrupts::default(), |_, _| ())?,
        };
        let first = self.documents.len();
        self.add_bytes("piped log", bytes)?;
        self.paths.push((first, PathBuf::from("-")));
        Ok(())
    }

    fn add_path(&mut self, path: &Path, all: &[PathBuf]) -> Result<(), Failure> {
        if path.is_dir() {
            return self.add_folder(path, all.len() > 1);
        }
        self.add_file(&name_among(path, all), path).map_err(|why| Failure::input(&shown(path), &why))
    }

    fn add_file(&mut self, name: &str, path: &Path) -> Result<(), Diagnostic> {
        let file = File::open(path).map_err(unreadable)?;
        let first = self.documents.len();
        if path.is_file() {
            let source = formats::read(name, file, self.limit())?;
            let is_kept = self.purpose == Purpose::Page && matches!(source, Source::Log(_));
            let bytes = if is_kept { Some(std::fs::read(path).map_err(unreadable)?) } else { None };
            self.add_source(name, source, bytes)?;
        } else {
            self.add_bytes(name, stream::read(file, self.limit(), &Interrupts::default(), |_, _| ())?)?;
        }
        if self.documents.len() == first + 1 {
            self.paths.push((first, path.to_owned()));
        }
        Ok(())
    }

    pub fn add_bytes(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        let source = formats::read_bytes(name, &bytes, self.limit())?;
        self.add_source(name, source, Some(bytes))
    }

    fn add_source(&mut self, name: &str, source: Source, bytes: Option<Vec<u8>>) -> Result<(), Diagnostic> {
        match source {
            Source::Page(page) => self.add_bundle(bundle_in_page(&page)?)?,
            Source::Archive(zip) => self.add_archive(name, &zip)?,
            Source::Java(text) => self.sources.push(Arc::new(SourceFile::new(name, text))),
            source => self.add_document(Document::new(name, source), bytes),
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, is_one_of_several: bool) -> Result<(), Failure> {
        let base = if is_one_of_several { folder.parent().unwrap_or(folder) } else { folder };
        let documents_before = self.documents.len();
        let sources_before = self.sources.len();
        for path in folders::files_below(folder)? {
            if is_worth_reading(&folders::name_within(folder, &path)) {
                let added = self.add_file(&folders::name_within(base, &path), &path);
                self.unreadable += usize::from(is_told(&shown(&path), added));
            }
        }
        if self.documents.len() == documents_before && self.sources.len() == sources_before {
            return Err(Failure::input(&shown(folder), &Diagnostic::NoJmhOutput));
        }
        Ok(())
    }

    fn add_archive(&mut self, archive_name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let files = archive::unpack(bytes, self.limit(), |content| content)?;
        check_total_size(files.iter().map(|(_, bytes)| &bytes[..]), self.limit())?;
        for (name, bytes) in files {
            let added = match formats::read_bytes(&name, &bytes, self.limit()) {
                Ok(Source::Page(_) | Source::Archive(_)) => Ok(()),
                read => read.and_then(|source| self.add_source(&name, source, Some(bytes))),
            };
            self.unreadable += usize::from(is_told(&format!("{archive_name}: {name}"), added));
        }
        Ok(())
    }

    pub fn add_bundle(&mut self, bundle: Bundle) -> Result<(), Diagnostic> {
        let first = self.documents.len();
        check_total_size(bundle.logs.iter().map(|packed| &packed.bytes[..]), self.limit())?;
        for packed in bundle.logs {
            let document = Document::read(&packed.name, &packed.bytes, self.limit())?;
            self.add_document(document.with_origin(packed.origin), Some(packed.bytes));
        }
        let runs = (first..self.documents.len()).filter(|&file| !self.documents[file].is_side_file());
        self.baselines.extend(runs.rev().skip(1));
        let workspace = self.workspace();
        let renumber = |place: Place| {
            let moved = Place { log: place.log.checked_add(first)?, ..place };
            if workspace.has(moved) { Some(moved) } else { None }
        };
        self.notes.extend(bundle.notes.iter().filter_map(|note| note.moved(&renumber)));
        session::add_sources(&mut self.sources, bundle.sources, &self.documents[first..]);
        if self.view.is_none() {
            self.view = bundle.view.and_then(|view| view.moved(&renumber));
        }
        Ok(())
    }

    fn add_named_side_files(&mut self) {
        for (log, path) in std::mem::take(&mut self.paths) {
            let folder = path.parent().unwrap_or(Path::new(""));
            for document in side_files::of(&self.documents, log, folder) {
                self.add_document(document, None);
            }
        }
    }
}

/// The size limit holds for all the files of a page or a zip together, each of which may be gzipped.
fn check_total_size<'a>(files: impl Iterator<Item = &'a [u8]>, limit: usize) -> Result<(), Diagnostic> {
    let mut total = 0;
    for bytes in files {
        total += if is_gzip(bytes) {
            let mut size = GzipSize::new(limit);
            size.push(bytes)?;
            size.finish()
        } else {
            bytes.len()
        };
        if total > limit {
            return Err(Diagnostic::TooLarge { limit });
        }
    }
    Ok(())
}

/// A folder or a zip has other files too. One that is meant as a log, and cannot be read, is worth a word.
fn is_told(name: &str, added: Result<(), Diagnostic>) -> bool {
    let Some(why) = added.err().filter(|why| !why.is_foreign_file()) else { return false };
    Failure::input(name, &why).tell();
    true
}

fn unreadable(error: io::Error) -> Diagnostic {
    Diagnostic::Unreadable(error.to_string())
}

fn shown(path: &Path) -> String {
    if is_stdio(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// The file's name, with its folder if another input has the same name.
fn name_among(path: &Path, all: &[PathBuf]) -> String {
    let is_shared = all.iter().any(|other| other != path && other.file_name() == path.file_name());
    let base = path.ancestors().nth(if is_shared { 2 } else { 1 }).unwrap_or(Path::new(""));
    folders::name_within(base, path)
}
