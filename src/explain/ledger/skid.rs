//! Names what the samples on an instruction waited for, by the model of `late`. No number is moved.

use crate::explain::Compiled;
use crate::explain::idioms::{Fence, Meaning, Zeroed};
use crate::isa::Kind;
use crate::model::{Flow, InstId};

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
        let payers = super::late::ways_in(self.body, inst).into_iter().rev();
        let (mut before, _) = payers.max_by(|one, other| one.1.total_cmp(&other.1))?;
        if self.ops[before].kind == Kind::Nop
            && let Some(call) = self.graph.previous(before)
            && self.flow(call) == Flow::Call
        {
            before = call;
        }
        Some(Skid { inst: before, wait: self.wait_of(before) })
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
            _ if super::loads::is_indexed(self, inst) => Wait::ArrayLoad,
            _ => Wait::Load,
        })
    }
}
