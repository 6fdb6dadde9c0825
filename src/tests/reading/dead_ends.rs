//! Files that are refused, and files that are no logs.

use super::{log, source};
use crate::formats::{self, Source};
use crate::input::{CLI_LIMIT, compress};
use crate::model::Diagnostic;
use crate::tests::{bytes, text};
use crate::words::advice;
use crate::words::reading::{Message, message};
use std::io::Write;

fn refusal(bytes: impl AsRef<[u8]>, limit: usize) -> Message {
    message(&formats::read_bytes("log", bytes.as_ref(), limit).err().expect("it was read"))
}

#[test]
fn refuses_what_is_no_log() {
    let unmarked_utf16: Vec<u8> = text("own/single-default.log").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let crash = "#\n# A fatal error has been detected by the Java Runtime Environment:\n#\nInstructions: (pc=0x00007f0000001010)\n\
                 0x00007f0000001000:   48 89 e5 41 57 41 56 41 55 41 54 53 48 83 ec 28\n";
    let cases = [
        (b" \n".to_vec(), "empty"),
        (Vec::new(), "empty"),
        (b"It is 12.5% slower.\n".to_vec(), "no_jmh_output"),
        (b"<hotspot_log version='160 1'>\n<tty>\n</tty>\n".to_vec(), "no_jmh_output"),
        ([1, 2, 3, 0, 0, 0, 7, 200].repeat(99), "binary"),
        (unmarked_utf16, "binary"),
        (crash.into(), "crash_log"),
        (bytes("own/with-gc.json")[..900].to_vec(), "result_file"),
        (bytes("own/no-perf-cycles.stderr.txt"), "unsupported_event"),
        (compress(&bytes("demo"))[..40].to_vec(), "cut_off"),
    ];
    for (input, kind) in cases {
        assert_eq!(refusal(input, CLI_LIMIT).kind, kind);
    }
    assert_eq!(refusal(bytes("demo"), 100_000).kind, "too_large");
    assert!(refusal(compress(&b"a\n".repeat(1 << 20)), 1 << 20).message.contains("too large"));
}

#[test]
fn a_run_that_did_not_start_gets_jmhs_reason_and_advice_for_its_system() {
    let failed = |reason: &str| format!("Profilers failed to initialize, exiting.\n{reason}\n");
    let lock = "ERROR: org.openjdk.jmh.runner.RunnerException: ERROR: Another JMH instance might be running. Unable to acquire the JMH \
                lock (/tmp/jmh.lock), exiting. Use -Djmh.ignoreLock=true to forcefully continue.\n\tat org.openjdk.jmh.runner.Runner.run";
    let cases = [
        (text("cases/jmh/xperf-failed.txt"), "Try running JMH as Administrator", Some("xperf -stop")),
        (
            text("cases/jmh/xctrace-on-1.37.txt"),
            "ClassNotFoundException: xctraceasm” No JMH up to 1.37",
            Some("dtraceasm"),
        ),
        (text("cases/jmh/gradle-second-run.txt"), "Gradle skipped", Some("./gradlew :jmh --rerun")),
        (
            failed("[Cannot run program \"perf\": error=2, No such file or directory]"),
            "error=2",
            Some("perf_event_paranoid"),
        ),
        (failed("[sudo: a password is required]"), "a password is required", Some("dtraceasm")),
        (failed("hotTreshold is not a recognized option"), "hotTreshold", Some("perfasm:help")),
        (failed("No supported events."), "needs hardware counters", Some("perf stat -e cycles")),
        (failed("Something else."), "Something else.", Some("-lprof")),
        (lock.to_owned(), "“Another JMH instance might be running.", None),
    ];
    for (input, reason, command) in cases {
        let refusal = refusal(&input, CLI_LIMIT);
        assert!(refusal.message.contains(reason), "{refusal:?}");
        assert!(command.is_none_or(|part| refusal.command.as_ref().unwrap().contains(part)), "{refusal:?}");
        assert_eq!(refusal.message.contains("Linux"), command == Some("perf_event_paranoid"), "{refusal:?}");
    }
}

#[test]
fn a_name_from_the_log_never_reaches_a_shell_command() {
    assert_eq!(refusal("> Task :a;rm$(x):jmh UP-TO-DATE\n", CLI_LIMIT).command.unwrap(), "./gradlew jmh --rerun");
    let log = log("# Benchmark: a.B.c;rm$(x)\nResult \"c\":\n 1.0 ns/op\n");
    let command = advice::messages(&log.benchmarks[0], 0, None)[0].command.clone().unwrap();
    assert!(!command.contains([';', '(']), "{command}");
}

#[test]
fn every_dead_end_names_its_cause_and_a_command() {
    let single = text("own/single-default.log");
    let head = single.split("PrintAssembly").next().unwrap();
    let cases = [
        (text("own/nohsdis-jdk8.log"), "no_hsdis", "-jvm"),
        (text("own/nohsdis-jdk11.log"), "no_hsdis", "-jvm"),
        (text("own/nohsdis-jdk17.log"), "hex_dump", "perfasm"),
        (text("own/hotthreshold-099.log"), "below_threshold", "hotThreshold=0.05"),
        (text("own/toobig-20.log"), "too_big", "tooBigThreshold=2000"),
        (text("own/skipasm.log"), "skip_asm", "perfasm"),
        (text("own/throws.log"), "failed", "-foe true"),
        (text("own/killed.log"), "cut_off", "perfasm"),
        (
            format!("{head}PrintAssembly processed: 9 total address lines.\nERROR: No perf data, make sure\n"),
            "no_perf_data",
            "events=cpu-clock",
        ),
        (format!("{head}ERROR: No address lines detected in assembly capture.\n"), "no_hsdis", "-jvm"),
        (single.split("Secondary").next().unwrap().replace("LinuxPerfAsm", "GC"), "no_perfasm", "perfasm"),
    ];
    for (text, kind, command) in cases {
        let log = log(text);
        let mut messages = log.benchmarks.iter().flat_map(|benchmark| {
            let profile = benchmark.reports.first().map(|report| crate::link::join(&log, report, &[]));
            advice::messages(benchmark, 0, profile.as_ref())
        });
        let first = messages.next().unwrap();
        assert!(first.kind == kind && first.command.as_ref().unwrap().contains(command), "{kind}: {first:?}");
    }
}

#[test]
fn a_cut_gzip_file_gives_what_it_has() {
    let packed = compress(&bytes("demo"));
    let log = log(&packed[..packed.len() / 2]);
    assert_eq!(log.diagnostics, [Diagnostic::CutGzip]);
    assert_eq!(log.benchmarks[0].score.as_ref().unwrap().value, 180.69);
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn one_step_tells_every_kind_of_file() {
    assert!(matches!(source(bytes("own/printassembly-jdk8-binutils.log")), Source::Log(_)));
    assert!(matches!(source(bytes("library/side/s25/lib.Frames.slow-AverageTime.log.gz")), Source::SavedLog(_)));
    assert!(matches!(source(bytes("library/side/s25/lib.Frames.slow-AverageTime.perf.gz")), Source::Samples(_)));
    assert!(matches!(source(compress(&bytes("cases/reading/no-logs.html"))), Source::Page(_)));
    assert!(matches!(source(zip(&[("a.log", b"a")])), Source::Archive(_)));
    let java = formats::read_bytes("A.java", "\u{feff}class A {}".as_bytes(), CLI_LIMIT);
    assert!(matches!(java, Ok(Source::Java(text)) if text == "class A {}"));
}

#[test]
fn the_limit_is_for_a_whole_zip() {
    let archive = zip(&[("run/a.log", &[b'a'; 600]), ("__MACOSX/._a.log", b""), ("b.log", &[b'b'; 600])]);
    let names: Vec<String> = formats::archive::unpack(&archive, 1200, |content| content)
        .unwrap()
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    assert_eq!(names, ["b.log", "run/a.log"]);
    assert_eq!(formats::archive::unpack(&archive, 1199, |content| content), Err(Diagnostic::TooLarge { limit: 1199 }));
    assert!(matches!(
        formats::archive::unpack(&archive[..archive.len() / 2], 1200, |content| content),
        Err(Diagnostic::Unreadable(_))
    ));
}
