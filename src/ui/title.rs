//! The heading above a view of one profile.

use super::header::pick_files;
use super::state::Store;
use super::widgets::link;
use crate::words::page;
use yew::prelude::*;

pub fn title(store: &Store, controls: Option<Html>) -> Html {
    let place = store.view.place;
    let benchmark = store.workspace.benchmark(place);
    let lacking = page::lacking_side_files(store.workspace.lacking_side_files(place));
    let name = store.workspace.title(place);
    let (class, rest) = name.split_at(name.find('.').map_or(0, |dot| dot + 1));
    html! {
        <div class="title">
            <div>
                <h1 title={benchmark.and_then(|benchmark| benchmark.name.clone())}>{class}<wbr />{rest}</h1>
                <p>{store.workspace.facts(place, store.view.event)}</p>
            </div>
            <div class="controls">{controls}</div>
            if let Some(request) = lacking {
                <p class="lacking"><span title={request.clone()}>{request}</span>{link("Choose…", Callback::from(|_| pick_files()))}</p>
            }
        </div>
    }
}
