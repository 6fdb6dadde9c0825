//! JMH's three tables, as bars that link to the code.

use crate::explain::Analysis;
use crate::link::Profile;
use crate::model::{CompilationId, Counts, EventId, InstRef, Owner, RegionId, TableRow};
use crate::session::{Examined, Place};
use crate::ui::hooks::use_page;
use crate::ui::state::{Action, Dispatcher, Shared};
use crate::ui::widgets::{bar, link, table};
use crate::words::{numbers, page};
use yew::prelude::*;

/// Rows on one page, and in the table that is made for a text without tables of its own.
const PAGE: usize = 25;

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub examined: Shared<Examined>,
    pub dispatcher: Dispatcher,
    pub place: Place,
    pub event: EventId,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    SummedMethods,
    Regions,
    Methods,
    Distribution,
}

#[function_component]
pub fn Tables(props: &Props) -> Html {
    let Some(analysis) = &props.examined.analysis else { return html! {} };
    let profile = &analysis.profile;
    let kinds = [Kind::SummedMethods, Kind::Regions, Kind::Methods, Kind::Distribution];
    html! {
        <>
            if let Some(listed) = profile.listed_share(props.event) {
                <h2>{"Listing"}</h2>
                <div class="coverage">
                    <p><b>{numbers::percent(listed.0)}</b>{page::are_listed(&profile.scale, props.event)}</p>
                    {bar(listed.0 / 100.0)}
                </div>
            }
            {for kinds.map(|kind| html! { <Bars {kind} tables={props.clone()} /> })}
        </>
    }
}

#[derive(Properties, PartialEq)]
struct BarsProps {
    kind: Kind,
    tables: Props,
}

#[function_component]
fn Bars(BarsProps { kind, tables }: &BarsProps) -> Html {
    let profile = &tables.examined.analysis.as_ref().expect("Tables has checked").profile;
    let summed = if *kind == Kind::SummedMethods { summed_methods(profile) } else { Vec::new() };
    let (heading, rows, rest) = match kind {
        Kind::SummedMethods => ("Methods, summed from their lines", &summed, &None),
        Kind::Regions => ("Hottest regions", &profile.hottest_regions.rows, &profile.hottest_regions.rest),
        Kind::Methods => {
            ("Hottest methods, after inlining", &profile.hottest_methods.rows, &profile.hottest_methods.rest)
        }
        Kind::Distribution => ("Distribution by source", &profile.distribution.rows, &profile.distribution.rest),
    };
    let (shown, pager) = use_page(0, PAGE, rows.len());
    if rows.is_empty() {
        return html! {};
    }
    let row = |index: usize| {
        let TableRow { owner, .. } = &rows[index];
        let name = page::owner_name(owner);
        let name = match code_of(profile, *kind, index, owner) {
            Some(code) => link(name, visit(tables, code)),
            None => name.into(),
        };
        html! {
            <tr>
                {heat(profile, &rows[index], tables.event)}
                <td class="name" title={owner.display_name()}>{name}</td>
                <td class="muted">if owner.name != owner.source { {owner.compilation()} }</td>
            </tr>
        }
    };
    let rest = rest.iter().map(|rest| {
        html! { <tr class="rest">{heat(profile, rest, tables.event)}<td class="muted" colspan="2">{page::rest_name(&rest.owner)}</td></tr> }
    });
    let events: Vec<String> = profile
        .scale
        .events
        .indices()
        .map(|event| format!(">{}", numbers::event_name(&profile.scale, event)))
        .collect();
    let headings: Vec<&str> = events.iter().map(String::as_str).chain(["", "Code", ""]).collect();
    html! { <><h2>{heading}</h2><div class="overflow">{table("bars", &headings, shown.map(row).chain(rest))}</div>{pager}</> }
}

fn summed_methods(profile: &Profile) -> Vec<TableRow> {
    if !profile.hottest_methods.rows.is_empty() || profile.compilations.len() <= 1 {
        return Vec::new();
    }
    let row =
        |owner: &Owner, counts: &Counts| TableRow { owner: owner.clone(), counts: counts.clone(), uncertain: false };
    profile.compilations.iter().take(PAGE).map(|compilation| row(&compilation.owner, &compilation.weights)).collect()
}

/// A row's counts and its bar.
fn heat(profile: &Profile, row: &TableRow, event: EventId) -> Html {
    let count = |count: &Option<f64>| {
        let text = count.map(|count| numbers::printed(&profile.scale, count));
        html! { <td class={classes!("number", row.uncertain.then_some("uncertain"))} title={row.uncertain.then_some(page::UNCERTAIN_ROW)}>{text}</td> }
    };
    let share = profile.scale.share_of(event, &row.counts);
    html! { <>{for row.counts.iter().map(count)}<td class="share">{share.map(|share| bar(share.0 / 100.0))}</td></> }
}

#[derive(Clone, Copy)]
enum Listed {
    Region(RegionId),
    Compilation(CompilationId),
}

fn code_of(profile: &Profile, kind: Kind, index: usize, owner: &Owner) -> Option<Listed> {
    let first = |is_wanted: &dyn Fn(&Owner) -> bool| {
        profile.compilations.position(|compilation| is_wanted(&compilation.owner)).map(Listed::Compilation)
    };
    let same_method = || first(&|other| other.name == owner.name && other.compile_id == owner.compile_id);
    match kind {
        Kind::SummedMethods => Some(Listed::Compilation(CompilationId::new(index))),
        Kind::Methods => same_method(),
        Kind::Distribution => first(&|other| other.source == owner.source),
        Kind::Regions => {
            // The table's rows are in the order of the regions.
            let printed = profile.regions.position(|region| {
                region.rank == Some(index as u32 + 1) && region.owner.name == owner.name && region.compilation.is_some()
            });
            if printed.is_none() && profile.is_filled_in { same_method() } else { printed.map(Listed::Region) }
        }
    }
}

/// The code is parsed only on a click.
fn visit(Props { examined, dispatcher, place, event }: &Props, code: Listed) -> Callback<MouseEvent> {
    let (examined, dispatcher, place, event) = (examined.clone(), dispatcher.clone(), *place, *event);
    Callback::from(move |_| {
        if let Some(inst) = examined.analysis.as_ref().and_then(|analysis| focus(analysis, code, event)) {
            dispatcher.dispatch(Action::Visit(place, inst));
        }
    })
}

fn focus(analysis: &Analysis, code: Listed, event: EventId) -> Option<InstRef> {
    match code {
        Listed::Compilation(compilation) => {
            Some(InstRef { compilation, inst: analysis.compiled(compilation).focus(event)? })
        }
        Listed::Region(region) => {
            let insts = analysis.profile.instructions_of(region);
            let weight = |inst: &InstRef| analysis.profile.listing(inst.compilation).heat.weight(event, inst.inst);
            insts.into_iter().min_by(|one, other| weight(other).total_cmp(&weight(one)))
        }
    }
}
