//! What is wrong with an input. `words::reading` says it, and docs/formats.md lists the kinds.

use super::{Owner, Profiler, Share};

/// A `line` is one-based, in the cleaned text.
#[derive(Clone, Debug, PartialEq)]
pub enum Diagnostic {
    // These refuse the input.
    Empty,
    Binary(BinaryKind),
    NoJmhOutput,
    /// What is wrong with the JSON or CSV of `-rf`.
    BadResults(String),
    /// The `hs_err_pid` file of a JVM that crashed.
    CrashLog,
    /// HotSpot's compilation log, from a JVM that printed no assembly.
    LogWithoutCode,
    /// Gradle found the benchmark's task up to date.
    TaskSkipped {
        task: String,
    },
    /// JMH would not start beside another run.
    Locked {
        reason: String,
    },
    UnsupportedEvent {
        event: String,
    },
    /// `reason` is JMH's own.
    ProfilerFailed {
        reason: String,
        cause: ProfilerFailure,
    },
    TooLarge {
        limit: usize,
    },
    OutOfMemory,
    /// What is wrong with a JFR file or with collapsed stacks.
    BadStacks(String),
    /// With the system's reason.
    Unreadable(String),
    CutGzipWithoutOutput,
    DamagedShare {
        is_link: bool,
    },
    /// One of hotloop's pages, without logs.
    EmptyViewer,
    NewerFormat {
        is_link: bool,
        format: u32,
        known: u32,
    },

    // These accompany what could be read.
    CutGzip,
    UndecodableName {
        name: String,
        line: usize,
    },
    UncertainColumns {
        lines: usize,
        line: usize,
    },
    StrayCounts {
        lines: usize,
        line: usize,
    },
    RegionCutOff {
        rank: u32,
        line: usize,
    },
    MissingLines {
        rank: u32,
        listed: Share,
        total: Share,
        line: usize,
    },
    /// The lines end at a column, and with them the operands of so many instructions.
    TruncatedLines {
        instructions: usize,
        width: usize,
        line: usize,
    },
    /// Instructions in a hex dump that the decoder does not know.
    UndecodedWords {
        words: usize,
        line: usize,
    },
    /// A warning that an excerpt brought along from its log.
    Quoted(String),
    /// An open side file claims to be this benchmark's, but is not of this fork.
    Mismatch {
        file: String,
        kind: SideFileKind,
        why: Mismatch,
    },
}

impl Diagnostic {
    /// Whether it says that a file is none of hotloop's business. A folder has such files too.
    pub fn is_foreign_file(&self) -> bool {
        matches!(self, Self::Empty | Self::Binary(..) | Self::NoJmhOutput)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryKind {
    PerfData,
    Zstd,
    Xz,
    Bzip2,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProfilerFailure {
    /// This JMH has no profiler of the name that was asked for. The name may be that of a later release's.
    NoSuchProfiler(Option<Profiler>),
    /// The profiler did not take its options.
    BadOption,
    /// The system's tool is missing or not allowed.
    Tool(Profiler),
    /// perfnorm found no hardware counter to read.
    NoCounters,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideFileKind {
    SavedLog,
    Samples,
}

/// How a side file ("there") differs from a report ("here").
#[derive(Clone, Debug, PartialEq)]
pub enum Mismatch {
    NoInstruction {
        address: u64,
    },
    Count {
        address: u64,
        here: PrintedCount,
        there: PrintedCount,
    },
    /// The report has neither code nor a table that names a compilation.
    NothingToMatch,
    NoCompilation {
        owner: Owner,
    },
    MethodShare {
        owner: Owner,
        here: Share,
        there: Share,
    },
    /// After the warm-up, the file has fewer samples of the event than the report counted.
    TooFewSamples {
        event: String,
        here: u64,
        there: u64,
    },
    /// The lines that say which samples JMH counted are missing.
    NoSampleWindow,
}

/// A count with what it takes to print it as JMH does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrintedCount {
    pub value: f64,
    pub decimals: usize,
    pub is_percent: bool,
}
