//! The gap between two scores, split by cause.
//!
//! Each side's ledger is turned into time per operation, and the faster side's is subtracted from the slower side's:
//!
//! ```text
//!                 slow, 24 ns    fast, 14 ns    extra
//! zeroing         35%   8.4       0%   0         8.4    84% of the gap
//! copying         38%   9.1      55%   7.7       1.4    it only grows with the rest
//! ordinary work   27%   6.5      45%   6.3       0.2
//! ```
//!
//! A wrong cause is worse than none, so each test below leans towards silence.

use super::budget::Budget;
use super::likeness::{Likeness, waits_as_long};
use super::same_program;
use super::trip::{ORDINARY, dominant_loop};
use super::work::{self, WorkDifference};
use super::{Ratio, Side};
use crate::explain::Timing;
use crate::explain::causes::Cause;
use crate::explain::ledger::CauseKind::{self, *};
use crate::model::descending;

/// Below this factor, the error of the shares is larger than the gap.
const LEAST_FACTOR: f64 = 1.03;

/// A cause accounts for this part of the gap, and the first one for that part.
const SUBSTANTIAL: f64 = 0.1;
const LEADING: f64 = 0.25;

/// Where samples land varies between two runs of one program by about this part of an operation.
const NOISE: f64 = 0.04;

/// If a kind's time differs by more than this many gaps, the sides only spend their time differently.
const MOST_GAPS: f64 = 5.0;

/// A kind stands out if its share is this many times that on the faster side.
const SHARE_FACTOR: f64 = 3.0;

/// A kind that both sides have in like shares must hold this part of the slower side, and take that many times as long.
const LARGE: f64 = 0.3;
const GROWTH: f64 = 1.5;

/// The ledger infers a wait from the pattern of the heat, and checks and spills collect samples whatever the code waits
/// for. So neither can explain a smaller factor.
const LEAST_FACTOR_OF_HEAT: f64 = 1.25;

/// Where only the slower side has a cause and what comes with it, each in this part of its time, they count as one.
pub(super) const LEAST_ROOT: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Gap {
    pub slower: usize,
    /// The side whose score is not that of its work. The one cause is then that side's.
    pub void: Option<usize>,
    /// Largest first.
    pub causes: Vec<GapCause>,
    /// The time that the slower side takes beyond the faster one, if it has a time per operation.
    pub extra: Option<Timing>,
    /// The causes cost much more than a small gap, because the slower side saves time elsewhere.
    pub is_exceeded: bool,
    /// How much more time the slower side has in code that is not listed, in percent of the gap.
    pub unknown: f64,
    pub likeness: Likeness,
    /// What keeps causes from being found.
    pub obstacle: Option<Obstacle>,
    /// The name of a parameter that is larger on the slower side, by about as much as the time.
    pub scaling_param: Option<String>,
}

#[derive(Clone, Debug)]
pub struct GapCause {
    /// On the slower side.
    pub cause: Cause,
    /// In percent.
    pub share_of_gap: f64,
    /// For the kinds that only a comparison shows.
    pub work: Option<WorkDifference>,
    /// The kinds that come with it, and that its share includes.
    pub consequences: Vec<CauseKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The slower side has no profile of time, or too few samples.
    NoSamples,
    /// The slower side is a row of scores beside excerpts, and no excerpt is known to be its code.
    ScoreOnly,
    /// The slower side is a part of a profile, with its sender's verdict.
    Quoted,
    SmallGap,
    /// This much of the slower side has no listing, or one without its heat, and no name that tells.
    Unknown {
        percent: u32,
    },
}

impl Gap {
    /// `None` when the scores show no slower side.
    pub(super) fn new(sides: [Side; 2], ratio: &Ratio) -> Option<Self> {
        let slower = ratio.slower()?;
        let [slow, fast] = [sides[slower], sides[1 - slower]];
        let timings = timings(sides, ratio, slower);
        let factor = match timings {
            Some([slow, fast]) => slow.nanos / fast.nanos,
            None => ratio.speedup.map(|speedup| speedup.max(1.0 / speedup))?,
        };
        let mut gap = Self {
            slower,
            causes: Vec::new(),
            extra: timings.map(|[slow, fast]| Timing { nanos: slow.nanos - fast.nanos, unit: slow.unit }),
            is_exceeded: false,
            void: None,
            unknown: 0.0,
            likeness: Likeness::of([slow, fast]),
            obstacle: None,
            scaling_param: scaling_param(slow, fast, factor),
        };
        let budgets = [Budget::new(slow, factor), Budget::new(fast, 1.0)];
        let unknown = budgets[0].fraction_of(Unknown);
        gap.unknown = 100.0 * (budgets[0].time_of(&[Unknown]) - budgets[1].time_of(&[Unknown])) / (factor - 1.0);
        if let Some((side, cause)) =
            [1 - slower, slower].into_iter().find_map(|side| Some((side, voiding_cause(sides[side])?)))
        {
            gap.void = Some(side);
            gap.causes = vec![GapCause { cause, share_of_gap: 100.0, work: None, consequences: Vec::new() }];
        } else if slow.benchmark.is_beside_code {
            gap.obstacle = Some(Obstacle::ScoreOnly);
        } else if slow.analysis.is_some_and(|analysis| analysis.profile.quoted.verdict.is_some()) {
            gap.obstacle = Some(Obstacle::Quoted);
        } else if budgets[0].analysis.is_none() {
            gap.obstacle = Some(Obstacle::NoSamples);
        } else if factor < LEAST_FACTOR {
            gap.obstacle = Some(Obstacle::SmallGap);
        } else {
            gap.causes = gap.find_causes(budgets);
            gap.fit_causes(factor);
            super::by_call::add(budgets, &mut gap.causes);
            if gap.causes.is_empty() && unknown > 0.5 {
                gap.obstacle = Some(Obstacle::Unknown { percent: (100.0 * unknown).round() as u32 });
            }
        }
        Some(gap)
    }

    fn fit_causes(&mut self, factor: f64) {
        let explained: f64 = self.causes.iter().map(|cause| cause.share_of_gap).sum();
        self.is_exceeded = explained > 100.0 * GROWTH && factor < LEAST_FACTOR_OF_HEAT;
        for cause in &mut self.causes {
            cause.share_of_gap *= (100.0 / explained).min(1.0);
        }
    }

    /// In percent.
    pub fn unexplained(&self) -> f64 {
        (100.0 - self.causes.iter().map(|cause| cause.share_of_gap).sum::<f64>()).max(0.0)
    }

    /// The slower side comes first.
    fn find_causes(&self, budgets: [Budget; 2]) -> Vec<GapCause> {
        let (mut causes, mut settled) = self.causes_in_work(budgets);
        for root in [Boxing, Allocation, MegamorphicCall] {
            let consequences = consequences(root, root.traits().comes_with, budgets, &settled);
            if !consequences.is_empty() {
                settled.extend(consequences.iter().chain([&root]));
                causes.extend(self.cause_in_ledger(root, consequences, budgets));
            }
        }
        let lines = budgets[0].analysis.into_iter().flat_map(|analysis| analysis.ledger().lines());
        let kinds = lines.map(|line| line.kind).filter(|kind| kind.is_cause() && !settled.contains(kind));
        causes.extend(kinds.filter_map(|kind| self.cause_in_ledger(kind, Vec::new(), budgets)));
        causes.retain(|cause| cause.share_of_gap >= 100.0 * SUBSTANTIAL);
        causes.sort_by_cached_key(|cause| descending(cause.share_of_gap));
        // An allocation or a lock also brings ordinary instructions with it, so their number is the last resort.
        if causes.iter().any(|cause| cause.work.is_none() || cause.cause.kind == GcBarriers) {
            causes.retain(|cause| cause.cause.kind != MoreWork);
        }
        if causes.first().is_none_or(|first| first.share_of_gap < 100.0 * LEADING * judged_part(budgets)) {
            return Vec::new();
        }
        causes
    }

    /// What the two sides' ordinary work shows, and the kinds of the ledger that this settles.
    fn causes_in_work(&self, budgets: [Budget; 2]) -> (Vec<GapCause>, Vec<CauseKind>) {
        if let Some((scalar, kinds)) = work::not_vectorised(budgets) {
            return (vec![scalar], kinds);
        }
        if let Some(barriers) = same_program::other_collector(budgets) {
            return (vec![barriers], [&ORDINARY[..], &[GcBarriers]].concat());
        }
        if self.scaling_param.is_none()
            && let Some(branches) = same_program::unpredictable(budgets)
        {
            return (vec![branches], [&ORDINARY[..], &[BranchMisprediction]].concat());
        }
        if self.scaling_param.is_some()
            && let Some(loads) = same_program::stalled_loads(budgets)
        {
            return (vec![loads], same_program::MAY_BE_LOADS.to_vec());
        }
        work::more_instructions(budgets).unwrap_or_default()
    }

    fn cause_in_ledger(&self, kind: CauseKind, consequences: Vec<CauseKind>, budgets: [Budget; 2]) -> Option<GapCause> {
        let [slow, fast] = budgets;
        let gap = slow.whole - fast.whole;
        let extra_of = |kinds: &[CauseKind]| slow.time_of(kinds) - fast.time_of(kinds);
        // Time that only moved within a family is no extra time.
        let family = Some(kind.traits().family).filter(|family| !family.is_empty());
        let extra = extra_of(&[kind]).min(family.map_or(f64::MAX, extra_of)) + extra_of(&consequences);
        // What the faster side does not list may be of this kind too.
        let sure = extra - fast.time_of(&[Unknown]);
        let noise = (NOISE * slow.whole).max(slow.sampling_error(kind).hypot(fast.sampling_error(kind)));
        if sure < noise.max(SUBSTANTIAL * gap) || extra > MOST_GAPS * gap || !self.sets_sides_apart(kind, budgets) {
            return None;
        }
        let analysis =
            slow.analysis.filter(|analysis| analysis.refuted_causes().iter().all(|cause| cause.kind != kind))?;
        Some(GapCause {
            cause: Cause::of(analysis, kind)?,
            share_of_gap: 100.0 * extra / gap,
            work: None,
            consequences,
        })
    }

    /// A slower machine or a longer input stretches every line of the ledger alike, and none of them is the cause.
    fn sets_sides_apart(&self, kind: CauseKind, budgets: [Budget; 2]) -> bool {
        let [slow, fast] = budgets;
        let differs = self.likeness == Likeness::Different;
        let is_possible = match kind {
            DependencyChain => differs && slow.whole >= LEAST_FACTOR_OF_HEAT && !has_like_chain(budgets),
            MemoryLatency | BranchMisprediction => slow.whole >= LEAST_FACTOR_OF_HEAT,
            RangeChecks | TypeChecks | Spills => differs && slow.whole >= LEAST_FACTOR_OF_HEAT,
            _ => true,
        };
        if !is_possible {
            return false;
        }
        let [own, other] = budgets.map(|budget| budget.fraction_of(kind));
        if own >= SHARE_FACTOR * other {
            return true;
        }
        let can_grow = match kind {
            // These run beside the other instructions, and collect samples whatever the code waits for.
            RangeChecks | TypeChecks | Spills => false,
            DependencyChain | MemoryLatency | BranchMisprediction => self.scaling_param.is_none(),
            // These take longer when threads contend.
            Locking | Atomics | SupertypeScan => true,
            // A longer input has more of everything.
            _ if self.scaling_param.is_some() => false,
            // The rest takes longer only if there is more of it.
            _ => differs || slow.side.benchmark.params != fast.side.benchmark.params,
        };
        can_grow && own >= LARGE && slow.whole * own >= GROWTH * other
    }
}

fn voiding_cause(side: Side) -> Option<Cause> {
    side.analysis?.causes().first().filter(|first| first.voids_score()).cloned()
}

/// Those of `kinds` that only the slower side has, if only it has their `root` too.
fn consequences(root: CauseKind, kinds: &[CauseKind], budgets: [Budget; 2], settled: &[CauseKind]) -> Vec<CauseKind> {
    let is_one_sided = |kind: CauseKind| {
        let [slow, fast] = budgets.map(|budget| budget.fraction_of(kind));
        slow >= LEAST_ROOT && slow >= SHARE_FACTOR * fast && !settled.contains(&kind)
    };
    if is_one_sided(root) { kinds.iter().copied().filter(|&kind| is_one_sided(kind)).collect() } else { Vec::new() }
}

/// The part of the gap that is left if the slower side's unknown time is taken out, but at least half of it.
fn judged_part(budgets: [Budget; 2]) -> f64 {
    (1.0 - budgets[0].fraction_of(Unknown)).max(0.5)
}

fn has_like_chain(budgets: [Budget; 2]) -> bool {
    let [Some(slow), Some(fast)] = budgets.map(|budget| dominant_loop(budget.analysis?)) else { return false };
    waits_as_long([slow, fast]) == Some(true)
}

/// The times per operation, the slower first. With unlike numbers of threads they can contradict the throughputs.
fn timings(sides: [Side; 2], ratio: &Ratio, slower: usize) -> Option<[Timing; 2]> {
    let timing = |side: usize| {
        let benchmark = sides[side].benchmark;
        if benchmark.setup.is_group() { None } else { Timing::of_score(ratio.scores[side].as_ref()?, benchmark) }
    };
    let [slow, fast] = [timing(slower)?, timing(1 - slower)?];
    if slow.nanos > fast.nanos { Some([slow, fast]) } else { None }
}

fn scaling_param(slow: Side, fast: Side, factor: f64) -> Option<String> {
    /// Sorting and the caches make the time grow somewhat faster than the input.
    const SLACK: f64 = 2.0;
    let mut params = slow.benchmark.params.iter().zip(&fast.benchmark.params);
    params.find_map(|((name, large), (other_name, small))| {
        let growth = large.parse::<f64>().ok()? / small.parse::<f64>().ok()?;
        let scales = name == other_name && growth.is_finite() && growth > 1.0 && factor <= growth * SLACK;
        if scales { Some(name.clone()) } else { None }
    })
}
