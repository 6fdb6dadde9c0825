//! Profiles whose compilations are parsed on demand, from all that a JVM printed.

use super::{Profile, checks, decisions, listing, regions};
use crate::formats::SavedLog;
use crate::formats::hotspot::{Blob, Printout};
use crate::model::{
    Body, Compilation, CompilationId, Counts, Coverage, Decision, IndexVec, Listing, Origin, Region, descending,
};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

pub struct Unparsed {
    pub printout: Arc<Printout>,
    pub blobs: IndexVec<CompilationId, usize>,
    /// Per blob.
    compilations: Vec<Option<CompilationId>>,
    /// The file that the printout is a part of.
    saved_log: Option<SavedLog>,
    decisions: IndexVec<CompilationId, OnceLock<Vec<Decision>>>,
    /// For a saved log that fills in a report: where the report has the line of an address.
    report_offsets: Option<FxHashMap<u64, u32>>,
}

impl Unparsed {
    pub fn new(
        printout: Arc<Printout>,
        saved_log: Option<SavedLog>,
        report_offsets: Option<FxHashMap<u64, u32>>,
    ) -> Self {
        let compilations = vec![None; printout.blobs.len()];
        Self { printout, blobs: IndexVec::new(), compilations, saved_log, decisions: IndexVec::new(), report_offsets }
    }

    pub fn compilation_at(&self, address: u64) -> Option<CompilationId> {
        self.compilations[self.printout.blob_at(address)?]
    }

    /// The compilation of a blob. It joins the profile if it is new.
    pub fn adopt(&mut self, index: usize, profile: &mut Profile) -> CompilationId {
        *self.compilations[index].get_or_insert_with(|| {
            let blob = &self.printout.blobs[index];
            let weights = weights(blob, profile);
            self.blobs.push(index);
            self.decisions.push(OnceLock::new());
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
        let mut blobs: Vec<(usize, &Blob)> = printout.blobs.iter().enumerate().collect();
        if profile.samples.is_some() {
            // The order of floats that are not negative is that of their bits.
            blobs.sort_by_cached_key(|(_, blob)| descending(weights(blob, &profile)[0].unwrap_or(0.0)));
        }
        for (index, blob) in blobs {
            let compilation = self.adopt(printout.last_copy_of(index), &mut profile);
            let region = profile.regions.push(Region {
                owner: blob.owner.clone(),
                body: blob.body,
                compilation: Some(compilation),
                offset: if self.report_offsets.is_none() { Some(blob.title.start) } else { None },
                ..Region::default()
            });
            profile.compilations[compilation].regions.push(region);
        }
        let coverages = printout.blobs.iter().map(|blob| coverage(blob, &profile));
        profile.coverage = coverages.min().unwrap_or(profile.coverage);
        profile.arch = printout.arch;
        profile.unparsed = Some(self);
        profile
    }

    pub fn parse(&self, compilation: CompilationId, profile: &Profile) -> Listing {
        let index = self.blobs[compilation];
        let blob = &self.printout.blobs[index];
        let mut body = self.printout.read(index);
        listing::decode(vec![&mut body], blob.is_live, profile);
        let mut entries = listing::entries(body.instructions);
        listing::unite(&mut entries);
        if let Some(offsets) = &self.report_offsets {
            for entry in &mut entries {
                entry.offset = if blob.is_live { offsets.get(&entry.printed.address).copied() } else { None };
            }
        }
        listing::listing(&entries, coverage(blob, profile), blob.is_live, profile)
    }

    pub fn has_decisions(&self) -> bool {
        self.saved_log.is_some()
    }

    pub fn decisions(&self, compilation: CompilationId, profile: &Profile) -> &[Decision] {
        let blob = &self.printout.blobs[self.blobs[compilation]];
        let (Some(saved), Some(compile_id)) = (&self.saved_log, blob.owner.compile_id) else { return &[] };
        self.decisions[compilation]
            .get_or_init(|| decisions::tie(saved.decisions(compile_id), &profile.listing(compilation).code))
    }
}

fn weights(blob: &Blob, profile: &Profile) -> Counts {
    match &profile.samples {
        Some(counted) if blob.is_live => counted.weights(&blob.addresses, &profile.scale),
        _ => (0..profile.scale.events.len()).map(|event| blob.sum(event)).collect(),
    }
}

fn coverage(blob: &Blob, profile: &Profile) -> Coverage {
    match blob.body {
        _ if profile.scale.events.is_empty() => Coverage::None,
        _ if profile.samples.is_some() => Coverage::Exact,
        Body::HexDump => Coverage::Partial,
        _ => Coverage::Printed,
    }
}

/// Without a report.
pub fn alone(printout: Arc<Printout>, saved_log: Option<SavedLog>) -> Profile {
    let origin = if saved_log.is_some() { Origin::SavedLog } else { Origin::Listing };
    let scale = Arc::new(regions::scale(&[], &printout.layout, &[]));
    let mut profile =
        Unparsed::new(printout.clone(), saved_log, None).complete(Profile { origin, scale, ..Profile::default() });
    profile.diagnostics = checks::of_printout(&profile, &printout);
    profile
}
