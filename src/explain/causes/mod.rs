//! The lines of the ledger that are large enough to be called causes, and the verdict.

mod options;
mod proof;
mod source;

pub use options::disabling_option;
pub use proof::proofs;
pub use source::{SourceLine, source_of};

use super::Analysis;
use super::counters::{Counter, allocated_bytes};
use super::ledger::{CauseKind, Certainty, Entry, Evidence, Line};
use crate::model::{Coverage, EventId, Flow, InstRef, Share, Tier, is_harness};

/// Below this many samples, shares are mostly noise.
const LEAST_SAMPLES: u64 = 200;
/// A cause holds this part of the benchmark's samples.
const SUBSTANTIAL: f64 = 0.1;
/// The first cause holds this part of them, and so does any that only a counter could prove. Else the time is ordinary work, with some overheads.
const LEADING: f64 = 0.18;
/// Checks and spills run beside the other instructions, so their heat overstates what removing them would save.
const LEADING_IF_CHEAP: f64 = 0.3;

#[derive(Clone, Debug)]
pub struct Cause {
    pub kind: CauseKind,
    /// Of all samples, as in the ledger.
    pub share: Share,
    pub certainty: Certainty,
    /// Ascending.
    pub insts: Vec<InstRef>,
    /// The nearest place outside the JDK.
    pub source: Option<SourceLine>,
}

/// What a profile opens with.
#[derive(Clone, Copy, Debug)]
pub enum Verdict<'a> {
    Cause(&'a Cause),
    /// The largest entry of ordinary work.
    Work(&'a Entry),
    /// Most of the time is JMH's own.
    Harness,
    /// Most of the time is in code that has no listing.
    Unlisted,
    /// Most of the time is in code of which JMH printed only some samples.
    PartialHeat,
    /// The first event counts something else than time.
    NotTime,
    TooFewSamples,
    /// The sender's, in a copy that lacks what it takes.
    Quoted(&'a str),
}

impl Cause {
    /// One line of the ledger, whatever its size. `None` when it is empty, or when a counter refutes it.
    pub fn of(analysis: &Analysis, kind: CauseKind) -> Option<Self> {
        let ledger = analysis.ledger();
        let entries = ledger.entries_of(kind);
        entries.clone().next()?;
        let share = ledger.share_of(kind);
        let mut insts: Vec<InstRef> = entries.clone().flat_map(Entry::insts).collect();
        insts.sort();
        Some(Self {
            kind,
            share,
            certainty: certainty(analysis, kind, share)?,
            insts,
            source: source_of(analysis, entries),
        })
    }
}

/// Largest first.
pub(super) fn find(analysis: &Analysis) -> Vec<Cause> {
    if obstacle(analysis).is_some() {
        return Vec::new();
    }
    let ledger = analysis.ledger();
    let benchmark = ledger.benchmark_share();
    let is_listed = |line: &Line| {
        let least = if line.kind.counter().is_some() { LEADING } else { SUBSTANTIAL };
        line.kind.is_cause()
            && line.share >= benchmark.times(least)
            && !(line.kind == CauseKind::Copying && zeroes_before_copying(analysis))
    };
    let causes: Vec<Cause> =
        ledger.lines().into_iter().filter(is_listed).filter_map(|line| Cause::of(analysis, line.kind)).collect();
    let leads = |first: &Cause| {
        let is_cheap = matches!(first.kind, CauseKind::RangeChecks | CauseKind::TypeChecks | CauseKind::Spills);
        // "The time is in the kernel" says nothing of a benchmark whose own code is mostly unknown.
        let is_outweighed =
            first.kind == CauseKind::LibraryCall && first.share.times(2.0) < ledger.share_of(CauseKind::Unknown);
        !is_outweighed && first.share >= benchmark.times(if is_cheap { LEADING_IF_CHEAP } else { LEADING })
    };
    if causes.first().is_some_and(leads) { causes } else { Vec::new() }
}

/// Whether a new array is zeroed only to be overwritten by a copy stub. The copy is then the work, and no cause.
fn zeroes_before_copying(analysis: &Analysis) -> bool {
    let ledger = analysis.ledger();
    let zeroing = ledger.share_of(CauseKind::Zeroing);
    let is_followed_by_stub = |place: InstRef| {
        let compiled = analysis.compiled(place.compilation);
        let call = compiled.after(place.inst).find(|&inst| compiled.flow(inst) == Flow::Call);
        call.is_some_and(|call| !compiled.is_java_call(call))
    };
    zeroing >= ledger.benchmark_share().times(LEADING)
        && zeroing >= ledger.share_of(CauseKind::Copying).times(0.5)
        && ledger.entries_of(CauseKind::Zeroing).flat_map(Entry::insts).any(is_followed_by_stub)
}

/// What keeps the samples from saying anything about time.
fn obstacle(analysis: &Analysis) -> Option<Verdict<'static>> {
    let event = analysis.profile.scale.events.get(EventId::FIRST)?;
    if event.name.is_some() && !event.measures_time() {
        Some(Verdict::NotTime)
    } else if event.samples.is_some_and(|samples| samples < LEAST_SAMPLES) {
        Some(Verdict::TooFewSamples)
    } else {
        None
    }
}

impl Analysis {
    /// `None` for a listing without heat.
    pub fn verdict(&self) -> Option<Verdict<'_>> {
        if let Some(quoted) = &self.profile.quoted.verdict {
            return Some(Verdict::Quoted(quoted));
        }
        let ledger = self.ledger();
        if let Some(first) = self.causes().first() {
            return Some(Verdict::Cause(first));
        }
        if let Some(obstacle) = obstacle(self) {
            return Some(obstacle);
        }
        ledger.entries.first()?;
        let [harness, unknown] = [CauseKind::Harness, CauseKind::Unknown].map(|kind| ledger.share_of(kind));
        let half = ledger.benchmark_share().times(0.5);
        Some(match ledger.entries_of(CauseKind::Work).next() {
            _ if harness > half => Verdict::Harness,
            Some(work) if unknown <= ledger.share_of(CauseKind::Work) || unknown <= half.times(0.5) => {
                Verdict::Work(work)
            }
            _ if self.profile.coverage == Coverage::Partial => Verdict::PartialHeat,
            _ => Verdict::Unlisted,
        })
    }
}

/// Whether JMH's loop got optimised. The warm-up was then long enough for a method that the loop calls all the time.
pub fn has_warmed_up(analysis: &Analysis) -> bool {
    let mut methods = analysis.profile.hottest_methods.rows.iter();
    methods.any(|row| is_harness(&row.owner.name) && row.owner.tier() == Tier::Optimised)
}

/// The JVM also picks Serial GC by itself on a small machine, and then only the names of its functions tell.
pub fn has_serial_collector(analysis: &Analysis) -> bool {
    let is_serial =
        |name: &str| ["DefNew", "SerialFullGC", "SerialHeap", "GenMarkSweep"].iter().any(|own| name.contains(own));
    analysis.setup().is_some_and(|setup| setup.has_option("-XX:+UseSerialGC"))
        || analysis.profile.hottest_methods.rows.iter().any(|row| is_serial(&row.owner.name))
}

impl CauseKind {
    /// The counter that would settle a likely cause.
    pub fn counter(self) -> Option<Counter> {
        match self {
            Self::BranchMisprediction => Some(Counter::BranchMisses),
            Self::MemoryLatency => Some(Counter::CacheMisses),
            _ => None,
        }
    }
}

fn certainty(analysis: &Analysis, kind: CauseKind, share: Share) -> Option<Certainty> {
    /// A counter confirms a cause if it explains this part of its share, and refutes it if it cannot.
    const AGREEING: f64 = 0.3;
    let benchmark = analysis.benchmark();
    let entries = || analysis.ledger().entries_of(kind);
    if let Some(counter) = kind.counter() {
        let claimed = AGREEING * share.0 / Share::ALL.0;
        let is_chase = entries().any(|entry| matches!(entry.evidence, Evidence::Chain(_)));
        return match benchmark.and_then(|benchmark| counter.explains(benchmark)) {
            Some((least, _)) if least >= claimed => Some(Certainty::Measured),
            // A chase waits for each load even if all of them hit.
            Some((_, most)) if most < claimed && is_chase => Some(Certainty::Seen),
            Some((_, most)) if most < claimed => None,
            _ => Some(Certainty::Likely),
        };
    }
    if matches!(kind, CauseKind::Allocation | CauseKind::Boxing) && benchmark.and_then(allocated_bytes).is_some() {
        return Some(Certainty::Measured);
    }
    let is_inferred = |entry: &Entry| match (&entry.evidence, entry.compilation()) {
        (Evidence::Idiom(idiom), Some(compilation)) => analysis.compiled(compilation).idioms.all[*idiom].is_likely,
        (Evidence::Helper | Evidence::PageFault, _) => true,
        _ => false,
    };
    let sure: Share = entries().filter(|entry| !is_inferred(entry)).map(|entry| entry.share).sum();
    Some(if sure >= share.times(0.25) { Certainty::Seen } else { Certainty::Likely })
}
