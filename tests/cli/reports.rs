//! `summary`, `compare`, `json` and the help.

use super::*;

#[test]
fn bad_input_names_the_file_the_cause_and_the_way_on() {
    let message = fails(&["json", "Cargo.toml"]);
    assert!(message.starts_with("hotloop: Cargo.toml: No JMH output") && message.contains("\n  "), "{message}");
    assert!(fails(&["summary", "no-such.log"]).contains("cannot be read"));
    assert!(fails(&["compare", "tests/logs/own/xint.log"]).contains("Give a second log"));
    assert!(fails(&["compare", DEMO, "--first", "Max"]).contains("\n  Max.cmov"));
    for command in ["summary", "compare", "json", "--no-open"] {
        assert!(fails(&[command, "tests/cases/reading/no-logs.html"]).contains("no log"), "{command}");
    }
}

#[test]
fn summary_takes_a_filter() {
    let summary = succeeds(&["summary", DEMO, "--benchmark", "Max.cmov"]);
    assert!(summary.contains("Max.cmov") && !summary.contains("Max.branchy") && !summary.contains("Sum."));
    assert!(fails(&["summary", DEMO, "-b", "Min"]).contains("\n  Max.cmov"));
}

#[test]
fn compare_takes_any_two_by_name() {
    let arguments = ["compare", DEMO, "--first", "Max.branchy", "--second", "Max.cmov"];
    assert!(succeeds(&[&arguments[..], &["--markdown"]].concat()).contains("cmov is 4.55× faster than branchy"));
    let comparison = json(&[&arguments[..], &["--json"]].concat());
    let pair = &comparison["pairs"][0];
    assert_eq!(comparison["schema"], 1);
    assert_eq!([&pair["a"], &pair["b"], &pair["slower"]], ["Max.branchy", "Max.cmov", "a"]);
    assert!((pair["ratio"].as_f64().unwrap() - 4.55).abs() < 0.01);
    assert_eq!(pair["causes"][0]["kind"], "branch_misprediction");
}

#[test]
fn long_class_paths_can_be_compared() {
    let folder = Folder::new();
    let log = std::fs::read_to_string(SINGLE).unwrap();
    let [a, b] = ["a", "b"].map(|name| {
        let options = format!("# VM options: -cp {}", format!("/lib/{name}.jar:").repeat(8000));
        folder.write(name, log.replace("# VM options: <none>", &options))
    });
    assert!(succeeds(&["compare", &a, &b]).contains("/lib/b.jar"));
}

#[test]
fn a_terminal_obeys_nothing_in_a_log() {
    let log = "tests/cases/reading/bidi.log";
    let is_obeyed =
        |character| matches!(character, '\u{80}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(std::fs::read_to_string(log).unwrap().contains(is_obeyed));
    for arguments in [&["summary", log][..], &["summary", log, "--markdown"], &["compare", log, log], &["json", log]] {
        let output = succeeds(arguments);
        assert!(!output.contains(is_obeyed) && output.to_lowercase().contains("u202e"), "{arguments:?}");
    }
}

#[test]
fn json_has_the_warnings_of_a_run_without_a_profile() {
    let folder = Folder::new();
    let noisy = "# Benchmark: a.B.run\nResult \"a.B.run\":\n  100.000 ±(99.9%) 80.000 ns/op [Average]\n";
    let benchmark = &json(&["json", &folder.write("run.log", noisy)])["benchmarks"][0];
    assert_eq!(benchmark["profiles"], serde_json::json!([]));
    assert_eq!(benchmark["findings"][0]["warning"], true);
}

#[test]
fn a_lone_saved_log_is_one_nameless_benchmark() {
    let model = json(&["json", &format!("{REPLAY}/fork-1/lib.Frames.fast-AverageTime.log.gz")]);
    let [benchmark] = &model["benchmarks"].as_array().unwrap()[..] else { panic!("{model}") };
    assert_eq!((&benchmark["name"], &benchmark["profiles"][0]["origin"]), (&Value::Null, &"saved_log".into()));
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
        let mut command = Command::new(BINARY);
        command.args(["summary", SINGLE]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!((has_colour(""), has_colour("1")), (true, false));
}

#[test]
fn it_explains_itself() {
    assert!(succeeds(&["--help"]).contains("hotloop record -- java"));
    assert_eq!(succeeds(&["--version"]).trim(), concat!("hotloop ", env!("CARGO_PKG_VERSION")));
    assert!(succeeds(&["completions", "bash"]).contains("--markdown"));
}

#[test]
fn the_demo_has_exact_heat_decisions_causes_and_source() {
    let folder = Folder::new();
    let page = folder.path("demo.html");
    succeeds(&["--demo", "--no-open", "-o", &page]);
    assert_eq!(names(&payload(&page)["sources"]), ["Checkout.java", "Dot.java", "Frames.java"]);

    let model = json(&["json", &page]);
    let slow = &model["benchmarks"][1]["profiles"][0];
    let items = |value: &Value| value.as_array().unwrap().clone();
    let ledger: f64 = items(&slow["ledger"]).iter().map(|line| line["share"].as_f64().unwrap()).sum();
    assert!((ledger - 100.0).abs() < 1e-9, "{ledger}");
    assert_eq!(slow["causes"][0]["source"]["method"].as_str().unwrap().split("::").next(), Some("lib.Frames"));
    assert_eq!(slow["causes"][0]["experiment"]["outcome"], "confirmed");
    assert_eq!(model["benchmarks"][2]["profiles"][0]["causes"][0]["mistake"], "list_contains");

    // The first region's samples give the total that JMH printed for it.
    let region = &slow["regions"][0];
    let samples: f64 = items(&region["instructions"]).iter().map(|inst| inst["samples"][0].as_f64().unwrap()).sum();
    let share = 100.0 * samples / slow["events"][0]["samples"].as_f64().unwrap();
    assert!((share - region["total"][0].as_f64().unwrap()).abs() < 0.01, "{share}");

    let decisions = items(&slow["decisions"]);
    let refused = decisions.iter().find(|decision| decision["reason"] == "hot method too big").unwrap();
    assert_eq!(
        [&refused["kind"], &refused["method"], &refused["callee"]],
        ["not_inlined", "lib.Frames::slow", "lib.Frames::decodeBig"]
    );
    assert_eq!([&refused["line"], &refused["bytes"], &refused["limit"]["bytes"]], [25, 326, 325]);
}
