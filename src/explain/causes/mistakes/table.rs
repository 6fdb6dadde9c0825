//! The known mistakes, which are data, and how their stacks are found.

use super::conditions::Condition;
use super::repetition::loop_around;
use super::{COSTLY, arguments, dominant, fits};
use crate::explain::Analysis;
use crate::explain::calls::Call;
use crate::explain::causes::SourceLine;
use crate::explain::ledger::CauseKind;
use crate::model::{FrameId, IndexVec, Share, StackId, short_method};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::sync::LazyLock;

/// A method is `Class::method`, with `*` for any text and `|` between choices.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mistake {
    pub id: String,
    /// The method that the user's line calls, and then methods that it is, or that are somewhere below it.
    path: Vec<String>,
    /// A method that must be among the callers of the path's end.
    under: Option<String>,
    /// One that must be nowhere in the stack.
    without: Option<String>,
    /// In the place of a path: methods whose argument is computed whether or not they use it, each with that argument's index.
    /// Each is `receiver.method`, where the receiver is a pattern in lower case.
    argument_of: Vec<(String, usize)>,
    /// The share that tells it from sound code, where that is not the usual one.
    least: Option<f64>,
    /// Where the ledger's first cause is one of these, the mistake is that cause's explanation.
    pub(super) kinds: Vec<CauseKind>,
    /// It is no mistake otherwise.
    pub(super) only_as_kind: bool,
    when: Vec<Condition>,
    pub headline: String,
    pub remedy: String,
}

/// Of two that hold equally much, the earlier wins.
static MISTAKES: LazyLock<Vec<Mistake>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../mistakes.json")).expect("a test reads the table"));

pub(super) struct Found {
    pub mistake: &'static Mistake,
    /// The largest, with the share of all of the mistake's calls.
    pub call: Call,
    /// The last method of the path, where that is not the callee.
    pub inner: Option<String>,
    pub repeated_at: Option<SourceLine>,
}

/// The one that holds the most, of those that are `possible`.
pub(super) fn largest(analysis: &Analysis, is_possible: impl Fn(&Mistake) -> bool) -> Option<Found> {
    analysis.calls().all.first()?;
    let entered = analysis.calls().exits.iter().filter_map(|exit| exit.as_ref()?.next);
    let entered: FxHashSet<&str> = entered.map(|stack| short_method(&analysis.stacks().top(stack).method)).collect();
    let is_entered = |first: &String| entered.iter().any(|method| fits(first, method));
    let possible = MISTAKES.iter().filter(|own| is_possible(own) && own.path.first().is_none_or(is_entered));
    let hot_lines = arguments::hot_lines(analysis);
    let found = possible.filter_map(|mistake| mistake.find(analysis, &hot_lines));
    found.rev().max_by(|one, other| one.call.share.total_cmp(&other.call.share))
}

/// How far along a path one stack is.
#[derive(Clone, Copy)]
struct Progress {
    steps: usize,
    first: StackId,
    last: StackId,
}

impl Mistake {
    fn find(&'static self, analysis: &Analysis, hot_lines: &[arguments::HotLine]) -> Option<Found> {
        let (mut calls, inner) = if self.is_in_argument() {
            (Vec::from_iter(arguments::largest(analysis, hot_lines, &self.argument_of)), None)
        } else {
            self.on_path(analysis)?
        };
        let largest = calls.first()?;
        let is_in_dominant =
            dominant(analysis).is_some_and(|call| (&call.source, &call.callee) == (&largest.source, &largest.callee));
        let least = self.least.map_or(COSTLY.times(if is_in_dominant { 0.5 } else { 1.0 }), Share);
        let costly = |calls: &[Call]| Some(calls.iter().map(|call| call.share).sum()).filter(|&share| share >= least);
        costly(&calls)?;
        calls.retain(|call| self.when.iter().all(|condition| condition.holds(analysis, call)));
        let call = Call { share: costly(&calls)?, ..calls.first()?.clone() };
        let needs_loop =
            self.when.iter().any(|condition| matches!(condition, Condition::InLoop | Condition::OnSameInLoop));
        let repeated_at = needs_loop.then(|| loop_around(analysis, &call)).flatten();
        Some(Found { mistake: self, repeated_at: repeated_at.filter(|own| *own != call.source), call, inner })
    }

    pub fn is_in_argument(&self) -> bool {
        self.path.is_empty()
    }

    /// The calls whose stacks go through all of the path, and the method at its end.
    fn on_path(&self, analysis: &Analysis) -> Option<(Vec<Call>, Option<String>)> {
        let (stacks, calls) = (analysis.stacks(), analysis.calls());
        let fitting = |pattern: &String| -> IndexVec<FrameId, bool> {
            stacks.frames.iter().map(|frame| fits(pattern, short_method(&frame.method))).collect()
        };
        let steps = self.path.iter().map(|step| Some(fitting(step)).filter(|frames| frames.iter().any(|&fits| fits)));
        let steps = steps.collect::<Option<Vec<_>>>()?;
        let progress = stacks.scan(None, |before: &Option<Progress>, stack| {
            let frame = stacks.nodes[stack].1;
            let starts = calls.exits[stack].is_some_and(|exit| exit.next == Some(stack));
            let (taken, first) = match *before {
                Some(own) if own.steps == steps.len() => return *before,
                _ if starts && steps[0][frame] => (1, stack),
                Some(own) if !starts => (own.steps, own.first),
                _ => return None,
            };
            Some(Progress {
                steps: taken + steps[taken..].iter().take_while(|step| step[frame]).count(),
                first,
                last: stack,
            })
        });
        let through = |pattern: &String| stacks.through(|frame| fits(pattern, short_method(&frame.method)));
        let [under, without] = [&self.under, &self.without].map(|pattern| pattern.as_ref().map(through));
        let is_whole = |own: &Progress| own.steps == steps.len() && under.as_ref().is_none_or(|under| under[own.last]);
        let samples = stacks.samples.iter().filter(|sample| without.as_ref().is_none_or(|has| !has[sample.stack]));
        let whole = samples.filter_map(|sample| progress[sample.stack].filter(is_whole).zip(Some(sample.weight)));
        let (hottest, _) = whole.clone().max_by(|one, other| one.1.total_cmp(&other.1))?;
        let inner = (hottest.first != hottest.last).then(|| stacks.top(hottest.last).method.clone());
        Some((calls.among(analysis, whole.map(|(own, weight)| (own.first, weight))), inner))
    }
}

#[cfg(test)]
mod tests {
    use super::MISTAKES;
    use crate::explain::testing::{first_cause, mistake};

    #[test]
    fn the_table_reads_and_has_each_id_once() {
        let ids: std::collections::BTreeSet<_> = MISTAKES.iter().map(|mistake| &mistake.id).collect();
        assert!(ids.len() == MISTAKES.len() && ids.len() >= 40);
        for own in MISTAKES.iter() {
            assert!(own.path.is_empty() != own.argument_of.is_empty(), "{}", own.id);
            assert!(own.headline.ends_with('.') && own.remedy.ends_with('.'), "{}", own.id);
        }
    }

    #[test]
    fn a_path_counts_only_from_the_users_own_call_and_with_much_of_the_time() {
        let compile = "java.lang.String.matches;java.util.regex.Pattern.compile";
        assert_eq!(mistake(&format!("a.B.run:3;{compile} 700\na.B.run:4 300"), ""), Some("regex_per_call"));
        assert_eq!(mistake(&format!("a.B.run:3;{compile} 200\na.B.run:4 800"), ""), None);
        let inside = first_cause(&format!("a.B.run:3;java.net.URI.create;{compile} 1000"), "").unwrap();
        assert_eq!(
            (inside.mistake(), inside.has_remedy, inside.callee.as_deref()),
            (None, false, Some("java.net.URI::create"))
        );
    }

    #[test]
    fn a_sort_is_a_mistake_only_where_the_source_takes_one_end_of_what_it_sorted() {
        let found = |rest: &str| {
            let source = format!("package a; class B {{ Object run() {{\n all.sort(null);\n {rest} }} }}");
            mistake("a.B.run:2;java.util.ArrayList.sort 1000", &source)
        };
        assert_eq!(found("return all.get(all.size() - 1);"), Some("sort_for_extreme"));
        for rest in [
            "return all;",
            "return small.get(0);",
            "top = all.get(0);\n return all;",
            "return all; }\n Object first() { return all.get(0);",
        ] {
            assert_eq!(found(rest), None, "{rest}");
        }
    }

    #[test]
    fn a_sort_in_a_loop_is_a_mistake_only_if_the_list_lives_on() {
        let found = |before: &str| {
            let source = format!(
                "package a; class B {{ void run() {{ for (int x : all) {{ {before}\n kept.sort(null); }} }} }}"
            );
            mistake("a.B.run:2;java.util.ArrayList.sort 1000", &source)
        };
        assert_eq!([found("kept.add(x);"), found("kept = of(x); kept.add(x);")], [Some("sort_after_each_add"), None]);
    }

    #[test]
    fn a_short_list_may_be_searched() {
        let found = |list: &str| {
            let source = format!(
                "package a; class B {{ List<String> all = {list};\n boolean run() {{ return all.contains(x); }} }}"
            );
            mistake("a.B.run:2;java.util.ArrayList.contains;java.util.ArrayList.indexOf 1000", &source)
        };
        assert_eq!([found("List.of(names)"), found("List.of(\"a\", \"b\", \"c\")")], [Some("list_contains"), None]);
        assert_eq!(mistake("c.D.run:2;java.util.ArrayList.indexOf 1000", ""), Some("list_contains"));
    }

    #[test]
    fn the_callers_of_a_call_can_make_it_a_mistake_or_excuse_it() {
        let parse = "a.B.key:5;java.time.LocalDate.parse 1000";
        assert_eq!(mistake(&format!("a.B.run:2;java.util.TimSort.sort;{parse}"), ""), Some("key_in_comparator"));
        assert_eq!(mistake(&format!("a.B.run:2;{parse}"), ""), None);
        let read = |between: &str| {
            mistake(
                &format!("a.B.run:2;java.io.DataInputStream.readLong;{between}java.io.FileInputStream.read 1000"),
                "",
            )
        };
        assert_eq!([read(""), read("java.io.BufferedInputStream.fill;")], [Some("unbuffered_data"), None]);
    }
}
