//! The session as the components get it, and the one way to change it.

use super::browser::history::History;
use super::browser::kept::Keeper;
use super::browser::notes;
pub use crate::session::{Action, Dialog, Message, Setting, Shared};
use crate::session::{Effect, Session};
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use yew::prelude::*;

/// The session as it was when the page was last drawn.
#[derive(Clone)]
pub struct Store {
    session: Rc<Session>,
    dispatcher: Dispatcher,
}

/// The props of the components that need nothing else.
#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
}

/// Applies actions to the latest session, and performs their effects. It is the same for the life of the page.
#[derive(Clone)]
pub struct Dispatcher(Rc<Shell>);

pub struct Shell {
    latest: RefCell<Rc<Session>>,
    redraw: UseForceUpdateHandle,
    pub history: History,
    pub keeper: Keeper,
    /// How often Cancel was pressed. Whatever is being read stops when this changes.
    pub cancellations: Cell<u32>,
}

#[hook]
pub fn use_store() -> Store {
    let redraw = use_force_update();
    let shell = use_memo((), |()| Shell {
        latest: RefCell::new(Rc::new(Session::starting())),
        redraw,
        history: History::default(),
        keeper: Keeper::default(),
        cancellations: Cell::default(),
    });
    let dispatcher = Dispatcher(shell);
    Store { session: dispatcher.session(), dispatcher }
}

impl Dispatcher {
    pub fn session(&self) -> Rc<Session> {
        self.latest.borrow().clone()
    }

    pub fn dispatch(&self, action: Action) {
        let mut next = Session::clone(&self.session());
        let effects = next.apply(action);
        self.latest.replace(Rc::new(next));
        let mut is_note_refused = false;
        for effect in effects {
            match effect {
                Effect::PushAddress(address) => self.history.push(&address),
                Effect::ReplaceAddress(address) => self.history.replace(address),
                Effect::Back => self.history.go(-1),
                Effect::Forward => self.history.go(1),
                Effect::KeepFiles => Keeper::update(self),
                Effect::StoreNote(note) => is_note_refused |= !notes::store(&note),
            }
        }
        if is_note_refused {
            self.dispatch(Action::NoteRefused);
        }
        self.redraw.force_update();
    }

    /// A callback for any event that dispatches the same action each time.
    pub fn on<E: 'static>(&self, action: impl Fn() -> Action + 'static) -> Callback<E> {
        let dispatcher = self.clone();
        Callback::from(move |_| dispatcher.dispatch(action()))
    }

    pub fn say(&self, message: Message) {
        self.dispatch(Action::Say(message));
    }
}

impl Store {
    pub fn dispatch(&self, action: Action) {
        self.dispatcher.dispatch(action);
    }

    pub fn dispatcher(&self) -> Dispatcher {
        self.dispatcher.clone()
    }
}

/// As [`Dispatcher::on`].
pub fn on<E: 'static>(store: &Store, action: impl Fn() -> Action + 'static) -> Callback<E> {
    store.dispatcher.on(action)
}

impl Deref for Store {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.session, &other.session)
    }
}

impl Deref for Dispatcher {
    type Target = Shell;

    fn deref(&self) -> &Shell {
        &self.0
    }
}

impl PartialEq for Dispatcher {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
