//! The loop around the selection, and the dependency chains that it carries.

use crate::legacy::analysis::{Chain, Loop, Study};
use crate::legacy::model::format::counted;
use crate::ui::share::export_buttons;
use crate::ui::state::{Action, Store, on};
use crate::ui::widgets::link;
use yew::prelude::*;

const MOST_CHAINS: usize = 6;

pub fn card(store: &Store, study: &Study, found: &Loop) -> Html {
    let profile = &study.profile;
    let share =
        |rows: &[usize]| profile.sum(rows).get(store.view.event).copied().flatten().map(|sum| profile.print(sum));
    let mut chains: Vec<&Chain> = found.facts.chains.iter().collect();
    chains.sort_by_key(|chain| std::cmp::Reverse(chain.rows.len()));
    let chain = |chain: &Chain| {
        let rows = chain.rows.clone();
        let text = format!("{} through {}", chain.mnemonics(study), chain.through);
        html! {
            <div class="fact chain">
                <span>{link(text, on(store, move || Action::Mark(rows.clone())))}<small>{format!(" {}", counted(chain.links(study).len(), "link"))}</small></span>
                <b>{share(&chain.rows)}</b>
            </div>
        }
    };
    let is_followed = found.starts_at.is_none() && !found.has_children;
    html! {
        <section class="loop-card">
            <h2>{found.name()}<span>{share(&found.rows)}</span></h2>
            <div class="card">
                <p>{found.phrases(study).into_iter().map(|phrase| phrase.0.replace(' ', "\u{a0}")).collect::<Vec<_>>().join(", ")}</p>
                if !chains.is_empty() {
                    <h3>{"Carried from trip to trip"}</h3>
                    {for chains.into_iter().take(MOST_CHAINS).map(chain)}
                } else if is_followed && found.facts.step.is_some() {
                    <p>{"Apart from counters and plain copies such as spills, no register or stack slot depends on its own value from the trip before."}</p>
                }
                {export_buttons(store, found.rows.clone())}
            </div>
        </section>
    }
}
