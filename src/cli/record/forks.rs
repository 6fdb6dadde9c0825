//! Takes each fork's side files. JMH overwrites them in the next fork, and prints the reports only after the last.

use super::raw::RawFiles;
use super::unwinding;
use crate::cli::failure::tell;
use crate::formats::{self, Source};
use crate::input::CLI_LIMIT;
use crate::model::Mode;
use rustc_hash::FxHashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::SystemTime;

/// JMH ends this line once perfasm or JFR has saved its files. At any other line, they may be half written.
const FORK_END: &[u8] = b"# Processing profiler results";
const BENCHMARK_START: &[u8] = b"# JMH version";

/// What one benchmark has printed and saved.
#[derive(Default)]
pub struct Taken {
    pub output: Vec<u8>,
    pub files: Vec<Source>,
    /// perf's data, in the order of the forks.
    pub data: Vec<PathBuf>,
}

pub struct Forks<'a> {
    /// The folders and files to which JMH saves.
    places: Vec<PathBuf>,
    raw: &'a RawFiles,
    last_written: FxHashMap<PathBuf, SystemTime>,
    ended: usize,
    /// Of the benchmark that runs, and how much of its output has been looked at.
    taken: Taken,
    searched: usize,
    /// Another thread joins and unwinds, which can take longer than the next fork.
    finished: Sender<Taken>,
}

impl<'a> Forks<'a> {
    pub fn new(places: Vec<PathBuf>, raw: &'a RawFiles, finished: Sender<Taken>) -> Self {
        let (last_written, taken) = Default::default();
        let mut forks = Self { places, raw, last_written, ended: 0, taken, searched: 0, finished };
        // The files of earlier runs are not news.
        forks.newly_written();
        forks
    }

    /// Takes the next piece of what the run prints.
    pub fn follow(&mut self, piece: &[u8]) {
        self.taken.output.extend_from_slice(piece);
        while let Some(length) = memchr::memchr(b'\n', &self.taken.output[self.searched..]) {
            let line = &self.taken.output[self.searched..][..length];
            let has = |marker: &[u8]| memchr::memmem::find(line, marker).is_some();
            if has(FORK_END) {
                self.take_files();
            } else if has(BENCHMARK_START) {
                let output = self.taken.output.split_off(std::mem::take(&mut self.searched));
                self.hand_on(Taken { output, ..Taken::default() });
            }
            self.searched += length + 1;
        }
    }

    pub fn finish(mut self) {
        self.hand_on(Taken::default());
    }

    fn hand_on(&mut self, next: Taken) {
        // The receiver lives as long as this sender.
        let _ = self.finished.send(std::mem::replace(&mut self.taken, next));
    }

    fn take_files(&mut self) {
        self.ended += 1;
        let data = self.raw.scratch().join(format!("{}.data", self.ended));
        if fs::rename(unwinding::data_in(&self.raw.scratch()), &data).is_ok() {
            self.taken.data.push(data);
        }
        for path in self.newly_written() {
            // One that cannot be read does not fit its report, and that is told.
            self.taken.files.extend(File::open(&path).ok().and_then(|file| formats::read("", file, CLI_LIMIT).ok()));
            if self.raw.holds(&path)
                && let Err(error) = fs::remove_file(&path)
            {
                tell(format!("cannot delete {}: {error}", path.display()));
            }
        }
    }

    /// The side files that have changed since the last call.
    fn newly_written(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for file in self.places.iter().flat_map(|place| side_files_at(place)) {
            let Ok(written) = file.metadata().and_then(|metadata| metadata.modified()) else { continue };
            let is_new = self.raw.holds(&file) || self.last_written.insert(file.clone(), written) != Some(written);
            if is_new && !changed.contains(&file) {
                changed.push(file);
            }
        }
        changed
    }
}

fn side_files_at(place: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(place) else { return vec![place.to_owned()] };
    let is_side_file = |name: &str| {
        (name.ends_with(".log") || name.ends_with(".perf")) && Mode::ALL.iter().any(|mode| name.contains(mode.name()))
    };
    let file_of = |path: PathBuf| {
        let recording = path.join("profile.jfr");
        if recording.is_file() {
            Some(recording)
        } else {
            is_side_file(&path.file_name()?.to_string_lossy()).then_some(path)
        }
    };
    entries.flatten().filter_map(|entry| file_of(entry.path())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_taken_only_when_its_fork_has_ended() {
        let raw = RawFiles::new().ok().unwrap();
        let (finished, benchmarks) = std::sync::mpsc::channel();
        let file = raw.scratch().join("fork.log");
        let mut forks = Forks::new(vec![file.clone()], &raw, finished);
        fs::write(&file, "a.B.c;a.B.d 1\n").unwrap();
        forks.follow(b"# JMH version: 1.37\n# Run progress: 0%\nResult \"a.B.c\":\n# Processing profiler results: ");
        assert!(file.exists());
        forks.follow(b"LinuxPerfAsmProfiler\n# JMH version: 1.37\n");
        assert!(!file.exists());
        forks.finish();
        assert_eq!(benchmarks.iter().map(|taken| taken.files.len()).collect::<Vec<_>>(), [0, 1, 0]);
    }
}
