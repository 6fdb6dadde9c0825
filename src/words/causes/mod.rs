//! Causes, and the verdict that a profile opens with.

mod calls;
mod code;
pub mod experiments;
mod names;
mod runtime;
mod verdict;

pub use calls::{drifted, takes};
pub use names::{kind_meaning, kind_name};
pub use verdict::{SENDERS, verdict};

use super::decisions;
use super::numbers::{estimate, grouped};
use crate::explain::causes::{Cause, SourceLine, disabling_option, has_warmed_up, proofs};
use crate::explain::counters::{Counter, allocated_bytes};
use crate::explain::idioms::Idiom;
use crate::explain::ledger::{CauseKind, Certainty, Entry, Evidence};
use crate::explain::rerun::{self, Change};
use crate::explain::{Analysis, Compiled};
use crate::model::{CompilationId, Decision, DecisionKind, InstRef, Share, short_method, without_compiler};
use rustc_hash::{FxHashMap, FxHashSet};

/// A cause or a verdict, ready to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Worded {
    /// `None` for a verdict that names no cause.
    pub kind: Option<CauseKind>,
    /// A short sentence: "Each add waits for the one before it."
    pub headline: String,
    /// What shows it, its share and its place.
    pub detail: String,
    /// How sure it is, as a sentence.
    pub certainty: Option<String>,
    pub remedy: Option<String>,
    /// It would settle a likely cause, or get what is missing.
    pub command: Option<String>,
    pub source: Option<SourceLine>,
    pub insts: Vec<InstRef>,
}

impl Worded {
    /// Without the remedy.
    pub fn message(&self) -> String {
        let sentences = [Some(&self.headline), Some(&self.detail), self.certainty.as_ref()];
        sentences.into_iter().flatten().filter(|sentence| !sentence.is_empty()).cloned().collect::<Vec<_>>().join(" ")
    }

    /// All of it on one line, for a copy that cannot find it again.
    pub fn quotation(&self) -> String {
        format!("{} {}", self.headline, self.rest().trim_end_matches(SENDERS)).trim_end().to_owned()
    }

    /// What follows the headline, with the remedy.
    pub fn rest(&self) -> String {
        let sentences = [Some(&self.detail), self.certainty.as_ref(), self.remedy.as_ref()];
        sentences.into_iter().flatten().filter(|sentence| !sentence.is_empty()).cloned().collect::<Vec<_>>().join(" ")
    }
}

/// What is particular to one kind of cause.
pub struct Story {
    pub headline: String,
    /// What the samples are in: "a chain of 64 vaddss per trip".
    pub subject: String,
    /// The first sentence, for a cause that is no share of the ledger.
    pub opening: Option<String>,
    /// Further facts, as sentences.
    pub facts: Vec<String>,
    pub remedy: Option<String>,
}

impl Story {
    pub fn new(headline: impl Into<String>, subject: impl Into<String>) -> Self {
        Self { headline: headline.into(), subject: subject.into(), opening: None, facts: Vec::new(), remedy: None }
    }

    fn opening(self, opening: String) -> Self {
        Self { opening: Some(opening), ..self }
    }

    pub fn fact(mut self, fact: impl Into<Option<String>>) -> Self {
        self.facts.extend(fact.into());
        self
    }

    fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

/// The entries behind one cause.
#[derive(Clone, Copy)]
struct Case<'a> {
    analysis: &'a Analysis,
    kind: CauseKind,
}

impl<'a> Case<'a> {
    /// Largest first, without those of methods that have next to nothing of the cause. Exact samples list even JMH's
    /// own calls to its host.
    fn entries(self) -> impl Iterator<Item = &'a Entry> {
        const NEXT_TO_NOTHING: f64 = 0.02;
        let ledger = self.analysis.ledger();
        let mut by_compilation: FxHashMap<Option<CompilationId>, Share> = FxHashMap::default();
        for entry in ledger.entries_of(self.kind) {
            *by_compilation.entry(entry.compilation()).or_default() += entry.share;
        }
        let largest = by_compilation.values().copied().max_by(Share::total_cmp).unwrap_or_default();
        ledger
            .entries_of(self.kind)
            .filter(move |entry| by_compilation[&entry.compilation()] >= largest.times(NEXT_TO_NOTHING))
    }

    fn idioms(self) -> impl Iterator<Item = (Compiled<'a>, &'a Idiom)> {
        self.entries().filter_map(move |entry| self.idiom_of(entry))
    }

    fn idiom_of(self, entry: &Entry) -> Option<(Compiled<'a>, &'a Idiom)> {
        let Evidence::Idiom(idiom) = entry.evidence else { return None };
        let compiled = self.analysis.compiled(entry.compilation()?);
        Some((compiled, &compiled.idioms.all[idiom]))
    }

    fn threads(self) -> f64 {
        self.analysis.setup().and_then(|setup| setup.thread_count()).unwrap_or(1.0)
    }

    /// `-prof gc` measured 7,408 B/op.
    fn bytes(self) -> Option<String> {
        let bytes = allocated_bytes(self.analysis.benchmark()?)?;
        Some(format!("An operation allocates {} bytes.", grouped(bytes, 0)))
    }
}

/// The parts of a cause's wording that hold whatever its share is. A comparison states the share by itself.
pub fn story(analysis: &Analysis, cause: &Cause) -> Story {
    use CauseKind::*;
    let kind = cause.kind;
    let case = Case { analysis, kind };
    if let Some(story) = calls::told(case, cause) {
        return Story { remedy: story.remedy.filter(|_| cause.has_remedy), ..story };
    }
    let story = match kind {
        DependencyChain => code::chain(case),
        MemoryLatency => code::memory(case),
        BranchMisprediction => code::branches(case),
        Division => code::division(case),
        RangeChecks => code::range_checks(case),
        TypeChecks => code::type_checks(case),
        SupertypeScan => code::supertype_scan(case),
        Spills => code::spills(case),
        CallOverhead => code::calls(case),
        Recursion => code::recursion(case),
        MegamorphicCall => code::megamorphic(case),
        NonConstantHandle => runtime::handle(case),
        Allocation | Boxing => runtime::allocation(case),
        Zeroing => runtime::zeroing(case),
        Copying => runtime::copying(case),
        GcBarriers => runtime::barriers(case),
        Gc => runtime::collector(case),
        Locking => runtime::locking(case),
        Atomics => runtime::atomics(case),
        Exceptions => runtime::exceptions(case),
        LibraryCall => runtime::library(case),
        NotCompiled => runtime::not_compiled(case),
        NotVectorised => runtime::vector_fallback(case),
        FalseSharing => runtime::false_sharing(),
        Waiting | OptimisedAway | Unsteady | CostlyCall | MoreWork | Harness | OtherThreads | Work | Unknown => {
            Story::new(kind_meaning(kind), kind_name(kind))
        }
    };
    let story = with_proofs(story, &proofs(analysis, kind));
    Story { remedy: remedy_by_option(analysis, kind).or(story.remedy.filter(|_| cause.has_remedy)), ..story }
}

pub fn remedy_by_option(analysis: &Analysis, kind: CauseKind) -> Option<String> {
    let option = disabling_option(analysis, kind)?;
    Some(format!("The run has {option}. Leave that out to measure what runs by default."))
}

/// The compiler's own reasons come first among the facts, and their remedy is the more exact.
fn with_proofs(mut story: Story, proofs: &[&Decision]) -> Story {
    const MOST: usize = 3;
    let sentence = |decision: &&Decision| {
        let frame = &decision.frames[0];
        let line = frame.line.map(|line| format!(", line {line}")).unwrap_or_default();
        let needs_place = matches!(decision.kind, DecisionKind::Receivers { .. } | DecisionKind::Branch { .. });
        let place = if needs_place { format!("{}{line}: ", short_method(&frame.method)) } else { String::new() };
        place + &decisions::sentence(decision)
    };
    story.facts.splice(..0, proofs.iter().take(MOST).map(sentence));
    story.remedy = proofs.first().and_then(|decision| decisions::remedy(decision)).or(story.remedy);
    story
}

pub fn worded(analysis: &Analysis, cause: &Cause) -> Worded {
    let story = story(analysis, cause);
    let (source, callee) = (cause.source.as_ref(), cause.callee.as_deref());
    let in_ledger = format!("About {} of the samples are in {}", rough(cause.share), story.subject);
    let call =
        analysis.calls().all.iter().find(|call| Some(&call.source) == source && call.callee.as_deref() == callee);
    let mut detail = match (&story.opening, call.filter(|_| callee.is_some())) {
        (Some(opening), _) => opening.clone(),
        (None, Some(call)) => format!("{}. {in_ledger}.", takes(source, callee, call.share)),
        (None, None) => format!("{in_ledger}{}.", place(source)),
    };
    for fact in &story.facts {
        detail += &format!(" {fact}");
    }
    let command = settling_command(analysis, cause, &mut detail);
    Worded {
        kind: Some(cause.kind),
        headline: story.headline,
        detail,
        certainty: Some(experiments::with_test(certainty(analysis, cause), cause)),
        remedy: story.remedy,
        command,
        source: cause.source.clone(),
        insts: cause.insts.clone(),
    }
}

/// What the shares of the ledger are shares of.
pub fn denominator(analysis: &Analysis) -> &'static str {
    if analysis.ledger().share_of(CauseKind::Waiting) > Share::NONE { "time" } else { "samples" }
}

/// The ledger is an estimate, so its shares have no decimals.
pub fn rough(share: Share) -> String {
    format!("{:.0}%", share.0)
}

/// ` (Dot::slow, near line 21)`, or nothing.
pub fn place(source: Option<&SourceLine>) -> String {
    let Some(source) = source else { return String::new() };
    let method = without_compiler(short_method(&source.method));
    source.line.map_or_else(|| format!(" ({method})"), |line| format!(" ({method}, near line {line})"))
}

fn certainty(analysis: &Analysis, cause: &Cause) -> String {
    let largest = analysis.ledger().entries_of(cause.kind).next();
    let is_listed =
        largest.is_some_and(|entry| entry.compilation().is_some() && !matches!(entry.evidence, Evidence::Name));
    let how = match (cause.certainty, cause.kind.traits().counter) {
        _ if cause.kind == CauseKind::Unsteady => "measured by JMH",
        (Certainty::Likely, _) if cause.kind == CauseKind::OptimisedAway => {
            "likely, since only the compiler's log shows what was inlined"
        }
        (Certainty::Likely, _) if cause.kind == CauseKind::FalseSharing => {
            "likely, since the samples do not show which object is written"
        }
        (Certainty::Likely, _) if cause.kind == CauseKind::CostlyCall => {
            "likely, since samples do not show how long a start takes"
        }
        _ if cause.kind == CauseKind::Waiting && cause.source.is_none() => "seen in the number of the samples",
        _ if cause.mistake().is_some() || matches!(cause.kind, CauseKind::CostlyCall | CauseKind::Waiting) => {
            "seen in the stacks"
        }
        (Certainty::Seen, _) if is_listed || cause.kind == CauseKind::OptimisedAway => "seen in the code",
        (Certainty::Seen, _) => "seen in the names of the hot code",
        (Certainty::Likely, Some(Counter::BranchMisses)) => {
            "likely, since only a hardware counter can prove a misprediction"
        }
        (Certainty::Likely, Some(Counter::CacheMisses)) => {
            "likely, since only a hardware counter can prove a cache miss"
        }
        (Certainty::Likely, None) if is_listed => "likely, since the listing shows only a part of it",
        (Certainty::Likely, None) => "likely, since few of these samples have a name that proves it",
        (Certainty::Measured, None) => "measured by -prof gc",
        (Certainty::Measured, Some(counter)) => {
            let misses =
                analysis.benchmark().and_then(|benchmark| counter.per_operation(benchmark)).unwrap_or_default();
            let what = if counter == Counter::BranchMisses { "branch misses" } else { "L1 misses" };
            &format!("measured, with {} {what} per operation", estimate(misses))
        }
    };
    format!("Certainty: {how}.")
}

fn settling_command(analysis: &Analysis, cause: &Cause, text: &mut String) -> Option<String> {
    let run = analysis.run.as_ref().filter(|run| run.benchmark.name.is_some())?;
    let is_shared = Case { analysis, kind: cause.kind }.threads() > 1.0;
    let change = match (cause.kind, cause.certainty) {
        (kind, Certainty::Likely) if kind.traits().counter.is_some() && rerun::has_counters(&run.benchmark) => {
            Change::Counters
        }
        (CauseKind::Allocation | CauseKind::Boxing | CauseKind::Exceptions, Certainty::Likely) => Change::Allocations,
        (CauseKind::Locking | CauseKind::Atomics | CauseKind::SupertypeScan, _) if is_shared => Change::Threads(1),
        (kind @ CauseKind::NotCompiled, _)
            if disabling_option(analysis, kind).is_none() && !has_warmed_up(analysis) =>
        {
            Change::LongerWarmup
        }
        _ => return None,
    };
    Some(super::rerun::suggest(&run.benchmark, run.fork, &change, text))
}

/// The first few of some names, each once: `a, b and 2 more`.
fn some_of(names: impl IntoIterator<Item = String>) -> Option<String> {
    const MOST: usize = 3;
    let mut distinct: Vec<String> = Vec::new();
    let mut seen = FxHashSet::default();
    distinct.extend(names.into_iter().filter(|name| seen.insert(name.clone())));
    if distinct.len() > MOST + 1 {
        let more = distinct.split_off(MOST).len();
        distinct.push(format!("{more} more"));
    }
    if distinct.is_empty() { None } else { Some(super::numbers::listed(&distinct)) }
}
