//! Questions about nearby instructions, which loops and idioms are recognised with.
//!
//! C2 interleaves unrelated instructions freely, so the answers follow data flow and not position. They follow one
//! path, which is enough for an idiom: the compiler emits it as a whole. [`Values`](super::Values) has all paths.

use super::Body;
use crate::isa::{Kind, Operand, RegId};
use crate::model::{Annotation, Flow, InstId};

/// How many instructions a search covers. The parts of an idiom are seldom more than twenty apart.
const WINDOW: usize = 48;

impl<'a> Body<'a> {
    pub fn flow(self, inst: InstId) -> Flow {
        self.graph.flow(inst)
    }

    pub fn annotations(self, inst: InstId) -> &'a [Annotation] {
        &self.code.instructions[inst].annotations
    }

    pub fn has(self, inst: InstId, annotation: &Annotation) -> bool {
        self.code.instructions[inst].has(annotation)
    }

    pub fn is_poll(self, inst: InstId) -> bool {
        self.polls.binary_search(&inst).is_ok()
    }

    /// A call of Java code, which is a safepoint as a poll is.
    pub fn is_java_call(self, inst: InstId) -> bool {
        self.flow(inst) == Flow::Call
            && self.annotations(inst).iter().any(|annotation| matches!(annotation, Annotation::Call(_)))
    }

    /// The instructions run before `inst`, nearest first, along one path.
    pub fn before(self, inst: InstId) -> impl Iterator<Item = InstId> + use<'a> {
        let step = move |&inst: &InstId| self.graph.predecessors(inst).next();
        std::iter::successors(step(&inst), step).take(WINDOW)
    }

    /// The instructions run after `inst` when no branch is taken.
    pub fn after(self, inst: InstId) -> impl Iterator<Item = InstId> + use<'a> {
        let step = move |&inst: &InstId| self.graph.successors(inst).next();
        std::iter::successors(step(&inst), step).take(WINDOW)
    }

    /// The instruction that last wrote a register.
    pub fn writer(self, inst: InstId, register: RegId) -> Option<InstId> {
        self.before(inst).find(|&earlier| self.ops[earlier].writes.has(register))
    }

    /// The instruction that produced an operand's value, looking through copies. For memory that is `inst` itself.
    pub fn origin(self, inst: InstId, operand: Operand) -> Option<InstId> {
        if operand == Operand::Mem {
            return Some(inst);
        }
        self.register_origin(inst, operand.reg()?)
    }

    pub fn register_origin(self, inst: InstId, mut register: RegId) -> Option<InstId> {
        for earlier in self.before(inst) {
            let op = &self.ops[earlier];
            match op.a.reg() {
                Some(source) if op.kind == Kind::Move && op.dst.reg() == Some(register) => register = source,
                _ if op.writes.has(register) => return Some(earlier),
                _ => {}
            }
        }
        None
    }

    pub fn constant(self, inst: InstId, operand: Operand) -> Option<i64> {
        if let Some(value) = operand.imm() {
            return Some(value);
        }
        let op = &self.ops[self.origin(inst, operand)?];
        if op.kind == Kind::Move && !op.loads { op.a.imm() } else { None }
    }

    /// The instruction that loaded an operand's value from memory.
    pub fn load_of(self, inst: InstId, operand: Operand) -> Option<InstId> {
        let origin = self.origin(inst, operand)?;
        if origin == inst || self.ops[origin].is_load() { Some(origin) } else { None }
    }

    /// The offset of an access to a field of the current thread.
    pub fn thread_offset(self, inst: InstId) -> Option<i32> {
        self.ops[inst].offset_from(self.abi.thread?)
    }

    /// The offset of an access to a slot of the frame.
    pub fn stack_offset(self, inst: InstId) -> Option<i32> {
        self.ops[inst].offset_from(self.abi.stack?)
    }

    pub fn is_stack_pointer(self, register: Option<RegId>) -> bool {
        register.is_some() && register == self.abi.stack
    }

    /// Also with an index, unlike [`Self::stack_offset`].
    pub fn is_stack_access(self, inst: InstId) -> bool {
        let op = &self.ops[inst];
        (op.loads || op.stores) && op.mem.is_some_and(|mem| self.is_stack_pointer(mem.base))
    }

    /// The load of an operand from a field of the current thread, and the field's offset.
    pub fn thread_field(self, inst: InstId, operand: Operand) -> Option<(InstId, i32)> {
        let load = self.load_of(inst, operand)?;
        Some((load, self.thread_offset(load)?))
    }

    /// The instruction whose outcome a branch tests. Some branches compare by themselves.
    pub fn test_of(self, branch: InstId) -> Option<InstId> {
        if self.ops[branch].reads.has(RegId::FLAGS) { self.writer(branch, RegId::FLAGS) } else { Some(branch) }
    }

    /// The operand that `test` compares with zero.
    pub fn zero_tested(self, test: InstId) -> Option<Operand> {
        let op = &self.ops[test];
        let is_zero_test = match op.kind {
            Kind::Test => op.a == op.b,
            Kind::Compare => op.b == Operand::Imm(0),
            Kind::Control => op.cond.is_equality() && op.b == Operand::None,
            _ => false,
        };
        if is_zero_test { Some(op.a) } else { None }
    }

    /// A path of at most `length` instructions after `from` that ends at a wanted one. Keep `length` small: every
    /// branch on the way doubles the search.
    pub fn path(self, from: InstId, length: usize, is_wanted: &impl Fn(InstId) -> bool) -> Option<Vec<InstId>> {
        if length == 0 {
            return None;
        }
        self.graph.successors(from).find_map(|next| {
            let mut path = if is_wanted(next) { Vec::new() } else { self.path(next, length - 1, is_wanted)? };
            path.insert(0, next);
            Some(path)
        })
    }
}
