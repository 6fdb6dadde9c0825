//! The regions of the current profile. Listing them parses none.

use crate::explain::Analysis;
use crate::export::printable;
use crate::link::Profile;
use crate::model::{Body, CompilationId, EventId, InstRef, Origin, Region, RegionId, Share};
use crate::session::{Tab, Unit};
use crate::ui::hooks::use_page;
use crate::ui::state::{Action, Props, Shared, Store};
use crate::ui::widgets::{bar, link};
use crate::words::code_view;
use crate::words::numbers::{self, counted};
use yew::prelude::*;

const PAGE: usize = 12;
/// A saved log has hundreds of methods. Those below this share wait behind a link.
const LEAST_ADDITION: Share = Share(0.5);

#[function_component]
pub fn Regions(Props { store }: &Props) -> Html {
    let examined = store.current();
    let analysis = examined.analysis.as_ref();
    let lists_all = use_state(|| false);
    let subject = (Shared(examined.clone()), store.compilation(), *lists_all);
    let listing = use_memo(subject, |&(_, shown, lists_all)| {
        let Some(Analysis { profile, .. }) = analysis else { return (Vec::new(), 0) };
        let is_wanted = |&id: &RegionId| {
            let region = &profile.regions[id];
            lists_all || region.compilation == shown || !is_cold_addition(profile, region)
        };
        let (wanted, cold): (Vec<RegionId>, Vec<RegionId>) = entries(profile).into_iter().partition(is_wanted);
        (wanted, cold.len())
    });
    let (entries, cold) = &*listing;
    let current = analysis.and_then(|analysis| current_entry(store, analysis, entries));
    let (shown, pager) = use_page(current.unwrap_or(0), PAGE, entries.len());
    let Some(analysis) = analysis.filter(|analysis| !analysis.profile.compilations.is_empty()) else { return html! {} };
    let profile = &analysis.profile;
    let listed = if profile.origin == Origin::Fragment { None } else { profile.listed_share(store.view.event) };
    html! {
        <div class="regions">
            {for shown.map(|number| entry(store, analysis, entries[number], Some(number) == current))}
            {pager}
            if *cold > 0 { <small>{link(counted(*cold, "cold method"), Callback::from(move |_| lists_all.set(true)))}</small> }
            if let Some(listed) = listed { <small>{code_view::unlisted(Share::ALL - listed)}</small> }
            if entries.len() > PAGE { <small>{counted(entries.len(), "listing")}{"; search finds them by name"}</small> }
        </div>
    }
}

/// The regions to list. A saved log's method is left out where the report has a region of it.
fn entries(profile: &Profile) -> Vec<RegionId> {
    let is_listed = |id: RegionId, region: &Region| {
        let is_first = |compilation: CompilationId| profile.compilations[compilation].regions.first() == Some(&id);
        region.rank.is_some() || region.compilation.is_some_and(is_first)
    };
    profile.regions.iter_enumerated().filter(|&(id, region)| is_listed(id, region)).map(|(id, _)| id).collect()
}

/// Whether only a saved log has it, and it has few samples.
fn is_cold_addition(profile: &Profile, region: &Region) -> bool {
    profile.is_filled_in && region.rank.is_none() && share(profile, region, EventId::FIRST) < Some(LEAST_ADDITION)
}

/// The one that holds the cursor, or else the first of its compilation.
fn current_entry(store: &Store, analysis: &Analysis, entries: &[RegionId]) -> Option<usize> {
    let profile = &analysis.profile;
    let cursor = store.cursor(analysis)?;
    let is_of_compilation = |&id: &RegionId| profile.regions[id].compilation == Some(cursor.compilation);
    let holds_cursor = |id: &RegionId| is_of_compilation(id) && profile.instructions_of(*id).contains(&cursor);
    entries.iter().position(holds_cursor).or_else(|| entries.iter().position(is_of_compilation))
}

fn entry(store: &Store, analysis: &Analysis, id: RegionId, is_current: bool) -> Html {
    let profile = &analysis.profile;
    let region = &profile.regions[id];
    let owner = &region.owner;
    let (name, compiler) = match region.rank {
        Some(rank) => (format!("Region {rank}"), owner.compiler()),
        None if owner.name.is_empty() => ("Listing".to_owned(), owner.compilation()),
        None => (owner.short_name(), owner.compilation()),
    };
    let detail = match region.body {
        Body::TooBig { .. } if region.compilation.is_none() => Some("too big to print".to_owned()),
        Body::Nothing if region.compilation.is_none() => Some(format!("{}, no listing", owner.short_name())),
        _ if region.rank.is_some() && profile.compilations.len() > 1 => Some(owner.short_name()),
        _ => None,
    };
    let share = share(profile, region, store.view.event);
    let amount = share.map(|share| match analysis.timing_for(store.view.event) {
        Some(timing) if store.view.unit == Unit::Time => numbers::time(timing, share),
        _ => numbers::share(share),
    });
    let onclick = {
        let store = store.clone();
        move |_| {
            let focus = store.current().analysis.as_ref().and_then(|analysis| focus(analysis, id, store.view.event));
            if let Some(focus) = focus {
                let stays = store.view.tab == Tab::Graph;
                let place = store.view.place;
                store.dispatch(if stays {
                    Action::Select { inst: focus, extend: false }
                } else {
                    Action::Visit(place, focus)
                });
            }
        }
    };
    html! {
        <button class="region" aria-current={is_current.then_some("true")} disabled={region.compilation.is_none()}
            title={printable(&owner.name)} {onclick}>
            <span class="line">
                <span>{printable(&name)}if !compiler.is_empty() { {" · "}{printable(&compiler)} }</span>
                if let Some(amount) = amount { <b>{amount}</b> }
            </span>
            if let Some(detail) = detail { <small>{printable(&detail)}</small> }
            if let Some(share) = share { {bar(share.0 / Share::ALL.0)} }
        </button>
    }
}

/// As JMH printed it, or else that of its compilation.
fn share(profile: &Profile, region: &Region, event: EventId) -> Option<Share> {
    match &region.total {
        Some(total) => profile.scale.share_of(event, total),
        None => profile.scale.share_of(event, &profile.compilations[region.compilation?].weights),
    }
}

/// Its compilation's focus if that is in the region, or else its hottest or first instruction.
fn focus(analysis: &Analysis, id: RegionId, event: EventId) -> Option<InstRef> {
    let compiled = analysis.compiled(analysis.profile.regions[id].compilation?);
    let mut insts = analysis.profile.instructions_of(id);
    insts.retain(|inst| inst.compilation == compiled.id);
    let of_compilation = compiled.reference(compiled.focus(event)?);
    if insts.is_empty() || insts.contains(&of_compilation) {
        return Some(of_compilation);
    }
    let hottest = compiled.heat.hottest(event, insts.iter().map(|inst| inst.inst));
    Some(hottest.map_or(insts[0], |inst| compiled.reference(inst)))
}
