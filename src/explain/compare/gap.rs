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

use super::work::{self, Likeness, WorkDifference};
use super::{Ratio, Side};
use crate::explain::causes::{Cause, Verdict};
use crate::explain::ledger::CauseKind;
use crate::explain::{Analysis, Timing};
use crate::model::{EventId, Share};

/// Below this factor, the error of the shares is larger than the gap.
const LEAST_FACTOR: f64 = 1.03;

/// A cause accounts for this part of the gap, and the first one for that part.
const SUBSTANTIAL: f64 = 0.1;
const LEADING: f64 = 0.25;

/// Where samples land varies between two runs of one program by about this part of an operation.
const NOISE: f64 = 0.04;

/// If a kind's time differs by more than this many gaps, the sides only spend their time differently.
const MOST_GAPS: f64 = 5.0;

/// A kind stands out if its share is this many times that on the faster side, or larger by that part of the whole.
const SHARE_FACTOR: f64 = 2.0;
const SHARE_RISE: f64 = 0.2;

/// A kind that both sides have in like shares must take this many times as long.
const GROWTH: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct Gap {
    pub slower: usize,
    /// Largest first.
    pub causes: Vec<GapCause>,
    /// The time that the slower side takes beyond the faster one, if it has a time per operation.
    pub extra: Option<Timing>,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The slower side has no profile of time, or too few samples.
    NoSamples,
    SmallGap,
    /// This much of the slower side has no listing, or one without its heat, and no name that tells.
    Unknown {
        percent: u32,
    },
}

/// One side's ledger in time. The unit is that of the faster side's operation.
#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    /// `None` without a usable profile: all of the time is then unknown.
    pub analysis: Option<&'a Analysis>,
    pub whole: f64,
}

impl<'a> Budget<'a> {
    fn new(side: Side<'a>, whole: f64) -> Self {
        let is_usable = |analysis: &&Analysis| {
            !matches!(analysis.verdict(), None | Some(Verdict::NotTime | Verdict::TooFewSamples))
                && analysis.ledger().benchmark_share() > Share::NONE
        };
        Self { analysis: side.analysis.filter(is_usable), whole }
    }

    /// The part of an operation that a share of all samples stands for.
    pub fn fraction(self, share: Share) -> f64 {
        self.analysis.map_or(0.0, |analysis| share.0 / analysis.ledger().benchmark_share().0)
    }

    pub fn time(self, share: Share) -> f64 {
        self.whole * self.fraction(share)
    }

    fn fraction_of(self, kind: CauseKind) -> f64 {
        match self.analysis {
            Some(analysis) => self.fraction(analysis.ledger().share_of(kind)),
            None if kind == CauseKind::Unknown => 1.0,
            None => 0.0,
        }
    }

    pub fn time_of(self, kind: CauseKind) -> f64 {
        self.whole * self.fraction_of(kind)
    }

    /// Three standard deviations of the time of a kind, from the number of samples alone.
    fn sampling_error(self, kind: CauseKind) -> f64 {
        let samples = self.analysis.and_then(|analysis| analysis.profile.scale.events.get(EventId::FIRST)?.samples);
        let fraction = self.fraction_of(kind).min(1.0);
        samples.map_or(0.0, |samples| 3.0 * self.whole * (fraction * (1.0 - fraction) / samples as f64).sqrt())
    }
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
            likeness: Likeness::of([slow, fast]),
            obstacle: None,
            scaling_param: scaling_param(slow, fast, factor),
        };
        let budgets = [Budget::new(slow, factor), Budget::new(fast, 1.0)];
        let unknown = budgets[0].fraction_of(CauseKind::Unknown);
        if budgets[0].analysis.is_none() {
            gap.obstacle = Some(Obstacle::NoSamples);
        } else if factor < LEAST_FACTOR {
            gap.obstacle = Some(Obstacle::SmallGap);
        } else {
            gap.causes = gap.find_causes([slow, fast], budgets);
            if gap.causes.is_empty() && unknown > 0.5 {
                gap.obstacle = Some(Obstacle::Unknown { percent: (100.0 * unknown).round() as u32 });
            }
        }
        Some(gap)
    }

    /// In percent.
    pub fn unexplained(&self) -> f64 {
        (100.0 - self.causes.iter().map(|cause| cause.share_of_gap).sum::<f64>()).max(0.0)
    }

    /// The slower side comes first in both arguments.
    fn find_causes(&self, sides: [Side; 2], budgets: [Budget; 2]) -> Vec<GapCause> {
        let [slow, fast] = budgets;
        let Some(analysis) = slow.analysis else { return Vec::new() };
        let gap = slow.whole - fast.whole;
        let scalar = work::not_vectorised(sides, budgets);
        let mut causes = Vec::new();
        for line in analysis.ledger().lines().into_iter().filter(|line| line.kind.is_cause()) {
            let taken = scalar.as_ref().map_or(0.0, |scalar| slow.time(scalar.share_of(line.kind)));
            // What the faster side does not list may be of this kind too.
            let extra = slow.time_of(line.kind) - taken - fast.time_of(line.kind);
            let sure = extra - fast.time_of(CauseKind::Unknown);
            let noise = (NOISE * slow.whole).max(slow.sampling_error(line.kind).hypot(fast.sampling_error(line.kind)));
            if sure >= noise.max(SUBSTANTIAL * gap)
                && extra <= MOST_GAPS * gap
                && self.sets_sides_apart(line.kind, budgets)
                && let Some(cause) = Cause::of(analysis, line.kind)
            {
                causes.push(GapCause { cause, share_of_gap: 100.0 * extra / gap, work: None });
            }
        }
        causes.extend(scalar.map(|scalar| scalar.into_cause(analysis, gap)));
        causes.sort_by(|one, other| other.share_of_gap.total_cmp(&one.share_of_gap));
        causes.retain(|cause| cause.share_of_gap >= 100.0 * SUBSTANTIAL);
        // Every other cause also adds instructions, so their number is the explanation of last resort.
        if causes.is_empty() {
            causes.extend(work::more_work(budgets).map(|more| more.into_cause(analysis, gap)));
        }
        if causes.first().is_none_or(|first| first.share_of_gap < 100.0 * LEADING) {
            return Vec::new();
        }
        // The slower side can save time elsewhere, and its extra time then exceeds the gap.
        let explained: f64 = causes.iter().map(|cause| cause.share_of_gap).sum();
        for cause in &mut causes {
            cause.share_of_gap *= (100.0 / explained).min(1.0);
        }
        causes
    }

    /// A slower machine or a longer input stretches every line of the ledger alike, and none of them is the cause.
    fn sets_sides_apart(&self, kind: CauseKind, budgets: [Budget; 2]) -> bool {
        use CauseKind::*;
        let is_fixed_by_code = matches!(kind, DependencyChain | RangeChecks | TypeChecks | Spills);
        if (is_fixed_by_code && self.likeness != Likeness::Different)
            || (kind == DependencyChain && work::has_like_chain(budgets))
        {
            return false;
        }
        let [slow, fast] = budgets.map(|budget| budget.fraction_of(kind));
        if slow >= SHARE_FACTOR * fast || slow >= fast + SHARE_RISE {
            return true;
        }
        let can_grow = match kind {
            // These take longer with other data or more threads, in the same instructions.
            MemoryLatency | BranchMisprediction | Locking | Atomics | SupertypeScan | MegamorphicCall => true,
            // These run beside the other instructions, and collect samples whatever the code waits for.
            RangeChecks | TypeChecks | Spills => false,
            _ => self.likeness == Likeness::Different,
        };
        can_grow && self.scaling_param.is_none() && budgets[0].time_of(kind) >= GROWTH * budgets[1].time_of(kind)
    }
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
