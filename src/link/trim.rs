//! Cuts a side file down to what a profile uses of it.

use super::Profile;
use super::printout::Unparsed;
use crate::formats::{Samples, SavedLog, Source};
use crate::model::{CompilationId, Share, Tier, is_harness};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Code with this share keeps the code that it calls, so that its calls keep their names.
const HOT: Share = Share(1.0);

/// Text that reads back with the same results for a profile that it has joined. `None` for a file that is no side file.
pub fn trim(source: &Source, profile: &Profile) -> Option<String> {
    match source {
        Source::SavedLog(saved) => Some(saved_log(saved, profile)),
        Source::Samples(samples) => counted_samples(samples, profile),
        Source::Stacks(file) => Some(file.text.as_str().to_owned()),
        _ => None,
    }
}

fn counted_samples(file: &Samples, profile: &Profile) -> Option<String> {
    let needed: BTreeSet<usize> = profile.samples.as_ref().filter(|counted| counted.is_from(file))?.needed().collect();
    Some(needed.into_iter().flat_map(|index| [file.samples[index].line.of(file.text().as_str()), "\n"]).collect())
}

fn saved_log(saved: &SavedLog, profile: &Profile) -> String {
    let blobs = &saved.printout.blobs;
    let mut sampled: BTreeSet<usize> = (0..blobs.len()).filter(|&blob| !blobs[blob].sampled.is_empty()).collect();
    let mut needed = BTreeSet::new();
    if let Some(unparsed) = profile.unparsed.as_ref().filter(|own| Arc::ptr_eq(&own.printout, &saved.printout)) {
        sampled.extend(profile.sampled_compilations().map(|compilation| unparsed.blobs[compilation]));
        needed.extend(neighbours(profile, unparsed));
    }
    // A log that JMH has not annotated has nothing to choose by.
    if sampled.is_empty() && needed.is_empty() {
        return saved.text().as_str().to_owned();
    }
    // What JMH's loop did not inline tells of a benchmark that was never compiled.
    sampled.extend(
        (0..blobs.len()).rfind(|&blob| is_harness(&blobs[blob].owner.name)).filter(|_| is_interpreted(profile)),
    );
    let compile_ids: Vec<u32> = sampled.iter().filter_map(|&blob| blobs[blob].owner.compile_id).collect();
    saved.excerpt(sampled.union(&needed).copied(), &compile_ids)
}

fn is_interpreted(profile: &Profile) -> bool {
    profile.distribution.rows.first().is_some_and(|row| row.owner.tier() == Tier::Interpreter)
}

/// The blobs that the report prints lines of, and those that hot code calls or jumps to.
fn neighbours(profile: &Profile, unparsed: &Unparsed) -> Vec<usize> {
    let is_hot = |&compilation: &CompilationId| {
        profile.scale.main_share_of(&profile.compilations[compilation].weights).is_some_and(|share| share >= HOT)
    };
    let listed = profile.regions.iter().filter(|region| region.rank.is_some()).filter_map(|region| region.compilation);
    let hot: BTreeSet<CompilationId> = profile.sampled_compilations().filter(is_hot).chain(listed).collect();
    let instructions = hot.iter().flat_map(|&compilation| &profile.listing(compilation).code.instructions);
    let destinations = instructions.filter_map(|instruction| instruction.destination);
    let printed = profile.printed.iter().flatten().flatten().copied();
    let reached = destinations.chain(printed).filter_map(|address| unparsed.printout.blob_at(address));
    reached.chain(hot.iter().map(|&compilation| unparsed.blobs[compilation])).collect()
}
