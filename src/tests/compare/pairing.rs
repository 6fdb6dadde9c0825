//! Which benchmarks are compared.

use crate::explain::compare::{Pairing, nearest_earlier_siblings, pair_logs, siblings};
use crate::model::Log;
use crate::tests::{bytes, reading};

/// Each is a name, and perhaps parameters.
fn log_of(benchmarks: impl IntoIterator<Item = (&'static str, String)>) -> Log {
    let mut text = String::new();
    for (name, params) in benchmarks {
        text += &format!("# Benchmark: {name}\n");
        if !params.is_empty() {
            text += &format!("# Parameters: ({params})\n");
        }
        text += &format!("Result \"{name}\":\n 1.000 ns/op\n");
    }
    reading::log(text.as_bytes())
}

#[test]
fn logs_pair_by_name_parameters_and_mode() {
    let logs = ["demo", "own/pair-after.log"].map(|name| reading::log(bytes(name)));
    let pairing = pair_logs(logs.each_ref());
    let titles: Vec<String> = pairing.pairs.iter().map(|&[first, _]| logs[0].benchmarks[first].title()).collect();
    assert_eq!(titles, ["Escape.local", "Sum.ints (size=4096)"]);
    assert_eq!(pairing.unpaired.concat().len(), 11);
}

#[test]
fn a_renamed_package_still_pairs_but_the_same_one_comes_first() {
    let log = |names: [&'static str; 3]| log_of(names.map(|name| (name, String::new())));
    let before = log(["old.Loom.weave", "kept.Loom.weave", "old.Loom.spin"]);
    let after = log(["kept.Loom.weave", "new.Loom.weave", "new.Wheel.spin"]);
    assert_eq!(pair_logs([&before, &after]), Pairing { pairs: vec![[0, 1], [1, 0]], unpaired: [vec![2], vec![2]] });
}

#[test]
fn the_nearest_sibling_differs_in_one_thing_however_far_back_it_is() {
    let grid = |name| (0..40).map(move |cell| (name, format!("rows = {}, size = {}", cell / 20, cell % 20)));
    let log = log_of(grid("a.B.x").chain(grid("a.B.y")).chain(grid("a.C.x")));
    let by_search = |index| Some([siblings(&log, index).into_iter().find(|&other| other < index)?, index]);
    let pairs = nearest_earlier_siblings(&log);
    assert_eq!(pairs, (0..120).filter_map(by_search).collect::<Vec<_>>());
    assert!(pairs.contains(&[0, 40]));
}

#[test]
fn two_ways_to_do_one_job_pair_although_other_methods_stand_between_them() {
    for names in [
        ["a.B.plain_count", "a.B.plain_max", "a.B.plain_sum", "a.B.wide_count", "a.B.wide_max", "a.B.wide_sum"],
        ["a.B.plainCount", "a.B.plainMax", "a.B.plainSum", "a.B.wideCount", "a.B.wideMax", "a.B.wideSum"],
    ] {
        let log = log_of(names.map(|name| (name, String::new())));
        assert_eq!([3, 4, 5].map(|wide| siblings(&log, wide)[0]), [0, 1, 2]);
        let pairs = nearest_earlier_siblings(&log);
        assert!([[0, 3], [1, 4], [2, 5]].iter().all(|pair| pairs.contains(pair)), "{pairs:?}");
    }
}
