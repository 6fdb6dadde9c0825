//! Keeps each fork's side files. JMH overwrites them in the next fork, and prints the reports only after the last.

use super::raw::RawFiles;
use super::unwinding;
use crate::cli::failure::tell;
use crate::cli::side_files::trimmed;
use crate::formats::{self, Source, StackFile};
use crate::input::CLI_LIMIT;
use crate::link::{self, Profile, SideFile};
use crate::model::{Benchmark, Mode, Stacks, StacksBuilder};
use crate::session::Document;
use rustc_hash::FxHashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// JMH ends the first line once perfasm has saved its files. JFR has no line of its own, and one of the others follows.
const FORK_ENDS: [&[u8]; 3] = [b"# Processing profiler results", b"# Run progress", b"Result \""];
const BENCHMARK_START: &[u8] = b"# JMH version";

pub struct Forks<'a> {
    /// The folders and files to which JMH saves.
    places: Vec<PathBuf>,
    raw: &'a RawFiles,
    last_written: FxHashMap<PathBuf, SystemTime>,
    /// What JMH has printed since the last benchmark's files were kept, and how much of it has been looked at.
    output: Vec<u8>,
    searched: usize,
    /// The files that wait for their reports.
    waiting: Vec<Source>,
    /// perf's data of the same forks, in their order.
    data: Vec<PathBuf>,
    /// How many profiles have got files.
    profiles: usize,
    kept: Kept,
}

#[derive(Default)]
pub struct Kept {
    /// Each has only what its profile uses.
    pub side_files: Vec<Document>,
    /// How many reports name a saved log, and the titles of those that have none that fits.
    pub saved_logs: usize,
    pub unfit: Vec<String>,
    /// The signatures of the forks whose data could not be unwound.
    pub without_stacks: Vec<String>,
}

impl<'a> Forks<'a> {
    pub fn new(places: Vec<PathBuf>, raw: &'a RawFiles) -> Self {
        let mut forks = Self {
            places,
            raw,
            last_written: FxHashMap::default(),
            output: Vec::new(),
            searched: 0,
            waiting: Vec::new(),
            data: Vec::new(),
            profiles: 0,
            kept: Kept::default(),
        };
        // The files of earlier runs are not news.
        forks.newly_written();
        forks
    }

    /// Takes the next piece of what the run prints.
    pub fn follow(&mut self, piece: &[u8]) {
        self.output.extend_from_slice(piece);
        while let Some(length) = memchr::memchr(b'\n', &self.output[self.searched..]) {
            let line = &self.output[self.searched..][..length];
            let has = |marker: &[u8]| memchr::memmem::find(line, marker).is_some();
            if FORK_ENDS.iter().any(|end| has(end)) {
                self.take_files();
            } else if has(BENCHMARK_START) {
                let benchmark: Vec<u8> = self.output.drain(..std::mem::take(&mut self.searched)).collect();
                self.keep(&benchmark);
            }
            self.searched += length + 1;
        }
    }

    pub fn finish(mut self) -> Kept {
        let last = std::mem::take(&mut self.output);
        self.keep(&last);
        self.kept
    }

    fn take_files(&mut self) {
        let data = self.raw.scratch().join(format!("{}.data", self.data.len()));
        if fs::rename(unwinding::data_in(&self.raw.scratch()), &data).is_ok() {
            self.data.push(data);
        }
        for path in self.newly_written() {
            // One that cannot be read does not fit its report, and that is told.
            self.waiting.extend(File::open(&path).ok().and_then(|file| formats::read("", file, CLI_LIMIT).ok()));
            if self.raw.holds(&path)
                && let Err(error) = fs::remove_file(&path)
            {
                tell(format!("cannot delete {}: {error}", path.display()));
            }
        }
    }

    /// `output` is that of the benchmark whose files are waiting.
    fn keep(&mut self, output: &[u8]) {
        let Ok(Source::Log(log)) = formats::read_bytes("", output, CLI_LIMIT) else { return };
        let waiting = std::mem::take(&mut self.waiting);
        let files: Vec<SideFile> = waiting.iter().map(|source| SideFile { name: "", source }).collect();
        let data = std::mem::take(&mut self.data);
        for benchmark in &log.benchmarks {
            self.keep_stacks(benchmark, 0, merged(&waiting));
            for (fork, report) in benchmark.reports.iter().enumerate() {
                let profile = link::join(&log, report, &files);
                // A fork that failed has left data, and no report.
                let stacks = data
                    .iter()
                    .cycle()
                    .skip(fork)
                    .take(data.len())
                    .find_map(|data| unwinding::stacks(data, &profile, benchmark));
                self.kept
                    .without_stacks
                    .extend(benchmark.signature(fork).filter(|_| stacks.is_none() && !data.is_empty()));
                self.keep_stacks(benchmark, fork, stacks);
                self.kept.saved_logs += usize::from(report.saved_log.is_some());
                self.kept
                    .unfit
                    .extend((report.saved_log.is_some() && !profile.has_decisions()).then(|| benchmark.title()));
                self.keep_trimmed(benchmark, &profile, &waiting);
            }
            let is_own =
                |&file: &usize| benchmark.is_unfinished() && link::unfinished::is_of(benchmark, &waiting[file]);
            for profile in
                (0..files.len()).filter(is_own).filter_map(|own| link::unfinished::join(benchmark, own, &files))
            {
                self.keep_trimmed(benchmark, &profile, &waiting);
            }
        }
        // The folder goes at the end in any case.
        data.iter().for_each(|path| _ = fs::remove_file(path));
    }

    fn keep_stacks(&mut self, benchmark: &Benchmark, fork: usize, stacks: Option<Stacks>) {
        let stacks = stacks.map(|stacks| Stacks { fork: benchmark.signature(fork), ..stacks });
        let Some(file) = stacks.filter(|stacks| stacks.fork.is_some()).and_then(|stacks| StackFile::new(stacks).ok())
        else {
            return;
        };
        let name = format!("{}-{}.stacks", benchmark.short_name(), self.kept.side_files.len() + 1);
        let document = Document::new(&name, Source::Stacks(file));
        self.raw.add(&document);
        self.kept.side_files.push(document);
    }

    /// A number stands for the parameters, which can be long or private.
    fn keep_trimmed(&mut self, benchmark: &Benchmark, profile: &Profile, files: &[Source]) {
        self.profiles += 1;
        for source in profile.joined.iter().map(|&file| &files[file]) {
            let ending = if matches!(source, Source::SavedLog(_)) { "log" } else { "perf" };
            let mode = benchmark.mode.map_or("", Mode::name);
            let name = format!("{}-{mode}-{}.{ending}", benchmark.short_name(), self.profiles);
            if let Some(document) = trimmed(&name, source, profile) {
                self.raw.add(&document);
                self.kept.side_files.push(document);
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

/// JFR's recordings of all forks, as one.
fn merged(files: &[Source]) -> Option<Stacks> {
    let all: Vec<&Stacks> = files
        .iter()
        .filter_map(|file| if let Source::Stacks(own) = file { Some(&*own.stacks) } else { None })
        .collect();
    let mut builder = StacksBuilder::new(all.first()?.source);
    all.iter().for_each(|stacks| builder.add_all(stacks));
    let coverage = all.iter().map(|stacks| stacks.coverage).sum::<Option<f64>>().map(|sum| sum / all.len() as f64);
    Some(Stacks { coverage, count: all.iter().map(|stacks| stacks.count).sum(), ..builder.stacks })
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
