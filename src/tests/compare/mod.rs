//! Comparisons.

mod causes;
mod code;
mod pairing;

use super::{bytes, reading};
use crate::explain::Analysis;
use crate::explain::compare::Side;
use crate::link;
use crate::model::Log;
use crate::words::compare::ComparisonText;

/// One benchmark of a log, with the analysis of its first fork.
struct Contender<'a> {
    log: &'a Log,
    index: usize,
    analysis: Option<Analysis>,
}

impl<'a> Contender<'a> {
    fn new(log: &'a Log, index: usize) -> Self {
        let benchmark = &log.benchmarks[index];
        let analyse = |report| super::analyse_fork(link::join(log, report, &[]), benchmark);
        Self { log, index, analysis: benchmark.reports.first().map(analyse) }
    }

    /// The first whose title holds `title`.
    fn titled(log: &'a Log, title: &str) -> Self {
        Self::new(log, log.benchmarks.iter().position(|benchmark| benchmark.title().contains(title)).unwrap())
    }

    fn side(&self) -> Side<'_> {
        let benchmark = &self.log.benchmarks[self.index];
        Side { log_name: "", benchmark, fork: 0, analysis: self.analysis.as_ref(), compilation: None, suite: 1 }
    }
}

fn compare(contenders: [Contender; 2]) -> ComparisonText {
    ComparisonText::new(contenders.each_ref().map(Contender::side))
}

/// The first benchmark of each text.
fn compare_texts(texts: [impl AsRef<[u8]>; 2]) -> ComparisonText {
    let logs = texts.map(|text| reading::log(text.as_ref()));
    compare(logs.each_ref().map(|log| Contender::new(log, 0)))
}

#[test]
fn a_log_does_not_differ_from_itself() {
    for name in ["demo", "own/modes-all.log", "own/printassembly-jdk25-binutils.log"] {
        let log = reading::log(bytes(name));
        for index in (0..log.benchmarks.len()).filter(|&index| log.benchmarks[index].has_regions()) {
            let text = compare([Contender::new(&log, index), Contender::new(&log, index)]);
            assert_eq!((text.facts.ratio.slower(), text.settings.len()), (None, 0));
            assert_eq!(text.summary.last().unwrap(), "The listed code shows no difference.", "{name} {index}");
        }
    }
}

#[test]
fn ratios_hold_across_units_and_modes() {
    let headline = |threads: u32, scores: [&str; 2]| {
        let run = |(name, score)| {
            format!("# Threads: {threads} threads\n# Benchmark: a.B.{name}\nResult \"a.B.{name}\":\n {score}\n")
        };
        compare_texts([("x", scores[0]), ("y", scores[1])].map(run)).headline
    };
    assert_eq!(headline(1, ["2.000 ±(99.9%) 0.1 us/op", "500.0 ±(99.9%) 9.0 ns/op"]), "y is 4.00× faster than x.");
    assert_eq!(headline(4, ["2.000 ±(99.9%) 0.1 ops/us", "1.000 ±(99.9%) 0.1 us/op"]), "y is 2.00× faster than x.");
    assert_eq!(headline(1, ["30.0 ±(99.9%) 1.0 ops/ms", "10000.0 ±(99.9%) 9.0 ops/s"]), "x is 3.00× faster than y.");
    assert_eq!(
        headline(1, ["10.0 ±(99.9%) 3.0 ns/op", "9.0 ±(99.9%) 0.1 ns/op"]),
        "y measured 1.11× faster than x, but runs this short can differ as much by chance: the difference is not established."
    );
    assert_eq!(
        headline(1, ["1.200 ±(99.9%) 0.010 s/op", "0.004 ±(99.9%) 0.001 s/op"]),
        "y is between 267× and 343× faster than x."
    );
}

#[test]
fn rounded_scores_give_no_ratio() {
    let text = compare_texts(["cases/jmh/rounded-a.log", "cases/jmh/rounded-b.log"].map(bytes));
    assert_eq!(text.headline, "The unit is too coarse to tell which side is faster.");
    assert!(text.summary[0].contains("-tu"));
    assert_eq!((text.facts.ratio.factor(), text.facts.ratio.slower()), (None, None));
}

#[test]
fn a_share_can_rise_while_its_time_falls() {
    let run = |(name, score, stub, share): (&str, f64, &str, f64)| {
        let rule = ".".repeat(100);
        format!(
            "# Benchmark: a.B.{name}\nResult \"a.B.{name}\":\n {score:.3} ns/op\n Column 1: cycles (9000 events)\n\
             ....[Hottest Region 1]\nruntime stub, {stub}\n  1.00%  0x00007f0000001000: inc %eax\n{rule}\n  {share:.2}%  <total>\n\
             ....[Hottest Methods]\n  {share:.2}%  runtime stub  {stub}\n\
             \x20 40.00%  c2  a.B_{name}_jmhTest::{name}_avgt_jmhStub, version 1\n{rule}\n"
        )
    };
    let runs = [
        ("x", 24.0, "StubRoutines::checkcast_arraycopy", 38.0),
        ("y", 14.5, "StubRoutines::checkcast_arraycopy_uninit", 44.0),
    ];
    let summary = compare_texts(runs.map(run)).summary.join(" ");
    let expected = "checkcast_arraycopy falls from about 9.1 to 6.4 ns/op, although its share rises from 38% to 44%.";
    assert!(summary.contains(expected), "{summary}");
}
