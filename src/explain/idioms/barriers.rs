//! The barriers that test a flag of the thread or the bits of a reference. [`cards`](super::cards) has the others.

use super::scene::{Collector, Scene};
use super::{Barrier, Idiom, Matches, Meaning};
use crate::isa::{Cond, Kind, Operand, RegSet, Special};
use crate::model::{Annotation, Flow, InstId, Role, Tier};

pub fn find(scene: Scene, matches: &mut Matches) {
    let mask_loads = scene.code.ids().filter(|&inst| scene.has(inst, &Annotation::BarrierMask));
    let mask_registers: RegSet = mask_loads.filter_map(|inst| scene.ops[inst].dst.reg()).collect();
    matches.try_each(scene, |branch, _| {
        if scene.flow(branch) != Flow::Branch {
            return None;
        }
        let check = Check { scene, test: scene.test_of(branch)?, branch };
        let idiom = if scene.is_zing() {
            check.zing(mask_registers)?
        } else {
            check.thread_flag().or_else(|| check.z_load()).or_else(|| check.z_store())?
        };
        let slow = if scene.ops[branch].cond.is_equality() { Cond::NotEqual } else { Cond::Above };
        Some(idiom.with([branch]).with_slow_path(scene, branch, slow))
    });
    matches.try_each(scene, |inst, _| uncolouring(scene, inst));
}

/// Where C2 has proven the test needless, ZGC's load barrier is only the shift.
fn uncolouring(scene: Scene, shift: InstId) -> Option<Idiom> {
    let is_marked = scene.ops[shift].kind == Kind::ShiftRight && scene.has(shift, &Annotation::Barrier);
    if is_marked { Some(Idiom::new(Meaning::Barrier(Barrier::ZLoad), shift)) } else { None }
}

#[derive(Clone, Copy)]
struct Check<'a> {
    scene: Scene<'a>,
    test: InstId,
    branch: InstId,
}

impl Check<'_> {
    /// `None` when the options name another collector. G1 is the default, and is seldom named.
    fn barrier(self, barrier: Barrier, collector: Collector) -> Option<Idiom> {
        let idiom = Idiom::new(Meaning::Barrier(barrier), self.test);
        match self.scene.collector {
            Some(chosen) if chosen != collector => None,
            Some(_) => Some(idiom),
            None => Some(idiom.likely_if(collector != Collector::G1)),
        }
    }

    /// ```text
    /// G1                      Shenandoah               ZGC before JDK 23
    /// cmpb $0x0,0x48(%r15)    testb $0x1,0x20(%r15)    test %rax,0x28(%r15)
    /// jne  slow               jne   slow               jne  slow
    /// ```
    fn thread_flag(self) -> Option<Idiom> {
        let Self { scene, test, branch } = self;
        if !scene.ops[branch].cond.is_equality() {
            return None;
        }
        // AArch64 has `and` and `cbnz` in place of `test` and `jne`.
        let masking = scene.zero_tested(test).and_then(|value| scene.origin(test, value));
        let reader = masking.filter(|&inst| scene.ops[inst].kind == Kind::And).unwrap_or(test);
        let op = &scene.ops[reader];
        let (load, _) = scene.thread_field(reader, op.a).or_else(|| scene.thread_field(reader, op.b))?;
        let tests_bits = matches!(op.kind, Kind::Test | Kind::And) || op.special == Some(Special::BitTest);
        let idiom = match (scene.ops[load].bytes, op.b.imm()) {
            (1, _) if scene.zero_tested(reader).is_some() => self.barrier(Barrier::G1Pre, Collector::G1),
            // The interpreter polls by testing a bit of the thread too.
            (1, Some(_)) if tests_bits && scene.owner.tier() != Tier::Interpreter => {
                self.barrier(Barrier::Shenandoah, Collector::Shenandoah)
            }
            (8, None) if tests_bits && op.a != op.b => self.barrier(Barrier::ZLoad, Collector::Z),
            _ => None,
        };
        Some(idiom?.with([load, reader]))
    }

    /// Generational ZGC:
    ///
    /// ```text
    /// mov 0x18(%rsi),%rax      ldr  x0, [x1, #24]
    /// shr $0xd,%rax            tbnz w0, #12, slow    ; {barrier format=0}
    /// ja  slow                 lsr  x0, x0, #16
    /// ```
    fn z_load(self) -> Option<Idiom> {
        let Self { scene, test, branch } = self;
        let op = &scene.ops[test];
        let is_marked = scene.has(test, &Annotation::Barrier);
        let shifts = op.kind == Kind::ShiftRight && op.bytes == 8 && scene.ops[branch].cond == Cond::Above;
        let tests_bit =
            op.special == Some(Special::BitTest) && (is_marked || scene.has(test, &Annotation::PostCallNop));
        if !tests_bit && !(shifts && (is_marked || scene.load_of(test, op.a).is_some())) {
            return None;
        }
        let uncolours =
            |&inst: &InstId| scene.ops[inst].kind == Kind::ShiftRight && scene.ops[inst].a.reg() == op.a.reg();
        let shift = if tests_bit { scene.graph.next(branch).filter(uncolours) } else { None };
        Some(self.z_barrier(Barrier::ZLoad, is_marked)?.with(shift))
    }

    /// ```text
    /// testl $0xeae0,0x18(%rsi)                      ldr  x9, [x1, #24]
    /// jne   slow          ; {barrier format=4}      mov  w10, #0x1ae0      ; {barrier format=3}
    /// shl   $0xd,%r10                               tst  x9, x10
    /// or    $0x1510,%r10                            b.ne slow
    /// mov   %r10,0x18(%rsi)                         mov  w10, #0xe510      ; {barrier format=2}
    ///                                               orr  x10, x10, x2, lsl #16
    /// ```
    fn z_store(self) -> Option<Idiom> {
        /// A copy and a shift come first.
        const MOST_BEFORE_COLOURING: usize = 4;
        let Self { scene, test, branch } = self;
        let op = &scene.ops[test];
        if op.kind != Kind::Test || scene.ops[branch].cond != Cond::NotEqual || scene.constant(test, op.b).is_none() {
            return None;
        }
        let field = scene.load_of(test, op.a).filter(|&load| scene.is_heap_access(load))?;
        let parts = [Some(test), Some(branch), scene.constant_start(test, op.b)];
        let is_marked = parts.into_iter().flatten().any(|inst| scene.has(inst, &Annotation::Barrier));
        let colours = |&inst: &InstId| {
            let op = &scene.ops[inst];
            let is_shifted = scene.origin(inst, op.a).is_some_and(|origin| scene.ops[origin].kind == Kind::ShiftLeft);
            op.kind == Kind::Or && op.bytes == 8 && (op.shift.is_some() || (is_shifted && op.b.imm().is_some()))
        };
        let colouring = scene.after(branch).take(MOST_BEFORE_COLOURING).find(colours);
        let stores_there = |inst: InstId| scene.ops[inst].is_store() && scene.ops[inst].mem == scene.ops[field].mem;
        // JDK 21 has no such comment. Without it, only the store of a coloured reference tells this from a flag's test.
        if !is_marked && !colouring.and_then(|inst| scene.graph.next(inst)).is_some_and(stores_there) {
            return None;
        }
        let idiom = self.z_barrier(Barrier::ZStore, is_marked)?.with([field]).with(colouring).with_feeders(scene);
        // What computes the stored reference, or the field's address, is the program's.
        let start = parts.into_iter().flatten().chain([field]).min()?;
        Some(Idiom { insts: idiom.insts.iter().copied().filter(|&inst| inst >= start).collect(), ..idiom })
    }

    fn z_barrier(self, barrier: Barrier, is_marked: bool) -> Option<Idiom> {
        if is_marked {
            Some(Idiom::new(Meaning::Barrier(barrier), self.test))
        } else {
            self.barrier(barrier, Collector::Z)
        }
    }

    /// The mask's address is in the instruction, or in one of `mask_registers`:
    ///
    /// ```text
    /// testq %rdx, 700000064    ; 700000064 = gc_phase_trap_mask
    /// jne   slow
    /// ```
    fn zing(self, mask_registers: RegSet) -> Option<Idiom> {
        let Self { scene, test, branch } = self;
        let op = &scene.ops[test];
        let mem = op.mem?;
        let is_mask = |inst| scene.has(inst, &Annotation::BarrierMask);
        let holds_mask = |base| mask_registers.has(base) && scene.register_origin(test, base).is_none_or(is_mask);
        let calls_handler = || {
            let slow = scene.graph.target(branch).into_iter().flat_map(|start| scene.run_from(start));
            let mut straight = slow.take_while(|&inst| scene.flow(inst) != Flow::Branch);
            straight.any(|inst| scene.code.instructions[inst].role() == Some(Role::GcBarrier))
        };
        let is_test = op.kind == Kind::Test && op.bytes == 8 && op.a != Operand::None && mem.index.is_none();
        let reads_mask = is_mask(test) || (mem.offset == 0 && mem.base.is_some_and(holds_mask));
        if is_test && (reads_mask || calls_handler()) {
            return Some(Idiom::new(Meaning::Barrier(Barrier::ZingRead), test));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::{check, check_with};

    #[test]
    fn each_collector_has_its_test() {
        check_with(
            "-XX:+UseZGC",
            "
            mov 0x20(%r10),%r13
            test %r13,0x20(%r15)  // ZGC load barrier
            jne @slow             // ZGC load barrier
            mov 0x10(%rsi),%rax
            shr $0xd,%rax         // ZGC load barrier
            ja @slow              // ZGC load barrier
            ",
        );
        check_with(
            "-XX:+UseShenandoahGC",
            "
            testb $0x1,0x20(%r15)  // Shenandoah barrier
            jne @slow              // Shenandoah barrier
            ",
        );
        check(
            "
            ldrb w10, [x28, #64]  // G1 pre-barrier
            cbnz w10, @slow       // G1 pre-barrier
            str w2, [x1, #12]
            ",
        );
    }

    #[test]
    fn another_collectors_test_is_no_barrier() {
        check_with(
            "-Xmx1g",
            "
            testb $0x1,0x340(%r15)
            jne @slow
            ",
        );
        check_with(
            "-XX:+UseParallelGC",
            "
            cmpb $0x0,0x48(%r15)
            jne @slow
            ",
        );
    }
}
