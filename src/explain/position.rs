//! Where a loop stands in the Java source. One source loop can be many in the code: a pre-, a main and a post-loop,
//! in each of several compilations.

use crate::explain::ExplainedLoop;
use crate::model::{InlineSite, is_harness};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopPosition<'a> {
    pub method: &'a str,
    /// The first of its lines. It is approximate, as all lines are.
    pub line: u32,
}

impl<'a> ExplainedLoop<'a> {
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
