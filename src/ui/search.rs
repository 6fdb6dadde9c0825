//! The search box.

use super::browser;
use super::state::{Action, Props, Store};
use crate::export::printable;
use crate::layout::search::{self, Hit, Hits, Index, Target};
use crate::session::{Place, Tab};
use crate::words::code_view;
use web_sys::{HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// So many hits are listed at first, and as many more each time that the user reaches the last.
const PAGE: usize = 80;

/// What is typed, and how far the user has gone through its hits.
#[derive(Clone, Default, PartialEq)]
struct Typed {
    query: String,
    active: usize,
    more_pages: usize,
}

/// Also returns how many methods were not searched through.
#[hook]
fn use_hits(store: &Store, typed: &Typed, is_open: bool) -> (std::rc::Rc<Hits>, usize) {
    let view = &store.view;
    let is_raw = view.tab == Tab::Raw;
    let is_needed = is_open && !is_raw && !typed.query.trim().is_empty();
    let subject = (store.workspace.clone(), view.place, view.event, view.unit);
    let index = use_memo((subject.clone(), is_needed), |_| {
        if !is_needed {
            return None;
        }
        let benchmarks = store.workspace.benchmarks(view.place.log);
        Some(Index::new(benchmarks, store.current().analysis.as_ref(), store.compilation(), view.event, view.unit))
    });
    let most = PAGE * (typed.more_pages + 1);
    let hits = use_memo((subject, typed.query.clone(), most, is_open, is_raw), |_| match &*index {
        Some(index) => index.search(store.current().analysis.as_ref(), &typed.query, most),
        None if is_open && is_raw => search::lines(store.document().text(), &typed.query, most),
        None => Hits::default(),
    });
    (hits, index.as_ref().as_ref().map_or(0, |index| index.skipped))
}

#[function_component]
pub fn Search(Props { store }: &Props) -> Html {
    let typed = use_state(Typed::default);
    let is_open = use_state_eq(|| false);
    let (hits, skipped) = use_hits(store, &typed, *is_open);
    use_effect_with(typed.active, |&active| reveal(active));

    let choose = {
        let store = store.clone();
        Callback::from(move |target: Target| {
            close();
            go_to(&store, target);
        })
    };
    let oninput = {
        let (typed, is_open) = (typed.setter(), is_open.setter());
        move |event: InputEvent| {
            typed.set(Typed { query: event.target_unchecked_into::<HtmlInputElement>().value(), ..Typed::default() });
            is_open.set(true);
        }
    };
    let onkeydown = {
        let (hits, typed, choose) = (hits.clone(), typed.clone(), choose.clone());
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                "ArrowDown" => typed.set(typed.moved_to((typed.active + 1) % hits.total.max(1))),
                "ArrowUp" => {
                    let above = typed.active.checked_sub(1).unwrap_or(hits.first.len().saturating_sub(1));
                    typed.set(typed.moved_to(above));
                }
                "Enter" if let Some(hit) = hits.first.get(typed.active) => choose.emit(hit.target.clone()),
                "Escape" => close(),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let onfocus = {
        let is_open = is_open.setter();
        move |event: FocusEvent| {
            event.target_unchecked_into::<HtmlInputElement>().select();
            is_open.set(true);
        }
    };
    let onblur = {
        let is_open = is_open.setter();
        move |_| is_open.set(false)
    };
    let show_more = {
        let (typed, listed) = (typed.clone(), hits.first.len());
        move |_| typed.set(typed.moved_to(listed))
    };
    let is_raw = store.view.tab == Tab::Raw;
    let label = if is_raw { "Search the raw log" } else { "Search code and methods" };
    let has_hits = hits.total > 0;
    let rows = hits.first.iter().enumerate().map(|(number, hit)| row(number, hit, number == typed.active, &choose));
    html! {
        <div class="search" role="search">
            <input type="search" role="combobox" placeholder={label} aria-label={label} autocomplete="off" spellcheck="false"
                aria-expanded={has_hits.to_string()} aria-controls="hits"
                aria-activedescendant={has_hits.then_some(format!("hit-{}", typed.active))}
                value={typed.query.clone()} {oninput} {onkeydown} {onfocus} {onblur} />
            <kbd>{"/"}</kbd>
            // A press must not take the focus from the box, which would close the list before the click.
            <div class="hits" hidden={!*is_open || typed.query.trim().is_empty()}
                onmousedown={|event: MouseEvent| event.prevent_default()}>
                <ul id="hits" role="listbox" aria-label="Results" hidden={!has_hits}>{for rows}</ul>
                <p role="status">
                    if has_hits { {code_view::hit_count(hits.first.len(), hits.total)} } else { {code_view::no_hits(is_raw)} }
                    if hits.first.len() < hits.total {
                        {" "}<button class="link" tabindex="-1" onclick={show_more}>{"Show more"}</button>
                    }
                    if skipped > 0 { <small>{code_view::unsearched(skipped)}</small> }
                </p>
            </div>
        </div>
    }
}

impl Typed {
    fn moved_to(&self, active: usize) -> Self {
        Self { query: self.query.clone(), active, more_pages: self.more_pages.max(active / PAGE) }
    }
}

fn row(number: usize, hit: &Hit, is_active: bool, choose: &Callback<Target>) -> Html {
    let target = hit.target.clone();
    html! {
        <li id={format!("hit-{number}")} role="option" aria-selected={is_active.to_string()}
            onclick={choose.reform(move |_| target.clone())}>
            <code>{printable(&hit.text)}</code><span>{printable(&hit.detail)}</span>
        </li>
    }
}

fn reveal(hit: usize) {
    if let Some(row) = browser::element(&format!("#hit-{hit}")) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        row.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

fn close() {
    if let Some(input) = browser::element("input[type=search]") {
        let _ = input.blur();
    }
}

fn go_to(store: &Store, target: Target) {
    let place = store.view.place.whole();
    let action = match target {
        Target::Benchmark(benchmark) => Action::Go(Place::new(place.log, benchmark)),
        Target::Instruction(inst) => Action::Visit(place, inst),
        Target::Inlined(insts) => Action::Mark(insts),
        Target::Unlisted if store.current().has_call_stacks() => Action::Tab(Tab::Flame),
        Target::Unlisted => Action::Tab(Tab::Overview),
        Target::Line(line) => Action::Line(line),
        Target::Compilation(id) => {
            let examined = store.current();
            let Some(compiled) = examined.analysis.as_ref().map(|analysis| analysis.compiled(id)) else { return };
            let Some(focus) = compiled.focus(store.view.event) else { return };
            Action::Visit(place, compiled.reference(focus))
        }
    };
    store.dispatch(action);
}
