//! `hotloop record`, with stand-ins for perf and JMH that replay a real run.

use super::*;
use std::io::{BufRead, BufReader};

const STAND_INS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/stand-ins");

/// A project's folder, and the temporary folder of what runs in it.
struct Project {
    folder: Folder,
    temporary: Folder,
}

struct Recorded {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

/// What happens after the replay's third fork, when one benchmark of the two has its result.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Complete,
    Failure,
    Signal,
}

impl Project {
    fn new() -> Self {
        let folder = Folder::new();
        folder.copy("src/main/java/lib/Frames.java", &format!("{REPLAY}/src/lib/Frames.java"));
        folder.write("src/main/java/lib/Secret.java", "package lib;\nclass Secret {}\n");
        Self { folder, temporary: Folder::new() }
    }

    fn command(&self, options: &[&str], jmh_options: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(["record", "--no-open"]).args(options).args(["--", "java", "-jar", "b.jar"]).args(jmh_options);
        command.current_dir(&self.folder.0).env("TMPDIR", self.temporary.0.path());
        command.env("PATH", format!("{STAND_INS}:{}", std::env::var("PATH").unwrap()));
        command
    }

    fn record(&self, options: &[&str], jmh_options: &[&str], ending: Ending) -> Recorded {
        self.run(self.command(options, jmh_options), ending)
    }

    /// Each fork goes on once the end of the one before has been echoed.
    fn run(&self, mut command: Command, ending: Ending) -> Recorded {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut replies = child.stdin.take().unwrap();
        let mut stdout = String::new();
        let mut forks = 0;
        for line in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
            if line.starts_with("# Processing profiler results") {
                forks += 1;
                match ending {
                    Ending::Failure if forks == 3 => writeln!(replies, "fail").unwrap(),
                    Ending::Signal if forks == 3 => send("TERM", &child),
                    _ => writeln!(replies).unwrap(),
                }
            }
            stdout += &(line + "\n");
        }
        let output = child.wait_with_output().unwrap();
        assert_eq!(self.temporary.list(), [""; 0]);
        Recorded { code: output.status.code(), stdout, stderr: text(&output.stderr).to_owned() }
    }

    /// The message of a run that is refused before it starts.
    fn refusal(&self, mut command: Command) -> String {
        let output = command.stdin(Stdio::null()).output().unwrap();
        assert_eq!((output.status.code(), text(&output.stdout)), (Some(1), ""));
        assert_eq!((self.folder.list(), self.temporary.list().len()), (vec!["src".to_owned()], 0));
        text(&output.stderr).to_owned()
    }
}

#[test]
fn every_fork_keeps_its_side_files() {
    let project = Project::new();
    let recorded = project.record(&[], &["Frames", "-f", "2", "-o", "jmh.txt"], Ending::Complete);
    assert_eq!(recorded.code, Some(0), "{}", recorded.stderr);
    assert!(
        recorded.stderr.starts_with("hotloop: running java -jar b.jar Frames -f 2 -prof 'perfasm:events=cpu-clock;")
    );
    assert_eq!(project.folder.list(), ["hotloop-1.html", "jmh.txt", "src"]);

    let log = std::fs::read_to_string(format!("{REPLAY}/run.log")).unwrap();
    let page = project.folder.path("hotloop-1.html");
    assert!(std::fs::read_to_string(project.folder.path("jmh.txt")).unwrap() == log);
    let verdicts = recorded.stdout.strip_prefix(&log).expect("the run is echoed");
    assert!(verdicts.contains("decodeBig") && verdicts.ends_with(&format!("{page}\n")), "{verdicts}");
    assert_eq!(exactness(&json(&["json", &page])), [[true, true], [true, true]]);

    assert_eq!(names(&payload(&page)["sources"]), ["main/java/lib/Frames.java"]);
    assert!(recorded.stderr.contains("the page holds the source of main/java/lib/Frames.java."));
    assert!(!recorded.stderr.contains("does not fit"), "{}", recorded.stderr);
}

#[test]
fn a_saved_log_that_does_not_fit_is_reported() {
    let project = Project::new();
    let mut command = project.command(&[], &[]);
    command.env("DAMAGED_FORK", "2");
    let recorded = project.run(command, Ending::Complete);
    assert_eq!(recorded.code, Some(0), "{}", recorded.stderr);
    assert!(recorded.stderr.contains("in 1 of 4 forks the saved log does not fit"), "{}", recorded.stderr);
}

#[test]
fn a_page_with_a_baseline_opens_on_the_comparison() {
    let project = Project::new();
    let earlier = [SINGLE, &format!("{REPLAY}/run.log")].map(|log| std::path::absolute(log).unwrap());
    let baseline = project.folder.path("hotloop-1.html");
    succeeds(&["html", earlier[0].to_str().unwrap(), earlier[1].to_str().unwrap(), "-o", &baseline]);
    let recorded = project.record(&["--baseline", "hotloop-1.html"], &[], Ending::Complete);
    assert_eq!(recorded.code, Some(0), "{}", recorded.stderr);
    let payload = payload(&project.folder.path("hotloop-2.html"));
    assert_eq!(names(&payload["logs"])[..2], ["run.log", "hotloop-2.log"]);
    let view = payload["view"].as_str().unwrap();
    assert!(view.contains("at=0.0.0") && view.contains("tab=compare") && view.contains("vs=1.0.0"), "{view}");
}

#[test]
fn a_failed_or_interrupted_run_gives_a_page_of_what_finished() {
    for (ending, code, why) in [(Ending::Failure, 1, "the run failed"), (Ending::Signal, 143, "was interrupted")] {
        let project = Project::new();
        let recorded = project.record(&["-o", "run.html"], &[], ending);
        assert!(recorded.code == Some(code) && recorded.stderr.contains(why), "{}", recorded.stderr);
        assert_eq!(exactness(&json(&["json", &project.folder.path("run.html")])), [vec![true, true], vec![true]]);
    }
}

#[test]
fn what_is_wrong_is_reported_before_the_run() {
    let project = Project::new();
    let refusal = |options, jmh_options| project.refusal(project.command(options, jmh_options));
    assert!(refusal(&[], &["-prof", "perfasm:events=cycles"]).contains("perf samples cpu-clock here"));
    assert!(refusal(&["-o", "missing/run.html"], &[]).contains("cannot write missing/run.html"));
    assert!(refusal(&["--baseline", "missing.html"], &[]).contains("missing.html: "));
    assert!(refusal(&["--source", "missing"], &[]).contains("missing: "));
}

impl Project {
    fn printing(&self, log: &str, options: &[&str]) -> Command {
        let mut command = self.command(options, &[]);
        command.env("PRINT", std::path::absolute(log).unwrap()).stdin(Stdio::null());
        command
    }
}

#[test]
fn a_baseline_keeps_its_source_and_stands_back_in_compare() {
    let project = Project::new();
    project.record(&["-o", "old.html"], &[], Ending::Complete);
    let source = std::fs::read_to_string(format!("{REPLAY}/src/lib/Frames.java")).unwrap();
    project.folder.write("src/main/java/lib/Frames.java", format!("{source}// edited"));
    let slower = std::fs::read_to_string(format!("{REPLAY}/run.log")).unwrap().replace("ns/op", "us/op");
    let slower = project.folder.write("slower.txt", slower);
    assert!(
        project.printing(&slower, &["--baseline", "old.html", "-o", "new.html"]).output().unwrap().status.success()
    );
    let [old, new] = ["old.html", "new.html"].map(|page| project.folder.path(page));
    let texts: Vec<Value> =
        payload(&new)["sources"].as_array().unwrap().iter().map(|own| own["text"].clone()).collect();
    assert_eq!(texts, [source.clone(), format!("{source}// edited")]);
    assert_eq!(json(&["compare", "--json", &old, &new])["pairs"][0]["ratio"].as_f64().map(f64::round), Some(1000.0));
    assert!(fails(&["compare", &old, &new, SINGLE]).contains("one log or two"));
}

#[test]
fn a_run_without_a_result_fails_and_replaces_no_page() {
    let project = Project::new();
    let page = project.folder.write("run.html", "a good page");
    let output = project.printing("tests/cases/safety/no-result.log", &["-o", "run.html"]).output().unwrap();
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("1 benchmark gave no result"));
    assert_eq!(std::fs::read_to_string(page).unwrap(), "a good page");
    assert_eq!(project.folder.list(), ["run-1.html", "run.html", "src"]);
}

#[test]
fn runs_at_the_same_time_each_get_a_page() {
    let project = Project::new();
    let start = |_| project.printing(SINGLE, &[]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!([0, 1].map(start).into_iter().all(|mut run| run.wait().unwrap().success()));
    assert_eq!(project.folder.list(), ["hotloop-1.html", "hotloop-2.html", "src"]);
}

#[test]
fn a_signal_leaves_nothing_of_the_run() {
    let project = Project::new();
    let mut command = project.command(&[], &[]);
    command.env("NEXT_FORK", "fork.pid");
    assert_eq!(project.run(command, Ending::Signal).code, Some(143));
    let fork = std::fs::read_to_string(project.folder.path("fork.pid")).unwrap();
    assert_eq!(std::fs::read(format!("/proc/{}/cmdline", fork.trim())).unwrap_or_default(), b"");
}

#[test]
fn the_raw_files_outlive_a_page_that_cannot_be_written() {
    let project = Project::new();
    let output = project.printing(SINGLE, &["-o", "/dev/full"]).output().unwrap();
    let kept = text(&output.stderr).split("hotloop summary ").nth(1).unwrap().lines().next().unwrap();
    assert!(output.status.code() == Some(1) && succeeds(&["summary", kept]).contains("900.045"));
}

#[test]
fn the_perf_that_jmh_would_run_is_tried() {
    let project = Project::new();
    let stderr = project.printing(SINGLE, &[]).env("JMH_PERF", "/no/perf").output().unwrap().stderr;
    assert!(text(&stderr).contains("JMH_PERF names /no/perf"), "{}", text(&stderr));
}

#[test]
fn where_perf_is_forbidden_the_run_is_recorded_with_jfr() {
    let output = Project::new().printing(SINGLE, &[]).env("PERF_IS_FORBIDDEN", "1").output().unwrap();
    let stderr = text(&output.stderr);
    assert!(stderr.contains("sudo sysctl kernel.perf_event_paranoid=1") && stderr.contains("-prof 'jfr:"), "{stderr}");
    assert!(!stderr.contains("-prof 'perfasm"), "{stderr}");
}

/// The causes of the replay's slow benchmark, if inlining by force makes its 9,000 ns/op this many.
fn proved(inlined: &str) -> Value {
    let project = Project::new();
    let mut command = project.command(&["--prove", "-o", "run.html"], &[]);
    command.env("WHEN_INLINED", inlined);
    let recorded = project.run(command, Ending::Complete);
    assert_eq!(recorded.code, Some(0), "{}", recorded.stderr);
    json(&["json", &project.folder.path("run.html")])["benchmarks"][1]["profiles"][0].take()
}

#[test]
fn an_experiment_confirms_a_cause_and_travels_in_the_page() {
    let cause = &proved("1800")["causes"][0];
    assert_eq!([&cause["kind"], &cause["certainty"]], ["call_overhead", "measured"]);
    assert_eq!(cause["experiment"]["outcome"], "confirmed");
    assert!((cause["experiment"]["ratio"].as_f64().unwrap() - 5.0).abs() < 0.01, "{cause}");
}

#[test]
fn an_experiment_that_changes_nothing_confirms_nothing() {
    let profile = proved("9000");
    assert_ne!(profile["causes"][0]["experiment"]["outcome"], "confirmed");
    assert!(profile["verdict"].as_str().unwrap().contains("9,000 ns/op instead of 9,000"), "{}", profile["verdict"]);
}

/// The kernel refuses an ordinary user who asks for its own callers.
#[test]
fn jmhs_perf_copies_only_the_users_part_of_the_stack() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(BINARY, folder.path("perf")).unwrap();
    let mut perf = Command::new(folder.path("perf"));
    perf.env("HOTLOOP_PERF", "echo").env("HOTLOOP_PATH", std::env::var("PATH").unwrap());
    let asked = perf.args(["record", "--freq", "1000"]).output().unwrap().stdout;
    assert_eq!(text(&asked), "record -z --call-graph dwarf,12288 --user-callchains --freq 1000\n");
}
