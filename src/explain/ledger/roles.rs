//! What each method and each call is to the benchmark: JMH's, the compiler's, recursive or megamorphic.

use super::calls::{calls_itself, invoked, warm_calls, warm_idioms};
use super::families::{self, Family};
use super::{CauseKind, untimed};
use crate::explain::idioms::{Idiom, IdiomKind};
use crate::explain::{Analysis, Compiled, Role};
use crate::model::{
    CompilationId, Flow, InstId, Mode, Owner, Share, Tier, bare_name, benchmark_of_stub, class_of, is_harness,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// An inline cache holds one class, and C2 inlines for two.
const MEGAMORPHIC: usize = 3;

pub struct Roles<'a> {
    analysis: &'a Analysis,
    /// The hot code of the tables and the listing, by method.
    hot: Vec<(&'a Owner, Share)>,
    /// The bare name of the `@Benchmark` method.
    benchmark: Option<&'a str>,
    /// The bare names of the methods that are called through dispatch stubs.
    megamorphic: FxHashSet<&'a str>,
    recursive: FxHashSet<CompilationId>,
    has_dispatch_stubs: bool,
    has_open_handles: bool,
    /// The Vector API runs its fallback in Java.
    has_scalar_vectors: bool,
    /// The sampled code allocates boxes, and nothing else.
    pub allocates_only_boxes: bool,
    /// The interpreter and C1 code run something else than the benchmark.
    is_fully_compiled: bool,
    /// JMH's loop holds the whole benchmark, and calls nothing.
    pub is_self_contained: bool,
}

impl<'a> Roles<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let hot = hot_code(analysis);
        let families: Vec<(Family, Share)> = hot.iter().map(|&(owner, share)| (families::of(owner), share)).collect();
        let share_of = |wanted: Family| -> Share {
            families.iter().filter(|&&(family, _)| family == wanted).map(|&(_, share)| share).sum()
        };
        let has_nameless_stub =
            analysis.relevant().any(|compiled| kind_of_nameless(compiled) == Some(CauseKind::MegamorphicCall));
        let mut roles = Self {
            analysis,
            benchmark: benchmark_name(analysis, &hot),
            megamorphic: FxHashSet::default(),
            recursive: FxHashSet::default(),
            has_dispatch_stubs: has_nameless_stub
                || share_of(Family::Of(CauseKind::MegamorphicCall)) >= Share::NOTICEABLE,
            has_open_handles: share_of(Family::Of(CauseKind::NonConstantHandle)) >= Share::NOTICEABLE,
            has_scalar_vectors: share_of(Family::Of(CauseKind::NotVectorised)) >= Share::NOTICEABLE,
            allocates_only_boxes: allocates_only_boxes(analysis),
            is_fully_compiled: false,
            is_self_contained: is_self_contained(analysis),
            hot,
        };
        roles.is_fully_compiled =
            roles.is_self_contained || (roles.compiler_runs_as_java() && roles.benchmark_is_optimised());
        let methods_by_name = roles.methods_by_name();
        if roles.has_dispatch_stubs {
            // The call itself can lie in code that is too cool to be listed.
            let overridden = methods_by_name.iter().filter(|(_, methods)| methods.len() >= MEGAMORPHIC);
            roles.megamorphic.extend(overridden.map(|(&name, _)| name));
        }
        for compiled in analysis.relevant() {
            for call in warm_calls(compiled) {
                let name = invoked(compiled, call);
                let targets = name.and_then(|name| methods_by_name.get(name)).map_or(0, FxHashSet::len);
                if call.is_virtual_call() && (roles.has_dispatch_stubs || targets >= MEGAMORPHIC) {
                    roles.megamorphic.extend(name);
                } else if targets <= 1 && calls_itself(compiled, call) {
                    roles.recursive.insert(compiled.id);
                }
            }
        }
        roles
    }

    fn methods_by_name(&self) -> FxHashMap<&'a str, FxHashSet<&'a str>> {
        let mut methods: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
        for &(owner, _) in self.hot.iter().filter(|(_, share)| *share >= Share::NOTICEABLE) {
            methods.entry(bare_name(&owner.name)).or_default().insert(&owner.name);
        }
        methods
    }

    /// Without libgraal, Graal is Java code that starts in the interpreter like any other.
    fn compiler_runs_as_java(&self) -> bool {
        self.hot.iter().any(|(owner, _)| families::is_graal(&owner.name))
    }

    fn benchmark_is_optimised(&self) -> bool {
        let is_optimised = |owner: &Owner| owner.tier() == Tier::Optimised;
        let stands_alone = self.hot.iter().any(|(owner, _)| is_optimised(owner) && self.is_benchmark(owner));
        let mut stubs = self.analysis.relevant().filter(|compiled| is_harness(&compiled.owner().name));
        stands_alone || stubs.any(|stub| is_optimised(stub.owner()) && !self.calls_benchmark(stub))
    }

    fn is_benchmark(&self, owner: &Owner) -> bool {
        let class = class_of(&owner.name).replace('$', ".");
        let in_class = self
            .analysis
            .benchmark()
            .and_then(|benchmark| benchmark.name.as_ref())
            .is_none_or(|name| name.starts_with(&class));
        self.benchmark == Some(bare_name(&owner.name)) && in_class
    }

    /// Whether a compilation of JMH's loop calls the benchmark, and so has not inlined it.
    fn calls_benchmark(&self, stub: Compiled) -> bool {
        warm_calls(stub).any(|call| {
            let is_inlined_caller = stub.code.attributed(call.anchor).any(|frame| !is_harness(stub.code.method(frame)));
            !is_inlined_caller && self.benchmark.is_some() && invoked(stub, call) == self.benchmark
        })
    }

    /// The kind of all of a function's samples, if its name settles that.
    pub fn kind_by_name(&self, owner: &Owner) -> Option<CauseKind> {
        self.kind_in_family(owner, families::of(owner))
    }

    /// The same, for a caller that has looked up the family.
    pub fn kind_in_family(&self, owner: &Owner, family: Family) -> Option<CauseKind> {
        match family {
            Family::Of(kind) => Some(kind),
            Family::Handle if self.has_open_handles => Some(CauseKind::NonConstantHandle),
            Family::VectorApi if self.has_scalar_vectors => Some(CauseKind::NotVectorised),
            _ if matches!(owner.tier(), Tier::Interpreter | Tier::C1) && self.is_fully_compiled => {
                Some(CauseKind::OtherThreads)
            }
            _ if owner.tier() == Tier::Interpreter => Some(CauseKind::NotCompiled),
            _ => None,
        }
    }

    pub fn kind_of_whole(&self, compiled: Compiled) -> Option<CauseKind> {
        let owner = compiled.owner();
        if is_harness(&owner.name) && self.calls_benchmark(compiled) {
            return Some(CauseKind::Harness);
        }
        self.kind_by_name(owner).or_else(|| kind_of_nameless(compiled))
    }

    /// The kind of a compiled method that has no listing, if anything is known of it.
    pub fn kind_of_unlisted(&self, owner: &Owner) -> Option<CauseKind> {
        let calls_benchmark =
            || self.hot.iter().any(|(other, share)| self.is_benchmark(other) && *share >= Share::SUBSTANTIAL);
        let has_inlined_it =
            || self.analysis.relevant().any(|stub| is_harness(&stub.owner().name) && !self.calls_benchmark(stub));
        if is_harness(&owner.name) && calls_benchmark() && !has_inlined_it() {
            Some(CauseKind::Harness)
        } else if self.awaits_compiler(owner) {
            Some(CauseKind::NotCompiled)
        } else {
            None
        }
    }

    /// Whether it is C1 code that stands in for optimised code.
    pub fn awaits_compiler(&self, owner: &Owner) -> bool {
        let has_optimised =
            || self.hot.iter().any(|(other, share)| other.tier() == Tier::Optimised && *share >= Share::NOTICEABLE);
        owner.tier() == Tier::C1 && !(owner.is_final_c1() && has_optimised())
    }

    pub fn kind_of_call(&self, compiled: Compiled, call: &Idiom) -> CauseKind {
        match invoked(compiled, call) {
            Some(name) if call.is_virtual_call() && self.megamorphic.contains(name) => CauseKind::MegamorphicCall,
            Some(name) if families::links_handle(name) => CauseKind::NonConstantHandle,
            _ if self.recursive.contains(&compiled.id) && calls_itself(compiled, call) => CauseKind::Recursion,
            _ => CauseKind::CallOverhead,
        }
    }

    /// The kind of a method's entry and return.
    pub fn kind_of_frame(&self, compiled: Compiled) -> CauseKind {
        let owner = compiled.owner();
        if self.recursive.contains(&compiled.id) {
            CauseKind::Recursion
        } else if self.is_benchmark(owner) || is_harness(&owner.name) {
            CauseKind::Harness
        } else if self.megamorphic.contains(bare_name(&owner.name)) {
            CauseKind::MegamorphicCall
        } else if self.benchmark.is_none() && self.hot.len() == 1 {
            // In an excerpt of one method, nothing says that its caller is more than JMH.
            CauseKind::Work
        } else {
            CauseKind::CallOverhead
        }
    }

    /// Sample mode does, and a fixture with `Level.Invocation`.
    pub fn jmh_reads_clock(&self) -> bool {
        self.analysis.benchmark().is_some_and(|benchmark| benchmark.mode == Some(Mode::Sample))
            || self.analysis.relevant().any(|stub| !untimed::timestamps(stub).is_empty())
    }

    pub fn polls_for_harness(&self, compiled: Compiled, poll: InstId) -> bool {
        compiled.loop_around(poll).is_some_and(|around| around.facts.role == Role::Measurement)
    }
}

/// Code that JMH lists under no name was made by no compiler. A dispatch stub ends in a jump through the method that it found.
fn kind_of_nameless(compiled: Compiled) -> Option<CauseKind> {
    if compiled.owner().name != Owner::NAMELESS_STUB || !compiled.code.sites.is_empty() {
        return None;
    }
    let jumps_through_memory = |inst: InstId| {
        let op = &compiled.ops[inst];
        let is_jump = compiled.flow(inst) == Flow::Jump && compiled.code.instructions[inst].destination.is_none();
        is_jump
            && compiled
                .load_of(inst, op.a)
                .is_some_and(|load| compiled.ops[load].mem.is_some_and(|mem| mem.index.is_none()))
    };
    let returns = compiled.code.ids().any(|inst| compiled.flow(inst) == Flow::Return);
    Some(if !returns && compiled.code.ids().any(jumps_through_memory) {
        CauseKind::MegamorphicCall
    } else {
        CauseKind::LibraryCall
    })
}

fn hot_code(analysis: &Analysis) -> Vec<(&Owner, Share)> {
    let profile = &analysis.profile;
    let share = |counts: &[Option<f64>]| profile.scale.main_share_of(counts).unwrap_or_default();
    let mut hot: Vec<(&Owner, Share)> =
        profile.table_of_methods().rows.iter().map(|row| (&row.owner, share(&row.counts))).collect();
    if hot.is_empty() {
        hot.extend(profile.compilations.iter().map(|compilation| (&compilation.owner, share(&compilation.weights))));
    }
    hot.retain(|&(_, share)| share > Share::NONE);
    hot
}

/// Without a banner, the name of JMH's loop tells.
fn benchmark_name<'a>(analysis: &'a Analysis, hot: &[(&'a Owner, Share)]) -> Option<&'a str> {
    if let Some(name) = analysis.benchmark().and_then(|benchmark| benchmark.name.as_deref()) {
        return name.rsplit('.').next();
    }
    hot.iter().find_map(|(owner, _)| benchmark_of_stub(&owner.name))
}

fn is_self_contained(analysis: &Analysis) -> bool {
    if analysis.setup().is_some_and(|setup| setup.is_group()) {
        return false;
    }
    analysis.ranked_loops().any(|candidate| {
        let is_steady = candidate.compiled.owner().tier() == Tier::Optimised
            && candidate.share().is_some_and(|share| share >= Share::SUBSTANTIAL);
        candidate.facts.role == Role::Measurement
            && is_steady
            && !candidate.shape.is_open()
            && candidate.facts.work.calls == 0
    })
}

fn allocates_only_boxes(analysis: &Analysis) -> bool {
    let sampled = analysis.relevant().flat_map(warm_idioms);
    let mut allocations = sampled.filter(|idiom| idiom.kind() == IdiomKind::Allocation).peekable();
    allocations.peek().is_some() && allocations.all(|allocation| allocation.class().is_some_and(families::is_box))
}
