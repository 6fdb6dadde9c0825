//! The command, run as a process.
#![cfg(feature = "cli")]

mod gate;
mod inputs;
mod pages;
#[cfg(target_os = "linux")]
mod record;
mod reports;

use serde_json::Value;
use std::io::Write;
use std::process::{Command, Output, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_hotloop");
const DEMO: &str = "tests/logs/demo.log";
const SINGLE: &str = "tests/logs/own/single-default.log";
/// A real run on a JDK without hsdis: two benchmarks of two forks each, with every fork's side files, trimmed.
const REPLAY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/replay");

fn hotloop(arguments: &[&str]) -> Output {
    Command::new(BINARY).args(arguments).stdin(Stdio::null()).output().unwrap()
}

fn piped(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(BINARY);
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn succeeds(arguments: &[&str]) -> String {
    let output = hotloop(arguments);
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout).to_owned()
}

fn fails(arguments: &[&str]) -> String {
    let output = hotloop(arguments);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{}", text(&output.stderr));
    text(&output.stderr).to_owned()
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&succeeds(arguments)).unwrap()
}

/// What a saved page holds.
fn payload(page: &str) -> Value {
    let html = std::fs::read_to_string(page).unwrap();
    let (_, data) = html.split_once("id=\"hotloop-data\">").expect("the page has no logs");
    serde_json::from_str(data.split_once('<').unwrap().0).unwrap()
}

fn names(files: &Value) -> Vec<&str> {
    files.as_array().into_iter().flatten().map(|file| file["name"].as_str().unwrap()).collect()
}

/// Per benchmark and fork, whether its instructions have exact samples.
fn exactness(model: &Value) -> Vec<Vec<bool>> {
    let is_exact = |profile: &Value| profile["regions"][0]["instructions"][0]["samples"].is_array();
    let forks = |benchmark: &Value| benchmark["profiles"].as_array().unwrap().iter().map(is_exact).collect();
    model["benchmarks"].as_array().unwrap().iter().map(forks).collect()
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self.path(name)
    }

    fn copy(&self, name: &str, from: &str) -> String {
        self.write(name, std::fs::read(from).unwrap())
    }

    fn list(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort_unstable();
        names
    }
}

#[cfg(unix)]
fn send(signal: &str, child: &std::process::Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}
