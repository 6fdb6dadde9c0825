//! Any other instruction set. Its code is listed with its heat, and nothing is said about it.

use super::{Abi, Isa, Op, Reg};
use crate::model::Flow;

pub struct Unknown;

impl Isa for Unknown {
    fn abi(&self) -> &'static Abi {
        &Abi::NONE
    }

    /// As long as on any instruction set that HotSpot runs on.
    fn longest_instruction(&self) -> u64 {
        15
    }

    fn register(&self, _name: &str) -> Option<Reg> {
        None
    }

    fn recognises(&self, _mnemonic: &str, _operands: &str) -> bool {
        false
    }

    fn control_flow(&self, _mnemonic: &str, _operands: &str) -> Flow {
        Flow::Next
    }

    fn operation(&self, _flow: Flow, _mnemonic: &str, _operands: &str) -> Op {
        Op::default()
    }
}
