//! What the JIT compiler decided, as its log tells it.

use super::SiteId;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// Of the compilation that it was made in. Deoptimisations and failures can be of the method's earlier ones.
    pub compile_id: u32,
    /// The bytecode that it is about, and the calls that this was inlined at. Innermost first, and never empty.
    pub frames: Vec<DecisionFrame>,
    /// The same frames in the listing. `None` when no instruction's scope has them.
    pub site: Option<SiteId>,
    /// Among the compilation's decisions, the [`DecisionKind::Inlined`] that brought in the innermost method. It comes
    /// before this one. `None` in the compiled method itself.
    pub parent: Option<usize>,
    pub kind: DecisionKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DecisionFrame {
    /// `demo.Sum::ints`
    pub method: Arc<str>,
    /// Negative for a decision about a whole compilation.
    pub bci: i32,
    /// The compiler's log has no lines, so this is known only where the listing has the bytecode.
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DecisionKind {
    Inlined(Call),
    NotInlined(Call),
    /// The call was replaced by the compiler's own code.
    Intrinsic {
        callee: Arc<str>,
        id: Option<String>,
    },
    /// The classes that a virtual call has met. HotSpot keeps the first two, so `calls` can be more than their sum.
    Receivers {
        callee: Arc<str>,
        calls: u64,
        receivers: Vec<Receiver>,
    },
    /// How often the bytecode jumped while it was profiled. The machine code may jump in the opposite case.
    Branch {
        taken: u64,
        not_taken: u64,
    },
    EliminatedAllocation {
        class: String,
    },
    EliminatedBoxing {
        class: String,
    },
    EliminatedLock,
    /// A trap that was taken. `reason` and `action` are HotSpot's words.
    Deoptimisation {
        reason: String,
        action: String,
        times: u32,
    },
    /// The compiler gave up, or began again without an optimisation.
    Failure {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Arc<str>,
    /// The size of its bytecode.
    pub bytes: Option<u32>,
    /// How often the call ran while it was profiled. Only C2 tells.
    pub count: Option<u64>,
    /// HotSpot's own words, such as `hot method too big`. Empty when it gave none.
    pub reason: String,
    pub why: InlineReason,
    /// The limit that `bytes` is over.
    pub limit: Option<Limit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Receiver {
    pub class: String,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The `-XX:` option that sets it.
    pub option: &'static str,
    pub bytes: u32,
}

/// HotSpot's reasons, by what can be done about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineReason {
    Hot,
    Small,
    /// By an annotation or a `CompileCommand`.
    Forced,
    Forbidden,
    /// Over `FreqInlineSize`.
    HotTooBig,
    /// Over `MaxInlineSize`, at a call that is not hot.
    ColdTooBig,
    /// Over one of C1's limits, which C2 does not share.
    TooBigForC1,
    /// Its machine code is over `InlineSmallCode`.
    AlreadyCompiledBig,
    /// The compilation has used up its budget of nodes or bytes.
    CallerTooBig,
    TooDeep,
    Recursive,
    /// The call has several targets, or the compiler cannot prove that it has one.
    Virtual,
    /// A `MethodHandle` or `VarHandle` that is no constant.
    HandleNotConstant,
    /// The call or its target has run too rarely.
    Cold,
    Native,
    /// A class that it needs is not loaded or initialised yet.
    NotLoaded,
    /// A method of an exception, which is taken to be a slow path.
    Exception,
    Other,
}

impl Call {
    /// HotSpot compiles no method with more bytecode, unless it has `-XX:-DontCompileHugeMethods`.
    pub const HUGE: u32 = 8000;

    pub fn is_huge(&self) -> bool {
        self.bytes > Some(Self::HUGE)
    }
}

impl DecisionKind {
    pub fn callee(&self) -> Option<&str> {
        match self {
            Self::Inlined(call) | Self::NotInlined(call) => Some(&call.callee),
            Self::Intrinsic { callee, .. } | Self::Receivers { callee, .. } => Some(callee),
            _ => None,
        }
    }
}
