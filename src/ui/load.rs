//! Reads files in slices, so that the page stays alive, shows progress and can cancel.

use super::browser::{self, Pieces, history, session};
use super::state::{Action, Arrival, Message, Original, Progress, Shared, State};
use crate::export::{Bundle, bundle_in_page, is_page};
use crate::legacy::input::{GzipSize, Loader, PAGE_LIMIT, is_gzip, too_large};
use crate::legacy::model::{Diagnostic, Log};
use crate::legacy::parse::Builder;
use crate::workspace::{Document, Place, View, Workspace};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, FileList};
use yew::UseReducerDispatcher;

type Dispatcher = UseReducerDispatcher<State>;

/// Milliseconds of work between pauses.
const SLICE: f64 = 12.0;
const PIECE: u32 = 256 << 10;
const GZIP_PIECE: u32 = 4 << 10;
const LARGEST_SOURCE: f64 = 4e6;
/// How much of the progress bar is full once a gzipped log has been measured.
const MEASURED: f64 = 0.3;
/// A log of this size shows its first benchmarks early.
const LARGE: usize = 4 << 20;

pub enum Input {
    File(String, Blob),
    /// From the page itself, a link or the session.
    Bundle {
        bundle: Bundle,
        is_embedded: bool,
        link: Option<String>,
    },
}

pub fn files(list: Option<FileList>) -> Vec<Input> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
    files.map(|file| Input::File(file.name(), file.into())).collect()
}

/// The logs in a link's hash, if it has any.
pub fn link(store: &Dispatcher, hash: &str) -> Option<Input> {
    let bundle = Bundle::from_hash(hash)?
        .map_err(|found| store.dispatch(Action::Say(Message::Error("Link".to_owned(), found))))
        .ok()?;
    let link = hash.trim_start_matches('#').split('&').find(|pair| pair.starts_with("data=")).map(str::to_owned);
    Some(Input::Bundle { bundle, is_embedded: false, link })
}

/// Opens what the page holds, what the tab had before a reload, and what the address carries.
pub fn at_start(store: &Dispatcher) {
    // The crash screen's way out.
    if history::hash() == "#start" {
        session::forget();
        return history::write(None, None, false);
    }
    let embedded = browser::element("#hotloop-data").and_then(|data| data.text_content()).and_then(|json| {
        Bundle::from_json(json.as_bytes(), "saved page")
            .map_err(|found| store.dispatch(Action::Say(Message::Error("This page".to_owned(), found))))
            .ok()
    });
    let kept = [(embedded, true), (session::kept(), false)]
        .into_iter()
        .filter_map(|(bundle, is_embedded)| Some(Input::Bundle { bundle: bundle?, is_embedded, link: None }));
    let (kept, linked, store) = (kept.collect(), Vec::from_iter(link(store, &history::hash())), store.clone());
    spawn_local(async move {
        // Apart, so that a link's log that the session has too is not opened twice.
        let hash = history::hash();
        Job::new(&store).run(kept).await;
        if !linked.is_empty() {
            history::write(View::parse(&hash).as_ref(), None, false);
            Job::new(&store).run(linked).await;
        }
    });
}

pub fn open(store: &Dispatcher, inputs: Vec<Input>) {
    let job = Job::new(store);
    spawn_local(job.run(inputs));
}

struct Job {
    store: Dispatcher,
    arrival: Arrival,
    name: String,
    may_preview: bool,
    cancelled: Shared<Cell<bool>>,
    slice_start: f64,
    last_report: f64,
}

/// `None` when the user cancelled.
type Stop = Option<Diagnostic>;

fn unreadable() -> Stop {
    Some(Diagnostic::new("unreadable", "It cannot be read. It may be a folder, or it changed while it was read."))
}

impl Job {
    fn new(store: &Dispatcher) -> Self {
        let now = browser::now();
        Self {
            store: store.clone(),
            arrival: Arrival::default(),
            name: String::new(),
            may_preview: false,
            cancelled: Shared::default(),
            slice_start: now,
            last_report: now,
        }
    }

    async fn run(mut self, inputs: Vec<Input>) {
        self.may_preview = matches!(inputs[..], [Input::File(..)]);
        for input in inputs {
            let outcome = match input {
                Input::File(name, blob) => self.file(name, blob).await,
                Input::Bundle { bundle, is_embedded, link } => {
                    self.arrival.link = link;
                    self.bundle(bundle, is_embedded).await
                }
            };
            match outcome {
                Ok(()) => {}
                Err(Some(found)) => self.store.dispatch(Action::Say(Message::Error(self.name.clone(), found))),
                Err(None) => {
                    self.arrival.logs.clear();
                    break;
                }
            }
        }
        browser::pause().await;
        self.store.dispatch(Action::Progress(None));
        self.store.dispatch(Action::Arrived(self.arrival));
    }

    async fn file(&mut self, name: String, blob: Blob) -> Result<(), Stop> {
        self.name.clone_from(&name);
        let is_source =
            [".java", ".kt", ".scala"].iter().any(|ending| name.ends_with(ending)) && blob.size() <= LARGEST_SOURCE;
        if blob.size() > PAGE_LIMIT as f64 {
            return Err(Some(too_large(PAGE_LIMIT)));
        } else if !is_source && !is_page(&head(&blob).await?) {
            return self.log(name, Original { blob, is_embedded: false }).await;
        }
        let bytes = browser::read(&blob).await.ok_or_else(unreadable)?.to_vec();
        if is_source {
            self.store.dispatch(Action::Source(
                name,
                String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned(),
            ));
            return Ok(());
        }
        // A saved page has a view of its own.
        self.may_preview = false;
        self.bundle(bundle_in_page(&bytes)?, false).await
    }

    async fn bundle(&mut self, bundle: Bundle, is_embedded: bool) -> Result<(), Stop> {
        let first = self.arrival.logs.len();
        let shift = |place: Place| Some(Place { log: place.log.checked_add(first)?, ..place });
        for (name, bytes) in bundle.logs {
            self.log(name, Original { blob: browser::blob(&bytes), is_embedded }).await?;
        }
        self.arrival.notes.extend(bundle.notes.iter().filter_map(|note| note.moved(&shift)));
        self.arrival.view = self.arrival.view.take().or_else(|| bundle.view?.moved(&shift));
        Ok(())
    }

    async fn log(&mut self, name: String, original: Original) -> Result<(), Stop> {
        self.name.clone_from(&name);
        let blob = &original.blob;
        let gzipped = is_gzip(&head(blob).await?);
        let (size, from) = if gzipped { (self.measure(blob).await?, MEASURED) } else { (blob.size() as usize, 0.0) };
        let (mut loader, mut builder) = (Loader::new(gzipped), Builder::new(size)?);
        let mut pieces = Pieces::new(blob, if gzipped { GZIP_PIECE } else { PIECE });
        let done =
            |read: f64, builder: &Builder| from + (1.0 - from) * (read + builder.indexed() as f64 / size as f64) / 2.0;
        self.may_preview &= size >= LARGE;
        while let Some(piece) = pieces.next().await.map_err(|_| unreadable())? {
            loader.push(&piece, &mut |block| builder.push(&block))?;
            if let Some(log) = self.may_preview.then(|| builder.opening()).flatten() {
                self.preview(log, &original, done(pieces.done(), &builder)).await;
            }
            self.breathe(done(pieces.done(), &builder)).await?;
        }
        let repairs = loader.finish(&mut |block| builder.push(&block))?;
        while builder.catch_up(PIECE as usize) {
            self.breathe(done(1.0, &builder)).await?;
        }
        self.arrival.logs.push((Rc::new(Document::new(&name, builder.finish(repairs)?)), original));
        Ok(())
    }

    /// The size after decompression.
    async fn measure(&mut self, blob: &Blob) -> Result<usize, Stop> {
        let (mut counter, mut pieces) = (GzipSize::new(PAGE_LIMIT), Pieces::new(blob, GZIP_PIECE));
        while let Some(piece) = pieces.next().await.map_err(|_| unreadable())? {
            counter.push(&piece)?;
            self.breathe(MEASURED * pieces.done()).await?;
        }
        Ok(counter.finish())
    }

    async fn preview(&mut self, log: Log, original: &Original, done: f64) {
        let document = Rc::new(Document::new(&self.name, log));
        let workspace = Workspace::new(vec![document.clone()]);
        (self.arrival.preview, self.may_preview) = (Some(document), false);
        // Analysing and drawing are slow the first time, so they get a task each.
        browser::pause().await;
        let view = workspace.first_view(0);
        browser::pause().await;
        self.report(done);
        self.store.dispatch(Action::Preview(workspace, view, original.clone()));
        browser::pause().await;
    }

    fn report(&mut self, done: f64) {
        let progress = Progress { name: self.name.clone(), done, cancelled: self.cancelled.clone() };
        self.store.dispatch(Action::Progress(Some(progress)));
        self.last_report = browser::now();
    }

    async fn breathe(&mut self, done: f64) -> Result<(), Stop> {
        let now = browser::now();
        if now - self.last_report > 80.0 {
            self.report(done);
        }
        if now - self.slice_start > SLICE {
            browser::pause().await;
            self.slice_start = browser::now();
        }
        if self.cancelled.get() { Err(None) } else { Ok(()) }
    }
}

async fn head(blob: &Blob) -> Result<Vec<u8>, Stop> {
    let head = blob.slice_with_i32_and_i32(0, 2048).map_err(|_| unreadable())?;
    Ok(browser::read(&head).await.ok_or_else(unreadable)?.to_vec())
}
