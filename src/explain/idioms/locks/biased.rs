//! Before JDK 15 an object that is biased to its thread needs no swap. The exit is only the first test.
//!
//! ```text
//! mov  (%rsi),%rax
//! and  $0x7,%r10
//! cmp  $0x5,%r10
//! jne  swap
//! or   %r15,%r11              the class's prototype of the mark, with this thread as the owner
//! xor  %rax,%r11
//! test $0xffffffffffffff87,%r11
//! jne  rebias
//! ```

use super::accesses::is_mark_access;
use crate::explain::idioms::parts::outcomes;
use crate::explain::idioms::scene::Scene;
use crate::explain::idioms::{Idiom, Meaning, Side};
use crate::isa::{Cond, Kind, Operand};
use crate::model::{Flow, InstId};

const BIAS_MASK: i64 = 0b111;
const BIASED: i64 = 0b101;

pub fn biased(scene: Scene, test: InstId) -> Option<Idiom> {
    /// The class is loaded and decoded first.
    const MOST_BEFORE_OWNER: usize = 8;
    let op = &scene.ops[test];
    if op.kind != Kind::Compare || op.b != Operand::Imm(BIASED) || op.bytes != 8 {
        return None;
    }
    let and = scene.origin(test, op.a)?;
    let sources = [scene.ops[and].a, scene.ops[and].b];
    let is_masked =
        scene.ops[and].kind == Kind::And && sources.iter().any(|&mask| scene.constant(and, mask) == Some(BIAS_MASK));
    let mark =
        sources.iter().filter_map(|&source| scene.load_of(and, source)).find(|&load| is_mark_access(scene, load))?;
    let branch = if is_masked { scene.branch_on(test)? } else { return None };

    let (biased_start, _) = outcomes(scene, branch, scene.ops[branch].cond == Cond::Equal);
    let adds_owner = |&inst: &InstId| {
        scene.ops[inst].kind == Kind::Or && scene.abi.thread.is_some_and(|thread| scene.ops[inst].reads.has(thread))
    };
    let owner = biased_start.and_then(|start| scene.run_from(start).take(MOST_BEFORE_OWNER).find(adds_owner));
    let side = if owner.is_some() { Side::Enter } else { Side::Exit };
    let mut idiom = Idiom::new(Meaning::Lock { side, is_biased: true }, test).with([mark, and, branch]);
    let owner_branch = owner.and_then(|owner| scene.after(owner).find(|&inst| scene.flow(inst) == Flow::Branch));
    idiom = idiom.with(owner).with(owner_branch).with(owner_branch.and_then(|branch| scene.test_of(branch)));
    idiom = idiom.with_feeders_and_loads(scene, |load| load > branch && scene.is_heap_access(load));
    for branch in std::iter::once(branch).chain(owner_branch) {
        idiom = idiom.with_slow_path(scene, branch, Cond::NotEqual);
    }
    // Without the thread in it, this may be any test of a word's low bits.
    let has_swap = idiom.insts.iter().any(|&inst| scene.ops[inst].kind == Kind::Atomic);
    Some(idiom.likely_if(owner.is_none() && !has_swap))
}
