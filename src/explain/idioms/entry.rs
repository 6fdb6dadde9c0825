//! What a compiled method does on entry and on return.

use super::scene::{Scene, span};
use super::{Idiom, Matches, Meaning, Side};
use crate::isa::{Class, Cond, Kind, Op, RegSet};
use crate::model::{Annotation, Flow, InstId, Role};

const PAGE_BYTES: i64 = 4096;

/// The longest prologue saves six registers, and ZGC's entry barrier on AArch64 has ten instructions.
const LONGEST_SEQUENCE: usize = 16;

pub fn find(scene: Scene, matches: &mut Matches) {
    matches.try_each(scene, |inst, _| {
        stack_bang(scene, inst).or_else(|| inline_cache(scene, inst)).or_else(|| entry_barrier(scene, inst))
    });
    matches.try_each(scene, |inst, matches| prologue(scene, inst, matches).or_else(|| epilogue(scene, inst, matches)));
}

/// ```text
/// mov %eax,-0x14000(%rsp)      sub x9, sp, #0x14, lsl #12
///                              str xzr, [x9]
/// ```
fn stack_bang(scene: Scene, store: InstId) -> Option<Idiom> {
    let op = &scene.ops[store];
    let mem = op.mem?;
    if !op.is_store() || mem.index.is_some() {
        return None;
    }
    let idiom = Idiom::new(Meaning::StackBang, store);
    if scene.is_stack_pointer(mem.base) && i64::from(mem.offset) <= -PAGE_BYTES {
        return Some(idiom);
    }
    let address = scene.graph.previous(store)?;
    let (source, offset) = scene.ops[address].constant_add()?;
    let is_far_below = scene.is_stack_pointer(source.reg()) && offset <= -PAGE_BYTES;
    if is_far_below && scene.ops[address].dst.reg() == mem.base { Some(idiom.with([address])) } else { None }
}

/// ```text
/// mov 0x8(%rsi),%r10d
/// cmp 0x8(%rax),%r10d
/// jne …                  ; {runtime_call ic_miss_stub}
/// ```
fn inline_cache(scene: Scene, jump: InstId) -> Option<Idiom> {
    /// Between the class load and the comparison stands the decoding of the class.
    const LONGEST_DECODING: usize = 6;
    if !scene.flow(jump).jumps() || !scene.is_runtime_call(jump) {
        return None;
    }
    // Some ports branch over an unconditional jump to the miss handler.
    let branch = if scene.flow(jump) == Flow::Branch { jump } else { scene.graph.previous(jump)? };
    let test = scene.test_of(branch)?;
    if scene.flow(branch) != Flow::Branch || scene.ops[test].kind != Kind::Compare {
        return None;
    }
    let loads_header =
        |&inst: &InstId| scene.ops[inst].is_load() && matches!(scene.ops[inst].mem.map(|mem| mem.offset), Some(0 | 8));
    let above = std::iter::successors(scene.graph.previous(test), |&inst| scene.graph.previous(inst));
    let class_load = above.take(LONGEST_DECODING).filter(loads_header).last();
    // JDK 8 does not name the handler.
    let reads_cache = scene.abi.inline_cache.is_some_and(|cache| scene.ops[test].reads.has(cache));
    let is_unnamed_miss = scene.has(jump, &Annotation::RuntimeCall(None)) && reads_cache && class_load.is_some();
    if !is_unnamed_miss && scene.code.instructions[jump].role() != Some(Role::InlineCacheMiss) {
        return None;
    }
    Some(Idiom::new(Meaning::InlineCache, test).with(span(class_load.unwrap_or(test).min(jump), jump)))
}

/// ```text
/// sub  $0x20,%rsp          ldr  w8, guard
/// cmpl $0x0,0x20(%r15)     ldr  w9, [x28, #32]
/// jne  slow                cmp  x8, x9
///                          b.ne slow
/// ```
fn entry_barrier(scene: Scene, branch: InstId) -> Option<Idiom> {
    if scene.flow(branch) != Flow::Branch || !scene.ops[branch].cond.is_equality() {
        return None;
    }
    let test = scene.test_of(branch)?;
    let op = &scene.ops[test];
    if op.kind != Kind::Compare || scene.is_poll(test) {
        return None;
    }
    let (load, _) = scene.thread_field(test, op.a).or_else(|| scene.thread_field(test, op.b))?;
    let frame = scene.before(test).take(LONGEST_SEQUENCE).find(|&inst| stack_step(scene, inst) < 0)?;
    if frame > test || test.index() - frame.index() > LONGEST_SEQUENCE {
        return None;
    }
    let guard = span(frame, test).find(|&inst| scene.ops[inst].mem.is_some_and(|mem| mem.is_near_code));
    let start = guard.unwrap_or(load);
    let follows_frame =
        span(frame, start).all(|inst| inst == start || builds_frame(scene, inst) || scene.ops[inst].kind == Kind::Nop);
    if !follows_frame || (guard.is_none() && scene.ops[load].bytes != 4) {
        return None;
    }
    let idiom = Idiom::new(Meaning::EntryBarrier, test).with(span(start, branch));
    Some(idiom.with_slow_path(scene, branch, Cond::NotEqual).likely_if(guard.is_none() && op.b.imm().is_none()))
}

/// The constant that an instruction adds to the stack pointer, or 0.
fn stack_step(scene: Scene, inst: InstId) -> i64 {
    let op = &scene.ops[inst];
    if scene.is_stack_pointer(op.dst.reg()) { op.constant_add().map_or(0, |(_, step)| step) } else { 0 }
}

/// The registers that every frame saves.
fn links(scene: Scene) -> RegSet {
    scene.abi.frame_pointer.into_iter().chain(scene.abi.link).collect()
}

fn builds_frame(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    let saves_link =
        op.is_store() && scene.is_stack_access(inst) && op.a.reg().is_some_and(|saved| links(scene).has(saved));
    let sets_frame_pointer =
        op.kind == Kind::Move && scene.is_stack_pointer(op.a.reg()) && op.writes.meets(links(scene));
    (op.kind == Kind::Push && op.a.reg().is_some()) || stack_step(scene, inst) < 0 || saves_link || sets_frame_pointer
}

/// ```text
/// push %rbp          sub $0x18,%rsp            sub sp, sp, #0x20
/// sub  $0x20,%rsp    mov %rbp,0x10(%rsp)       stp x29, x30, [sp, #16]
/// ```
fn prologue(scene: Scene, first: InstId, matches: &Matches) -> Option<Idiom> {
    let moves_stack = scene.abi.stack.is_some_and(|stack| scene.ops[first].writes.has(stack));
    if !moves_stack || !builds_frame(scene, first) {
        return None;
    }
    // Nothing runs before it but padding, the inline cache's check and the stack bang.
    let is_entry_code = |inst: InstId| scene.ops[inst].kind == Kind::Nop || inline_cache(scene, inst).is_some();
    let follows_bang = scene.graph.previous(first).is_some_and(|previous| stack_bang(scene, previous).is_some());
    let is_first = scene.graph.previous(first).is_none_or(is_entry_code) && scene.graph.jumps_to(first).len() == 0;
    if !follows_bang && !is_first && scene.code.label(first).is_empty() {
        return None;
    }
    let mut idiom = Idiom::new(Meaning::Frame(Side::Enter), first);
    let mut has_saved_link = false;
    // Graal saves the frame pointer after the entry barrier.
    for inst in scene
        .run_from(first)
        .take(LONGEST_SEQUENCE)
        .filter(|&inst| !matches.is_taken[inst] && scene.ops[inst].kind != Kind::Nop)
    {
        let op = &scene.ops[inst];
        // From then on the frame pointer is a general register, and a store of it is a spill.
        if !builds_frame(scene, inst) || (has_saved_link && op.is_store()) {
            break;
        }
        has_saved_link |= op.reads.meets(links(scene));
        idiom = idiom.with([inst]);
    }
    Some(idiom)
}

/// ```text
/// add $0x20,%rsp       ldp x29, x30, [sp, #16]
/// pop %rbp             add sp, sp, #0x20
/// ret                  ret
/// ```
fn epilogue(scene: Scene, last: InstId, matches: &Matches) -> Option<Idiom> {
    // JMH often cuts a region off between the return's poll and the return.
    let is_cut = || scene.after(last).all(|inst| matches.is_taken[inst]);
    let loads_link = |inst: InstId| {
        scene.ops[inst].writes.meets(links(scene)) && (scene.ops[inst].kind == Kind::Pop || scene.is_stack_access(inst))
    };
    let pops_link = scene.ops[last].kind == Kind::Pop && loads_link(last);
    let frees_frame = stack_step(scene, last) > 0 && scene.graph.previous(last).is_some_and(loads_link);
    if scene.flow(last) != Flow::Return && !((pops_link || frees_frame) && is_cut()) {
        return None;
    }
    let removes_frame = |&inst: &InstId| {
        let op = &scene.ops[inst];
        let restores_link = op.is_load() && scene.is_stack_access(inst) && op.writes.meets(links(scene));
        let moves_stack = scene.abi.stack.is_some_and(|stack| op.writes.has(stack));
        (moves_stack && !builds_frame(scene, inst) && !op.stores) || restores_link || has_no_operands(op)
    };
    let above = std::iter::successors(scene.graph.previous(last), |&inst| scene.graph.previous(inst));
    // The return's poll stands among them.
    let own = above.take(LONGEST_SEQUENCE).filter(|&inst| !matches.is_taken[inst] && scene.ops[inst].kind != Kind::Nop);
    Some(Idiom::new(Meaning::Frame(Side::Exit), last).with(own.take_while(removes_frame)))
}

/// `vzeroupper`
fn has_no_operands(op: &Op) -> bool {
    op.kind == Kind::Other && op.class == Class::Other && op.reads.union(op.writes).is_empty()
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn graal_saves_the_frame_pointer_after_the_barrier() {
        check(
            "
            mov %eax,-0x14000(%rsp)  // stack bang
            sub $0x18,%rsp           // prologue
            cmpl $0x1,0x20(%r15)     // entry barrier
            jne @slow                // entry barrier
            mov %rbp,0x10(%rsp)      // prologue
            mov 0xc(%rdx),%eax
            mov 0x10(%rsp),%rbp      // epilogue
            add $0x18,%rsp           // epilogue
            cmp 0x450(%r15),%rsp     // safepoint poll
            ja @slow                 // safepoint poll
            vzeroupper               // epilogue
            ret                      // epilogue
            ",
        );
    }

    #[test]
    fn look_alikes_get_no_label() {
        check(
            "
            mov %eax,-0x14000(%rsi)
            cmpl $0x1,0x20(%r15)
            jne @elsewhere
            mov 0x8(%rsi),%r10d
            cmp %r10,%rax
            jne @elsewhere
            push %rax
            ",
        );
    }
}
