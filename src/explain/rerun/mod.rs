//! Commands that repeat a run with one change.
//!
//! A log does not tell which settings came from annotations and which from the command line, so a command names all
//! that the log shows.

mod quoting;

use super::{ScoreUnit, TimeUnit};
use crate::model::{Benchmark, CountMode, Event, Mode, Phase, Profiler, Report, is_masked};
use quoting::quoted;

/// JMH's default, in percent.
const DEFAULT_THRESHOLD: f64 = 10.0;

/// A longer phase lasts this many times as long, and at least this many seconds per iteration.
const LONGER: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    None,
    Iterations(u32),
    LongerMeasurement,
    LongerWarmup,
    Threads(u32),
    Unit(TimeUnit),
    FailOnError,
    /// The path of another `java`.
    Jvm(&'static str),
    /// They are added to the run's own.
    VmOptions(&'static str),
    /// Puts the disassembler on the library path.
    Hsdis,
    /// Adds `-prof gc`.
    Allocations,
    /// Reads hardware counters as well. See [`has_counters`].
    Counters,
    Events(&'static str),
    SaveLog,
    SavePerf,
    /// Lets JMH print cooler regions, larger ones, or both.
    Listing(Limits),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    /// In percent: the share of the coolest region that must be printed.
    pub coolest: Option<f64>,
    /// The lines of the largest.
    pub largest: Option<u32>,
}

/// Whether [`Change::Counters`] is possible on the system that the run was on.
pub fn has_counters(benchmark: &Benchmark) -> bool {
    benchmark.profiler.unwrap_or_default().counters().is_some()
}

/// Whether the run had `-prof gc`.
pub fn counts_allocations(benchmark: &Benchmark) -> bool {
    benchmark.secondary.iter().any(|result| result.label.contains("gc.alloc.rate"))
}

/// It reads the same in sh and in cmd.exe. A value that cannot be quoted for both is left out.
pub fn command(benchmark: &Benchmark, fork: usize, change: &Change) -> String {
    let mut run = Invocation::of(benchmark, benchmark.reports.get(fork));
    run.apply(change, benchmark);
    run.line(benchmark)
}

/// What a [`command`] cannot repeat of its run.
#[derive(Debug, Default)]
pub struct Omissions {
    /// The names of parameters with a comma, at which JMH would split them, or with what no shell can quote.
    pub parameters: Vec<String>,
    pub options: Vec<String>,
    pub has_masks: bool,
}

pub fn omissions(benchmark: &Benchmark) -> Omissions {
    let parameters = benchmark.params.iter().filter(|(_, value)| value.contains(',') || quoted(value).is_none());
    let options = benchmark.setup.options().filter(|option| quoted(option).is_none());
    let mut values = benchmark.params.iter().map(|(_, value)| value.as_str()).chain(benchmark.setup.options());
    Omissions {
        parameters: parameters.map(|(name, _)| name.clone()).collect(),
        options: options.map(|option| option.split('=').next().unwrap_or(option).to_owned()).collect(),
        has_masks: values.any(is_masked),
    }
}

/// Names and values, in the order in which they were first set.
#[derive(Default)]
struct Options(Vec<(&'static str, String)>);

impl Options {
    fn set(&mut self, name: &'static str, value: impl ToString) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((name, value.to_string())),
        }
    }
}

struct Invocation {
    has_library_path: bool,
    flags: Options,
    vm_options: Vec<String>,
    profiler: &'static str,
    profiler_options: Options,
    counts_allocations: bool,
    /// The profiler that reads hardware counters.
    counters: Option<&'static str>,
}

impl Invocation {
    fn of(benchmark: &Benchmark, report: Option<&Report>) -> Self {
        let profiler = benchmark.profiler.unwrap_or_default();
        Self {
            has_library_path: false,
            flags: flags_of(benchmark),
            vm_options: benchmark.setup.options().map(str::to_owned).collect(),
            profiler: profiler.name(),
            profiler_options: report.map(|report| profiler_options_of(report, profiler)).unwrap_or_default(),
            counts_allocations: counts_allocations(benchmark),
            counters: None,
        }
    }

    fn apply(&mut self, change: &Change, benchmark: &Benchmark) {
        let setup = &benchmark.setup;
        match *change {
            Change::None => {}
            Change::Iterations(iterations) => self.flags.set("-i", iterations),
            Change::LongerMeasurement => {
                // A single shot cannot be made to last longer.
                if benchmark.mode == Some(Mode::SingleShot) {
                    self.flags.set("-bm", Mode::AverageTime.label());
                }
                self.flags.set("-r", longer_time(&setup.measurement()));
            }
            Change::LongerWarmup => {
                let warmup = setup.warmup();
                match warmup.iterations {
                    Some(0) => self.flags.set("-wi", 5),
                    Some(shots) if warmup.seconds.is_none() => self.flags.set("-wi", shots.saturating_mul(10)),
                    _ => self.flags.set("-w", longer_time(&warmup)),
                }
            }
            Change::Threads(threads) => self.flags.set("-t", threads),
            Change::Unit(unit) => self.flags.set("-tu", unit.option().unwrap_or("s")),
            Change::FailOnError => self.flags.set("-foe", true),
            Change::Jvm(path) => self.flags.set("-jvm", path),
            Change::VmOptions(options) => {
                // The JVM takes the last of two settings of one option.
                self.vm_options.retain(|own| !options.split(' ').any(|added| added == own));
                self.vm_options.extend(options.split(' ').map(str::to_owned));
            }
            // macOS and Windows have their own rules, and there the plug-in is copied into the JDK.
            Change::Hsdis => self.has_library_path = benchmark.profiler.unwrap_or_default() == Profiler::Perf,
            Change::Allocations => self.counts_allocations = true,
            Change::Counters => self.counters = benchmark.profiler.unwrap_or_default().counters(),
            Change::Events(events) => self.profiler_options.set("events", events),
            Change::SaveLog => self.profiler_options.set("saveLog", true),
            Change::SavePerf => self.profiler_options.set("savePerf", true),
            Change::Listing(limits) => {
                if let Some(lines) = limits.largest {
                    self.profiler_options.set("tooBigThreshold", (u64::from(lines) / 1000 + 2) * 1000);
                }
                if let Some(percent) = limits.coolest {
                    let round = [0.05, 0.02, 0.01, 0.005].into_iter().find(|threshold| threshold * 100.0 < percent);
                    self.profiler_options.set("hotThreshold", round.unwrap_or(0.001));
                }
            }
        }
    }

    fn line(&self, benchmark: &Benchmark) -> String {
        let library_path = if self.has_library_path { "LD_LIBRARY_PATH=/path/to/hsdis " } else { "" };
        let mut line = format!("{library_path}java -jar benchmarks.jar");
        if let Some(name) = &benchmark.name {
            // JMH searches names for a regular expression, in which a dot stands for any character.
            let pattern = name.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', ".");
            line += &format!(" \"^{pattern}$\"");
        }
        let mut add = |flag: &str, value: &str| {
            if let Some(value) = quoted(value) {
                line += &format!(" {flag} {value}");
            }
        };
        // JMH splits a parameter's value at commas.
        for (name, value) in benchmark.params.iter().filter(|(_, value)| !value.contains(',')) {
            add("-p", &format!("{name}={value}"));
        }
        for (flag, value) in &self.flags.0 {
            add(flag, value);
        }
        // The flag replaces what the benchmark itself appends, so the run's own options must be repeated.
        let vm_options: Vec<&str> =
            self.vm_options.iter().map(String::as_str).filter(|option| quoted(option).is_some()).collect();
        if !vm_options.is_empty() {
            add("-jvmArgsAppend", &vm_options.join(" "));
        }
        if self.counts_allocations {
            add("-prof", "gc");
        }
        if let Some(counters) = self.counters {
            add("-prof", counters);
        }
        let options: Vec<String> =
            self.profiler_options.0.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let colon = if options.is_empty() { "" } else { ":" };
        add("-prof", &format!("{}{colon}{}", self.profiler, options.join(";")));
        line
    }
}

fn flags_of(benchmark: &Benchmark) -> Options {
    let setup = &benchmark.setup;
    let mut flags = Options::default();
    if let Some(mode) = benchmark.mode {
        flags.set("-bm", mode.label());
    }
    if let Some(unit) = benchmark.score.as_ref().and_then(|score| ScoreUnit::of(score)?.time.option()) {
        flags.set("-tu", unit);
    }
    if let Some(threads) = setup.thread_count() {
        flags.set("-t", threads);
    }
    flags.set("-f", benchmark.forks.len().max(1));
    for (phase, [count, time, batch]) in
        [(setup.warmup(), ["-wi", "-w", "-wbs"]), (setup.measurement(), ["-i", "-r", "-bs"])]
    {
        if let Some(iterations) = phase.iterations {
            flags.set(count, iterations);
        }
        if let Some(seconds) = phase.seconds {
            flags.set(time, duration(seconds));
        }
        if let Some(calls) = phase.batch {
            flags.set(batch, calls);
        }
    }
    flags
}

fn profiler_options_of(report: &Report, profiler: Profiler) -> Options {
    let mut options = Options::default();
    let events: Vec<String> = report.events.iter().filter_map(Event::spelling).collect();
    let events = events.join(",");
    // The other profilers have one fixed event.
    if profiler == Profiler::Perf && !["", "cycles"].contains(&events.as_str()) && quoted(&events).is_some() {
        options.set("events", events);
    }
    if let Some(percent) = report.threshold.filter(|&percent| percent != DEFAULT_THRESHOLD) {
        // JMH prints two decimals of the percentage.
        options.set("hotThreshold", (percent * 100.0).round() / 10_000.0);
    }
    match report.counts {
        Some(CountMode::Raw) => options.set("showCounts", "raw"),
        Some(CountMode::Normalised) => options.set("showCounts", "norm"),
        Some(CountMode::Percent) | None => {}
    }
    if report.saved_log.is_some() {
        options.set("saveLog", true);
    }
    if report.saved_samples.is_some() {
        options.set("savePerf", true);
    }
    options
}

fn longer_time(phase: &Phase) -> String {
    duration(phase.seconds.unwrap_or(0.0).max(1.0) * LONGER)
}

/// JMH takes only whole numbers.
fn duration(seconds: f64) -> String {
    let micros = (seconds * 1e6).round() as u64;
    match micros {
        _ if micros.is_multiple_of(1_000_000) => format!("{}s", micros / 1_000_000),
        _ if micros.is_multiple_of(1000) => format!("{}ms", micros / 1000),
        _ => format!("{micros}us"),
    }
}
