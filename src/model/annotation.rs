//! What the JVM's comments say about an instruction.

use super::Instruction;

/// One comment of the disassembler, other than a scope. An instruction can have several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Annotation {
    /// `{poll}` or `{poll_return}`.
    Poll,
    /// A call of Java code.
    Call(CallKind),
    /// A call of the JVM or of one of its stubs, or a jump there. JDK 8 does not name the routine.
    RuntimeCall(Option<Routine>),
    /// `{metadata('demo/Point')}`, as Java spells it: `demo.Point`, `int[]`.
    Class(Box<str>),
    /// `{oop(a 'demo/Point'{0x…})}`: a constant object, with its class as Java spells it.
    Object(Box<str>),
    /// `{metadata(method data for …)}`: the counters that C1's profiling code updates.
    MethodData,
    /// A fault here continues at the handler, as a null reference or a division by zero.
    ImplicitException { handler: Option<u64> },
    /// `{barrier format=N}`: ZGC patches a constant of this instruction or of the one before it.
    Barrier,
    /// `{post_call_nop}`, which JDK 19 to 21 print as `{other}`.
    PostCallNop,
    /// `{entry_guard}`: the word that the method's entry barrier compares.
    EntryGuard,
    /// `{section_word}`: an address in the method's constant section.
    ConstantSection,
    /// Zing's `gc_phase_trap_mask`, which its read barrier tests references with.
    BarrierMask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CallKind {
    Static,
    /// `{optimized virtual_call}`: the compiler knows the one target.
    OptimisedVirtual,
    /// Through an inline cache, or a dispatch stub.
    Virtual,
}

/// Code of the JVM that compiled code calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routine {
    pub role: Role,
    /// As printed.
    pub name: Box<str>,
}

/// What a routine is for. Its name differs between versions and compilers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    UncommonTrap,
    /// Graal's and Zing's traps, and the handler at the end of every method.
    Deoptimise,
    InlineCacheMiss,
    Safepoint,
    EntryBarrier,
    NewInstance,
    NewArray,
    Zeroing,
    Copy,
    MonitorEnter,
    MonitorExit,
    GcBarrier,
    SupertypeScan,
    /// C1's and Zing's stubs that throw for a failed check.
    ThrowRangeCheck,
    ThrowNullPointer,
    /// Throws another exception, or throws one again.
    Throw,
    /// Creates an exception, looks for its handler, or unwinds the frame.
    Exception,
    /// Zing's stub that links a Java call when it first runs.
    ResolveCall,
    Other,
}

impl Role {
    /// Whether a call of it is a [`Flow::Trap`](super::Flow::Trap).
    pub fn deoptimises(self) -> bool {
        matches!(self, Self::UncommonTrap | Self::Deoptimise)
    }

    /// Whether it throws, and so does not return.
    pub fn throws(self) -> bool {
        matches!(self, Self::ThrowRangeCheck | Self::ThrowNullPointer | Self::Throw)
    }
}

impl Instruction {
    /// The named routine of the JVM that it calls or jumps to.
    pub fn routine(&self) -> Option<&Routine> {
        self.annotations.iter().find_map(|annotation| match annotation {
            Annotation::RuntimeCall(routine) => routine.as_ref(),
            _ => None,
        })
    }

    pub fn role(&self) -> Option<Role> {
        self.routine().map(|routine| routine.role)
    }

    /// The class that it has as a constant.
    pub fn class(&self) -> Option<&str> {
        self.annotations.iter().find_map(|annotation| match annotation {
            Annotation::Class(name) => Some(&**name),
            _ => None,
        })
    }
}
