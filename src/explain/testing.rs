//! Small profiles for the tests beside the rules.

use super::causes::Cause;
use super::{Analysis, JavaFiles, OwnCode};
use crate::formats::stacks::collapsed;
use std::sync::Arc;

/// Of collapsed stacks, with the source of class `a.B`.
pub fn of_stacks(stacks: &str, source: &str) -> Analysis {
    let profile = crate::link::stacks::alone(&Arc::new(collapsed::read(stacks).unwrap()));
    let files = Arc::new(JavaFiles::new([("B.java", source)].into_iter()));
    Analysis::new(profile, None, OwnCode::new(None, &[], files))
}

pub fn first_cause(stacks: &str, source: &str) -> Option<Cause> {
    of_stacks(stacks, source).causes().first().cloned()
}

pub fn mistake(stacks: &str, source: &str) -> Option<&'static str> {
    first_cause(stacks, source)?.mistake()
}
