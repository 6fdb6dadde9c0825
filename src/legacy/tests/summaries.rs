//! The summary of every test log, as recorded. `cargo insta review` accepts a change.

use super::open;
use crate::export::summary;

#[test]
fn every_log_has_its_recorded_summary() {
    for folder in ["own", "pasted"] {
        for entry in std::fs::read_dir(format!("{}/tests/logs/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let is_no_log = ["src", "with-gc.json", "no-perf-cycles.stderr.txt"].contains(&name.as_str());
            if is_no_log {
                continue;
            }
            let markdown = summary(&open(&[&format!("{folder}/{name}")]), &[], usize::MAX).markdown();
            insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(name, markdown);
            });
        }
    }
}
