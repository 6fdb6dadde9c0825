//! Keeps of a benchmark's side files and of perf's data only what its reports use.

use super::forks::Taken;
use super::raw::RawFiles;
use super::unwinding;
use crate::cli::side_files::trimmed;
use crate::formats::{self, Source, StackFile};
use crate::input::CLI_LIMIT;
use crate::link::{self, Profile, SideFile};
use crate::model::{Benchmark, Mode, Stacks, StacksBuilder};
use crate::session::Document;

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

struct Keeper<'a> {
    raw: &'a RawFiles,
    /// How many profiles have got files.
    profiles: usize,
    kept: Kept,
}

pub fn keep(benchmarks: impl IntoIterator<Item = Taken>, raw: &RawFiles) -> Kept {
    let mut keeper = Keeper { raw, profiles: 0, kept: Kept::default() };
    for taken in benchmarks {
        keeper.keep(&taken);
        // The folder goes at the end in any case.
        taken.data.iter().for_each(|path| _ = std::fs::remove_file(path));
    }
    keeper.kept
}

impl Keeper<'_> {
    fn keep(&mut self, Taken { output, files: waiting, data }: &Taken) {
        let Ok(Source::Log(log)) = formats::read_bytes("", output, CLI_LIMIT) else { return };
        let files: Vec<SideFile> = waiting.iter().map(|source| SideFile { name: "", source }).collect();
        for benchmark in &log.benchmarks {
            self.keep_stacks(benchmark, 0, merged(waiting));
            for (fork, report) in benchmark.reports.iter().enumerate() {
                let profile = link::join(&log, report, &files);
                // A warm-up fork has left data, and no report.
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
                self.keep_trimmed(benchmark, &profile, waiting);
            }
            let is_own =
                |&file: &usize| benchmark.is_unfinished() && link::unfinished::is_of(benchmark, &waiting[file]);
            for profile in
                (0..files.len()).filter(is_own).filter_map(|own| link::unfinished::join(benchmark, own, &files))
            {
                self.keep_trimmed(benchmark, &profile, waiting);
            }
        }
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
