//! Ties the compiler's decisions to the inline sites of a listing, and to one another.

use crate::model::{Bytecode, Code, Decision, DecisionFrame, DecisionKind, Flow, InstId, Scope, SiteId};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A hidden class has `/` before its address in one place, and `.` in another.
fn spelling(method: &str) -> String {
    method.replace('/', ".")
}

pub fn tie(mut decisions: Vec<Decision>, code: &Code) -> Vec<Decision> {
    let mut sites: FxHashMap<(Option<SiteId>, String, i32), SiteId> = FxHashMap::default();
    let mut lines: FxHashMap<(String, i32), u32> = FxHashMap::default();
    for (id, site) in code.sites.iter_enumerated() {
        let method = spelling(code.method(site));
        lines.extend(site.line.map(|line| ((method.clone(), site.bci), line)));
        sites.entry((site.parent, method, site.bci)).or_insert(id);
    }
    let site_of = |frames: &[DecisionFrame]| {
        let inward =
            |parent, frame: &DecisionFrame| Some(Some(*sites.get(&(parent, spelling(&frame.method), frame.bci))?));
        frames.iter().rev().try_fold(None, inward).flatten()
    };

    let mut inlined: FxHashMap<(Vec<DecisionFrame>, Arc<str>), usize> = FxHashMap::default();
    for (index, decision) in decisions.iter_mut().enumerate() {
        for frame in &mut decision.frames {
            frame.line = lines.get(&(spelling(&frame.method), frame.bci)).copied();
        }
        decision.site = site_of(&decision.frames);
        decision.parent = inlined.get(&(decision.frames[1..].to_vec(), decision.frames[0].method.clone())).copied();
        if let DecisionKind::Inlined(call) = &decision.kind {
            inlined.insert((decision.frames.clone(), call.callee.clone()), index);
        }
    }
    decisions
}

/// Whether a decision is about this call or branch.
///
/// A call's scope is exact. It stands on the call, or in later JDKs on the `nop` after it. A branch has a scope only by
/// approximation, so it counts only if it is the branch's own and its bytecode is a branch too.
pub fn is_about(decision: &Decision, code: &Code, inst: InstId) -> bool {
    let instruction = &code.instructions[inst];
    let is_at = |scope: Option<Scope>| decision.site.is_some() && scope.and_then(|scope| scope.site) == decision.site;
    match (&decision.kind, instruction.flow) {
        (DecisionKind::NotInlined(_) | DecisionKind::Receivers { .. }, Flow::Call) => {
            instruction.is_java_call()
                && is_at(instruction.run_scope)
                && code.bytecode(instruction.run_scope) == Bytecode::Invoke
        }
        (DecisionKind::Branch { .. }, Flow::Branch) => {
            is_at(instruction.scope) && code.bytecode(instruction.scope).is_if()
        }
        _ => false,
    }
}
