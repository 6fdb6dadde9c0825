//! A search through a collection on every trip of a loop: by a library's walk, or by a loop of the user's own.

use super::{DOMINANT, at, dominant, fits};
use crate::explain::Analysis;
use crate::explain::calls::{Call, Exit};
use crate::explain::causes::{Cause, Sign, SourceLine};
use crate::explain::java::{Code, Loop, assigned, enclosed, statement};
use crate::model::{Frame, bare_name, short_method};

/// A call that walks over a collection, from a line that is itself in a loop.
pub(super) fn by_call(analysis: &Analysis) -> Option<Cause> {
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
    let code = Code::of(analysis.own.file_of(&call.source.method)?);
    let is_repeated = !fits(WALKS, short_method(callee)) && code.loops(call.source.line?).next().is_some();
    (is_repeated && calls.among(analysis, walking).iter().any(is_call)).then(|| at(call, Sign::Quadratic))
}

/// ```java
/// for (Order order : orders)
///     for (Customer customer : customers) if (customer.id == order.customerId) …
/// ```
/// The inner loop can also be in a method that the outer one calls.
pub(super) fn by_loop(analysis: &Analysis) -> Option<Cause> {
    let stacks = analysis.stacks();
    let hottest = stacks.samples.iter().max_by(|one, other| one.weight.total_cmp(&other.weight))?;
    let own =
        stacks.callers(hottest.stack).map(|stack| stacks.top(stack)).filter(|own| analysis.own.holds(&own.method));
    // A test for equality, an accessor, the inner loop and the outer one.
    let frames: Vec<&Frame> = own.take(4).collect();
    let has_loop = |frame: &Frame| Code::of(analysis.own.file_of(&frame.method)?).loops(frame.line?).next().map(drop);
    let index = frames.iter().position(|frame| has_loop(frame).is_some())?;
    let frame = frames[index];
    let code = Code::of(analysis.own.file_of(&frame.method)?);
    let mut loops = code.loops(frame.line?);
    let inner = loops.next()?;
    let keys = match loops.next() {
        Some(outer) => changed_by(&outer, &inner),
        None => changing_parameters(analysis, frame, frames.get(index + 1)?)?,
    };
    searches(&inner, &keys).then_some(())?;

    let is_inner = |own: &Frame| own.method == frame.method && own.line.is_some_and(|line| inner.lines.contains(&line));
    let is_inside = stacks.scan(false, |&above, stack| above || is_inner(stacks.top(stack)));
    let weight = stacks.samples.iter().filter(|sample| is_inside[sample.stack]).map(|sample| sample.weight).sum();
    let source = SourceLine { method: frame.method.clone(), line: Some(*inner.lines.start()) };
    let call = Call { source, callee: None, share: analysis.calls().share(weight) };
    (call.share >= DOMINANT).then(|| at(&call, Sign::Search))
}

/// The names that have another value on each trip of the outer loop, and keep it through the inner one.
fn changed_by(outer: &Loop, inner: &Loop) -> Vec<String> {
    outer.assigned().filter(|&name| inner.assigned().all(|own| own != name)).map(str::to_owned).collect()
}

/// Those of a method's parameters that the loop around its call changes. `None` if it changes the receiver.
fn changing_parameters(analysis: &Analysis, method: &Frame, caller: &Frame) -> Option<Vec<String>> {
    let (name, file) = (bare_name(&method.method), analysis.own.file_of(&method.method)?);
    let [code, callers_code] = [file, analysis.own.file_of(&caller.method)?].map(Code::of);
    let (declaration, _) = code.invocation(*file.lines_of(name, method.line?)?.start(), name)?;
    let (call, _) = callers_code.invocation(caller.line?, name)?;
    let changed: Vec<String> = callers_code.loops(caller.line?).next()?.assigned().map(str::to_owned).collect();
    let parameters = declaration.arguments.iter().zip(&call.arguments).filter(|(_, value)| names_any(value, &changed));
    let parameters = parameters.filter_map(|(declared, _)| Some((*declared.last()?).to_owned())).collect();
    (!names_any(call.receiver.as_slice(), &changed)).then_some(parameters)
}

/// A field of the same name does not count.
fn names_any(words: &[&str], names: &[String]) -> bool {
    let before = std::iter::once(&"").chain(words);
    before.zip(words).any(|(&before, word)| before != "." && names.iter().any(|name| name == word))
}

/// Whether a loop goes over the same elements whatever the keys are, and only tests each for being equal to one.
fn searches(own: &Loop, keys: &[String]) -> bool {
    let extent =
        own.head.iter().position(|word| [";", ":"].contains(word)).map_or(own.head, |start| &own.head[start..]);
    let body = if own.body.first() == Some(&"{") { enclosed(own.body) } else { own.body };
    let Some(test) = body.iter().position(|&word| word == "if").map(|start| &body[start..]) else { return false };
    let elements: Vec<String> =
        assigned(own.head).chain(assigned(&body[..body.len() - test.len()])).map(str::to_owned).collect();
    let is_only =
        |words: &[&str], these: &[String], those: &[String]| names_any(words, these) && !names_any(words, those);
    let compares = |condition: &[&str]| {
        sides(condition).is_some_and(|[one, other]| {
            [(one, other), (other, one)]
                .iter()
                .any(|(key, element)| is_only(key, keys, &elements) && is_only(element, &elements, keys))
        })
    };
    // Characters are compared by algorithms on text, which have no use for a map.
    !names_any(extent, keys)
        && statement(test).len() == test.len()
        && !test.iter().any(|word| ["else", "charAt"].contains(word))
        && enclosed(&test[1..]).split(|&word| word == "&").any(compares)
}

/// Of `a == b`, `a.equals(b)` or `Objects.equals(a, b)`.
fn sides<'a>(condition: &'a [&'a str]) -> Option<[&'a [&'a str]; 2]> {
    let middle = match condition {
        ["!", ..] => None,
        ["Objects", ..] => condition.iter().position(|&word| word == ","),
        _ => condition.windows(2).position(|pair| matches!(pair, ["=", "="] | ["equals" | "equalsIgnoreCase", "("])),
    };
    middle.map(|middle| condition.split_at(middle).into())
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
    fn an_inner_loop_searches_if_it_only_compares_the_same_elements_with_a_key() {
        let found = |inner: &str| {
            let source = format!("package a; class B {{ void run() {{ for (Order o : orders) {{\n {inner}\n }} }} }}");
            mistake("a.B.run:2;java.lang.String.equals 600\na.B.run:2 400", &source)
        };
        for inner in [
            "for (Buyer b : buyers) if (b.id().equals(o.buyer())) { sum += b.rate; break; }",
            "for (int j = 0; j < n; j++) { Buyer b = buyers[j]; if (b.open && o.buyer == b.id) sum++; }",
        ] {
            assert_eq!(found(inner), Some("search_in_loop"), "{inner}");
        }
        for inner in [
            "for (Item b : o.items) if (b.id.equals(o.gift)) sum++;",
            "for (int j = 0; j < n; j++) if (grid[o.row][j] == 1) sum++;",
            "for (Buyer b : buyers) if (b.id == o.buyer) sum++; else sum--;",
            "for (Buyer b : buyers) { if (b.id == o.buyer) sum++; sum += b.rate; }",
            "for (Buyer b : buyers) if (!b.id.equals(o.buyer)) sum++;",
            "for (Buyer b : buyers) sum += b.rate * o.count;",
        ] {
            assert_eq!(found(inner), None, "{inner}");
        }
    }

    #[test]
    fn a_search_in_a_callee_needs_a_changing_key_and_the_same_collection() {
        let found = |call: &str| {
            let source = format!(
                "package a; class B {{ void run() {{ for (Order o : orders) {call}; }}\n\
                 Buyer find(List<Buyer> all, long id) {{\n for (Buyer b : all) if (b.id == id) return b;\n return null; }} }}"
            );
            mistake("a.B.run:1;a.B.find:3 1000", &source)
        };
        assert_eq!(found("find(buyers, o.buyer)"), Some("search_in_loop"));
        assert_eq!(
            [found("find(o.buyers, o.buyer)"), found("o.find(buyers, o.buyer)"), found("find(buyers, 1)")],
            [None; 3]
        );
    }
}
