//! The pieces of code in a profile: the regions that JMH printed, and the compilations that they are parts of.

use super::{Code, CompilationId, Counts, Heat, Owner, RegionId};

/// What JMH prints under one heading, or one method of HotSpot's own listing.
#[derive(Clone, Debug, Default)]
pub struct Region {
    pub rank: Option<u32>,
    pub owner: Owner,
    pub body: Body,
    pub total: Option<Counts>,
    /// `None` when no instruction of it is known.
    pub compilation: Option<CompilationId>,
    /// Where its title starts in the text of the profile's log. `None` when only a side file has it.
    pub offset: Option<u32>,
}

/// What a region has below its title.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Body {
    Assembly,
    HexDump,
    TooBig {
        lines: u32,
    },
    #[default]
    Nothing,
}

/// One compiled method, stub or piece of the interpreter. All of this is known without parsing its code.
#[derive(Clone, Debug, Default)]
pub struct Compilation {
    pub owner: Owner,
    /// Hottest first.
    pub regions: Vec<RegionId>,
    /// All of its code is listed, and not only the hot regions.
    pub is_complete: bool,
    /// Per event, the sum of its instructions' [weights](Heat::weight). `None` where none has a sample.
    pub weights: Counts,
}

/// A compilation, parsed.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub code: Code,
    pub heat: Heat,
}
