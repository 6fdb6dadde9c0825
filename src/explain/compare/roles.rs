//! Which code belongs together, in two profiles.

use super::Side;
use crate::model::{Benchmark, CompilationId, Owner, is_harness, lambda_class, short_method, without_compiler};

/// So many compilations of a side are offered side by side.
const MOST_COMPILATIONS: usize = 50;

/// What a piece of code is for, in a form that is the same across runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CodeRole {
    /// The benchmark method is sometimes inlined into JMH's loop and sometimes compiled alone, so the two are one.
    Benchmark,
    /// Without its package and all that changes from run to run. Only nameless code keeps its source.
    Other(Owner),
}

impl CodeRole {
    pub fn of(owner: &Owner, benchmark: &Benchmark) -> Self {
        if is_harness(&owner.name) || is_benchmark_method(&owner.name, benchmark) {
            return Self::Benchmark;
        }
        if !owner.symbol.is_named {
            // An excerpt without a title has neither a name nor a source, and that is not what perf calls unknown.
            let name = if owner.name.is_empty() && owner.source.is_empty() { "" } else { "[unknown]" };
            return Self::Other(Owner::new(&owner.source, name));
        }
        let name = if owner.name.starts_with("StubRoutines::") {
            // Variants of one stub, which the compiler picks by what it knows about the arguments.
            let variants = ["_uninit", "_disjoint", "arrayof_"];
            variants.iter().fold(owner.name.clone(), |name, variant| name.replace(variant, ""))
        } else if let Some((stub, _pointer)) = owner.name.split_once('@') {
            stub.to_owned()
        } else {
            stable_name(&owner.name)
        };
        Self::Other(Owner::new("", &name))
    }
}

pub(super) fn is_benchmark_method(method: &str, benchmark: &Benchmark) -> bool {
    let method = without_compiler(method);
    benchmark.name.as_ref().is_some_and(|name| method.replace("::", ".").replace('$', ".") == *name)
}

/// `Class::method`. The class of `Solver$$Lambda$190.0x0000000080242::apply` gets another number in every run.
pub(super) fn stable_name(method: &str) -> String {
    let method = short_method(method);
    match lambda_class(method).zip(method.rsplit_once("::")) {
        Some((class, (_, name))) => format!("{class}::{name}"),
        None => method.to_owned(),
    }
}

/// Compilations of the same role, from that of the main loop on and then by heat; then those that only one side has.
/// With nothing in common, the first two make a pair.
pub fn compilation_pairs(sides: [Side; 2]) -> Vec<[Option<CompilationId>; 2]> {
    let [firsts, mut seconds] = sides.map(candidates);
    if sides.iter().any(|side| side.compilation.is_some()) {
        return vec![[&firsts, &seconds].map(|candidates| candidates.first().map(|(id, _)| *id))];
    }
    let mut pairs = Vec::new();
    for (first, role) in firsts {
        let partner = seconds.iter().position(|(_, other)| *other == role);
        pairs.push([Some(first), partner.map(|index| seconds.remove(index).0)]);
    }
    if !seconds.is_empty() && !pairs.is_empty() && pairs.iter().all(|pair| pair[1].is_none()) {
        pairs[0][1] = Some(seconds.remove(0).0);
    }
    pairs.extend(seconds.into_iter().map(|(second, _)| [None, Some(second)]));
    pairs.sort_by_cached_key(|pair| pair.contains(&None));
    pairs
}

fn candidates(side: Side) -> Vec<(CompilationId, CodeRole)> {
    let Some(analysis) = side.analysis else { return Vec::new() };
    let compilations = &analysis.profile.compilations;
    let is_sampled = |id: CompilationId| compilations[id].weights.first().is_some_and(|&weight| weight > Some(0.0));
    let mut ids: Vec<CompilationId> = match side.compilation {
        Some(id) => vec![id],
        None => compilations.indices().filter(|&id| id == 0 || is_sampled(id)).take(MOST_COMPILATIONS).collect(),
    };
    let main = side.main_loop().map(|main| main.compiled.id);
    ids.sort_by_cached_key(|&id| Some(id) != main);
    ids.into_iter().map(|id| (id, CodeRole::of(&compilations[id].owner, side.benchmark))).collect()
}
