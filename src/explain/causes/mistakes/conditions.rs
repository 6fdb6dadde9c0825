//! What the user's source must show for a call to be a mistake.

use super::fits;
use crate::explain::Analysis;
use crate::explain::causes::SourceLine;
use crate::explain::java::{Code, assigned};
use crate::model::{StackId, bare_name, short_method};
use serde::Deserialize;

/// In a piece of code, `$` stands for a name on the line of the call.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    InLoop,
    /// The line updates a variable of one of these types.
    Updates(Vec<String>),
    OnLine(Vec<String>),
    NotOnLine(Vec<String>),
    /// On the line or on the two after it, within its method.
    Near(Vec<String>),
    /// In its innermost loop, or else in its method. `$` must not get a new value there.
    Around(Vec<String>),
}

impl Condition {
    pub fn holds(&self, analysis: &Analysis, source: &SourceLine) -> bool {
        let Some((file, line)) = analysis.own.file_of(&source.method).zip(source.line) else { return false };
        let code = Code::of(file);
        let mut names = code.on(line..=line).to_vec();
        let method = || file.lines_of(bare_name(&source.method), line);
        let (patterns, lines) = match self {
            Self::InLoop => return is_in_loop(analysis, source),
            Self::Updates(types) => return code.updates(line, types),
            Self::OnLine(patterns) | Self::NotOnLine(patterns) => (patterns, line..=line),
            Self::Near(patterns) => {
                (patterns, line..=line.saturating_add(2).min(method().map_or(u32::MAX, |lines| *lines.end())))
            }
            Self::Around(patterns) => {
                let (changed, lines): (Vec<&str>, _) = match (code.loops(line).next(), method()) {
                    (Some(own), _) => (own.assigned().collect(), own.lines),
                    (None, Some(lines)) => (assigned(code.on(lines.clone())).collect(), lines),
                    (None, None) => return false,
                };
                names.retain(|name| !changed.contains(name));
                (patterns, lines)
            }
        };
        patterns.iter().any(|pattern| code.has(lines.clone(), pattern, &names)) != matches!(self, Self::NotOnLine(_))
    }
}

/// Whether a line, or one that calls it, is in a loop of the source or is run for each element of a stream.
fn is_in_loop(analysis: &Analysis, source: &SourceLine) -> bool {
    const FOR_EACH: &str = "*::forEach|*::forEachRemaining|*::forEachWithCancel";
    let stacks = analysis.stacks();
    let is_line =
        |&stack: &StackId| (&stacks.top(stack).method, stacks.top(stack).line) == (&source.method, source.line);
    let frames = stacks.nodes.indices().find(is_line).into_iter().flat_map(|stack| stacks.callers(stack));
    frames.map(|stack| stacks.top(stack)).any(|frame| match analysis.own.file_of(&frame.method).zip(frame.line) {
        Some((file, line)) => Code::of(file).loops(line).next().is_some(),
        None => fits(FOR_EACH, short_method(&frame.method)),
    })
}
