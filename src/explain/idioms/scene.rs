//! What the rules know of a compilation and of the JVM that made it.

use crate::flow::Body;
use crate::isa::{Kind, Operand, RegId, Special};
use crate::link::Profile;
use crate::model::{Annotation, Bytecode, CompilationId, Flow, InstId, Owner, Routine, Setup};

/// What the rules need to know beyond the code.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub profile: &'a Profile,
    pub compilation: CompilationId,
    pub setup: Option<&'a Setup>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Collector {
    G1,
    Shenandoah,
    Z,
    Other,
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub body: Body<'a>,
    pub profile: &'a Profile,
    pub owner: &'a Owner,
    /// `None` when the log does not list the JVM's options.
    pub collector: Option<Collector>,
    /// 8, 17, 25.
    pub jdk: Option<u32>,
    /// `None` when the log does not tell.
    pub has_compact_headers: Option<bool>,
}

impl<'a> std::ops::Deref for Scene<'a> {
    type Target = Body<'a>;

    fn deref(&self) -> &Body<'a> {
        &self.body
    }
}

impl<'a> Scene<'a> {
    pub fn new(body: Body<'a>, surroundings: Surroundings<'a>) -> Self {
        let Surroundings { profile, compilation, setup } = surroundings;
        let jdk = setup.and_then(feature_release);
        Self {
            body,
            profile,
            owner: &profile.compilations[compilation].owner,
            collector: setup.and_then(collector),
            jdk,
            has_compact_headers: setup.and_then(|setup| has_compact_headers(setup, jdk)),
        }
    }

    pub fn is_zing(self) -> bool {
        self.abi.thread.is_some_and(RegId::is_segment)
    }

    /// Also with an index, unlike [`Body::thread_offset`].
    pub fn is_thread_access(self, inst: InstId) -> bool {
        let op = &self.ops[inst];
        op.accesses_memory() && op.mem.is_some_and(|mem| mem.base.is_some() && mem.base == self.abi.thread)
    }

    pub fn is_heap_access(self, inst: InstId) -> bool {
        let op = &self.ops[inst];
        let is_located = op.mem.is_some_and(|mem| !mem.is_near_code);
        op.accesses_memory() && is_located && !self.is_stack_access(inst) && !self.is_thread_access(inst)
    }

    /// The offset of a load of `bytes` from the heap or from a class.
    pub fn loaded_offset(self, inst: InstId, bytes: u8) -> Option<i32> {
        let op = &self.ops[inst];
        if op.loads && op.bytes == bytes && self.is_heap_access(inst) { Some(op.mem?.offset) } else { None }
    }

    /// With compressed references and a heap at a low address, code keeps zero in the heap base.
    pub fn is_zero(self, inst: InstId, value: Operand) -> bool {
        let is_heap_base = |base| value.reg() == Some(base) && self.writer(inst, base).is_none();
        self.abi.heap_base.is_some_and(is_heap_base) || self.constant(inst, value) == Some(0)
    }

    /// The instruction that starts building the constant in an operand. On AArch64 only that step has the comment.
    pub fn constant_start(self, inst: InstId, operand: Operand) -> Option<InstId> {
        /// A 64-bit constant has four parts.
        const MOST_STEPS: usize = 4;
        let mut step = self.origin(inst, Operand::whole(operand.reg()?))?;
        for _ in 1..MOST_STEPS {
            if self.ops[step].special == Some(Special::ConstantPart) {
                step = self.origin(step, self.ops[step].dst)?;
            }
        }
        let op = &self.ops[step];
        if op.kind == Kind::Move && op.a.imm().is_some() { Some(step) } else { None }
    }

    /// The class that an instruction has as a constant, in itself or in a register.
    pub fn class_of(self, inst: InstId) -> Option<&'a str> {
        let instructions = &self.body.code.instructions;
        let in_register = |operand| instructions[self.constant_start(inst, operand)?].class();
        let op = &self.ops[inst];
        instructions[inst].class().or_else(|| in_register(op.b)).or_else(|| in_register(op.a))
    }

    /// The routine that a call or jump goes to. The name of a far one stands where its address is loaded.
    pub fn routine_of(self, inst: InstId) -> Option<&'a Routine> {
        if !matches!(self.flow(inst), Flow::Call | Flow::Trap | Flow::Jump | Flow::Branch) {
            return None;
        }
        let instructions = &self.body.code.instructions;
        instructions[inst].routine().or_else(|| instructions[self.constant_start(inst, self.ops[inst].a)?].routine())
    }

    pub fn is_runtime_call(self, inst: InstId) -> bool {
        self.annotations(inst).iter().any(|annotation| matches!(annotation, Annotation::RuntimeCall(_)))
    }

    /// The bytecode that an instruction is attributed to.
    pub fn bytecode(self, inst: InstId) -> Bytecode {
        self.body.code.bytecode(self.code.instructions[inst].run_scope)
    }

    /// The branch that acts on a test. C2 can put a few moves between the two.
    pub fn branch_on(self, test: InstId) -> Option<InstId> {
        const MOST_BETWEEN: usize = 8;
        let branch = self.after(test).take(MOST_BETWEEN).find(|&inst| self.flow(inst) == Flow::Branch)?;
        if self.test_of(branch) == Some(test) { Some(branch) } else { None }
    }

    /// `start`, and what runs after it when no branch is taken.
    pub fn run_from(self, start: InstId) -> impl Iterator<Item = InstId> + use<'a> {
        std::iter::once(start).chain(self.body.after(start))
    }

    /// The instruction below this one in memory, whether or not control passes there.
    pub fn below(self, inst: InstId) -> Option<InstId> {
        if self.code.instructions[inst].adjoins_next && inst < self.ops.last_idx() { Some(inst + 1) } else { None }
    }

    pub fn above(self, inst: InstId) -> Option<InstId> {
        let above = InstId::new(inst.index().checked_sub(1)?);
        self.below(above).and(Some(above))
    }

    /// The instructions above this one in memory, nearest first, up to a gap in the listing.
    pub fn upwards(self, inst: InstId) -> impl Iterator<Item = InstId> + use<'a> {
        std::iter::successors(self.above(inst), move |&inst| self.above(inst))
    }
}

/// From `first` to `last`, by address.
pub fn span(first: InstId, last: InstId) -> impl DoubleEndedIterator<Item = InstId> + Clone {
    (first.index()..last.index() + 1).map(InstId::new)
}

/// `JDK 1.8.0_472` is 8, and `JDK 21.0.10` is 21.
fn feature_release(setup: &Setup) -> Option<u32> {
    let version = setup.jdk()?.strip_prefix("JDK ")?;
    version.strip_prefix("1.").unwrap_or(version).split('.').next()?.parse().ok()
}

fn collector(setup: &Setup) -> Option<Collector> {
    setup.vm_options.as_ref()?;
    let chosen = setup.options().filter_map(|option| option.strip_prefix("-XX:+Use")?.strip_suffix("GC")).last();
    Some(match chosen {
        // Without an option it is G1 or, on a small machine or an old JDK, one that only marks cards.
        Some("G1") | None => Collector::G1,
        Some("Shenandoah") => Collector::Shenandoah,
        Some("Z") => Collector::Z,
        Some(_) => Collector::Other,
    })
}

fn has_compact_headers(setup: &Setup, jdk: Option<u32>) -> Option<bool> {
    /// The last release known to leave them off by default.
    const LAST_WITHOUT: u32 = 26;
    match setup.options().filter_map(|option| option.strip_suffix("UseCompactObjectHeaders")).last() {
        Some(switch) => Some(switch == "-XX:+"),
        None if jdk? <= LAST_WITHOUT => Some(false),
        None => None,
    }
}
