//! Which loop repeats a line, and what changes from one of its trips to the next.

use super::{fits, written};
use crate::explain::Analysis;
use crate::explain::calls::Call;
use crate::explain::causes::SourceLine;
use crate::explain::java::{Code, assigned, names_any};
use crate::model::{Frame, StackId, bare_name, short_method};

/// The frames of the hottest stack that goes through a line, from that line outwards.
fn frames_from<'a>(analysis: &'a Analysis, source: &SourceLine) -> impl Iterator<Item = &'a Frame> + use<'a> {
    let stacks = analysis.stacks();
    let is_line =
        |&stack: &StackId| (&stacks.top(stack).method, stacks.top(stack).line) == (&source.method, source.line);
    let totals = stacks.totals();
    let hottest = stacks.nodes.indices().filter(is_line).max_by(|&one, &other| totals[one].total_cmp(&totals[other]));
    hottest.into_iter().flat_map(|stack| stacks.callers(stack)).map(|stack| stacks.top(stack))
}

/// The innermost line of the user's that repeats a call: in a loop of the source, or for each element of a stream. It can
/// be the call's own line.
pub fn loop_around(analysis: &Analysis, call: &Call) -> Option<SourceLine> {
    const FOR_EACH: &str = "*::forEach|*::forEachRemaining|*::forEachWithCancel";
    let (mut is_for_each, mut callee) = (false, call.callee.as_deref().unwrap_or_default());
    let frame = frames_from(analysis, &call.source).find(|frame| {
        let name = written(std::mem::replace(&mut callee, &frame.method));
        let own = analysis.own.file_of(&frame.method).zip(frame.line);
        let repeats = own.is_some_and(|(file, line)| is_for_each || Code::of(file).loop_of_call(line, name).is_some());
        is_for_each |= fits(FOR_EACH, short_method(&frame.method));
        repeats
    })?;
    Some(SourceLine { method: frame.method.clone(), line: frame.line })
}

/// Whether a call is repeated on the same object: `all.contains(x)`, and not `order.items.contains(x)` for each order.
/// `None` if it is in no loop.
pub fn is_on_same(analysis: &Analysis, call: &Call) -> Option<bool> {
    /// A loop that is further up than this is not followed.
    const MOST_FRAMES: usize = 5;
    let own = frames_from(analysis, &call.source).filter(|own| analysis.own.holds(&own.method));
    let frames: Vec<&Frame> = own.take(MOST_FRAMES).collect();
    let stays = || {
        let (code, line) = (Code::of(analysis.own.file_of(&call.source.method)?), call.source.line?);
        let name = written(call.callee.as_deref().unwrap_or_default());
        Some(!names_any(code.subject(line, name).unwrap_or_default(), &changing(analysis, &frames, name)?))
    };
    loop_around(analysis, call).map(|_| stays() == Some(true))
}

/// The names that have another value on each trip, at a call in the first of some frames of the user's. `None` if `this` has.
fn changing(analysis: &Analysis, frames: &[&Frame], callee: &str) -> Option<Vec<String>> {
    let [frame, callers @ ..] = frames else { return None };
    let (file, line) = (analysis.own.file_of(&frame.method)?, frame.line?);
    let code = Code::of(file);
    if let Some(own) = code.loop_of_call(line, callee) {
        return Some(own.changed().map(str::to_owned).collect());
    }
    let Some(lines) = file.lines_of(bare_name(&frame.method), line) else {
        return Some(code.lambda_parameters(line).map(str::to_owned).collect());
    };
    let mut names = changing_parameters(analysis, frame, callers)?;
    if !names.is_empty() {
        // A local variable may come from any of them.
        names.extend(assigned(code.on(lines)).map(str::to_owned));
    }
    Some(names)
}

/// The same, of a method's parameters.
pub fn changing_parameters(analysis: &Analysis, method: &Frame, callers: &[&Frame]) -> Option<Vec<String>> {
    let (name, file, caller) = (bare_name(&method.method), analysis.own.file_of(&method.method)?, callers.first()?);
    let [code, callers_code] = [file, analysis.own.file_of(&caller.method)?].map(Code::of);
    let (declaration, _) = code.invocation(*file.lines_of(name, method.line?)?.start(), name)?;
    let (call, _) = callers_code.invocation(caller.line?, name)?;
    let changed = changing(analysis, callers, name).filter(|changed| !names_any(call.receiver, changed))?;
    let parameters = declaration.arguments.iter().zip(&call.arguments).filter(|(_, value)| names_any(value, &changed));
    Some(parameters.filter_map(|(declared, _)| Some((*declared.last()?).to_owned())).collect())
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::mistake;

    const COPY: &str = "java.util.ArrayList.<init>;java.util.HashSet.toArray 1000";

    #[test]
    fn a_copy_in_a_loop_is_a_mistake_only_if_it_is_of_the_same_collection() {
        let found = |statement: &str| {
            let source =
                format!("package a; class B {{ void run() {{ for (Order o : orders) {{\n {statement}; }} }} }}");
            mistake(&format!("a.B.run:2;{COPY}"), &source)
        };
        assert_eq!(found("o.use(new ArrayList<>(all))"), Some("collection_copy_in_loop"));
        for sound in [
            "use(new ArrayList<Item>(o.items()))",
            "use(new ArrayList<>(queue.poll()))",
            "copies.add(new ArrayList<>(all))",
            "var own = new ArrayList<>(all);\n own.remove(o)",
        ] {
            assert_eq!(found(sound), None, "{sound}");
        }
        let in_head = "package a; class B { void run() {\n for (Item i : new ArrayList<>(all)) i.use(); } }";
        assert_eq!(mistake(&format!("a.B.run:2;{COPY}"), in_head), None);
    }

    #[test]
    fn a_getter_copies_the_same_collection_if_it_has_the_same_receiver() {
        let found = |statement: &str| {
            let source = format!(
                "package a; class B {{ void run() {{ for (Order o : orders) {statement}; }}\n\
                 List<Item> items() {{ return new ArrayList<>(items); }} }}"
            );
            mistake(&format!("a.B.run:1;a.B.items:2;{COPY}"), &source)
        };
        assert_eq!(found("o.use(shop.items())"), Some("collection_copy_in_loop"));
        assert_eq!([found("use(o.items())"), found("use(shops.get(o).items())")], [None; 2]);
    }

    #[test]
    fn a_stream_of_each_elements_own_list_is_no_repeated_walk() {
        let found = |list: &str| {
            let source = format!(
                "package a; class B {{ void run() {{ for (Order o : orders) {{\n n += {list}.stream().filter(x -> o.has(x))\n.count(); }} }} }}"
            );
            mistake(
                "a.B.run:3;java.util.stream.ReferencePipeline.count;java.util.Iterator.forEachRemaining 1000",
                &source,
            )
        };
        assert_eq!([found("shop.items()"), found("o.items()"), found("lists[o]")], [Some("walk_in_loop"), None, None]);
    }
}
