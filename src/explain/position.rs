//! Where a loop stands in the Java source. One source loop can be many in the code: a pre-, a main and a post-loop,
//! in each of several compilations.

use crate::explain::ExplainedLoop;
use crate::model::{InlineSite, is_harness};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopPosition<'a> {
    pub method: &'a str,
    /// The first of its lines. It is approximate, as all lines are.
    pub line: u32,
}

/// C2 splits a counted loop. A few trips come first, so that the unrolled ones are aligned and need no range check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Pre,
    Main,
    Post,
}

impl<'a> ExplainedLoop<'a> {
    /// The loops that C2 has made of the same one, in the order in which they run. Empty for a loop that was not split.
    pub fn stages(&self) -> Vec<(Stage, Self)> {
        let step = |own: &Self| own.facts.carried.step().map_or(0, i64::unsigned_abs);
        let Some(position) = self.position().filter(|_| !self.shape.has_children && step(self) > 0) else {
            return Vec::new();
        };
        // The main loop has a strip-mining loop around it, which the others lack.
        let around = |own: &Self| {
            let parents = std::iter::successors(own.shape.parent, |&id| self.compiled.loops[id].parent);
            parents.into_iter().find(|&id| self.compiled.explained_loop(id).facts.role != super::Role::StripMining)
        };
        let is_copy = |own: &Self| {
            !own.shape.has_children && step(own) > 0 && around(own) == around(self) && own.position() == Some(position)
        };
        let copies: Vec<Self> = self.compiled.explained_loops().filter(is_copy).collect();
        let widest = copies.iter().map(step).max();
        let [main] = copies.iter().filter(|own| Some(step(own)) == widest).collect::<Vec<_>>()[..] else {
            return Vec::new();
        };
        let stage = |own: &Self| match (own.leads_to(main), main.leads_to(own)) {
            _ if own.id == main.id => Some(Stage::Main),
            (true, false) => Some(Stage::Pre),
            (false, true) => Some(Stage::Post),
            _ => None,
        };
        let copies = copies.iter().filter(|own| own.has_code_of(main));
        let mut stages: Vec<(Stage, Self)> = copies.filter_map(|own| Some((stage(own)?, *own))).collect();
        stages.sort_by_cached_key(|(stage, own)| (*stage as u8, std::cmp::Reverse(step(own))));
        if stages.len() > 1 && stages.iter().any(|own| own.1.id == self.id) { stages } else { Vec::new() }
    }

    /// Whether most of another loop comes from the same inlined calls. One stray scope gives two loops one position.
    fn has_code_of(&self, other: &Self) -> bool {
        let code = self.compiled.body.code;
        let calls = |own: &Self| -> Vec<_> {
            let sites = own.shape.insts.iter().filter_map(|&inst| code.frames(code.instructions[inst].scope).next());
            sites.map(|site| (site.parent, site.method)).collect()
        };
        let (own, others) = (FxHashSet::from_iter(calls(self)), calls(other));
        2 * others.iter().filter(|call| own.contains(call)).count() > others.len()
    }

    /// Whether control gets from one loop to another, within one trip of the loops around them.
    fn leads_to(&self, other: &Self) -> bool {
        let compiled = self.compiled;
        let outer = std::iter::successors(self.shape.parent, |&id| compiled.loops[id].parent)
            .filter(|&id| compiled.loops[id].holds(other.shape.header));
        let mut seen: FxHashSet<_> = outer.map(|id| compiled.loops[id].header).collect();
        let mut pending = vec![self.shape.header];
        while let Some(inst) = pending.pop() {
            if other.shape.holds(inst) {
                return true;
            }
            pending.extend(compiled.graph.successors(inst).filter(|&next| seen.insert(next)));
        }
        false
    }

    /// The innermost method that all of the loop's scopes pass through. `None` without scopes, and for JMH's loop.
    pub fn position(&self) -> Option<LoopPosition<'a>> {
        let code = self.compiled.body.code;
        let scopes = self.compiled.own_insts(self.id).filter_map(|inst| code.instructions[inst].scope);
        let stacks: Vec<Vec<&InlineSite>> = scopes
            .map(|scope| {
                let mut outermost_first: Vec<&InlineSite> = code.frames(Some(scope)).collect();
                outermost_first.reverse();
                outermost_first
            })
            .filter(|stack| !stack.is_empty())
            .collect();
        let first = stacks.first()?;
        let all_call_from =
            |depth: &usize| stacks.iter().all(|stack| stack.len() > depth + 1 && stack[*depth] == first[*depth]);
        let depth = (0..first.len()).take_while(all_call_from).count();
        let method = code.method(first[depth]);
        let in_method =
            stacks.iter().map(|stack| stack[depth]).filter(|site| site.method == first[depth].method && site.bci >= 0);
        let line = in_method.filter_map(|site| site.line).min()?;
        if is_harness(method) { None } else { Some(LoopPosition { method, line }) }
    }
}
