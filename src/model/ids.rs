//! Typed indices. Each indexes an [`IndexVec`] of its own kind, so that they cannot be mixed up.

pub use index_vec::{IndexVec, index_vec};

use index_vec::define_index_type;

define_index_type! {
    /// An instruction of one compilation. Ids ascend with addresses.
    pub struct InstId = u32;
}

define_index_type! {
    /// A basic block of one compilation.
    pub struct BlockId = u32;
}

define_index_type! {
    /// A loop of one compilation.
    pub struct LoopId = u32;
}

define_index_type! {
    /// A Java method that one compilation holds code of.
    pub struct MethodId = u32;
}

define_index_type! {
    /// An inline site of one compilation.
    pub struct SiteId = u32;
}

define_index_type! {
    /// A compilation of one profile. The hottest comes first. Links hold this number.
    pub struct CompilationId = u32;
}

define_index_type! {
    /// A region of one profile.
    pub struct RegionId = u32;
}

define_index_type! {
    /// A column of counts.
    pub struct EventId = u32;
}

impl EventId {
    /// The event that JMH ranks by, and that every analysis uses.
    pub const FIRST: Self = Self::from_raw_unchecked(0);
}

/// An instruction anywhere in a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstRef {
    pub compilation: CompilationId,
    pub inst: InstId,
}

/// A loop anywhere in a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopRef {
    pub compilation: CompilationId,
    pub id: LoopId,
}
