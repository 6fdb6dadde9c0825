//! What a profile means: control flow, loops, idioms, inlining, findings and comparisons.

mod advice;
mod code;
pub mod compare;
mod findings;
mod graph;
mod idioms;
pub mod inlining;
mod loops;
mod outline;
mod scc;
mod skid;
mod timing;

pub use advice::advice;
pub use findings::{Finding, run_findings};
pub use idioms::{Idiom, IdiomKind};
pub use loops::{Chain, Loop, Role};
pub use timing::Timing;

use crate::legacy::isa::Op;
use crate::legacy::model::{Benchmark, Profile};
use code::Code;
use graph::Graph;

/// A profile, and everything that is derived from it.
pub struct Study {
    pub profile: Profile,
    /// One per instruction.
    pub ops: Vec<Op>,
    graph: Graph,
    /// A loop comes before those inside it. Loops that start outside the listing come last.
    pub loops: Vec<Loop>,
    /// Per instruction, the innermost loop that holds it.
    pub loop_at: Vec<Option<u32>>,
    pub idioms: Vec<Idiom>,
    /// Per instruction, the most specific idiom that it is part of.
    pub idiom_at: Vec<Option<u32>>,
    pub timing: Option<Timing>,
    pub findings: Vec<Finding>,
}

impl Study {
    /// `report` says which of the benchmark's reports the profile is.
    pub fn new(profile: Profile, benchmark: &Benchmark, report: usize) -> Self {
        let (ops, graph) = Code::prepare(&profile);
        let code = Code::new(&profile, &ops, &graph);
        let polls = code.polls();
        let (mut loops, loop_at) = loops::find(code, &polls);
        let (idioms, idiom_at) = idioms::find(code, &polls, &loops, &loop_at, &benchmark.setup);
        loops::gather_facts(code, &mut loops, &loop_at, &idioms);
        let timing = Timing::of(benchmark, report);
        let mut study = Self { profile, ops, graph, loops, loop_at, idioms, idiom_at, timing, findings: Vec::new() };
        study.findings = findings::find(&study, benchmark, report);
        study
    }

    fn code(&self) -> Code<'_> {
        Code::new(&self.profile, &self.ops, &self.graph)
    }

    /// The row that a direct jump goes to, if it is listed.
    pub fn target_of(&self, row: usize) -> Option<usize> {
        self.graph.target(row)
    }

    /// The same for jumps and calls.
    pub fn destination_of(&self, row: usize) -> Option<usize> {
        self.target_of(row).or_else(|| self.idiom_of(row)?.callee)
    }

    pub fn jumps_to(&self, row: usize) -> &[usize] {
        self.graph.jumps_to(row)
    }

    pub fn loop_of(&self, row: usize) -> Option<&Loop> {
        self.loop_at[row].map(|index| &self.loops[index as usize])
    }

    pub fn idiom_of(&self, row: usize) -> Option<&Idiom> {
        self.idiom_at[row].map(|index| &self.idioms[index as usize])
    }

    /// How the time of one operation divides by an event's samples, if they measure time.
    pub fn timing_for(&self, event: usize) -> Option<Timing> {
        let profile = &self.profile;
        self.timing
            .filter(|_| profile.events.get(event).is_some_and(|e| e.measures_time()) && profile.whole[event].is_some())
    }

    /// Loops, by the heat that is not in loops inside them. Without heat, the most unrolled come first.
    pub fn ranked_loops(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.loops.len()).collect();
        let unrolling =
            |found: &Loop| (!found.has_children, found.facts.step.map_or(0, i64::unsigned_abs), found.rows.len());
        order.sort_by(|&a, &b| {
            let (a, b) = (&self.loops[a], &self.loops[b]);
            b.own_heat.total_cmp(&a.own_heat).then_with(|| unrolling(b).cmp(&unrolling(a)))
        });
        order
    }

    /// Where to look first among `rows`: the hottest line of the hottest loop, or else the hottest line.
    pub fn focus(&self, rows: &[usize], event: usize) -> Option<usize> {
        let profile = &self.profile;
        let hottest = profile.hottest(rows, event);
        let mut inside = self.ranked_loops().into_iter().map(|index| &self.loops[index]);
        let heat: f64 = rows.iter().map(|&row| profile.count(row, 0)).sum();
        let main =
            inside.find(|found| rows.binary_search(&found.header).is_ok()).filter(|found| found.own_heat >= heat / 4.0);
        let in_loop = main.map(|found| profile.hottest(&found.rows, event).unwrap_or(found.rows[0]));
        in_loop.filter(|row| rows.binary_search(row).is_ok()).or(hottest).or(rows.first().copied())
    }

    /// The row that a profile opens on.
    pub fn first_focus(&self) -> Option<usize> {
        let hottest_loop = self.ranked_loops().first().map(|&index| &self.loops[index]);
        let all: f64 = (0..self.profile.code.len()).map(|row| self.profile.count(row, 0)).sum();
        let listing = hottest_loop
            .filter(|found| found.own_heat >= all / 10.0)
            .and_then(|found| self.profile.listing_of(found.header));
        self.focus(&self.profile.listings.get(listing.unwrap_or(0))?.rows, 0)
    }
}

/// Only the control-flow graph and its loops, for the benchmark.
pub fn count_loops(profile: &Profile) -> usize {
    let (ops, graph) = Code::prepare(profile);
    let code = Code::new(profile, &ops, &graph);
    loops::find(code, &code.polls()).0.len()
}
