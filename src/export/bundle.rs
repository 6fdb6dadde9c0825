//! What a saved page or a link carries: the files themselves, the view and the notes, never a parsed model.
//! docs/sharing.md describes the format, and tests/fixtures pins it.

use super::parallel;
use crate::input::{CLI_LIMIT, compress, is_gzip};
use crate::model::Diagnostic;
use crate::session::{Document, Note, Notebook, Origin, Revision, SourceFile, View, Workspace, hash_value};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::sync::Arc;

/// Each format only adds keys and kinds of file to the one before, so one reader serves all.
const FORMAT: u32 = 3;

/// Chat tools and issue trackers cut or refuse much longer links.
pub const LONGEST_LINK: usize = 16_000;
/// What the payload of a link may unpack to.
const LARGEST_LINKED: usize = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    /// Logs and side files. One that was read has at least one.
    pub logs: Vec<Packed>,
    pub sources: Vec<SourceFile>,
    pub view: Option<View>,
    pub notes: Vec<Revision>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Packed {
    pub name: String,
    /// They may be gzipped.
    pub bytes: Vec<u8>,
    pub origin: Option<Origin>,
}

impl Packed {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.to_owned(), bytes, origin: None }
    }
}

/// A bundle as its reader gets it. Whatever is written about a bundle is made from this, and so can tell no more.
pub struct Received {
    pub workspace: Workspace,
    pub view: View,
    pub notes: Vec<Note>,
}

#[derive(Serialize, Deserialize)]
struct Payload {
    format: u32,
    logs: Vec<StoredLog>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sources: Vec<StoredSource>,
    #[serde(default)]
    view: String,
    #[serde(default)]
    notes: Vec<Revision>,
}

#[derive(Serialize, Deserialize)]
struct StoredLog {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    gzip: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
struct StoredSource {
    name: String,
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    logs: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Carrier {
    Page,
    Link,
}

impl Carrier {
    fn damaged(self) -> Diagnostic {
        Diagnostic::DamagedShare { is_link: self == Self::Link }
    }
}

impl StoredLog {
    fn new(log: &Packed, carrier: Carrier) -> Self {
        let mut stored = Self { name: log.name.clone(), gzip: None, text: None, origin: log.origin.clone() };
        match std::str::from_utf8(&log.bytes) {
            // A link is compressed as a whole.
            Ok(text) if carrier == Carrier::Link => stored.text = Some(text.to_owned()),
            _ if is_gzip(&log.bytes) => stored.gzip = Some(STANDARD.encode(&log.bytes)),
            _ => stored.gzip = Some(STANDARD.encode(compress(&log.bytes))),
        }
        stored
    }

    fn packed(self) -> Option<Packed> {
        let bytes = match self.gzip {
            Some(gzip) => STANDARD.decode(gzip).ok()?,
            None => self.text.unwrap_or_default().into_bytes(),
        };
        Some(Packed { name: self.name, bytes, origin: self.origin })
    }
}

impl Bundle {
    pub fn open(&self) -> Result<Received, Diagnostic> {
        let read = |log: &Packed| {
            Document::read(&log.name, &log.bytes, CLI_LIMIT).map(|read| read.with_origin(log.origin.clone()))
        };
        let documents = parallel::map(&self.logs, read).into_iter().map(|read| read.map(Arc::new));
        let sources = self.sources.iter().cloned().map(Arc::new).collect();
        let workspace = Workspace::new(documents.collect::<Result<_, _>>()?).with_sources(sources);
        let mut notebook = Notebook::default();
        notebook.take_in(&workspace, self.notes.clone());
        let view = self.view.clone().filter(|view| workspace.has(view.place)).unwrap_or_default();
        Ok(Received { notes: notebook.notes(&workspace), view, workspace })
    }

    /// The payload of a saved page. It is safe inside a `<script>` element.
    pub fn to_json(&self) -> String {
        self.write(Carrier::Page).replace('<', "\\u003c")
    }

    pub fn from_json(json: &[u8]) -> Result<Self, Diagnostic> {
        Self::read(json, Carrier::Page)
    }

    /// The part of a link after `#`.
    pub fn to_hash(&self) -> String {
        format!("data={}", URL_SAFE_NO_PAD.encode(compress(self.write(Carrier::Link).as_bytes())))
    }

    /// `None` when the hash carries no data.
    pub fn from_hash(hash: &str) -> Option<Result<Self, Diagnostic>> {
        Some(Self::from_link_data(hash_value(hash, "data")?))
    }

    fn from_link_data(data: &str) -> Result<Self, Diagnostic> {
        let gzipped = URL_SAFE_NO_PAD.decode(data).map_err(|_| Carrier::Link.damaged())?;
        let mut json = Vec::new();
        let mut unpacked = flate2::read::GzDecoder::new(&gzipped[..]).take(LARGEST_LINKED as u64 + 1);
        unpacked.read_to_end(&mut json).map_err(|_| Carrier::Link.damaged())?;
        if json.len() > LARGEST_LINKED {
            return Err(Diagnostic::TooLarge { limit: LARGEST_LINKED });
        }
        Self::read(&json, Carrier::Link)
    }

    fn write(&self, carrier: Carrier) -> String {
        let source = |SourceFile { name, text, logs }| StoredSource { name, text, logs };
        let payload = Payload {
            format: FORMAT,
            logs: parallel::map(&self.logs, |log| StoredLog::new(log, carrier)),
            sources: self.sources.iter().cloned().map(source).collect(),
            view: self.view.as_ref().map(View::to_string).unwrap_or_default(),
            notes: self.notes.clone(),
        };
        serde_json::to_string(&payload).expect("a payload has only strings and numbers")
    }

    fn read(json: &[u8], carrier: Carrier) -> Result<Self, Diagnostic> {
        /// All that a later format is sure to have.
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let Head { format } = serde_json::from_slice(json).map_err(|_| carrier.damaged())?;
        if format > FORMAT {
            return Err(Diagnostic::NewerFormat { is_link: carrier == Carrier::Link, format, known: FORMAT });
        }
        let payload: Payload = serde_json::from_slice(json).map_err(|_| carrier.damaged())?;
        if payload.logs.is_empty() {
            return Err(Diagnostic::EmptyViewer);
        }
        let logs: Option<Vec<Packed>> = payload.logs.into_iter().map(StoredLog::packed).collect();
        Ok(Self {
            logs: logs.ok_or(carrier.damaged())?,
            sources: payload
                .sources
                .into_iter()
                .map(|StoredSource { name, text, logs }| SourceFile { name, text, logs })
                .collect(),
            view: View::parse(&payload.view),
            notes: payload.notes,
        })
    }
}
