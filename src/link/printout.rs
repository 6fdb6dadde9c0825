//! Profiles whose compilations are parsed on demand, from all that a JVM printed.

use super::{Profile, listing, regions};
use crate::formats::hotspot::{Blob, Printout};
use crate::model::{Body, Compilation, CompilationId, Coverage, IndexVec, Listing, Origin, Region, Scale};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub struct Unparsed {
    pub printout: Arc<Printout>,
    pub blobs: IndexVec<CompilationId, usize>,
    /// Per blob.
    compilations: Vec<Option<CompilationId>>,
    /// For a saved log that fills in a report: where the report has the line of an address.
    report_offsets: Option<FxHashMap<u64, u32>>,
}

impl Unparsed {
    pub fn new(printout: Arc<Printout>, report_offsets: Option<FxHashMap<u64, u32>>) -> Self {
        Self { blobs: IndexVec::new(), compilations: vec![None; printout.blobs.len()], printout, report_offsets }
    }

    pub fn compilation_at(&self, address: u64) -> Option<CompilationId> {
        self.compilations[self.printout.blob_at(address)?]
    }

    /// The compilation of a blob. It joins the profile if it is new.
    pub fn adopt(&mut self, index: usize, profile: &mut Profile) -> CompilationId {
        *self.compilations[index].get_or_insert_with(|| {
            let blob = &self.printout.blobs[index];
            let weights = (0..profile.scale.events.len()).map(|event| blob.sum(event)).collect();
            self.blobs.push(index);
            profile.listings.push(OnceLock::new());
            profile.compilations.push(Compilation {
                owner: blob.owner.clone(),
                regions: Vec::new(),
                is_complete: true,
                weights,
            })
        })
    }

    /// Adds each blob to the profile as a region, and leaves the profile this to parse them with.
    pub fn complete(mut self, mut profile: Profile) -> Profile {
        let printout = self.printout.clone();
        for (index, blob) in printout.blobs.iter().enumerate() {
            let compilation = self.adopt(index, &mut profile);
            let region = profile.regions.push(Region {
                owner: blob.owner.clone(),
                body: blob.body,
                compilation: Some(compilation),
                offset: if self.report_offsets.is_none() { Some(blob.title.start) } else { None },
                ..Region::default()
            });
            profile.compilations[compilation].regions.push(region);
        }
        let coverages = printout.blobs.iter().map(|blob| coverage(blob, &profile.scale));
        profile.coverage = coverages.min().unwrap_or(profile.coverage);
        profile.arch = printout.arch;
        profile.unparsed = Some(self);
        profile
    }

    pub fn parse(&self, compilation: CompilationId, profile: &Profile) -> Listing {
        let index = self.blobs[compilation];
        let mut body = self.printout.read(index);
        body.decode(profile.arch, BTreeSet::new());
        let mut entries = listing::entries(body.instructions);
        listing::unite(&mut entries);
        let blob = &self.printout.blobs[index];
        if let Some(offsets) = &self.report_offsets {
            for entry in &mut entries {
                entry.offset = if blob.is_live { offsets.get(&entry.printed.address).copied() } else { None };
            }
        }
        listing::listing(&entries, profile.arch, &profile.scale, coverage(blob, &profile.scale))
    }
}

fn coverage(blob: &Blob, scale: &Scale) -> Coverage {
    match blob.body {
        _ if scale.events.is_empty() => Coverage::None,
        Body::HexDump => Coverage::Partial,
        _ => Coverage::Printed,
    }
}

/// Without a report.
pub fn alone(printout: Arc<Printout>, origin: Origin) -> Profile {
    let scale = Arc::new(regions::scale(&[], &printout.layout, &[]));
    Unparsed::new(printout, None).complete(Profile { origin, scale, ..Profile::default() })
}
