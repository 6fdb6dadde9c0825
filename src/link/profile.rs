//! One fork's code, heat and tables.

use super::decisions;
use super::printout::Unparsed;
use super::samples::Counted;
use crate::model::{
    Arch, Compilation, CompilationId, Coverage, Decision, Diagnostic, EventId, Excerpt, IndexVec, InstRef, Listing,
    Origin, Owner, Region, RegionId, Scale, Share, StackSource, Stacks, Table, TableRow,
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
    /// The side files that it uses, as indices into those that [`join`](super::join) was given.
    pub joined: Vec<usize>,
    pub regions: IndexVec<RegionId, Region>,
    /// Those that have code, hottest first.
    pub compilations: IndexVec<CompilationId, Compilation>,
    pub hottest_regions: Table,
    pub hottest_methods: Table,
    pub distribution: Table,
    /// With exact samples: every sampled function of the kernel and of libraries, hottest first. The counts are in the unit
    /// of the cells, and not rounded.
    pub native_functions: Vec<TableRow>,
    /// Stubs, each with the name of the method that old JMH took it for.
    pub misnamed: Vec<(Owner, String)>,
    pub diagnostics: Vec<Diagnostic>,
    pub quoted: Excerpt,
    pub experiments: Vec<crate::model::Experiment>,
    /// From a file. Without one, the inlined frames stand in.
    pub stacks: Option<Arc<Stacks>>,
    pub(super) listings: IndexVec<CompilationId, OnceLock<Listing>>,
    /// The addresses printed under the headings of the first regions, ascending. A later region is a whole compilation.
    pub(super) printed: IndexVec<RegionId, Option<Vec<u64>>>,
    /// The instructions of a report, by address. Empty where `unparsed` has the code.
    pub(super) by_address: Vec<(u64, InstRef)>,
    pub(super) unparsed: Option<Unparsed>,
    pub(super) samples: Option<Counted>,
}

impl Profile {
    /// Only these stacks are of the samples that the listing counts.
    pub fn unwound_stacks(&self) -> Option<&Stacks> {
        self.stacks.as_deref().filter(|own| own.source == StackSource::Unwound)
    }

    /// It is parsed when it is first needed.
    pub fn listing(&self, compilation: CompilationId) -> &Listing {
        self.listings[compilation].get_or_init(|| match &self.unparsed {
            Some(unparsed) => unparsed.parse(compilation, self),
            None => Listing::default(),
        })
    }

    /// Whether its saved log is at hand, which alone has the compiler's decisions.
    pub fn has_decisions(&self) -> bool {
        self.unparsed.as_ref().is_some_and(Unparsed::has_decisions)
    }

    /// What the compiler decided, in its own order. They are read when they are first needed.
    pub fn decisions(&self, compilation: CompilationId) -> &[Decision] {
        self.unparsed.as_ref().map_or(&[], |unparsed| unparsed.decisions(compilation, self))
    }

    /// Of a call, why it was not inlined and its receivers. Of a branch, its counts.
    pub fn decisions_at(&self, place: InstRef) -> impl Iterator<Item = &Decision> {
        let code = &self.listing(place.compilation).code;
        self.decisions(place.compilation).iter().filter(move |decision| decisions::is_about(decision, code, place.inst))
    }

    /// Where a post has only the table of regions, its names tell as much.
    pub fn table_of_methods(&self) -> &Table {
        if self.hottest_methods.rows.is_empty() { &self.hottest_regions } else { &self.hottest_methods }
    }

    /// Those that have a sample of any event.
    pub fn sampled_compilations(&self) -> impl Iterator<Item = CompilationId> {
        self.compilations.indices().filter(|&id| self.compilations[id].weights.iter().any(Option::is_some))
    }

    /// The instruction at `address`, in the code that was live last.
    pub fn find(&self, address: u64) -> Option<InstRef> {
        let Some(unparsed) = &self.unparsed else {
            let index = self.by_address.binary_search_by_key(&address, |&(address, _)| address).ok()?;
            return Some(self.by_address[index].1);
        };
        let compilation = unparsed.compilation_at(address)?;
        Some(InstRef { compilation, inst: self.listing(compilation).code.find(address)? })
    }

    /// The instructions printed under a region's heading, with its margins, by address.
    pub fn instructions_of(&self, region: RegionId) -> Vec<InstRef> {
        if let Some(Some(addresses)) = self.printed.get(region) {
            return addresses.iter().filter_map(|&address| self.find(address)).collect();
        }
        let Some(compilation) = self.regions[region].compilation else { return Vec::new() };
        self.listing(compilation).code.ids().map(|inst| InstRef { compilation, inst }).collect()
    }

    /// The share of an event's samples that fall into listed code.
    pub fn listed_share(&self, event: EventId) -> Option<Share> {
        let listed = self.regions.iter().filter(|region| region.compilation.is_some());
        let totals: f64 = listed.filter_map(|region| *region.total.as_ref()?.get(event.index())?).sum();
        let lines: f64 =
            self.compilations.iter().filter_map(|compilation| *compilation.weights.get(event.index())?).sum();
        // Totals leave out the lines of margin, and the lines of a hex dump leave out most samples.
        let Share(percent) = self.scale.share(event, totals.max(lines))?;
        Some(if percent > 0.0 { Share(percent.min(Share::ALL.0)) } else { Share::NONE })
    }
}
