//! Locates the compilations in HotSpot's output, line by line, without parsing their code.

use super::heading::{heading, method_note};
use super::hex_dump::BYTES_PER_LINE;
use super::line::is_hex_dump;
use crate::formats::lines::Line;
use crate::model::{Body, Outline, Owner, RegionIndex, Span};
use rustc_hash::FxHashMap;

/// Within one blob, no line is this many bytes from the one before it.
const FAR: u64 = 4096;
/// So many blobs are searched for the one that a stray line goes on with.
const RECENT: usize = 64;

/// What one thread of the JVM is printing.
#[derive(Default)]
struct Writer {
    /// A heading that no instruction has followed yet.
    heading: Option<(Span, Owner)>,
    /// The region that instructions go to.
    region: Option<usize>,
}

#[derive(Default)]
pub struct Outliner {
    writer: Writer,
    /// Whether the last part of the writer's region can grow.
    is_in_part: bool,
    /// In HotSpot's XML log, `<writer thread='N'/>` switches between the output of compiler threads.
    writer_line: String,
    suspended: FxHashMap<String, Writer>,
}

impl Outliner {
    /// The heading that the next instruction will be under.
    pub fn heading(&self) -> Option<Span> {
        self.writer.heading.as_ref().map(|(span, _)| *span)
    }

    /// Text that is not HotSpot's has come in between.
    pub fn interrupt(&mut self) {
        self.is_in_part = false;
    }

    /// The next instruction goes to another list of regions.
    pub fn forget_regions(&mut self) {
        self.writer.region = None;
        self.suspended.clear();
    }

    pub fn forget_heading(&mut self) {
        self.writer.heading = None;
    }

    /// Takes a line that is neither an instruction nor a comment.
    pub fn note(&mut self, line: Line) {
        if line.text.starts_with("<writer thread=") {
            let resumed = self.suspended.remove(line.text).unwrap_or_default();
            if line.text != self.writer_line {
                let name = std::mem::replace(&mut self.writer_line, line.text.to_owned());
                self.suspended.insert(name, std::mem::replace(&mut self.writer, resumed));
            }
            self.is_in_part = false;
        } else if let Some(owner) = heading(line.text) {
            if self.writer.heading.is_none() || !owner.source.is_empty() {
                self.writer.heading = Some((line.span, owner));
            }
        } else if let Some((_, owner)) = &mut self.writer.heading
            && owner.name.is_empty()
            && let Some(name) = method_note(line.text)
        {
            *owner = owner.renamed(&name);
        }
    }

    pub fn comment(&mut self, line: Line, regions: &mut [RegionIndex]) {
        if self.is_in_part
            && self.writer.heading.is_none()
            && let Some(part) = self.writer.region.and_then(|region| regions.get_mut(region)?.parts.last_mut())
        {
            part.end = line.span.end;
        }
    }

    /// For a text that has all that a JVM printed. Call it before [`Self::instruction`].
    ///
    /// HotSpot prints a stub without holding its lock, so whole methods of other threads can come in the middle of it,
    /// with no `<writer>` to tell. Only the address shows which blob a line is of.
    pub fn follow_address(&mut self, address: u64, regions: &[RegionIndex]) {
        let last_of = |region: usize| Some(regions.get(region)?.outline.as_ref()?.last);
        let is_stray = self.writer.region.and_then(last_of).is_some_and(|last| address.abs_diff(last) > FAR);
        if is_stray && self.writer.heading.is_none() {
            let goes_on = |last: u64| last <= address && address - last <= BYTES_PER_LINE;
            self.writer.region =
                (0..regions.len()).rev().take(RECENT).find(|&region| last_of(region).is_some_and(goes_on));
            self.is_in_part = false;
        }
    }

    /// `lead` and `text` are what stands before and after the address.
    pub fn instruction(&mut self, line: Line, lead: &str, address: u64, text: &str, regions: &mut Vec<RegionIndex>) {
        let region = match (self.writer.heading.take(), self.writer.region) {
            (None, Some(region)) if region < regions.len() => region,
            (heading, _) => {
                let (title, owner) = heading.unwrap_or((Span { end: line.span.start, ..line.span }, Owner::default()));
                let outline = Outline { owner, first: address, last: address, ..Outline::default() };
                let parts = vec![Span { start: title.end, end: line.span.end }];
                regions.push(RegionIndex { title, parts, outline: Some(Box::new(outline)), ..RegionIndex::default() });
                self.is_in_part = true;
                regions.len() - 1
            }
        };
        self.writer.region = Some(region);
        let region = &mut regions[region];
        match region.parts.last_mut() {
            Some(part) if self.is_in_part => part.end = line.span.end,
            _ => region.parts.push(line.span),
        }
        self.is_in_part = true;

        let outline = region.outline.get_or_insert_default();
        outline.first = outline.first.min(address);
        outline.last = outline.last.max(address);
        // A method's constants come before its code.
        if outline.body == Body::Nothing && !text.is_empty() && !text.starts_with("0x") {
            outline.body = if is_hex_dump(text) { Body::HexDump } else { Body::Assembly };
        }
        if lead.bytes().any(|byte| byte.is_ascii_digit()) {
            outline.sampled.push(line.span);
        }
    }
}
