//! What belongs together: benchmarks across logs, and code across profiles.

use super::Side;
use crate::legacy::model::{Benchmark, Log, Owner, is_harness, lambda_class, short_method};
use rustc_hash::FxHashMap;

#[derive(Debug, Default, PartialEq)]
pub struct Pairing {
    pub pairs: Vec<[usize; 2]>,
    pub unpaired: [Vec<usize>; 2],
}

/// By name, parameters and mode. A benchmark that is in a log several times pairs in order.
pub fn pair_logs(logs: [&Log; 2]) -> Pairing {
    let mut waiting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (at, benchmark) in logs[1].benchmarks.iter().enumerate().rev() {
        waiting.entry((&benchmark.name, &benchmark.params, benchmark.mode)).or_default().push(at);
    }
    let mut pairing = Pairing::default();
    for (at, benchmark) in logs[0].benchmarks.iter().enumerate() {
        match waiting.get_mut(&(&benchmark.name, &benchmark.params, benchmark.mode)).and_then(Vec::pop) {
            Some(other) => pairing.pairs.push([at, other]),
            None => pairing.unpaired[0].push(at),
        }
    }
    pairing.unpaired[1] = waiting.into_values().flatten().collect();
    pairing.unpaired[1].sort();
    pairing
}

/// The other benchmarks of the same class, the most alike first: one thing differs before several do.
pub fn siblings(log: &Log, of: usize) -> Vec<usize> {
    let class = |benchmark: &'_ Benchmark| {
        benchmark.name.as_ref().map(|name| name.rsplit_once('.').map_or("", |(class, _)| class).to_owned())
    };
    let this = &log.benchmarks[of];
    let own_class = class(this);
    let mut found: Vec<usize> =
        (0..log.benchmarks.len()).filter(|&at| at != of && class(&log.benchmarks[at]) == own_class).collect();
    found.sort_by_key(|&at| {
        let other = &log.benchmarks[at];
        let params = other.params.iter().filter(|param| !this.params.contains(param)).count();
        (usize::from(other.name != this.name) + params + usize::from(other.mode != this.mode), at.abs_diff(of))
    });
    found
}

pub(super) const BENCHMARK_ROLE: &str = "Benchmark method and its JMH loop";

/// What a piece of code is for, in a form that is the same across runs.
pub(super) fn role(owner: &Owner, benchmark: &Benchmark) -> String {
    // The benchmark method is sometimes inlined into JMH's loop and sometimes compiled alone.
    if is_harness(&owner.name) || is_benchmark_method(&owner.name, benchmark) {
        return BENCHMARK_ROLE.to_owned();
    }
    let name = owner.short_name();
    if name.starts_with("StubRoutines::") {
        // Variants of one stub, which the compiler picks by what it knows about the arguments.
        return ["_uninit", "_disjoint", "arrayof_"].iter().fold(name, |name, variant| name.replace(variant, ""));
    }
    without_lambda_id(&name)
}

pub(super) fn is_benchmark_method(method: &str, benchmark: &Benchmark) -> bool {
    let method = method.split('[').next().unwrap_or(method);
    benchmark.name.as_ref().is_some_and(|name| method.replace("::", ".").replace('$', ".") == *name)
}

/// `Solver$$Lambda$190.0x0000000080242::apply` gets another number and address in every run.
pub(super) fn without_lambda_id(method: &str) -> String {
    match lambda_class(method).zip(method.rsplit_once("::")) {
        Some((class, (_, name))) => format!("{}::{name}", short_method(class)),
        None => method.to_owned(),
    }
}

/// Listings of the same role, from that of the main loop on and then by heat; then those that only one side has.
/// With nothing in common, the first two make a pair.
pub fn listing_pairs(sides: [Side; 2]) -> Vec<[Option<usize>; 2]> {
    if sides.iter().any(|side| side.listing.is_some()) {
        return vec![
            sides.map(|side| side.listing.or(side.study.filter(|study| !study.profile.listings.is_empty()).map(|_| 0))),
        ];
    }
    let [first, mut second] = sides.map(|side| {
        let profile = side.study.map(|study| &study.profile);
        let warm = |profile: &crate::legacy::model::Profile, at: usize| {
            at == 0 || profile.share(&profile.listings[at].rows) > 0.0
        };
        let listings = profile.into_iter().flat_map(|profile| {
            (0..profile.listings.len())
                .filter(move |&at| warm(profile, at))
                .map(move |at| (at, role(profile.owner(at), side.benchmark)))
        });
        let mut listings: Vec<_> = listings.take(50).collect();
        let main = side.main_loop().and_then(|(study, found)| study.profile.listing_of(found.header));
        let place = listings.iter().position(|listing| Some(listing.0) == main);
        place.into_iter().for_each(|place| listings[..=place].rotate_right(1));
        listings
    });
    let mut pairs: Vec<[Option<usize>; 2]> = Vec::new();
    for (at, role) in first {
        pairs.push([Some(at), second.iter().position(|other| other.1 == role).map(|found| second.remove(found).0)]);
    }
    if !second.is_empty() && !pairs.is_empty() && pairs.iter().all(|pair| pair[1].is_none()) {
        pairs[0][1] = Some(second.remove(0).0);
    }
    pairs.extend(second.into_iter().map(|(at, _)| [None, Some(at)]));
    pairs.sort_by_key(|pair| pair.contains(&None));
    pairs
}
