//! The decisions in one `<task>`, which is one compilation.
//!
//! ```text
//! <parse method='1401'>                          a method's bytecodes are being read
//!   <bc code='182' bci='15'/>                    what follows is about this bytecode
//!   <call method='1405' count='227328'/>
//!   <inline_fail reason='hot method too big'/>   or <inline_success/>, and a <parse> of the callee
//! </parse>
//! <eliminate_allocation type='1404'>             later phases spell out their place
//!   <jvms bci='5' method='1401'/>
//! </eliminate_allocation>
//! ```

use super::element::{Element, Tag, class_name, qualified};
use super::reasons::{self, Limits};
use crate::formats::lines::Line;
use crate::model::{Call, Decision, DecisionFrame, DecisionKind, InlineReason, Receiver};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The elements that are read. A task without the others gives the same decisions.
const USED: [&str; 18] = [
    "task",
    "klass",
    "method",
    "parse",
    "bc",
    "call",
    "inline_success",
    "inline_fail",
    "intrinsic",
    "virtual_call",
    "direct_call",
    "branch",
    "late_inline",
    "jvms",
    "eliminate_allocation",
    "eliminate_boxing",
    "eliminate_lock",
    "failure",
];
/// HotSpot inlines 15 levels, and 100 when it is forced to.
const DEEPEST: usize = 256;

pub fn is_used(line: &str) -> bool {
    let name = line.trim_start_matches(['<', '/']).split([' ', '>', '/']).next().unwrap_or("");
    line.starts_with('<') && USED.contains(&name)
}

/// In the order in which they were made. They are tied neither to a listing nor to one another.
pub fn decisions<'a>(lines: impl Iterator<Item = Line<'a>>, compile_id: u32, limits: Limits) -> Vec<Decision> {
    let mut reader = Reader { compile_id, limits, ..Reader::default() };
    for line in lines.filter(|line| is_used(line.text)) {
        match Tag::read(line.text) {
            Some(Tag::Start(element)) => reader.start(&element).unwrap_or_default(),
            Some(Tag::End(name)) => reader.end(&name),
            None => {}
        }
    }
    // A call that was inlined late had first been turned down.
    let late = reader.inlined_late;
    let is_overturned =
        |decision: &Decision| matches!(decision.kind, DecisionKind::NotInlined(_)) && late.contains(&decision.frames);
    reader.decisions.retain(|decision| !is_overturned(decision));
    reader.decisions
}

#[derive(Clone)]
struct Method {
    name: Arc<str>,
    bytes: Option<u32>,
}

#[derive(Default)]
struct Reader {
    compile_id: u32,
    limits: Limits,
    /// By the ids that the task gives them.
    classes: FxHashMap<u32, String>,
    methods: FxHashMap<u32, Method>,
    /// The methods that are being read, outermost first.
    open: Vec<DecisionFrame>,
    /// The calls around `open`, outermost first, while a method is inlined late.
    late_callers: Vec<DecisionFrame>,
    late_callee: Option<Method>,
    /// The frames of the `<jvms>` elements so far, and what they are the place of.
    place: Vec<DecisionFrame>,
    placed: Option<DecisionKind>,
    /// The last `<call>` of the current bytecode, and whether any has had an outcome.
    call: Option<(Method, Option<u64>)>,
    has_outcome: bool,
    decisions: Vec<Decision>,
    /// The compiler reads a loop's first trip apart from the others, and decides the same twice.
    seen: FxHashSet<(Vec<DecisionFrame>, std::mem::Discriminant<DecisionKind>, Option<String>)>,
    inlined_late: FxHashSet<Vec<DecisionFrame>>,
}

impl Reader {
    /// `None` is for an element that lacks what it needs.
    fn start(&mut self, element: &Element) -> Option<()> {
        match element.name() {
            "klass" => {
                self.classes.insert(element.number("id")?, class_name(&element.text("name")?));
            }
            "method" => {
                let name = qualified(self.classes.get(&element.number("holder")?)?, &element.text("name")?);
                self.methods
                    .insert(element.number("id")?, Method { name: name.into(), bytes: element.number("bytes") });
            }
            "parse" => self.enter(self.method(element)),
            "bc" => {
                self.open.last_mut()?.bci = element.number("bci")?;
                self.call = None;
                self.has_outcome = false;
            }
            "call" => self.call(element),
            "inline_success" if element.string("reason") == "intrinsic" => self.intrinsic(None),
            "inline_success" => self.outcome(DecisionKind::Inlined, element.string("reason")),
            "inline_fail" => self.outcome(DecisionKind::NotInlined, element.string("reason")),
            "intrinsic" => self.intrinsic(Some(element.string("id"))),
            // Old JDKs give no reason for these.
            "virtual_call" if !self.has_outcome => self.outcome(DecisionKind::NotInlined, "virtual call".to_owned()),
            "direct_call" if !self.has_outcome => self.outcome(DecisionKind::NotInlined, String::new()),
            "branch" => {
                self.decide(DecisionKind::Branch {
                    taken: element.number("taken")?,
                    not_taken: element.number("not_taken")?,
                });
            }
            "jvms" => self.place.push(DecisionFrame {
                method: self.method(element).name,
                bci: element.number("bci")?,
                line: None,
            }),
            "late_inline" => {
                self.late_callee = Some(self.method(element));
                self.await_place(None);
            }
            "eliminate_allocation" => {
                self.await_place(Some(DecisionKind::EliminatedAllocation { class: self.class(element, "type") }))
            }
            "eliminate_boxing" => {
                self.await_place(Some(DecisionKind::EliminatedBoxing { class: self.class(element, "type") }))
            }
            "eliminate_lock" if element.string("class_id") == "unlock" => self.await_place(None),
            "eliminate_lock" => self.await_place(Some(DecisionKind::EliminatedLock)),
            _ => {}
        }
        Some(())
    }

    fn end(&mut self, name: &str) {
        match name {
            "parse" => {
                self.open.pop();
                if self.open.is_empty() {
                    self.late_callers.clear();
                }
            }
            "late_inline" => self.late_callers = self.place.drain(..).rev().collect(),
            _ => {
                if let Some(kind) = self.placed.take() {
                    let frames = std::mem::take(&mut self.place);
                    self.record(frames, kind);
                }
            }
        }
    }

    fn method(&self, element: &Element) -> Method {
        let known = element.number("method").and_then(|id: u32| self.methods.get(&id));
        known.cloned().unwrap_or(Method { name: "".into(), bytes: None })
    }

    fn class(&self, element: &Element, attribute: &str) -> String {
        element.number(attribute).and_then(|id: u32| self.classes.get(&id)).cloned().unwrap_or_default()
    }

    fn await_place(&mut self, kind: Option<DecisionKind>) {
        self.place.clear();
        self.placed = kind;
    }

    /// Innermost first.
    fn frames(&self) -> Vec<DecisionFrame> {
        self.late_callers.iter().chain(&self.open).rev().take(DEEPEST).cloned().collect()
    }

    fn enter(&mut self, method: Method) {
        if self.open.is_empty() && self.late_callers.is_empty() {
            // After a failure, C2 begins again with fewer optimisations.
            self.decisions.clear();
            self.seen.clear();
            self.inlined_late.clear();
        } else {
            if self.open.is_empty() {
                self.inlined_late.insert(self.frames());
            }
            // This counts only if no `<inline_success>` has told of it.
            self.record(self.frames(), DecisionKind::Inlined(self.describe(&method, None, String::new())));
        }
        self.open.push(DecisionFrame { method: method.name, bci: -1, line: None });
        self.call = None;
    }

    fn call(&mut self, element: &Element) {
        let method = self.method(element);
        let count = element.number("count");
        let receiver = |attribute: &str| {
            let count = element.number(&format!("{attribute}_count"))?;
            Some(Receiver { class: self.class(element, attribute), count })
        };
        let receivers: Vec<Receiver> = ["receiver", "receiver2"].into_iter().filter_map(receiver).collect();
        if let Some(calls) = count
            && !receivers.is_empty()
        {
            self.decide(DecisionKind::Receivers { callee: method.name.clone(), calls, receivers });
        }
        self.call = Some((method, count));
    }

    fn describe(&self, method: &Method, count: Option<u64>, reason: String) -> Call {
        let why = reasons::classify(&reason);
        let limit = method.bytes.and_then(|bytes| self.limits.exceeded(why, bytes));
        // An abstract method's size tells nothing of the code that runs.
        let bytes = if why == InlineReason::Virtual { None } else { method.bytes };
        Call { callee: method.name.clone(), bytes, count, reason, why, limit }
    }

    fn outcome(&mut self, kind: fn(Call) -> DecisionKind, reason: String) {
        let Some((method, count)) = &self.call else { return };
        self.decide(kind(self.describe(method, *count, reason)));
        self.has_outcome = true;
    }

    /// The Vector API's are tried only after all else is inlined, and follow a `<late_inline>`.
    fn intrinsic(&mut self, id: Option<String>) {
        if self.open.is_empty()
            && let Some(method) = self.late_callee.take()
        {
            self.inlined_late.insert(self.frames());
            self.record(self.frames(), DecisionKind::Intrinsic { callee: method.name, id });
            return self.late_callers.clear();
        }
        let Some((method, _)) = &self.call else { return };
        self.decide(DecisionKind::Intrinsic { callee: method.name.clone(), id });
        self.has_outcome = true;
    }

    /// About the current bytecode.
    fn decide(&mut self, kind: DecisionKind) {
        if !self.open.is_empty() {
            self.record(self.frames(), kind);
        }
    }

    fn record(&mut self, frames: Vec<DecisionFrame>, kind: DecisionKind) {
        let key = (frames.clone(), std::mem::discriminant(&kind), kind.callee().map(str::to_owned));
        if !frames.is_empty() && self.seen.insert(key) {
            self.decisions.push(Decision { compile_id: self.compile_id, frames, site: None, parent: None, kind });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_intrinsic_that_comes_late_overturns_its_call() {
        let task = "<klass id='1' name='V'/>\n<method id='2' holder='1' name='sum'/>\n<method id='3' holder='1' name='load'/>\n\
            <parse method='2'>\n<bc bci='7'/>\n<call method='3'/>\n<direct_call bci='7'/>\n</parse>\n\
            <late_inline method='3'>\n<jvms bci='7' method='2'/>\n</late_inline>\n<intrinsic id='_VectorLoadOp'/>";
        let kinds: Vec<_> = decisions(task.lines().map(|line| Line::new(line, 0)), 1, Limits::default());
        let expected = DecisionKind::Intrinsic { callee: "V::load".into(), id: Some("_VectorLoadOp".to_owned()) };
        assert_eq!(kinds.into_iter().map(|decision| decision.kind).collect::<Vec<_>>(), [expected]);
    }
}
