//! Where the log tells of each compilation: its task, its failures, and the traps that it took.

use super::element::Element;
use super::reasons::Limits;
use super::task;
use crate::formats::lines::{Line, lines};
use crate::model::{Decision, DecisionFrame, DecisionKind, Span};
use rustc_hash::{FxHashMap, FxHashSet};

/// A task that waited in the queue until its method had turned cold. That is no failure of the compiler.
const STALE: &str = "stale task";

#[derive(Debug)]
struct Task {
    /// With its signature, as the log spells it.
    method: String,
    first_line: Span,
    span: Span,
    failures: Vec<Span>,
}

#[derive(Debug, Default)]
pub struct History {
    tasks: FxHashMap<u32, Task>,
    /// The compile ids of each method.
    by_method: FxHashMap<String, Vec<u32>>,
    /// The `<uncommon_trap>` elements of traps that were taken, by compile id.
    traps: FxHashMap<u32, Vec<Span>>,
    limits: Limits,
    open_task: Option<(u32, Task)>,
    open_trap: Option<(u32, Span)>,
}

impl History {
    /// Takes a line that is no assembly.
    pub fn take_in(&mut self, line: Line) {
        let text = line.text;
        if text.starts_with("<task ") {
            self.open_task = Element::read(text).and_then(|element| {
                let task = Task {
                    method: element.string("method"),
                    first_line: line.span,
                    span: line.span,
                    failures: Vec::new(),
                };
                Some((element.number("compile_id")?, task))
            });
        } else if text.starts_with("<failure ") {
            if let Some((_, task)) = &mut self.open_task
                && !text.contains(STALE)
            {
                task.failures.push(line.span);
            }
        } else if text == "</task>" {
            self.close_task(line);
        } else if text.starts_with("<uncommon_trap thread=") {
            // A trap without a thread was only planted.
            self.open_trap = Element::read(text).and_then(|element| Some((element.number("compile_id")?, line.span)));
        } else if text == "</uncommon_trap>" {
            if let Some((compile_id, start)) = self.open_trap.take() {
                self.traps.entry(compile_id).or_default().push(Span { end: line.span.end, ..start });
            }
        } else if text.ends_with("</args>") {
            self.limits.take_in(text);
        }
    }

    fn close_task(&mut self, line: Line) {
        let Some((compile_id, mut task)) = self.open_task.take() else { return };
        if !self.tasks.contains_key(&compile_id) {
            task.span.end = line.span.end;
            self.by_method.entry(task.method.clone()).or_default().push(compile_id);
            self.tasks.insert(compile_id, task);
        }
    }

    /// The compilations of the same method, this one included, in order.
    fn relatives(&self, compile_id: u32) -> Vec<u32> {
        let mut ids = self.tasks.get(&compile_id).map_or(vec![compile_id], |task| self.by_method[&task.method].clone());
        ids.sort_unstable();
        ids
    }

    /// Those of one compilation, followed by the failures and deoptimisations of all of its method's.
    pub fn decisions(&self, text: &str, compile_id: u32) -> Vec<Decision> {
        let task = self.tasks.get(&compile_id);
        let mut decisions =
            task.map_or(Vec::new(), |task| task::decisions(lines(text, task.span), compile_id, self.limits));
        for id in self.relatives(compile_id) {
            decisions.extend(self.tasks.get(&id).into_iter().flat_map(|task| failures(text, id, task)));
            decisions.extend(deoptimisations(text, id, self.traps.get(&id).map_or(&[], Vec::as_slice)));
        }
        decisions
    }

    /// Writes the lines that [`Self::decisions`] reads for these compilations.
    pub fn write(&self, text: &str, compile_ids: &[u32], out: &mut String) {
        let mut write = |line: &str| out.extend([line.trim_ascii(), "\n"]);
        write(&format!("<args>\n{} </args>", self.limits.arguments()));
        let wanted: FxHashSet<u32> = compile_ids.iter().copied().collect();
        let mut related: Vec<u32> = compile_ids.iter().flat_map(|&id| self.relatives(id)).collect();
        related.sort_unstable();
        related.dedup();
        for id in related {
            let traps = self.traps.get(&id).map_or(&[][..], Vec::as_slice);
            for line in traps.iter().flat_map(|&trap| lines(text, trap)) {
                write(line.text);
            }
            let Some(task) = self.tasks.get(&id) else { continue };
            if wanted.contains(&id) {
                for line in lines(text, task.span).filter(|line| task::is_used(line.text)) {
                    write(line.text);
                }
            } else if !traps.is_empty() || !task.failures.is_empty() {
                for line in std::iter::once(&task.first_line).chain(&task.failures) {
                    write(line.of(text));
                }
                write("</task>");
            }
        }
    }
}

fn decision(compile_id: u32, frames: Vec<DecisionFrame>, kind: DecisionKind) -> Decision {
    Decision { compile_id, frames, site: None, parent: None, kind }
}

fn frame(element: &Element) -> Option<DecisionFrame> {
    Some(DecisionFrame {
        method: element.spelled_method()?.into(),
        bci: element.number("bci").unwrap_or(-1),
        line: None,
    })
}

fn failures(text: &str, compile_id: u32, task: &Task) -> Vec<Decision> {
    let element = |line: Span| Element::read(line.of(text).trim_ascii());
    let Some(method) = element(task.first_line).and_then(|task| frame(&task)) else { return Vec::new() };
    let mut reasons: Vec<String> =
        task.failures.iter().filter_map(|&line| Some(element(line)?.string("reason"))).collect();
    // The compiler and the broker both log it.
    reasons.dedup();
    reasons
        .into_iter()
        .map(|reason| decision(compile_id, vec![method.clone()], DecisionKind::Failure { reason }))
        .collect()
}

fn deoptimisations(text: &str, compile_id: u32, traps: &[Span]) -> Vec<Decision> {
    let mut decisions: Vec<Decision> = Vec::new();
    let mut known: FxHashMap<(Vec<DecisionFrame>, String), usize> = FxHashMap::default();
    for &trap in traps {
        let mut elements = lines(text, trap).filter_map(|line| Element::read(line.text));
        let Some(trap) = elements.next() else { continue };
        let frames: Vec<DecisionFrame> =
            elements.filter(|element| element.name() == "jvms").filter_map(|element| frame(&element)).collect();
        if frames.is_empty() {
            continue;
        }
        let reason = trap.string("reason");
        let index = *known.entry((frames.clone(), reason.clone())).or_insert(decisions.len());
        match decisions.get_mut(index) {
            Some(Decision { kind: DecisionKind::Deoptimisation { times, .. }, .. }) => *times += 1,
            _ => {
                let kind = DecisionKind::Deoptimisation { reason, action: trap.string("action"), times: 1 };
                decisions.push(decision(compile_id, frames, kind));
            }
        }
    }
    decisions
}
