//! Values that the register allocator keeps on the stack or in a vector register:
//!
//! ```text
//! mov %r10,0x8(%rsp)      vmovq %rbx,%xmm0      push 0x8(%rsp)
//! mov 0x8(%rsp),%r10      vmovq %xmm0,%rbx      pop  0x20(%rsp)
//! ```

use super::scene::Scene;
use super::{Idiom, Matches, Meaning, SpillPlace};
use crate::isa::{Kind, Op, RegId, RegSet};
use crate::model::{Flow, InstId, Tier};

pub fn find(scene: Scene, matches: &mut Matches) {
    // The interpreter and the stubs use the stack by design.
    if matches!(scene.owner.tier(), Tier::Interpreter | Tier::Stub) {
        return;
    }
    let vectors = VectorUse::of(scene);
    matches.try_each(scene, |inst, _| {
        let idiom = on_stack(scene, inst).or_else(|| vectors.parked(scene, inst))?;
        // What is saved for a trap is the interpreter's state.
        let next_transfer = scene.after(inst).map(|next| scene.flow(next)).find(|&flow| flow != Flow::Next);
        if next_transfer == Some(Flow::Trap) { None } else { Some(idiom) }
    });
}

fn on_stack(scene: Scene, inst: InstId) -> Option<Idiom> {
    let op = &scene.ops[inst];
    let is_move = matches!(op.kind, Kind::Move | Kind::Push | Kind::Pop) && op.a.imm().is_none();
    if !is_move || scene.stack_offset(inst)? < 0 || saves_link(scene, inst) {
        return None;
    }
    Some(Idiom::new(Meaning::Spill { place: SpillPlace::Stack, is_reload: !op.stores }, inst))
}

/// The frame pointer is saved or restored, on a way in or out that is not known as a frame.
fn saves_link(scene: Scene, inst: InstId) -> bool {
    /// In Graal's prologue the entry barrier stands between the two.
    const MOST_BEFORE: usize = 4;
    const MOST_AFTER: usize = 2;
    let op = &scene.ops[inst];
    let moves_link = scene.abi.frame_pointer.is_some_and(|link| op.a.reg() == Some(link) || op.dst.reg() == Some(link));
    let mut near = scene.before(inst).take(MOST_BEFORE).chain(scene.after(inst).take(MOST_AFTER));
    moves_link && near.any(|other| scene.is_stack_pointer(scene.ops[other].dst.reg()))
}

/// The vector register of a move between a general register and a vector register.
fn parking_place(op: &Op) -> Option<RegId> {
    match (op.kind, op.a.reg()?, op.dst.reg()?) {
        (Kind::Move, from, to) if from.is_general() && to.is_vector() => Some(to),
        (Kind::Move, from, to) if from.is_vector() && to.is_general() => Some(from),
        _ => None,
    }
}

/// What a compilation does with its vector registers.
#[derive(Default)]
struct VectorUse {
    /// They hold real floating-point or vector values somewhere.
    computing: RegSet,
    parked_in: RegSet,
    fetched_from: RegSet,
}

impl VectorUse {
    fn of(scene: Scene) -> Self {
        let mut this = Self::default();
        for (inst, op) in scene.ops.iter_enumerated() {
            if parking_place(op).is_some() {
                this.parked_in = this.parked_in.union(op.writes);
                this.fetched_from = this.fetched_from.union(op.reads);
            } else if computes(scene, inst) {
                this.computing = this.computing.union(op.reads).union(op.writes);
            }
        }
        this
    }

    fn parked(&self, scene: Scene, inst: InstId) -> Option<Idiom> {
        let op = &scene.ops[inst];
        let place = parking_place(op)?;
        let is_reload = !op.dst.is_vector();
        let idiom = Idiom::new(Meaning::Spill { place: SpillPlace::VectorRegister, is_reload }, inst);
        if !self.computing.has(place) {
            // One direction alone may be `doubleToRawLongBits`, with the arithmetic outside the listing.
            return Some(idiom.likely_if(!self.parked_in.has(place) || !self.fetched_from.has(place)));
        }
        // The register has other uses elsewhere, so the other half of the pair must be the next to touch it.
        let touches = |&other: &InstId| scene.ops[other].reads.union(scene.ops[other].writes).has(place);
        let other_half = if is_reload { scene.writer(inst, place) } else { scene.after(inst).find(touches) };
        let other = &scene.ops[other_half?];
        if parking_place(other).is_some() && other.dst.is_vector() == is_reload { Some(idiom) } else { None }
    }
}

fn computes(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    scene.flow(inst) == Flow::Next && (op.kind != Kind::Move || (op.mem.is_some() && !scene.is_stack_access(inst)))
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn a_vector_that_computes_holds_no_spill() {
        check(
            "
            sub $0x18,%rsp            // prologue
            mov %rbp,0x10(%rsp)       // prologue
            vmovd %ecx,%xmm1
            vpaddd %xmm1,%xmm0,%xmm0
            vmovd %xmm0,%ecx
            vmovq %rbx,%xmm2          // spill
            vmovq %xmm2,%rbx          // reload
            ",
        );
        check(
            "
            str x1, [sp, #16]  // spill
            add x1, x1, x2
            ",
        );
    }
}
