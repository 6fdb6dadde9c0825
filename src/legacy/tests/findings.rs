//! What the findings say, and what they do not.

use super::*;
use crate::legacy::analysis::inlining;

fn message(workspace: &Workspace, name: &str, kind: &str) -> Option<String> {
    benchmark(workspace, name).findings().iter().find(|finding| finding.kind == kind).map(|finding| finding.message())
}

#[test]
fn the_demo_summary_reads_as_recorded() {
    insta::assert_snapshot!(crate::export::summary(&open(&["demo"]), &[], usize::MAX).markdown());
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
        ("own/jmh-1.21-jdk8.log", "types=3", "megamorphic_call", "under a wrong name, Field::getName."),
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
    for (log, name, kind, part) in cases {
        let found = message(&open(&[log]), name, kind).unwrap_or_default();
        assert!(found.contains(part), "{log} {name} {kind}: {found}");
    }
    assert_eq!(message(&open(&["demo"]), "Escape.escaping", "no_allocation"), None);
    assert_eq!(message(&open(&["own/xint.log"]), "", "gc_barriers"), None);
    assert_eq!(message(&open(&["own/nohsdis-jdk17.log"]), "", "hot_spot"), None);
}

fn commands(log: &str) -> Vec<String> {
    let opened = benchmark(&read(log), "");
    let advised = opened.advice.iter().map(|found| &found.command);
    advised.chain(opened.findings().iter().map(|finding| &finding.command)).flatten().cloned().collect()
}

#[test]
fn commands_use_the_profiler_of_the_log() {
    let log = text("own/nohsdis-jdk17.log");
    for (class, name) in [("XCTraceAsm", "xctraceasm"), ("DTraceAsm", "dtraceasm"), ("WinPerfAsm", "xperfasm")] {
        let commands = commands(&log.replace("LinuxPerfAsm", class));
        assert!(!commands.is_empty());
        assert!(commands.iter().all(|command| command.starts_with("java ") && command.contains(name)), "{commands:?}");
    }
    assert!(commands(&log)[0].starts_with("LD_LIBRARY_PATH="));
}

#[test]
fn a_run_that_names_its_profiler_in_any_way_is_not_said_to_lack_one() {
    let log = text("own/single-default.log");
    let before_report = &log[..log.find("Secondary result").unwrap()];
    for (name, kind) in [
        ("LinuxPerfAsmProfiler", "cut_off"),
        ("perfasm", "cut_off"),
        ("zingperfasm", "cut_off"),
        ("GCProfiler", "no_perfasm"),
    ] {
        let opened = benchmark(&read(before_report.replace("LinuxPerfAsmProfiler", name)), "");
        assert_eq!(opened.advice[0].kind, kind, "{name}");
    }
}

#[test]
fn one_command_lists_both_the_cool_and_the_too_big_regions() {
    let log = text("own/c1-only.log");
    let (start, end) = (log.find("....[Hottest Region 1]").unwrap(), log.find("<total for region 1>").unwrap());
    let lines: Vec<&str> = log[start..end].lines().collect();
    let emptied = [
        &lines[..2],
        &[" <region is too big to display, has 1500 lines, but threshold is 1000>"],
        &lines[lines.len() - 2..],
    ];
    let commands = commands(&[&log[..start], &emptied.concat().join("\n"), &log[end..]].concat());
    assert!(commands.iter().any(|command| command.contains("tooBigThreshold=3000;hotThreshold=")), "{commands:?}");
}

#[test]
fn a_long_class_name_is_shortened_in_a_finding() {
    let class = "org/example/shapes/Escape$$Lambda$69+0x0000000800c85c88";
    let found = message(&read(text("demo").replace("demo/Escape$Point", class)), "Escape.escaping", "allocation");
    assert!(found.unwrap().contains("a 24-byte Escape$$Lambda. "));
}

#[test]
fn a_debug_jvm_and_a_busy_collector_are_warnings() {
    let log = text("own/single-default.log");
    assert!(
        message(&read(log.replace("/opt/jdk-17", "/jdk/linux-x86_64-server-fastdebug")), "", "debug_jvm").is_some()
    );
    assert!(message(&read(log.replace("/opt/jdk-17", "/home/debug/jdk")), "", "debug_jvm").is_none());
    let (head, rows) = log.split_once("(after inlining)]").unwrap();
    let busy = format!(
        "{head}(after inlining)]{}",
        rows.replacen('\n', "\n  12.00%  libjvm.so  G1ParScanThreadState::trim_queue\n", 1)
    );
    assert!(message(&read(busy), "", "gc_share").unwrap().contains("12.0%"));
}

#[test]
fn a_shift_is_a_step_between_two_levels() {
    let shift = |scores: &[u32]| {
        let line = |(at, score): (usize, &u32)| {
            if at < 8 {
                format!("# Warmup Iteration {}: {score}.0 us/op\n", at + 1)
            } else {
                format!("Iteration {}: {score}.0 us/op\n", at - 7)
            }
        };
        let log = format!(
            "# Benchmark: a.B.c\n{}Result \"c\":\n 600.0 us/op\n",
            scores.iter().enumerate().map(line).collect::<String>()
        );
        message(&read(log), "", "score_shift").map(|text| text.split(". ").next().unwrap().to_owned())
    };
    assert_eq!(
        shift(&[700, 501, 499, 498, 500, 617, 618, 613, 616, 617, 619]).unwrap(),
        "The score shifted from about 500 to 617 us/op at warm-up iteration 6"
    );
    assert_eq!(
        shift(&[900, 620, 617, 618, 616, 615, 617, 618, 616, 500, 501, 499]).unwrap(),
        "The score shifted from about 617 to 500 us/op at iteration 2"
    );
    assert_eq!(
        shift(&[253, 258, 559, 553, 546, 546, 546, 548, 534, 557, 563]).unwrap(),
        "The score shifted from about 258 to 548 us/op at warm-up iteration 3"
    );
    assert_eq!(shift(&[450, 455, 559, 553, 546, 546, 546, 548, 534, 557, 563]), None);
    assert_eq!(shift(&[900, 620, 617, 618, 616, 500, 501, 499, 500, 502, 498]), None);
    assert_eq!(shift(&[500, 620, 480, 610, 505, 640, 490, 600, 510, 630, 495]), None);
}

#[test]
fn scopes_that_do_not_fit_their_instructions_are_doubted() {
    let code = |bytecode: &str| {
        format!("{} jne @0", format!("mov %eax,0xc(%rsi) ;*{bytecode} ; - a.B::c@1 (line 2)\n").repeat(6))
    };
    assert!(message(&read(fragment(&code("newarray"))), "", "doubtful_debug_info").is_some());
    assert!(message(&read(fragment(&code("putfield x"))), "", "doubtful_debug_info").is_none());
}

#[test]
fn inlining_gives_each_instruction_to_the_next_scope() {
    let code = "inc %eax\n inc %ebx ;*iadd ; - a.B::inner@1 (line 7) ; - a.B::outer@2 (line 3)\n inc %ecx ;*iinc ; - a.B::outer@5 (line 4)";
    let opened = benchmark(&read(fragment(code)), "");
    let profile = &study(&opened).profile;
    let tree: Vec<_> =
        inlining::tree(profile, &[0, 1, 2], 0).iter().map(|node| (node.method, node.total, node.own)).collect();
    assert_eq!(tree, [("a.B::outer", 3.0, 1.0), ("a.B::inner", 2.0, 2.0)]);
    let lines: Vec<_> =
        inlining::lines(profile, &[0, 1, 2], 0).iter().map(|line| (line.line, line.own, line.total)).collect();
    assert_eq!(lines, [(Some(7), 2.0, 2.0), (Some(4), 1.0, 1.0), (Some(3), 0.0, 2.0)]);
    assert!(inlining::is_in_source("a.b.UtilKt::f", "Util.kt", "package a.b\nfun f() = 1"));
    assert!(inlining::is_in_source("a.b.Other$::f", "Util.scala", "package a\npackage b\nobject Other {}"));
    assert!(!inlining::is_in_source("c.Util::f", "Util.java", "package a.b;\nclass Util {}"));
}

#[test]
fn margin_lines_count_as_listed() {
    let opened = benchmark(&open(&["demo"]), "Max.cmov");
    let study = study(&opened);
    let in_loops: f64 = study.loops.iter().map(|found| study.profile.percent(found.own_heat, 0)).sum();
    assert_eq!(format!("{in_loops:.2}"), "86.02");
    assert!((in_loops..in_loops + 0.5).contains(&study.profile.listed_percent(0)));
}

#[test]
fn a_stub_that_old_jmh_calls_the_interpreter_is_no_reason_to_warm_up() {
    assert_eq!(message(&open(&["own/jmh-1.33-jdk11.log"]), "types=3", "interpreter"), None);
}
