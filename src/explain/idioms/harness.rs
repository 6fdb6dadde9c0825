//! JMH's own instructions in its measurement loop: `do { benchmark(); operations++; } while (!control.isDone)`.
//!
//! ```text
//! mov    0x20(%rsp),%r10       its counter and its pointers, where they were spilled
//! inc    %r10
//! movzbl 0x94(%r13),%r11d      ;*getfield isDone
//! test   %r11d,%r11d
//! je     top
//! ```
//!
//! They are found by data flow. Scopes would also claim the benchmark's inlined code, because C2 often
//! attributes it to the loop around it.

use super::scene::Scene;
use super::{Idiom, Matches, Meaning};
use crate::flow::{Value, ValueId, Values};
use crate::isa::{Kind, Operand};
use crate::model::{Bytecode, Flow, InstId, LoopId, is_harness};
use rustc_hash::FxHashSet;

/// JMH pads `isDone` to a cache line of its own, at least this far into the object.
const LEAST_FLAG_OFFSET: i32 = 128;

/// Where the loop is not listed as a whole, the counter is known only by standing this near to the flag's load.
const COUNTER_DISTANCE: usize = 6;

pub fn find(scene: Scene, matches: &mut Matches) {
    let names_flag =
        |inst: InstId| scene.code.member(scene.code.instructions[inst].scope, Bytecode::GetField) == Some("isDone");
    if !is_harness(&scene.owner.name) && !scene.code.ids().any(names_flag) {
        return;
    }
    matches.try_each(scene, |branch, matches| {
        let flag = flag_test(scene, branch)?;
        let load = flag[0];
        let near = || scene.after(load).take(COUNTER_DISTANCE).chain(scene.before(load).take(COUNTER_DISTANCE));
        let is_named = names_flag(load) || near().any(names_flag);
        let has_shape = is_harness(&scene.owner.name) && is_padded(scene, &flag);
        if !is_named && !has_shape {
            return None;
        }
        let idiom = Idiom::new(Meaning::Harness, load).with(flag);
        let in_loop = scene.loop_of(branch).filter(|&id| scene.leaves(id, branch));
        match in_loop.and_then(|id| counter_and_copies(scene, id, matches)) {
            Some(own) => Some(idiom.with(own)),
            None => match near().find(|&inst| is_increment(scene, inst)) {
                Some(counter) => Some(idiom.with([counter]).likely_if(!is_named)),
                None if is_named && in_loop.is_some() => Some(idiom),
                // The first trip is peeled off, and has nothing to count yet.
                None => None,
            },
        }
    });
}

fn counter_and_copies(scene: Scene, id: LoopId, matches: &Matches) -> Option<Vec<InstId>> {
    let mut tracer =
        Tracer { scene, id, values: scene.values()?, known: FxHashSet::default(), foreign: FxHashSet::default() };
    let mut increments = scene.own_insts(id).rev().filter(|&inst| is_increment(scene, inst));
    let counter = increments.find(|&inst| tracer.is_jmhs(inst, inst))?;
    let is_own_copy = |&inst: &InstId| !matches.is_taken[inst] && is_copy(scene, inst) && tracer.is_jmhs(inst, counter);
    Some(scene.own_insts(id).filter(is_own_copy).chain([counter]).collect())
}

/// The load of a flag, its test, the branch, and on AArch64 the flag's address.
fn flag_test(scene: Scene, branch: InstId) -> Option<Vec<InstId>> {
    if scene.flow(branch) != Flow::Branch || !scene.ops[branch].cond.is_equality() {
        return None;
    }
    let test = scene.test_of(branch)?;
    let load = scene.load_of(test, scene.zero_tested(test)?)?;
    let mem = scene.ops[load].mem?;
    let offset = scene.loaded_offset(load, 1)?;
    if mem.index.is_some() || (1..LEAST_FLAG_OFFSET).contains(&offset) {
        return None;
    }
    let adds_offset = |&inst: &InstId| {
        offset == 0 && scene.ops[inst].constant_add().is_some() && scene.loop_of(inst) == scene.loop_of(load)
    };
    let address = mem.base.and_then(|base| scene.writer(load, base)).filter(adds_offset);
    Some([load, test, branch].into_iter().chain(address).collect())
}

fn is_padded(scene: Scene, flag: &[InstId]) -> bool {
    let offset = |inst: InstId| {
        scene.ops[inst].constant_add().map(|(_, added)| added).or(scene.ops[inst].mem.map(|mem| mem.offset.into()))
    };
    flag.iter().any(|&inst| offset(inst) >= Some(LEAST_FLAG_OFFSET.into()))
}

fn is_increment(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    op.bytes == 8 && op.constant_add().is_some_and(|(_, step)| step == 1) && !scene.is_heap_access(inst)
}

fn is_copy(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    let is_local = !op.accesses_memory() || scene.stack_offset(inst).is_some();
    op.kind == Kind::Move && is_local && !matches!(op.a, Operand::Imm(_) | Operand::None)
}

/// Follows values back through copies. The flag is volatile, so the JIT hoists none of the benchmark's loads out of
/// the loop: a value from outside it is one of JMH's.
struct Tracer<'a> {
    scene: Scene<'a>,
    id: LoopId,
    values: &'a Values,
    known: FxHashSet<ValueId>,
    foreign: FxHashSet<ValueId>,
}

impl Tracer<'_> {
    /// Whether all that `inst` reads comes from outside the loop, or from `counter`.
    fn is_jmhs(&mut self, inst: InstId, counter: InstId) -> bool {
        /// A value passes one merge for each block of the loop.
        const MOST_VISITS: usize = 2000;
        let shape = &self.scene.loops[self.id];
        let mut visited = FxHashSet::default();
        let mut pending = self.values.inputs(self.values.of(inst)).to_vec();
        while let Some(value) = pending.pop() {
            if self.known.contains(&value) || !visited.insert(value) {
                continue;
            }
            match self.values.get(value) {
                _ if visited.len() > MOST_VISITS || self.foreign.contains(&value) => return self.refuse(inst),
                Value::Def(def) if def == counter || !shape.holds(def) => {}
                Value::Merge(block, _) if !shape.holds_block(block) => {}
                Value::Def(def) if !is_copy(self.scene, def) => return self.refuse(inst),
                _ => pending.extend(self.values.inputs(value)),
            }
        }
        self.known.extend(visited);
        true
    }

    fn refuse(&mut self, inst: InstId) -> bool {
        self.foreign.insert(self.values.of(inst));
        false
    }
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn jmhs_values_are_its_own_wherever_they_are_kept() {
        check(
            "
            top: mov 0x8(%rsp),%rsi                         // JMH
                 mov 0x10(%rsi),%rax
                 mov %rax,0x18(%rsp)                        // spill
                 inc %rax
                 mov %rax,0x10(%rsi)
                 mov 0x20(%rsp),%r10                        // JMH
                 inc %r10                                   // JMH
                 mov %r10,0x20(%rsp)                        // JMH
                 movzbl 0x94(%r13),%r11d ;*getfield isDone  // JMH
                 test %r11d,%r11d                           // JMH
                 je @top                                    // JMH
            ",
        );
    }

    #[test]
    fn a_programs_own_flag_is_not_jmhs() {
        check(
            "
            top: movzbl 0x120(%r14),%r8d ;*getfield stop
                 add $0x1,%rbp
                 test %r8d,%r8d
                 je @top
            ",
        );
    }
}
