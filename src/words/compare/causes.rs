//! Why one side is slower.

use super::ratio;
use crate::explain::causes::{Cause, Sign, SourceLine, Test};
use crate::explain::compare::{Comparison, Gap, GapCause as Fact, Likeness, Obstacle, Side, WorkDifference};
use crate::explain::counters::allocated_bytes;
use crate::explain::ledger::{CauseKind, Certainty};
use crate::explain::{Analysis, Timing};
use crate::model::{InstRef, Share};
use crate::words::causes::{self, Story, place};
use crate::words::numbers::{counted, grouped, significant, time};
use crate::words::{loops, numbers};

/// A cause of the gap, worded.
#[derive(Clone, Debug, PartialEq)]
pub struct GapCause {
    pub kind: CauseKind,
    /// In percent.
    pub share_of_gap: f64,
    pub certainty: Certainty,
    /// A short sentence.
    pub headline: String,
    pub detail: String,
    /// The headline and the detail.
    pub message: String,
    pub remedy: Option<String>,
    /// It would settle a likely cause.
    pub command: Option<String>,
    pub source: Option<SourceLine>,
    pub callee: Option<String>,
    pub mistake: Option<&'static str>,
    pub test: Option<Test>,
    /// On the slower side.
    pub insts: Vec<InstRef>,
}

pub(super) fn causes(sides: [Side; 2], gap: &Gap, names: &[String; 2]) -> Vec<GapCause> {
    let Some(analysis) = sides[gap.void.unwrap_or(gap.slower)].analysis else { return Vec::new() };
    let (slow, fast) = (&names[gap.slower], &names[1 - gap.slower]);
    let worded = |fact: &Fact| {
        let cause = &fact.cause;
        let own = causes::worded(analysis, cause);
        let story = match &fact.work {
            Some(difference) => work_story(cause, difference, [Some(analysis), sides[1 - gap.slower].analysis], fast),
            None => causes::story(analysis, cause),
        };
        let mut sentences = vec![format!(
            "{} is extra time of {slow} in {}{}.",
            part_of_gap(fact.share_of_gap, gap.extra),
            story.subject,
            place(cause.source.as_ref())
        )];
        if let Some(void) = gap.void {
            sentences = vec![format!("That is in {}.", names[void])];
        }
        sentences.extend(story.opening.filter(|_| !matches!(cause.sign, Sign::Ledger)));
        if !fact.consequences.is_empty() {
            let kinds: Vec<&str> = fact.consequences.iter().map(|&kind| causes::kind_name(kind)).collect();
            sentences.push(format!("That includes what comes with it: {}.", numbers::listed_with(&kinds, " and ")));
        }
        sentences.extend(story.facts);
        if matches!(gap.likeness, Likeness::Same | Likeness::SameLoop)
            && cause.kind.traits().counter.is_some()
            && fact.work.is_none()
        {
            sentences.push(format!("The same instructions are faster in {fast}, so the difference is in the data."));
        }
        sentences.extend(match fact.work {
            Some(WorkDifference::OtherCollector) => {
                Some("Certainty: likely, since few of those instructions are the barriers' own.".to_owned())
            }
            Some(WorkDifference::Scalar { .. } | WorkDifference::More { .. }) => {
                Some(causes::experiments::with_test("Certainty: seen in the code.".to_owned(), cause))
            }
            _ => own.certainty,
        });
        let detail = sentences.join(" ");
        GapCause {
            kind: cause.kind,
            share_of_gap: fact.share_of_gap,
            certainty: cause.certainty,
            message: format!("{} {detail}", story.headline),
            headline: story.headline,
            detail,
            remedy: story.remedy,
            command: own.command,
            source: own.source,
            callee: cause.callee.clone(),
            mistake: cause.mistake(),
            test: cause.test.clone(),
            insts: own.insts,
        }
    };
    gap.causes.iter().map(worded).collect()
}

/// `About 84% of the gap (8.40 ns/op)`
fn part_of_gap(percent: f64, extra: Option<Timing>) -> String {
    let time = extra.map(|extra| format!(" ({})", time(extra, Share(percent)))).unwrap_or_default();
    if percent >= 99.5 {
        format!("Practically all of the gap{time}")
    } else {
        format!("About {percent:.0}% of the gap{time}")
    }
}

/// The slower side's analysis comes first.
fn work_story(cause: &Cause, difference: &WorkDifference, analyses: [Option<&Analysis>; 2], fast: &str) -> Story {
    let kind = cause.kind;
    let usual_remedy = analyses[0].and_then(|analysis| causes::story(analysis, cause).remedy);
    match *difference {
        WorkDifference::Scalar { vector_loop } => {
            let width = analyses[1].map(|analysis| loops::width(&analysis.explained_loop(vector_loop)));
            Story {
                headline: "The loop is not vectorised.".to_owned(),
                subject: "scalar code".to_owned(),
                opening: None,
                facts: vec![format!("A hot loop of {fast} uses {} vectors.", width.unwrap_or_default())],
                remedy: analyses[0].and_then(|analysis| causes::remedy_by_option(analysis, kind)).or(Some(
                    "The compiler vectorises a counted loop with a constant stride, plain indexes and no branches or \
                     calls. Move the rest into a loop of its own, or use the Vector API."
                        .to_owned(),
                )),
            }
        }
        WorkDifference::More { instructions, is_per_operation } => {
            let unit = if is_per_operation { "operation" } else { "element" };
            let [many, few] = instructions.map(|count| significant(count, if count.fract() == 0.0 { 1 } else { 2 }));
            let (headline, subject) = match kind {
                CauseKind::RangeChecks => ("Range checks stay in the hot code.", "range checks"),
                CauseKind::TypeChecks => ("Type checks stay in the hot code.", "type checks"),
                CauseKind::GcBarriers => ("The code has more of the collector's barriers.", "barriers"),
                CauseKind::Spills => ("The code needs more registers than there are.", "spills and reloads"),
                _ => ("The code runs more instructions.", "ordinary work"),
            };
            let counted =
                if kind == CauseKind::MoreWork { "Instructions, with checks and spills" } else { "Their instructions" };
            Story {
                headline: headline.to_owned(),
                subject: subject.to_owned(),
                opening: None,
                facts: vec![
                    format!("{counted}, per {unit}: {many}, against {few} in {fast}."),
                    "The share follows from these counts, and not from where the samples landed.".to_owned(),
                ],
                remedy: usual_remedy,
            }
        }
        WorkDifference::Loads { ref addresses } => {
            let places: Vec<String> = addresses.iter().map(|&address| numbers::short_address(address)).collect();
            Story {
                headline: "The code waits for memory.".to_owned(),
                subject: format!(
                    "the {} at {}",
                    if places.len() == 1 { "load" } else { "loads" },
                    numbers::listed(&places)
                ),
                opening: None,
                facts: vec![format!("With the smaller input of {fast}, loads take far less of the time.")],
                remedy: usual_remedy,
            }
        }
        WorkDifference::OtherCollector => Story {
            headline: "This collector's barriers cost more.".to_owned(),
            subject: "barriers, with the spills and other instructions that come with them".to_owned(),
            opening: None,
            facts: vec![format!("Only the collector differs from {fast}.")],
            remedy: usual_remedy,
        },
        WorkDifference::Unpredictable { branches } => Story {
            headline: "A branch follows the data.".to_owned(),
            subject: format!("a loop with {} on loaded data", counted(branches, "branch")),
            opening: None,
            facts: vec![format!("Its instructions alone do not make it that much slower than the loop of {fast}.")],
            remedy: usual_remedy,
        },
    }
}

/// What is to be said besides the causes. The first sentence follows the headline.
pub(super) fn notes(sides: [Side; 2], facts: &Comparison, names: &[String; 2]) -> Vec<String> {
    let mut sentences = Vec::from_iter(ratio::coarse_unit(&facts.ratio));
    match &facts.gap {
        Some(gap) if gap.void.is_some() => return sentences,
        Some(gap) if gap.causes.is_empty() => sentences.extend(without_cause(gap, names)),
        Some(gap) => sentences.push(split(gap, facts.ratio.is_established(), names)),
        None if facts.is_same_code => sentences.push("The listed code shows no difference.".to_owned()),
        None => sentences.extend((0..2).filter_map(|side| own_verdict(sides[side], &names[side]))),
    }
    if let Some(gap) = &facts.gap
        && let Some(param) = &gap.scaling_param
        && gap.causes.iter().all(|fact| fact.cause.kind.traits().counter.is_none())
    {
        sentences.push(format!("The larger “{param}” may simply mean more to do."));
    }
    sentences.extend(allocation(sides, names));
    sentences
}

/// A noun phrase.
fn cause_name(cause: &Cause) -> String {
    let name = match cause.kind {
        CauseKind::NotVectorised => "scalar code",
        CauseKind::NotCompiled => "unoptimised code",
        CauseKind::DependencyChain => "a dependency chain",
        CauseKind::NonConstantHandle => "a non-constant handle",
        CauseKind::CostlyCall => cause.callee.as_deref().map_or("one line", crate::model::short_method),
        kind => causes::kind_name(kind),
    };
    format!("{}{name}", if cause.certainty == Certainty::Likely { "likely " } else { "" })
}

fn split(gap: &Gap, is_established: bool, names: &[String; 2]) -> String {
    let part = |fact: &Fact| format!("{:.0}% is {}", fact.share_of_gap.round(), cause_name(&fact.cause));
    let parts: Vec<String> = gap.causes.iter().map(part).collect();
    let explained: f64 = gap.causes.iter().map(|fact| fact.share_of_gap.round()).sum();
    let rest = match 100.0 - explained {
        _ if gap.is_exceeded => " That costs more than the gap, so other things are cheaper there.".to_owned(),
        ..=1.0 => String::new(),
        percent if 2.0 * gap.unknown >= percent => {
            format!(" The other {percent:.0}% is unexplained, and mostly has no listing.")
        }
        percent => format!(" The other {percent:.0}% is unexplained."),
    };
    let measured = if is_established { "" } else { "measured " };
    format!("Of the {measured}gap, an estimated {} in {}.{rest}", numbers::listed(&parts), names[gap.slower])
}

fn without_cause(gap: &Gap, names: &[String; 2]) -> Vec<String> {
    let slow = &names[gap.slower];
    let mut sentences = vec!["No cause found.".to_owned()];
    sentences.extend(gap.obstacle.map(|obstacle| match obstacle {
        Obstacle::NoSamples => format!("The log has too few samples of time for {slow}, or none."),
        Obstacle::ScoreOnly => "The code in this text is not tied to its scores. Compare the excerpts.".to_owned(),
        Obstacle::Quoted => format!("This copy has only a part of the profile of {slow}, and its sender's verdict."),
        Obstacle::SmallGap => "The gap is smaller than the error of the samples.".to_owned(),
        Obstacle::Unknown { percent } => {
            format!("About {percent}% of the time of {slow} is in code whose heat is not listed.")
        }
    }));
    let likeness = match gap.likeness {
        Likeness::Same => Some("The listed code is the same on both sides."),
        Likeness::SameLoop => Some("The main loop has the same instructions on both sides."),
        Likeness::OtherUnrolling => {
            Some("The main loops do the same for each element, and differ only in their unrolling.")
        }
        Likeness::Different => None,
    };
    sentences.extend(likeness.map(str::to_owned));
    if gap.scaling_param.is_none()
        && gap.obstacle.is_none()
        && matches!(gap.likeness, Likeness::Same | Likeness::SameLoop)
    {
        sentences.push("That leaves the data, the number of trips, unlisted code and the machine.".to_owned());
    }
    sentences
}

/// Without a gap to split, each side can still have a cause of its own.
fn own_verdict(side: Side, name: &str) -> Option<String> {
    let first = side.analysis?.causes().first()?;
    Some(format!("About {:.0}% of the samples of {name} are {}.", first.share.0, cause_name(first)))
}

fn allocation(sides: [Side; 2], names: &[String; 2]) -> Option<String> {
    let [first, second] = sides.map(|side| allocated_bytes(side.benchmark).map(|bytes| grouped(bytes, 0)));
    let (first, second) = (first?, second?);
    if first == second {
        return None;
    }
    Some(format!("An operation allocates {first} bytes in {}, and {second} in {}.", names[0], names[1]))
}
