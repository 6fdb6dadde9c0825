//! Questions about nearby instructions, which loops and idioms are recognised with.
//!
//! C2 interleaves unrelated instructions freely, so the answers follow data flow and not position.

use super::graph::Graph;
use super::outline::{self, Outline};
use crate::legacy::isa::{self, FLAGS, Kind, Op, Operand};
use crate::legacy::model::{Flow, Profile, scan};

/// How many instructions a search looks back.
const WINDOW: usize = 48;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub profile: &'a Profile,
    pub ops: &'a [Op],
    pub graph: &'a Graph,
    pub stack: u8,
    pub thread: u8,
}

impl<'a> Code<'a> {
    pub fn prepare(profile: &Profile) -> (Vec<Op>, Graph) {
        let (mut ops, mut outlines) = (Vec::with_capacity(profile.code.len()), Vec::with_capacity(profile.code.len()));
        for (row, instruction) in profile.code.iter().enumerate() {
            let op = ops.push_mut(Op::default());
            op.decode(profile.arch, instruction.flow, profile.mnemonic(row), profile.operands(row));
            outlines.push(Outline::of(instruction, op, isa::stack_register(profile.arch)));
        }
        let graph = Graph::new(profile, outlines);
        (ops, graph)
    }

    pub fn new(profile: &'a Profile, ops: &'a [Op], graph: &'a Graph) -> Self {
        // Zing reaches the thread through a segment, and uses HotSpot's thread register like any other.
        let is_zing = profile
            .regions
            .iter()
            .take(8)
            .any(|region| ["[Falcon]", "[C1]"].iter().any(|tag| region.owner.name.ends_with(tag)));
        let thread = if is_zing { u8::MAX } else { isa::thread_register(profile.arch) };
        Self { profile, ops, graph, stack: isa::stack_register(profile.arch), thread }
    }

    /// See [`outline::rows_where`].
    pub fn rows_where<F: Fn(&Outline) -> bool>(self, test: F) -> impl Iterator<Item = usize> + use<'a, F> {
        outline::rows_where(&self.graph.outlines, test)
    }

    pub fn flow(self, row: usize) -> Flow {
        self.graph.outlines[row].flow
    }

    pub fn says(self, row: usize, text: &str) -> bool {
        self.graph.outlines[row].has_comment && scan::find(self.profile.comment(row), text).is_some()
    }

    /// The instructions run before `row`, nearest first, along one path.
    pub fn before(self, row: usize) -> impl Iterator<Item = usize> + use<'a> {
        let step = move |&row: &usize| self.graph.previous(row).or_else(|| self.graph.jumps_to(row).first().copied());
        std::iter::successors(step(&row), step).take(WINDOW)
    }

    /// The instructions run after `row` when no branch is taken.
    pub fn after(self, row: usize) -> impl Iterator<Item = usize> + use<'a> {
        let step = move |&row: &usize| self.graph.next(row).or_else(|| self.graph.target(row));
        std::iter::successors(step(&row), step).take(WINDOW)
    }

    /// The instruction that last wrote a register.
    pub fn writer(self, row: usize, register: u8) -> Option<usize> {
        self.before(row).find(|&earlier| self.ops[earlier].writes.has(register))
    }

    /// The instruction that produced an operand's value, looking through copies. For memory that is `row` itself.
    pub fn origin(self, row: usize, operand: Operand) -> Option<usize> {
        if operand == Operand::Mem {
            return Some(row);
        }
        self.register_origin(row, operand.reg()?)
    }

    pub fn register_origin(self, row: usize, mut register: u8) -> Option<usize> {
        self.before(row).find(|&earlier| {
            let op = &self.ops[earlier];
            let copied = op.a.reg().filter(|_| op.kind == Kind::Move && op.dst.reg() == Some(register));
            register = copied.unwrap_or(register);
            copied.is_none() && op.writes.has(register)
        })
    }

    pub fn constant(self, row: usize, operand: Operand) -> Option<i64> {
        operand.imm().or_else(|| {
            self.origin(row, operand).map(|at| &self.ops[at]).filter(|op| op.kind == Kind::Move && !op.loads)?.a.imm()
        })
    }

    /// The instruction that loaded an operand's value from memory.
    pub fn load_of(self, row: usize, operand: Operand) -> Option<usize> {
        self.origin(row, operand).filter(|&at| at == row || self.ops[at].is_load())
    }

    /// The load of an operand from a field of the current thread, and the field's offset.
    pub fn thread_field(self, row: usize, operand: Operand) -> Option<(usize, i32)> {
        let load = self.load_of(row, operand)?;
        Some((load, self.ops[load].offset_from(self.thread)?))
    }

    /// The instruction whose outcome a branch tests. Some branches compare by themselves.
    pub fn test_of(self, branch: usize) -> Option<usize> {
        if self.ops[branch].reads.has(FLAGS) { self.writer(branch, FLAGS) } else { Some(branch) }
    }

    /// The register that `test` compares with zero.
    pub fn zero_tested(self, test: usize) -> Option<Operand> {
        let op = &self.ops[test];
        let is_zero_test = match op.kind {
            Kind::Test => op.a == op.b,
            Kind::Compare => op.b == Operand::Imm(0),
            Kind::Control => op.cond.is_equality() && op.b == Operand::None,
            _ => false,
        };
        is_zero_test.then_some(op.a)
    }

    /// The rows that poll for a safepoint. A comment says so, or they read the polling page and drop the value.
    pub fn polls(self) -> Vec<usize> {
        let may_read = |it: &Outline| it.loads & ((it.kind == Kind::Test) | !it.writes_register);
        let possible = self.rows_where(|it| it.has_comment | may_read(it));
        let is_poll = |&row: &usize| {
            (self.says(row, "{poll") && self.ops[row].kind != Kind::Other)
                || self.says(row, "_please_self_suspend")
                || (may_read(&self.graph.outlines[row]) && self.reads_polling_page(row))
        };
        possible.filter(is_poll).collect()
    }

    fn reads_polling_page(self, row: usize) -> bool {
        let op = &self.ops[row];
        let discards = (op.kind == Kind::Test && op.b.reg() == Some(0) && op.bytes == 4)
            || (op.is_load() && op.dst == Operand::Imm(0));
        let base = op.mem.filter(|mem| discards && mem.index.is_none() && mem.offset == 0).and_then(|mem| mem.base);
        base.and_then(|base| self.register_origin(row, base))
            .is_some_and(|at| self.ops[at].offset_from(self.thread).is_some())
    }

    /// A call of Java code, which is a safepoint as a poll is.
    pub fn is_java_call(self, row: usize) -> bool {
        self.flow(row) == Flow::Call && (self.says(row, "virtual_call") || self.says(row, "static_call"))
    }

    pub fn is_stack_access(self, row: usize) -> bool {
        let outline = &self.graph.outlines[row];
        outline.reads_stack_pointer
            && (outline.loads || outline.stores)
            && self.ops[row].mem.is_some_and(|mem| mem.base == Some(self.stack))
    }

    /// A path of at most `length` instructions after `from` that ends at a wanted one.
    pub fn path(self, from: usize, length: usize, wanted: &impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        self.graph.successors(from).filter(|_| length > 0).find_map(|next| {
            let mut rest = if wanted(next) { Vec::new() } else { self.path(next, length - 1, wanted)? };
            rest.insert(0, next);
            Some(rest)
        })
    }
}
