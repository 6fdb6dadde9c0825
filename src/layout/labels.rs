//! Short names for the places that jumps go to, and short addresses.

use crate::explain::Compiled;
use crate::isa;
use crate::model::InstId;
use crate::words::numbers::short_address;

/// Four hex digits name a jump's target without doubt only within this many bytes.
const NEAR: u64 = 0x8000;

/// The labels within some instructions of one compilation.
#[derive(Debug)]
pub struct Labels {
    /// The instructions that are jumped to, ascending. The first is `L1`.
    targets: Vec<InstId>,
    /// Hex digits that tell the addresses apart.
    pub address_digits: usize,
}

/// The operands of a direct jump.
pub struct JumpText<'a> {
    /// Those before the target, such as the register of `cbz`.
    pub before: &'a str,
    /// A label, or an address with its direction.
    pub target: String,
    pub is_label: bool,
}

impl Labels {
    /// `insts` ascends.
    pub fn new(compiled: Compiled, insts: &[InstId]) -> Self {
        let mut targets: Vec<InstId> = insts.iter().filter_map(|&inst| compiled.graph.target(inst)).collect();
        targets.retain(|target| insts.binary_search(target).is_ok());
        targets.sort_unstable();
        targets.dedup();
        let extent = match insts {
            [first, .., last] => compiled.code.address(*last) - compiled.code.address(*first),
            _ => 0,
        };
        Self { targets, address_digits: extent.max(0xffff).ilog2() as usize / 4 + 1 }
    }

    /// Those of the Code view, whatever is folded there.
    pub fn of_whole(compiled: Compiled) -> Self {
        Self::new(compiled, &compiled.code.ids().collect::<Vec<_>>())
    }

    pub fn of(&self, inst: InstId) -> Option<String> {
        let index = self.targets.binary_search(&inst).ok()?;
        Some(format!("L{}", index + 1))
    }

    /// Of the longest label, in characters.
    pub fn width(&self) -> usize {
        self.targets.len().max(1).ilog10() as usize + 2
    }

    pub fn address(&self, address: u64) -> String {
        format!("{address:016x}").split_off(16 - self.address_digits)
    }

    pub fn jump_text<'a>(&self, compiled: Compiled<'a>, inst: InstId) -> Option<JumpText<'a>> {
        let code = compiled.body.code;
        let destination = code.instructions[inst].target()?;
        let before = isa::of(code.arch).before_target(code.operands(inst));
        if let Some(label) = compiled.graph.target(inst).and_then(|target| self.of(target)) {
            return Some(JumpText { before, target: label, is_label: true });
        }
        let is_near = destination.abs_diff(code.address(inst)) < NEAR;
        let address = if is_near { short_address(destination) } else { format!("{destination:#x}") };
        let direction = if destination < code.address(inst) { '↑' } else { '↓' };
        Some(JumpText { before, target: format!("{address} {direction}"), is_label: false })
    }

    /// An instruction's operands, with a label in place of a jump's address.
    pub fn operands(&self, compiled: Compiled, inst: InstId) -> String {
        match self.jump_text(compiled, inst) {
            Some(jump) => format!("{}{}", jump.before, jump.target),
            None => compiled.code.operands(inst).to_owned(),
        }
    }
}
