//! Type and null checks. [`range_checks`](super::range_checks) has the third kind.

use super::parts::outcomes;
use super::scene::Scene;
use super::traps::failure_at;
use super::{Idiom, Matches, Meaning, TrapReason, range_checks};
use crate::isa::{Cond, Kind, Operand, RegId, RegSet, Special};
use crate::model::{Annotation, Flow, InstId, Tier};

pub fn find(scene: Scene, matches: &mut Matches) {
    for inst in scene.code.ids() {
        let is_marked = scene.annotations(inst).iter().any(|it| matches!(it, Annotation::ImplicitException { .. }));
        if is_marked && scene.ops[inst].accesses_memory() {
            matches.add(Idiom::new(Meaning::ImplicitNullCheck, inst));
        }
    }
    matches.try_each(scene, |branch, matches| {
        let test = if scene.flow(branch) == Flow::Branch { scene.test_of(branch)? } else { return None };
        if matches.is_taken[test] {
            return None;
        }
        let check = Check { scene, test, branch };
        let idiom =
            check.type_check().or_else(|| check.null_check()).or_else(|| range_checks::range_check(check, matches));
        Some(idiom?.with([branch]))
    });
}

#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub scene: Scene<'a>,
    pub test: InstId,
    pub branch: InstId,
}

impl Check<'_> {
    /// The reason for which one of the outcomes gives up.
    pub fn failure(self) -> Option<TrapReason> {
        let graph = self.scene.graph;
        graph
            .target(self.branch)
            .into_iter()
            .chain(graph.next(self.branch))
            .find_map(|start| failure_at(self.scene, start))
    }

    /// ```text
    /// mov 0x8(%rsi),%r10d                                  Graal keeps the class among the method's constants:
    /// cmp $0x1027a48,%r10d   ; {metadata('demo/Point')}    cmp -0x54(%rip),%rcx   ; {section_word}
    /// jne fail
    /// ```
    fn type_check(self) -> Option<Idiom> {
        let Self { scene, test, branch } = self;
        let op = &scene.ops[test];
        if op.kind != Kind::Compare || !scene.ops[branch].cond.is_equality() {
            return None;
        }
        let class = scene.class_of(test);
        let fetches = [op.a, op.b].map(|side| class_fetch(scene, test, side));
        let mut fetch: Vec<InstId> = fetches.iter().flatten().flatten().copied().collect();
        if class.is_some() {
            // One of the class's supertypes, also where the load of the class is not listed.
            fetch.extend(
                [op.a, op.b]
                    .into_iter()
                    .filter_map(|side| scene.load_of(test, side))
                    .filter(|&load| scene.is_heap_access(load)),
            );
        }
        let is_constant =
            |side| scene.load_of(test, side).is_some_and(|load| scene.has(load, &Annotation::ConstantSection));
        let fails_as_one = || {
            use TrapReason::*;
            matches!(self.failure(), Some(ClassCheck | Bimorphic | SpeculatedClass | ArrayStoreCheck))
        };
        let is_sure =
            class.is_some() || (!fetch.is_empty() && (is_constant(op.a) || is_constant(op.b) || fails_as_one()));
        // The constant can be loaded far above a loop. Without compact headers, no field lies where the class does.
        let is_likely = !fetch.is_empty()
            && scene.has_compact_headers == Some(false)
            && !scene.is_zing()
            && scene.owner.tier() != Tier::Stub
            && op.b.imm().is_none();
        if !is_sure && !is_likely {
            return None;
        }
        let idiom = Idiom::new(Meaning::TypeCheck { class: class.map(str::to_owned) }, test);
        let in_same_loop = fetch.into_iter().filter(|&inst| scene.loop_of(inst) == scene.loop_of(test));
        let constants = [op.a, op.b].into_iter().filter_map(|side| scene.constant_start(test, side));
        let steps = constants
            .flat_map(|start| constant_steps(scene, start))
            .filter(|&inst| scene.loop_of(inst) == scene.loop_of(test));
        Some(idiom.with(in_same_loop).with(steps).likely_if(!is_sure))
    }

    /// Without its trap, a null check is the same as any comparison with zero.
    ///
    /// ```text
    /// test %r10d,%r10d
    /// je   fail
    /// mov  0xc(%r12,%r10,8),%eax
    /// ```
    fn null_check(self) -> Option<Idiom> {
        /// The reference may be decoded first.
        const MOST_BEFORE_ACCESS: usize = 4;
        /// Below this lies the mark, which a program does not read.
        const FIRST_FIELD: i32 = 8;
        let Self { scene, test, branch } = self;
        if !scene.ops[branch].cond.is_equality() {
            return None;
        }
        let (pass, fail) = outcomes(scene, branch, scene.ops[branch].cond == Cond::NotEqual);
        let idiom = Idiom::new(Meaning::NullCheck, test);
        if let Some(fail) = fail {
            let is_sure =
                matches!(failure_at(scene, fail), Some(TrapReason::NullCheck | TrapReason::SpeculatedNonNull));
            return if is_sure { Some(idiom) } else { None };
        }
        let reference = scene.zero_tested(test)?.reg()?;
        let access = first_access(scene, pass?, reference, MOST_BEFORE_ACCESS)?;
        let mem = scene.ops[access].mem?;
        let is_object = mem.base == Some(reference) || (mem.base.is_some() && mem.base == scene.abi.heap_base);
        if is_object && mem.offset >= FIRST_FIELD { Some(idiom.likely_if(true)) } else { None }
    }
}

/// A constant's first instruction, and those that complete it.
fn constant_steps(scene: Scene, start: InstId) -> impl Iterator<Item = InstId> {
    let register = scene.ops[start].dst.reg();
    let writers = scene.after(start).filter(move |&inst| scene.ops[inst].dst.reg() == register);
    std::iter::once(start)
        .chain(writers.take_while(move |&inst| scene.ops[inst].special == Some(Special::ConstantPart)))
}

/// The compressed class follows the mark. In a compact header it is the mark's upper bits.
pub fn is_class_load(scene: Scene, load: InstId) -> bool {
    let is_plain = scene.ops[load]
        .mem
        .is_some_and(|mem| mem.index.is_none() || mem.base.is_none() || mem.base == scene.abi.heap_base);
    match scene.loaded_offset(load, 4) {
        Some(8) => is_plain && scene.has_compact_headers != Some(true),
        Some(4) => is_plain,
        _ => false,
    }
}

/// The instructions that load an object's class into an operand: the load, its decoding, and a load of a supertype.
fn class_fetch(scene: Scene, reader: InstId, operand: Operand) -> Option<Vec<InstId>> {
    const MOST_STEPS: usize = 4;
    fn follow(scene: Scene, inst: InstId, steps: usize) -> Option<Vec<InstId>> {
        if is_class_load(scene, inst) {
            return Some(vec![inst]);
        }
        let op = &scene.ops[inst];
        let decodes = matches!(op.kind, Kind::Add | Kind::Address | Kind::ShiftLeft | Kind::ShiftRight | Kind::Xor)
            || op.special == Some(Special::ConstantPart);
        let is_step = if op.loads { scene.loaded_offset(inst, 8).is_some() } else { decodes };
        if steps == 0 || !is_step {
            return None;
        }
        let sources = if op.loads { op.mem?.registers() } else { op.reads };
        let mut insts =
            sources.ids().find_map(|source| follow(scene, scene.register_origin(inst, source)?, steps - 1))?;
        // The base of the classes.
        insts.extend(sources.ids().filter_map(|source| scene.constant_start(inst, Operand::whole(source))));
        insts.push(inst);
        Some(insts)
    }
    follow(scene, scene.origin(reader, operand)?, MOST_STEPS)
}

/// The first access from `start` on whose address needs `register` or something computed from it.
fn first_access(scene: Scene, start: InstId, register: RegId, length: usize) -> Option<InstId> {
    let mut derived = RegSet::of(&[register]);
    for inst in scene.run_from(start).take(length) {
        let op = &scene.ops[inst];
        if op.accesses_memory() && op.mem.is_some_and(|mem| mem.registers().meets(derived)) {
            return Some(inst);
        }
        let derives = matches!(op.kind, Kind::Move | Kind::Add | Kind::ShiftLeft | Kind::Address)
            && !op.loads
            && op.reads.meets(derived);
        derived = derived.minus(op.writes);
        if derives {
            derived = derived.union(op.dst.reg().into_iter().collect());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn a_type_check_holds_the_load_of_the_class() {
        check(
            "
            ldr w10, [x1, #8]                      // type check
            mov x11, #0x10000 ; {metadata('a/B')}  // type check
            movk x11, #0x20                        // type check
            cmp w10, w11                           // type check
            b.ne @fail                             // type check
            ",
        );
    }

    #[test]
    fn comparisons_with_other_constants_get_no_label() {
        check(
            "
            mov 0x8(%rsi),%r10d
            cmp $0x1027a48,%r10d
            jne @elsewhere
            test %r10d,%r10d
            je @elsewhere
            imul %r10d,%eax
            ",
        );
    }

    #[test]
    fn only_x86_decodes_a_reference_with_r12() {
        check(
            "
            test %r10d,%r10d           // likely null check
            je @fail                   // likely null check
            mov 0xc(%r12,%r10,8),%eax
            ",
        );
        check(
            "
            cbz w10, @elsewhere
            add x12, x2, x10
            ldr w0, [x12, #16]
            ",
        );
    }
}
