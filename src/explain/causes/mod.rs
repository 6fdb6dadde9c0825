//! The lines of the ledger that are large enough to be called causes, and the verdict.

mod experiments;
mod library;
mod mistakes;
mod optimised_away;
mod proof;
mod source;
mod thread_starts;
mod unsteady;

pub use experiments::{Change, Outcome, Test};
pub use mistakes::Mistake;
pub use optimised_away::Removal;
pub use proof::proofs;
pub use source::{SourceLine, source_of};
pub use unsteady::Drift;

use super::calls::Call;
use super::counters::allocated_bytes;
use super::ledger::{CauseKind, Certainty, Entry, Evidence, Line, waiting};
use super::{Analysis, Shortfall};
use crate::model::{Coverage, Flow, InstRef, Share, Tier, is_harness};

/// Below this many samples, shares are mostly noise.
pub(super) const LEAST_SAMPLES: u64 = 200;
/// A cause holds this part of the benchmark's samples.
const SUBSTANTIAL: f64 = 0.1;
/// The first cause holds this part of them, and so does any that only a counter could prove. Else the time is ordinary work, with some overheads.
const LEADING: f64 = 0.18;
/// Checks and spills run beside the other instructions, so their heat overstates what removing them would save.
const LEADING_IF_CHEAP: f64 = 0.3;
/// What sound code has too gets a remedy only from this part on.
const LEADING_IF_USUAL: f64 = 0.4;
/// In bytes per operation.
const A_FEW_BOXES: f64 = 100.0;
/// JFR's samples speak for the benchmark only if they cover this much of its time.
const LEAST_COVERAGE: Share = Share(15.0);

#[derive(Clone, Debug)]
pub struct Cause {
    pub kind: CauseKind,
    /// Of all samples, as in the ledger.
    pub share: Share,
    pub certainty: Certainty,
    /// Ascending.
    pub insts: Vec<InstRef>,
    /// The nearest place in the user's code.
    pub source: Option<SourceLine>,
    /// The call that leaves the user's code there.
    pub callee: Option<String>,
    pub sign: Sign,
    /// Whether the evidence fits advice. Where time goes is not always a mistake.
    pub has_remedy: bool,
    /// It lies in code that the user cannot change.
    pub is_in_library: bool,
    pub test: Option<Test>,
}

/// What shows a cause.
#[derive(Clone, Debug)]
pub enum Sign {
    Ledger,
    /// `share` is that of its path, and `inner` the path's end.
    Mistake {
        mistake: &'static Mistake,
        share: Share,
        inner: Option<String>,
        /// The loop that repeats it, where that is in a caller.
        repeated_at: Option<SourceLine>,
    },
    /// A call that holds most of the time.
    Call,
    Setup,
    Quadratic,
    /// These two are inner loops of the user's own.
    Search,
    Resum,
    ThreadStarts,
    Removed(Removal),
    Drift {
        drift: Drift,
        shows_growth: bool,
    },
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
    /// Most of the samples are those of the compilers.
    OtherThreads,
    /// The first event counts something else than time.
    NotTime,
    TooFewSamples,
    /// The sender's, in a copy that lacks what it takes.
    Quoted(&'a str),
}

impl Cause {
    pub fn new(kind: CauseKind, share: Share, certainty: Certainty, sign: Sign) -> Self {
        Self {
            kind,
            share,
            certainty,
            insts: Vec::new(),
            source: None,
            callee: None,
            sign,
            has_remedy: true,
            is_in_library: false,
            test: None,
        }
    }

    /// One that the stacks show in a call.
    pub fn at(call: &Call, sign: Sign) -> Self {
        Self {
            source: Some(call.source.clone()),
            callee: call.callee.clone(),
            ..Self::new(CauseKind::CostlyCall, call.share, Certainty::Seen, sign)
        }
    }

    /// One line of the ledger, whatever its size. `None` when it is empty, or when a counter refutes it.
    pub fn of(analysis: &Analysis, kind: CauseKind) -> Option<Self> {
        let ledger = analysis.ledger();
        let entries = ledger.entries_of(kind);
        entries.clone().next()?;
        let share = ledger.share_of(kind);
        let mut cause = Self::new(kind, share, certainty(analysis, kind, share)?, Sign::Ledger);
        cause.insts = entries.clone().flat_map(Entry::insts).collect();
        cause.insts.sort_unstable();
        if kind == CauseKind::Waiting {
            let call = analysis.calls().among(analysis, waiting::blocked(analysis.stacks())).into_iter().next();
            (cause.source, cause.callee) = call.map_or((None, None), |call| (Some(call.source), call.callee));
            cause.has_remedy = cause.callee.as_ref().is_some_and(|callee| callee.ends_with("::sleep"));
            return Some(cause);
        }
        cause.source = source_of(analysis, entries);
        library::locate(analysis, &mut cause);
        Some(cause)
    }

    pub fn mistake(&self) -> Option<&'static str> {
        match self.sign {
            Sign::Mistake { mistake, .. } => Some(&mistake.id),
            Sign::Setup => Some("setup_per_call"),
            Sign::Quadratic => Some("walk_in_loop"),
            Sign::Search => Some("search_in_loop"),
            Sign::Resum => Some("sum_in_loop"),
            Sign::ThreadStarts => Some("thread_per_call"),
            _ => None,
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if let Some(Test::Done { outcome, .. }) = self.test { Some(outcome) } else { None }
    }

    /// Whether the score is not that of the benchmark's work.
    pub fn voids_score(&self) -> bool {
        matches!(self.kind, CauseKind::OptimisedAway | CauseKind::Unsteady)
    }
}

/// The causes that stand, and those that an experiment has refuted.
pub(super) fn find(analysis: &Analysis) -> (Vec<Cause>, Vec<Cause>) {
    let mut causes = suspects(analysis);
    causes.iter_mut().for_each(|cause| experiments::attach(analysis, cause));
    causes.into_iter().partition(|cause| cause.outcome() != Some(Outcome::Refuted))
}

/// What is wrong with the benchmark itself comes first and alone. Then a mistake, and then the ledger, largest first.
fn suspects(analysis: &Analysis) -> Vec<Cause> {
    let ledger = analysis.ledger();
    if analysis.profile.quoted.verdict.is_some() {
        return Vec::new();
    }
    let waits = ledger.share_of(CauseKind::Waiting) > ledger.benchmark_share().times(0.5);
    let waiting = || waits.then(|| Cause::of(analysis, CauseKind::Waiting))?;
    if let Some(cause) = unsteady::find(analysis).or_else(|| thread_starts::find(analysis)).or_else(waiting) {
        return vec![cause];
    }
    if obstacle(analysis).is_some() {
        return Vec::new();
    }
    if let Some(cause) = optimised_away::find(analysis) {
        return vec![cause];
    }
    let mut causes = of_ledger(analysis);
    mistakes::add(analysis, &mut causes);
    // The mistake's remedy takes the others away with it.
    if causes.first().is_some_and(|first| first.mistake().is_some()) {
        causes[1..].iter_mut().for_each(|cause| cause.has_remedy = false);
    }
    causes
}

fn of_ledger(analysis: &Analysis) -> Vec<Cause> {
    let ledger = analysis.ledger();
    // An excerpt without tables is judged by what it shows.
    let is_excerpt = analysis.profile.table_of_methods().rows.is_empty() && analysis.profile.regions.len() == 1;
    let benchmark =
        ledger.benchmark_share() - if is_excerpt { ledger.share_of(CauseKind::Unknown) } else { Share::NONE };
    // Most samples can be other threads'.
    let own = (ledger.benchmark_share() + ledger.page_faults()).0 / Share::ALL.0;
    let samples = analysis.profile.scale.main_event().and_then(|event| event.samples);
    if samples.is_some_and(|all| own * (all as f64) < LEAST_SAMPLES as f64) {
        return Vec::new();
    }
    let is_listed = |line: &Line| {
        let least = if line.kind.traits().counter.is_some() { LEADING } else { SUBSTANTIAL };
        line.kind.is_cause()
            && line.share >= benchmark.times(least)
            && !(line.kind == CauseKind::Copying && zeroes_before_copying(analysis))
    };
    let mut causes: Vec<Cause> =
        ledger.lines().into_iter().filter(is_listed).filter_map(|line| Cause::of(analysis, line.kind)).collect();
    for cause in &mut causes {
        // Boxes that are only opened are how a collection is read.
        let bytes = analysis.benchmark().and_then(super::counters::bytes_per_operation);
        let only_opens = cause.kind == CauseKind::Boxing && bytes.is_some_and(|bytes| bytes.value < A_FEW_BOXES);
        let least = if cause.kind.traits().is_usual || only_opens { LEADING_IF_USUAL } else { LEADING };
        // Another way to divide floats gives another result, so only a comparison shows that it was wanted.
        let is_float =
            |inst: &InstRef| analysis.compiled(inst.compilation).ops[inst.inst].class == crate::isa::Class::FloatDivide;
        cause.has_remedy &= cause.share >= benchmark.times(least)
            && !(cause.kind == CauseKind::Division && cause.insts.iter().any(is_float));
    }
    let leads = |first: &Cause| {
        // "The time is in the kernel" says nothing of a run that is mostly unknown, or that is still printing its code.
        let is_outweighed = first.kind == CauseKind::LibraryCall
            && (first.share.times(2.0) < ledger.share_of(CauseKind::Unknown)
                || first.share < Share::ALL.times(LEADING_IF_CHEAP));
        !is_outweighed
            && first.share >= benchmark.times(if first.kind.traits().is_cheap { LEADING_IF_CHEAP } else { LEADING })
    };
    if causes.first().is_some_and(leads) { causes } else { Vec::new() }
}

/// The run's option that keeps the compiler from removing a kind of cause.
pub fn disabling_option(analysis: &Analysis, kind: CauseKind) -> Option<&str> {
    analysis.setup()?.options().find(|option| kind.traits().brought_by.contains(option))
}

/// A monitor that was contended once stays inflated, and still passes through the JVM now and then. So much of its time
/// must be there. Returns that share.
pub fn contention(analysis: &Analysis) -> Option<Share> {
    const CONTENDED: f64 = 0.2;
    let ledger = analysis.ledger();
    let in_jvm = ledger.entries_of(CauseKind::Locking).filter(|entry| matches!(entry.evidence, Evidence::Name));
    let in_jvm: Share = in_jvm.map(|entry| entry.share).sum();
    (analysis.setup()?.thread_count()? > 1.0 && in_jvm >= ledger.share_of(CauseKind::Locking).times(CONTENDED))
        .then_some(in_jvm)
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
    let event = analysis.profile.scale.main_event()?;
    if event.name.is_some() && !event.measures_time() {
        Some(Verdict::NotTime)
    } else if event.samples.is_some_and(|samples| samples < LEAST_SAMPLES)
        || matches!(analysis.shortfall, Some(Shortfall::Dropped(seen)) if seen < LEAST_COVERAGE)
    {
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
            _ if ledger.benchmark_share() + ledger.page_faults() < Share::ALL.times(0.5) => Verdict::OtherThreads,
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

fn certainty(analysis: &Analysis, kind: CauseKind, share: Share) -> Option<Certainty> {
    /// A counter confirms a cause if it explains this part of its share, and refutes it if it cannot.
    const AGREEING: f64 = 0.3;
    let benchmark = analysis.benchmark();
    let entries = || analysis.ledger().entries_of(kind);
    if let Some(counter) = kind.traits().counter {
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
        (Evidence::Helper, _) => true,
        _ if kind == CauseKind::FalseSharing => true,
        _ => false,
    };
    let sure: Share = entries().filter(|entry| !is_inferred(entry)).map(|entry| entry.share).sum();
    Some(if sure >= share.times(0.25) { Certainty::Seen } else { Certainty::Likely })
}
