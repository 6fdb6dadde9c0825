//! Builds a log from clean blocks of text, and indexes them as they come.

use super::index::Indexer;
use crate::legacy::input::{self, CLI_LIMIT, CUT_GZIP, out_of_memory, too_large};
use crate::legacy::model::{Benchmark, Diagnostic, Log, RECORD_COMMAND, Text};
use std::io::{Read, Seek};

/// An opening is a copy of the text so far, so there is none beyond this size.
const LONGEST_OPENING: usize = 4 << 20;

/// Reads a whole source without holding its bytes.
pub fn read(mut source: impl Read + Seek + Send, limit: usize) -> Result<Log, Diagnostic> {
    let (gzipped, size) = input::measure(&mut source, limit)?;
    let mut builder = Builder::new(size)?;
    let repairs = input::clean(source, gzipped, size, &mut |block| builder.push(&block))?;
    builder.finish(repairs)
}

pub struct Builder {
    text: Text,
    indexer: Indexer,
    /// The start of the last dotted heading. The indexer never looks past one, so the text before it is final.
    settled: usize,
}

impl Builder {
    /// `size` is the size after decompression, which the caller has checked against its limit.
    pub fn new(size: usize) -> Result<Self, Diagnostic> {
        let mut text = Text::default();
        text.reserve(size + 1).map_err(|_| out_of_memory())?;
        Ok(Self { text, indexer: Indexer::default(), settled: 0 })
    }

    pub fn push(&mut self, block: &str) -> Result<(), Diagnostic> {
        let (start, bytes) = (self.text.as_str().len(), block.as_bytes());
        if start + block.len() > u32::MAX as usize {
            return Err(too_large(CLI_LIMIT));
        }
        self.text.reserve(block.len()).map_err(|_| out_of_memory())?;
        self.text.push(block);
        let heading = memchr::memrchr_iter(b'[', bytes).find_map(|at| bytes[..at].strip_suffix(b"\n...."));
        self.settled = heading.map_or(self.settled, |before| start + before.len() + 1);
        // A backlog is worked off bit by bit, so that no call takes long.
        self.indexer.advance(&self.text, self.settled.min(self.indexer.at() + 2 * block.len()));
        Ok(())
    }

    /// The benchmarks that are whole so far, if one of them has code.
    pub fn opening(&self) -> Option<Log> {
        let (_, ended) =
            self.indexer.benchmarks().split_last().filter(|_| self.text.as_str().len() <= LONGEST_OPENING)?;
        // A single-shot score comes only with the closing table.
        let is_whole = |benchmark: &&Benchmark| benchmark.score.is_some() || benchmark.failure.is_some();
        let whole = || ended.iter().take_while(is_whole);
        whole().any(Benchmark::has_regions).then(|| Log::new(self.text.clone(), whole().cloned().collect()))
    }

    /// After the last block: indexes about `bytes` more. Returns whether there is more to do.
    pub fn catch_up(&mut self, bytes: usize) -> bool {
        self.indexer.advance(&self.text, self.indexer.at().saturating_add(bytes));
        self.indexed() < self.text.as_str().len()
    }

    /// In bytes.
    pub fn indexed(&self) -> usize {
        self.indexer.at()
    }

    pub fn finish(mut self, repairs: Vec<&'static str>) -> Result<Log, Diagnostic> {
        if self.text.as_str().trim_start().is_empty() && !repairs.contains(&CUT_GZIP) {
            let message = "The input is empty. When a profiler cannot start, JMH says why on standard error only, \
                           so record both streams.";
            return Err(Diagnostic::new("empty", message).run(format!("{RECORD_COMMAND} 2>&1")));
        }
        self.catch_up(usize::MAX);
        self.text.repairs = repairs;
        self.indexer.finish(self.text)
    }
}
