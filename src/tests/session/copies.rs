//! A model test of notes across tabs, reloads and pages that are sent again.

use super::*;
use crate::tests::seeded;
use proptest::prelude::*;
use std::collections::BTreeSet;

/// Tabs 0 and 1 are in one browser, and tab 2 in another.
const TABS: usize = 3;
const SUBJECTS: usize = 2;

#[derive(Clone, Debug)]
enum Event {
    Edit {
        tab: usize,
        subject: usize,
        deletes: bool,
    },
    /// The browser tells a tab of the oldest write that it has not heard of.
    Hear {
        tab: usize,
    },
    Reload {
        tab: usize,
    },
    Save {
        tab: usize,
        only_current: bool,
        strips: bool,
    },
    Receive {
        tab: usize,
        page: prop::sample::Index,
    },
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        4 => (0..TABS, 0..SUBJECTS, prop::bool::weighted(0.3)).prop_map(|(tab, subject, deletes)| Event::Edit { tab, subject, deletes }),
        2 => (0..TABS).prop_map(|tab| Event::Hear { tab }),
        1 => (0..TABS).prop_map(|tab| Event::Reload { tab }),
        2 => (0..TABS, any::<bool>(), any::<bool>()).prop_map(|(tab, only_current, strips)| Event::Save { tab, only_current, strips }),
        3 => (0..TABS, any::<prop::sample::Index>()).prop_map(|(tab, page)| Event::Receive { tab, page }),
    ]
}

/// The model knows nothing of versions. An edit replaces the texts that its tab showed, and all others must last.
struct World {
    log: Arc<Document>,
    tabs: Vec<Page>,
    unheard: [Vec<(String, String)>; TABS],
    pages: Vec<Bundle>,
    live: BTreeSet<String>,
    /// Per tab, the texts that were replaced in it.
    replaced: [BTreeSet<String>; TABS],
}

impl World {
    fn new() -> Self {
        let text = benchmark("Sum.ints", "", 1.0) + &benchmark("Sum.floats", "", 2.0);
        let log = document("a.log", text.as_bytes());
        let (first, second) = (Storage::default(), Storage::default());
        let tabs = [&first, &first, &second]
            .iter()
            .enumerate()
            .map(|(tab, storage)| Self::open(&log, storage, &format!("tab {tab}")))
            .collect();
        Self {
            log,
            tabs,
            unheard: Default::default(),
            pages: Vec::new(),
            live: BTreeSet::new(),
            replaced: Default::default(),
        }
    }

    fn open(log: &Arc<Document>, storage: &Storage, writer: &str) -> Page {
        let mut page = Page::empty(storage, writer);
        page.drop_documents(vec![log.clone()]);
        page
    }

    fn shown(&self, tab: usize, subject: Option<usize>) -> BTreeSet<String> {
        let notes =
            self.tabs[tab].notes.iter().filter(|note| subject.is_none_or(|subject| note.place.benchmark == subject));
        notes.flat_map(|note| note.text.lines()).filter(|line| line.starts_with("text")).map(str::to_owned).collect()
    }

    fn happen(&mut self, moment: usize, event: &Event) {
        match *event {
            Event::Edit { tab, subject, deletes } => {
                for text in self.shown(tab, Some(subject)) {
                    self.live.remove(&text);
                    self.replaced[tab].insert(text);
                }
                let text = if deletes { String::new() } else { format!("text {moment}") };
                self.tabs[tab].act(Action::Go(Place::new(0, subject)));
                self.tabs[tab].write(Place::new(0, subject), &text);
                if !deletes {
                    self.live.insert(text);
                }
            }
            Event::Hear { tab } if self.unheard[tab].is_empty() => {}
            Event::Hear { tab } => self.tabs[tab].act(Action::NotesFound(vec![self.unheard[tab].remove(0)])),
            Event::Reload { tab } => {
                self.tabs[tab] = Self::open(&self.log, &self.tabs[tab].storage, &format!("visit {moment}"));
                self.unheard[tab].clear();
            }
            Event::Save { tab, only_current, strips } => {
                self.pages
                    .push(self.tabs[tab].save(if only_current { Scope::Current } else { Scope::Everything }, strips));
            }
            Event::Receive { .. } if self.pages.is_empty() => {}
            Event::Receive { tab, page } => self.tabs[tab].drop_page(page.get(&self.pages)),
        }
        for (tab, neighbour) in [(0, 1), (1, 0)] {
            self.unheard[neighbour].append(&mut self.tabs[tab].written);
        }
    }

    /// Every tab hears of everything, and then gets all old pages once more.
    fn settle(&mut self) {
        let latest: Vec<Bundle> = self.tabs.iter().map(|tab| tab.save(Scope::Everything, false)).collect();
        for tab in 0..TABS {
            for page in latest.iter().chain(&self.pages) {
                self.tabs[tab].drop_page(page);
            }
        }
        for _ in 0..200 {
            self.happen(0, &Event::Hear { tab: 0 });
            self.happen(0, &Event::Hear { tab: 1 });
        }
        assert!(self.unheard.iter().all(Vec::is_empty), "the tabs answer each other for ever");
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_edit_is_lost_and_no_deletion_is_revived(events in prop::collection::vec(event(), 1..30)) {
        let mut world = World::new();
        for (moment, event) in events.iter().enumerate() {
            world.happen(moment, event);
            for tab in 0..TABS {
                prop_assert!(world.shown(tab, None).is_disjoint(&world.replaced[tab]), "revived in tab {tab} at {moment}");
            }
        }
        world.settle();
        for tab in 0..TABS {
            prop_assert_eq!(&world.shown(tab, None), &world.live);
            prop_assert_eq!(world.tabs[tab].workspace.documents.len(), 1);
        }
    }
}
