//! The self-contained page: the viewer, with a bundle and a summary that needs no script.

use super::{Bundle, summary};
use crate::model::Diagnostic;
use crate::session::{Note, Workspace};
use memchr::memmem;

/// index.html has these around what a saved page holds. Everything between them is escaped.
const START: &str = "<!--hotloop:start-->";
const END: &str = "<!--hotloop:end-->";
const DATA: &str = "<script type=\"application/json\" id=\"hotloop-data\">";

/// Benchmarks per log in the summary for readers without script.
const MOST_IN_PREVIEW: usize = 100;

/// `viewer` is the page itself, empty or with other content. `workspace` and `notes` are what the bundle holds.
pub fn page(viewer: &str, bundle: &Bundle, workspace: &Workspace, notes: &[Note]) -> String {
    let head = viewer.split_once(START).map_or(viewer, |(head, _)| head);
    let tail = viewer.rsplit_once(END).map_or("", |(_, tail)| tail);
    let preview = summary(workspace, notes, MOST_IN_PREVIEW, None).html();
    format!("{head}{START}\n{preview}{DATA}{}</script>\n{END}{tail}", bundle.to_json())
}

/// Reads a page as data. Nothing in it is run.
pub fn bundle_in_page(page: &[u8]) -> Result<Bundle, Diagnostic> {
    let Some(start) = memmem::find(page, DATA.as_bytes()) else {
        let is_whole = memmem::find(page, END.as_bytes()).is_some();
        return Err(if is_whole { Diagnostic::EmptyViewer } else { Diagnostic::DamagedShare { is_link: false } });
    };
    let json = &page[start + DATA.len()..];
    Bundle::from_json(&json[..memchr::memchr(b'<', json).unwrap_or(json.len())])
}
