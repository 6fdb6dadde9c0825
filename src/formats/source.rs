//! What a file is. This is the one place that decides it, for the command and the page alike.

use super::stacks::{collapsed, jfr};
use super::{Samples, SavedLog, StackFile, archive, perf, saved_log};
use crate::model::{BinaryKind, Diagnostic, Log, Text};
use memchr::memmem;
use std::sync::Arc;

pub enum Source {
    /// JMH's console output, HotSpot's listing, or excerpts of either. One text can hold them all.
    Log(Log),
    /// The file of `saveLog=true`.
    SavedLog(SavedLog),
    /// The file of `savePerf=true`.
    Samples(Samples),
    /// A JFR file, or collapsed stacks.
    Stacks(StackFile),
    /// What `record --prove` ran.
    Experiment(Log),
    /// Java, Kotlin or Scala.
    Java(String),
    /// A zip or a tar, for [`archive::unpack`].
    Archive(Vec<u8>),
    /// One of hotloop's own pages, for `export` to decode.
    Page(Vec<u8>),
}

impl Source {
    /// The cleaned text of a log or a side file.
    pub fn text(&self) -> Option<&Arc<Text>> {
        match self {
            Self::Log(log) | Self::Experiment(log) => Some(&log.text),
            Self::SavedLog(saved) => Some(saved.text()),
            Self::Samples(samples) => Some(samples.text()),
            Self::Stacks(file) => Some(&file.text),
            Self::Java(_) | Self::Archive(_) | Self::Page(_) => None,
        }
    }
}

/// How many bytes [`Container::detect`] looks at.
pub const HEAD: usize = 4096;
/// A file of this size is no source code that a person wrote.
const LARGEST_SOURCE: usize = 4_000_000;
const SOURCE_ENDINGS: [&str; 3] = [".java", ".kt", ".scala"];
/// Text has fewer than one stray control character in this many bytes.
const BYTES_PER_CONTROL: usize = 25;

/// What the name and the first bytes tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Text,
    Java,
    Archive,
    Page,
    Jfr,
    Collapsed,
    Results,
}

impl Container {
    pub fn detect(name: &str, size: usize, head: &[u8]) -> Result<Self, Diagnostic> {
        let head = &head[..head.len().min(HEAD)];
        if archive::is_archive(head) {
            return Ok(Self::Archive);
        }
        if head.starts_with(jfr::MAGIC) {
            return Ok(Self::Jfr);
        }
        if let Some(kind) = binary_kind(head) {
            return Err(Diagnostic::Binary(kind));
        }
        if memmem::find(head, b"<meta name=\"generator\" content=\"hotloop").is_some() {
            return Ok(Self::Page);
        }
        let is_source = size <= LARGEST_SOURCE && SOURCE_ENDINGS.iter().any(|ending| name.ends_with(ending));
        Ok(if is_source {
            Self::Java
        } else if super::results::starts(&crate::input::decode(head)) {
            Self::Results
        } else if collapsed::starts(&crate::input::decode(head), head.len() < HEAD) {
            Self::Collapsed
        } else {
            Self::Text
        })
    }
}

fn binary_kind(head: &[u8]) -> Option<BinaryKind> {
    let is_control = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x1b\x08\x0c".contains(byte);
    let has_byte_order_mark = crate::input::has_byte_order_mark(head);
    if has_byte_order_mark || head.iter().filter(is_control).count() * BYTES_PER_CONTROL <= head.len() {
        return None;
    }
    let magic_numbers: [(&[u8], _); 4] = [
        (b"PERFILE", BinaryKind::PerfData),
        (b"\x28\xb5\x2f\xfd", BinaryKind::Zstd),
        (b"\xfd7zXZ", BinaryKind::Xz),
        (b"BZh", BinaryKind::Bzip2),
    ];
    let known = magic_numbers.into_iter().find(|(magic, _)| head.starts_with(magic));
    Some(known.map_or(BinaryKind::Other, |(_, kind)| kind))
}

/// What the first block of clean text tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Console,
    SavedLog,
    Samples,
}

impl TextFormat {
    pub fn detect(first_block: &str) -> Self {
        if saved_log::starts(first_block) {
            Self::SavedLog
        } else if perf::starts(first_block) {
            Self::Samples
        } else {
            Self::Console
        }
    }
}
