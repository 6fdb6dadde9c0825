//! The compiler's decisions, with the code and the heat that they are about.

use crate::link::Profile;
use crate::model::{Code, CompilationId, Decision, DecisionKind, InstId};

/// Those of every compilation that has samples, hottest compilation first.
pub fn sampled(profile: &Profile) -> impl Iterator<Item = (CompilationId, &Decision)> {
    let compilations = profile.sampled_compilations();
    compilations.flat_map(|id| profile.decisions(id).iter().map(move |decision| (id, decision)))
}

/// The instructions that are attributed to a decision's bytecode. For a call that was inlined, they are the callee's.
pub fn instructions(code: &Code, decision: &Decision) -> Vec<InstId> {
    let Some(site) = decision.site else { return Vec::new() };
    let callee = match &decision.kind {
        DecisionKind::Inlined(call) => Some(call.callee.replace('/', ".")),
        _ => None,
    };
    let mut is_below = vec![false; code.sites.len()];
    for (id, inner) in code.sites.iter_enumerated() {
        is_below[id.index()] = match (inner.parent, &callee) {
            (_, None) => id == site,
            // A call can have two targets inlined.
            (Some(parent), Some(callee)) if parent == site => code.method(inner).replace('/', ".") == *callee,
            (parent, Some(_)) => parent.is_some_and(|parent| is_below[parent.index()]),
        };
    }
    let site_of = |inst: InstId| code.instructions[inst].run_scope?.site;
    code.ids().filter(|&inst| site_of(inst).is_some_and(|site| is_below[site.index()])).collect()
}
