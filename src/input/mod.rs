//! Bytes to clean lines, as a stream: gzip, encodings, colour codes, line prefixes and lost line breaks.
//!
//! The text is repaired in blocks of whole lines.

mod anchors;
mod collapse;
mod encoding;
mod escapes;
mod gzip;
mod prefix;
mod repair;

pub use anchors::{address_before, is_setting};
pub use escapes::unescape_xml;
pub use gzip::{GzipSize, compress, is_gzip};

use crate::model::Diagnostic;
use memchr::memmem;
use std::borrow::Cow;
use std::io::{Read, Seek, SeekFrom};

pub const PAGE_LIMIT: usize = 512 << 20;
pub const CLI_LIMIT: usize = 2 << 30;

const BLOCK: usize = 256 << 10;
/// Text with no place to cut is cut anyway at this size, to bound memory.
const LONGEST_BLOCK: usize = 16 << 20;

/// Takes the clean blocks.
pub type Sink<'a> = &'a mut dyn FnMut(String) -> Result<(), Diagnostic>;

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

/// Calls `take` with each piece from the start, for as long as it returns true.
fn each_piece(
    source: &mut (impl Read + Seek),
    mut take: impl FnMut(&[u8]) -> Result<bool, Diagnostic>,
) -> Result<(), Diagnostic> {
    source.rewind().map_err(unreadable)?;
    let mut piece = Vec::with_capacity(BLOCK);
    while source.take(BLOCK as u64).read_to_end(&mut piece).map_err(unreadable)? > 0 && take(&piece)? {
        piece.clear();
    }
    Ok(())
}

/// Whether a source is gzipped, and its size after decompression.
pub fn measure(source: &mut (impl Read + Seek), limit: usize) -> Result<(bool, usize), Diagnostic> {
    let (mut gzipped, mut counter) = (false, GzipSize::new(limit));
    each_piece(source, |piece| {
        gzipped |= is_gzip(piece);
        if gzipped { counter.push(piece).map(|()| true) } else { Ok(false) }
    })?;
    let size = if gzipped { counter.finish() as u64 } else { source.seek(SeekFrom::End(0)).map_err(unreadable)? };
    Ok((gzipped, usize::try_from(size).ok().filter(|&size| size <= limit).ok_or_else(|| too_large(limit))?))
}

/// Returns what was repaired.
pub fn clean(mut source: impl Read + Seek, gzipped: bool, sink: Sink) -> Result<Vec<&'static str>, Diagnostic> {
    let mut loader = Loader::new(gzipped);
    each_piece(&mut source, |piece| loader.push(piece, sink).map(|()| true))?;
    loader.finish(sink)
}

/// Takes a file's bytes in pieces of any size.
pub struct Loader {
    gunzip: Option<gzip::Gunzip>,
    cleaner: Cleaner,
}

impl Loader {
    pub fn new(gzipped: bool) -> Self {
        Self { gunzip: gzipped.then(gzip::Gunzip::new), cleaner: Cleaner::default() }
    }

    pub fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<(), Diagnostic> {
        match &mut self.gunzip {
            Some(gunzip) => gunzip.push(bytes, |plain| self.cleaner.push(plain, sink)),
            None => bytes.chunks(BLOCK).try_for_each(|piece| self.cleaner.push(piece, sink)),
        }
    }

    /// Returns what was repaired.
    pub fn finish(self, sink: Sink) -> Result<Vec<&'static str>, Diagnostic> {
        let mut cleaner = self.cleaner;
        if let Some((rest, complete)) = self.gunzip.map(gzip::Gunzip::finish) {
            cleaner.push(&rest, sink)?;
            if !complete {
                cleaner.repairer.note(CUT_GZIP);
            }
        }
        cleaner.decode(&[], true)?;
        cleaner.repairer.push(cleaner.pending, true, sink)?;
        Ok(cleaner.repairer.done)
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
    repairer: repair::Repairer,
}

impl Cleaner {
    fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<(), Diagnostic> {
        if self.decoder.is_none() && self.undecoded.len() + bytes.len() < BLOCK {
            self.undecoded.extend_from_slice(bytes);
            return Ok(());
        }
        self.decode(bytes, false)?;
        let Some(end) = self.cut() else { return Ok(()) };
        let mut rest = String::with_capacity(self.pending.len() - end + BLOCK);
        rest.push_str(&self.pending[end..]);
        self.pending.truncate(end);
        self.searched = 0;
        self.repairer.push(std::mem::replace(&mut self.pending, rest), false, sink)
    }

    fn decode(&mut self, fresh: &[u8], last: bool) -> Result<(), Diagnostic> {
        let mut bytes = Cow::Borrowed(fresh);
        if !self.undecoded.is_empty() {
            bytes = [&self.undecoded, fresh].concat().into();
        }
        let decoder = match self.decoder.take() {
            Some(decoder) => decoder,
            None => encoding::Decoder::sniff(bytes.to_mut())?,
        };
        let (used, repair) = decoder.decode(&bytes, last, &mut self.pending);
        self.undecoded = bytes[used..].to_vec();
        self.decoder = Some(decoder);
        repair.into_iter().for_each(|repair| self.repairer.note(repair));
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
}
