//! Decodes bytes, and cuts the text into blocks of whole lines for repair.

use super::decoder::Decoder;
use super::repair::Repairer;
use crate::model::{Diagnostic, Repair};
use memchr::memmem;

/// Small enough to stay in the cache while several repairs scan it.
const BLOCK: usize = 256 << 10;
/// Text with no place to cut is cut anyway at this size, to bound memory.
const LONGEST_BLOCK: usize = 16 << 20;
/// Where collapsed text can be cut.
const HEADING: &[u8] = b" ....[";

/// Takes a file's bytes in pieces of any size, and hands out clean blocks.
#[derive(Default)]
pub struct Cleaner {
    decoder: Decoder,
    /// Decoded, but not yet handed out.
    pending: String,
    /// How much of `pending` is known to have no place to cut.
    searched: usize,
    repairer: Repairer,
}

impl Cleaner {
    pub fn push(
        &mut self,
        bytes: &[u8],
        mut sink: impl FnMut(&str) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        for piece in bytes.chunks(BLOCK) {
            self.decode(piece, false);
            while let Some(end) = self.end_of_block() {
                sink(&self.repairer.repair(&self.pending[..end], false))?;
                self.pending.drain(..end);
                self.searched = 0;
            }
        }
        Ok(())
    }

    /// Returns what was repaired.
    pub fn finish(mut self, mut sink: impl FnMut(&str) -> Result<(), Diagnostic>) -> Result<Vec<Repair>, Diagnostic> {
        self.decode(&[], true);
        sink(&self.repairer.repair(&self.pending, true))?;
        Ok(self.repairer.into_repairs())
    }

    fn decode(&mut self, bytes: &[u8], is_last: bool) {
        self.decoder.push(bytes, is_last, &mut self.pending);
        if self.decoder.is_utf16() {
            self.repairer.note(Repair::Utf16);
        }
        if self.decoder.has_replaced {
            self.repairer.note(Repair::UndecodableBytes);
        }
    }

    /// The first end of a line beyond the size of a block, so that the blocks do not depend on how the bytes came.
    /// Collapsed text is cut before a heading.
    fn end_of_block(&mut self) -> Option<usize> {
        let from = self.searched.saturating_sub(HEADING.len()).max(BLOCK);
        let unsearched = self.pending.as_bytes().get(from..)?;
        self.searched = self.pending.len();
        let line_end = memchr::memchr(b'\n', unsearched);
        let is_one_line = || memchr::memrchr(b'\n', &self.pending.as_bytes()[BLOCK / 2..BLOCK]).is_none();
        let heading = if is_one_line() { memmem::find(unsearched, HEADING) } else { None };
        match line_end.into_iter().chain(heading).min() {
            Some(last) => Some(from + last + 1),
            None if self.pending.len() >= LONGEST_BLOCK => Some(self.pending.len()),
            None => None,
        }
    }
}
