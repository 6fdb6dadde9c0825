//! An inner loop of the user's own that goes over the same elements again on every trip of the outer one.
//!
//! ```java
//! for (Order order : orders)
//!     for (Buyer buyer : buyers) if (buyer.id == order.buyerId) …
//! for (int end = 0; end < n; end++)
//!     for (int i = 0; i <= end; i++) sum += values[i];
//! ```
//!
//! The inner loop can also be in a method that the outer one calls.

use super::DOMINANT;
use super::repetition::changing_parameters;
use crate::explain::Analysis;
use crate::explain::calls::Call;
use crate::explain::causes::{Cause, Sign, SourceLine};
use crate::explain::java::{Code, Loop, assigned, enclosed, names_any, statement};
use crate::model::{Frame, bare_name};

/// What the inner loop gets from the outer one.
struct Outer {
    /// The names that have another value on each of its trips.
    keys: Vec<String>,
    /// They grow by one.
    is_stepping: bool,
}

pub(super) fn find(analysis: &Analysis) -> Option<Cause> {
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
    let outer = match loops.next() {
        Some(outer) => Outer::around(&outer, &inner),
        None => Outer::calling(analysis, frame, frames.get(index + 1)?)?,
    };
    let sign =
        if searches(&inner, &outer.keys) { Sign::Search } else { sums_again(&inner, &outer).then_some(Sign::Resum)? };

    let is_inner = |own: &Frame| own.method == frame.method && own.line.is_some_and(|line| inner.lines.contains(&line));
    let is_inside = stacks.through(is_inner);
    let weight = stacks.samples.iter().filter(|sample| is_inside[sample.stack]).map(|sample| sample.weight).sum();
    let source = SourceLine { method: frame.method.clone(), line: Some(*inner.lines.start()) };
    let call = Call { source, callee: None, share: analysis.calls().share(weight) };
    (call.share >= DOMINANT).then(|| Cause::at(&call, sign))
}

impl Outer {
    fn around(outer: &Loop, inner: &Loop) -> Self {
        let keys = outer.assigned().filter(|&name| inner.assigned().all(|own| own != name)).map(str::to_owned);
        let before_inner = outer.body.split(|&word| word == "for").next().unwrap_or_default();
        Self { keys: keys.collect(), is_stepping: moves_by_one(outer, &[before_inner, inner.head].concat()) }
    }

    fn calling(analysis: &Analysis, method: &Frame, caller: &Frame) -> Option<Self> {
        let name = bare_name(&method.method);
        let keys = changing_parameters(analysis, method, &[caller])?;
        let code = Code::of(analysis.own.file_of(&caller.method)?);
        let (call, _) = code.invocation(caller.line?, name)?;
        let outer = code.loops(caller.line?).next();
        Some(Self { keys, is_stepping: outer.is_some_and(|outer| moves_by_one(&outer, &call.arguments.concat())) })
    }
}

/// Whether some bounds are a loop's index, with an offset.
fn moves_by_one(outer: &Loop, bounds: &[&str]) -> bool {
    let index: Vec<String> = assigned(outer.head).map(str::to_owned).collect();
    steps(outer.head) && is_offset(bounds) && names_any(bounds, &index)
}

fn steps(head: &[&str]) -> bool {
    head.ends_with(&["+", "+"])
}

/// Bounds that are multiplied, shifted or looked up are those of parts that do not overlap.
fn is_offset(words: &[&str]) -> bool {
    !words.iter().any(|word| ["*", "[", "get"].contains(word)) && !words.windows(2).any(|pair| pair == ["<", "<"])
}

fn statements<'a>(own: &Loop<'a>) -> &'a [&'a str] {
    if own.body.first() == Some(&"{") { enclosed(own.body) } else { own.body }
}

/// Whether a loop only adds up a range that has moved or grown by one.
fn sums_again(own: &Loop, outer: &Outer) -> bool {
    let body = statements(own);
    let index: Vec<String> = assigned(own.head).map(str::to_owned).collect();
    let Some(sign) = body.windows(2).position(|pair| pair == ["+", "="]) else { return false };
    outer.is_stepping
        && steps(own.head)
        && is_offset(own.head)
        && names_any(own.head, &outer.keys)
        && statement(body).len() == body.len()
        && names_any(&body[sign..], &index)
        && !names_any(&body[sign..], &outer.keys)
        && !names_any(&body[..sign], &index)
}

/// Whether a loop goes over the same elements whatever the keys are, and only tests each for being equal to one.
fn searches(own: &Loop, keys: &[String]) -> bool {
    // It may start behind the outer loop's element.
    let start = own.head.iter().position(|&word| word == ";").filter(|&end| is_offset(&own.head[..end]));
    let extent = &own.head[start.unwrap_or(0)..];
    let body = statements(own);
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
    let condition = enclosed(&test[1..]);
    let is_only_test = match condition {
        ["!", negated @ ..] => statement(test).contains(&"continue") && compares(negated),
        _ => statement(test).len() == test.len() && condition.split(|&word| word == "&").any(compares),
    };
    // Characters are compared by algorithms on text, which have no use for a map.
    is_only_test && !names_any(extent, keys) && !test.iter().any(|word| ["else", "charAt"].contains(word))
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
    fn an_inner_loop_searches_if_it_only_compares_the_same_elements_with_a_key() {
        let found = |inner: &str| {
            let source = format!("package a; class B {{ void run() {{ for (Order o : orders) {{\n {inner}\n }} }} }}");
            mistake("a.B.run:2;java.lang.String.equals 600\na.B.run:2 400", &source)
        };
        for inner in [
            "for (Buyer b : buyers) if (b.id().equals(o.buyer())) { sum += b.rate; break; }",
            "for (Buyer b : buyers) { if (!b.id.equals(o.buyer)) continue; sum++; }",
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
    fn a_sum_is_repeated_only_if_its_ranges_overlap_and_its_terms_stay() {
        let found = |inner: &str| {
            let source =
                format!("package a; class B {{ void run() {{ for (int i = 0; i < n; i++) {{\n {inner}\n }} }} }}");
            mistake("a.B.run:2 1000", &source)
        };
        assert_eq!(found("long sum = 0; for (int j = i; j < i + width; j++) sum += all[j];"), Some("sum_in_loop"));
        assert_eq!(found("for (int j = 0; j <= i; j++) { out[i] += all.get(j).cents(); }"), Some("sum_in_loop"));
        for inner in [
            "for (int j = 0; j < n; j++) sum += all[j];",
            "for (int j = 0; j < i; j++) sum += all[i][j];",
            "for (int j = 0; j < i; j++) out[j] += all[j];",
            "for (int j = i * width; j < i * width + width; j++) sum += all[j];",
            "int end = from + width; for (int j = from; j < end; j++) sum += all[j]; from = end;",
            "int from = starts[i]; for (int j = from; j < from + width; j++) sum += all[j];",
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
