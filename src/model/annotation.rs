//! What HotSpot's comments say about an instruction.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Annotation {
    /// `{poll}` or `{poll_return}`, or Zing's test of `_please_self_suspend`.
    Poll,
    /// A call of Java code.
    Call(CallKind),
    /// `{runtime_call}`, with the callee's name from JDK 9 on.
    RuntimeCall(Option<String>),
    /// A call that deoptimises the frame: `{runtime_call UncommonTrapBlob}` and its like.
    Deoptimise,
    /// A call of one of C1's stubs that throw, such as `throw_range_check_failed`. It does not return.
    Throw,
    /// `{metadata('demo/Point')}`, as `demo.Point`.
    Class(String),
    /// The access doubles as a null check.
    ImplicitException,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Static,
    /// A virtual method with only one possible target.
    OptimisedVirtual,
    /// Through an inline cache or a dispatch stub.
    Virtual,
}
