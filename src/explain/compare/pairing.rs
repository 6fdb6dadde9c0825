//! Which benchmarks belong together, in two logs or in one.

use super::kinship::Kinship;
use crate::model::{Benchmark, Log, class_and_method, is_masked};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::hash::BuildHasher;

/// Where no sibling differs in just one thing, this many of the latest are searched for the most alike.
const RECENT_SIBLINGS: usize = 16;

#[derive(Debug, Default, PartialEq)]
pub struct Pairing {
    pub pairs: Vec<[usize; 2]>,
    pub unpaired: [Vec<usize>; 2],
}

/// By name, parameters and mode, and what is left then without the package, which may have been renamed. A benchmark
/// that is in a log several times pairs in order.
pub fn pair_logs(logs: [&Log; 2]) -> Pairing {
    let mut pairing = Pairing { pairs: Vec::new(), unpaired: logs.map(|log| (0..log.benchmarks.len()).collect()) };
    pairing.pair_by(logs, |name| name, &|_| true);
    pairing.pair_by(logs, class_and_method, &|_| true);
    // Values that were masked at different times have different masks, so only the order is left to go by.
    let parameters = logs.iter().flat_map(|log| &log.benchmarks).flat_map(|benchmark| &benchmark.params);
    let masked: FxHashSet<&str> = parameters.filter(|(_, value)| is_masked(value)).map(|(name, _)| &**name).collect();
    pairing.pair_by(logs, class_and_method, &|name| !masked.contains(name));
    pairing.pairs.sort_unstable();
    pairing
}

impl Pairing {
    fn pair_by(&mut self, logs: [&Log; 2], part_of_name: fn(&str) -> &str, counts: &dyn Fn(&str) -> bool) {
        let key = |side: usize, index: usize| {
            let benchmark = &logs[side].benchmarks[index];
            let parameters: Vec<_> = benchmark.params.iter().filter(|(name, _)| counts(name)).collect();
            (benchmark.name.as_deref().map(part_of_name), parameters, benchmark.mode)
        };
        let [firsts, seconds] = std::mem::take(&mut self.unpaired);
        let mut waiting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for second in seconds.into_iter().rev() {
            waiting.entry(key(1, second)).or_default().push(second);
        }
        for first in firsts {
            match waiting.get_mut(&key(0, first)).and_then(Vec::pop) {
                Some(second) => self.pairs.push([first, second]),
                None => self.unpaired[0].push(first),
            }
        }
        self.unpaired[1] = waiting.into_values().flatten().collect();
        self.unpaired[1].sort_unstable();
    }
}

fn class_of(benchmark: &Benchmark) -> Option<&str> {
    Some(benchmark.name.as_ref()?.rsplit_once('.').map_or("", |(class, _)| class))
}

/// Sorts the most alike first: by how many things differ, then by the names, and then by the distance in the log.
fn sort_by_likeness(log: &Log, of: usize, others: &mut [usize], kinship: &Kinship) {
    let this = &log.benchmarks[of];
    let own_params: FxHashSet<&(String, String)> = this.params.iter().collect();
    others.sort_by_cached_key(|&index| {
        let other = &log.benchmarks[index];
        let params = other.params.iter().filter(|param| !own_params.contains(param)).count();
        let differences = usize::from(other.name != this.name) + params + usize::from(other.mode != this.mode);
        (differences, Reverse(kinship.between(this, other)), index.abs_diff(of))
    });
}

/// The other benchmarks of the same class, the most alike first.
pub fn siblings(log: &Log, of: usize) -> Vec<usize> {
    let class = class_of(&log.benchmarks[of]);
    let mut siblings: Vec<usize> =
        (0..log.benchmarks.len()).filter(|&index| index != of && class_of(&log.benchmarks[index]) == class).collect();
    let mut kinship = Kinship::default();
    for &index in siblings.iter().chain([&of]) {
        kinship.add(&log.benchmarks[index]);
    }
    sort_by_likeness(log, of, &mut siblings, &kinship);
    siblings
}

/// Each benchmark that has an earlier sibling, after the most alike of those. The time is linear in the log.
pub fn nearest_earlier_siblings(log: &Log) -> Vec<[usize; 2]> {
    let mut kinships: FxHashMap<Option<&str>, Kinship> = FxHashMap::default();
    for benchmark in &log.benchmarks {
        kinships.entry(class_of(benchmark)).or_default().add(benchmark);
    }
    let mut pairs = Vec::new();
    let mut classes: FxHashMap<Option<&str>, Vec<usize>> = FxHashMap::default();
    let mut latest: FxHashMap<(Option<&str>, u64), usize> = FxHashMap::default();
    for (index, benchmark) in log.benchmarks.iter().enumerate() {
        let class = class_of(benchmark);
        let earlier = classes.entry(class).or_default();
        let mut candidates: Vec<usize> = earlier.iter().rev().take(RECENT_SIBLINGS).copied().collect();
        candidates.extend(signatures(benchmark).filter_map(|signature| latest.insert((class, signature), index)));
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&candidate| candidate != index);
        sort_by_likeness(log, index, &mut candidates, &kinships[&class]);
        pairs.extend(candidates.first().map(|&sibling| [sibling, index]));
        earlier.push(index);
    }
    pairs
}

/// Hashes of a benchmark's name, mode and parameters: of them all, and with each left out in turn. Two benchmarks that
/// differ in at most one of these share a signature.
fn signatures(benchmark: &Benchmark) -> impl Iterator<Item = u64> {
    let mut parts = vec![FxBuildHasher.hash_one(&benchmark.name), FxBuildHasher.hash_one(benchmark.mode)];
    parts.extend(benchmark.params.iter().map(|param| FxBuildHasher.hash_one(param)));
    let whole = parts.iter().fold(0, |sum: u64, &part| sum.wrapping_add(part));
    parts.into_iter().map(move |part| whole.wrapping_sub(part)).chain([whole])
}
