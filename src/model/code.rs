//! The instructions of one compilation, and the Java that they come from. Nothing here knows of samples.

use super::{Annotation, Bytecode, IndexVec, InstId, MethodId, SiteId, Span};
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

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub arch: Arch,
    /// By address, each address once. There are gaps where JMH printed nothing.
    pub instructions: IndexVec<InstId, Instruction>,
    /// Equal sites are stored once, and a parent comes before its children.
    pub sites: IndexVec<SiteId, InlineSite>,
    /// `demo.Sum::ints`
    pub methods: IndexVec<MethodId, String>,
    /// What the spans of instructions and scopes point into.
    pub strings: String,
}

#[derive(Clone, Debug, Default)]
pub struct Instruction {
    pub address: u64,
    /// Of a direct jump, branch or call.
    pub destination: Option<u64>,
    /// With its prefixes, such as `lock addl`.
    pub mnemonic: Span,
    pub operands: Span,
    /// HotSpot's comments other than scopes, joined by `; `. They are for people; rules read `annotations`.
    pub comment: Span,
    pub annotations: Vec<Annotation>,
    /// A heading printed above it, such as `Verified Entry Point`.
    pub label: Span,
    /// The scope printed on this very instruction.
    pub scope: Option<Scope>,
    /// The scope that closes the run of instructions that this one is in.
    pub run_scope: Option<Scope>,
    /// Where its line starts in the text of the profile's log. `None` for a line that only a side file has.
    pub offset: Option<u32>,
    /// As the instruction set tells it. `flow` finds out which calls are traps.
    pub flow: Flow,
    /// The next instruction of the code is the next one in memory.
    pub adjoins_next: bool,
}

impl Instruction {
    /// Of a direct jump or branch.
    pub fn target(&self) -> Option<u64> {
        if self.flow.jumps() { self.destination } else { None }
    }

    pub fn is_java_call(&self) -> bool {
        self.annotations.iter().any(|annotation| matches!(annotation, Annotation::Call(_)))
    }

    pub fn has(&self, annotation: &Annotation) -> bool {
        self.annotations.contains(annotation)
    }
}

/// A `;*bytecode` comment and the frames below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub bytecode: Bytecode,
    /// `iaload` or `getfield isDone`. Graal can leave it out.
    pub text: Span,
    /// The innermost frame. `None` when the frames were cut off.
    pub site: Option<SiteId>,
}

/// A bytecode of a method, as inlined at one place. It is also the key to the compiler's decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InlineSite {
    /// The call that the method was inlined at.
    pub parent: Option<SiteId>,
    pub method: MethodId,
    /// Negative on a method's entry, and in Graal's pseudo-frames.
    pub bci: i32,
    pub line: Option<u32>,
}

impl InlineSite {
    /// Graal gives a call that it replaced a frame with a bci below -1, though none of the method's code is there.
    pub fn is_pseudo(&self) -> bool {
        self.bci < -1
    }
}

impl Code {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = InstId> + ExactSizeIterator + Clone + use<> {
        (0..self.instructions.len()).map(InstId::new)
    }

    pub fn address(&self, inst: InstId) -> u64 {
        self.instructions[inst].address
    }

    pub fn mnemonic(&self, inst: InstId) -> &str {
        self.instructions[inst].mnemonic.of(&self.strings)
    }

    pub fn operands(&self, inst: InstId) -> &str {
        self.instructions[inst].operands.of(&self.strings)
    }

    pub fn comment(&self, inst: InstId) -> &str {
        self.instructions[inst].comment.of(&self.strings)
    }

    pub fn label(&self, inst: InstId) -> &str {
        self.instructions[inst].label.of(&self.strings)
    }

    /// The instruction that starts at `address`.
    pub fn find(&self, address: u64) -> Option<InstId> {
        self.instructions.binary_search_by_key(&address, |instruction| instruction.address).ok()
    }

    pub fn bytecode(&self, scope: Option<Scope>) -> Bytecode {
        scope.map_or(Bytecode::Other, |scope| scope.bytecode)
    }

    /// For people. It is empty without a scope.
    pub fn bytecode_text(&self, scope: Option<Scope>) -> &str {
        scope.map_or("", |scope| scope.text.of(&self.strings))
    }

    /// The bare name of the field or the method that a scope's bytecode names, if that is of this kind.
    pub fn member(&self, scope: Option<Scope>, kind: Bytecode) -> Option<&str> {
        let (_, name) = self.bytecode_text(scope).split_once(' ').filter(|_| self.bytecode(scope) == kind)?;
        Some(name)
    }

    /// The bare name of the method that an instruction's run invokes. From JDK 21 a call's scope is on the no-op after it.
    pub fn invoked(&self, inst: InstId) -> Option<&str> {
        self.member(self.instructions[inst].run_scope, Bytecode::Invoke)
    }

    /// Innermost first.
    pub fn frames(&self, scope: Option<Scope>) -> impl Iterator<Item = &InlineSite> {
        let innermost = scope.and_then(|scope| scope.site);
        std::iter::successors(innermost, |&site| self.sites[site].parent).map(|site| &self.sites[site])
    }

    /// The frames that an instruction is attributed to, innermost first. This is approximate (JDK-8201516).
    pub fn attributed(&self, inst: InstId) -> impl Iterator<Item = &InlineSite> {
        self.frames(self.instructions[inst].run_scope)
    }

    pub fn method(&self, site: &InlineSite) -> &str {
        &self.methods[site.method]
    }
}
