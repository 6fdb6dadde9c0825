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
        findings::all_of_profile(&analyse_in(&log, title))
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
fn the_small_cases_have_their_findings() {
    let case = |name: &str| bytes(&format!("cases/causes/{name}.log"));
    let cases = [
        ("11-compiler-threads", "hot_loop", "With other threads set aside, about 3."),
        ("16-field-load", "hot_spot", "follows the load at …1106."),
        ("18-class-list-cut", "type_checks", "demo.Ant, demo.Bee, demo.Cat and demo.Dog."),
        ("21-hot-spot-after-load-op", "hot_spot", "The 77.00% at …110c follows the load at …1106."),
        ("32-nameless-stub", "hot_method", "A nameless stub takes 89.0%."),
    ];
    for (name, kind, part) in cases {
        let said = message(case(name), "", kind).unwrap_or_default();
        assert!(said.contains(part), "{name}: {said}");
    }
    assert_eq!(message(case("10-jmh-loop-spills"), "", "spills"), None);
    assert!(!remarks(case("11-compiler-threads"), "").iter().any(|remark| remark.is_warning));
}

#[test]
fn a_list_of_classes_that_is_cut_says_so() {
    let check =
        |class: &str| format!("mov 0x8(%rbx),%edi\n cmp $0xa1b40,%edi ; {{metadata('a/{class}')}}\n jne @fail\n");
    let checks: String = ["A", "B", "C", "D", "E"].map(check).concat();
    let said = message(Assembly::new(&format!("top: {checks} dec %ecx\n jne @top")).log, "", "type_checks").unwrap();
    assert!(said.ends_with("against a.A, a.B, a.C and 2 other classes."), "{said}");
}

#[test]
fn a_reader_is_spared_what_repeats_a_cause() {
    let analysis = analyse_benchmark("demo", "types=3");
    let has_it = |remarks: Vec<Remark>| remarks.iter().any(|remark| remark.kind == "megamorphic_call");
    assert!(has_it(findings::all_of_profile(&analysis)) && !has_it(findings::of_profile(&analysis)));
}

#[test]
fn no_allocation_is_not_said_beside_measured_bytes() {
    let log = text("cases/causes/05a-chain-unrolled.log");
    assert!(message(&log, "", "no_allocation").is_some());
    let bytes = "Secondary result \"demo.Purse.sum:gc.alloc.rate.norm\":\n  7408.000 ±(99.9%) 0.001 B/op [Average]\n\n";
    assert_eq!(
        message(log.replacen("Secondary result", &format!("{bytes}Secondary result"), 1), "", "no_allocation"),
        None
    );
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
