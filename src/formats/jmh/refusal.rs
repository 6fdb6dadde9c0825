//! Why a text holds no benchmark.

use crate::formats::{Parsed, parse};
use crate::model::{Benchmark, Diagnostic, Profiler, ProfilerFailure, Repair, Text};
use nom::Parser;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::space1;
use nom::combinator::verify;
use nom::sequence::delimited;

/// JMH gives up before it prints much, and a build tool prints less than this before it.
const HEAD: usize = 1 << 20;
/// Of JMH's reason, this many lines and bytes are quoted.
const REASON_LINES: usize = 6;
const LONGEST_REASON: usize = 600;
const LONGEST_EVENT: usize = 80;
const CRASH: &str = "A fatal error has been detected by the Java Runtime Environment";

fn head(text: &Text) -> &str {
    cut(text.as_str(), HEAD)
}

fn cut(text: &str, length: usize) -> &str {
    &text[..text.floor_char_boundary(length)]
}

/// The dumps of memory in `hs_err_pid` files look like assembly. A run whose fork crashed has named benchmarks.
pub fn is_crash_log(text: &Text, benchmarks: &[Benchmark]) -> bool {
    benchmarks.iter().all(|benchmark| benchmark.name.is_none()) && head(text).contains(CRASH)
}

pub fn explain(text: &Text) -> Diagnostic {
    let head = head(text);
    if head.contains(CRASH) {
        Diagnostic::CrashLog
    } else if let Some((_, rest)) = head.split_once("Unsupported event") {
        let event = rest.lines().next().unwrap_or("").trim_start_matches([':', 's']).trim();
        Diagnostic::UnsupportedEvent { event: cut(event, LONGEST_EVENT).to_owned() }
    } else if let Some((_, rest)) = head.split_once("Profilers failed to initialize") {
        let reason = reason(rest.lines().skip(1));
        Diagnostic::ProfilerFailed { cause: profiler_failure(&reason), reason }
    } else if let Some(line) = head.lines().find(|line| line.contains("JMH lock") || line.contains("jmh.lock")) {
        let reason = line.rsplit("ERROR: ").next().unwrap_or(line).trim();
        Diagnostic::Locked { reason: cut(reason, LONGEST_REASON).to_owned() }
    } else if let Some(task) = head.lines().find_map(|line| parse(skipped_task, line.trim())) {
        Diagnostic::TaskSkipped { task: task.to_owned() }
    } else if text.repairs.contains(&Repair::CutGzip) {
        Diagnostic::CutGzipWithoutOutput
    } else if text.as_str().trim_start().is_empty() {
        Diagnostic::Empty
    } else {
        Diagnostic::NoJmhOutput
    }
}

/// Gradle's `> Task :lib:jmh UP-TO-DATE`.
fn skipped_task(input: &str) -> Parsed<'_, &str> {
    let task = verify(take_till1(|next| next == ' '), |task: &str| task.ends_with(":jmh"));
    delimited(tag("> Task "), task, (space1, tag("UP-TO-DATE"))).parse(input)
}

/// JMH prints the message of each cause in turn, and they often repeat one another. Stack traces are left out.
fn reason<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut reason = String::new();
    for line in lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("at ")).take(REASON_LINES) {
        if !reason.contains(line) {
            reason = format!("{reason} {line}");
        }
    }
    cut(reason.trim(), LONGEST_REASON).to_owned()
}

fn profiler_failure(reason: &str) -> ProfilerFailure {
    let reason = reason.to_ascii_lowercase();
    let mentions = |words: &[&str]| words.iter().any(|word| reason.contains(word));
    if mentions(&["classnotfoundexception"]) {
        ProfilerFailure::NoSuchProfiler(if mentions(&["xctrace"]) { Some(Profiler::Xctrace) } else { None })
    } else if mentions(&["recognized option", "unhandled options", "cannot parse argument", "requires an argument"]) {
        ProfilerFailure::BadOption
    } else if mentions(&["no supported events"]) {
        ProfilerFailure::NoCounters
    } else if mentions(&["xperf"]) {
        ProfilerFailure::Tool(Profiler::Xperf)
    } else if mentions(&["xctrace", "xcode"]) {
        ProfilerFailure::Tool(Profiler::Xctrace)
    } else if mentions(&["dtrace", "sudo"]) {
        ProfilerFailure::Tool(Profiler::Dtrace)
    } else if reason.split(|next: char| !next.is_ascii_alphabetic()).any(|word| word == "perf") {
        ProfilerFailure::Tool(Profiler::Perf)
    } else {
        ProfilerFailure::Unknown
    }
}
