//! Calls that no other idiom explains.
//!
//! ```text
//! call 0x7f…   ;*invokevirtual area
//!              ; {virtual_call}
//! ```

use super::scene::Scene;
use super::{Call, Callee, Idiom, Matches, Meaning, Target};
use crate::model::{Annotation, CompilationId, Flow, InstId, Role, Tier, is_harness};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

const BLACKHOLE_METHOD: &str = "consume";
const BLACKHOLE_CLASS: &str = "org.openjdk.jmh.infra.Blackhole::";

pub fn find(scene: Scene, matches: &mut Matches) {
    let methods = LazyCell::new(|| methods_by_bare_name(scene));
    matches.try_each(scene, |inst, _| {
        if scene.flow(inst) != Flow::Call {
            return None;
        }
        let target = target(scene, inst);
        let address = scene.code.instructions[inst].destination;
        let address = address.or_else(|| scene.constant(inst, scene.ops[inst].a).map(|address| address as u64));
        let at_address = address.and_then(|address| scene.profile.find(address)).map(|callee| callee.compilation);
        let is_java =
            |id: CompilationId| matches!(scene.profile.compilations[id].owner.tier(), Tier::C1 | Tier::Optimised);
        let callee = match (&target, at_address) {
            (Target::Java { .. }, Some(id)) if is_java(id) => Callee::Exact(id),
            // Its address is that of the stub that will link it.
            (Target::Java { method, .. }, _) => {
                let candidates = method.as_deref().and_then(|method| methods.get(method));
                candidates.map_or(Callee::Unknown, |candidates| Callee::Candidates(candidates.clone()))
            }
            (_, Some(id)) => Callee::Exact(id),
            (_, None) => Callee::Unknown,
        };
        Some(
            blackhole(scene, inst, &target)
                .unwrap_or_else(|| Idiom::new(Meaning::Call(Call { target, address, callee }), inst)),
        )
    });
}

fn target(scene: Scene, call: InstId) -> Target {
    let method = scene.code.invoked(call).map(str::to_owned);
    let kind = scene.annotations(call).iter().find_map(|annotation| match annotation {
        Annotation::Call(kind) => Some(*kind),
        _ => None,
    });
    match scene.routine_of(call) {
        _ if kind.is_some() => Target::Java { kind, method },
        Some(routine) if routine.role == Role::ResolveCall => Target::Java { kind: None, method },
        Some(routine) => Target::Runtime(routine.clone()),
        None => Target::Unnamed,
    }
}

/// For each bare name, the hottest compilation of each listed method that has it.
fn methods_by_bare_name<'a>(scene: Scene<'a>) -> FxHashMap<&'a str, Vec<CompilationId>> {
    let compilations = &scene.profile.compilations;
    let mut methods: FxHashMap<&str, Vec<CompilationId>> = FxHashMap::default();
    for (id, compilation) in compilations.iter_enumerated() {
        let name = &compilation.owner.name;
        let Some((_, bare_name)) = name.rsplit_once("::") else { continue };
        let namesakes = methods.entry(bare_name).or_default();
        if namesakes.iter().all(|&other| compilations[other].owner.name != *name) {
            namesakes.push(id);
        }
    }
    methods
}

/// Without compiler blackholes, JMH keeps a result alive by a call that it forbids the JIT to inline.
fn blackhole(scene: Scene, call: InstId, target: &Target) -> Option<Idiom> {
    let Target::Java { method: Some(method), .. } = target else { return None };
    if !method.starts_with(BLACKHOLE_METHOD) {
        return None;
    }
    let caller = scene.code.attributed(call).next().map_or("", |site| scene.code.method(site));
    let is_benchmark = crate::model::bare_name(caller).starts_with(method.as_str());
    let is_sure = caller.starts_with(BLACKHOLE_CLASS) || (is_harness(caller) && !is_benchmark);
    // In the benchmark's own code, it may be a namesake.
    let mut sampled = scene.profile.hottest_methods.rows.iter();
    let is_sampled = sampled.any(|row| row.owner.name.strip_prefix(BLACKHOLE_CLASS) == Some(method));
    let is_sink = matches!(&method[BLACKHOLE_METHOD.len()..], "" | "Full");
    if is_sink && (is_sure || is_sampled) {
        Some(Idiom::new(Meaning::Blackhole, call).likely_if(!is_sure))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn the_comment_tells_the_kind() {
        check(
            "
            call @stub ; {virtual_call}                      // virtual call
            call @stub ; {static_call}                       // call
            call @stub ; {runtime_call os::javaTimeNanos()}  // runtime call
            jmp @stub ; {runtime_call SafepointBlob}
            ",
        );
    }
}
