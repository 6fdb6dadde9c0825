//! Bytes to clean lines, as a stream: gzip, encodings, colour codes, line prefixes and lost line breaks.
//!
//! The text is repaired in blocks of whole lines.

mod anchors;
mod blocks;
mod collapse;
mod encoding;
mod escapes;
mod gzip;
mod prefix;
mod repair;

pub use anchors::{address_before, is_setting};
pub use blocks::CUT_GZIP;
pub use escapes::unescape_xml;
pub use gzip::{GzipSize, compress, is_gzip};

use crate::legacy::model::Diagnostic;
use crate::legacy::threads;
use blocks::{BLOCK, Block, Cutter};
use repair::Repairer;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

pub const PAGE_LIMIT: usize = 512 << 20;
pub const CLI_LIMIT: usize = 2 << 30;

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

/// Whether a source is gzipped, and its size after decompression.
pub fn measure(source: &mut (impl Read + Seek), limit: usize) -> Result<(bool, usize), Diagnostic> {
    source.rewind().map_err(unreadable)?;
    let (mut gzipped, mut counter, mut piece) = (false, GzipSize::new(limit), Vec::with_capacity(BLOCK));
    while source.take(BLOCK as u64).read_to_end(&mut piece).map_err(unreadable)? > 0 && (gzipped || is_gzip(&piece)) {
        gzipped = true;
        counter.push(&piece)?;
        piece.clear();
    }
    let size = if gzipped { counter.finish() as u64 } else { source.seek(SeekFrom::End(0)).map_err(unreadable)? };
    Ok((gzipped, usize::try_from(size).ok().filter(|&size| size <= limit).ok_or_else(|| too_large(limit))?))
}

/// Takes what [`measure`] found. Returns what was repaired.
///
/// A block's repair depends on the blocks before it. Each core repairs one as if those that are still being worked on
/// showed nothing new, and a block for which that was wrong is repaired again.
pub fn clean(
    mut source: impl Read + Seek + Send,
    gzipped: bool,
    size: usize,
    sink: Sink,
) -> Result<Vec<&'static str>, Diagnostic> {
    source.rewind().map_err(unreadable)?;
    let mut repairer = Repairer::default();
    let known = Mutex::new(repairer.damage.clone());
    let known = || known.lock().unwrap_or_else(PoisonError::into_inner);
    let attempt = |block: Result<Block, Diagnostic>| {
        let damage = known().clone();
        Ok(damage.repair(block?))
    };
    threads::stream(blocks::read(source, gzipped), size >= threads::FEW * BLOCK, attempt, |attempts| {
        for attempt in attempts {
            let text = repairer.accept(attempt?);
            *known() = repairer.damage.clone();
            sink(text)?;
        }
        Ok(repairer.done)
    })
}

/// Takes a file's bytes in pieces of any size, on one thread.
pub struct Loader {
    cutter: Cutter,
    repairer: Repairer,
}

impl Loader {
    pub fn new(gzipped: bool) -> Self {
        Self { cutter: Cutter::new(gzipped), repairer: Repairer::default() }
    }

    pub fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<(), Diagnostic> {
        self.cutter.push(bytes, &mut |block| sink(self.repairer.repair(block)))
    }

    /// Returns what was repaired.
    pub fn finish(mut self, sink: Sink) -> Result<Vec<&'static str>, Diagnostic> {
        self.cutter.finish(&mut |block| sink(self.repairer.repair(block)))?;
        Ok(self.repairer.done)
    }
}
