//! Reads the lines of a region or a compilation into instructions, in printed order.

use super::line::{self, AssemblyLine};
use super::{heading, hex_dump};
use crate::formats::counts::{Layout, Lead, Placed, leading_cells};
use crate::formats::names::{evenly_spaced, method_name};
use crate::formats::parse;
use crate::input::{is_arrows, pieces, unescape_xml};
use crate::model::{Arch, Body, Counts, Owner, Span};
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{char, u32};
use nom::combinator::eof;
use nom::sequence::{delimited, preceded};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

/// An instruction as the text has it. In a hex dump that is not decoded yet, it is a line of bytes or of comments.
#[derive(Clone, Debug, Default)]
pub struct PrintedInstruction<'a> {
    pub address: u64,
    /// Where its line starts.
    pub offset: u32,
    pub lead: Lead<'a>,
    /// Empty until [`PrintedBody::place_counts`].
    pub placed: Placed,
    pub mnemonic: Cow<'a, str>,
    pub operands: Cow<'a, str>,
    /// The text was cut off within the operands, or may have been.
    pub is_cut: bool,
    /// Other than scopes, and unescaped.
    pub comments: Vec<Cow<'a, str>>,
    pub label: String,
    pub scope: Option<PrintedScope<'a>>,
}

#[derive(Clone, Debug, Default)]
pub struct PrintedScope<'a> {
    pub bytecode: Cow<'a, str>,
    /// Innermost first.
    pub frames: Vec<Frame<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// Still escaped.
    pub method: &'a str,
    pub bci: i32,
    pub line: Option<u32>,
}

impl Frame<'_> {
    pub fn method_name(&self) -> String {
        method_name(self.method)
    }
}

#[derive(Debug, Default)]
pub struct PrintedBody<'a> {
    pub instructions: Vec<PrintedInstruction<'a>>,
    pub kind: Body,
    /// From the first `# {method}` note.
    pub method: Option<String>,
    /// The vtable and itable stubs within it, each with the index of its first instruction.
    pub dispatch_stubs: Vec<(usize, Owner)>,
    /// The offsets of lines that have a count but no address.
    pub strays: Vec<u32>,
}

impl<'a> PrintedBody<'a> {
    pub fn read(text: &'a str, parts: &[Span]) -> Self {
        let mut body = Self::default();
        for part in parts {
            let mut reader = Reader { body: &mut body, is_attached: false, is_in_scope: false, label: String::new() };
            for (offset, line) in pieces(part.of(text), b'\n') {
                reader.line(line, part.start + offset as u32);
            }
        }
        if hex_dump::is_dump(&body.instructions) {
            body.kind = Body::HexDump;
            hex_dump::drop_repeated_counts(&mut body.instructions);
        } else if !body.instructions.is_empty() {
            body.kind = Body::Assembly;
        }
        body
    }

    pub fn leads(&self) -> Vec<&Lead<'a>> {
        self.instructions.iter().map(|instruction| &instruction.lead).collect()
    }

    /// One line for each address whose counts are known. In a hex dump, the last line of an address has them.
    pub fn counted_lines(&self) -> impl Iterator<Item = &PrintedInstruction<'a>> {
        let lines = self.instructions.chunk_by(|line, next| line.address == next.address).filter_map(<[_]>::last);
        lines.filter(|line| !line.placed.is_uncertain)
    }

    pub fn place_counts(&mut self, layout: &Layout, total: Option<&Counts>) {
        let lines = layout.place_lines(&self.leads(), total);
        for (instruction, placed) in self.instructions.iter_mut().zip(lines) {
            instruction.placed = placed;
        }
    }

    /// What the bytes of a hex dump look like.
    pub fn dump_arch(&self) -> Arch {
        if self.kind == Body::HexDump { hex_dump::guess_arch(&self.instructions) } else { Arch::Unknown }
    }

    /// From its lowest address to the end of its highest line.
    pub fn addresses(&self) -> Option<Range<u64>> {
        let starts = || self.instructions.iter().map(|instruction| instruction.address);
        let last_line = if self.kind == Body::HexDump { hex_dump::BYTES_PER_LINE } else { 1 };
        Some(starts().min()?..starts().max()?.saturating_add(last_line))
    }

    /// Turns the lines of hex dumps into instructions. `starts` are further addresses that are known to begin one.
    ///
    /// The edge of a region cuts through an instruction, whose other bytes its neighbour may have. So the dumps of one
    /// address space are decoded together.
    pub fn decode(dumps: Vec<&mut Self>, arch: Arch, starts: BTreeSet<u64>) {
        let decoded = hex_dump::disassemble(dumps.iter().flat_map(|dump| &dump.instructions).collect(), arch, starts);
        for dump in dumps {
            dump.instructions = hex_dump::instructions(std::mem::take(&mut dump.instructions), &decoded);
            dump.dispatch_stubs.clear();
        }
    }
}

struct Reader<'a, 'body> {
    body: &'body mut PrintedBody<'a>,
    /// Comments that follow belong to the last instruction. A region can open in the middle of another's.
    is_attached: bool,
    /// Frames that follow belong to the last instruction's scope.
    is_in_scope: bool,
    /// For the next instruction.
    label: String,
}

impl<'a> Reader<'a, '_> {
    fn line(&mut self, line: &'a str, offset: u32) {
        match line::classify(line) {
            AssemblyLine::Instruction { lead, address, text, comments } => {
                self.instruction(Lead::new(lead), address, text, offset);
                self.comments(comments);
            }
            AssemblyLine::Comments(text) => match text.strip_prefix(';') {
                Some(block_note) => self.add_label(block_note),
                None if self.is_attached => self.comments(text),
                None => {}
            },
            AssemblyLine::Other => self.note(line, offset),
        }
    }

    fn instruction(&mut self, lead: Lead<'a>, address: u64, text: &'a str, offset: u32) {
        let parts = line::parts(text);
        self.body.instructions.push(PrintedInstruction {
            address,
            offset,
            lead,
            placed: Placed::default(),
            mnemonic: evenly_spaced(parts.mnemonic),
            operands: Cow::Borrowed(parts.operands),
            comments: if parts.remark.is_empty() { Vec::new() } else { vec![Cow::Borrowed(parts.remark)] },
            label: std::mem::take(&mut self.label),
            is_cut: false,
            scope: None,
        });
        self.is_attached = true;
        self.is_in_scope = false;
    }

    /// Of an instruction's two chains of frames, the first is kept.
    fn comments(&mut self, text: &'a str) {
        let Some(instruction) = self.body.instructions.last_mut() else { return };
        for comment in line::comments(text) {
            if let Some(bytecode) = comment.strip_prefix('*') {
                self.is_in_scope = instruction.scope.is_none();
                let bytecode = bytecode.split_once('{').map_or(bytecode, |(name, _flags)| name).trim_ascii_end();
                instruction.scope.get_or_insert(PrintedScope { bytecode: unescape_xml(bytecode), frames: Vec::new() });
            } else if let Some(frame) = comment.strip_prefix("- ") {
                // Graal prints frames that no bytecode precedes.
                self.is_in_scope |= instruction.scope.is_none();
                if self.is_in_scope
                    && let Some(frame) = parse(line::frame, frame)
                {
                    instruction.scope.get_or_insert_default().frames.push(frame);
                }
            } else {
                instruction.comments.push(unescape_xml(comment));
            }
        }
    }

    fn add_label(&mut self, label: &str) {
        if !self.label.is_empty() {
            self.label.push_str(" · ");
        }
        self.label.push_str(&unescape_xml(&evenly_spaced(label)));
    }

    fn note(&mut self, line: &str, offset: u32) {
        let text = after_arrows(line);
        if let Some(section) = code_section(text) {
            self.add_label(section);
        } else if let Some(lines) = parse(preceded(tag("<region is too big to display, has "), u32), text) {
            self.body.kind = Body::TooBig { lines };
        } else if let Some(method) = heading::method_note(text) {
            self.body.method.get_or_insert(method);
        } else if let Some(stub) = heading::dispatch_stub(text) {
            self.add_label(stub.name.split('@').next().unwrap_or(&stub.name));
            self.body.dispatch_stubs.push((self.body.instructions.len(), stub));
        } else if self.is_attached
            && let Some(owner) = heading::heading(text)
        {
            self.add_label(&owner.name);
        } else if leading_cells(text, 1).0.first().is_some_and(|cell| cell.is_percent) && !text.contains("<total") {
            self.body.strays.push(offset);
        }
    }
}

pub fn after_arrows(line: &str) -> &str {
    let mut rest = line.trim_ascii();
    while let Some((word, after)) = rest.split_once(' ')
        && is_arrows(word)
    {
        rest = after.trim_ascii_start();
    }
    rest
}

/// `[Verified Entry Point]` and the other labels that an instruction follows. JDK 26 has `[Instructions begin]`.
fn code_section(text: &str) -> Option<&str> {
    let name = parse(delimited(char('['), take_until("]"), (char(']'), eof)), text)?;
    let starts_code = ["Entry", "Handler", "Stub Code", "Instructions begin"].iter().any(|word| name.contains(word));
    if starts_code { Some(name) } else { None }
}
