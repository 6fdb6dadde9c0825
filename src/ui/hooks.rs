//! Behaviour that several components share.

use super::browser;
use super::state::Store;
use crate::layout::{Extent, Window};
use crate::session::{Command, keys};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};
use yew::prelude::*;

/// Listens on the window, always with the handler of the latest render.
#[hook]
pub fn use_window_event<E: JsCast + 'static>(name: &'static str, handler: impl Fn(&E) + 'static) {
    let handler: Rc<dyn Fn(&E)> = Rc::new(handler);
    let latest = use_mut_ref(|| handler.clone());
    *latest.borrow_mut() = handler;
    use_effect_with((), move |()| {
        let listener = EventListener::new_with_options(
            &gloo::utils::window(),
            name,
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                let handler = latest.borrow().clone();
                handler(event.unchecked_ref());
            },
        );
        move || drop(listener)
    });
}

/// The commands of single keys, except while the user types. The handler returns whether the command was its own.
#[hook]
pub fn use_commands(store: &Store, handler: impl Fn(Command, &KeyboardEvent) -> bool + 'static) {
    let tab = store.view.tab;
    use_window_event("keydown", move |event: &KeyboardEvent| {
        // Some layouts need AltGr, which looks like Ctrl+Alt, to type `[` and `]`.
        let is_shortcut = event.meta_key() || (event.ctrl_key() != event.alt_key());
        if is_shortcut || event.default_prevented() || browser::is_typing(event) {
            return;
        }
        if keys::command(tab, &event.key()).is_some_and(|command| handler(command, event)) {
            event.prevent_default();
        }
    });
}

/// A virtualised list of rows of one height.
#[derive(Clone)]
pub struct Scroller {
    pub node: NodeRef,
    pub window: Window,
    measured: UseStateHandle<(f64, f64)>,
}

#[hook]
pub fn use_scroller(rows: usize, row_height: f64) -> Scroller {
    let measured = use_state_eq(|| (0.0, 0.0));
    let (extent, born) = (use_state_eq(|| Extent::Nothing), use_memo((), |()| browser::now()));
    let window = Window { rows, row_height, viewport: measured.1, extent: *extent };
    let scroller = Scroller { node: use_node_ref(), window, measured };
    let (on_resize, on_render) = (scroller.clone(), scroller.clone());
    use_window_event("resize", move |_: &Event| on_resize.measure());
    // A banner above the list changes its height too.
    use_effect(move || on_render.measure());
    use_effect_with((), move |()| {
        let later = |delay: u32, next: Extent| {
            let extent = extent.clone();
            Timeout::new(delay, move || extent.set(next))
        };
        let mut timers = vec![later(150, Extent::Margin)];
        // Waiting costs an empty frame, so the rows wait only when this task is long already.
        if browser::now() - *born > 12.0 {
            timers.push(later(0, Extent::Visible))
        } else {
            extent.set(Extent::Visible)
        }
        move || drop(timers)
    });
    scroller
}

impl Scroller {
    fn measure(&self) {
        if let Some(element) = self.node.cast::<Element>() {
            self.measured.set((f64::from(element.scroll_top()), f64::from(element.client_height())));
        }
    }

    pub fn onscroll(&self) -> Callback<Event> {
        let scroller = self.clone();
        Callback::from(move |_| scroller.measure())
    }

    pub fn top_row(&self) -> f64 {
        self.window.top_row(self.measured.0)
    }

    /// Wraps the rows that `draw` makes for the range in view.
    pub fn rows(&self, draw: impl FnOnce(std::ops::Range<usize>) -> Html) -> Html {
        let (range, offset) = self.window.drawn(self.measured.0);
        html! {
            <div class="track" style={format!("height:{}px", self.window.height())}>
                <div class="drawn" style={format!("top:{offset}px")}>{draw(range)}</div>
            </div>
        }
    }

    /// Scrolls to where `choose` says, given the top row and the number of rows in view.
    pub fn scroll(&self, choose: impl FnOnce(f64, f64) -> f64) {
        let Some(element) = self.node.cast::<Element>() else { return };
        let window = Window { viewport: f64::from(element.client_height()), ..self.window };
        let top = window.top_row(f64::from(element.scroll_top()));
        let wanted = choose(top, window.visible_rows());
        if wanted != top {
            element.set_scroll_top(window.scroll_top(wanted).round() as i32);
        }
        self.measure();
    }

    pub fn centre(&self, row: usize) {
        self.scroll(|_, visible| (row as f64 - visible / 2.0).floor());
    }
}

/// The page of a long list, which follows the current item until the user turns it.
#[hook]
pub fn use_page(current: usize, size: usize, count: usize) -> (std::ops::Range<usize>, Html) {
    #[derive(Clone, Copy)]
    struct Turn {
        while_current: usize,
        page: usize,
    }
    let turn = use_state(|| None::<Turn>);
    let pages = count.div_ceil(size);
    let page = match *turn {
        Some(turn) if turn.while_current == current && turn.page < pages => turn.page,
        _ => current / size,
    };
    let onturn = Callback::from(move |page| turn.set(Some(Turn { while_current: current, page })));
    (page * size..count.min((page + 1) * size), super::widgets::pager(page, pages, onturn))
}

/// Whether the window meets a media query.
#[hook]
pub fn use_media(query: &'static str) -> bool {
    let is_met = move || gloo::utils::window().match_media(query).ok().flatten().is_some_and(|list| list.matches());
    let state = use_state_eq(is_met);
    let setter = state.setter();
    use_window_event("resize", move |_: &Event| setter.set(is_met()));
    *state
}
