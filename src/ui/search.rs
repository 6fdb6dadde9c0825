//! The search box.

use super::browser;
use super::state::{Action, Props};
use crate::layout::{Hit, HitTarget, search};
use crate::workspace::{Place, Tab};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[function_component]
pub fn Search(Props { store }: &Props) -> Html {
    let (query, active, is_open) = (use_state(String::new), use_state(|| 0), use_state_eq(|| false));
    let (place, is_raw) = (store.view.place.whole(), store.view.tab == Tab::Raw);
    let hits =
        use_memo(((*query).clone(), *is_open, store.workspace.clone(), place, is_raw), |(query, is_open, ..)| {
            if *is_open {
                search(&store.document().log, store.current().study.as_ref(), query, is_raw)
            } else {
                Vec::new()
            }
        });
    use_effect_with(*active, |active| {
        browser::element(&format!("#hit-{active}")).into_iter().for_each(|hit| hit.scroll_into_view_with_bool(false))
    });
    let choose = {
        let dispatcher = store.dispatcher();
        Callback::from(move |target: HitTarget| {
            browser::element("input[type=search]").into_iter().for_each(|input| drop(input.blur()));
            dispatcher.dispatch(match target {
                HitTarget::Benchmark(benchmark) => Action::Go(Place::new(place.log, benchmark)),
                HitTarget::Instruction(row) => Action::Visit(place, row),
                HitTarget::Line(line) => Action::Line(line),
            });
        })
    };
    let oninput = {
        let (query, active, is_open) = (query.clone(), active.clone(), is_open.clone());
        move |event: InputEvent| {
            query.set(event.target_unchecked_into::<HtmlInputElement>().value());
            active.set(0);
            is_open.set(true);
        }
    };
    let onkeydown = {
        let (hits, active, choose) = (hits.clone(), active.clone(), choose.clone());
        move |event: KeyboardEvent| {
            let count = hits.len().max(1);
            match event.key().as_str() {
                "ArrowDown" => active.set((*active + 1) % count),
                "ArrowUp" => active.set((*active + count - 1) % count),
                "Enter" => hits.get(*active).into_iter().for_each(|hit| choose.emit(hit.target)),
                "Escape" => drop(event.target_unchecked_into::<HtmlInputElement>().blur()),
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
    let hit = |(at, hit): (usize, &Hit)| {
        let target = hit.target;
        // A click would come after the box has lost the focus and closed.
        let onmousedown = choose.reform(move |event: MouseEvent| {
            event.prevent_default();
            target
        });
        html! { <li id={format!("hit-{at}")} role="option" aria-selected={(at == *active).to_string()} {onmousedown}><code>{&hit.text}</code><span>{&hit.detail}</span></li> }
    };
    let (label, has_hits, close) =
        (if is_raw { "Search the raw log" } else { "Search code and methods" }, !hits.is_empty(), is_open.setter());
    html! {
        <div class="search" role="search">
            <input type="search" role="combobox" placeholder={label} aria-label={label} aria-expanded={has_hits.to_string()} aria-controls="hits" autocomplete="off" spellcheck="false"
                aria-activedescendant={has_hits.then(|| format!("hit-{}", *active))} value={(*query).clone()} {oninput} {onkeydown} {onfocus} onblur={move |_| close.set(false)} />
            <kbd>{"/"}</kbd>
            <ul id="hits" class="hits" role="listbox" aria-label="Results" hidden={!has_hits}>{for hits.iter().enumerate().map(hit)}</ul>
            if *is_open && !has_hits && !query.trim().is_empty() {
                <p class="hits" role="status">{if is_raw { "Not in the text. Case matters here." } else { "Not in this benchmark's code. The raw log searches all text." }}</p>
            }
        </div>
    }
}
