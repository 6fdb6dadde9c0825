//! Samples land on the instruction after the one that took the time. This finds that one; no number is moved.

use super::{IdiomKind, Study};
use crate::legacy::isa::Kind;
use crate::legacy::model::{Flow, format::short_address};

pub struct Skid {
    /// The instruction that ran just before, on the hottest path.
    pub row: usize,
    /// What it is, when it is of a kind that can take long: "the idiv", "a load".
    pub cause: Option<String>,
}

impl Study {
    pub fn skid(&self, row: usize) -> Option<Skid> {
        let (code, profile) = (self.code(), &self.profile);
        // A predecessor's own samples land on `row`, so the instructions before it tell how hot its path is.
        let heat = |from: usize| {
            let block = code
                .before(from)
                .take(3)
                .take_while(|&at| code.flow(at) == Flow::Next || code.flow(from) != Flow::Next && at + 1 == from);
            let is_slow = matches!(self.ops[from].kind, Kind::Div | Kind::Fill | Kind::Fence | Kind::Atomic);
            let sampled: f64 = std::iter::once(from).chain(block).map(|at| profile.count(at, 0)).sum();
            (is_slow && sampled > 0.0, sampled)
        };
        let hottest = |row: usize| {
            let choices: Vec<usize> = self.graph.predecessors(row).collect();
            choices
                .into_iter()
                .rev()
                .max_by(|&a, &b| heat(a).partial_cmp(&heat(b)).unwrap_or(std::cmp::Ordering::Equal))
        };
        let mut before = hottest(row)?;
        if self.ops[before].kind == Kind::Nop {
            before = self.graph.previous(before).filter(|&call| code.flow(call) == Flow::Call).unwrap_or(before);
        }
        Some(Skid { row: before, cause: self.cause(before) })
    }

    fn cause(&self, row: usize) -> Option<String> {
        let (op, idiom) = (&self.ops[row], self.idiom_of(row));
        let (mnemonic, at) = (self.profile.mnemonic(row), short_address(self.profile.code[row].address));
        Some(match op.kind {
            Kind::Div => format!("the {mnemonic}"),
            Kind::Fill => {
                let name = if self.profile.arch.is_x86() { "rep stos" } else { "dc zva" };
                let is_sure = idiom.is_some_and(|idiom| idiom.kind == IdiomKind::Zeroing && !idiom.likely);
                let what =
                    if idiom.is_some_and(|idiom| idiom.explanation.contains("array")) { "array" } else { "object" };
                if is_sure { format!("the {name} that zeroes the new {what}") } else { format!("the {name}") }
            }
            Kind::Fence if idiom.is_some_and(|idiom| idiom.label.starts_with("G1")) => {
                "the fence of G1's post-barrier".to_owned()
            }
            Kind::Fence => "a memory fence".to_owned(),
            Kind::Atomic => format!("the atomic {mnemonic}"),
            _ if self.profile.code[row].flow == Flow::Call => "a call".to_owned(),
            _ if idiom.is_some_and(|idiom| matches!(idiom.kind, IdiomKind::SafepointPoll | IdiomKind::Harness))
                || self.code().is_stack_access(row) =>
            {
                return None;
            }
            Kind::Move if op.loads && op.mem.is_some_and(|mem| mem.index.is_some() && mem.base != Some(12)) => {
                format!("the array load at {at}")
            }
            Kind::Move if op.loads => format!("the load at {at}"),
            _ => return None,
        })
    }
}
