//! All that one JVM printed: whole compilations, ranked by heat and found by address, with none of their code parsed.

use super::hex_dump::BYTES_PER_LINE;
use super::line::{AssemblyLine, classify};
use super::{PrintedBody, cut_width};
use crate::formats::counts::{Evidence, Layout, Lead};
use crate::isa;
use crate::model::{Arch, Body, Counts, Outline, Owner, RegionIndex, Span, Text, descending};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The first stubs that a JVM prints can be too short to tell the instruction set.
const MOST_TRIED: usize = 64;

/// A compiled method, a stub or a piece of the interpreter: what HotSpot calls a code blob.
#[derive(Debug)]
pub struct Blob {
    pub owner: Owner,
    pub body: Body,
    pub title: Span,
    pub parts: Vec<Span>,
    pub addresses: std::ops::Range<u64>,
    /// The JVM reuses the addresses of code that it has thrown away. The last user keeps the samples, as in JMH's tables.
    pub is_live: bool,
    /// The printed counts, by address.
    pub sampled: Vec<(u64, Counts)>,
}

impl Blob {
    /// The printed count of an event at an address.
    pub fn count_at(&self, address: u64, event: usize) -> Option<f64> {
        let line = self.sampled.binary_search_by_key(&address, |(address, _)| *address).ok()?;
        *self.sampled[line].1.get(event)?
    }

    /// The sum of an event's printed counts.
    pub fn sum(&self, event: usize) -> Option<f64> {
        self.sampled.iter().filter_map(|(_, counts)| *counts.get(event)?).reduce(|sum, count| sum + count)
    }
}

#[derive(Debug)]
pub struct Printout {
    pub text: Arc<Text>,
    /// Hottest first, and otherwise as printed.
    pub blobs: Vec<Blob>,
    pub layout: Layout,
    pub arch: Arch,
    /// The column at which its lines were cut off.
    pub cut_width: Option<usize>,
    /// The live blobs, by their first address.
    by_address: BTreeMap<u64, usize>,
}

impl Printout {
    /// `regions` are from an [`Outliner`](super::Outliner).
    pub fn new(text: Arc<Text>, regions: Vec<RegionIndex>) -> Self {
        let leads: Vec<Vec<(u64, Lead)>> = regions.iter().map(|region| sampled_leads(text.as_str(), region)).collect();
        let only_leads = leads.iter().map(|lines| lines.iter().map(|(_, lead)| lead).collect()).collect();
        let evidence = Evidence { leads: only_leads, is_sampled_only: true, ..Evidence::default() };
        let layout = Layout::detect(&evidence);

        let mut blobs = Vec::with_capacity(regions.len());
        for ((region, lines), leads) in regions.into_iter().zip(&leads).zip(&evidence.leads) {
            let counts = layout.place_lines(leads, None).into_iter().map(|placed| placed.counts);
            blobs.push(blob(region, lines.iter().map(|(address, _)| *address).zip(counts).collect()));
        }
        settle_addresses(&mut blobs);
        let arch = detect_arch(text.as_str(), &blobs);
        let cut_width = cut_width(text.as_str(), blobs.iter().take(MOST_TRIED).flat_map(|blob| &blob.parts));
        // The order of floats that are not negative is that of their bits.
        blobs.sort_by_cached_key(|blob| descending(blob.sum(0).unwrap_or(0.0)));
        let live = blobs.iter().enumerate().filter(|(_, blob)| blob.is_live);
        let by_address = live.map(|(index, blob)| (blob.addresses.start, index)).collect();
        Self { text, blobs, layout, arch, cut_width, by_address }
    }

    /// The live blob that spans an address.
    pub fn blob_at(&self, address: u64) -> Option<usize> {
        let (_, &index) = self.by_address.range(..=address).next_back()?;
        if self.blobs[index].addresses.contains(&address) { Some(index) } else { None }
    }

    /// HotSpot prints a native wrapper twice.
    pub fn last_copy_of(&self, index: usize) -> usize {
        let blob = &self.blobs[index];
        match self.blob_at(blob.addresses.start) {
            Some(live) if blob.owner.compile_id.is_some() && self.blobs[live].owner == blob.owner => live,
            _ => index,
        }
    }

    /// The lines of a blob, with their counts. A hex dump is not decoded yet.
    pub fn read(&self, index: usize) -> PrintedBody<'_> {
        let blob = &self.blobs[index];
        let mut body = PrintedBody::read(self.text.as_str(), &blob.parts);
        body.instructions.retain(|instruction| instruction.address < blob.addresses.end);
        if let Some(width) = self.cut_width {
            body.mark_cut(self.text.as_str(), width);
        }
        for instruction in &mut body.instructions {
            instruction.placed.counts =
                (0..self.layout.events).map(|event| blob.count_at(instruction.address, event)).collect();
        }
        body
    }
}

fn sampled_leads<'a>(text: &'a str, region: &RegionIndex) -> Vec<(u64, Lead<'a>)> {
    let lines = region.outline.iter().flat_map(|outline| &outline.sampled);
    let leads = lines.filter_map(|line| match classify(line.of(text)) {
        AssemblyLine::Instruction { lead, address, .. } => Some((address, Lead::new(lead))),
        AssemblyLine::Comments(_) | AssemblyLine::Other => None,
    });
    leads.collect()
}

fn blob(region: RegionIndex, mut sampled: Vec<(u64, Counts)>) -> Blob {
    let Outline { owner, body, first, last, .. } = *region.outline.unwrap_or_default();
    sampled.retain(|(_, counts)| counts.iter().any(Option::is_some));
    sampled.sort_by_cached_key(|(address, _)| *address);
    // A hex dump repeats an address, and its counts.
    sampled.dedup_by_key(|(address, _)| *address);
    let addresses = first..last.saturating_add(1);
    Blob { owner, body, title: region.title, parts: region.parts, addresses, is_live: true, sampled }
}

/// Gives each address to the last blob that was printed there. `blobs` are in printed order.
fn settle_addresses(blobs: &mut [Blob]) {
    let mut taken: BTreeMap<u64, u64> = BTreeMap::new();
    for blob in blobs.iter_mut().rev() {
        let start = blob.addresses.start;
        let next_start = taken.range(start..).next().map_or(u64::MAX, |(&next, _)| next);
        // A piece of the interpreter is printed with its padding, in which the next piece starts.
        if blob.owner.source == Owner::INTERPRETER && next_start > start {
            blob.addresses.end = blob.addresses.end.min(next_start);
        }
        blob.is_live = taken.range(..blob.addresses.end).next_back().is_none_or(|(_, &end)| end <= start);
        blob.sampled.retain(|(address, _)| blob.is_live && blob.addresses.contains(address));
        if blob.is_live {
            taken.insert(start, blob.addresses.end);
        }
        if blob.body == Body::HexDump {
            let room = if blob.is_live { next_start } else { u64::MAX };
            blob.addresses.end = blob.addresses.end.saturating_add(BYTES_PER_LINE - 1).min(room);
        }
    }
}

fn detect_arch(text: &str, blobs: &[Blob]) -> Arch {
    for blob in blobs.iter().take(MOST_TRIED) {
        let body = PrintedBody::read(text, &blob.parts);
        let arch = match body.kind {
            Body::HexDump => body.dump_arch(),
            _ => isa::detect(body.instructions.iter().map(|line| (&*line.mnemonic, &*line.operands))),
        };
        if arch != Arch::Unknown {
            return arch;
        }
    }
    Arch::Unknown
}
