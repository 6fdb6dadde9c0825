//! The roles that the JVM gives to registers.

use super::{RegId, RegSet};

#[derive(Clone, Copy, Debug)]
pub struct Abi {
    pub stack: Option<RegId>,
    /// Saved in every frame. Between entry and exit it is usually a general register.
    pub frame_pointer: Option<RegId>,
    /// Holds the return address, where a call does not push it.
    pub link: Option<RegId>,
    /// Where HotSpot keeps the current thread.
    pub thread: Option<RegId>,
    /// The segment that Zing reaches the thread through.
    pub(super) segment: Option<RegId>,
    /// What a poll tests the polling page with: `%eax` in `test %eax,(%r10)`.
    pub poll_scratch: Option<RegId>,
    /// The base of compressed references, which is zero for most heaps. Without compression it is a general register.
    pub heap_base: Option<RegId>,
    /// Holds the class that the caller's inline cache expects.
    pub inline_cache: Option<RegId>,
    /// The value that a [`Kind::Fill`](super::Kind::Fill) stores. `None` where it always stores zero.
    pub fill_value: Option<RegId>,
    /// Where an uncommon trap takes its request: one register for each operating system's convention.
    pub trap_arguments: &'static [RegId],
    pub call_results: RegSet,
}

impl Abi {
    pub(super) const NONE: Self = Self {
        stack: None,
        frame_pointer: None,
        link: None,
        thread: None,
        segment: None,
        poll_scratch: None,
        heap_base: None,
        inline_cache: None,
        fill_value: None,
        trap_arguments: &[],
        call_results: RegSet::of(&[]),
    };

    /// Zing keeps neither the thread nor a heap base in a general register.
    pub fn for_zing(self) -> Self {
        Self { thread: self.segment, heap_base: None, ..self }
    }
}
