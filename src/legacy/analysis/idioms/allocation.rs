//! Allocation from the thread-local buffer, and the zeroing of what was allocated.
//!
//! The offsets of the buffer's top and end differ in every JDK. What stays is that the top is loaded from the
//! thread, advanced, compared with another field of the thread, and stored back where it came from.

use super::{Idiom, IdiomKind, class_of};
use crate::legacy::analysis::code::Code;
use crate::legacy::isa::{Kind, Op, Operand, Reg, RegSet};
use crate::legacy::model::{
    Flow,
    format::{sized, with_article},
};

/// How many instructions after the bump may initialise the object.
const REACH: usize = 96;
const X86_HEAP_BASE: u8 = 12;

pub(super) fn find(code: Code, idioms: &mut Vec<Idiom>) {
    let first = idioms.len();
    for row in code.rows_where(|it| it.is_store() & (it.bytes == 8)) {
        if let Some(bump) = bump(code, row) {
            describe(code, &bump, idioms);
        }
    }
    for row in code.rows_where(|it| it.kind == Kind::Fill) {
        let fills_zero =
            !code.profile.arch.is_x86() || code.constant(row, Operand::Reg(Reg { id: 0, bytes: 8 })) == Some(0);
        if fills_zero && !idioms[first..].iter().rev().take(64).any(|idiom| idiom.rows.contains(&row)) {
            idioms.push(
                Idiom::new(IdiomKind::Zeroing, row, "Clears a block of memory, as is done for a new array.")
                    .likely_if(true),
            );
        }
    }
}

struct Bump {
    load: usize,
    add: usize,
    test: usize,
    store: usize,
    bytes: Option<i64>,
}

fn bump(code: Code, store: usize) -> Option<Bump> {
    let top = code.ops[store].offset_from(code.thread)?;
    let add = code.origin(store, code.ops[store].a)?;
    let op = &code.ops[add];
    let sources = match (op.kind, op.mem) {
        (Kind::Add, _) => [op.a, op.b],
        (Kind::Address, Some(mem)) => {
            [mem.base, mem.index].map(|id| id.map_or(Operand::None, |id| Operand::Reg(Reg { id, bytes: 8 })))
        }
        _ => return None,
    };
    let (load, _) =
        sources.iter().filter_map(|&source| code.thread_field(add, source)).find(|&(_, offset)| offset == top)?;
    let checks_end = |at: usize| {
        let op = &code.ops[at];
        op.kind == Kind::Compare
            && [op.a, op.b].iter().any(|&side| code.thread_field(at, side).is_some_and(|(_, offset)| offset != top))
    };
    let test = code.before(store).take_while(|&at| at != load).find(|&at| checks_end(at))?;
    let bytes = op
        .constant_add()
        .map(|(_, bytes)| bytes)
        .or_else(|| sources.iter().find_map(|&source| code.constant(add, source)).filter(|_| op.kind == Kind::Add));
    // The collector's queues count down.
    bytes.is_none_or(|bytes| bytes > 0).then_some(Bump { load, add, test, store, bytes })
}

fn describe(code: Code, bump: &Bump, idioms: &mut Vec<Idiom>) {
    let (mut rows, mut zeroing, mut class) = (vec![bump.load, bump.add, bump.test], Vec::new(), None);
    rows.extend(code.after(bump.test).take(4).find(|&at| code.flow(at) == Flow::Branch));
    for (row, offset) in initialisation(code, bump) {
        let op = &code.ops[row];
        if op.kind == Kind::Fill || (offset != Some(0) && stores_zero(code, row)) {
            zeroing.push(row);
        } else if op.kind == Kind::Prefetch || offset == Some(0) || offset == Some(8) {
            class = class.or_else(|| class_of(code, row));
            rows.push(row);
        }
    }
    let name = class.as_deref().unwrap_or("object");
    let what = match bump.bytes {
        Some(bytes) => format!("{} {name}", sized(bytes)),
        None => class.as_ref().map_or("an array".to_owned(), |class| with_article(class)),
    };
    let label = class
        .as_ref()
        .map_or_else(|| "allocation".to_owned(), |class| format!("new {}", class.rsplit('.').next().unwrap_or(class)));
    let explanation = format!("Allocates {what}, by advancing the top of the thread's buffer and writing the header.");
    idioms.push(Idiom {
        class,
        bytes: bump.bytes,
        ..Idiom::new(IdiomKind::Allocation, bump.store, explanation).labelled(label).with(rows)
    });
    if let Some(&anchor) = zeroing.iter().find(|&&row| code.ops[row].kind == Kind::Fill).or(zeroing.first()) {
        let what = if bump.bytes.is_some() {
            "Zeroes the new object, as Java requires."
        } else {
            "Zeroes the new array, as Java requires."
        };
        idioms.push(Idiom::new(IdiomKind::Zeroing, anchor, what).with(zeroing));
    }
}

/// The prefetches and the stores into the new object, each with its offset from the object's start if that is known.
fn initialisation(code: Code, bump: &Bump) -> Vec<(usize, Option<i32>)> {
    // Registers that point at the object, and registers that point into it.
    let mut start = Pointers::default();
    code.ops[bump.load].dst.reg().into_iter().for_each(|id| start.exact.add(id));
    let between: Vec<usize> = code.before(bump.store).take_while(|&at| at != bump.load).collect();
    between.iter().rev().for_each(|&at| start.update(&code.ops[at]));
    let (mut seen, mut found) = (vec![bump.store], Vec::new());
    let mut pending = vec![(bump.store, start)];
    while let Some((row, mut pointers)) = pending.pop().filter(|_| seen.len() < REACH) {
        let op = &code.ops[row];
        let base = op.mem.and_then(|mem| mem.base);
        if op.kind == Kind::Prefetch || (op.kind == Kind::Fill && pointers.any().meets(op.reads)) {
            found.push((row, None));
        } else if op.is_store() && base.is_some_and(|base| pointers.any().has(base)) {
            found.push((row, base.filter(|&base| pointers.exact.has(base)).and_then(|base| op.offset_from(base))));
        }
        pointers.update(op);
        let next_allocation = row != bump.store && op.offset_from(code.thread).is_some();
        if code.flow(row) != Flow::Call && !next_allocation {
            let fresh: Vec<usize> = code.graph.successors(row).filter(|next| !seen.contains(next)).collect();
            seen.extend(&fresh);
            pending.extend(fresh.into_iter().rev().map(|next| (next, pointers)));
        }
    }
    found
}

#[derive(Clone, Copy, Default)]
struct Pointers {
    exact: RegSet,
    inside: RegSet,
}

impl Pointers {
    fn any(self) -> RegSet {
        self.exact.union(self.inside)
    }

    fn update(&mut self, op: &Op) {
        let is_exact = op.kind == Kind::Move && op.a.reg().is_some_and(|id| self.exact.has(id));
        let is_inside =
            matches!(op.kind, Kind::Move | Kind::Add | Kind::Address) && !op.loads && self.any().meets(op.reads);
        (self.exact, self.inside) = (self.exact.minus(op.writes), self.inside.minus(op.writes));
        match op.dst.reg() {
            Some(id) if is_exact => self.exact.add(id),
            Some(id) if is_inside => self.inside.add(id),
            _ => {}
        }
    }
}

/// With compressed references and a heap at a low address, x86 code keeps zero in %r12.
pub(super) fn stores_zero(code: Code, row: usize) -> bool {
    let value = code.ops[row].a;
    let is_heap_base =
        code.profile.arch.is_x86() && value.reg() == Some(X86_HEAP_BASE) && code.writer(row, X86_HEAP_BASE).is_none();
    is_heap_base || code.constant(row, value) == Some(0)
}
