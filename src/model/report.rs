//! Where the parts of one report lie in the text of its log.

use super::{Body, CountMode, Event, Owner, Span};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// What `-prof perfasm` prints.
    #[default]
    Report,
    /// Lines of assembly with nothing around them.
    Fragment,
    /// HotSpot's own `PrintAssembly` output.
    Listing,
    /// The file of `saveLog=true`.
    SavedLog,
    /// Call stacks, without code.
    Stacks,
}

/// One fork's perfasm report, or other assembly in a log, located but not parsed.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub origin: Origin,
    pub events: Vec<Event>,
    /// `None` when the heading that would tell is missing.
    pub counts: Option<CountMode>,
    /// In percent.
    pub threshold: Option<f64>,
    pub regions: Vec<RegionIndex>,
    /// Hottest regions, hottest methods, distribution.
    pub tables: [Span; 3],
    /// The seconds of warm-up whose samples JMH did not count.
    pub skipped_seconds: Option<f64>,
    /// The path at which `saveLog=true` left the JVM's log.
    pub saved_log: Option<String>,
    /// The path at which `savePerf=true` left perf's samples.
    pub saved_samples: Option<String>,
    pub excerpt: Excerpt,
    pub skipped_assembly: bool,
    pub no_address_lines: bool,
    pub no_perf_data: bool,
    pub reused_addresses: bool,
}

impl Report {
    /// Where its regions and tables stand, ascending.
    pub fn code_spans(&self) -> Vec<Span> {
        let regions = self.regions.iter().flat_map(|region| region.parts.iter().chain([&region.title, &region.total]));
        let mut spans: Vec<Span> = regions.chain(&self.tables).copied().filter(|span| !span.is_empty()).collect();
        spans.sort_by_cached_key(|span| span.start);
        spans
    }
}

/// What hotloop has noted in a copy that lacks a part of the profile.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub owner: Option<Owner>,
    /// They are decoded from a hex dump, and lack most of their samples.
    pub is_partial: bool,
    pub warnings: Vec<String>,
    /// What the sender was told, who had all of it.
    pub verdict: Option<String>,
    pub comparison: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct RegionIndex {
    pub rank: Option<u32>,
    pub title: Span,
    /// Several when the output of compiler threads is interleaved.
    pub parts: Vec<Span>,
    pub total: Span,
    /// Only HotSpot's own listings have one.
    pub outline: Option<Box<Outline>>,
}

/// What is known of a compilation in HotSpot's listing before its code is parsed.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub owner: Owner,
    pub body: Body,
    /// The lowest and the highest address that starts a line.
    pub first: u64,
    pub last: u64,
    /// The lines that have counts.
    pub sampled: Vec<Span>,
}
