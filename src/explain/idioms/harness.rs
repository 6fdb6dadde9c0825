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
use crate::flow::{Body, Value, ValueId, Values};
use crate::isa::{Kind, Operand};
use crate::model::{Flow, InstId, LoopId, is_harness};
use rustc_hash::FxHashSet;

/// JMH pads `isDone` to a cache line of its own, at least this far into the object.
const LEAST_FLAG_OFFSET: i32 = 128;

pub fn find(scene: Scene, matches: &mut Matches) {
    let reads_flag = |&inst: &InstId| scene.code.bytecode(scene.code.instructions[inst].scope) == "getfield isDone";
    let named: FxHashSet<LoopId> = scene.code.ids().filter(reads_flag).filter_map(|inst| scene.loop_of(inst)).collect();
    let is_in_stub = is_harness(&scene.owner.name);
    for (id, shape) in scene.loops.all.iter_enumerated() {
        let is_named = named.contains(&id);
        if (is_named || (is_in_stub && shape.parent.is_none()))
            && let Some(idiom) = measurement_loop(scene, id, is_named, matches)
        {
            matches.add(idiom);
        }
    }
}

/// `is_named` says that a scope in the loop names the flag.
fn measurement_loop(scene: Scene, id: LoopId, is_named: bool, matches: &Matches) -> Option<Idiom> {
    let flag = scene.own_insts(id).find_map(|inst| flag_test(scene, id, inst, is_named))?;
    let mut tracer =
        Tracer { scene, id, values: scene.values()?, known: FxHashSet::default(), foreign: FxHashSet::default() };
    let mut increments = scene.own_insts(id).rev().filter(|&inst| is_increment(scene, inst));
    let counter = increments.find(|&inst| tracer.is_jmhs(inst, Some(inst)));
    if counter.is_none() && !is_named {
        return None;
    }
    let is_own_copy = |&inst: &InstId| !matches.is_taken[inst] && is_copy(scene, inst) && tracer.is_jmhs(inst, counter);
    let copies: Vec<InstId> = scene.own_insts(id).filter(is_own_copy).collect();
    Some(Idiom::new(Meaning::Harness, flag[0]).with(flag).with(counter).with(copies))
}

/// The load of the flag, its test, the branch, and on AArch64 the flag's address.
fn flag_test(scene: Scene, id: LoopId, branch: InstId, is_named: bool) -> Option<Vec<InstId>> {
    if scene.flow(branch) != Flow::Branch || !scene.ops[branch].cond.is_equality() || !scene.leaves(id, branch) {
        return None;
    }
    let test = scene.test_of(branch)?;
    let load = scene.load_of(test, scene.zero_tested(test)?)?;
    let offset = scene.loaded_offset(load, 1)?;
    let mem = scene.ops[load].mem?;
    let address = mem.base.and_then(|base| scene.writer(load, base)).filter(|&inst| {
        scene.ops[inst].constant_add().is_some_and(|(_, added)| added >= LEAST_FLAG_OFFSET.into()) && offset == 0
    });
    let is_padded = offset >= LEAST_FLAG_OFFSET || address.is_some() || (offset == 0 && is_named);
    if !is_padded || mem.index.is_some() {
        return None;
    }
    Some([load, test, branch].into_iter().chain(address.filter(|&inst| scene.loops[id].holds(inst))).collect())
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
    fn is_jmhs(&mut self, inst: InstId, counter: Option<InstId>) -> bool {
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
                Value::Def(def) if Some(def) == counter || !shape.holds(def) => {}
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

/// The instructions of JMH's loops that are not the benchmark's: its own, and its polls. Ascending.
pub fn bookkeeping(body: Body, idioms: &[Idiom]) -> Vec<InstId> {
    let harnesses = idioms.iter().filter(|idiom| idiom.meaning == Meaning::Harness);
    let loops: FxHashSet<LoopId> = harnesses.filter_map(|idiom| body.loop_of(idiom.anchor)).collect();
    let is_bookkeeping = |idiom: &&Idiom| match idiom.meaning {
        Meaning::Harness => true,
        Meaning::Poll => body.loop_of(idiom.anchor).is_some_and(|id| loops.contains(&id)),
        _ => false,
    };
    let mut insts: Vec<InstId> = idioms.iter().filter(is_bookkeeping).flat_map(|idiom| idiom.insts.clone()).collect();
    insts.sort();
    insts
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
