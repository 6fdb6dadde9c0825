//! A profile's call stacks: from a file of the same fork, or else from the inlined frames of its listing.

use super::{Profile, SideFile};
use crate::formats::Source;
use crate::model::{
    Benchmark, Code, Coverage, Event, Frame, FrameKind, InstId, Log, Origin, Owner, Scale, Scope, StackSource, Stacks,
    StacksBuilder, TableRow, Tier, index_vec, lambda_class,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// As in JMH's own table.
const MOST_METHODS: usize = 20;

/// Adds the stacks of a fork to its profile. Without a profile, they make one. The latest file wins.
pub fn with_stacks(
    profile: Option<Profile>,
    log: &Log,
    benchmark: usize,
    fork: usize,
    files: &[SideFile],
) -> Option<Profile> {
    let own = files.iter().enumerate().rev().find_map(|(index, file)| match file.source {
        Source::Stacks(own) if is_of(&own.stacks, file.name, log, benchmark, fork) => Some((index, &own.stacks)),
        _ => None,
    });
    let Some((index, stacks)) = own else { return profile };
    let mut profile = profile.unwrap_or_else(|| alone(stacks));
    profile.stacks = Some(stacks.clone());
    profile.joined.push(index);
    Some(profile)
}

/// A file of another tool names only its benchmark, in JMH's loop. JMH names its folder after the mode and the parameters.
pub fn is_of(stacks: &Stacks, file_name: &str, log: &Log, benchmark: usize, fork: usize) -> bool {
    let own = &log.benchmarks[benchmark];
    if let Some(signature) = &stacks.fork {
        return own.signature(fork).as_ref() == Some(signature);
    }
    let name = stacks.benchmark();
    let fits_folder = |other: &Benchmark| {
        let has = |part: String| ["-", "/", "."].iter().any(|end| file_name.contains(&format!("-{part}{end}")));
        other.params.iter().all(|(name, value)| has(format!("{name}-{value}")))
            && other.mode.is_some_and(|mode| has(mode.name().to_owned()))
    };
    let is_only = || log.benchmarks.iter().filter(|other| other.name == name).count() == 1;
    // The last fork overwrites the files of the others.
    name.is_some() && own.name == name && fork + 1 >= own.reports.len() && (fits_folder(own) || is_only())
}

/// A profile without code. Its table of methods has the tops of the stacks.
pub fn alone(stacks: &Arc<Stacks>) -> Profile {
    let event = Event { samples: stacks.count, ..Event::named(Event::OF_STACKS) };
    let scale = Scale { events: index_vec![event], whole: index_vec![Some(100.0)], decimals: 2, ..Scale::default() };
    let mut weights: FxHashMap<&str, f64> = FxHashMap::default();
    for sample in &stacks.samples {
        *weights.entry(&stacks.top(sample.stack).method).or_default() += sample.weight;
    }
    let mut weights = Vec::from_iter(weights);
    weights.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(other.0)));
    let total = stacks.total();
    let row = |(name, weight): (&str, f64)| TableRow {
        owner: Owner::new("", name),
        counts: [Some(scale.rounded(100.0 * weight / total))].into_iter().collect(),
        uncertain: false,
    };
    let mut profile = Profile { origin: Origin::Stacks, stacks: Some(stacks.clone()), ..Profile::default() };
    profile.hottest_methods.rows = weights.into_iter().take(MOST_METHODS).map(row).collect();
    Profile { scale: Arc::new(scale), ..profile }
}

/// The weights are shares of all samples or, in a listing without heat, instructions.
pub fn inlined(profile: &Profile) -> Stacks {
    let mut builder = StacksBuilder::new(StackSource::Inlined);
    let has_heat = profile.coverage != Coverage::None;
    let compilations: Vec<_> = if has_heat {
        profile.sampled_compilations().collect()
    } else {
        profile.compilations.indices().take(MOST_METHODS).collect()
    };
    for id in compilations {
        let listing = profile.listing(id);
        let mut known = FxHashMap::default();
        for inst in listing.code.ids() {
            let count = listing.heat.main_weight(inst);
            let weight = if has_heat { profile.scale.main_share(count).map_or(count, |own| own.0) } else { 1.0 };
            if weight <= 0.0 {
                continue;
            }
            let awaited = if has_heat { awaited(&listing.code, inst) } else { inst };
            let scope = listing.code.instructions[awaited].run_scope;
            let stack = *known.entry(scope.and_then(|scope| scope.site)).or_insert_with(|| {
                builder.extend(None, frames(&listing.code, scope, &profile.compilations[id].owner).into_iter().rev())
            });
            if let Some(stack) = stack {
                builder.sample(stack, weight, Some(listing.code.address(awaited)));
            }
        }
    }
    let coverage = profile.scale.main_share(0.0).filter(|_| has_heat).map(|_| builder.stacks.total().min(100.0));
    let listed: FxHashSet<&str> = profile.compilations.iter().map(|listed| &*listed.owner.name).collect();
    for row in
        profile.hottest_methods.rows.iter().filter(|row| coverage.is_some() && !listed.contains(&*row.owner.name))
    {
        let frames = [Frame::native(Frame::UNLISTED), Frame::native(&row.owner.name)];
        if let Some((stack, share)) = builder.extend(None, frames).zip(profile.scale.main_share_of(&row.counts)) {
            builder.sample(stack, share.0, None);
        }
    }
    Stacks { coverage, ..builder.stacks }
}

/// A sample names the instruction after the one that it waited for.
pub(super) fn awaited(code: &Code, sampled: InstId) -> InstId {
    let before = sampled.index().checked_sub(1).map(InstId::new);
    let falls_through = |&before: &InstId| {
        let instruction = &code.instructions[before];
        instruction.adjoins_next && instruction.flow == crate::model::Flow::Next
    };
    before.filter(falls_through).unwrap_or(sampled)
}

/// Innermost first. Code without a scope is its owner's.
pub(super) fn frames(code: &Code, scope: Option<Scope>, owner: &Owner) -> Vec<Frame> {
    let java = |method: &str, line, kind| {
        let lambda = lambda_class(method).zip(method.rsplit_once("::"));
        Frame { method: lambda.map_or(method.to_owned(), |(class, (_, name))| format!("{class}::{name}")), line, kind }
    };
    let inlined = code.frames(scope).map(|site| {
        java(code.method(site), site.line, if site.parent.is_some() { FrameKind::Inlined } else { FrameKind::Real })
    });
    let frames: Vec<Frame> = inlined.collect();
    match owner.tier() {
        _ if !frames.is_empty() => frames,
        Tier::Interpreter => vec![Frame::native(Frame::INTERPRETED)],
        tier if tier == Tier::Stub || owner.name == Owner::NAMELESS_STUB => vec![Frame::native(&owner.name)],
        _ => vec![java(&owner.name, None, FrameKind::Real)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_code_without_a_name_is_no_java_method() {
        let name = Owner::NAMELESS_STUB;
        assert_eq!(frames(&Code::default(), None, &Owner::new("", name)), [Frame::native(name)]);
    }
}
