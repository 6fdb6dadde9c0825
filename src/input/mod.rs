//! Bytes to clean lines, as a stream: gzip, encodings, colour codes, line prefixes and lost line breaks.
//!
//! The text is repaired in blocks of whole lines. Each repair first makes a cheap check that the block
//! needs it, so an intact log is only scanned and copied.

mod anchors;
mod collapse;
mod encoding;
mod escapes;
mod gzip;
mod prefix;

pub use anchors::{address_before, is_setting};
pub use escapes::unescape_xml;
pub use gzip::{GzipSize, compress, is_gzip};

use crate::model::{Diagnostic, RECORD_COMMAND, Text};
use memchr::memmem;
use std::borrow::Cow;
use std::io::{Read, Seek, SeekFrom};

pub const PAGE_LIMIT: usize = 512 << 20;
pub const CLI_LIMIT: usize = 2 << 30;

const BLOCK: usize = 256 << 10;
/// Text with no place to cut is cut anyway at this size, to bound memory.
const LONGEST_BLOCK: usize = 16 << 20;

pub fn too_large(limit: usize) -> Diagnostic {
    let size = if limit >= 1 << 30 { format!("{} GB", limit >> 30) } else { format!("{} MB", limit >> 20) };
    let message =
        format!("The log is larger than the limit of {size}, after decompression. Split it, and open the parts.");
    Diagnostic::new("too_large", message).run("split -C 400m perfasm.log part-")
}

pub fn out_of_memory() -> Diagnostic {
    Diagnostic::new("out_of_memory", "There is not enough memory for this log. Close other logs, or split this one.")
}

pub fn unreadable(error: std::io::Error) -> Diagnostic {
    Diagnostic::new("unreadable", format!("It cannot be read: {error}."))
}

/// Reads a whole source without holding its bytes. A gzipped source is read twice: first to measure it.
pub fn clean(mut source: impl Read + Seek, limit: usize) -> Result<Text, Diagnostic> {
    let mut size = source.seek(SeekFrom::End(0)).map_err(unreadable)?;
    let mut each_piece = |sink: &mut dyn FnMut(&[u8]) -> Result<bool, Diagnostic>| {
        source.rewind().map_err(unreadable)?;
        let mut piece = Vec::with_capacity(BLOCK);
        while source.by_ref().take(BLOCK as u64).read_to_end(&mut piece).map_err(unreadable)? > 0 && sink(&piece)? {
            piece.clear();
        }
        Ok(())
    };
    let (mut gzipped, mut counter) = (false, GzipSize::new(limit));
    each_piece(&mut |piece| {
        gzipped |= is_gzip(piece);
        if gzipped { counter.push(piece).map(|()| true) } else { Ok(false) }
    })?;
    size = if gzipped { counter.finish() as u64 } else { size };
    let mut loader = Loader::new(
        gzipped,
        usize::try_from(size).ok().filter(|&size| size <= limit).ok_or_else(|| too_large(limit))?,
    )?;
    each_piece(&mut |piece| loader.push(piece).map(|()| true))?;
    loader.finish()
}

/// Takes a file's bytes in pieces of any size.
pub struct Loader {
    gunzip: Option<gzip::Gunzip>,
    cleaner: Cleaner,
}

impl Loader {
    /// `size` is the size after decompression, which the caller has checked against its limit.
    pub fn new(gzipped: bool, size: usize) -> Result<Self, Diagnostic> {
        let mut cleaner = Cleaner::default();
        cleaner.text.reserve(size + 1).map_err(|_| out_of_memory())?;
        Ok(Self { gunzip: gzipped.then(gzip::Gunzip::new), cleaner })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        match &mut self.gunzip {
            Some(gunzip) => gunzip.push(bytes, |plain| self.cleaner.push(plain)),
            None => bytes.chunks(BLOCK).try_for_each(|piece| self.cleaner.push(piece)),
        }
    }

    /// The start of what `finish` will return.
    pub fn so_far(&self) -> &Text {
        &self.cleaner.text
    }

    pub fn finish(mut self) -> Result<Text, Diagnostic> {
        if let Some(gunzip) = self.gunzip.take() {
            let (rest, complete) = gunzip.finish();
            self.cleaner.push(&rest)?;
            if !complete {
                self.cleaner.note(CUT_GZIP);
            }
        }
        self.cleaner.finish()
    }
}

pub const CUT_GZIP: &str = "a damaged gzip stream was read as far as it goes";

#[derive(Default)]
struct Cleaner {
    /// Bytes not decoded yet: the head while it is too short to tell the encoding, then split characters.
    undecoded: Vec<u8>,
    decoder: Option<encoding::Decoder>,
    pending: String,
    /// How much of `pending` is known to have no place to cut.
    searched: usize,
    html_escaped: bool,
    prefix: prefix::Stripper,
    restorer: collapse::Restorer,
    text: Text,
}

impl Cleaner {
    fn push(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.undecoded.extend_from_slice(bytes);
        if self.decoder.is_none() && self.undecoded.len() < BLOCK {
            return Ok(());
        }
        self.decode(false)?;
        match self.cut() {
            Some(end) => self.repair(end),
            None => Ok(()),
        }
    }

    fn decode(&mut self, last: bool) -> Result<(), Diagnostic> {
        let decoder = match self.decoder.take() {
            Some(decoder) => decoder,
            None => encoding::Decoder::sniff(&mut self.undecoded)?,
        };
        let (used, repair) = decoder.decode(&self.undecoded, last, &mut self.pending);
        self.undecoded.drain(..used);
        self.decoder = Some(decoder);
        repair.into_iter().for_each(|repair| self.note(repair));
        Ok(())
    }

    /// The end of the next block: after a line or, in collapsed text, before a heading.
    fn cut(&mut self) -> Option<usize> {
        if self.pending.len() < BLOCK {
            return None;
        }
        let from = self.searched.saturating_sub(8);
        let fresh = &self.pending.as_bytes()[from..];
        let end = memchr::memrchr(b'\n', fresh).or_else(|| memmem::rfind(fresh, b" ....["));
        self.searched = self.pending.len();
        end.map(|at| from + at + 1).or((self.pending.len() >= LONGEST_BLOCK).then_some(self.pending.len()))
    }

    fn repair(&mut self, end: usize) -> Result<(), Diagnostic> {
        let mut pending = std::mem::take(&mut self.pending);
        let mut block = Cow::Borrowed(&pending[..end]);
        let repaired = encoding::undo_mojibake(&block);
        self.apply(&mut block, repaired, "mojibake was decoded");
        let repaired = escapes::strip_controls(&block);
        self.apply(&mut block, repaired, "carriage returns and terminal codes were removed");
        self.html_escaped |= escapes::is_html(&block);
        let repaired = self.html_escaped.then(|| escapes::undo_html(&block));
        self.apply(&mut block, repaired, "HTML escapes were decoded");
        let repaired = escapes::plain_typography(&block);
        self.apply(&mut block, repaired, "typographic spaces or punctuation were replaced");
        if self.text.as_str().is_empty()
            || self.restorer.active()
            || self.prefix.active()
            || anchors::any_displaced(&block)
        {
            let repaired = self.restorer.restore(&block);
            self.apply(&mut block, repaired, "lost line breaks were restored");
            // Restoring puts every anchor at the start of a line, unless it had a prefix.
            let is_plain = self.restorer.active() && !self.prefix.active() && !anchors::any_displaced(&block);
            let repaired = if is_plain { None } else { self.prefix.strip(&block) };
            self.apply(&mut block, repaired, "line prefixes were removed");
        }
        if self.text.as_str().len() + block.len() > u32::MAX as usize {
            return Err(too_large(CLI_LIMIT));
        }
        self.text.reserve(block.len()).map_err(|_| out_of_memory())?;
        self.text.push(&block);
        pending.drain(..end);
        (self.pending, self.searched) = (pending, 0);
        Ok(())
    }

    fn apply(&mut self, block: &mut Cow<str>, repaired: Option<String>, repair: &'static str) {
        if let Some(repaired) = repaired {
            *block = Cow::Owned(repaired);
            self.note(repair);
        }
    }

    fn note(&mut self, repair: &'static str) {
        if !self.text.repairs.contains(&repair) {
            self.text.repairs.push(repair);
        }
    }

    fn finish(mut self) -> Result<Text, Diagnostic> {
        self.decode(true)?;
        self.repair(self.pending.len())?;
        if self.text.as_str().trim_start().is_empty() && !self.text.repairs.contains(&CUT_GZIP) {
            let message = "The input is empty. When a profiler cannot start, JMH says why on standard error only, \
                           so record both streams.";
            return Err(Diagnostic::new("empty", message).run(format!("{RECORD_COMMAND} 2>&1")));
        }
        Ok(self.text)
    }
}
