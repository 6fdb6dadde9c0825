//! Writing pages, and losing nothing on the way.

use super::*;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdin, ChildStdout};

/// `… | hotloop -o page`, once it has echoed all of `log`. The pipe stays open.
fn mid_run(page: &str, log: &str) -> (Child, ChildStdin, BufReader<ChildStdout>) {
    let mut command = Command::new(BINARY);
    command.args(["--no-open", "-o", page]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    for line in log.split_inclusive('\n') {
        input.write_all(line.as_bytes()).unwrap();
        let mut echoed = String::new();
        output.read_line(&mut echoed).unwrap();
        assert_eq!(echoed, line);
    }
    (child, input, output)
}

#[test]
fn a_piped_run_is_echoed_before_it_ends() {
    let folder = Folder::new();
    let page = folder.path("run.html");
    let (mut child, input, mut output) = mid_run(&page, &std::fs::read_to_string(SINGLE).unwrap());
    drop(input);
    let mut rest = String::new();
    output.read_to_string(&mut rest).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(rest, format!("{page}\n"));
    assert!(succeeds(&["summary", &page]).contains("900.045"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_pipe_still_gives_its_page() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let folder = Folder::new();
        let page = folder.path("run.html");
        let (mut child, input, _output) = mid_run(&page, &std::fs::read_to_string(SINGLE).unwrap());
        // Where the tests themselves run with a signal ignored, so does the command, and the pipe's end stops it.
        let is_ignored = Command::new("sh").args(["-c", &format!("kill -{signal} $$")]).status().unwrap().success();
        send(signal, &child);
        if is_ignored {
            drop(input);
        }
        let code = child.wait().unwrap().code();
        assert!(code == Some(status) || is_ignored, "{signal}: {code:?}");
        assert!(succeeds(&["summary", &page]).contains("900.045"));
        assert_eq!(folder.list(), ["run.html"]);
    }
}

#[test]
fn the_output_is_checked_before_the_pipe_is_read() {
    let folder = Folder::new();
    for (output, why) in [("missing/run.html", "cannot write"), ("", "is a folder")] {
        let (mut child, _open_pipe, _) = mid_run(&folder.path(output), "");
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert!(std::io::read_to_string(child.stderr.unwrap()).unwrap().contains(why));
    }
}

#[test]
fn the_other_logs_are_checked_before_the_pipe_is_read() {
    let mut command = Command::new(BINARY);
    let mut child = command.args(["Cargo.toml", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _open_pipe = child.stdin.take();
    assert!(text(&child.wait_with_output().unwrap().stderr).contains("Cargo.toml: No JMH output"));
}

#[test]
fn a_run_whose_folder_has_gone_is_kept_elsewhere() {
    let folder = Folder::new();
    let (child, input, _output) = mid_run(&folder.path("run.html"), &std::fs::read_to_string(SINGLE).unwrap());
    drop((folder, input));
    let output = child.wait_with_output().unwrap();
    let kept =
        text(&output.stderr).lines().find_map(|line| line.strip_prefix("hotloop: the page is kept as ")).unwrap();
    assert!(succeeds(&["summary", kept]).contains("900.045") && !output.status.success());
    std::fs::remove_file(kept).unwrap();
}

#[test]
fn html_takes_piped_input() {
    let log = std::fs::read(SINGLE).unwrap();
    assert!(text(&piped(&["html", "-o", "-"], &log).stdout).contains("900.045"));
    let empty = piped(&["html", "-o", "-"], b"");
    assert!(text(&empty.stderr).contains("the page has no log"));
    assert!(text(&empty.stdout) == succeeds(&["html", "-o", "-"]));
}

#[test]
fn a_page_on_standard_output_has_no_echo_in_it() {
    let log = std::fs::read(SINGLE).unwrap();
    let output = piped(&["--keep-private", "-o", "-"], &log);
    assert!(output.stdout.starts_with(b"<!doctype html>") && text(&output.stdout).trim_end().ends_with("</html>"));
    assert!(output.stderr == log);
}

#[test]
fn a_saved_page_is_an_input_like_its_log() {
    let folder = Folder::new();
    let [first, second] = ["a.html", "b.html"].map(|name| folder.path(name));
    succeeds(&["html", DEMO, "--keep-private", "-o", &first]);
    succeeds(&["html", SINGLE, "-o", &second]);
    succeeds(&["html", &first, "--keep-private", "-o", &second]);
    assert!(succeeds(&["json", &second]) == succeeds(&["json", DEMO]));
    assert_eq!(folder.list(), ["a.html", "b.html"]);
    assert!(succeeds(&["compare", "tests/fixtures/format-1.html"]).contains("Same loop."));
}

#[test]
fn the_empty_page_forbids_the_network() {
    let page = succeeds(&["html", "-o", "-"]);
    assert!(page.contains("default-src 'none'") && !page.contains("connect-src"));
}

#[test]
fn no_input_is_overwritten() {
    let folder = Folder::new();
    let log = folder.copy("run.log", DEMO);
    let link = folder.path("link.html");
    std::fs::hard_link(&log, &link).unwrap();
    assert!(fails(&["html", &log, "-o", &link]).contains("is an input"));
    assert!(fails(&[&log, "-o", &log]).contains("is an input"));
    let mut redirected = Command::new(BINARY);
    redirected.args(["html", "-", "-o", &log]).stdin(std::fs::File::open(&log).unwrap());
    assert!(text(&redirected.output().unwrap().stderr).contains("is an input"));
    assert!(std::fs::read(&log).unwrap() == std::fs::read(DEMO).unwrap());
}

#[test]
fn no_log_is_replaced_by_a_page() {
    let folder = Folder::new();
    let logs =
        ["own/single-default.log", "own/savelog.hotspot-annotated.txt.gz", "own/with-gc.json", "pasted/bare-loop.txt"];
    for original in logs.map(|name| format!("tests/logs/{name}")) {
        let before = folder.copy("before", &original);
        assert!(fails(&["html", "-o", &before, DEMO]).contains("holds a log"), "{original}");
        assert!(std::fs::read(&before).unwrap() == std::fs::read(&original).unwrap());
    }
}

#[test]
fn bad_input_leaves_the_old_page() {
    let folder = Folder::new();
    let page = folder.write("page.html", "an older page");
    assert!(fails(&["html", "Cargo.toml", "-o", &page]).contains("No JMH output"));
    assert_eq!(std::fs::read_to_string(&page).unwrap(), "an older page");
    assert_eq!(folder.list(), ["page.html"]);
}

const SECRETS: &str = "tests/cases/safety/secrets.log";

#[test]
fn what_travels_is_masked_and_what_stays_is_whole() {
    let folder = Folder::new();
    let page = folder.path("p.html");
    let written = hotloop(&["html", SECRETS, "-o", &page]);
    assert!(
        text(&written.stderr).contains("masked 3 values, 1 path and 1 string constant"),
        "{}",
        text(&written.stderr)
    );
    let markdown =
        [succeeds(&["summary", "--markdown", SECRETS]), succeeds(&["compare", "--markdown", SECRETS, SINGLE])];
    assert!(markdown[0].contains("fill in what is masked") && markdown[0].contains("-Ddb.password=<masked"));
    for shared in [std::fs::read_to_string(&page).unwrap(), succeeds(&["json", &page])].iter().chain(&markdown) {
        assert!(!shared.contains("made-up") && !shared.contains("qwenlyth"));
    }
    assert!(succeeds(&["summary", SECRETS]).contains("made-up-one"));

    let temporary =
        || Command::new(BINARY).args([SECRETS, "--no-open"]).env("TMPDIR", folder.0.path()).output().unwrap().stdout;
    let own = temporary();
    assert!(own == temporary() && succeeds(&["json", text(&own).trim()]).contains("made-up-three"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(text(&own).trim()).unwrap()) & 0o077, 0);
}

#[test]
fn a_page_with_notes_is_not_replaced() {
    let folder = Folder::new();
    let page = folder.copy("run.html", "tests/fixtures/format-2.html");
    assert!(fails(&["html", SINGLE, "-o", &page]).contains("holds notes"));
}

#[test]
fn a_folder_and_a_tar_are_read_whatever_their_files_are_called() {
    let folder = Folder::new();
    let mut tar = tar::Builder::new(Vec::new());
    let names = ["a.LOG", "b.asm", "run2", "run10"];
    for name in names.iter().rev() {
        tar.append_path_with_name(folder.copy(&format!("logs/{name}"), SINGLE), format!("./{name}")).unwrap();
    }
    for input in [folder.path("logs"), folder.write("logs.tar", tar.into_inner().unwrap())] {
        let summary = succeeds(&["summary", &input]);
        assert_eq!(summary.lines().filter_map(|line| Some(line.split_once(" · JDK")?.0)).collect::<Vec<_>>(), names);
    }
    assert!(succeeds(&["summary", "tests/cases/safety/dot-slash.zip"]).starts_with("a.log"));
}
