//! Values that the register allocator keeps on the stack or in a vector register.

use super::{Idiom, IdiomKind};
use crate::legacy::analysis::code::Code;
use crate::legacy::isa::{Kind, Op, RegSet};
use crate::legacy::model::{Flow, Listing, Tier};
use std::cell::LazyCell;

const STACK: &str =
    "Stack traffic: a value is kept in the frame, because registers ran out or a call would destroy it.";
const VECTOR: &str = "A general value is parked in a vector register, because the general registers ran out.";

pub(super) fn find(code: Code, taken: &[bool], idioms: &mut Vec<Idiom>) {
    let profile = code.profile;
    let mut may_spill = vec![false; code.ops.len()];
    code.rows_where(|it| (it.kind == Kind::Move) & (it.reads_stack_pointer | it.uses_vector))
        .for_each(|row| may_spill[row] = true);
    let mut done = taken.to_vec();
    for (index, listing) in profile.listings.iter().enumerate() {
        let moves: Vec<usize> = listing.rows.iter().copied().filter(|&row| may_spill[row]).collect();
        // The interpreter and the stubs use the stack by design.
        if moves.is_empty() || matches!(profile.owner(index).tier(), Tier::Interpreter | Tier::Stub) {
            continue;
        }
        let computing = LazyCell::new(|| computing_registers(code, listing));
        let parking_moves = moves.iter().map(|&row| &code.ops[row]).filter(|op| parking(op).is_some());
        let (parked, fetched) = parking_moves.fold(Default::default(), |(parked, fetched): (RegSet, RegSet), op| {
            (parked.union(op.writes), fetched.union(op.reads))
        });
        for row in moves {
            let op = &code.ops[row];
            let idiom = match parking(op) {
                _ if std::mem::replace(&mut done[row], true) => continue,
                Some(vector) if !computing.has(vector) => {
                    // One direction alone may be `doubleToRawLongBits`, with the arithmetic outside the listing.
                    Idiom::new(IdiomKind::Spill, row, VECTOR).likely_if(!parked.has(vector) || !fetched.has(vector))
                }
                None if op.offset_from(code.stack).is_some_and(|offset| offset >= 0)
                    && op.a.imm().is_none()
                    && !is_frame_work(code, row) =>
                {
                    Idiom::new(IdiomKind::Spill, row, STACK)
                }
                _ => continue,
            };
            idioms.push(idiom.labelled(if op.stores || (op.dst.is_vector() && !op.loads) {
                "spill"
            } else {
                "reload"
            }));
        }
    }
}

/// The vector register of a move between a general register and a vector register.
fn parking(op: &Op) -> Option<u8> {
    let (from, to) = (op.a.reg()?, op.dst.reg()?);
    (op.a.is_vector() != op.dst.is_vector() && from.max(to) < 64).then_some(from.max(to))
}

/// The registers that hold real floating-point or vector values somewhere in the listing.
fn computing_registers(code: Code, listing: &Listing) -> RegSet {
    let computes = |row: usize| {
        let op = &code.ops[row];
        code.flow(row) == Flow::Next && (op.kind != Kind::Move || (op.mem.is_some() && !code.is_stack_access(row)))
    };
    let rows = listing.rows.iter().filter(|&&row| computes(row));
    rows.fold(RegSet::default(), |set, &row| set.union(code.ops[row].reads).union(code.ops[row].writes))
}

/// Saving and restoring the frame pointer, and handing the state to a trap.
fn is_frame_work(code: Code, row: usize) -> bool {
    let op = &code.ops[row];
    let frame_pointer = if code.profile.arch.is_x86() { 5 } else { 29 };
    let moves_stack = |at: usize| code.ops[at].dst.reg() == Some(code.stack);
    let is_link = op.reads.union(op.writes).has(frame_pointer)
        && code.before(row).take(4).chain(code.after(row).take(2)).any(moves_stack);
    is_link || code.after(row).map(|at| code.flow(at)).find(|&flow| flow != Flow::Next) == Some(Flow::Trap)
}
