//! Puts the instructions of all regions into one address space, each address once.

use crate::legacy::model::{Arch, Flow, Instruction, Listing, Origin, Profile};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

/// `bodies` holds each region's instructions, which are still in printed order.
pub fn unite(profile: &mut Profile, bodies: &[Range<usize>]) {
    if matches!(profile.origin, Origin::Listing | Origin::SavedLog) {
        separate_reused_addresses(profile, bodies);
    }
    let is_in_order = profile.code.is_sorted_by(|a, b| (a.epoch, a.address) < (b.epoch, b.address));
    let place = if is_in_order { (0..profile.code.len()).collect() } else { sort(profile) };
    join_neighbours(profile);
    for (region, body) in profile.regions.iter_mut().zip(bodies) {
        region.rows = ascending(place[body.clone()].to_vec());
    }
    if profile.origin != Origin::Report && !profile.events.is_empty() {
        rank_by_heat(profile);
    }
    profile.listings = listings(profile);
}

/// Returns the new row of each printed instruction.
fn sort(profile: &mut Profile) -> Vec<usize> {
    let key = |row: usize| (profile.code[row].epoch, profile.code[row].address);
    let mut order: Vec<usize> = (0..profile.code.len()).collect();
    order.sort_by_key(|&row| key(row));
    let mut place = vec![0; order.len()];
    let mut code: Vec<Instruction> = Vec::with_capacity(order.len());
    let mut cells = Vec::with_capacity(profile.cells.len());
    for copies in order.chunk_by(|&a, &b| key(a) == key(b)) {
        // The edge of a region can cut off an instruction's comments, so the fullest copy is kept.
        let fullness = |&&row: &&usize| {
            let instruction = &profile.code[row];
            (instruction.flow != Flow::Data, instruction.adjoins_next, profile.frames_of(instruction.scope).len())
        };
        let best = *copies.iter().rev().max_by_key(fullness).unwrap_or(&copies[0]);
        let counted =
            copies.iter().copied().find(|&row| profile.counts(row).iter().any(Option::is_some)).unwrap_or(best);
        let run_scope =
            profile.code[best].run_scope.or_else(|| copies.iter().find_map(|&row| profile.code[row].run_scope));
        copies.iter().for_each(|&row| place[row] = code.len());
        code.push(Instruction { run_scope, uncertain: profile.code[counted].uncertain, ..profile.code[best].clone() });
        cells.extend_from_slice(profile.counts(counted));
    }
    (profile.code, profile.cells) = (code, cells);
    place
}

fn rank_by_heat(profile: &mut Profile) {
    let regions = std::mem::take(&mut profile.regions).into_iter();
    let mut heated: Vec<_> =
        regions.map(|region| (region.rows.iter().map(|&row| profile.count(row, 0)).sum::<f64>(), region)).collect();
    heated.sort_by(|a, b| (b.0 + 0.0).total_cmp(&(a.0 + 0.0)));
    profile.regions = heated.into_iter().map(|(_, region)| region).collect();
}

fn ascending(mut rows: Vec<usize>) -> Vec<usize> {
    rows.sort();
    rows.dedup();
    rows
}

/// The JVM reuses the addresses of code it has thrown away. The last user stays in epoch 0 and keeps the
/// samples, as in JMH's own tables.
fn separate_reused_addresses(profile: &mut Profile, bodies: &[Range<usize>]) {
    let mut live: BTreeMap<u64, u64> = BTreeMap::new();
    let events = profile.events.len();
    for (at, body) in bodies.iter().enumerate().rev() {
        let addresses = || profile.code[body.clone()].iter().map(|instruction| instruction.address);
        let (Some(low), Some(high)) = (addresses().min(), addresses().max()) else { continue };
        // Pieces of the interpreter lie within one another's padding, and are the same code.
        let is_method = profile.regions[at].owner.source != "interpreter";
        if is_method && live.range(..=high).next_back().is_some_and(|(_, &end)| end >= low) {
            profile.code[body.clone()].iter_mut().for_each(|instruction| instruction.epoch = at as u32 + 1);
            profile.cells[body.start * events..body.end * events].fill(None);
        } else {
            live.insert(low, high);
        }
    }
}

/// Two regions that abut are one run of code if nothing fits between them.
fn join_neighbours(profile: &mut Profile) {
    let closest = if profile.arch == Arch::Aarch64 { 4 } else { 3 };
    for row in 0..profile.code.len() {
        let (this, next) = (&profile.code[row], profile.code.get(row + 1));
        let distance = next.filter(|next| next.epoch == this.epoch).map(|next| next.address - this.address);
        let adjoins =
            distance.is_some_and(|distance| this.adjoins_next || (distance <= closest && !this.operands.is_empty()));
        profile.code[row].adjoins_next = adjoins;
    }
}

/// Groups the regions that have code by compilation, hottest first.
pub fn listings(profile: &Profile) -> Vec<Listing> {
    let mut listings: Vec<Listing> = Vec::new();
    let mut known = FxHashMap::default();
    for (at, region) in profile.regions.iter().enumerate().filter(|(_, region)| !region.rows.is_empty()) {
        let owner = &region.owner;
        // HotSpot's own listings print a method whole, so two of the same name are two compilations.
        let alone = (owner.compile_id.is_none() && region.rank.is_none()).then_some(at);
        let index = *known.entry((&owner.name, owner.compile_id, alone)).or_insert(listings.len());
        listings.resize_with(listings.len().max(index + 1), Listing::default);
        listings[index].regions.push(at);
        listings[index].rows.extend(&region.rows);
    }
    for listing in &mut listings {
        listing.rows = ascending(std::mem::take(&mut listing.rows));
    }
    listings
}
