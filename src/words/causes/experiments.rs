//! What an experiment did, and what that means for the Java.

use crate::explain::causes::{Cause, Change, Outcome, Test};
use crate::model::{Share, short_method};
use crate::words::numbers::time;

/// It follows "with".
pub fn change(change: &Change) -> String {
    match change {
        Change::Inline(method) => format!("{} forced inline", short_method(method)),
        Change::DoNotInline(method) => format!("{} kept from being inlined", short_method(method)),
        Change::NoStackTraces => "stack traces turned off".to_owned(),
        Change::OtherCollector => "the parallel collector".to_owned(),
        Change::NoConditionalMoves => "branches in place of conditional moves".to_owned(),
        Change::NoVectors => "the faster side's vectors turned off".to_owned(),
        Change::OneThread => "one thread".to_owned(),
        Change::TouchHeap(_) => "the heap touched beforehand".to_owned(),
    }
}

fn meaning(change: &Change) -> &'static str {
    match change {
        Change::Inline(_) => "So a method that is small enough to be inlined gains about as much, without the option.",
        Change::DoNotInline(_) => "That is nearer to what the work costs.",
        Change::NoStackTraces => "That is the cost of the stack traces alone. Code that does not throw saves more.",
        Change::OtherCollector => {
            "So fewer references and objects would help. Keep the collector that you run in production."
        }
        Change::NoConditionalMoves => "So a branch is predicted well on this data.",
        Change::NoVectors => "So a loop that the compiler can vectorise gains about as much.",
        Change::OneThread => "So the threads slow one another down, and should share less.",
        Change::TouchHeap(_) => {
            "That much of the score is the first touch of what is allocated, which a long run does not pay."
        }
    }
}

pub fn sentence(test: &Test) -> String {
    match test {
        Test::Possible(own) => format!("To test it, hotloop record --prove runs it again with {}.", change(own)),
        Test::Skipped(own, why) => format!("The test with {} was skipped, as {why}.", change(own)),
        Test::Done { change: own, times: [control, changed], outcome } => {
            let result = format!(
                "With {}, it takes {} instead of {}",
                change(own),
                time(*changed, Share::ALL),
                time(*control, Share::ALL)
            );
            match outcome {
                Outcome::Confirmed => format!("Confirmed. {result}. {}", meaning(own)),
                Outcome::Refuted => format!("Refuted. {result}, so that is not the cause."),
                Outcome::Unclear => {
                    format!("The test is unclear. {result}, which neither confirms nor refutes the cause.")
                }
            }
        }
    }
}

/// An outcome that settles the cause stands in the place of `certainty`, and any other follows it.
pub fn with_test(certainty: String, cause: &Cause) -> String {
    match &cause.test {
        Some(test) if cause.outcome().is_some_and(|outcome| outcome != Outcome::Unclear) => sentence(test),
        Some(test) => format!("{certainty} {}", sentence(test)),
        None => certainty,
    }
}
