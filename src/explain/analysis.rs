//! A profile, and everything that is derived from it. Each part is derived when it is first needed.

use super::causes::{self, Cause};
use super::compiled::Explained;
use super::findings::{self, Finding};
use super::ledger::{Ledger, untimed};
use super::{Compiled, ExplainedLoop, Shortfall, Timing};
use crate::isa::{self, Abi};
use crate::link::Profile;
use crate::model::{
    Benchmark, CompilationId, Coverage, EventId, IndexVec, InstRef, LoopRef, Setup, Share, Tier, is_harness,
};
use std::sync::OnceLock;

/// A listing without heat can hold every method of a JVM's life. Only this many, the last compiled, are searched for
/// a main loop and findings. The others are analysed when they are opened.
const MOST_UNSAMPLED: usize = 200;

/// Below this share no loop is the main one.
const LEAST_MAIN_LOOP: Share = Share(3.0);

/// The fork of a benchmark that a profile is from.
#[derive(Clone, Debug)]
pub struct Run {
    pub benchmark: Benchmark,
    /// Indexes the benchmark's reports.
    pub fork: usize,
}

pub struct Analysis {
    pub profile: Profile,
    /// `None` for a saved log on its own.
    pub run: Option<Run>,
    pub timing: Option<Timing>,
    pub shortfall: Option<Shortfall>,
    pub abi: Abi,
    /// The share of the first event's samples that fall into listed code.
    pub listed_share: Option<Share>,
    explained: IndexVec<CompilationId, OnceLock<Explained>>,
    ranked_loops: OnceLock<Vec<LoopRef>>,
    has_untimed_code: OnceLock<bool>,
    ledger: OnceLock<Ledger>,
    causes: OnceLock<Vec<Cause>>,
    findings: OnceLock<Vec<Finding>>,
}

impl Analysis {
    pub fn new(profile: Profile, run: Option<Run>) -> Self {
        Self {
            timing: run.as_ref().and_then(|run| Timing::of(&run.benchmark, run.fork)),
            shortfall: Shortfall::of(&profile, run.as_ref().map(|run| &run.benchmark)),
            abi: abi_of(&profile),
            listed_share: profile.listed_share(EventId::FIRST),
            explained: profile.compilations.iter().map(|_| OnceLock::new()).collect(),
            ranked_loops: OnceLock::new(),
            has_untimed_code: OnceLock::new(),
            ledger: OnceLock::new(),
            causes: OnceLock::new(),
            findings: OnceLock::new(),
            profile,
            run,
        }
    }

    pub fn benchmark(&self) -> Option<&Benchmark> {
        self.run.as_ref().map(|run| &run.benchmark)
    }

    pub fn setup(&self) -> Option<&Setup> {
        self.benchmark().map(|benchmark| &*benchmark.setup)
    }

    pub fn compiled(&self, id: CompilationId) -> Compiled<'_> {
        self.explained[id].get_or_init(|| Explained::new(self, id)).view(self, id)
    }

    /// The compilations that the profile as a whole is judged by, hottest first.
    pub fn relevant(&self) -> impl Iterator<Item = Compiled<'_>> {
        let compilations = &self.profile.compilations;
        let is_unsampled = self.profile.coverage == Coverage::None;
        let skipped = if is_unsampled { compilations.len().saturating_sub(MOST_UNSAMPLED) } else { 0 };
        let is_relevant = move |&id: &CompilationId| {
            let compilation = &compilations[id];
            is_unsampled || !compilation.is_complete || compilation.weights.iter().any(Option::is_some)
        };
        compilations.indices().skip(skipped).filter(is_relevant).map(|id| self.compiled(id))
    }

    /// The Java methods that the sampled code comes from.
    pub fn sampled_methods(&self) -> Vec<String> {
        self.relevant().flat_map(|compiled| compiled.code.methods.iter().cloned()).collect()
    }

    pub fn address(&self, inst: InstRef) -> u64 {
        self.profile.listing(inst.compilation).code.address(inst.inst)
    }

    pub fn explained_loop(&self, reference: LoopRef) -> ExplainedLoop<'_> {
        self.compiled(reference.compilation).explained_loop(reference.id)
    }

    /// The loops of the relevant compilations, by [`ExplainedLoop::rank`] and then by address.
    pub fn ranked_loops(&self) -> impl Iterator<Item = ExplainedLoop<'_>> {
        let ranked = self.ranked_loops.get_or_init(|| {
            let mut compilations: Vec<Compiled> = self.relevant().collect();
            compilations.sort_by_key(|compiled| compiled.code.instructions.first().map(|first| first.address));
            let mut loops: Vec<ExplainedLoop> = compilations.into_iter().flat_map(Compiled::explained_loops).collect();
            // A stub that is not linked yet jumps to itself.
            loops.retain(|candidate| candidate.shape.insts.len() > 1);
            loops.sort_by(ExplainedLoop::rank);
            loops.iter().map(ExplainedLoop::reference).collect()
        });
        ranked.iter().map(|&reference| self.explained_loop(reference))
    }

    /// The loop that "the main loop" means everywhere: the first by rank, unless it is known to be cold.
    pub fn main_loop(&self) -> Option<ExplainedLoop<'_>> {
        self.ranked_loops().next().filter(can_be_main)
    }

    /// The instruction that a profile opens on.
    pub fn first_focus(&self) -> Option<InstRef> {
        let hottest = self.profile.compilations.indices().next()?;
        let is_major = |id: CompilationId| self.weight(id) * 2.0 >= self.weight(hottest);
        let of_main_loop = self.main_loop().map(|main| main.compiled.id).filter(|&id| is_major(id));
        let compiled = self.compiled(self.loop_of_first_cause().or(of_main_loop).unwrap_or(hottest));
        Some(compiled.reference(compiled.focus(EventId::FIRST)?))
    }

    /// The Java code that runs the first cause in a loop: the call, and not the stub or the callee.
    fn loop_of_first_cause(&self) -> Option<CompilationId> {
        let mut entries = self.ledger().entries_of(self.causes().first()?.kind);
        entries.find_map(|entry| {
            let compiled = self.compiled(entry.compilation()?);
            let is_in_loop = compiled.loop_of(entry.insts().first()?.inst).is_some();
            if is_in_loop && compiled.owner().tier() == Tier::Optimised { Some(compiled.id) } else { None }
        })
    }

    fn weight(&self, id: CompilationId) -> f64 {
        self.profile.compilations[id].weights.first().copied().flatten().unwrap_or(0.0)
    }

    /// How the time of one operation divides by an event's samples, if they measure time.
    pub fn timing_for(&self, event: EventId) -> Option<Timing> {
        let scale = &self.profile.scale;
        let is_time = scale.events.get(event)?.measures_time() && scale.whole[event].is_some();
        if is_time && self.shortfall.is_none() && !self.has_untimed_code() { self.timing } else { None }
    }

    /// Whether JMH's loop spends samples outside the timestamps that make the score.
    fn has_untimed_code(&self) -> bool {
        *self.has_untimed_code.get_or_init(|| {
            let mut stubs = self.profile.sampled_compilations();
            stubs.any(|id| {
                is_harness(&self.profile.compilations[id].owner.name)
                    && !untimed::instructions(self.compiled(id)).is_empty()
            })
        })
    }

    pub fn ledger(&self) -> &Ledger {
        self.ledger.get_or_init(|| Ledger::new(self))
    }

    /// Largest first. Empty when none was found.
    pub fn causes(&self) -> &[Cause] {
        self.causes.get_or_init(|| causes::find(self))
    }

    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| findings::find(self))
    }
}

pub(super) fn can_be_main(candidate: &ExplainedLoop) -> bool {
    candidate.own_share().is_none_or(|share| share >= LEAST_MAIN_LOOP)
}

fn abi_of(profile: &Profile) -> Abi {
    let abi = *isa::of(profile.arch).abi();
    let mut names = profile.regions.iter().map(|region| &region.owner.name);
    // Zing tags each method with its compiler.
    if names.any(|name| name.ends_with("[Falcon]") || name.ends_with("[C1]")) { abi.for_zing() } else { abi }
}
