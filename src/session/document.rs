//! One open file.

use crate::formats::{self, Source};
use crate::model::{Benchmark, Diagnostic, Log, Text};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// So many bytes at each end of a text go into its fingerprint.
const FINGERPRINTED: usize = 1 << 16;

/// A log, or one of the side files that JMH saves with it.
pub struct Document {
    pub name: String,
    pub source: Source,
    /// For a copy that was cut down or stripped when it was shared.
    pub origin: Option<Origin>,
    fingerprint: String,
}

/// The log that a shared copy was made from. The two have the same notes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub key: String,
    /// The number that each of the copy's benchmarks has there, ascending. `None` when it has all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub benchmarks: Option<Vec<usize>>,
    /// The packages that its sender named as their own code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub own: Vec<String>,
}

impl Document {
    pub fn new(name: &str, source: Source) -> Self {
        let fingerprint = fingerprint(source.text().map_or("", |text| text.as_str()));
        Self { name: name.to_owned(), source, origin: None, fingerprint }
    }

    /// Refuses a page, a zip or a source file, which are no documents.
    pub fn read(name: &str, bytes: &[u8], limit: usize) -> Result<Self, Diagnostic> {
        let source = formats::read_bytes("", bytes, limit)?;
        if source.text().is_none() {
            return Err(Diagnostic::NoJmhOutput);
        }
        Ok(Self::new(name, source))
    }

    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }

    pub fn set_own_code(&mut self, prefixes: &[String]) {
        let key = self.fingerprint.clone();
        self.origin.get_or_insert(Origin { key, benchmarks: None, own: Vec::new() }).own = prefixes.to_vec();
    }

    /// `None` for a side file.
    pub fn log(&self) -> Option<&Log> {
        if let Source::Log(log) = &self.source { Some(log) } else { None }
    }

    pub fn is_side_file(&self) -> bool {
        self.log().is_none()
    }

    pub fn benchmarks(&self) -> &[Benchmark] {
        self.log().map_or(&[], |log| &log.benchmarks)
    }

    pub fn text(&self) -> &Text {
        static NONE: LazyLock<Text> = LazyLock::new(Text::default);
        self.source.text().map_or(&NONE, |text| text)
    }

    /// What its notes are filed under.
    pub fn key(&self) -> &str {
        self.origin.as_ref().map_or(&self.fingerprint, |origin| &origin.key)
    }

    /// Tells it from the other open files, whatever their order.
    pub fn identity(&self) -> String {
        format!("{} {}", self.fingerprint, self.name)
    }

    fn kept_benchmarks(&self) -> Option<&[usize]> {
        self.origin.as_ref()?.benchmarks.as_deref()
    }

    pub fn benchmark_in_origin(&self, benchmark: usize) -> Option<usize> {
        self.kept_benchmarks().map_or(Some(benchmark), |kept| kept.get(benchmark).copied())
    }

    pub fn benchmark_from_origin(&self, benchmark: usize) -> Option<usize> {
        self.kept_benchmarks().map_or(Some(benchmark), |kept| kept.iter().position(|&number| number == benchmark))
    }

    /// The number that a benchmark of another copy of the same log has here.
    pub fn benchmark_of_copy(&self, copy: &Self, benchmark: usize) -> Option<usize> {
        self.benchmark_from_origin(copy.benchmark_in_origin(benchmark)?)
    }

    /// Whether opening `other` would add nothing: it is this file again, or a shared copy of all or a part of it.
    pub fn holds(&self, other: &Self) -> bool {
        if self.name == other.name && self.text().as_str() == other.text().as_str() {
            return true;
        }
        // Two trimmed copies of a side file may keep different methods.
        if other.origin.is_none() || self.key() != other.key() || (self.is_side_file() && self.origin.is_some()) {
            return false;
        }
        match other.kept_benchmarks() {
            Some(kept) => kept.iter().all(|&benchmark| self.benchmark_from_origin(benchmark).is_some()),
            None => self.kept_benchmarks().is_none(),
        }
    }
}

/// A hash of both ends of the text, and its length. Stored notes depend on it.
pub fn fingerprint(text: &str) -> String {
    let ends = text.bytes().take(FINGERPRINTED).chain(text.bytes().rev().take(FINGERPRINTED));
    format!("{:016x}-{}", fnv1a(ends), text.len())
}

pub(super) fn fnv1a(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
