//! The command, run as a process.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Output, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_hotloop");
const DEMO: &str = "www/demo.log";

fn hotloop(arguments: &[&str]) -> Output {
    Command::new(BINARY).args(arguments).stdin(Stdio::null()).output().unwrap()
}

fn succeeds(arguments: &[&str]) -> String {
    let output = hotloop(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn fails(arguments: &[&str]) -> String {
    let output = hotloop(arguments);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

fn path(folder: &tempfile::TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}

#[test]
fn a_piped_run_is_echoed_before_it_ends() {
    let folder = tempfile::tempdir().unwrap();
    let page = path(&folder, "run.html");
    let mut child = Command::new(BINARY)
        .args(["--no-open", "-o", &page])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let log = std::fs::read_to_string("tests/logs/own/single-default.log").unwrap();
    let (first, rest) = log.split_at(log.find('\n').unwrap() + 1);
    input.write_all(first.as_bytes()).unwrap();
    let mut echoed = String::new();
    output.read_line(&mut echoed).unwrap();
    assert_eq!(echoed, first);
    input.write_all(rest.as_bytes()).unwrap();
    drop(input);
    output.read_to_string(&mut echoed).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(echoed, format!("{log}{page}\n"));
    assert!(succeeds(&["summary", &page]).contains("900.045"));
}

#[test]
fn a_saved_page_is_an_input_like_its_log() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (path(&folder, "a.html"), path(&folder, "b.html"));
    succeeds(&["html", DEMO, "-o", &first]);
    succeeds(&["html", &first, "-o", &second]);
    assert!(succeeds(&["json", &second]) == succeeds(&["json", DEMO]));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    assert!(succeeds(&["compare", "tests/fixtures/format-1.html"]).contains("Note: Same loop."));
}

#[test]
fn the_empty_page_forbids_the_network() {
    let page = succeeds(&["html", "-o", "-"]);
    assert!(page.contains("default-src 'none'") && !page.contains("connect-src"));
}

#[test]
fn no_input_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (log, link) = (path(&folder, "run.log"), path(&folder, "link.html"));
    std::fs::copy(DEMO, &log).unwrap();
    std::fs::hard_link(&log, &link).unwrap();
    assert!(fails(&["html", &log, "-o", &link]).contains("is an input"));
    assert!(fails(&[&log, "-o", &log]).contains("is an input"));
    let redirected = Command::new(BINARY)
        .args(["html", "-", "-o", &log])
        .stdin(std::fs::File::open(&log).unwrap())
        .output()
        .unwrap();
    assert!(!redirected.status.success());
    assert!(fails(&["html", "Cargo.toml", "-o", &log]).contains("No JMH output"));
    assert!(std::fs::read(&log).unwrap() == std::fs::read(DEMO).unwrap());
}

#[test]
fn bad_input_names_the_file_the_cause_and_the_way_on() {
    let message = fails(&["json", "Cargo.toml"]);
    assert!(
        message.starts_with("hotloop: Cargo.toml: No JMH output") && message.contains("-prof perfasm"),
        "{message}"
    );
    assert!(fails(&["summary", "no-such.log"]).contains("cannot be read"));
    assert!(fails(&["compare", "tests/logs/own/xint.log"]).contains("Give a second log"));
    assert!(fails(&["compare", DEMO, "--first", "Max"]).contains("Max.cmov"));
}

#[test]
fn compare_takes_any_two_by_name() {
    assert!(
        succeeds(&["compare", DEMO, "--first", "Max.branchy", "--second", "Max.cmov", "--markdown"])
            .contains("cmov is 4.55× faster than branchy.")
    );
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child =
        Command::new(BINARY).args(["json", DEMO]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn no_color_wins_over_forced_colour() {
    let has_colour = |no_color| {
        Command::new(BINARY)
            .args(["summary", DEMO])
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!((has_colour(""), has_colour("1")), (true, false));
}

#[test]
fn it_explains_itself() {
    assert!(succeeds(&["--help"]).contains("-prof perfasm | hotloop"));
    assert_eq!(succeeds(&["--version"]).trim(), concat!("hotloop ", env!("CARGO_PKG_VERSION")));
    assert!(succeeds(&["completions", "bash"]).contains("--markdown"));
}

#[cfg(target_os = "linux")]
#[test]
fn oversized_input_is_refused_within_a_memory_cap() {
    let folder = tempfile::tempdir().unwrap();
    let (bomb, sparse) = (path(&folder, "bomb.gz"), path(&folder, "huge.log"));
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all(&b"line\n".repeat(1 << 20)).unwrap();
    std::fs::write(&bomb, member.finish().unwrap().repeat(1000)).unwrap();
    std::fs::File::create(&sparse).unwrap().set_len(3 << 30).unwrap();
    for (file, command, limit) in [(&bomb, "json", "2 GB"), (&sparse, "json", "2 GB"), (&bomb, "--no-open", "512 MB")] {
        let output = Command::new("sh")
            .args(["-c", "ulimit -v 300000 && exec \"$@\"", "sh", BINARY, command, file])
            .output()
            .unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(&format!("larger than the limit of {limit}")),
            "{output:?}"
        );
    }
}
