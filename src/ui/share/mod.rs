//! Saved pages and links, as the page makes them.

mod dialog;
mod saving;

pub use dialog::ShareDialog;

use super::browser::{self, history};
use super::state::{Action, Dialog, Message, Store};
use crate::export::{self, Bundle, Excerpt, LONGEST_LINK, Scope, Share};
use crate::session::Session;
use crate::words::page::{self, NoLink};

/// Text beyond this size cannot compress into a link, so it is not tried.
const LARGEST_LINKABLE: usize = 2 << 20;

fn share_of(session: &Session, scope: Scope) -> Share<'_> {
    let Session { workspace, view, notebook, keeps_private, .. } = session;
    Share { workspace, view, notebook, scope, keeps_private: *keeps_private, with_sources: true }
}

/// The comparison on screen, for a pull request.
pub fn copy_comparison(store: &Store) {
    let share = share_of(store, Scope::Current);
    match share.pack(&share.parts(), Vec::new()).0.open() {
        Ok(copy) => {
            let prose = export::comparison(&copy.workspace, &Vec::from_iter(copy.view.pair()), &[], &copy.notes);
            browser::copy(store, prose.markdown(), "Markdown");
        }
        Err(problem) => store.dispatch(Action::Say(super::load::error("Markdown", &problem))),
    }
}

fn link_to(bundle: &Bundle) -> Result<String, NoLink> {
    if bundle.logs.iter().map(|log| log.bytes.len()).sum::<usize>() > LARGEST_LINKABLE {
        return Err(NoLink::FarTooLarge);
    }
    let link = format!("{}#{}", history::base(), bundle.to_hash());
    if link.len() > LONGEST_LINK {
        return Err(NoLink::TooLong { length: link.len(), limit: LONGEST_LINK });
    }
    Ok(link)
}

fn copy_link(store: &Store, link: String) {
    let what = if link.starts_with("file:") { page::LOCAL_LINK } else { page::LINK };
    browser::copy(store, link, what);
}

/// What is too long for a link is offered as a page.
pub fn copy_excerpt_link(store: &Store, excerpt: &Excerpt) {
    match link_to(&excerpt.bundle(&store.workspace, &store.notebook)) {
        Ok(link) => copy_link(store, link),
        Err(why) => {
            store.dispatch(Action::Say(Message::error(page::LINK, "link_too_long", page::no_link(why))));
            store.dispatch(Action::Dialog(Some(Dialog::Share)));
        }
    }
}
