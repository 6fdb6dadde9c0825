//! Why one side is slower.

use super::ratio;
use crate::explain::causes::SourceLine;
use crate::explain::compare::{Comparison, Gap, GapCause as Fact, Likeness, Obstacle, Side, WorkDifference};
use crate::explain::counters::allocated_bytes;
use crate::explain::ledger::{CauseKind, Certainty};
use crate::explain::{Analysis, Timing};
use crate::model::{InstRef, Share};
use crate::words::causes::{self, Story, place};
use crate::words::numbers::{grouped, significant, time};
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
    /// On the slower side.
    pub insts: Vec<InstRef>,
}

pub(super) fn causes(sides: [Side; 2], gap: &Gap, names: &[String; 2]) -> Vec<GapCause> {
    let Some(analysis) = sides[gap.slower].analysis else { return Vec::new() };
    let (slow, fast) = (&names[gap.slower], &names[1 - gap.slower]);
    let worded = |fact: &Fact| {
        let cause = &fact.cause;
        let own = causes::worded(analysis, cause);
        let story = match &fact.work {
            Some(difference) => work_story(difference, sides[1 - gap.slower].analysis, fast),
            None => causes::story(analysis, cause.kind),
        };
        let mut sentences = vec![format!(
            "{} is what {slow} spends in {}{}.",
            numbers::capitalised(&part_of_gap(fact.share_of_gap, gap.extra)),
            story.subject,
            place(cause.source.as_ref())
        )];
        sentences.extend(story.facts);
        if matches!(gap.likeness, Likeness::Same | Likeness::SameLoop) && cause.kind.counter().is_some() {
            sentences.push(format!("{fast} runs the same instructions, so the difference is in the data."));
        }
        sentences.extend(own.certainty);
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
            insts: own.insts,
        }
    };
    gap.causes.iter().map(worded).collect()
}

/// `about 84% of the gap (8.40 ns/op)`
fn part_of_gap(percent: f64, extra: Option<Timing>) -> String {
    let time = extra.map(|extra| format!(" ({})", time(extra, Share(percent)))).unwrap_or_default();
    if percent >= 99.5 {
        format!("about all of the gap{time}")
    } else {
        format!("about {percent:.0}% of the gap{time}")
    }
}

fn work_story(difference: &WorkDifference, faster: Option<&Analysis>, fast: &str) -> Story {
    match *difference {
        WorkDifference::Scalar { vector_loop } => {
            let width = faster.map(|analysis| loops::width(&analysis.explained_loop(vector_loop))).unwrap_or_default();
            Story {
                headline: "The loop is not vectorised.".to_owned(),
                subject: "scalar code".to_owned(),
                facts: vec![format!("{fast} has a loop of {width} vectors in its place.")],
                remedy: Some(
                    "The compiler vectorises a counted loop with a constant stride, plain indexes and no branches or \
                     calls. Move the rest into a loop of its own, or use the Vector API."
                        .to_owned(),
                ),
            }
        }
        WorkDifference::More { instructions, is_per_operation } => {
            let unit = if is_per_operation { "operation" } else { "element" };
            let [many, few] = instructions.map(|count| significant(count, if count.fract() == 0.0 { 1 } else { 2 }));
            Story {
                headline: format!("It runs more instructions per {unit}."),
                subject: "ordinary work".to_owned(),
                facts: vec![format!(
                    "Its main loop has {many} per {unit} besides its counting, and that of {fast} has {few}."
                )],
                remedy: None,
            }
        }
    }
}

/// What is to be said besides the causes. The first sentence follows the headline.
pub(super) fn notes(sides: [Side; 2], facts: &Comparison, names: &[String; 2]) -> Vec<String> {
    let mut sentences = Vec::from_iter(ratio::coarse_unit(&facts.ratio));
    match &facts.gap {
        Some(gap) if gap.causes.is_empty() => sentences.extend(without_cause(gap, names)),
        Some(gap) => sentences.push(split(gap, facts.ratio.is_established(), names)),
        None if facts.is_same_code => sentences.push("The listed code shows no difference.".to_owned()),
        None => sentences.extend((0..2).filter_map(|side| own_verdict(sides[side], &names[side]))),
    }
    sentences.extend(allocation(sides, names));
    sentences
}

/// `The gap is 84% zeroing in slow, and 16% unexplained.`
fn split(gap: &Gap, is_established: bool, names: &[String; 2]) -> String {
    let part = |fact: &Fact| format!("{} ({:.0}%)", causes::kind_name(fact.cause.kind), fact.share_of_gap);
    let parts: Vec<String> = gap.causes.iter().map(part).collect();
    let rest = match gap.unexplained() {
        ..0.5 => "nothing".to_owned(),
        percent => format!("{percent:.0}%"),
    };
    let measured = if is_established { "" } else { "measured " };
    format!(
        "By estimate, the {measured}gap comes from {} in {}; {rest} is unexplained.",
        numbers::listed(&parts),
        names[gap.slower]
    )
}

fn without_cause(gap: &Gap, names: &[String; 2]) -> Vec<String> {
    let slow = &names[gap.slower];
    let mut sentences = vec!["No cause found.".to_owned()];
    sentences.extend(gap.obstacle.map(|obstacle| match obstacle {
        Obstacle::NoSamples => format!("The log has too few samples of time for {slow}, or none."),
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
    if let Some(param) = &gap.scaling_param {
        sentences.push(format!("The larger {param} may simply be more work."));
    } else if gap.obstacle.is_none() && matches!(gap.likeness, Likeness::Same | Likeness::SameLoop) {
        sentences.push("That leaves the data, the number of trips, unlisted code and the machine.".to_owned());
    }
    sentences
}

/// Without a gap to split, each side can still have a cause of its own.
fn own_verdict(side: Side, name: &str) -> Option<String> {
    let first = side.analysis?.causes().first()?;
    Some(format!(
        "About {} of the samples of {name} go to {}.",
        numbers::share(first.share),
        causes::kind_name(first.kind)
    ))
}

fn allocation(sides: [Side; 2], names: &[String; 2]) -> Option<String> {
    let [first, second] = sides.map(|side| allocated_bytes(side.benchmark).map(|bytes| grouped(bytes, 0)));
    let (first, second) = (first?, second?);
    if first == second {
        return None;
    }
    Some(format!("An operation allocates {first} bytes in {}, and {second} in {}.", names[0], names[1]))
}
