//! A file's bytes to a [`Source`], in pieces, so that the page can breathe between them.

use super::source::{Container, HEAD, TextFormat};
use super::stacks::{collapsed, jfr};
use super::{Source, StackFile, jmh, perf, saved_log};
use crate::input::{CLI_LIMIT, Cleaner, Gunzip, GzipSize, is_gzip};
use crate::model::{Diagnostic, Log, Repair, Text};
use std::io::{Cursor, Read, Seek, SeekFrom};

const PIECE: usize = 256 << 10;
/// An opening is a copy of the text so far, so there is none beyond this size.
const LONGEST_OPENING: usize = 4 << 20;

pub fn read_bytes(name: &str, bytes: &[u8], limit: usize) -> Result<Source, Diagnostic> {
    read(name, Cursor::new(bytes), limit)
}

/// Reads a whole file without holding its bytes. `limit` is for its size after decompression.
pub fn read(name: &str, mut file: impl Read + Seek, limit: usize) -> Result<Source, Diagnostic> {
    let mut reader = Reader::new(name, measure(&mut file, limit)?)?;
    each_piece(&mut file, |piece| reader.push(piece))?;
    reader.finish()
}

fn unreadable(error: std::io::Error) -> Diagnostic {
    Diagnostic::Unreadable(error.to_string())
}

/// The size after decompression.
fn measure(file: &mut (impl Read + Seek), limit: usize) -> Result<usize, Diagnostic> {
    let mut magic = Vec::new();
    file.rewind().map_err(unreadable)?;
    file.take(2).read_to_end(&mut magic).map_err(unreadable)?;
    let size = if is_gzip(&magic) {
        let mut counter = GzipSize::new(limit);
        each_piece(file, |piece| counter.push(piece))?;
        counter.finish()
    } else {
        usize::try_from(file.seek(SeekFrom::End(0)).map_err(unreadable)?).unwrap_or(usize::MAX)
    };
    if size > limit { Err(Diagnostic::TooLarge { limit }) } else { Ok(size) }
}

fn each_piece(
    file: &mut (impl Read + Seek),
    mut consume: impl FnMut(&[u8]) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    file.rewind().map_err(unreadable)?;
    let mut piece = Vec::with_capacity(PIECE);
    while file.take(PIECE as u64).read_to_end(&mut piece).map_err(unreadable)? > 0 {
        consume(&piece)?;
        piece.clear();
    }
    Ok(())
}

/// Takes a file's bytes in pieces of any size. The work of a call is in proportion to its piece.
pub struct Reader {
    /// The first byte, until the second tells whether the file is gzipped.
    magic: Option<Vec<u8>>,
    gunzip: Option<Gunzip>,
    content: Content,
}

impl Reader {
    /// `size` is the size after decompression, which the caller has checked against its limit.
    pub fn new(name: &str, size: usize) -> Result<Self, Diagnostic> {
        let content = Content { name: name.to_owned(), size, container: None, bytes: Vec::new(), text: None };
        Ok(Self { magic: Some(Vec::new()), gunzip: None, content })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let Some(mut magic) = self.magic.take() else { return self.unpack(bytes) };
        magic.extend_from_slice(bytes);
        if magic.len() < 2 {
            self.magic = Some(magic);
            return Ok(());
        }
        if is_gzip(&magic) {
            self.gunzip = Some(Gunzip::default());
        }
        self.unpack(&magic)
    }

    fn unpack(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        match &mut self.gunzip {
            Some(gunzip) => gunzip.push(bytes, |plain| self.content.push(plain)),
            None => self.content.push(bytes),
        }
    }

    /// The benchmarks that are whole so far, if one of them has code.
    pub fn opening(&self) -> Option<Log> {
        let (_, builder) = self.content.text.as_ref()?;
        match &builder.indexer {
            Some(Indexer::Console(indexer)) if builder.text.as_str().len() <= LONGEST_OPENING => {
                Some(Log::new(builder.text.clone(), indexer.opening()?))
            }
            _ => None,
        }
    }

    pub fn finish(mut self) -> Result<Source, Diagnostic> {
        let (rest, is_whole) = match self.gunzip {
            Some(gunzip) => gunzip.finish(),
            None => (self.magic.unwrap_or_default(), true),
        };
        self.content.push(&rest)?;
        self.content.finish(is_whole)
    }
}

/// Takes bytes that are not compressed.
struct Content {
    name: String,
    size: usize,
    /// `None` until the head is in.
    container: Option<Container>,
    /// The head, or all of a file that is not read as lines.
    bytes: Vec<u8>,
    text: Option<(Cleaner, Builder)>,
}

impl Content {
    fn push(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        if let Some((cleaner, builder)) = &mut self.text {
            return cleaner.push(bytes, |block| builder.push(block));
        }
        self.bytes.try_reserve(bytes.len()).map_err(|_| Diagnostic::OutOfMemory)?;
        self.bytes.extend_from_slice(bytes);
        if self.container.is_none() && self.bytes.len() >= HEAD {
            self.detect()?;
        }
        Ok(())
    }

    fn detect(&mut self) -> Result<(), Diagnostic> {
        let container = Container::detect(&self.name, self.size, &self.bytes)?;
        self.container = Some(container);
        if container != Container::Text {
            let more = self.size.saturating_sub(self.bytes.len());
            return self.bytes.try_reserve_exact(more).map_err(|_| Diagnostic::OutOfMemory);
        }
        self.text = Some((Cleaner::default(), Builder::new(self.size)?));
        let head = std::mem::take(&mut self.bytes);
        self.push(&head)
    }

    fn finish(mut self, is_whole: bool) -> Result<Source, Diagnostic> {
        if self.container.is_none() {
            self.detect()?;
        }
        if let Some((cleaner, mut builder)) = self.text {
            let mut repairs = cleaner.finish(|block| builder.push(block))?;
            if !is_whole {
                repairs.insert(0, Repair::CutGzip);
            }
            return builder.finish(repairs);
        }
        Ok(match self.container {
            Some(Container::Archive) => Source::Archive(self.bytes),
            Some(Container::Page) => Source::Page(self.bytes),
            Some(Container::Results) => {
                let text = super::results::as_console_output(&crate::input::decode(&self.bytes))?;
                let mut builder = Builder::new(text.len())?;
                builder.push(&text)?;
                builder.finish(Vec::new())?
            }
            Some(Container::Jfr) => Source::Stacks(StackFile::new(jfr::read(&self.bytes)?)?),
            Some(Container::Collapsed) => {
                Source::Stacks(StackFile::new(collapsed::read(&crate::input::decode(&self.bytes))?)?)
            }
            _ => Source::Java(crate::input::decode(&self.bytes)),
        })
    }
}

/// Keeps clean blocks of text, and indexes them as they come.
struct Builder {
    text: Text,
    /// `None` before the first block.
    indexer: Option<Indexer>,
}

enum Indexer {
    Console(Box<jmh::Indexer>),
    SavedLog(Box<saved_log::Indexer>),
    Samples(perf::Indexer),
}

impl Builder {
    fn new(size: usize) -> Result<Self, Diagnostic> {
        let mut text = Text::default();
        // Restoring line breaks adds one at the end.
        text.reserve(size + 1).map_err(|_| Diagnostic::OutOfMemory)?;
        Ok(Self { text, indexer: None })
    }

    fn push(&mut self, block: &str) -> Result<(), Diagnostic> {
        let start = self.text.as_str().len();
        if start + block.len() > u32::MAX as usize {
            return Err(Diagnostic::TooLarge { limit: CLI_LIMIT });
        }
        self.text.reserve(block.len()).map_err(|_| Diagnostic::OutOfMemory)?;
        self.text.push(block);
        let indexer = self.indexer.get_or_insert_with(|| match TextFormat::detect(block) {
            TextFormat::Console => Indexer::Console(Box::default()),
            TextFormat::SavedLog => Indexer::SavedLog(Box::default()),
            TextFormat::Samples => Indexer::Samples(perf::Indexer::default()),
        });
        match indexer {
            Indexer::Console(indexer) => indexer.advance(self.text.as_str(), start),
            Indexer::SavedLog(indexer) => indexer.advance(self.text.as_str(), start),
            Indexer::Samples(indexer) => indexer.advance(self.text.as_str(), start),
        }
        Ok(())
    }

    fn finish(mut self, repairs: Vec<Repair>) -> Result<Source, Diagnostic> {
        self.text.repairs = repairs;
        match self.indexer.ok_or(Diagnostic::Empty)? {
            Indexer::Console(indexer) if super::experiment::starts(self.text.as_str()) => {
                indexer.finish(self.text).map(Source::Experiment)
            }
            Indexer::Console(indexer) => indexer.finish(self.text).map(Source::Log),
            Indexer::SavedLog(indexer) => indexer.finish(self.text).map(Source::SavedLog),
            Indexer::Samples(indexer) => Ok(Source::Samples(indexer.finish(self.text))),
        }
    }
}
