//! Writes the page again, with the open logs in it.

use crate::export::{self, Bundle, Part, Scope, Share};
use crate::model::Diagnostic;
use crate::ui::browser;
use crate::ui::state::{Action, Dispatcher};

/// They are no part of what a log is called. A dot elsewhere is, as in `jmh-1.15.log`.
const ENDINGS: [&str; 5] = [".gz", ".log", ".txt", ".out", ".md"];

/// `viewer` is the page from before anything was drawn.
pub async fn save(dispatcher: &Dispatcher, viewer: &str, share: Share<'_>, parts: &[Part]) -> Result<(), Diagnostic> {
    let documents = &share.workspace.documents;
    let mut originals = vec![None; documents.len()];
    for part in parts.iter().filter(|part| share.is_verbatim(part)) {
        if let Some(original) = dispatcher.keeper.original(&documents[part.log].identity()) {
            originals[part.log] = browser::read(&original).await.map(|bytes| bytes.to_vec());
        }
    }
    let (bundle, _) = share.pack(parts, originals);
    browser::pause().await;
    let page = export::page(viewer, &bundle, &bundle.open()?);
    browser::download(&format!("{}.hotloop.html", file_stem(share, &bundle)), "text/html", &page);
    if bundle.notes.len() == share.notebook.revisions(share.workspace).len() {
        dispatcher.dispatch(Action::NotesSaved);
    }
    Ok(())
}

fn file_stem<'a>(share: Share<'a>, bundle: &'a Bundle) -> &'a str {
    if share.scope == Scope::Current
        && let Some(benchmark) = share.workspace.benchmark(share.view.place)
    {
        return benchmark.short_name();
    }
    let log = bundle.view.as_ref().map_or(0, |view| view.place.log);
    let name = bundle.logs[log].name.rsplit('/').next().unwrap_or("");
    ENDINGS.iter().fold(name, |name, ending| name.strip_suffix(ending).unwrap_or(name))
}
