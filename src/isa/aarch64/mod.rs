//! AArch64, with NEON and SVE.

mod decode;
mod machine_code;
mod mnemonic;
mod operands;
mod sve;

pub use machine_code::{looks_compiled, may_be_instruction};

use super::{Abi, Decoded, Isa, Op, Reg, RegId, RegSet, syntax};
use crate::model::Flow;
use std::collections::BTreeSet;

pub struct Aarch64;

const FRAME_POINTER: RegId = RegId::general(29);
const LINK: RegId = RegId::general(30);
const STACK: RegId = RegId::general(31);

static ABI: Abi = Abi {
    stack: Some(STACK),
    frame_pointer: Some(FRAME_POINTER),
    link: Some(LINK),
    thread: Some(RegId::general(28)),
    heap_base: Some(RegId::general(27)),
    inline_cache: Some(RegId::general(9)),
    trap_arguments: &[RegId::general(1)],
    call_results: RegSet::of(&[RegId::general(0), RegId::vector(0), RegId::FLAGS]),
    ..Abi::NONE
};

impl Isa for Aarch64 {
    fn abi(&self) -> &'static Abi {
        &ABI
    }

    fn longest_instruction(&self) -> u64 {
        4
    }

    fn register(&self, name: &str) -> Option<Reg> {
        operands::named(name)
    }

    fn recognises(&self, mnemonic: &str, operands: &str) -> bool {
        let is_general = |word: &str| word.starts_with(['x', 'w']) && operands::named(word).is_some();
        let has_lanes = |piece: &str| piece.contains('.') && operands::named(piece).is_some();
        syntax::words(operands).any(is_general)
            || syntax::pieces(operands).any(has_lanes)
            || operands.contains(", #")
            || mnemonic.starts_with("b.")
    }

    fn control_flow(&self, mnemonic: &str, _operands: &str) -> Flow {
        mnemonic::flow(mnemonic)
    }

    fn operation(&self, _flow: Flow, mnemonic: &str, operands: &str) -> Op {
        decode::decode(mnemonic, operands)
    }

    fn disassemble(&self, address: u64, bytes: &[u8], _starts: &BTreeSet<u64>) -> Vec<Decoded> {
        machine_code::disassemble(address, bytes)
    }
}
