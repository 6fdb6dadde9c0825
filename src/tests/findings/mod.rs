//! What the findings say, and what they do not.

mod run;
#[cfg(feature = "cli")]
mod summaries;

use super::assembly::Assembly;
use super::{analyse_benchmark, analyse_in, bytes, reading, text};

use crate::model::{EventId, Share};
use crate::words::findings::{self, Remark};

pub fn remarks(log: impl AsRef<[u8]>, title: &str) -> Vec<Remark> {
    let log = reading::log(log.as_ref());
    let benchmark = reading::benchmark(&log, title);
    if benchmark.reports.is_empty() {
        findings::of_run(benchmark)
    } else {
        findings::of_profile(&analyse_in(&log, title))
    }
}

fn message(log: impl AsRef<[u8]>, title: &str, kind: &str) -> Option<String> {
    remarks(log, title).iter().find(|remark| remark.kind == kind).map(Remark::message)
}

#[test]
fn findings_say_what_the_logs_show() {
    let cases = [
        ("demo", "Sum.ints", "wide_error", "17.8%"),
        ("own/c1-only.log", "", "unlisted_heat", "saveLog=true"),
        ("own/events-3col-blank.log", "", "kernel_share", "16.2%"),
        ("own/forks-2.log", "", "fork_variance", "from 224,102 to 260,194 ns/op"),
    ];
    for (log, title, kind, part) in cases {
        let said = message(bytes(log), title, kind).unwrap_or_default();
        assert!(said.contains(part), "{log} {title} {kind}: {said}");
    }
}

#[test]
fn a_warning_does_not_repeat_the_verdict() {
    assert_eq!(message(bytes("own/xint.log"), "", "interpreter"), None);
    assert_eq!(message(bytes("own/head-native-stubs.log"), "sleeping", "few_samples"), None);
}

#[test]
fn a_stub_that_old_jmh_calls_the_interpreter_is_no_warning() {
    assert_eq!(message(bytes("own/jmh-1.33-jdk11.log"), "types=3", "interpreter"), None);
}

#[test]
fn a_busy_collector_is_a_warning() {
    let log = text("own/single-default.log");
    let (head, rows) = log.split_once("(after inlining)]").unwrap();
    let rows = rows.replacen('\n', "\n  12.00%  libjvm.so  G1ParScanThreadState::trim_queue\n", 1);
    assert!(message(format!("{head}(after inlining)]{rows}"), "", "gc_share").unwrap().starts_with("At least 1"));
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
    let analysis = analyse_benchmark("demo", "Max.cmov");
    let in_loops: Share = analysis.ranked_loops().map(|explained| explained.own_share().unwrap()).sum();
    assert_eq!(format!("{:.2}", in_loops.0), "86.02");
    let listed = analysis.profile.listed_share(EventId::FIRST).unwrap();
    assert!((in_loops..in_loops + Share(0.5)).contains(&listed));
}

#[test]
fn compiler_threads_beside_a_steady_score_are_no_warning() {
    assert!(remarks(bytes("cases/causes/11-compiler-threads.log"), "").is_empty());
}

#[test]
fn one_loop_in_two_compilations_of_a_method_is_a_warning() {
    let region = |rank: u32, method: &str| {
        let start = 0x7f00_0000_0000_u64 + 0x1000 * u64::from(rank);
        format!(
            "....[Hottest Region {rank}]....\nc2, level 4, a.B::{method}, version {rank}, compile id {rank}\n\n\
             \x2040.00%  {start:#018x}: dec %ecx ;*iinc\n    ; - a.B::sum@1 (line 7)\n\
             \x20        {:#018x}: jne {start:#018x}\n{}\n 40.00%  <total for region {rank}>\n\n",
            start + 2,
            ".".repeat(100)
        )
    };
    let warning = |methods: [&str; 2]| message(region(1, methods[0]) + &region(2, methods[1]), "", "still_compiling");
    assert!(
        warning(["sum", "sum"]).unwrap().contains("B::sum near line 7 has samples in 2 compilations, 80.0% in all")
    );
    assert_eq!(warning(["one_caller", "another"]), None);
}
