//! Arguments that cost far more than the call that may not need them: `log.debug("a" + b)`, `orElse(load())`.

use super::{fits, written};
use crate::explain::Analysis;
use crate::explain::calls::{Call, is_callee};
use crate::explain::causes::SourceLine;
use crate::explain::java::Code;
use crate::model::{Frame, FrameId, Share};
use rustc_hash::FxHashMap;

/// A logger that takes this part of what its message took has written it.
const USED: f64 = 0.2;

/// A line of the user's with much time under it, and what it calls.
pub(super) type HotLine<'a> = (&'a Frame, Vec<(&'a Frame, Share)>);

/// The largest call that computes such an argument. It can be of the user's own method. Each of the `takers` has the
/// index of its first argument that may go unused.
pub(super) fn largest(analysis: &Analysis, hot_lines: &[HotLine], takers: &[(String, usize)]) -> Option<Call> {
    let mut calls = Vec::new();
    for (line, callees) in hot_lines {
        let Some((file, number)) = analysis.own.file_of(&line.method).zip(line.line) else { continue };
        let code = Code::of(file);
        let taker = takers.iter().find_map(|(taker, first)| {
            let (receiver, name) = taker.split_once('.')?;
            let (call, _) = code.invocation(number, name).filter(|&(_, last_line)| last_line >= number)?;
            fits(receiver, &call.receiver.concat().to_lowercase())
                .then_some((name, call.arguments.get(*first..)?.concat()))
        });
        // A lambda runs only when it is wanted.
        let Some((taker, words)) = taker.filter(|(_, words)| !words.windows(2).any(|pair| pair == ["-", ">"])) else {
            continue;
        };
        // A `+` calls methods that the line does not name.
        let is_argument =
            |name| words.contains(&name) || (words.contains(&"+") && !code.on(number..=number).contains(&name));
        let (inside, others): (Vec<_>, Vec<_>) =
            callees.iter().copied().partition(|(callee, _)| is_argument(written(&callee.method)));
        let share: Share = inside.iter().map(|&(_, share)| share).sum();
        let taken: Share =
            others.iter().filter(|(callee, _)| written(&callee.method) == taker).map(|&(_, share)| share).sum();
        let largest = inside.iter().max_by(|one, other| one.1.total_cmp(&other.1));
        calls.extend(largest.filter(|_| taken < share.times(USED)).map(|(callee, _)| Call {
            source: SourceLine { method: line.method.clone(), line: line.line },
            callee: is_callee(callee).then(|| callee.method.clone()),
            share,
        }));
    }
    // Of two on one stack, the outer holds the inner.
    calls.into_iter().max_by(|one, other| one.share.total_cmp(&other.share))
}

pub(super) fn hot_lines(analysis: &Analysis) -> Vec<HotLine<'_>> {
    let (stacks, calls) = (analysis.stacks(), analysis.calls());
    let mut lines = FxHashMap::default();
    for (stack, &total) in stacks.totals().iter_enumerated() {
        let (caller, callee) = stacks.nodes[stack];
        let Some(line) = caller.filter(|&line| calls.exits[line].is_some_and(|exit| exit.line == line)) else {
            continue;
        };
        let key_of = |stack| (&*stacks.top(stack).method, stacks.top(stack).line);
        let key = key_of(line);
        // In a recursion, the outermost holds the others.
        if stacks.callers(line).skip(1).any(|above| key_of(above) == key) {
            continue;
        }
        let (_, callees) = lines.entry(key).or_insert((stacks.nodes[line].1, FxHashMap::<FrameId, Share>::default()));
        *callees.entry(callee).or_default() += calls.share(total);
    }
    let is_hot = |callees: &FxHashMap<FrameId, Share>| callees.values().copied().sum::<Share>() >= Share::SUBSTANTIAL;
    let with_frames = |(line, callees): (FrameId, FxHashMap<FrameId, Share>)| {
        (&stacks.frames[line], callees.into_iter().map(|(callee, share)| (&stacks.frames[callee], share)).collect())
    };
    lines.into_values().filter(|(_, callees)| is_hot(callees)).map(with_frames).collect()
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::{first_cause, mistake};

    const STACKS: &str = "a.B.run:2;a.B.load:9;java.util.Properties.getProperty 1000";

    fn source(statement: &str) -> String {
        format!("package a; class B {{ void run() {{\n {statement}; }} }}")
    }

    #[test]
    fn only_the_argument_that_may_go_unused_counts() {
        let cause = first_cause(STACKS, &source("found.orElse(load())")).unwrap();
        assert_eq!(
            (cause.mistake(), cause.callee.as_deref(), cause.source.as_ref().unwrap().line),
            (Some("eager_default"), Some("a.B::load"), Some(2))
        );
        assert_eq!(mistake(STACKS, &source("map.getOrDefault(key, load())")), Some("eager_default"));
        for sound in
            ["map.getOrDefault(load(), 0)", "load().orElse(1 + 2)", "found.orElse(b).load()", "log.debug(() -> load())"]
        {
            assert_eq!(mistake(STACKS, &source(sound)), None, "{sound}");
        }
    }

    #[test]
    fn a_message_that_is_written_was_wanted() {
        let source = source("log.debug(\"all: \" + load())");
        assert_eq!(mistake(STACKS, &source), Some("eager_log_message"));
        assert_eq!(mistake(STACKS, &self::source("return matrices.trace(load())")), None);
        assert_eq!(mistake(&format!("{STACKS}\na.B.run:2;java.util.Logger.debug 400"), &source), None);
    }
}
