//! Causes that are found in the stacks and in the scores, and not in the instructions.

use super::{Case, Story, place, rough};
use crate::explain::Analysis;
use crate::explain::causes::{Cause, Drift, Removal, Sign, SourceLine};
use crate::explain::ledger::CauseKind;
use crate::model::{Share, StackSource, short_method};
use crate::words::numbers::{estimate, significant};

/// `String::matches (Form::accept, near line 42) takes 99% of the samples`
pub fn takes(source: Option<&SourceLine>, callee: Option<&str>, share: Share) -> String {
    let subject = callee.map_or("One line of yours", short_method);
    format!("{subject}{} takes {} of the benchmark's samples", place(source), rough(share))
}

/// `, and 71% is in Pattern::compile`
pub fn inside(analysis: &Analysis, source: Option<&SourceLine>, callee: Option<&str>) -> String {
    /// The innermost steps tell the most.
    const MOST: usize = 3;
    let path = source.zip(callee).map(|(source, callee)| analysis.hottest_path(source, callee)).unwrap_or_default();
    let mut methods: Vec<&str> = path.iter().map(|(method, _)| short_method(method)).collect();
    // An overload has the same name.
    methods.retain(|&method| Some(method) != callee.map(short_method));
    methods.dedup();
    let Some((_, share)) = path.last().filter(|_| !methods.is_empty()) else { return String::new() };
    let skipped = if methods.len() > MOST { "… → " } else { "" };
    format!(", and {} is under {skipped}{}", rough(*share), methods[methods.len().saturating_sub(MOST)..].join(" → "))
}

/// A story that has its own first sentence, in the place of one on a line of the ledger.
pub(super) fn told(case: Case, cause: &Cause) -> Option<Story> {
    let (source, callee) = (cause.source.as_ref(), cause.callee.as_deref());
    let name = callee.map_or("one line", short_method);
    let of_call = |headline: &str| {
        let opening = format!("{}{}.", takes(source, callee, cause.share), inside(case.analysis, source, callee));
        Story::new(headline, name).opening(opening)
    };
    let of_loop = |headline: &str| {
        let opening = format!("That loop{} takes {} of the benchmark's samples.", place(source), rough(cause.share));
        Story::new(headline, "an inner loop").opening(opening)
    };
    Some(match &cause.sign {
        Sign::Ledger if cause.kind == CauseKind::Waiting => waiting(case, cause),
        Sign::Ledger => return None,
        Sign::Mistake { mistake, share, inner, repeated_at } => {
            let within =
                |call: &&crate::explain::calls::Call| Some(&call.source) == source && call.callee.as_deref() == callee;
            let whole = case.analysis.calls().all.iter().find(within).map_or(*share, |call| call.share);
            let opening = match inner {
                _ if mistake.is_in_argument() => {
                    let with = callee.map(|callee| format!(" with {}", short_method(callee))).unwrap_or_default();
                    format!("Computing it{with}{} takes {} of the benchmark's samples.", place(source), rough(*share))
                }
                Some(inner) if whole >= *share => {
                    format!("{}, and {} is under {}.", takes(source, callee, whole), rough(*share), short_method(inner))
                }
                _ if whole >= share.times(0.98) => format!("{}.", takes(source, callee, whole)),
                _ => format!(
                    "{}. Counting all such calls, and your own methods that they run, it is {}.",
                    takes(source, callee, whole),
                    rough(*share)
                ),
            };
            let repeated = repeated_at.as_ref().map(|own| format!("The loop is in a caller{}.", place(Some(own))));
            Story::new(&mistake.headline, name).opening(opening).fact(repeated).remedy(&mistake.remedy)
        }
        Sign::Call if case.analysis.shortfall.is_some() => of_call(&format!("Most of the samples are in {name}.")),
        Sign::Call => of_call(&format!("Most of the time is in {name}.")),
        Sign::Setup => of_call("An object that is costly to build is built on every call.")
            .remedy("If it does not depend on the call's input, build it once and keep it."),
        Sign::Quadratic => of_call("A call walks over a collection on every trip of a loop.")
            .remedy("Before the loop, compute its result once, or build a map or a set from the collection."),
        Sign::Search => of_loop("An inner loop searches for a match on every trip of an outer one.")
            .remedy("Put its elements into a HashMap or a HashSet by their key, before the outer loop."),
        Sign::Resum => of_loop("An inner loop adds up nearly the same range on every trip of an outer one.")
            .remedy("Keep a running sum: add the element that enters the range, and subtract any that leaves it."),
        Sign::ThreadStarts => Story::new("Threads are started anew for each operation.", "starting threads")
            .opening(format!(
                "The stacks show it in {name}{}. The cost is mostly the kernel's work and waiting.",
                place(source)
            ))
            .remedy("Keep one ExecutorService for all calls, or do work this short in the calling thread."),
        Sign::Removed(removal) => removed(case, removal, &place(source)),
        Sign::Drift { drift, shows_growth } => unsteady(case, *drift, *shows_growth, &place(source)),
    })
}

fn waiting(case: Case, cause: &Cause) -> Story {
    let call = cause.callee.as_deref().map(|callee| format!(", in {}", short_method(callee))).unwrap_or_default();
    let is_counted = case.analysis.stacks().source == StackSource::Jfr;
    let how = if is_counted { "" } else { " That is the time for which they have no samples." };
    Story::new("The benchmark mostly waits.", "waiting")
        .opening(format!(
            "Its threads are blocked for about {} of the time{call}{}.{how}",
            rough(cause.share),
            place(cause.source.as_ref())
        ))
        .remedy("If the sleep polls for a result, block on the result itself, as with Future.get, a latch or a queue.")
}

fn removed(case: Case, removal: &Removal, place: &str) -> Story {
    const CONSUME: &str =
        "Return each result or pass it to a Blackhole, and read the inputs from non-final fields of a @State.";
    let story = Story::new("The work was optimised away.", "JMH's loop");
    match removal {
        Removal::All(Some(method)) => story
            .opening(format!(
                "The compiler inlined {}{place}, and none of its computation is left in the timed loop.",
                short_method(method)
            ))
            .remedy(CONSUME),
        Removal::All(None) => Story::new("The timed loop holds none of the benchmark's work.", "JMH's loop")
            .opening(format!(
                "It has only JMH's own instructions{place}, so the work was optimised away, unless there is none."
            ))
            .remedy(CONSUME),
        Removal::OneCall(method) => Story::new("A part of the work was optimised away.", "JMH's loop")
            .opening(format!(
                "The result of a call of {}{place} is not used, and the timed loop has no other effect.",
                short_method(method)
            ))
            .remedy(CONSUME),
        Removal::TooFast => {
            let nanos = case.analysis.timing.map(|timing| estimate(timing.nanos)).unwrap_or_default();
            story
                .opening(format!("An operation takes {nanos} ns, which is less than one instruction. The compiler has merged the trips of a loop{place}."))
                .remedy("Do not repeat the work in a loop of your own. Let JMH repeat it, or consume the result of each trip.")
        }
    }
}

pub fn drifted(drift: Drift, unit: &str) -> String {
    format!(
        "The iterations go steadily from {} to {} {unit}, so the score depends on how long the run was.",
        significant(drift.from, 3),
        significant(drift.to, 3)
    )
}

fn unsteady(case: Case, drift: Drift, shows_growth: bool, place: &str) -> Story {
    let unit = case.analysis.benchmark().and_then(|benchmark| benchmark.score.as_ref()).map_or("", |score| &score.unit);
    if !drift.is_slowing {
        return Story::new("The benchmark was still warming up.", "warm-up")
            .opening(drifted(drift, unit))
            .remedy("Warm up for longer.");
    }
    let line = if shows_growth {
        format!("A line adds to state that outlives the call{place}.")
    } else {
        format!("Likely some state grows with each call{place}.")
    };
    Story::new("The benchmark gets slower as it runs.", "growing state")
        .opening(drifted(drift, unit))
        .fact(line)
        .remedy("Bound the state, or reset it in a @Setup method, so that every call does the same work.")
}
