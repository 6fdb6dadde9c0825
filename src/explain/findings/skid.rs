//! Samples land on the instruction after the one that took the time. This finds that one; no number is moved.

use crate::explain::Compiled;
use crate::explain::idioms::{Fence, Meaning, Zeroed};
use crate::isa::Kind;
use crate::model::{EventId, Flow, InstId};

/// How many instructions before a predecessor tell how hot its path is.
const PATH: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Skid {
    /// The instruction that ran just before, on the hottest path.
    pub inst: InstId,
    /// What it is, when it is of a kind that can take long.
    pub wait: Option<Wait>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    Division,
    /// With what it zeroes, if that is sure.
    Fill(Option<Zeroed>),
    G1Fence,
    Fence,
    Atomic,
    Call,
    ArrayLoad,
    Load,
}

impl Wait {
    pub fn is_load(self) -> bool {
        matches!(self, Self::ArrayLoad | Self::Load)
    }
}

impl Compiled<'_> {
    pub fn skid(self, inst: InstId) -> Option<Skid> {
        let mut hottest = None;
        for predecessor in self.graph.predecessors(inst) {
            let heat = self.path_heat(predecessor);
            if hottest.is_none_or(|(_, best)| heat > best) {
                hottest = Some((predecessor, heat));
            }
        }
        let (mut before, _) = hottest?;
        if self.ops[before].kind == Kind::Nop
            && let Some(call) = self.graph.previous(before)
            && self.flow(call) == Flow::Call
        {
            before = call;
        }
        Some(Skid { inst: before, wait: self.wait_of(before) })
    }

    /// Whether a path ends in a slow instruction and is sampled, and then its samples. The samples of `last` itself
    /// land after it, so the instructions before it have to tell.
    fn path_heat(self, last: InstId) -> (bool, f64) {
        let is_on_path = |&earlier: &InstId| {
            self.flow(earlier) == Flow::Next || (self.flow(last) != Flow::Next && earlier + 1 == last)
        };
        let path: Vec<InstId> = self.before(last).take(PATH).take_while(is_on_path).chain([last]).collect();
        let weight = self.heat.weight_of(EventId::FIRST, &path);
        let is_slow = matches!(self.ops[last].kind, Kind::Div | Kind::Fill | Kind::Fence | Kind::Atomic);
        (is_slow && weight > 0.0, weight)
    }

    fn wait_of(self, inst: InstId) -> Option<Wait> {
        let op = &self.ops[inst];
        let idiom = self.idioms.of(inst);
        Some(match (op.kind, idiom.map(|idiom| &idiom.meaning)) {
            (Kind::Div, _) => Wait::Division,
            (Kind::Fill, Some(&Meaning::Zeroing(zeroed))) if idiom.is_some_and(|idiom| !idiom.is_likely) => {
                Wait::Fill(Some(zeroed))
            }
            (Kind::Fill, _) => Wait::Fill(None),
            (Kind::Fence, Some(Meaning::Fence(Fence::G1))) => Wait::G1Fence,
            (Kind::Fence, _) => Wait::Fence,
            (Kind::Atomic, _) => Wait::Atomic,
            _ if self.flow(inst) == Flow::Call => Wait::Call,
            (_, Some(Meaning::Poll | Meaning::Harness)) => return None,
            _ if !op.loads || self.is_stack_access(inst) => return None,
            _ if self.indexes_array(inst) => Wait::ArrayLoad,
            _ => Wait::Load,
        })
    }

    /// An index also decodes a compressed reference: on the heap's base, or on none, it is the object.
    fn indexes_array(self, inst: InstId) -> bool {
        let Some(mem) = self.ops[inst].mem else { return false };
        mem.index.is_some() && mem.base.is_some() && mem.base != self.abi.heap_base
    }
}
