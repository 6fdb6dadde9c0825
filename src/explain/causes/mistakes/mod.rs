//! Calls that are costly: known mistakes from a table, general rules, and any call that holds most of the time.

mod arguments;
mod conditions;
mod inner_loops;
mod repetition;
mod table;

pub use table::Mistake;

use super::{Cause, Sign};
use crate::explain::Analysis;
use crate::explain::calls::{Call, Exit};
use crate::explain::ledger::CauseKind;
use crate::model::{Share, bare_name, class_of, short_method};
use conditions::Condition;
use table::Found;

/// Without it the benchmark would be about one and a half times as fast. Within a dominant call, half of it is still
/// the best lead.
const COSTLY: Share = Share(30.0);
/// Nothing is known to be wrong with the call, so it is named only if it outweighs all the rest.
const DOMINANT: Share = Share(50.0);

/// Puts a mistake before the ledger's causes, or else a dominant call before any that says less.
pub(super) fn add(analysis: &Analysis, causes: &mut Vec<Cause>) {
    // Most samples can be other threads', and leave few stacks.
    if analysis.stacks().count.is_some_and(|count| count < super::LEAST_SAMPLES) {
        return;
    }
    let first_kind = causes.first().map(|first| first.kind);
    let is_kind = |mistake: &Mistake| first_kind.is_some_and(|kind| mistake.kinds.contains(&kind));
    let general =
        || repeated_setup(analysis).or_else(|| walk_in_loop(analysis)).or_else(|| inner_loops::find(analysis));
    if let Some(Found { mistake, call, inner, repeated_at }) =
        table::largest(analysis, |own| !own.only_as_kind || is_kind(own))
    {
        let mut cause = Cause::at(&call, Sign::Mistake { mistake, share: call.share, inner, repeated_at });
        if is_kind(mistake) {
            let first = causes.remove(0);
            cause =
                Cause { kind: first.kind, share: first.share, certainty: first.certainty, insts: first.insts, ..cause };
        }
        causes.insert(0, cause);
    } else if let Some(cause) = general() {
        causes.insert(0, cause);
    } else if causes.first().is_none_or(|first| is_minor(analysis, first)) {
        match dominant(analysis) {
            Some(call) => causes.insert(0, Cause { has_remedy: false, ..Cause::at(call, Sign::Call) }),
            None => causes.clear(),
        }
    }
}

/// Every library has some of each overhead. Where stacks lead to the user's call, that call says more.
fn is_minor(analysis: &Analysis, cause: &Cause) -> bool {
    let least = analysis.ledger().benchmark_share().times(super::LEADING_IF_USUAL);
    // A cast is the first touch of each element, whatever the code then does with it.
    let is_cast = cause.kind == CauseKind::TypeChecks && !cause.has_remedy;
    (is_cast || (cause.is_in_library && cause.share < least)) && analysis.profile.stacks.is_some()
}

fn dominant(analysis: &Analysis) -> Option<&Call> {
    let call = analysis.calls().all.first().filter(|call| call.share >= DOMINANT)?;
    call.callee.as_deref().filter(|callee| !super::library::is_operator(callee)).map(|_| call)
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

/// The name by which a line calls a method.
fn written(callee: &str) -> &str {
    match bare_name(callee) {
        "<init>" => class_of(callee).rsplit(['.', '$']).next().unwrap_or_default(),
        name => name,
    }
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
        // What is built from each element of a loop is no set-up.
        ((built.share >= COSTLY || share >= DOMINANT) && repetition::is_on_same(analysis, built) != Some(false))
            .then(|| Cause::at(built, Sign::Setup))
    })
}

/// A call that walks over a collection, on every trip of a loop.
fn walk_in_loop(analysis: &Analysis) -> Option<Cause> {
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
    let holds = |condition: &Condition| condition.holds(analysis, call);
    let is_repeated =
        !fits(WALKS, short_method(callee)) && [Condition::OnSameInLoop, Condition::NotOnFew].iter().all(holds);
    (is_repeated && calls.among(analysis, walking).iter().any(is_call)).then(|| Cause::at(call, Sign::Quadratic))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::mistake;

    #[test]
    fn a_walk_is_a_mistake_only_in_a_loop() {
        let stacks = "a.B.run:2;java.util.Collections.frequency;java.util.ArrayList$Itr.next 1000";
        let source =
            |head: &str| format!("package a; class B {{ void run() {{ {head} {{\n n += frequency(all, x); }} }} }}");
        assert_eq!(mistake(stacks, &source("for (var x : all)")), Some("walk_in_loop"));
        assert_eq!(mistake(stacks, &source("if (x != null)")), None);
    }

    #[test]
    fn damaged_source_gives_the_same_mistake_or_none() {
        let source = "package a; class B { void run() { for (int i = 0; i < n; i++) {\n\
                      use(of(all, i), x -> all.stream().count()); } }\n\
                      Object of(List<T> list, int key) { return found.orElse(new ArrayList<>(list).get(key)); }\n\
                      void use(int key) { for (T t : all) if (t.id == key) return; } }";
        let cases = [
            (
                "a.B.of:3;java.util.ArrayList.<init>;java.util.HashSet.toArray",
                ["eager_default", "collection_copy_in_loop"],
            ),
            ("java.util.stream.ReferencePipeline.count;java.util.Iterator.forEachRemaining", ["walk_in_loop"; 2]),
            ("a.B.use:4", ["search_in_loop"; 2]),
        ];
        for (frames, allowed) in cases {
            let found = |source: &str| mistake(&format!("a.B.run:2;{frames} 1000"), source);
            assert_eq!(found(source), Some(allowed[0]));
            for at in 0..source.len() {
                for damaged in [&source[..at], &format!("{}{}", &source[..at], &source[at + 1..])] {
                    assert!(found(damaged).is_none_or(|own| allowed.contains(&own)), "{damaged}");
                }
            }
        }
    }

    #[test]
    fn a_costly_constructor_needs_no_list() {
        let stacks = "a.B.run:2;java.text.RuleBasedCollator.<init> 800\na.B.run:3 200";
        assert_eq!(mistake(stacks, ""), Some("setup_per_call"));
        let for_each =
            "package a; class B { void run() { for (String rules : all)\n use(new RuleBasedCollator(rules)); } }";
        assert_eq!(mistake(stacks, for_each), None);
    }
}
