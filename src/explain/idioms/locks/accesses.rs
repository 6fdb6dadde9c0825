//! The three things that a lock touches: the object's mark, the lock record in the frame, and an inflated monitor.

use crate::explain::idioms::scene::Scene;
use crate::isa::{Kind, Operand};
use crate::model::InstId;

const UNLOCKED_BIT: i64 = 0b01;
const MONITOR_BIT: i64 = 0b10;

/// A word at offset 0 of something that is not the address of a field.
pub fn is_mark_access(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    let Some(mem) = op.mem else { return false };
    // Graal decodes a compressed reference within the address.
    let object = match (mem.base, mem.index) {
        (Some(base), None) => base,
        (base, Some(index)) if base.is_none() || base == scene.abi.heap_base => index,
        _ => return false,
    };
    let is_field_address = |origin: InstId| {
        scene.ops[origin]
            .constant_add()
            .is_some_and(|(source, offset)| offset != 0 && !scene.is_stack_pointer(source.reg()))
    };
    scene.is_heap_access(inst)
        && op.bytes == 8
        && mem.offset == 0
        && !scene.register_origin(inst, object).is_some_and(is_field_address)
}

/// The pointer to a monitor keeps the mark's tag, so the offsets of its words are 2 short of a multiple of 8. No field
/// of 8 bytes has such an offset.
pub fn is_monitor_access(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    let is_tagged = op.mem.is_some_and(|mem| mem.index.is_none() && (i64::from(mem.offset) + MONITOR_BIT) % 8 == 0);
    scene.is_heap_access(inst) && op.bytes == 8 && is_tagged
}

pub fn is_stack_address(scene: Scene, mut reader: InstId, mut operand: Operand) -> bool {
    /// The address, and copies of it.
    const MOST_STEPS: usize = 3;
    for _ in 0..MOST_STEPS {
        let Some(writer) = operand.reg().and_then(|register| scene.writer(reader, register)) else { return false };
        let op = &scene.ops[writer];
        operand = op.constant_add().map_or(op.a, |(source, _)| source);
        if scene.is_stack_pointer(operand.reg()) {
            return true;
        } else if op.kind != Kind::Move {
            return false;
        }
        reader = writer;
    }
    false
}

pub fn is_record_access(scene: Scene, inst: InstId) -> bool {
    let base = scene.ops[inst].mem.and_then(|mem| mem.base);
    scene.is_heap_access(inst) && base.is_some_and(|base| is_stack_address(scene, inst, Operand::whole(base)))
}

pub fn tests_mark(scene: Scene, inst: InstId) -> bool {
    let op = &scene.ops[inst];
    let picks_lock_bit = match (op.kind, op.b.imm()) {
        (Kind::Test, Some(mask)) => mask == MONITOR_BIT,
        (Kind::Or, Some(mask)) => mask == UNLOCKED_BIT,
        (Kind::Control, Some(bit)) => bit == i64::from(MONITOR_BIT.ilog2()),
        _ => false,
    };
    picks_lock_bit && scene.load_of(inst, op.a).is_some_and(|load| is_mark_access(scene, load))
}
