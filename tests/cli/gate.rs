//! `compare` as a gate, on JMH's result files.

use super::{Folder, hotloop, text};
use serde_json::{Value, json};

/// Each benchmark has its time and its bytes per operation, and two forks.
fn results(folder: &Folder, file: &str, benchmarks: &[(&str, f64, f64)]) -> String {
    let row = |&(name, time, bytes): &(&str, f64, f64)| {
        let fork = [time * 0.99, time, time * 1.01];
        json!({
            "benchmark": format!("shop.Cart.{name}"), "mode": "avgt", "threads": 1, "measurementIterations": 3,
            "primaryMetric": { "score": time, "scoreError": time / 50.0, "scoreUnit": "ns/op", "rawData": [fork, fork] },
            "secondaryMetrics": { "gc.alloc.rate.norm": { "score": bytes, "scoreError": 0.001, "scoreUnit": "B/op" } },
        })
    };
    folder.write(file, Value::from_iter(benchmarks.iter().map(row)).to_string())
}

fn status(old: &[(&str, f64, f64)], new: &[(&str, f64, f64)], flags: &[&str]) -> Option<i32> {
    let folder = Folder::new();
    let [old, new] = [results(&folder, "old.json", old), results(&folder, "new.json", new)];
    hotloop(&[&["compare", &old, &new], flags].concat()).status.code()
}

const OLD: [(&str, f64, f64); 2] = [("add", 100.0, 24.0), ("total", 500.0, 0.0)];

#[test]
fn only_an_established_slowdown_above_the_limit_fails() {
    let slower = |factor: f64| [OLD[0], ("total", 500.0 * factor, 0.0)];
    assert_eq!(status(&OLD, &slower(2.0), &["--fail-above", "10%"]), Some(3));
    assert_eq!(status(&OLD, &slower(2.0), &["--fail-above", "150%"]), Some(0));
    assert_eq!(status(&OLD, &slower(2.0), &[]), Some(0));
    assert_eq!(status(&OLD, &slower(1.04), &["--fail-above", "1%"]), Some(0));
    assert_eq!(status(&OLD, &slower(0.5), &["--fail-above", "10%"]), Some(0));
}

#[test]
fn allocation_has_a_limit_of_its_own() {
    let allocating = [OLD[0], ("total", 500.0, 32.0)];
    assert_eq!(status(&OLD, &allocating, &["--fail-above-alloc", "10%"]), Some(3));
    assert_eq!(status(&OLD, &allocating, &["--fail-above", "10%"]), Some(0));
    assert_eq!(status(&OLD, &[OLD[0], ("total", 500.0, 0.4)], &["--fail-above-alloc", "10%"]), Some(0));
}

#[test]
fn a_benchmark_of_one_run_only_is_named() {
    let folder = Folder::new();
    let old = results(&folder, "old.json", &OLD);
    let new = results(&folder, "new.json", &[OLD[0], ("clear", 5.0, 0.0)]);
    let output = hotloop(&["compare", &old, &new]);
    assert!(["Cart.total", "Cart.clear"].iter().all(|name| text(&output.stdout).contains(name)));
}

#[test]
fn one_disturbed_iteration_neither_hides_a_slowdown_nor_makes_one() {
    let status = |old: [f64; 3], new: [f64; 3]| {
        let folder = Folder::new();
        let [old, new] = [("old.json", old), ("new.json", new)].map(|(file, fork)| {
            let metric = json!({ "score": fork.iter().sum::<f64>() / 3.0, "scoreUnit": "ns/op", "rawData": [fork] });
            folder.write(file, json!([{ "benchmark": "a.B.c", "mode": "avgt", "primaryMetric": metric }]).to_string())
        });
        hotloop(&["compare", &old, &new, "--fail-above", "10%"]).status.code()
    };
    assert_eq!(status([170.0, 171.0, 390.0], [336.0, 341.0, 760.0]), Some(3));
    assert_eq!(status([170.0, 171.0, 490.0], [336.0, 341.0, 345.0]), Some(3));
    assert_eq!(status([170.0, 171.0, 172.0], [175.0, 380.0, 390.0]), Some(0));
}
