//! Monitors. Each JDK has its own sequences, but all swap the mark word, which is the first of the object:
//!
//! ```text
//! lea  0x10(%rsp),%rbx        the lock record; from JDK 23 the thread has a stack of locks instead
//! mov  (%rsi),%rax
//! test $0x2,%al               an inflated monitor has its own path, with odd offsets: 0x3e(%r10)
//! jne  inflated
//! or   $0x1,%rax
//! lock cmpxchg %rbx,(%rsi)
//! …
//! jne  slow
//! ```
//!
//! The compiler emits a sequence as one piece, so it is found as a range of addresses around the swap.

mod accesses;
mod biased;

use super::parts::{is_programs, slow_path};
use super::scene::{Scene, span};
use super::{Idiom, Matches, Meaning, Side};
use crate::isa::{Kind, Operand, RegId, Special};
use crate::model::{Flow, InstId, Role};
use accesses::{is_mark_access, is_monitor_access, is_record_access, is_stack_address, tests_mark};
use biased::biased;

/// JDK 21's exit has 35 instructions.
const LONGEST_SEQUENCE: usize = 48;

pub fn find(scene: Scene, matches: &mut Matches) {
    matches.try_each(scene, |inst, _| biased(scene, inst));
    matches.try_each(scene, |inst, matches| swapping(scene, inst, matches));
    matches.try_each(scene, |inst, _| runtime_call(scene, inst));
}

/// `seed` is the swap or, where JMH has cut that off, a test of the inflated monitor.
fn swapping(scene: Scene, seed: InstId, matches: &Matches) -> Option<Idiom> {
    let op = &scene.ops[seed];
    let is_swap =
        |inst: InstId| scene.ops[inst].special == Some(Special::CompareAndSwap) && scene.ops[inst].kind == Kind::Atomic;
    let has_zero = op.a == Operand::Imm(0) || op.b == Operand::Imm(0);
    let tests_monitor = has_zero && is_monitor_access(scene, seed);
    if !is_swap(seed) && !tests_monitor {
        return None;
    }
    let first = first_of_sequence(scene, seed, matches);
    let last = last_of_sequence(scene, first, seed);
    let any = |is_wanted: &dyn Fn(InstId) -> bool| span(first, last).any(is_wanted);
    let swaps_record = [op.a, op.b].iter().any(|&operand| is_stack_address(scene, seed, operand));
    let uses_own_state = any(&|inst| scene.is_thread_access(inst) || is_record_access(scene, inst));
    let reads_lock_bits = any(&|inst| tests_mark(scene, inst));
    let is_lock = if is_monitor_access(scene, seed) {
        reads_lock_bits || any(&|inst| is_swap(inst) || scene.ops[inst].kind == Kind::Fence)
    } else {
        is_mark_access(scene, seed) && (swaps_record || (uses_own_state && reads_lock_bits))
    };
    if !is_lock {
        return None;
    }
    let anchor = span(seed, last).find(|&inst| is_swap(inst)).unwrap_or(seed);
    let mut idiom = Idiom::new(Meaning::Lock { side: side(scene, first, last), is_biased: false }, anchor);
    let prepares_record = |&inst: &InstId| {
        let sets_address = scene.below(inst).is_some_and(|below| is_stack_address(scene, below, scene.ops[inst].dst));
        !matches.is_taken[inst] && (sets_address || is_record_access(scene, inst))
    };
    let preparation = scene.upwards(first).take(LONGEST_SEQUENCE).take_while(prepares_record);
    idiom = idiom.with(span(first, last)).with(preparation).with_feeders(scene);
    for target in span(first, last).filter_map(|inst| scene.graph.target(inst)) {
        if (target < first || target > last + 1) && calls_jvm(scene, target) {
            idiom = idiom.with(slow_path(scene, target, |_| true));
        }
    }
    Some(idiom)
}

/// The first load of the mark, the lock record or the top of the lock stack, with nothing foreign up to the swap.
fn first_of_sequence(scene: Scene, swap: InstId, matches: &Matches) -> InstId {
    let may_belong = |&inst: &InstId| {
        let is_own_access =
            is_mark_access(scene, inst) || is_monitor_access(scene, inst) || is_record_access(scene, inst);
        let is_foreign_access = scene.is_heap_access(inst) && !is_own_access;
        let is_spill = scene.is_stack_access(inst) && scene.ops[inst].kind != Kind::Fence;
        let is_local = matches!(scene.flow(inst), Flow::Next | Flow::Branch | Flow::Jump);
        is_local && !is_foreign_access && !is_spill && !matches.is_taken[inst]
    };
    let opens = |&inst: &InstId| {
        let op = &scene.ops[inst];
        (op.loads && is_mark_access(scene, inst))
            || (op.kind == Kind::Fence && op.stores)
            || is_monitor_access(scene, inst)
            || (op.is_load() && op.bytes == 4 && scene.is_thread_access(inst))
    };
    scene.upwards(swap).take(LONGEST_SEQUENCE).take_while(may_belong).filter(opens).last().unwrap_or(swap)
}

/// All of the sequence's own jumps lead forward to its end, where one more branch picks the slow path.
fn last_of_sequence(scene: Scene, first: InstId, swap: InstId) -> InstId {
    /// The branch on the swap's outcome follows within this many instructions.
    const OUTCOME_DISTANCE: usize = 3;
    /// After the end, JDK 21 on AArch64 branches over the three instructions that count held monitors.
    const LONGEST_TAIL: usize = 4;
    let limit = scene.ops.last_idx().min(swap + LONGEST_SEQUENCE);
    let mut last = swap;
    for inst in span(first, limit) {
        if inst > last && !goes_on(scene, inst, swap) {
            break;
        }
        let is_inner = inst < last || scene.flow(inst) == Flow::Jump;
        last = last.max(inst);
        let Some(skipped) = last_skipped(scene, inst, limit) else { continue };
        // The last branch can lead to a slow path that is near, with the program's code before it.
        let is_own_target = match scene.graph.target(inst) {
            Some(target) => {
                !calls_jvm(scene, target)
                    && (is_inner || inst <= swap + OUTCOME_DISTANCE || target <= inst + LONGEST_TAIL)
            }
            None => is_inner,
        };
        if is_own_target && span(last, skipped).all(|skipped| is_local_step(scene, skipped)) {
            last = last.max(skipped);
        }
    }
    last
}

/// Whether an instruction continues a sequence whose jumps have all landed.
fn goes_on(scene: Scene, inst: InstId, swap: InstId) -> bool {
    let op = &scene.ops[inst];
    let acts_on_outcome = scene.flow(inst) == Flow::Branch && op.cond.is_equality() && op.reads.has(RegId::FLAGS);
    // AArch64's swap sets no flags.
    let finds_outcome = inst == swap + 1 && op.kind == Kind::Compare;
    let follows_monitor = is_monitor_access(scene, inst - 1) && op.kind == Kind::Fence;
    scene.above(inst).is_some()
        && (acts_on_outcome || finds_outcome || follows_monitor || is_monitor_access(scene, inst))
}

/// The last listed instruction, up to `limit`, that a short forward jump passes over. Its target need not be listed.
fn last_skipped(scene: Scene, jump: InstId, limit: InstId) -> Option<InstId> {
    const LONGEST_JUMP_BYTES: u64 = 256;
    let target = scene.code.instructions[jump].target()?;
    if target.checked_sub(scene.code.address(jump))? > LONGEST_JUMP_BYTES {
        return None;
    }
    let skipped = span(jump, limit).take_while(|&inst| scene.code.address(inst) < target).last()?;
    if skipped < limit || limit == scene.ops.last_idx() { Some(skipped) } else { None }
}

/// Whether it can stand within a sequence: it stays in the method, and touches no field that is narrower than a word.
fn is_local_step(scene: Scene, inst: InstId) -> bool {
    let is_narrow_field = scene.is_heap_access(inst) && scene.ops[inst].bytes < 8;
    matches!(scene.flow(inst), Flow::Next | Flow::Branch | Flow::Jump) && !is_narrow_field && !is_programs(scene, inst)
}

fn calls_jvm(scene: Scene, start: InstId) -> bool {
    let mut block = scene.graph.blocks[scene.graph.block_of(start)].insts().take(LONGEST_SEQUENCE);
    block.any(|inst| scene.flow(inst) == Flow::Call && !scene.is_java_call(inst))
}

/// An exit reads the lock record, looks at two entries of the lock stack, or clears the monitor's owner and
/// fences.
fn side(scene: Scene, first: InstId, last: InstId) -> Side {
    let loads = span(first, last).filter(|&inst| scene.ops[inst].loads);
    let is_indexed = |inst: InstId| scene.ops[inst].mem.is_some_and(|mem| mem.index.is_some());
    let lock_stack_reads = loads.clone().filter(|&inst| scene.is_thread_access(inst) && is_indexed(inst)).count();
    let clears_owner = |inst: InstId| {
        scene.ops[inst].is_store() && is_monitor_access(scene, inst) && scene.ops[inst].a == Operand::Imm(0)
    };
    let reads_record = |inst: InstId| scene.ops[inst].loads && is_record_access(scene, inst);
    let has = |is_wanted: &dyn Fn(InstId) -> bool| span(first, last).any(is_wanted);
    let fences_monitor =
        has(&|inst| scene.ops[inst].kind == Kind::Fence) && has(&|inst| is_monitor_access(scene, inst));
    let is_exit = fences_monitor || loads.clone().any(reads_record) || lock_stack_reads >= 2 || has(&clears_owner);
    if is_exit { Side::Exit } else { Side::Enter }
}

/// A slow path whose fast path is not listed, or not known here.
fn runtime_call(scene: Scene, call: InstId) -> Option<Idiom> {
    let side = match scene.routine_of(call)?.role {
        Role::MonitorEnter => Side::Enter,
        Role::MonitorExit => Side::Exit,
        _ => return None,
    };
    Some(Idiom::new(Meaning::Lock { side, is_biased: false }, call).with_feeders(scene))
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn a_lock_holds_its_swap_and_ends_before_the_program() {
        check(
            "
                      lea 0x20(%rsp),%rbx           // lock
                      shl %ebp
                      mov (%rsi),%rax               // lock
                      test $0x2,%rax                // lock
                      jne @inflated                 // lock
                      or $0x1,%rax                  // lock
                      mov %rax,(%rbx)               // lock
                      lock cmpxchg %rbx,(%rsi)      // lock
                      jmp @done                     // lock
            inflated: mov %rax,%r11                 // lock
                      xor %rax,%rax                 // lock
                      lock cmpxchg %r15,0x3e(%r11)  // lock
            done:     jne @slow                     // lock
                      add %ebp,0xc(%rsi)
            ",
        );
    }

    #[test]
    fn graal_puts_the_inflated_path_after_the_programs_code() {
        check(
            "
            top:  lea 0x30(%rsp),%rdi        // unlock
                  mov (%rdi),%rsi            // unlock
                  test %rsi,%rsi             // unlock
                  je @done                   // unlock
                  mov (,%rbx,8),%r10         // unlock
                  test $0x2,%r10             // unlock
                  jne @inflated              // unlock
                  mov %rdi,%rax              // unlock
                  lock cmpxchg %rsi,(%rbp)   // unlock
                  jne @slow                  // unlock
            done: inc %ecx
                  cmp $0x100,%ecx
                  jl @top
            inflated: mov %rsi,%rdx
            ",
        );
    }

    #[test]
    fn an_exit_whose_swap_is_cut_off_is_still_one() {
        check(
            "
            sub $0x30,%rsp         // prologue
            mov (%rsp),%r11        // reload
            cmpq $0x0,(%rax)       // unlock
            je @done               // unlock
            mov (%r11),%r10        // unlock
            test $0x2,%r10         // unlock
            je @stack_locked       // unlock
            cmpq $0x0,0x86(%r10)   // unlock
            je @not_recursive      // unlock
            movq $0x0,0x3e(%r10)   // unlock
            ",
        );
    }

    #[test]
    fn an_unaligned_store_is_no_monitor() {
        check(
            "
            movq $0x0,0x16(%rsi)
            movq $0x0,0x1e(%rsi)
            ",
        );
    }

    #[test]
    fn a_programs_own_swap_is_only_an_atomic() {
        check(
            "
            mov 0x10(%rsi),%rax
            mov %rax,%r10
            or $0x1,%r10
            lock cmpxchg %r10,0x10(%rsi)  // atomic
            jne @retry
            ",
        );
        check(
            "
            add x9, x1, #0x10
            ldr x10, [x9]
            orr x11, x10, #0x1
            casal x10, x11, [x9]  // atomic
            ",
        );
    }
}
