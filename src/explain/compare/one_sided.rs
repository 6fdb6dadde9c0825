//! What runs on one side, and is nowhere in the other side's listed code.

use super::Side;
use super::roles::{is_benchmark_method, stable_name};
use crate::explain::Compiled;
use crate::explain::idioms::{Fence, Idiom, IdiomKind, Meaning};
use crate::model::{IndexVec, InstRef, MethodId, Share, is_harness};
use rustc_hash::{FxHashMap, FxHashSet};

/// An instruction with this share shows that the method it is from runs.
const WARM_LINE: Share = Share(0.5);

#[derive(Clone, Debug, PartialEq)]
pub struct OneSided {
    pub side: usize,
    pub feature: Feature,
    pub insts: Vec<InstRef>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    Idiom(IdiomKind),
    G1Fence,
    VirtualCall,
    Inlined(String),
}

/// A feature at one instruction.
struct Occurrence {
    feature: Feature,
    inst: InstRef,
    runs: bool,
}

pub(super) fn find(sides: [Side; 2]) -> Vec<OneSided> {
    if !sides.iter().all(|side| side.has_code()) {
        return Vec::new();
    }
    let occurrences = sides.map(occurrences);
    let mut one_sided: Vec<OneSided> = Vec::new();
    for side in 0..2 {
        let others: FxHashSet<&Feature> = occurrences[1 - side].iter().map(|other| &other.feature).collect();
        let mut indices: FxHashMap<&Feature, usize> = FxHashMap::default();
        for own in occurrences[side].iter().filter(|own| own.runs && !others.contains(&own.feature)) {
            let index = *indices.entry(&own.feature).or_insert_with(|| {
                one_sided.push(OneSided { side, feature: own.feature.clone(), insts: Vec::new() });
                one_sided.len() - 1
            });
            one_sided[index].insts.push(own.inst);
        }
    }
    one_sided
}

fn occurrences(side: Side) -> Vec<Occurrence> {
    let mut code = side.code();
    code.sort_by_cached_key(|compiled| compiled.code.instructions.first().map(|first| first.address));
    let mut occurrences = Vec::new();
    for &compiled in &code {
        for idiom in &compiled.idioms.all {
            let Some(feature) = feature_of(idiom) else { continue };
            occurrences.push(Occurrence {
                feature,
                inst: compiled.reference(idiom.anchor),
                runs: runs(compiled, idiom),
            });
        }
    }
    for &compiled in &code {
        occurrences.extend(inlined_methods(compiled, side));
    }
    occurrences
}

fn feature_of(idiom: &Idiom) -> Option<Feature> {
    use IdiomKind::{Allocation, Atomic, Call, Division, Exception, GcBarrier, Lock, RangeCheck, TypeCheck, Zeroing};
    match (&idiom.meaning, idiom.kind()) {
        (Meaning::Fence(Fence::G1), _) => Some(Feature::G1Fence),
        (_, Call) if idiom.is_virtual_call() => Some(Feature::VirtualCall),
        (
            _,
            kind @ (Allocation
            | Zeroing
            | GcBarrier
            | RangeCheck
            | TypeCheck
            | Atomic
            | IdiomKind::Fence
            | Division
            | Lock
            | Exception),
        ) => Some(Feature::Idiom(kind)),
        _ => None,
    }
}

fn runs(compiled: Compiled, idiom: &Idiom) -> bool {
    // A range check in a cool loop is in a pre- or post-loop, which every counted loop has.
    let is_in_cool_loop = || {
        let share = compiled.loop_around(idiom.anchor).and_then(|around| around.own_share());
        share.is_some_and(|share| share < Share::SUBSTANTIAL)
    };
    (compiled.runs(idiom.anchor) || compiled.share(&[idiom.anchor]).is_none())
        && !(idiom.kind() == IdiomKind::RangeCheck && is_in_cool_loop())
}

fn inlined_methods(compiled: Compiled, side: Side) -> Vec<Occurrence> {
    let code = compiled.body.code;
    let name = |method: &String| {
        let is_benchmark = is_harness(method) || is_benchmark_method(method, side.benchmark);
        if is_benchmark { None } else { Some(stable_name(method)) }
    };
    let names: IndexVec<MethodId, Option<String>> = code.methods.iter().map(name).collect();
    let mut occurrences = Vec::new();
    for inst in code.ids() {
        let runs = compiled.share(&[inst]).is_none_or(|share| share >= WARM_LINE);
        if !runs && code.instructions[inst].scope.is_none() {
            continue;
        }
        for site in code.attributed(inst).filter(|site| site.parent.is_some() && !site.is_pseudo()) {
            let Some(name) = &names[site.method] else { continue };
            occurrences.push(Occurrence {
                feature: Feature::Inlined(name.clone()),
                inst: compiled.reference(inst),
                runs,
            });
        }
    }
    occurrences
}
