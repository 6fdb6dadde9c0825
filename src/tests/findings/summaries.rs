//! The summary of every test log, as recorded. `cargo insta review` accepts a change.

use crate::export::{comparison, summary};
use crate::input::CLI_LIMIT;
use crate::session::{Document, Workspace};
use crate::tests::bytes;
use std::sync::Arc;

fn open(names: &[&str]) -> Workspace {
    let read = |name: &&str| Document::read(name.rsplit('/').next().unwrap(), &bytes(name), CLI_LIMIT).unwrap();
    Workspace::new(names.iter().map(read).map(Arc::new).collect())
}

#[track_caller]
fn assert_recorded(name: &str, markdown: String) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true, snapshot_path => "../snapshots" }, {
        insta::assert_snapshot!(name, markdown);
    });
}

#[test]
fn every_log_has_its_recorded_summary() {
    for folder in ["own", "pasted"] {
        for entry in std::fs::read_dir(format!("{}/tests/logs/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if ["src", "with-gc.json", "no-perf-cycles.stderr.txt"].contains(&name.as_str()) {
                continue;
            }
            assert_recorded(&name, summary(&open(&[&format!("{folder}/{name}")]), &[], usize::MAX, None).markdown());
        }
    }
}

#[test]
fn the_demo_summary_reads_as_recorded() {
    let markdown = summary(&open(&["demo"]), &[], usize::MAX, None).markdown();
    assert_recorded("hotloop__tests__findings__the_demo_summary_reads_as_recorded", markdown);
}

#[test]
fn two_runs_read_as_recorded() {
    let workspace = open(&["own/pair-before.log", "own/pair-after.log"]);
    let markdown = comparison(&workspace, &workspace.pairs_across(0, 1), &[], &[]).markdown();
    for part in [
        "11.3× faster",
        "3.36× faster",
        "3.03× faster",
        "The loop is not vectorised.",
        "-XX:-UseSuperWord -XX:-DoEscapeAnalysis",
    ] {
        assert!(markdown.contains(part), "{part}");
    }
    assert_recorded("hotloop__tests__compare__two_runs_read_as_recorded", markdown);
}

#[test]
fn a_summary_can_be_limited() {
    let workspace = open(&["demo"]);
    let headings = |most, filter| summary(&workspace, &[], most, filter).markdown().matches("\n### ").count();
    assert_eq!([headings(3, None), headings(9, Some("Divide.")), headings(9, Some("nothing"))], [3, 2, 0]);
}
