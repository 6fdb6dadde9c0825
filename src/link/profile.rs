//! One fork's code, heat and tables.

use crate::model::{
    Arch, Compilation, CompilationId, Coverage, Diagnostic, EventId, IndexVec, InstRef, Listing, Origin, Region,
    RegionId, Scale, Share, Table,
};
use std::sync::{Arc, OnceLock};

/// Its regions share one address space, and each address lies in one compilation.
#[derive(Default)]
pub struct Profile {
    pub origin: Origin,
    pub arch: Arch,
    pub scale: Arc<Scale>,
    /// The lowest of its sampled listings.
    pub coverage: Coverage,
    /// A report whose code comes from its saved log.
    pub is_filled_in: bool,
    pub regions: IndexVec<RegionId, Region>,
    /// Those that have code, hottest first.
    pub compilations: IndexVec<CompilationId, Compilation>,
    pub hottest_regions: Table,
    pub hottest_methods: Table,
    pub distribution: Table,
    pub diagnostics: Vec<Diagnostic>,
    listings: IndexVec<CompilationId, OnceLock<Listing>>,
}

impl Profile {
    /// It is parsed when it is first needed.
    pub fn listing(&self, compilation: CompilationId) -> &Listing {
        self.listings[compilation].get_or_init(|| todo!())
    }

    /// The instruction at `address`, in the code that was live last.
    pub fn find(&self, _address: u64) -> Option<InstRef> {
        todo!()
    }

    /// The instructions printed under a region's heading, with its margins, by address.
    pub fn instructions_of(&self, _region: RegionId) -> Vec<InstRef> {
        todo!()
    }

    /// The share of an event's samples that fall into listed code.
    pub fn listed_share(&self, _event: EventId) -> Option<Share> {
        todo!()
    }
}
