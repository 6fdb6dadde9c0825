//! Instructions and their inline frames.

use super::Span;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Arch {
    /// x86-64 with the destination last.
    X86Att,
    X86Intel,
    Aarch64,
    Riscv,
    #[default]
    Unknown,
}

impl Arch {
    pub fn is_x86(self) -> bool {
        matches!(self, Self::X86Att | Self::X86Intel)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::X86Att | Self::X86Intel => "x86-64",
            Self::Aarch64 => "AArch64",
            Self::Riscv => "RISC-V",
            Self::Unknown => "an unknown instruction set",
        }
    }
}

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Next,
    Branch,
    Jump,
    Call,
    /// A call that deoptimises the frame, and so never comes back.
    Trap,
    Return,
    Halt,
    /// Bytes that are not known to be an instruction.
    Data,
}

impl Flow {
    pub fn continues(self) -> bool {
        matches!(self, Self::Next | Self::Branch | Self::Call)
    }

    pub fn jumps(self) -> bool {
        matches!(self, Self::Branch | Self::Jump)
    }
}

/// Spans point into [`Profile::strings`](super::Profile::strings).
#[derive(Clone, Debug, Default)]
pub struct Instruction {
    pub address: u64,
    /// Of a direct jump, branch or call.
    pub destination: Option<u64>,
    /// With its prefixes, such as `lock addl`.
    pub mnemonic: Span,
    pub operands: Span,
    /// HotSpot's comments other than scopes, joined by `; `.
    pub comment: Span,
    /// A heading printed above it, such as `Verified Entry Point`.
    pub label: Span,
    /// The scope printed on this very instruction.
    pub scope: Option<u32>,
    /// The scope that closes the run of instructions this one is in.
    pub run_scope: Option<u32>,
    /// Where its line starts in the log's text. `u32::MAX` for a line that only the saved log has.
    pub offset: u32,
    /// Tells apart methods that used the same addresses at different times.
    pub epoch: u32,
    pub flow: Flow,
    /// The next instruction of the profile is the next one in memory.
    pub adjoins_next: bool,
    /// The text lost its columns, and the totals do not settle which event a count belongs to.
    pub uncertain: bool,
}

impl Instruction {
    /// Where its line starts, unless only the saved log has it.
    pub fn offset_in_log(&self) -> Option<usize> {
        (self.offset != u32::MAX).then_some(self.offset as usize)
    }

    pub fn target(&self) -> Option<u64> {
        self.destination.filter(|_| self.flow.jumps())
    }
}

/// A `;*bytecode` comment and the frames below it.
#[derive(Clone, Debug)]
pub struct Scope {
    pub bytecode: Span,
    /// Indexes [`Profile::frames`](super::Profile::frames), innermost first.
    pub frames: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Indexes [`Profile::methods`](super::Profile::methods).
    pub method: u32,
    pub bci: i32,
    pub line: Option<u32>,
}
