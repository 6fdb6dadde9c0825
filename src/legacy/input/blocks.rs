//! Bytes to blocks of decoded text, cut between lines.

use super::{encoding, gzip, unreadable};
use crate::legacy::model::Diagnostic;
use memchr::memmem;
use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::Read;

pub const BLOCK: usize = 256 << 10;
/// Text with no place to cut is cut anyway at this size, to bound memory.
const LONGEST_BLOCK: usize = 16 << 20;
/// This much gzip can hold a thousand times as much text, which has to wait in memory.
const GZIP_PIECE: usize = 16 << 10;

pub const CUT_GZIP: &str = "a damaged gzip stream was read as far as it goes";

#[derive(Default)]
pub struct Block {
    pub text: String,
    /// What was undone to get the text, in words for the user.
    pub repairs: Vec<&'static str>,
}

type Sink<'a> = &'a mut dyn FnMut(Block) -> Result<(), Diagnostic>;

/// The blocks of a whole source. An error is the last item.
pub fn read(mut source: impl Read, gzipped: bool) -> impl Iterator<Item = Result<Block, Diagnostic>> {
    let size = if gzipped { GZIP_PIECE } else { BLOCK };
    let (mut cutter, mut piece, mut ready) = (Some(Cutter::new(gzipped)), Vec::with_capacity(size), VecDeque::new());
    std::iter::from_fn(move || {
        while ready.is_empty() {
            let mut open = cutter.take()?;
            let sink: Sink = &mut |block| {
                ready.push_back(Ok(block));
                Ok(())
            };
            piece.clear();
            let outcome = match source.by_ref().take(size as u64).read_to_end(&mut piece) {
                Ok(0) => open.finish(sink),
                Ok(_) => open.push(&piece, sink).map(|()| cutter = Some(open)),
                Err(error) => Err(unreadable(error)),
            };
            ready.extend(outcome.err().map(Err));
        }
        ready.pop_front()
    })
}

/// Takes a file's bytes in pieces of any size.
pub struct Cutter {
    gunzip: Option<gzip::Gunzip>,
    plain: Plain,
}

impl Cutter {
    pub fn new(gzipped: bool) -> Self {
        Self { gunzip: gzipped.then(gzip::Gunzip::new), plain: Plain::default() }
    }

    pub fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<(), Diagnostic> {
        match &mut self.gunzip {
            Some(gunzip) => gunzip.push(bytes, |plain| self.plain.push(plain, sink)),
            None => bytes.chunks(BLOCK).try_for_each(|piece| self.plain.push(piece, sink)),
        }
    }

    pub fn finish(self, sink: Sink) -> Result<(), Diagnostic> {
        let mut plain = self.plain;
        if let Some((rest, complete)) = self.gunzip.map(gzip::Gunzip::finish) {
            plain.push(&rest, sink)?;
            plain.pending.repairs.extend((!complete).then_some(CUT_GZIP));
        }
        plain.decode(&[], true)?;
        sink(plain.pending)
    }
}

/// The same for bytes that are not compressed.
#[derive(Default)]
struct Plain {
    /// Bytes not decoded yet: the head while it is too short to tell the encoding, then split characters.
    undecoded: Vec<u8>,
    decoder: Option<encoding::Decoder>,
    pending: Block,
    /// How much of `pending` is known to have no place to cut.
    searched: usize,
}

impl Plain {
    fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<(), Diagnostic> {
        if self.decoder.is_none() && self.undecoded.len() + bytes.len() < BLOCK {
            self.undecoded.extend_from_slice(bytes);
            return Ok(());
        }
        self.decode(bytes, false)?;
        let Some(end) = self.cut() else { return Ok(()) };
        let mut rest = String::with_capacity(self.pending.text.len() - end + BLOCK);
        rest.push_str(&self.pending.text[end..]);
        self.pending.text.truncate(end);
        self.searched = 0;
        sink(std::mem::replace(&mut self.pending, Block { text: rest, repairs: Vec::new() }))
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
        let (used, repair) = decoder.decode(&bytes, last, &mut self.pending.text);
        self.undecoded = bytes[used..].to_vec();
        self.decoder = Some(decoder);
        self.pending.repairs.extend(repair);
        Ok(())
    }

    /// The end of the next block: after a line or, in collapsed text, before a heading.
    fn cut(&mut self) -> Option<usize> {
        let text = &self.pending.text;
        if text.len() < BLOCK {
            return None;
        }
        let from = self.searched.saturating_sub(8);
        let fresh = &text.as_bytes()[from..];
        let end = memchr::memrchr(b'\n', fresh).or_else(|| memmem::rfind(fresh, b" ....["));
        self.searched = text.len();
        end.map(|at| from + at + 1).or((text.len() >= LONGEST_BLOCK).then_some(text.len()))
    }
}
