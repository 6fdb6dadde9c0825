//! The index of a log: benchmarks, scores, and where each report's parts lie in the text.

use super::{Diagnostic, Report, Span, Text};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::sync::Arc;

#[derive(Debug)]
pub struct Log {
    pub text: Arc<Text>,
    pub benchmarks: Vec<Benchmark>,
    pub has_several_modes: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// Where the lines start that are neither JMH's nor assembly. Ascending.
    pub unread: Vec<u32>,
}

impl Log {
    pub fn new(text: Text, mut benchmarks: Vec<Benchmark>) -> Self {
        number_runs(&mut benchmarks);
        let has_several_modes = benchmarks.windows(2).any(|pair| pair[0].mode != pair[1].mode);
        Self { text: Arc::new(text), benchmarks, has_several_modes, diagnostics: Vec::new(), unread: Vec::new() }
    }
}

fn number_runs(benchmarks: &mut [Benchmark]) {
    let mut runs: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, own) in benchmarks.iter().enumerate().filter(|(_, own)| own.name.is_some()) {
        runs.entry((&own.name, &own.params, own.mode)).or_default().push(index);
    }
    let repeated: Vec<Vec<usize>> = runs.into_values().filter(|runs| runs.len() > 1).collect();
    for (run, index) in repeated.into_iter().flat_map(|runs| (1..).zip(runs)) {
        benchmarks[index].run = Some(run);
    }
}

/// What JMH asks of each of its profilers, unless it is told otherwise.
pub const SAMPLES_PER_SECOND: f64 = 1000.0;

/// The `# …` lines above a benchmark, as printed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Setup {
    pub jmh_version: Option<String>,
    pub vm_version: Option<String>,
    pub vm_invoker: Option<String>,
    pub vm_options: Option<String>,
    pub blackhole: Option<String>,
    pub warmup: Option<String>,
    pub measurement: Option<String>,
    pub threads: Option<String>,
}

impl Setup {
    pub fn thread_count(&self) -> Option<f64> {
        self.threads.as_ref()?.split(' ').next()?.parse::<u32>().ok().map(f64::from)
    }

    /// A `@Group` whose threads run different methods.
    pub fn is_group(&self) -> bool {
        self.threads.as_ref().is_some_and(|threads| threads.contains("group"))
    }

    pub fn options(&self) -> impl Iterator<Item = &str> {
        self.vm_options.iter().flat_map(|options| options.split_whitespace()).filter(|&option| option != "<none>")
    }

    pub fn has_option(&self, option: &str) -> bool {
        self.options().any(|own| own == option)
    }

    pub fn warmup(&self) -> Phase {
        Phase::read(self.warmup.as_deref().unwrap_or(""))
    }

    pub fn measurement(&self) -> Phase {
        Phase::read(self.measurement.as_deref().unwrap_or(""))
    }

    /// How many samples the measurement gives if its threads never stop.
    pub fn expected_samples(&self) -> Option<f64> {
        Some(self.measurement().total_seconds()? * self.thread_count()? * SAMPLES_PER_SECOND)
    }

    /// `JDK 21.0.10` out of the long version line.
    pub fn jdk(&self) -> Option<&str> {
        self.vm_version.as_ref()?.split([',', '-', '+']).next()
    }
}

/// What starts the text that stands in for a private value, as in `<masked2>`.
pub const MASK: &str = "<masked";

/// Whether a value, or the folders of a path in it, were taken out. Nothing is then known to equal it.
pub fn is_masked(value: &str) -> bool {
    value.contains(MASK) || value.contains('…')
}

/// The warm-up or the measurement.
#[derive(Default)]
pub struct Phase {
    pub iterations: Option<u32>,
    /// Per iteration. A single shot has none.
    pub seconds: Option<f64>,
    pub batch: Option<u32>,
}

impl Phase {
    /// `<none>`, `5 iterations, 200 ms each` or `5 iterations, single-shot each, 100 calls per op`.
    fn read(text: &str) -> Self {
        const UNITS: [(&str, f64); 6] =
            [("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3), ("s", 1.0), ("min", 60.0), ("hr", 3600.0)];
        let mut phase = Self::default();
        for part in text.split(", ") {
            match part.split(' ').collect::<Vec<_>>()[..] {
                ["<none>"] => phase.iterations = Some(0),
                [count, "iterations"] => phase.iterations = count.parse().ok(),
                [count, "calls", "per", "op"] => phase.batch = count.parse().ok(),
                [count, unit, "each"] => {
                    let time = count.parse::<u32>().ok().zip(UNITS.iter().find(|(name, _)| *name == unit));
                    phase.seconds = time.map(|(count, (_, seconds))| f64::from(count) * seconds);
                }
                _ => {}
            }
        }
        phase
    }

    /// The least that it lasts. An iteration ends only with its last operation.
    pub fn total_seconds(&self) -> Option<f64> {
        Some(f64::from(self.iterations?) * self.seconds?)
    }
}

/// JMH's profilers that print assembly. They share one format, and each works on one system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profiler {
    #[default]
    Perf,
    Xctrace,
    Dtrace,
    Xperf,
}

impl Profiler {
    /// From the names that JMH lists: classes, or in old JMH and on Zing labels such as `perfasm`.
    pub fn among(names: &str) -> Option<Self> {
        let names = names.to_ascii_lowercase();
        let known = [
            ("xctraceasm", Self::Xctrace),
            ("dtraceasm", Self::Dtrace),
            ("winperfasm", Self::Xperf),
            ("asm", Self::Perf),
        ];
        known.into_iter().find(|(name, _)| names.contains(name)).map(|(_, profiler)| profiler)
    }

    /// For `-prof`.
    pub fn name(self) -> &'static str {
        ["perfasm", "xctraceasm", "dtraceasm", "xperfasm"][self as usize]
    }

    /// The profiler that reads hardware counters with the same tool.
    pub fn counters(self) -> Option<&'static str> {
        [Some("perfnorm"), Some("xctracenorm"), None, None][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Throughput,
    AverageTime,
    Sample,
    SingleShot,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Throughput, Self::AverageTime, Self::Sample, Self::SingleShot];

    /// As in the names of JMH's side files.
    pub fn name(self) -> &'static str {
        ["Throughput", "AverageTime", "SampleTime", "SingleShotTime"][self as usize]
    }

    /// JMH's short name, as in `-bm` and the closing table.
    pub fn label(self) -> &'static str {
        ["thrpt", "avgt", "sample", "ss"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    pub value: f64,
    /// Half the width of JMH's 99.9% confidence interval.
    pub error: Option<f64>,
    pub unit: String,
    /// JMH printed only an order of magnitude, such as `≈ 10⁻⁵`.
    pub approximate: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Iteration {
    pub number: u32,
    pub value: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Fork {
    pub warmup: Vec<Iteration>,
    pub iterations: Vec<Iteration>,
}

impl Fork {
    pub fn mean(&self) -> Option<f64> {
        let sum = self.iterations.iter().map(|iteration| iteration.value).reduce(|a, b| a + b)?;
        Some(sum / self.iterations.len() as f64)
    }
}

/// The result of another profiler, a group member or an auxiliary counter.
#[derive(Clone, Debug)]
pub struct Secondary {
    pub label: String,
    /// `None` for a profiler that prints only text.
    pub score: Option<Score>,
    pub offset: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Benchmark {
    pub name: Option<String>,
    /// What the text before an excerpt calls it, such as `Before`, or its number as `#2`. Only in a text with several.
    pub caption: Option<String>,
    pub params: Vec<(String, String)>,
    pub mode: Option<Mode>,
    pub setup: Arc<Setup>,
    pub forks: Vec<Fork>,
    pub score: Option<Score>,
    pub secondary: Vec<Secondary>,
    /// The first line of the exception that ended it.
    pub failure: Option<String>,
    /// The one that JMH announced, whether or not its report follows.
    pub profiler: Option<Profiler>,
    pub reports: Vec<Report>,
    /// It is only a row of scores, in a text that has excerpts of code. Its run may well have had a profiler.
    pub is_beside_code: bool,
    /// It is such a row, and one of the excerpts has got its score.
    pub has_excerpt: bool,
    /// Which run of it this is, from 1, in a log that has several.
    pub run: Option<usize>,
    pub span: Span,
    /// The closing table's heading and this benchmark's row in it, when the score stands only there.
    pub closing: Option<[Span; 2]>,
}

impl Benchmark {
    /// A fork has run, but the log ends before any report.
    pub fn is_unfinished(&self) -> bool {
        self.reports.is_empty() && self.forks.iter().any(|fork| !fork.iterations.is_empty()) && self.profiler.is_some()
    }

    /// What tells one fork from any other, also in a masked copy: the benchmark's name and the fork's first scores.
    pub fn signature(&self, fork: usize) -> Option<String> {
        let fork = self.forks.get(fork)?;
        let scores =
            fork.iterations.iter().chain(&fork.warmup).take(10).map(|iteration| format!(" {}", iteration.value));
        Some(self.name.clone()? + &scores.collect::<String>())
    }

    /// Of its first fork.
    pub fn has_regions(&self) -> bool {
        self.reports.first().is_some_and(|report| !report.regions.is_empty())
    }

    /// The mean of one fork's measured iterations, when there are several forks and each has a report.
    pub fn fork_score(&self, report: usize) -> Option<Score> {
        if self.forks.len() < 2 || self.forks.len() != self.reports.len() {
            return None;
        }
        Some(Score { value: self.forks.get(report)?.mean()?, error: None, ..self.score.clone()? })
    }
}

/// `Class.method` out of a benchmark's full name.
pub fn class_and_method(name: &str) -> &str {
    name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..])
}

/// A benchmark that was run again with one thing changed.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub options: Vec<String>,
    /// The control and the changed run, in turns.
    pub runs: Vec<Benchmark>,
    /// Why it was given up.
    pub trouble: Option<String>,
}
