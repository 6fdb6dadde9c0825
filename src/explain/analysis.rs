//! A profile, and everything that is derived from it. Each part is derived when it is first needed.

use super::calls::Calls;
use super::causes::{self, Cause};
use super::compiled::Explained;
use super::findings::{self, Finding};
use super::ledger::{Ledger, untimed};
use super::{Compiled, ExplainedLoop, OwnCode, Shortfall, Timing};
use crate::isa::{self, Abi};
use crate::link::Profile;
use crate::model::{
    Benchmark, CompilationId, Coverage, EventId, IndexVec, InstRef, LoopRef, Setup, Share, Stacks, Tier, is_harness,
    without_compiler,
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
    pub own: OwnCode,
    /// The share of the first event's samples that fall into listed code.
    pub listed_share: Option<Share>,
    explained: IndexVec<CompilationId, OnceLock<Explained>>,
    ranked_loops: OnceLock<Vec<LoopRef>>,
    has_untimed_code: OnceLock<bool>,
    ledger: OnceLock<Ledger>,
    inlined: OnceLock<Stacks>,
    calls: OnceLock<Calls>,
    causes: OnceLock<(Vec<Cause>, Vec<Cause>)>,
    findings: OnceLock<Vec<Finding>>,
}

impl Analysis {
    pub fn new(profile: Profile, run: Option<Run>, own: OwnCode) -> Self {
        Self {
            timing: run.as_ref().and_then(|run| Timing::of(&run.benchmark, run.fork)),
            shortfall: Shortfall::of(&profile, run.as_ref().map(|run| &run.benchmark)),
            abi: abi_of(&profile),
            listed_share: profile.listed_share(EventId::FIRST),
            explained: profile.compilations.iter().map(|_| OnceLock::new()).collect(),
            ranked_loops: OnceLock::new(),
            has_untimed_code: OnceLock::new(),
            ledger: OnceLock::new(),
            inlined: OnceLock::new(),
            calls: OnceLock::new(),
            own,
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
        let called = self.profile.stacks.iter().flat_map(|stacks| &stacks.frames).map(|frame| frame.method.clone());
        let named = self.causes().iter().filter_map(|cause| Some(cause.source.as_ref()?.method.clone()));
        self.relevant().flat_map(|compiled| compiled.code.methods.iter().cloned()).chain(called).chain(named).collect()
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
            compilations.sort_by_cached_key(|compiled| compiled.code.instructions.first().map(|first| first.address));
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

    /// The instruction that a profile opens on: one of the line that the verdict names, or else of the main loop.
    pub fn first_focus(&self) -> Option<InstRef> {
        self.focus_on_cause().or_else(|| self.focus_on_loop())
    }

    fn focus_on_cause(&self) -> Option<InstRef> {
        let cause = self.causes().first()?;
        let source = cause.source.as_ref().filter(|source| source.line.is_some())?;
        let is_on_line = |place: &InstRef| {
            let code = &self.profile.listing(place.compilation).code;
            code.attributed(place.inst).any(|site| site.line == source.line && code.method(site) == source.method)
        };
        // The samples of an instruction stand on the next.
        let weight = |place: &InstRef| {
            let compiled = self.compiled(place.compilation);
            let heat = compiled.graph.next(place.inst).map_or(0.0, |next| compiled.heat.main_weight(next));
            (heat, cause.callee.is_some() && compiled.is_java_call(place.inst))
        };
        let hottest = |places: &mut dyn Iterator<Item = InstRef>| {
            places
                .filter(is_on_line)
                .map(|place| (weight(&place), place))
                .reduce(|best, next| if next.0 > best.0 { next } else { best })
        };
        let mut all =
            self.relevant().flat_map(|compiled| compiled.code.ids().map(move |inst| compiled.reference(inst)));
        hottest(&mut cause.insts.iter().copied()).or_else(|| hottest(&mut all)).map(|(_, place)| place)
    }

    fn focus_on_loop(&self) -> Option<InstRef> {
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

    /// The same for the main event.
    pub fn sampled_timing(&self) -> Option<Timing> {
        self.timing_for(EventId::FIRST)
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

    /// Those of a file, or else the inlined frames of the listing.
    pub fn stacks(&self) -> &Stacks {
        self.profile
            .stacks
            .as_deref()
            .unwrap_or_else(|| self.inlined.get_or_init(|| crate::link::stacks::inlined(&self.profile)))
    }

    pub fn calls(&self) -> &Calls {
        self.calls.get_or_init(|| Calls::new(self))
    }

    /// Whether an operation is a part of one call of the benchmark, as with `@OperationsPerInvocation`. JMH does not print
    /// that. But a call costs a cycle outside the benchmark's own loops, and the samples there would then be more.
    pub fn is_batched(&self) -> bool {
        const CYCLE_NANOS: f64 = 0.3;
        let Some((main, timing)) = self.main_loop().zip(self.timing) else { return false };
        let shares = main.share().zip(main.compiled.whole_share()).filter(|_| main.facts.role == super::Role::Plain);
        let is_main = |&(_, whole): &(Share, Share)| whole > Share::ALL.times(0.5) && !main.shape.is_open();
        shares.filter(is_main).is_some_and(|(own, whole)| {
            own > whole.times(0.97) && timing.nanos * (1.0 - own.0 / whole.0) < CYCLE_NANOS && timing.nanos < 100.0
        })
    }

    /// Largest first. Empty when none was found.
    pub fn causes(&self) -> &[Cause] {
        &self.causes.get_or_init(|| causes::find(self)).0
    }

    pub fn refuted_causes(&self) -> &[Cause] {
        &self.causes.get_or_init(|| causes::find(self)).1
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
    if names.any(|name| without_compiler(name) != name) { abi.for_zing() } else { abi }
}
