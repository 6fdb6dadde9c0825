//! What the findings say, and what they do not.

mod run;
#[cfg(feature = "cli")]
mod summaries;

use super::assembly::Assembly;
use super::{bytes, reading, text};
use crate::explain::{Analysis, Run};
use crate::model::{EventId, Log, Share};
use crate::words::findings::{self, Remark};

/// Of the first fork of the first benchmark whose title holds `title`.
pub fn analysis_of(log: &Log, title: &str) -> Analysis {
    let run = Run { benchmark: reading::benchmark(log, title).clone(), fork: 0 };
    Analysis::new(reading::profile_of(log, title), Some(run))
}

pub fn remarks(log: impl AsRef<[u8]>, title: &str) -> Vec<Remark> {
    let log = reading::log(log.as_ref());
    let benchmark = reading::benchmark(&log, title);
    if benchmark.reports.is_empty() {
        findings::of_run(benchmark)
    } else {
        findings::of_profile(&analysis_of(&log, title))
    }
}

fn message(log: impl AsRef<[u8]>, title: &str, kind: &str) -> Option<String> {
    remarks(log, title).iter().find(|remark| remark.kind == kind).map(Remark::message)
}

#[test]
fn findings_say_what_the_logs_show() {
    let cases = [
        ("demo", "Divide.byVariable", "hot_spot", "The 69.91% at …cb50 follows the idiv."),
        ("demo", "Escape.escaping", "hot_spot", "The 73.80% at …e6a3 follows the fence of G1's post-barrier."),
        ("demo", "Escape.escaping", "allocation", "allocates a 24-byte demo.Escape$Point"),
        ("demo", "Escape.escaping", "loop_starts_outside", "About 7.72 of 8.75 ns/op."),
        ("demo", "Escape.local", "no_allocation", "no allocation in the listed code"),
        ("demo", "types=3", "megamorphic_call", "43.57% is in an itable stub: a megamorphic interface call"),
        ("own/jmh-1.21-jdk8.log", "types=3", "megamorphic_call", "is in an itable stub"),
        ("own/jmh-1.33-jdk11.log", "types=3", "megamorphic_call", "is in an itable stub"),
        ("own/c1-only.log", "", "hot_method", "The listed code of HashMap::getNode takes 24.5%."),
        ("demo", "Max.branchy", "branches", "has 16 inner branches. The conditional code of 12 of them"),
        ("demo", "Sum.ints", "wide_error", "17.8%"),
        ("own/xint.log", "", "interpreter", "-Xint"),
        ("own/c1-only.log", "", "c1_code", "TieredStopAtLevel=1"),
        ("own/c1-only.log", "", "unlisted_heat", "saveLog=true"),
        ("own/jmh-1.21-jdk8.log", "types=3", "c1_code", "More warm-up does not change that."),
        ("own/head-native-stubs.log", "sleeping", "few_samples", "only 85 samples"),
        ("own/events-3col-blank.log", "", "kernel_share", "16.2%"),
        ("own/forks-2.log", "", "fork_variance", "from 224,102 to 260,194 ns/op"),
    ];
    for (log, title, kind, part) in cases {
        let said = message(bytes(log), title, kind).unwrap_or_default();
        assert!(said.contains(part), "{log} {title} {kind}: {said}");
    }
}

#[test]
fn findings_leave_out_what_the_logs_do_not_show() {
    let cases = [
        ("demo", "Escape.escaping", "no_allocation"),
        ("own/xint.log", "", "gc_barriers"),
        // Its heat is partial.
        ("own/nohsdis-jdk17.log", "", "hot_spot"),
        // Old JMH calls a stub the interpreter.
        ("own/jmh-1.33-jdk11.log", "types=3", "interpreter"),
    ];
    for (log, title, kind) in cases {
        assert_eq!(message(bytes(log), title, kind), None, "{log} {title}");
    }
}

#[test]
fn a_long_class_name_is_shortened() {
    let log = text("demo").replace("demo/Escape$Point", "org/example/shapes/Escape$$Lambda$69+0x0000000800c85c88");
    assert!(message(log, "Escape.escaping", "allocation").unwrap().contains("a 24-byte Escape$$Lambda. "));
}

#[test]
fn a_busy_collector_is_a_warning() {
    let log = text("own/single-default.log");
    let (head, rows) = log.split_once("(after inlining)]").unwrap();
    let rows = rows.replacen('\n', "\n  12.00%  libjvm.so  G1ParScanThreadState::trim_queue\n", 1);
    assert!(message(format!("{head}(after inlining)]{rows}"), "", "gc_share").unwrap().contains("12.0%"));
}

#[test]
fn scopes_that_do_not_fit_their_instructions_are_doubted() {
    let stores = |bytecode: &str| {
        let store = format!("mov %eax,0xc(%rsi) ;*{bytecode} ; - a.B::c@1 (line 2)\n");
        Assembly::new(&format!("top: {} jne @top", store.repeat(6))).log
    };
    assert!(message(stores("newarray"), "", "doubtful_debug_info").is_some());
    assert!(message(stores("putfield x"), "", "doubtful_debug_info").is_none());
}

#[test]
fn margin_lines_count_as_listed() {
    let analysis = analysis_of(&reading::log(&bytes("demo")), "Max.cmov");
    let in_loops: Share = analysis.ranked_loops().map(|explained| explained.own_share().unwrap()).sum();
    assert_eq!(format!("{:.2}", in_loops.0), "86.02");
    let listed = analysis.profile.listed_share(EventId::FIRST).unwrap();
    assert!((in_loops..in_loops + Share(0.5)).contains(&listed));
}
