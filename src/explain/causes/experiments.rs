//! Tests of a cause: the benchmark is run again with one thing changed, in turns with a control.

use super::{Cause, Removal, Sign, contention, proofs};
use crate::explain::compare::Estimate;
use crate::explain::ledger::{CauseKind, Certainty, Evidence, builds_stack_trace};
use crate::explain::{Analysis, Timing, findings};
use crate::isa::Kind;
use crate::model::{Benchmark, DecisionKind, Experiment, InlineReason, Share};
use serde::Serialize;

/// A smaller change is not worth a user's work, even if it is established.
const LEAST_EFFECT: f64 = 1.1;

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Inline(String),
    DoNotInline(String),
    NoStackTraces,
    OtherCollector,
    NoConditionalMoves,
    OneThread,
    /// On the faster side of a comparison.
    NoVectors,
    TouchHeap(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Confirmed,
    Refuted,
    Unclear,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Possible(Change),
    /// With the reason.
    Skipped(Change, String),
    /// `times` are those of the control and of the experiment.
    Done {
        change: Change,
        times: [Timing; 2],
        outcome: Outcome,
    },
}

impl Change {
    /// For the JVM, but for `-t 1`, which is for JMH.
    pub fn options(&self) -> Vec<String> {
        match self {
            Self::Inline(method) => vec![format!("-XX:CompileCommand=inline,{method}")],
            Self::DoNotInline(method) => vec![format!("-XX:CompileCommand=dontinline,{method}")],
            Self::NoStackTraces => vec!["-XX:-StackTraceInThrowable".to_owned()],
            Self::OtherCollector => vec!["-XX:+UseParallelGC".to_owned()],
            Self::NoConditionalMoves => vec!["-XX:ConditionalMoveLimit=0".to_owned()],
            Self::NoVectors => vec!["-XX:-UseSuperWord".to_owned()],
            Self::OneThread => vec!["-t".to_owned(), "1".to_owned()],
            Self::TouchHeap(options) => options.split(' ').map(str::to_owned).collect(),
        }
    }

    /// The others take away only a part of their cause, or put another cost in its place. It then stands if they gain nothing.
    fn can_refute(&self) -> bool {
        matches!(self, Self::Inline(_) | Self::DoNotInline(_) | Self::NoStackTraces)
    }

    fn of(analysis: &Analysis, cause: &Cause) -> Option<Self> {
        use CauseKind::*;
        let benchmark = analysis.benchmark().filter(|benchmark| benchmark.name.is_some())?;
        let setup = &benchmark.setup;
        let mut entries = analysis.ledger().entries_of(cause.kind);
        let has_threads = setup.thread_count() > Some(1.0) && !setup.is_group();
        Some(match cause.kind {
            CallOverhead => match &proofs(analysis, CallOverhead).first()?.kind {
                DecisionKind::NotInlined(call) if can_be_forced(call.why) => Self::Inline(call.callee.to_string()),
                _ => return None,
            },
            OptimisedAway => match &cause.sign {
                Sign::Removed(Removal::All(Some(method)) | Removal::OneCall(method)) => {
                    Self::DoNotInline(method.clone())
                }
                _ => return None,
            },
            Exceptions if entries.any(|entry| entry.owner(analysis).is_some_and(builds_stack_trace)) => {
                Self::NoStackTraces
            }
            GcBarriers | Gc if !setup.has_option("-XX:+UseParallelGC") && !super::has_serial_collector(analysis) => {
                Self::OtherCollector
            }
            DependencyChain => {
                let entry = entries.next()?;
                let Evidence::Chain(chain) = &entry.evidence else { return None };
                let ops = &analysis.compiled(entry.compilation()?).ops;
                // Math.max is an intrinsic, and keeps its conditional move whatever the limit.
                let selects = cause.callee.is_none() && chain.links.iter().any(|&link| ops[link].kind == Kind::Select);
                selects.then_some(Self::NoConditionalMoves)?
            }
            Locking if has_threads && contention(analysis).is_some() => Self::OneThread,
            Atomics | FalseSharing | SupertypeScan if has_threads => Self::OneThread,
            _ if brings_page_faults(analysis, cause) => Self::TouchHeap(findings::pretouch(benchmark)),
            _ => return None,
        })
    }
}

/// Whether the heap is fresh, and the cause is what fills it.
fn brings_page_faults(analysis: &Analysis, cause: &Cause) -> bool {
    use CauseKind::*;
    let is_on_its_line =
        || analysis.calls_of(OtherThreads).first().is_some_and(|call| Some(&call.source) == cause.source.as_ref());
    analysis.ledger().page_faults() >= Share::SUBSTANTIAL
        && (matches!(cause.kind, Allocation | Boxing | Zeroing | Copying) || is_on_its_line())
}

fn can_be_forced(why: InlineReason) -> bool {
    use InlineReason::*;
    matches!(why, HotTooBig | ColdTooBig | AlreadyCompiledBig | TooDeep | Cold)
}

pub(super) fn attach(analysis: &Analysis, cause: &mut Cause) {
    if let Some(change) = Change::of(analysis, cause) {
        cause.test_by(change, analysis);
    }
}

impl Cause {
    /// Looks for the outcome among the experiments on `changed`. One that confirms the cause makes it certain.
    pub fn test_by(&mut self, change: Change, changed: &Analysis) {
        let done = changed.profile.experiments.iter().find(|own| own.options == change.options());
        self.test = Some(match done.map(|done| (done, judge(changed, self, &change, done))) {
            None => Test::Possible(change),
            Some((_, Some((times, outcome)))) => Test::Done { change, times, outcome },
            Some((done, None)) => Test::Skipped(change, done.trouble.clone().unwrap_or("it gave no score".to_owned())),
        });
        if self.outcome() == Some(Outcome::Confirmed) {
            self.certainty = Certainty::Measured;
        }
    }

    /// The experiment that could test it, and has not been run.
    pub fn untried(&self) -> Option<&Change> {
        if let Some(Test::Possible(change)) = &self.test { Some(change) } else { None }
    }
}

fn judge(
    analysis: &Analysis,
    cause: &Cause,
    change: &Change,
    experiment: &Experiment,
) -> Option<([Timing; 2], Outcome)> {
    let measured = |first: usize| {
        let runs: Vec<&Benchmark> = experiment.runs.iter().skip(first).step_by(2).collect();
        let timings: Vec<Timing> =
            runs.iter().map(|run| Timing::of_score(run.score.as_ref()?, run)).collect::<Option<_>>()?;
        let score = runs.first()?.score.as_ref()?;
        let estimate = Estimate::of_forks(runs.iter().flat_map(|run| &run.forks))?;
        let mean = timings.iter().map(|timing| timing.nanos).sum::<f64>() / timings.len() as f64;
        Some((
            Timing { nanos: mean, ..timings[0] },
            estimate.in_time(score.value, timings[0].nanos, score.unit.starts_with("ops/")),
        ))
    };
    let [(control, before), (changed, after)] = [measured(0)?, measured(1)?];
    // These two bring a cost back. Every other experiment takes its cause away.
    let is_reversed = matches!(change, Change::DoNotInline(_) | Change::NoVectors);
    let [least, most] = if is_reversed { after.ratio_to(before, 1)? } else { before.ratio_to(after, 1)? };
    let removed = (cause.share.0 / analysis.ledger().benchmark_share().0).min(1.0) / 2.0;
    let outcome = if least > 1.0 && (least * most).sqrt() >= LEAST_EFFECT {
        Outcome::Confirmed
    } else if change.can_refute() && most < LEAST_EFFECT.max(1.0 / (1.0 - removed)) {
        Outcome::Refuted
    } else {
        Outcome::Unclear
    };
    Some(([control, changed], outcome))
}
