//! Folders, zips, side files and the size limits.

use super::*;
use base64::{Engine, engine::general_purpose::STANDARD};

const SAVED_LOG: &str = "lib.Frames.slow-AverageTime.log";
const SAMPLES: &str = "lib.Frames.slow-AverageTime.perf";
/// `Frames.slow` is the second benchmark, and these are its forks.
const SLOW_FORKS: [&str; 2] = ["fork-3", "fork-4"];

fn replayed(name: &str) -> Vec<u8> {
    std::fs::read(format!("{REPLAY}/{name}")).unwrap()
}

/// The replayed log, naming its side files in `folder`.
fn log_naming(folder: &str) -> String {
    let log = String::from_utf8(replayed("run.log")).unwrap();
    assert!(log.contains("saved to ./"));
    log.replace("saved to ./", &format!("saved to {folder}/"))
}

fn copy_side_files(folder: &Folder, to: &str, fork: &str) {
    for name in [SAVED_LOG, SAMPLES] {
        folder.write(&format!("{to}/{name}.gz"), replayed(&format!("{fork}/{name}.gz")));
    }
}

/// Writes the page of some inputs, and returns its path.
fn page_of(folder: &Folder, inputs: &[&str]) -> String {
    let page = folder.path("page.html");
    succeeds(&[&["html", "-o", &page], inputs].concat());
    page
}

fn zipped(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_folder_joins_what_belongs_together() {
    assert_eq!(exactness(&json(&["json", REPLAY])), [[true, true], [true, true]]);
    let folder = Folder::new();
    assert_eq!(names(&payload(&page_of(&folder, &[REPLAY]))["sources"]), ["src/lib/Frames.java"]);
    assert!(fails(&["summary", "scripts"]).contains("scripts: No JMH output"));
}

#[test]
fn a_zip_is_read_like_a_folder() {
    let samples = replayed(&format!("{}/{SAMPLES}.gz", SLOW_FORKS[0]));
    let files =
        [("out/run.log", replayed("run.log")), ("out/x.perf.gz", samples), ("out/notes.txt", b"No log.".to_vec())];
    let folder = Folder::new();
    let output = hotloop(&["json", &folder.write("run.zip", zipped(&files))]);
    assert_eq!(text(&output.stderr), "");
    assert_eq!(exactness(&serde_json::from_slice(&output.stdout).unwrap()), [[false, false], [true, false]]);
}

#[test]
fn named_side_files_are_picked_up_by_all_but_json() {
    for (named, lies_in) in [("out", "logs/out"), (r"C:\gone", "logs"), ("../other", "other")] {
        let folder = Folder::new();
        let log = folder.write("logs/run.log", log_naming(named));
        copy_side_files(&folder, lies_in, SLOW_FORKS[1]);
        let page = page_of(&folder, &[&log]);
        assert_eq!(names(&payload(&page)["logs"]), ["run.log", SAVED_LOG, SAMPLES], "{named}");
        assert_eq!(exactness(&json(&["json", &page])), [[false, false], [false, true]]);
        assert_eq!(exactness(&json(&["json", &log])), [[false, false], [false, false]]);
        assert_eq!(succeeds(&["summary", &log]), succeeds(&["summary", &page]));
    }
}

#[test]
fn a_log_cannot_pull_an_unrelated_file_into_a_page() {
    let folder = Folder::new();
    let log = folder.write("run.log", log_naming(&folder.path("private")));
    folder.write(&format!("private/{SAMPLES}"), "A private file.");
    folder.copy(&format!("private/{SAVED_LOG}"), SINGLE);
    folder.copy(&format!("private/{SAVED_LOG}.gz"), "tests/logs/own/savelog.hotspot-annotated.txt.gz");
    folder.write(
        &format!("private/{SAMPLES}.gz"),
        "  990.380899: cpu-clock:      7f73540e249c secret (/tmp/perf-1.map)\n".repeat(5000),
    );
    assert_eq!(names(&payload(&page_of(&folder, &[&log]))["logs"]), ["run.log"]);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_not_opened() {
    let folder = Folder::new();
    let log = folder.write("run.log", log_naming("."));
    assert!(Command::new("mkfifo").arg(folder.path(SAMPLES)).status().unwrap().success());
    assert!(succeeds(&["summary", &log]).contains("Frames.slow"));
}

#[test]
fn compare_has_side_files_on_both_sides() {
    let folder = Folder::new();
    let log = folder.write("run.log", log_naming("gone"));
    let [first, second] = SLOW_FORKS.map(|fork| format!("{REPLAY}/{fork}"));
    let forks = ["--first", "slow, fork 1", "--second", "slow, fork 2"];
    let compare = |inputs: &[&str]| succeeds(&[&["compare"], inputs, &forks].concat());
    let both = compare(&[&log, &first, &log, &second]);
    assert_eq!(both, compare(&[&log, &log, &second, &first]));
    assert!(both != compare(&[&log, &log, &first]) && both != compare(&[&log, &log, &second]));
}

fn gzip_of_lines(megabytes: usize) -> Vec<u8> {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all(format!("{}\n", "x".repeat(1023)).repeat(1024).as_bytes()).unwrap();
    member.finish().unwrap().repeat(megabytes)
}

#[cfg(target_os = "linux")]
fn within_300_megabytes(arguments: &[&str]) -> String {
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", "ulimit -v 300000 && exec \"$@\"", "sh", BINARY]).args(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    text(&output.stderr).to_owned()
}

#[cfg(target_os = "linux")]
#[test]
fn oversized_input_is_refused_within_a_memory_cap() {
    let folder = Folder::new();
    let bomb = folder.write("bomb.gz", gzip_of_lines(3000));
    let sparse = folder.path("huge.log");
    std::fs::File::create(&sparse).unwrap().set_len(3 << 30).unwrap();
    for (file, command, limit) in [(&bomb, "json", "2 GB"), (&sparse, "json", "2 GB"), (&bomb, "--no-open", "512 MB")] {
        let message = within_300_megabytes(&[command, file]);
        assert!(message.contains("too large") && message.contains(limit), "{message}");
    }
    assert!(within_300_megabytes(&["json", &folder.write("fits.gz", gzip_of_lines(400))]).contains("memory"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_limit_holds_for_all_the_logs_of_a_page_or_a_zip() {
    let folder = Folder::new();
    let log = gzip_of_lines(200);
    let stored = serde_json::json!({"name": "a.log", "gzip": STANDARD.encode(&log)});
    let page = format!(
        "<!doctype html><meta name=\"generator\" content=\"hotloop 0.1.0\">\
         <script type=\"application/json\" id=\"hotloop-data\">{{\"format\":1,\"logs\":[{stored},{stored},{stored}]}}</script>"
    );
    let zip = zipped(&["a.log.gz", "b.log.gz", "c.log.gz"].map(|name| (name, log.clone())));
    for file in [folder.write("page.html", page), folder.write("logs.zip", zip)] {
        let message = within_300_megabytes(&["--no-open", &file]);
        assert!(message.contains("too large") && message.contains("512 MB"), "{message}");
    }
}

/// `jfr print` shows 1,473 samples in it, and 472 of them under the call of `ArrayList.contains`.
const RECORDING: &str = "tests/logs/jfr/search.jfr";

#[test]
fn a_recording_leads_to_the_line_and_its_mistake() {
    let profile = &json(&["json", "--own", "yard.", RECORDING])["benchmarks"][0]["profiles"][0];
    let call = &profile["calls"][1];
    assert_eq!([&call["method"], &call["callee"]], ["yard.Search::count", "java.util.ArrayList::contains"]);
    assert!((call["share"].as_f64().unwrap() - 100.0 * 472.0 / 1473.0).abs() < 0.01, "{call}");
    assert_eq!(profile["causes"][0]["mistake"], "list_contains");
}

#[test]
fn a_recording_that_is_cut_off_gets_a_message() {
    let (folder, bytes) = (Folder::new(), std::fs::read(RECORDING).unwrap());
    assert!(fails(&["summary", &folder.write("cut.jfr", &bytes[..bytes.len() / 2])]).contains("cut.jfr"));
}

#[test]
fn the_stacks_that_a_log_names_are_picked_up_if_they_are_its_benchmarks() {
    let summary = |method: &str| {
        let folder = Folder::new();
        let stack = format!(
            "a/jmh_generated/B_{method}_jmhTest.{method}_avgt_jmhStub;a/B.{method}:7;java/util/TreeMap.get 900\n"
        );
        folder.write("a.B.run-AverageTime/collapsed-cpu.csv", stack);
        let log = "# JMH version: 1.37\n# Benchmark mode: Average time, time/op\n# Benchmark: a.B.run\n\n# Fork: 1 of 1\n\
                   Iteration   1: 5.000 ns/op\n\nResult \"a.B.run\":\n  5.000 ns/op\n\n\
                   Secondary result \"a.B.run:async\":\nAsync profiler results:\n  /elsewhere/a.B.run-AverageTime/collapsed-cpu.csv\n";
        succeeds(&["summary", &folder.write("run.log", log)])
    };
    assert!(summary("run").contains("TreeMap::get") && !summary("other").contains("TreeMap::get"));
}

#[test]
fn a_line_is_called_the_largest_only_if_the_samples_without_one_are_fewer() {
    let summary = |others: u32| {
        let lines = (1..=20).map(|line| format!("a/jmh_generated/B_run_jmhTest.run_avgt_jmhStub;a/B.run:{line} 50\n"));
        let stacks =
            format!("{}a/jmh_generated/B_run_jmhTest.run_avgt_jmhStub;clear_page {others}\n", String::from_iter(lines));
        succeeds(&["summary", &Folder::new().write("a.collapsed", stacks)]).replace('\n', " ")
    };
    assert!(summary(10).contains("no other call or line takes more"), "{}", summary(10));
    assert!(summary(1000).contains("About 50% have no line of yours"), "{}", summary(1000));
}

/// The compilers were still busy, so JMH's table of methods has only native code.
#[test]
fn a_saved_log_joins_a_report_that_names_no_compiled_method() {
    let profile = &json(&["json", "tests/corpus/depot-user.zip"])["benchmarks"][1]["profiles"][0];
    assert!(profile["hottest_methods"].as_array().unwrap().iter().all(|row| row["compile_id"].is_null()));
    assert!(!profile["decisions"].as_array().unwrap().is_empty());
    assert_eq!(profile["causes"][0]["mistake"], "thread_per_call", "{}", profile["verdict"]);
}

#[test]
fn a_wait_is_counted_on_the_benchmarks_own_threads_and_perf_is_not_taken_for_jfr() {
    let summary = |benchmark: &str| succeeds(&["summary", "tests/corpus/shop.zip", "-b", benchmark]);
    // It has 61 samples in 1.5 s. The other 347 are those of its executor and of the compilers.
    assert!(summary("PaymentGate.two").contains("blocked for about 96% of the time"));
    assert!(!summary("SignupForm.two").contains("JFR"));
}

/// One sample fell on a call in the JDK's code that writes classes.
#[test]
fn a_stray_sample_adds_no_call_to_a_verdict() {
    let report = json(&["json", "tests/corpus/stray.zip"]);
    let verdict = report["benchmarks"][0]["profiles"][0]["verdict"].as_str().unwrap();
    assert!(verdict.contains("decodeBig has 326 bytes") && !verdict.contains("ByteVector"), "{verdict}");
}
