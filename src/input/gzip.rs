//! Gzip, in both directions.

use crate::model::Diagnostic;
use flate2::Compression;
use flate2::write::{GzEncoder, MultiGzDecoder};
use std::io::Write;

/// Deflate expands at most about a thousandfold, so one step's output stays within a few megabytes.
const STEP: usize = 4096;
/// Above this size, the default level would keep the user waiting for seconds.
const LARGE: usize = 8 << 20;

pub fn is_gzip(head: &[u8]) -> bool {
    head.starts_with(&[0x1f, 0x8b])
}

pub fn compress(bytes: &[u8]) -> Vec<u8> {
    let level = if bytes.len() > LARGE { Compression::fast() } else { Compression::default() };
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to a Vec cannot fail")
}

/// Stops at the first damaged byte and keeps what came before it.
pub struct Gunzip {
    decoder: MultiGzDecoder<Vec<u8>>,
    is_damaged: bool,
}

impl Default for Gunzip {
    fn default() -> Self {
        Self { decoder: MultiGzDecoder::new(Vec::new()), is_damaged: false }
    }
}

impl Gunzip {
    pub fn push(
        &mut self,
        bytes: &[u8],
        mut sink: impl FnMut(&[u8]) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        for piece in bytes.chunks(STEP) {
            self.is_damaged = self.is_damaged || self.decoder.write_all(piece).is_err();
            sink(self.decoder.get_ref())?;
            self.decoder.get_mut().clear();
        }
        Ok(())
    }

    /// The last bytes, and whether the stream was whole.
    pub fn finish(mut self) -> (Vec<u8>, bool) {
        let is_whole = self.decoder.try_finish().is_ok() && !self.is_damaged;
        (std::mem::take(self.decoder.get_mut()), is_whole)
    }
}

/// Counts what a gzip stream holds before any of it is kept, so that a bomb costs no memory.
pub struct GzipSize {
    gunzip: Gunzip,
    size: usize,
    limit: usize,
}

impl GzipSize {
    pub fn new(limit: usize) -> Self {
        Self { gunzip: Gunzip::default(), size: 0, limit }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.gunzip.push(bytes, |plain| {
            self.size += plain.len();
            if self.size > self.limit { Err(Diagnostic::TooLarge { limit: self.limit }) } else { Ok(()) }
        })
    }

    pub fn finish(self) -> usize {
        let (rest, _) = self.gunzip.finish();
        self.size + rest.len()
    }
}
