//! Calls that are costly: known mistakes from a table, two general rules, and any call that holds most of the time.

use super::{Cause, Sign, SourceLine};
use crate::explain::Analysis;
use crate::explain::calls::{Call, Exit};
use crate::explain::ledger::{CauseKind, Certainty};
use crate::model::{FrameId, IndexVec, Share, StackId, class_of, short_method};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::sync::LazyLock;

/// Without it the benchmark would be about one and a half times as fast. Within a dominant call, half of it is still
/// the best lead.
const COSTLY: Share = Share(30.0);
/// Nothing is known to be wrong with the call, so it is named only if it outweighs all the rest.
const DOMINANT: Share = Share(50.0);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    pub id: String,
    /// The method that the user's line calls, and then methods somewhere below it. Each is `Class::method`, with `*` for any
    /// text and `|` between choices.
    path: Vec<String>,
    /// Where the ledger's first cause is one of these, the mistake is that cause's explanation.
    #[serde(default)]
    kinds: Vec<CauseKind>,
    /// It is no mistake otherwise.
    #[serde(default)]
    only_as_kind: bool,
    when: Option<Condition>,
    pub headline: String,
    pub remedy: String,
}

/// What the user's source must show. Texts are compared without their spaces.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Condition {
    InLoop,
    AppendsToString,
    OnLine(Vec<String>),
    /// On the line or on the two after it.
    Near(Vec<String>),
}

/// Of two that hold equally much, the earlier wins.
pub static MISTAKES: LazyLock<Vec<Mistake>> =
    LazyLock::new(|| serde_json::from_str(include_str!("mistakes.json")).expect("a test reads the table"));

/// Puts a mistake before the ledger's causes, or else a dominant call before any that says less.
pub(super) fn add(analysis: &Analysis, causes: &mut Vec<Cause>) {
    // Most samples can be other threads', and leave few stacks.
    if analysis.stacks().count.is_some_and(|count| count < super::LEAST_SAMPLES) {
        return;
    }
    let first_kind = causes.first().map(|first| first.kind);
    let is_kind = |mistake: &Mistake| first_kind.is_some_and(|kind| mistake.kinds.contains(&kind));
    let entered = analysis.calls().exits.iter().filter_map(|exit| exit.as_ref()?.next);
    let entered: FxHashSet<&str> = entered.map(|stack| short_method(&analysis.stacks().top(stack).method)).collect();
    let possible = MISTAKES.iter().filter(|mistake| {
        (!mistake.only_as_kind || is_kind(mistake)) && entered.iter().any(|method| fits(&mistake.path[0], method))
    });
    let known = possible.filter_map(|mistake| Some((mistake, mistake.find(analysis)?))).rev();
    if let Some((mistake, (call, inner))) = known.max_by(|(_, one), (_, other)| one.0.share.total_cmp(&other.0.share)) {
        let mut cause = at(&call, Sign::Mistake { mistake, share: call.share, inner });
        if is_kind(mistake) {
            let first = causes.remove(0);
            cause =
                Cause { kind: first.kind, share: first.share, certainty: first.certainty, insts: first.insts, ..cause };
        }
        causes.insert(0, cause);
    } else if let Some(cause) = repeated_setup(analysis).or_else(|| quadratic(analysis)) {
        causes.insert(0, cause);
    } else if causes.first().is_none_or(|first| is_minor(analysis, first)) {
        match dominant(analysis) {
            Some(call) => causes.insert(0, Cause { has_remedy: false, ..at(call, Sign::Call) }),
            None => causes.clear(),
        }
    }
}

/// Every library has some of each overhead. Where stacks lead to the user's call, that call says more.
fn is_minor(analysis: &Analysis, cause: &Cause) -> bool {
    let least = analysis.ledger().benchmark_share().times(super::LEADING_IF_USUAL);
    cause.is_in_library && cause.share < least && analysis.profile.stacks.is_some()
}

fn at(call: &Call, sign: Sign) -> Cause {
    Cause {
        source: Some(call.source.clone()),
        callee: call.callee.clone(),
        ..Cause::new(CauseKind::CostlyCall, call.share, Certainty::Seen, sign)
    }
}

fn dominant(analysis: &Analysis) -> Option<&Call> {
    let call = analysis.calls().all.first().filter(|call| call.share >= DOMINANT)?;
    call.callee.as_deref().filter(|callee| !super::is_operator(callee)).map(|_| call)
}

fn fits(pattern: &str, method: &str) -> bool {
    let fits_one = |choice: &str| {
        let mut parts = choice.split('*');
        let Some(mut rest) = method.strip_prefix(parts.next().unwrap_or("")) else { return false };
        let Some(last) = parts.next_back() else { return rest.is_empty() };
        parts.all(|part| rest.split_once(part).map(|(_, after)| rest = after).is_some()) && rest.ends_with(last)
    };
    pattern.split('|').any(fits_one)
}

impl Mistake {
    /// Its largest call, with the share of all its calls, and the last method of the path where that is another.
    fn find(&self, analysis: &Analysis) -> Option<(Call, Option<String>)> {
        let (stacks, calls) = (analysis.stacks(), analysis.calls());
        calls.all.first()?;
        let mut steps: Vec<IndexVec<FrameId, bool>> = Vec::new();
        for step in &self.path {
            let fitting: IndexVec<_, _> =
                stacks.frames.iter().map(|frame| fits(step, short_method(&frame.method))).collect();
            steps.push(Some(fitting).filter(|fitting| fitting.iter().any(|&fits| fits))?);
        }
        // How many steps each stack has taken, and where it took the first and the last.
        let progress = stacks.scan(None, |before: &Option<(usize, StackId, StackId)>, stack| {
            let frame = stacks.nodes[stack].1;
            let starts = calls.exits[stack].is_some_and(|exit| exit.next == Some(stack));
            let (taken, first) = match *before {
                Some((taken, ..)) if taken == steps.len() => return *before,
                _ if starts && steps[0][frame] => (1, stack),
                Some((taken, first, _)) if !starts => (taken, first),
                _ => return None,
            };
            Some((taken + steps[taken..].iter().take_while(|step| step[frame]).count(), first, stack))
        });
        let whole = stacks.samples.iter().filter_map(|sample| {
            progress[sample.stack]
                .filter(|own| own.0 == steps.len())
                .map(|(_, first, last)| (first, last, sample.weight))
        });
        let mut found = calls.among(analysis, whole.clone().map(|(first, _, weight)| (first, weight)));
        found.retain(|call| self.when.as_ref().is_none_or(|condition| condition.holds(analysis, &call.source)));
        let largest = found.first()?;
        let share: Share = found.iter().map(|call| call.share).sum();
        let (first, last, _) = whole.max_by(|one, other| one.2.total_cmp(&other.2))?;
        let inner = (first != last).then(|| stacks.top(last).method.clone());
        let is_in_dominant =
            dominant(analysis).is_some_and(|call| (&call.source, &call.callee) == (&largest.source, &largest.callee));
        (share >= COSTLY.times(if is_in_dominant { 0.5 } else { 1.0 }))
            .then(|| (Call { share, ..largest.clone() }, inner))
    }
}

impl Condition {
    fn holds(&self, analysis: &Analysis, source: &SourceLine) -> bool {
        let Some((file, line)) = analysis.own.file_of(&source.method).zip(source.line) else { return false };
        let has =
            |texts: &[String], line: u32| texts.iter().any(|text| file.line(line).replace(' ', "").contains(text));
        match self {
            Self::InLoop => is_in_loop(analysis, source),
            Self::AppendsToString => file.appends_to_string(line) && is_in_loop(analysis, source),
            Self::OnLine(texts) => has(texts, line),
            Self::Near(texts) => (line..line.saturating_add(3)).any(|line| has(texts, line)),
        }
    }
}

/// Whether the source has a line inside a loop, or one of the lines that call it.
fn is_in_loop(analysis: &Analysis, source: &SourceLine) -> bool {
    let stacks = analysis.stacks();
    let is_line =
        |&stack: &StackId| (&stacks.top(stack).method, stacks.top(stack).line) == (&source.method, source.line);
    let frames = stacks.nodes.indices().find(is_line).into_iter().flat_map(|stack| stacks.callers(stack));
    frames.map(|stack| stacks.top(stack)).any(|frame| {
        analysis.own.file_of(&frame.method).zip(frame.line).is_some_and(|(file, line)| file.is_in_loop(line))
    })
}

/// Time under a constructor, and under the first use of what it built. Collections, strings and streams are data.
fn repeated_setup(analysis: &Analysis) -> Option<Cause> {
    let is_data = |class: &str| {
        let package = class.rsplit_once('.').map_or("", |(package, _)| package);
        ["java.lang", "java.util", "java.io", "java.math", "java.util.concurrent"].contains(&package)
    };
    let calls = &analysis.calls().all;
    // A constructor that only fills in fields takes less.
    calls.iter().take_while(|call| call.share >= Share::SUBSTANTIAL).find_map(|built| {
        let class = built.callee.as_ref()?.strip_suffix("::<init>").filter(|class| !is_data(class))?;
        let is_use = |call: &&Call| call.callee.as_deref().map(class_of) == Some(class);
        let share: Share = calls.iter().filter(is_use).map(|call| call.share).sum();
        (built.share >= COSTLY || share >= DOMINANT).then(|| at(built, Sign::Setup))
    })
}

/// A call that walks over a collection, from a line that is itself in a loop.
fn quadratic(analysis: &Analysis) -> Option<Cause> {
    const WALKS: &str = "*::indexOf*|*$Itr::*|*$ListItr::*|*Iterator::*|*::forEachWithCancel|*::forEachRemaining";
    let call = dominant(analysis)?;
    let callee = call.callee.as_deref()?;
    let (stacks, calls) = (analysis.stacks(), analysis.calls());
    let is_walk = |method: &str| method.starts_with("java.util.") && fits(WALKS, short_method(method));
    let walks = stacks.scan(false, |&walks, stack| match calls.exits[stack] {
        Some(Exit { next: Some(next), .. }) => walks || (next != stack && is_walk(&stacks.top(stack).method)),
        _ => false,
    });
    let walking =
        stacks.samples.iter().filter(|sample| walks[sample.stack]).map(|sample| (sample.stack, sample.weight));
    let is_call = |own: &Call| own.source == call.source && own.share >= call.share.times(0.5);
    let file = analysis.own.file_of(&call.source.method)?;
    let is_repeated = !fits(WALKS, short_method(callee)) && file.is_in_loop(call.source.line?);
    (is_repeated && calls.among(analysis, walking).iter().any(is_call)).then(|| at(call, Sign::Quadratic))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::first_cause;

    fn mistake(stacks: &str, source: &str) -> Option<String> {
        first_cause(stacks, source).and_then(|cause| cause.mistake().map(str::to_owned))
    }

    #[test]
    fn the_table_reads_and_has_each_id_once() {
        let ids: std::collections::BTreeSet<_> = super::MISTAKES.iter().map(|mistake| &mistake.id).collect();
        assert!(ids.len() == super::MISTAKES.len() && ids.len() >= 40);
    }

    #[test]
    fn a_path_counts_only_from_the_users_own_call_and_with_much_of_the_time() {
        let compile = "java.lang.String.matches;java.util.regex.Pattern.compile";
        assert_eq!(mistake(&format!("a.B.run:3;{compile} 700\na.B.run:4 300"), "").as_deref(), Some("regex_per_call"));
        assert_eq!(mistake(&format!("a.B.run:3;{compile} 200\na.B.run:4 800"), ""), None);
        let inside = first_cause(&format!("a.B.run:3;java.net.URI.create;{compile} 1000"), "").unwrap();
        assert_eq!(
            (inside.mistake(), inside.has_remedy, inside.callee.as_deref()),
            (None, false, Some("java.net.URI::create"))
        );
    }

    #[test]
    fn a_sort_is_a_mistake_only_where_the_source_takes_one_end() {
        let stacks = "a.B.run:2;java.util.ArrayList.sort 1000";
        let source =
            |last: &str| format!("package a; class B {{ Object run() {{\n all.sort(null);\n return {last}; }} }}");
        assert_eq!(mistake(stacks, &source("all.get(all.size() - 1)")).as_deref(), Some("sort_for_extreme"));
        assert_eq!(mistake(stacks, &source("all")), None);
    }

    #[test]
    fn the_general_rules_need_no_list() {
        assert_eq!(
            mistake("a.B.run:2;java.text.RuleBasedCollator.<init> 800\na.B.run:3 200", "").as_deref(),
            Some("setup_per_call")
        );
        let stacks = "a.B.run:2;java.util.Collections.frequency;java.util.ArrayList$Itr.next 1000";
        let source =
            |head: &str| format!("package a; class B {{ void run() {{ {head} {{\n n += frequency(all, x); }} }} }}");
        assert_eq!(mistake(stacks, &source("for (var x : all)")).as_deref(), Some("walk_in_loop"));
        assert_eq!(mistake(stacks, &source("if (x != null)")), None);
    }
}
