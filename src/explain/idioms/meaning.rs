//! What an idiom is, with its numbers.

use super::TrapReason;
use crate::model::{CallKind, CompilationId, Routine};

/// The released kinds of JSON. From the least specific to the most: where two idioms share an instruction, the later
/// kind labels it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum IdiomKind {
    Padding,
    Spill,
    Frame,
    NullCheck,
    Harness,
    TypeCheck,
    RangeCheck,
    Call,
    Allocation,
    GcBarrier,
    Zeroing,
    Exception,
    UncommonTrap,
    InlineCache,
    EntryBarrier,
    StackBang,
    SafepointPoll,
    Division,
    Atomic,
    Fence,
    Lock,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Padding,
    PostCallNop,
    Spill {
        place: SpillPlace,
        is_reload: bool,
    },
    /// Builds the method's frame, or removes it and returns.
    Frame(Side),
    NullCheck,
    /// A property of an access that would be there anyway.
    ImplicitNullCheck,
    /// JMH's loop: the counter, the test of `isDone`, and the moves of its own values.
    Harness,
    /// A call of JMH's `Blackhole`.
    Blackhole,
    /// A comparison with one class, or a look-up in the hashed supertypes. The listing need not name the class.
    TypeCheck {
        class: Option<String>,
    },
    /// The linear search of a class's secondary supertypes. `writes_cache` says that the store of a hit is listed.
    SupertypeScan {
        class: Option<String>,
        writes_cache: bool,
    },
    RangeCheck,
    Call(Call),
    Allocation(Allocation),
    Barrier(Barrier),
    Zeroing(Zeroed),
    Exception(Exception),
    Trap(Option<TrapReason>),
    /// The method's one handler for frames that were deoptimised from outside. It is no trap.
    DeoptimisationHandler,
    InlineCache,
    EntryBarrier,
    StackBang,
    Poll,
    Division,
    Atomic,
    Fence(Fence),
    Lock {
        side: Side,
        is_biased: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Enter,
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpillPlace {
    Stack,
    VectorRegister,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub target: Target,
    /// Of a direct call, or the constant in the register of an indirect one.
    pub address: Option<u64>,
    pub callee: Callee,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// `method` is the bare name that the bytecode gives. Zing does not tell the kind.
    Java {
        kind: Option<CallKind>,
        method: Option<String>,
    },
    Runtime(Routine),
    Unnamed,
}

/// The listed code that a call goes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    /// Its address leads there.
    Exact(CompilationId),
    /// Java calls are printed before they are linked. These have the bare name of the method, which proves nothing:
    /// one compilation for each method, hottest first.
    Candidates(Vec<CompilationId>),
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Allocation {
    /// Never empty. Graal allocates several objects with one bump.
    pub objects: Vec<NewObject>,
    /// Of all the objects, when it is constant.
    pub bytes: Option<i64>,
    /// Only a call of the JVM is listed, and no bump of the thread's buffer.
    pub is_call: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewObject {
    pub class: Option<String>,
    pub bytes: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    CardMark,
    G1Pre,
    G1Post,
    Shenandoah,
    ZLoad,
    ZStore,
    /// Zing's loaded-value barrier.
    ZingRead,
    /// A call of a collector's slow path, apart from the test that leads to it.
    SlowPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zeroed {
    Object,
    Array,
    /// No allocation is listed before it.
    Block,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Exception {
    /// C2 throws one shared instance, without a stack trace, where a check has often failed.
    Preallocated { class: String },
    /// A call or jump that throws, looks for a handler, or unwinds the frame.
    Throw(Routine),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    Full,
    /// In the slow path of G1's post-barrier. Its cost is the collector's.
    G1,
    /// AArch64's `dmb ishst` or `dmb ishld`.
    Partial,
    VolatileLoad,
    VolatileStore,
}

impl Meaning {
    pub fn kind(&self) -> IdiomKind {
        match self {
            Self::Padding | Self::PostCallNop => IdiomKind::Padding,
            Self::Spill { .. } => IdiomKind::Spill,
            Self::Frame(_) => IdiomKind::Frame,
            Self::NullCheck | Self::ImplicitNullCheck => IdiomKind::NullCheck,
            Self::Harness => IdiomKind::Harness,
            Self::TypeCheck { .. } | Self::SupertypeScan { .. } => IdiomKind::TypeCheck,
            Self::RangeCheck => IdiomKind::RangeCheck,
            Self::Call(_) | Self::Blackhole | Self::DeoptimisationHandler => IdiomKind::Call,
            Self::Allocation(_) => IdiomKind::Allocation,
            Self::Barrier(_) => IdiomKind::GcBarrier,
            Self::Zeroing(_) => IdiomKind::Zeroing,
            Self::Exception(_) => IdiomKind::Exception,
            Self::Trap(_) => IdiomKind::UncommonTrap,
            Self::InlineCache => IdiomKind::InlineCache,
            Self::EntryBarrier => IdiomKind::EntryBarrier,
            Self::StackBang => IdiomKind::StackBang,
            Self::Poll => IdiomKind::SafepointPoll,
            Self::Division => IdiomKind::Division,
            Self::Atomic => IdiomKind::Atomic,
            Self::Fence(_) => IdiomKind::Fence,
            Self::Lock { .. } => IdiomKind::Lock,
        }
    }
}
