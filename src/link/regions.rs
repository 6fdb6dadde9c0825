//! The profile of a report by itself: its regions, gathered into compilations.

use super::listing::{self, Entry};
use super::samples::Counted;
use super::{Profile, checks};
use crate::formats::counts::Layout;
use crate::formats::jmh::{PrintedRegion, PrintedReport};
use crate::isa;
use crate::model::{
    Arch, Body, Compilation, CompilationId, CountMode, Coverage, Event, IndexVec, InstRef, Region, RegionId, Report,
    Scale, Table, Text,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub fn profile(
    text: &Text,
    report: &Report,
    mut printed: PrintedReport,
    mut scale: Scale,
    samples: Option<Counted>,
) -> Profile {
    let arch = arch_of(&printed.regions);
    let of_lines = checks::of_lines(&printed, text);
    let native_functions = samples.as_ref().map_or(Vec::new(), |counted| counted.native_functions(&scale));
    for (counted, event) in samples.iter().cycle().zip(&mut scale.events) {
        counted.complete(event);
    }
    let scale = Arc::new(scale);
    let [hottest_regions, hottest_methods, distribution] = printed.tables;
    let mut profile = Profile {
        origin: report.origin,
        arch,
        scale,
        hottest_regions,
        hottest_methods,
        distribution,
        native_functions,
        quoted: report.excerpt.clone(),
        samples,
        ..Profile::default()
    };

    listing::decode(printed.regions.iter_mut().map(|region| &mut region.body).collect(), true, &profile);
    let mut bodies = IndexVec::new();
    for PrintedRegion { index, owner, total, body } in printed.regions {
        let addresses: BTreeSet<u64> = body.instructions.iter().map(|instruction| instruction.address).collect();
        profile.printed.push(Some(addresses.into_iter().collect()));
        let offset = Some(index.title.start);
        profile.regions.push(Region { rank: index.rank, owner, body: body.kind, total, compilation: None, offset });
        bodies.push(listing::entries(body.instructions));
    }
    for (compilation, entries) in gather(&profile, bodies) {
        add(&mut profile, compilation, entries, report.excerpt.is_partial);
    }
    profile.by_address.sort_unstable();
    settle_regions(&mut profile);
    profile.coverage = coverage(&profile, profile.regions.iter(), report.excerpt.is_partial);
    profile.diagnostics = checks::diagnose(&profile, text, report, of_lines);
    profile
}

/// The first hex dump that tells decides, or else the text of the instructions.
fn arch_of(regions: &[PrintedRegion]) -> Arch {
    let dumped = regions.iter().map(|region| region.body.dump_arch()).find(|&arch| arch != Arch::Unknown);
    let assembly = regions.iter().filter(|region| region.body.kind == Body::Assembly);
    let instructions = assembly.flat_map(|region| &region.body.instructions);
    dumped.unwrap_or_else(|| isa::detect(instructions.map(|printed| (&*printed.mnemonic, &*printed.operands))))
}

/// `named` are the events that the report's heading has.
pub fn scale(named: &[Event], layout: &Layout, tables: &[Table]) -> Scale {
    let mut events = named.to_vec();
    events.resize(layout.events, Event::default());
    let totals = tables.iter().find_map(|table| table.totals.as_ref());
    let whole = |(column, event): (usize, &Event)| {
        let total = totals.and_then(|totals| totals[column]);
        let whole = match layout.mode {
            CountMode::Percent if !layout.has_counts => return None,
            CountMode::Percent => 100.0,
            CountMode::Raw => event.samples.map(|samples| samples as f64).or(total)?,
            CountMode::Normalised => total?,
        };
        if whole > 0.0 { Some(whole) } else { None }
    };
    let whole = events.iter().enumerate().map(whole).collect();
    Scale { events: events.into(), mode: layout.mode, decimals: layout.decimals, whole }
}

fn coverage<'a>(profile: &Profile, mut regions: impl Iterator<Item = &'a Region>, is_partial: bool) -> Coverage {
    if profile.scale.events.is_empty() {
        Coverage::None
    } else if profile.samples.is_some() {
        Coverage::Exact
    } else if is_partial || regions.any(|region| region.body == Body::HexDump) {
        Coverage::Partial
    } else {
        Coverage::Printed
    }
}

/// Groups the regions that have code by compilation, hottest first.
///
/// JMH prints ten lines of margin around a region, and these can be another compilation's. An address that is printed
/// for two goes to the one in whose region it lies deepest.
fn gather<'a>(profile: &Profile, bodies: IndexVec<RegionId, Vec<Entry<'a>>>) -> Vec<(Compilation, Vec<Entry<'a>>)> {
    let mut groups: Vec<(Compilation, Vec<Entry>)> = Vec::new();
    let mut known: FxHashMap<(&str, Option<u32>, Option<RegionId>), usize> = FxHashMap::default();
    let mut claims: FxHashMap<u64, (usize, usize)> = FxHashMap::default();
    for (id, body) in bodies.iter_enumerated().filter(|(_, body)| !body.is_empty()) {
        let region = &profile.regions[id];
        // Without a rank or a compile id, nothing says that two pieces of one name are one compilation.
        let is_alone = region.owner.compile_id.is_none() && region.rank.is_none();
        let key = (region.owner.name.as_str(), region.owner.compile_id, if is_alone { Some(id) } else { None });
        let group = *known.entry(key).or_insert(groups.len());
        if group == groups.len() {
            groups.push((Compilation { owner: region.owner.clone(), ..Compilation::default() }, Vec::new()));
        }
        groups[group].0.regions.push(id);
        for (line, entry) in body.iter().enumerate() {
            let depth = line.min(body.len() - 1 - line);
            let claim = claims.entry(entry.printed.address).or_insert((group, depth));
            if depth > claim.1 {
                *claim = (group, depth);
            }
        }
    }
    for entry in bodies.into_iter().flatten() {
        let (group, _) = claims[&entry.printed.address];
        groups[group].1.push(entry);
    }
    groups.retain(|(_, entries)| !entries.is_empty());
    groups
}

fn add(profile: &mut Profile, mut compilation: Compilation, mut entries: Vec<Entry>, is_partial: bool) {
    listing::unite(&mut entries);
    let coverage = coverage(profile, compilation.regions.iter().map(|&region| &profile.regions[region]), is_partial);
    let listing = listing::listing(&entries, coverage, true, profile);
    compilation.weights = listing::weights(&listing);
    let id: CompilationId = profile.compilations.next_idx();
    for &region in &compilation.regions {
        profile.regions[region].compilation = Some(id);
    }
    profile
        .by_address
        .extend(listing.code.ids().map(|inst| (listing.code.address(inst), InstRef { compilation: id, inst })));
    profile.compilations.push(compilation);
    profile.listings.push(OnceLock::from(listing));
}

/// A region that has lost all of its lines to another compilation is a part of that one.
fn settle_regions(profile: &mut Profile) {
    for region in profile.regions.indices() {
        let Some(first) = profile.instructions_of(region).first().map(|first| first.compilation) else { continue };
        if profile.regions[region].compilation.is_none() {
            profile.regions[region].compilation = Some(first);
            profile.compilations[first].regions.push(region);
        }
    }
}
