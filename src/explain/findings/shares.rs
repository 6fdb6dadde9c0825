//! Findings from JMH's tables: where the samples went that the listing does not show.

use super::Fact;
use crate::explain::Analysis;
use crate::explain::advice::too_big;
use crate::explain::causes::LEAST_SAMPLES;
use crate::explain::ledger::{CauseKind, Entry, Evidence};
use crate::explain::rerun::{Change, Limits};
use crate::link::Profile;
use crate::model::{EventId, Origin, Owner, Share, Table, TableRow, Tier};

/// JMH warns below the same number.
const FEW_SAMPLES: u64 = 1000;

/// With this part of the benchmark's samples listed, the rest is not worth a warning.
const ENOUGH_LISTED: f64 = 0.8;

/// A lower threshold aims at this many more regions.
const MORE_REGIONS: usize = 6;

/// Why code runs in the interpreter or in C1.
#[derive(Clone, Debug, PartialEq)]
pub enum Slow {
    /// This VM option keeps it there.
    Option(String),
    NotYetCompiled,
}

#[derive(Clone, Debug)]
pub struct Unlisted {
    pub listed: Share,
    /// The hottest method, if it has no listing.
    pub hottest: Option<TableRow>,
    pub rest: UnlistedRest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnlistedRest {
    /// The saved log is open, so all generated code is listed.
    Native,
    /// No threshold would bring much more.
    Scattered,
    Printable(Limits),
}

impl Unlisted {
    pub(super) fn rerun(&self) -> Option<Change> {
        match self.rest {
            UnlistedRest::Native => None,
            UnlistedRest::Scattered => Some(Change::SaveLog),
            UnlistedRest::Printable(limits) => Some(Change::Listing(limits)),
        }
    }
}

pub(super) fn find(analysis: &Analysis) -> Vec<Fact> {
    let profile = &analysis.profile;
    let mut facts = Vec::from_iter(analysis.shortfall.map(Fact::Shortfall));
    let samples = profile.scale.events.first().and_then(|event| event.samples).unwrap_or(u64::MAX);
    // Of no samples at all, the advice says why.
    facts.extend((1..FEW_SAMPLES).contains(&samples).then_some(Fact::FewSamples(samples)));
    if samples >= LEAST_SAMPLES {
        facts.extend([Tier::Interpreter, Tier::C1].into_iter().filter_map(|tier| slow_tier(analysis, tier)));
        facts.extend(collector(analysis).into_iter().chain(kernel(analysis)));
    }
    facts.extend(unlisted(analysis));
    facts
}

fn kernel(analysis: &Analysis) -> Option<Fact> {
    let share = in_tier(&analysis.profile, Tier::Kernel);
    let page_faults = analysis.ledger().page_faults();
    let is_pretouched = analysis.setup().is_some_and(|setup| setup.has_option("-XX:+AlwaysPreTouch"));
    (share - set_aside(analysis, Tier::Kernel) + page_faults >= Share::SUBSTANTIAL).then_some(Fact::KernelShare {
        share,
        page_faults,
        is_pretouched,
    })
}

/// The samples in a tier that the ledger finds to be the compilers', or the cost of printing the assembly.
fn set_aside(analysis: &Analysis, tier: Tier) -> Share {
    let entries = analysis.ledger().entries_of(CauseKind::OtherThreads);
    entries
        .filter(|entry| entry.owner(analysis).is_some_and(|owner| owner.tier() == tier))
        .map(|entry| entry.share)
        .sum()
}

fn share_of_rows(profile: &Profile, table: &Table, is_wanted: impl Fn(&Owner) -> bool) -> Share {
    let wanted = table.rows.iter().filter(|row| is_wanted(&row.owner));
    wanted.filter_map(|row| profile.scale.main_share_of(&row.counts)).sum()
}

/// Up to JMH 1.12 the distribution does not name compilers, and the table of methods has to tell.
fn in_tier(profile: &Profile, tier: Tier) -> Share {
    let [sources, methods] = [&profile.distribution, &profile.hottest_methods]
        .map(|table| share_of_rows(profile, table, |owner| owner.tier() == tier));
    if sources > methods { sources } else { methods }
}

fn slow_tier(analysis: &Analysis, tier: Tier) -> Option<Fact> {
    let profile = &analysis.profile;
    let share = Some(in_tier(profile, tier)).filter(|&share| share >= Share::NOTABLE)?;
    let level_1 = share_of_rows(profile, &profile.distribution, Owner::is_final_c1);
    let why = match crate::explain::causes::disabling_option(analysis, CauseKind::NotCompiled) {
        Some(option) => Slow::Option(option.to_owned()),
        None if tier == Tier::C1 && level_1.times(2.0) > share => return None,
        // The rest is not the benchmark's.
        None if analysis.ledger().share_of(CauseKind::NotCompiled) < Share::NOTABLE => return None,
        None => Slow::NotYetCompiled,
    };
    Some(Fact::SlowTier { tier, share, why })
}

fn collector(analysis: &Analysis) -> Option<Fact> {
    let by_name = analysis.ledger().entries_of(CauseKind::Gc).filter(|entry| matches!(entry.evidence, Evidence::Name));
    Some(by_name.map(|entry| entry.share).sum()).filter(|&share| share >= Share::NOTABLE).map(Fact::GcShare)
}

fn unlisted(analysis: &Analysis) -> Option<Fact> {
    let profile = &analysis.profile;
    if profile.origin != Origin::Report || profile.stacks.is_some() || profile.compilations.is_empty() {
        return None;
    }
    let listed = profile.listed_share(EventId::FIRST)?;
    let top = profile.hottest_methods.rows.first()?;
    let is_top_listed =
        profile.regions.iter().any(|region| region.owner.name == top.owner.name && region.compilation.is_some());
    let of_benchmark = analysis.ledger().benchmark_share();
    let is_set_aside = |entry: &Entry| entry.owner(analysis) == Some(&top.owner);
    let is_top_missing = !is_top_listed && !analysis.ledger().entries_of(CauseKind::OtherThreads).any(is_set_aside);
    if listed >= of_benchmark.times(ENOUGH_LISTED) && !is_top_missing {
        return None;
    }
    let unprinted = profile.hottest_regions.rows.iter().skip(profile.regions.len());
    let printable = unprinted.filter(|row| row.owner.tier().is_generated());
    let shares = printable.filter_map(|row| profile.scale.main_share_of(&row.counts));
    let rest = match shares.filter(|&share| share >= Share::NOTICEABLE).take(MORE_REGIONS).last() {
        _ if profile.is_filled_in => UnlistedRest::Native,
        None => UnlistedRest::Scattered,
        Some(coolest) => {
            let largest = too_big(profile).map(|(_, lines)| lines).max();
            UnlistedRest::Printable(Limits { coolest: Some(coolest.0), largest })
        }
    };
    let hottest = if is_top_missing { Some(top.clone()) } else { None };
    Some(Fact::Unlisted(Unlisted { listed, hottest, rest }))
}
