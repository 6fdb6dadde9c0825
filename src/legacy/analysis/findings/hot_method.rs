//! Findings about whole methods and stubs.

use super::Finding;
use super::hot_loop::HOT;
use crate::legacy::analysis::Study;
use crate::legacy::model::format::{estimate, percent, with_article};
use crate::legacy::model::scan::starts_with_any;
use crate::legacy::model::{Listing, Profile, Tier};

struct Dispatch {
    /// How logs name the stub.
    tags: [&'static str; 2],
    stub: &'static str,
    call: &'static str,
}

const DISPATCHES: [Dispatch; 2] = [
    Dispatch { tags: ["VtableStub itbl", "itable stub"], stub: "itable", call: "interface" },
    Dispatch { tags: ["VtableStub vtbl", "vtable stub"], stub: "vtable", call: "virtual" },
];

pub fn find(study: &Study) -> Vec<Finding> {
    let profile = &study.profile;
    let mut findings: Vec<Finding> = DISPATCHES.iter().filter_map(|dispatch| megamorphic(profile, dispatch)).collect();
    let in_stubs: Vec<usize> = findings.iter().flat_map(|finding| finding.rows.iter().copied()).collect();
    let is_explained = |listing: &Listing| in_stubs.iter().any(|row| listing.rows.binary_search(row).is_ok());
    let listings =
        profile.listings.iter().enumerate().filter(|(_, listing)| profile.is_measured() && !is_explained(listing));
    findings.extend(listings.filter_map(|(index, _)| without_hot_loop(study, index)));
    findings
}

fn without_hot_loop(study: &Study, listing: usize) -> Option<Finding> {
    let profile = &study.profile;
    let (owner, rows) = (profile.owner(listing), &profile.listings[listing].rows);
    let share = profile.share(rows);
    let in_hot_loop = |&row: &usize| study.loop_of(row).is_some_and(|found| profile.percent(found.own_heat, 0) >= HOT);
    if share < 2.0 * HOT || owner.name.is_empty() || rows.iter().any(in_hot_loop) {
        return None;
    }
    let time = study
        .timing_for(0)
        .map(|timing| format!("About {} of {}. ", estimate(timing.part(share)), timing.print(100.0)));
    let title = format!("The listed code of {} takes {}", owner.short_name(), percent(share));
    let detail = format!("{}No listed loop in it reaches {HOT}%.", time.unwrap_or_default());
    Some(Finding::new("hot_method", share, title, detail).at(profile.hottest(rows, 0)))
}

fn megamorphic(profile: &Profile, dispatch: &Dispatch) -> Option<Finding> {
    let is_stub = |name: &str| starts_with_any(name, &dispatch.tags);
    let named = profile.regions.iter().filter(|region| is_stub(&region.owner.name));
    let mut rows: Vec<usize> = named.flat_map(|region| region.rows.iter().copied()).collect();
    let in_table = profile.hottest_methods.rows.iter().filter(|row| is_stub(&row.owner.name));
    let mut share = in_table
        .map(|row| profile.percent_of(&row.counts, 0))
        .reduce(|a, b| a + b)
        .unwrap_or_else(|| profile.share(&rows));
    let mut aside = String::new();
    if share == 0.0 {
        rows = misnamed(profile, dispatch);
        share = profile.share(&rows);
        let name = profile.owner(profile.listing_of(*rows.first()?)?).short_name();
        aside = format!(" JMH lists the stub under a wrong name, {name}.");
    }
    if share < 3.0 {
        return None;
    }
    let title = format!("{share:.2}% is in {} stub: a megamorphic {} call", with_article(dispatch.stub), dispatch.call);
    let detail = format!(
        "The call site has seen too many receiver classes to inline or cache its target, so every call looks the method up.{aside}"
    );
    Some(Finding::new("megamorphic_call", share * 1.5, title, detail).at(rows))
}

/// Older JMH misses a stub's heading, and keeps the name and tier of the code that was printed before it.
fn misnamed(profile: &Profile, dispatch: &Dispatch) -> Vec<usize> {
    let code = &profile.code;
    let is_stub = |name: &str| starts_with_any(name, &dispatch.tags);
    let starts = (0..code.len()).filter(|&row| !code[row].label.is_empty() && is_stub(profile.label(row)));
    let next = |&row: &usize| {
        code.get(row + 1).filter(|next| code[row].adjoins_next && next.label.is_empty()).map(|_| row + 1)
    };
    starts
        .filter(|&row| profile.listing_of(row).is_some_and(|listing| !is_stub(&profile.owner(listing).name)))
        .flat_map(|start| std::iter::successors(Some(start), next))
        .collect()
}

/// The tier that JMH's tables give to each misnamed row, and the row's share.
pub(super) fn misplaced_shares(profile: &Profile) -> Vec<(Tier, f64)> {
    let rows = DISPATCHES.iter().flat_map(|dispatch| misnamed(profile, dispatch));
    rows.filter_map(|row| Some((profile.owner(profile.listing_of(row)?).tier(), profile.share(&[row])))).collect()
}
