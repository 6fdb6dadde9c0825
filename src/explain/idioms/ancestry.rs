//! Whether an index goes into an address. C2 often checks one copy of it, and indexes with another plus a constant.

use super::scene::Scene;
use crate::isa::{Kind, Operand, RegId};
use crate::model::{Flow, InstId};
use smallvec::SmallVec;

/// In an unrolled loop C2 computes several addresses, then checks, and only then loads.
pub const MOST_BEFORE: usize = 24;
pub const MOST_AFTER: usize = 32;

/// Whether an access after the check has an address that is made of the same values as `index`, and of a base.
pub fn goes_into_address(scene: Scene, test: InstId, index: Operand, pass: InstId) -> bool {
    let before: Vec<InstId> = scene.before(test).take(MOST_BEFORE).collect();
    let mut ancestry = Ancestry::new();
    for &inst in before.iter().rev() {
        ancestry.step(scene, inst);
    }
    let of_index = ancestry.of_operand(scene, test, index);
    for inst in scene.run_from(pass).take(MOST_AFTER).take_while(|&inst| scene.flow(inst) != Flow::Call) {
        if let Some(mem) = scene.ops[inst].mem
            && scene.is_heap_access(inst)
            && scene.flow(inst) == Flow::Next
        {
            let of_address = mem.registers().ids().fold(0, |all, register| all | ancestry.registers[register.index()]);
            if of_address & of_index != 0 && of_address & !of_index != 0 {
                return true;
            }
        }
        ancestry.step(scene, inst);
    }
    false
}

/// For each register and stack slot, the values that it was computed from by copies, sums and scaling. Each bit is one
/// value: what a register held at the start, or the result of some other instruction.
struct Ancestry {
    registers: [u128; RegId::COUNT],
    slots: SmallVec<[(i32, u128); 8]>,
    next_bit: u32,
}

impl Ancestry {
    /// The general and vector registers.
    const INITIAL_BITS: u32 = 64;

    fn new() -> Self {
        let initial = |index: usize| if index < Self::INITIAL_BITS as usize { 1 << index } else { 0 };
        Self { registers: std::array::from_fn(initial), slots: SmallVec::new(), next_bit: Self::INITIAL_BITS }
    }

    fn fresh(&mut self) -> u128 {
        self.next_bit += 1;
        1u128.checked_shl(self.next_bit - 1).unwrap_or(0)
    }

    fn of_operand(&mut self, scene: Scene, inst: InstId, operand: Operand) -> u128 {
        match (operand, scene.stack_offset(inst)) {
            (Operand::Reg(register), _) => self.registers[register.id.index()],
            (Operand::Mem, Some(offset)) => match self.slots.iter().rfind(|(slot, _)| *slot == offset) {
                Some(&(_, ancestors)) => ancestors,
                None => {
                    let value = self.fresh();
                    self.slots.push((offset, value));
                    value
                }
            },
            _ => 0,
        }
    }

    fn step(&mut self, scene: Scene, inst: InstId) {
        let op = &scene.ops[inst];
        let is_linear = matches!(op.kind, Kind::Move | Kind::Add | Kind::ShiftLeft) || op.constant_add().is_some();
        let inherited = if op.kind == Kind::Address {
            op.reads.ids().fold(0, |all, register| all | self.registers[register.index()])
        } else if is_linear && !scene.is_heap_access(inst) {
            self.of_operand(scene, inst, op.a) | self.of_operand(scene, inst, op.b)
        } else {
            0
        };
        for register in op.writes.ids().filter(|&register| register != RegId::FLAGS) {
            self.registers[register.index()] = if inherited == 0 { self.fresh() } else { inherited };
        }
        if op.stores
            && let Some(offset) = scene.stack_offset(inst)
        {
            self.slots.push((offset, inherited));
        }
    }
}
