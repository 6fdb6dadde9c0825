//! What was masked in something that is made to travel.

use super::numbers::{counted, listed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Private {
    /// Of an option or a parameter.
    Value,
    /// A saved log's command and system properties.
    Properties,
    Path,
    User,
    Prompt,
    Constant,
}

/// `2 values, 1 path and 40 string constants`. `kinds` ascend.
pub fn tally(kinds: &[Private]) -> String {
    let part = |same: &[Private]| match same[0] {
        Private::Value => counted(same.len(), "value"),
        Private::Properties => "the JVM's properties".to_owned(),
        Private::Path => counted(same.len(), "path"),
        Private::User => counted(same.len(), "user name"),
        Private::Prompt => counted(same.len(), "shell prompt"),
        Private::Constant => counted(same.len(), "string constant"),
    };
    listed(&kinds.chunk_by(PartialEq::eq).map(part).collect::<Vec<_>>())
}
