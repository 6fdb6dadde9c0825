//! What the user's source must show for a call to be a mistake.

use super::repetition::{is_on_same, loop_around};
use crate::explain::Analysis;
use crate::explain::calls::Call;
use crate::explain::causes::SourceLine;
use crate::explain::java::{Code, assigned};
use crate::model::bare_name;
use serde::Deserialize;

/// So many are found as fast in a list as in a set.
const FEW: usize = 8;
/// In words. Each can cost a pass over the file.
const LONGEST_STATEMENT: usize = 300;
const SIZES: [&str; 3] = ["$.size()", "$.isEmpty()", "$.length"];

/// In a piece of code, `$` stands for a name in the statement of the call.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    InLoop,
    /// In a loop, and on the same object on each trip.
    OnSameInLoop,
    /// The loop only reads the result.
    NotKept,
    /// The line updates a variable of one of these types.
    Updates(Vec<String>),
    /// In its statement, up to the end of the line.
    OnLine(Vec<String>),
    NotOnLine(Vec<String>),
    /// On the line or after it, where the rest of the method has no other use for `$` than to ask for its size.
    OnlyUse(Vec<String>),
    /// It is not called on a short list that the file spells out.
    NotOnFew,
    /// In its statement or the one before. `$` must not get a new value in their loop, or else in their method.
    JustBefore(Vec<String>),
}

impl Condition {
    pub fn holds(&self, analysis: &Analysis, call: &Call) -> bool {
        let source = &call.source;
        let Some((file, line)) = analysis.own.file_of(&source.method).zip(source.line) else {
            return matches!(self, Self::NotOnFew | Self::NotOnLine(_));
        };
        let code = Code::of(file);
        let start = code.statement_start(line);
        let mut names: Vec<&str> = code.on(start..=line).iter().copied().take(LONGEST_STATEMENT).collect();
        let method = || file.lines_of(bare_name(&source.method), line);
        let (patterns, lines) = match self {
            Self::InLoop => return loop_around(analysis, call).is_some(),
            Self::OnSameInLoop => return is_on_same(analysis, call) == Some(true),
            Self::NotKept => {
                let keeps = |own: SourceLine| Some(Code::of(analysis.own.file_of(&own.method)?).keeps_value(own.line?));
                return code.reads_at_once(line) || loop_around(analysis, call).and_then(keeps) == Some(false);
            }
            Self::Updates(types) => return code.updates(line, types),
            Self::OnLine(patterns) | Self::NotOnLine(patterns) => (patterns, start..=line),
            Self::NotOnFew => {
                return !names
                    .iter()
                    .any(|name| code.elements_of(name).is_some_and(|count| (2..=FEW).contains(&count)));
            }
            Self::OnlyUse(patterns) => {
                let last = method().map_or(line.saturating_add(2), |lines| *lines.end());
                let is_only = |name: &&str| {
                    let count = |patterns: &[&str], first| {
                        patterns.iter().map(|own| code.count(first..=last, own, &[name])).sum::<usize>()
                    };
                    let uses: Vec<&str> = patterns.iter().map(String::as_str).collect();
                    let later = line.saturating_add(1);
                    count(&uses, line) > 0 && count(&["$"], later) <= count(&uses, later) + count(&SIZES, later)
                };
                return names.iter().any(is_only);
            }
            Self::JustBefore(patterns) => {
                let scope = code.loops(line).next().map(|own| own.body);
                let scope = scope.unwrap_or_else(|| code.on(method().unwrap_or(line..=line)));
                names.retain(|name| assigned(scope).all(|own| own != *name));
                // A list that has just been filled by an inner loop is sorted only once.
                let first = code.statement_start(start.saturating_sub(1));
                let depth = |line| code.loops(line).count();
                (patterns, if depth(first) == depth(line) { first..=line } else { line..=line })
            }
        };
        patterns.iter().any(|pattern| code.count(lines.clone(), pattern, &names) > 0)
            != matches!(self, Self::NotOnLine(_))
    }
}
