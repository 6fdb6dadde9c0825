//! What a saved page or a link carries: the logs themselves, the view and the notes, never a parsed model.
//! docs/sharing.md describes the format, and tests/fixtures pins it.

use crate::legacy::input;
use crate::legacy::model::Diagnostic;
use crate::workspace::{Note, View};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};
use std::io::Read;

const FORMAT: u32 = 1;

/// Chat tools and issue trackers cut or refuse much longer links.
pub const LONGEST_LINK: usize = 16_000;
/// What a link may unpack to.
const LARGEST_LINKED: u64 = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    /// Each log's name and bytes, which may be gzipped.
    pub logs: Vec<(String, Vec<u8>)>,
    pub view: Option<View>,
    pub notes: Vec<Note>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    logs: Vec<StoredLog>,
    #[serde(default)]
    view: String,
    #[serde(default)]
    notes: Vec<Note>,
}

#[derive(Serialize, Deserialize)]
struct StoredLog {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    gzip: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

fn damaged(what: &str, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new("damaged_share", format!("The {what} is cut off or damaged ({why}). Ask for it again."))
}

impl Bundle {
    /// `as_text` leaves the logs uncompressed, for a link that is compressed as a whole.
    fn json(&self, as_text: bool) -> String {
        let log = |(name, bytes): &(String, Vec<u8>)| {
            let text = std::str::from_utf8(bytes).ok().filter(|_| as_text).map(str::to_owned);
            let gzip = text.is_none().then(|| {
                if input::is_gzip(bytes) { STANDARD.encode(bytes) } else { STANDARD.encode(input::compress(bytes)) }
            });
            StoredLog { name: name.clone(), gzip, text }
        };
        let view = self.view.as_ref().map(View::to_string).unwrap_or_default();
        let stored =
            Stored { format: FORMAT, logs: self.logs.iter().map(log).collect(), view, notes: self.notes.clone() };
        serde_json::to_string(&stored).expect("the bundle has only strings and numbers")
    }

    /// Safe inside a `<script>` element.
    pub fn to_json(&self) -> String {
        self.json(false).replace('<', "\\u003c")
    }

    /// `what` is "saved page" or "link".
    pub fn from_json(json: &[u8], what: &str) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let Version { format } = serde_json::from_slice(json).map_err(|error| damaged(what, error))?;
        if format > FORMAT {
            let message = format!(
                "This {what} has format {format}, and this hotloop reads up to format {FORMAT}. Update hotloop. A saved page also opens by itself in a browser."
            );
            return Err(Diagnostic::new("newer_format", message));
        }
        let stored: Stored = serde_json::from_slice(json).map_err(|error| damaged(what, error))?;
        let log = |log: StoredLog| {
            let bytes = log.gzip.map(|gzip| STANDARD.decode(gzip)).transpose().map_err(|error| damaged(what, error))?;
            Ok((log.name, bytes.or(log.text.map(String::into_bytes)).unwrap_or_default()))
        };
        Ok(Self {
            logs: stored.logs.into_iter().map(log).collect::<Result<_, _>>()?,
            view: View::parse(&stored.view),
            notes: stored.notes,
        })
    }

    /// The part of a link after `#`.
    pub fn to_hash(&self) -> String {
        format!("data={}", URL_SAFE_NO_PAD.encode(input::compress(self.json(true).as_bytes())))
    }

    /// `None` when the hash carries no data.
    pub fn from_hash(hash: &str) -> Option<Result<Self, Diagnostic>> {
        let data = hash.trim_start_matches('#').split('&').find_map(|pair| pair.strip_prefix("data="))?;
        let unpack = || {
            let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged("link", "its data is incomplete"))?;
            let mut json = Vec::new();
            flate2::read::GzDecoder::new(&packed[..])
                .take(LARGEST_LINKED)
                .read_to_end(&mut json)
                .map_err(|_| damaged("link", "its data is incomplete"))?;
            Self::from_json(&json, "link")
        };
        Some(unpack())
    }
}
