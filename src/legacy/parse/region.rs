//! Reads the body of a region into instructions, in printed order.

use super::cells::{self, Cell};
use super::line::{self, Line};
use super::owner;
use crate::legacy::input::unescape_xml;
use crate::legacy::model::{Body, Frame, Instruction, Profile, Report, Scope, Span, scan};
use rustc_hash::FxHashMap;

/// What stood before an instruction's address.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    /// Indexes [`Reader::cells`].
    pub cells: Span,
    pub address_column: usize,
    pub gap: usize,
}

/// Appends to a profile's `code`, `strings`, `scopes`, `frames` and `methods`.
#[derive(Default)]
pub struct Reader<'a> {
    pub profile: Profile,
    /// One per instruction.
    pub leads: Vec<Lead>,
    pub cells: Vec<Cell>,
    /// The offsets of lines that have a count but no address.
    pub strays: Vec<usize>,
    /// With a single event the positions of cells do not matter.
    single_event: bool,
    methods: FxHashMap<&'a str, u32>,
    /// Comments that follow belong to the last instruction.
    attached: bool,
    /// Frames that follow belong to the last scope.
    in_scope: bool,
    label: String,
}

/// What the lines other than instructions said.
#[derive(Default)]
pub struct Notes {
    pub body: Body,
    pub method: Option<String>,
}

impl<'a> Reader<'a> {
    pub fn new(report: &Report) -> Self {
        let bytes: usize = report.regions.iter().flat_map(|region| &region.parts).map(|part| part.range().len()).sum();
        let mut reader = Self { single_event: report.events.len() == 1, ..Self::default() };
        reader.profile.code.reserve(bytes / 80);
        reader.leads.reserve(bytes / 80);
        reader.profile.strings.reserve(bytes / 3);
        reader.profile.scopes.reserve(bytes / 512);
        reader.profile.frames.reserve(bytes / 256);
        reader.cells.reserve(bytes / 256);
        reader.methods.reserve(12);
        reader
    }

    pub fn read(&mut self, text: &'a str, part: Span, notes: &mut Notes) {
        // A region can open in the middle of another instruction's comment.
        self.attached = false;
        self.label.clear();
        for (at, line) in line::lines(part.of(text)) {
            let offset = part.start as usize + at;
            match line::split(line) {
                Line::Address { lead, address, text, comments } => {
                    self.lead(line, lead);
                    self.instruction(address, text, offset);
                    self.comments(comments);
                }
                Line::Comments(text) if text.starts_with(';') => self.add_label(text[1..].trim()),
                Line::Comments(text) if self.attached => self.comments(text),
                Line::Comments(_) => {}
                Line::Other => self.note(line, offset, notes),
            }
        }
    }

    pub fn store(&mut self, text: &str) -> Span {
        let start = self.profile.strings.len();
        self.profile.strings.push_str(text);
        Span::new(start, self.profile.strings.len())
    }

    fn lead(&mut self, line: &str, lead: &str) {
        let first = self.cells.len();
        cells::before_address(line, lead.len(), &mut self.cells);
        let mut found = Lead { cells: Span::new(first, self.cells.len()), ..Lead::default() };
        if !self.single_event {
            found.address_column = lead.chars().count();
            found.gap = self.cells.get(first).map_or(0, |cell| lead[cell.end..].chars().count());
        }
        self.leads.push(found);
    }

    pub fn instruction(&mut self, address: u64, text: &str, offset: usize) {
        let parts = line::parts(text);
        let mnemonic = if parts.has_prefix {
            self.store(&scan::evenly_spaced(parts.mnemonic))
        } else {
            self.store(parts.mnemonic)
        };
        let label = if self.label.is_empty() {
            Span::default()
        } else {
            let label = std::mem::take(&mut self.label);
            self.store(&label)
        };
        let operands = self.store(parts.operands);
        self.profile.code.push(Instruction {
            address,
            mnemonic,
            operands,
            label,
            offset: offset as u32,
            ..Instruction::default()
        });
        self.add_comment(parts.remark.trim_start_matches(['#', '/', ' ']));
        (self.attached, self.in_scope) = (true, false);
    }

    fn comments(&mut self, text: &'a str) {
        for comment in line::comments(text) {
            if let Some(bytecode) = comment.strip_prefix('*') {
                self.open_scope(bytecode);
            } else if let Some(frame) = comment.strip_prefix("- ") {
                self.frame(frame);
            } else {
                self.add_comment(&unescape_xml(comment));
            }
        }
    }

    /// Of an instruction's two chains of frames, the first is kept.
    fn open_scope(&mut self, bytecode: &str) {
        self.in_scope = self.profile.code.last().is_some_and(|last| last.scope.is_none());
        if self.in_scope {
            let end = scan::first(bytecode, [b'{']).unwrap_or(bytecode.len());
            let bytecode = self.store(&unescape_xml(bytecode[..end].trim_ascii_end()));
            let frames = Span::new(self.profile.frames.len(), self.profile.frames.len());
            let index = self.profile.scopes.len() as u32;
            self.profile.scopes.push(Scope { bytecode, frames });
            self.profile.code.last_mut().into_iter().for_each(|last| last.scope = Some(index));
        }
    }

    fn frame(&mut self, text: &'a str) {
        let Some((name, bci, line)) = line::frame(text) else { return };
        if !self.in_scope {
            // Graal prints frames that no bytecode precedes.
            self.open_scope("");
        }
        let Some(scope) = self.profile.scopes.last_mut().filter(|_| self.in_scope) else { return };
        let methods = &mut self.profile.methods;
        let method = *self.methods.entry(name).or_insert_with(|| {
            methods.push(owner::method_name(name));
            methods.len() as u32 - 1
        });
        self.profile.frames.push(Frame { method, bci, line });
        scope.frames.end += 1;
    }

    /// Adds to the comment of the last instruction.
    pub fn add_comment(&mut self, comment: &str) {
        let Some(last) = self.profile.code.last_mut().filter(|_| !comment.is_empty()) else { return };
        let strings = &mut self.profile.strings;
        if last.comment.end as usize != strings.len() || last.comment.is_empty() {
            let start = strings.len();
            strings.extend_from_within(last.comment.range());
            last.comment = Span::new(start, strings.len());
        }
        strings.push_str(if last.comment.is_empty() { "" } else { "; " });
        strings.push_str(comment);
        last.comment.end = strings.len() as u32;
    }

    fn add_label(&mut self, label: &str) {
        self.label.push_str(if self.label.is_empty() { "" } else { " · " });
        self.label.push_str(&unescape_xml(&scan::evenly_spaced(label)));
    }

    fn note(&mut self, line: &str, offset: usize, notes: &mut Notes) {
        let text = line.trim_start_matches(|c: char| c == ' ' || c == '?' || !c.is_ascii()).trim_end();
        let section = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        if let Some(section) =
            section.filter(|name| ["Entry", "Handler", "Stub Code"].iter().any(|word| name.contains(word)))
        {
            self.add_label(section);
        } else if let Some(rest) = text.strip_prefix("<region is too big to display, has ") {
            notes.body =
                Body::TooBig { lines: rest.split(' ').next().and_then(|lines| lines.parse().ok()).unwrap_or(0) };
        } else if let Some(method) = owner::method_note(text) {
            notes.method.get_or_insert(method);
        } else if let Some(stub) = text.strip_prefix("Decoding ").filter(|name| name.starts_with("VtableStub")) {
            self.add_label(stub.split('@').next().unwrap_or(stub));
        } else if let Some(heading) = owner::heading(text).filter(|_| self.attached) {
            self.add_label(&heading.name);
        } else if cells::leading(text, 1).0.first().is_some_and(|cell| cell.percent) && !text.contains("<total") {
            self.strays.push(offset);
        }
    }
}
