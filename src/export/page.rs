//! The self-contained page: the viewer, with a bundle and a summary that needs no script.

use super::{Bundle, summary};
use crate::legacy::model::Diagnostic;
use crate::workspace::Workspace;
use memchr::memmem;

/// index.html has these around what a saved page holds. Everything between them is escaped.
const START: &str = "<!--hotloop:start-->";
const END: &str = "<!--hotloop:end-->";
const DATA: &str = "<script type=\"application/json\" id=\"hotloop-data\">";

/// Benchmarks per log in the summary for readers without script.
const MOST_IN_PREVIEW: usize = 100;

/// `viewer` is the page itself, empty or with other content. `workspace` holds the bundle's logs.
pub fn page(viewer: &str, bundle: &Bundle, workspace: &Workspace) -> String {
    let head = viewer.split_once(START).map_or(viewer, |(head, _)| head);
    let tail = viewer.rsplit_once(END).map_or("", |(_, tail)| tail);
    let preview = summary(workspace, &bundle.notes, MOST_IN_PREVIEW).html();
    format!("{head}{START}\n{preview}{DATA}{}</script>\n{END}{tail}", bundle.to_json())
}

/// Whether a file that starts like this is one of hotloop's pages, with or without logs.
pub fn is_page(head: &[u8]) -> bool {
    let head = &head[..head.len().min(2048)];
    memmem::find(head, b"<meta name=\"generator\" content=\"hotloop").is_some()
}

/// Reads a page as data. Nothing in it is run.
pub fn bundle_in_page(page: &[u8]) -> Result<Bundle, Diagnostic> {
    let Some(start) = memmem::find(page, DATA.as_bytes()) else {
        let message = if memmem::find(page, END.as_bytes()).is_some() {
            "This is the hotloop viewer with no log inside."
        } else {
            "The saved page is cut off before its logs. Ask for it again."
        };
        return Err(Diagnostic::new("damaged_share", message));
    };
    let json = &page[start + DATA.len()..];
    Bundle::from_json(&json[..memchr::memchr(b'<', json).unwrap_or(json.len())], "saved page")
}
