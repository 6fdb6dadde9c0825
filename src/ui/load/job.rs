//! Reads files in slices, so that the page stays alive, shows progress and can cancel.

use super::{Input, error};
use crate::export::{Bundle, bundle_in_page, printable};
use crate::formats::archive::{self, is_worth_reading};
use crate::formats::{Reader, Source};
use crate::input::{GzipSize, PAGE_LIMIT, is_gzip};
use crate::model::{Diagnostic, Log};
use crate::session::{Arrival, Document, Origin, Place, Progress, SourceFile, Workspace, hash_value};
use crate::ui::browser::kept::{self, Keeping};
use crate::ui::browser::{self, Content, Pieces};
use crate::ui::pacing::Pacer;
use crate::ui::state::{Action, Dispatcher, Message};
use crate::words::page;
use std::sync::Arc;
use web_sys::Blob;

/// Milliseconds between reports of progress.
const REPORT_EVERY: f64 = 80.0;
/// Bytes that are read in one go. Gzip can grow a thousandfold.
const PIECE: u32 = 256 << 10;
const GZIP_PIECE: u32 = 4 << 10;
/// How much of the progress bar is full once a gzipped file has been measured.
const MEASURED: f64 = 0.3;
/// A log of this size shows its first benchmarks early.
const LARGE: usize = 4 << 20;

pub struct Job {
    dispatcher: Dispatcher,
    arrival: Arrival,
    /// By identity, the bytes of what has been read, and whether they need keeping.
    originals: Vec<(String, Blob, Option<Keeping>)>,
    keeping: Option<Keeping>,
    errors: Vec<Message>,
    /// Of the file that is being read.
    name: String,
    /// How much more the current page, link, zip or folder may unpack to.
    allowance: usize,
    may_preview: bool,
    cancellations_at_start: u32,
    pacer: Pacer,
    last_report: f64,
}

enum Stop {
    Failed(Diagnostic),
    Cancelled,
}

impl From<Diagnostic> for Stop {
    fn from(problem: Diagnostic) -> Self {
        Self::Failed(problem)
    }
}

fn unreadable() -> Stop {
    Stop::Failed(Diagnostic::Unreadable(page::FILE_HAS_CHANGED.to_owned()))
}

impl Job {
    pub fn new(dispatcher: &Dispatcher) -> Self {
        Self {
            dispatcher: dispatcher.clone(),
            arrival: Arrival::default(),
            originals: Vec::new(),
            keeping: None,
            errors: Vec::new(),
            name: String::new(),
            allowance: PAGE_LIMIT,
            may_preview: false,
            cancellations_at_start: dispatcher.cancellations.get(),
            pacer: Pacer::new(),
            last_report: browser::now(),
        }
    }

    pub async fn open_bundle(mut self, name: &str, bundle: Bundle) {
        let outcome = self.bundle(bundle).await;
        self.goes_on(name, 0, outcome);
        self.deliver().await;
    }

    pub async fn open(mut self, mut inputs: Vec<Input>) {
        inputs.sort_by_cached_key(|input| crate::formats::archive::is_later(&input_name(input)));
        self.may_preview = matches!(inputs[..], [Input::File(..)]);
        let mut with_runs = 0;
        for input in inputs {
            let (name, before) = (input_name(&input), self.arrival.documents.len());
            self.allowance = PAGE_LIMIT;
            let outcome = self.input(&name, input).await;
            if !self.goes_on(&name, before, outcome) {
                break;
            }
            with_runs += usize::from(self.arrival.documents[before..].iter().any(|file| !file.is_side_file()));
        }
        // Runs that are opened together are there to be compared.
        self.arrival.view.take_if(|_| with_runs > 1);
        self.deliver().await;
    }

    /// Opens what the page holds, and what its tab had open before a reload.
    pub async fn restore(mut self, embedded: Option<Bundle>) {
        self.arrival.is_restored = true;
        if let Some(bundle) = embedded {
            self.keeping = Some(Keeping::Embedded);
            let outcome = self.bundle(bundle).await;
            self.goes_on(page::THIS_PAGE, 0, outcome);
        }
        let (files, keeping) = kept::restore().await;
        self.keeping = keeping;
        let mut lost = Vec::new();
        for (file, bytes) in files {
            let Some(bytes) = bytes else {
                lost.push(file.name);
                continue;
            };
            let before = self.arrival.documents.len();
            self.allowance = PAGE_LIMIT;
            let outcome = match self.read(&file.name, &bytes).await {
                Ok(Source::Java(text)) => {
                    self.add_source(SourceFile { name: file.name.clone(), text, logs: file.logs }, bytes);
                    Ok(())
                }
                read => read.and_then(|source| self.add(&file.name, source, bytes, file.origin)),
            };
            if !self.goes_on(&file.name, before, outcome) {
                break;
            }
        }
        if !lost.is_empty() {
            self.errors.push(Message::error(page::RELOADING, "not_kept", page::not_restored(&lost)));
        }
        self.deliver().await;
    }

    /// An input that fails leaves none of its logs behind. `before` is how many had been read until then.
    fn goes_on(&mut self, name: &str, before: usize, outcome: Result<(), Stop>) -> bool {
        match outcome {
            Ok(()) => true,
            Err(Stop::Failed(problem)) => {
                self.arrival.documents.truncate(before);
                self.errors.push(error(name, &problem));
                true
            }
            Err(Stop::Cancelled) => {
                self.arrival = Arrival { preview: self.arrival.preview.take(), ..Arrival::default() };
                false
            }
        }
    }

    /// A log that opens clears old errors, so this job's own come after it.
    async fn deliver(mut self) {
        if self.arrival.preview.is_none()
            && let Some((workspace, place)) = self.dispatcher.session().outlook(&self.arrival)
        {
            self.analyse(&workspace, place).await;
            self.arrival.prepared = Some(workspace);
        }
        browser::pause().await;
        for (identity, original, keeping) in self.originals {
            self.dispatcher.keeper.register(identity, original, keeping);
        }
        self.dispatcher.dispatch(Action::Progress(None));
        self.dispatcher.dispatch(Action::Arrived(self.arrival));
        for error in self.errors {
            self.dispatcher.say(error);
        }
    }

    async fn input(&mut self, name: &str, input: Input) -> Result<(), Stop> {
        match input {
            Input::File(_, bytes) => match self.read(name, &bytes).await? {
                Source::Page(page) => self.bundle(bundle_in_page(&page)?).await,
                Source::Archive(zip) => {
                    let files = archive::unpack(&zip, PAGE_LIMIT, |content| browser::blob(&content))?;
                    drop(zip);
                    self.collection(files).await
                }
                source => self.add(name, source, bytes, None),
            },
            Input::Folder(folder) => {
                let files = folder.files(is_worth_reading).await.map_err(|_| unreadable())?;
                self.collection(files.into_iter().map(|(path, file)| (path, file.into())).collect()).await
            }
            Input::Link(hash) => {
                self.bundle(Bundle::from_hash(&hash).unwrap_or(Err(Diagnostic::EmptyViewer))?).await?;
                self.arrival.link = hash_value(&hash, "data").map(str::to_owned);
                Ok(())
            }
        }
    }

    /// Of a folder or zip, files that are none of hotloop's business are passed over in silence.
    async fn collection(&mut self, files: Vec<(String, Blob)>) -> Result<(), Stop> {
        self.may_preview = false;
        let before = self.originals.len();
        for (path, bytes) in files {
            let allowance = self.allowance;
            match self.read(&path, &bytes).await.and_then(|source| self.add(&path, source, bytes, None)) {
                Err(Stop::Failed(problem)) if problem.is_foreign_file() => self.allowance = allowance,
                Err(Stop::Failed(Diagnostic::TooLarge { .. })) => {
                    return Err(Diagnostic::TooLarge { limit: PAGE_LIMIT }.into());
                }
                Err(Stop::Failed(problem)) => self.errors.push(error(&printable(&path), &problem)),
                outcome => outcome?,
            }
        }
        if self.originals.len() == before { Err(Diagnostic::NoJmhOutput.into()) } else { Ok(()) }
    }

    async fn bundle(&mut self, bundle: Bundle) -> Result<(), Stop> {
        // It has a view of its own.
        self.may_preview = false;
        let first = self.arrival.documents.len();
        let count = bundle.logs.len();
        for log in bundle.logs {
            self.name = printable(&log.name);
            let source = self.read_as("", Content::Bytes(&log.bytes)).await?;
            self.add(&log.name, source, browser::blob(&log.bytes), log.origin)?;
        }
        for source in bundle.sources {
            let bytes = browser::blob(source.text.as_bytes());
            self.add_source(source, bytes);
        }
        let shift =
            |place: Place| if place.log < count { Some(Place { log: place.log + first, ..place }) } else { None };
        self.arrival.notes.extend(bundle.notes.iter().filter_map(|note| note.moved(&shift)));
        if self.arrival.view.is_none() {
            self.arrival.view = bundle.view.and_then(|view| view.moved(&shift));
        }
        Ok(())
    }

    fn add(&mut self, name: &str, source: Source, bytes: Blob, origin: Option<Origin>) -> Result<(), Stop> {
        match source {
            Source::Page(_) | Source::Archive(_) => return Err(Diagnostic::NoJmhOutput.into()),
            Source::Java(text) => self.add_source(SourceFile::new(name, text), bytes),
            source => {
                let document = Document::new(&printable(name), source).with_origin(origin);
                self.originals.push((document.identity(), bytes, self.keeping));
                self.arrival.documents.push(Arc::new(document));
            }
        }
        Ok(())
    }

    fn add_source(&mut self, file: SourceFile, bytes: Blob) {
        let lines: Vec<String> = file.text.lines().map(|line| printable(&line.replace('\t', "    "))).collect();
        let file = SourceFile { name: printable(&file.name), text: lines.join("\n"), logs: file.logs };
        self.originals.push((file.identity(), bytes, self.keeping));
        self.arrival.sources.push(file);
    }

    async fn read(&mut self, name: &str, bytes: &Blob) -> Result<Source, Stop> {
        self.name = printable(name);
        self.read_as(name, Content::Blob(bytes)).await
    }

    /// `name` tells a source file from a log.
    async fn read_as(&mut self, name: &str, bytes: Content<'_>) -> Result<Source, Stop> {
        let is_gzipped = is_gzip(&bytes.head(16).await.map_err(|_| unreadable())?);
        let size = if is_gzipped { self.measure(bytes).await? } else { bytes.size() as usize };
        self.allowance = self.allowance.checked_sub(size).ok_or(Diagnostic::TooLarge { limit: PAGE_LIMIT })?;
        self.may_preview &= size >= LARGE;

        let measured = if is_gzipped { MEASURED } else { 0.0 };
        let mut reader = Reader::new(name, size)?;
        let mut pieces = Pieces::new(bytes, if is_gzipped { GZIP_PIECE } else { PIECE });
        while let Some(piece) = pieces.next().await.map_err(|_| unreadable())? {
            reader.push(&piece)?;
            let done = measured + (1.0 - measured) * pieces.done();
            if self.may_preview
                && let Some(opening) = reader.opening()
            {
                self.preview(opening, done).await;
            }
            self.breathe(done).await?;
        }
        // The reader of JFR traps on some damage. www/guard.js then names the file.
        let page = gloo::utils::document_element();
        drop(page.set_attribute("data-reading", &self.name));
        let source = reader.finish();
        drop(page.remove_attribute("data-reading"));
        Ok(source?)
    }

    /// The size after decompression.
    async fn measure(&mut self, bytes: Content<'_>) -> Result<usize, Stop> {
        let mut counter = GzipSize::new(PAGE_LIMIT);
        let mut pieces = Pieces::new(bytes, GZIP_PIECE);
        while let Some(piece) = pieces.next().await.map_err(|_| unreadable())? {
            counter.push(&piece)?;
            self.breathe(MEASURED * pieces.done()).await?;
        }
        Ok(counter.finish())
    }

    async fn preview(&mut self, opening: Log, done: f64) {
        let document = Arc::new(Document::new(&self.name, Source::Log(opening)));
        self.arrival.preview = Some(document.clone());
        self.may_preview = false;
        let workspace = Workspace::new(vec![document]);
        self.analyse(&workspace, workspace.first_place(0)).await;
        self.report(done);
        self.dispatcher.dispatch(Action::Preview(workspace));
        browser::pause().await;
    }

    /// Does the slow part of showing a place, so that drawing it gets a task of its own.
    async fn analyse(&mut self, workspace: &Workspace, place: Place) {
        self.pacer.breathe().await;
        let examined = workspace.open(place);
        self.pacer.analyse(&examined).await;
        examined.findings();
        self.pacer.breathe().await;
    }

    fn report(&mut self, done: f64) {
        self.dispatcher.dispatch(Action::Progress(Some(Progress { name: self.name.clone(), done })));
        self.last_report = browser::now();
    }

    async fn breathe(&mut self, done: f64) -> Result<(), Stop> {
        if browser::now() - self.last_report > REPORT_EVERY {
            self.report(done);
        }
        self.pacer.breathe().await;
        if self.dispatcher.cancellations.get() == self.cancellations_at_start { Ok(()) } else { Err(Stop::Cancelled) }
    }
}

fn input_name(input: &Input) -> String {
    match input {
        Input::File(name, _) => printable(name),
        Input::Folder(folder) => printable(&folder.name()),
        Input::Link(_) => page::LINK.to_owned(),
    }
}
