//! Keeps each fork's side files. JMH gives them the same names in every fork of a benchmark.

use crate::cli::failure::tell;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

/// JMH ends this line once its profilers have saved their files, and then starts the next JVM.
const FORK_END: &[u8] = b"# Processing profiler results";
/// One of them is in the name of each side file, unless the user has chosen that name.
const MODES: [&str; 4] = ["-Throughput", "-AverageTime", "-SampleTime", "-SingleShotTime"];

pub struct Forks {
    /// The folders and files to which JMH saves.
    places: Vec<PathBuf>,
    /// Where the copies go.
    folder: PathBuf,
    last_written: FxHashMap<PathBuf, SystemTime>,
    /// How much of the output has been searched for the end of a fork.
    searched: usize,
    /// Each has its own name, in a folder of its fork.
    copies: Vec<PathBuf>,
}

impl Forks {
    pub fn new(places: Vec<PathBuf>, folder: &Path) -> Self {
        let mut forks = Self {
            places,
            folder: folder.to_owned(),
            last_written: FxHashMap::default(),
            searched: 0,
            copies: Vec::new(),
        };
        // The files of earlier runs are not news.
        forks.newly_written();
        forks
    }

    /// `output` is all that the run has printed so far.
    pub fn follow(&mut self, output: &[u8]) {
        let unsearched = &output[self.searched..];
        let Some(last_line_end) = memchr::memrchr(b'\n', unsearched) else { return };
        self.searched += last_line_end;
        if memchr::memmem::find(&unsearched[..last_line_end], FORK_END).is_some()
            && let Err(error) = self.keep()
        {
            tell(format!("cannot keep this fork's side files: {error}"));
        }
    }

    /// One per fork that saved a file of this name.
    pub fn copies_of(&self, name: &str) -> Vec<PathBuf> {
        self.copies.iter().filter(|copy| copy.file_name().is_some_and(|own| own == name)).cloned().collect()
    }

    fn keep(&mut self) -> io::Result<()> {
        let folder = tempfile::tempdir_in(&self.folder)?.keep();
        for file in self.newly_written() {
            let copy = folder.join(file.file_name().unwrap_or_default());
            fs::copy(&file, &copy)?;
            self.copies.push(copy);
        }
        Ok(())
    }

    /// The side files that have changed since the last call.
    fn newly_written(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for file in self.places.iter().flat_map(|place| side_files_at(place)) {
            let Ok(written) = file.metadata().and_then(|metadata| metadata.modified()) else { continue };
            if self.last_written.insert(file.clone(), written) != Some(written) {
                changed.push(file);
            }
        }
        changed
    }
}

fn side_files_at(place: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(place) else { return vec![place.to_owned()] };
    let is_side_file = |name: &str| {
        (name.ends_with(".log") || name.ends_with(".perf")) && MODES.iter().any(|mode| name.contains(mode))
    };
    entries
        .flatten()
        .filter(|entry| is_side_file(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect()
}
