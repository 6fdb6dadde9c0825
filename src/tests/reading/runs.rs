//! Whole runs, in every dialect, and what else a console has among JMH's lines.

use super::{log, model, profile, profile_of};
use crate::model::{Body, Diagnostic, EventId, Origin, Share, Tier};
use crate::tests::{bytes, text};
use serde_json::{Value, json};

fn read(bytes: impl AsRef<[u8]>) -> Value {
    model::benchmarks(&log(bytes))
}

/// One value of each benchmark of a file.
fn field(name: &str, pointer: &str) -> Value {
    let benchmarks = read(bytes(name));
    benchmarks
        .as_array()
        .unwrap()
        .iter()
        .map(|benchmark| benchmark.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

#[test]
fn reads_a_whole_run() {
    let benchmarks = read(bytes("demo"));
    let kept =
        benchmarks.as_array().unwrap().iter().find(|benchmark| benchmark["name"] == "demo.RangeCheck.kept").unwrap();
    assert_eq!(kept["score"], json!({"value": 551.602, "error": 11.972, "unit": "ns/op", "approximate": false}));
    assert_eq!(kept["mode"], "avgt");
    assert_eq!(benchmarks[1]["params"], json!({"types": "3"}));
    assert_eq!(benchmarks[0]["forks"][0]["warmup"][0], json!({"number": 1, "value": 211.276}));
    assert_eq!(benchmarks[1]["profiles"][0]["distribution"][1]["source"], "runtime stub");

    let profile = &kept["profiles"][0];
    assert_eq!(profile["events"], json!([{"name": "cpu-clock", "samples": 16269}]));
    assert_eq!(profile["diagnostics"], json!([]));
    assert_eq!(profile["regions"][0]["total"], json!([93.44]));
    let instructions = &profile["regions"][0]["instructions"];
    assert_eq!(instructions[5]["target"], "0x7f3a582fb5ea");
    assert_eq!(instructions[7]["address"], "0x7f3a582fb568");
    assert_eq!(instructions[7]["counts"], json!([53.08]));
    assert_eq!(instructions[7]["operands"], "0x14(%r10,%r9,4),%r8d");
    assert_eq!(instructions[7]["frames"][0]["method"], "demo.RangeCheck::kept");
    assert_eq!(instructions[7]["frames"][0]["line"], 30);
}

#[test]
fn reads_modes_parameters_forks_and_other_profilers() {
    assert_eq!(field("own/modes-all.log", "/mode"), json!(["thrpt", "avgt", "sample", "ss"]));
    assert_eq!(field("own/modes-all.log", "/score/value").as_array().unwrap()[2..], [262.98, 487.778]);
    assert_eq!(field("own/odd-params.log", "/params/text"), json!(["a, b = (c)", "", "größe <&> 日本"]));
    assert_eq!(field("own/odd-params.log", "/forks/0/warmup/0/value")[0], 2.773);
    assert_eq!(field("own/locale-de.log", "/score/value"), json!([213_082.919]));
    assert_eq!(field("own/forks-2.log", "/profiles/1/regions/0/rank"), json!([1]));
    assert_eq!(field("own/group.log", "/secondary/0/label"), json!(["reader"]));
    assert_eq!(field("own/with-perfnorm.log", "/secondary/0/score/approximate"), json!([true]));
    assert_eq!(field("own/events-3col-blank.log", "/profiles/0/regions/0/total"), json!([[76.97, null, 74.66]]));
    assert_eq!(field("own/showcounts-raw.log", "/profiles/0/regions/0/total"), json!([[2486.0]]));
    assert_eq!(field("own/encoding-cp437.log", "/score/value"), json!([219_896.876]));
}

#[test]
fn a_score_that_only_the_closing_table_has_is_found() {
    let log = "\
# Benchmark mode: Single shot invocation time
# Benchmark: a.b.C.run
# Parameters: (n = 2)
# Run complete. Total time: 00:00:01
Benchmark  (n)  Mode  Cnt  Score   Error  Units
C.run        1    ss       7.000          ms/op
C.run        2    ss       9.500          ms/op
";
    assert_eq!(read(log)[0]["score"]["value"], 9.5);
}

#[test]
fn the_row_of_other_regions_is_one_name() {
    let rest = profile(bytes("demo")).hottest_regions.rest.unwrap().owner;
    assert!(
        rest.name.starts_with("<...other ") && rest.name.ends_with(" warm regions...>") && rest.source.is_empty(),
        "{rest:?}"
    );
}

#[test]
fn without_any_count_no_share_is_known() {
    assert_eq!(profile(bytes("cases/jmh/zero-samples.log")).listed_share(EventId::FIRST), None);
}

#[test]
fn a_lone_number_in_collapsed_text_goes_where_the_total_has_room() {
    let rule = ".".repeat(100);
    let profile = &read(format!(
        "Column 1: cycles (900 events) Column 2: instructions (900 events) ....[Hottest Region 1]{rule} c2, a.B::c \
         10.00% 20.00% 0x00007f0000000000: inc %eax \
         5.32% 0x00007f0000000002: inc %ebx \
         0.01% 0x00007f0000000004: inc %ecx \
         {rule} 15.34% 20.02% <total for region 1>"
    ))[0]["profiles"][0];
    let lines = &profile["regions"][0]["instructions"];
    assert_eq!(lines[1]["counts"], json!([5.32, null]));
    assert_eq!([&lines[1]["uncertain"], &lines[2]["uncertain"]], [false, true]);
    assert_eq!(profile["diagnostics"], json!(["uncertain_columns"]));
}

#[test]
fn what_a_benchmark_prints_is_neither_a_score_nor_an_iteration() {
    let clean = text("cases/reading/unwrapped.log");
    let noises = [
        "Result \"sum.total\": 42 items\n",
        "Result: 7.000 ns/op, they say\n",
        "Iteration 7: warm\n",
        "24.000 ns/op\n",
        "took 3.5 ms/op, now ",
        "# Fork me on a branch\n",
    ];
    let noisy = noises.map(|noise| clean.replace("Iteration   2: 100", &format!("Iteration   2: setup\n{noise}100")));
    let cases =
        ["result-noise", "per-op-noise", "no-newline-noise"].map(|name| text(&format!("cases/reading/{name}.log")));
    for noisy in cases.iter().chain(&noisy) {
        let log = log(noisy);
        let [benchmark] = &log.benchmarks[..] else { panic!("{} benchmarks in {noisy}", log.benchmarks.len()) };
        let iterations: Vec<f64> = benchmark.forks[0].iterations.iter().map(|iteration| iteration.value).collect();
        assert_eq!((benchmark.score.as_ref().unwrap().value, iterations), (100.0, vec![99.0, 100.0, 101.0]), "{noisy}");
    }
}

#[test]
fn the_dump_of_verbose_mode_is_no_fork() {
    let log = log(bytes("cases/jmh/verbose-extra.log"));
    let benchmark = &log.benchmarks[0];
    assert_eq!((benchmark.forks.len(), benchmark.forks[0].iterations.len()), (1, 5));
    assert_eq!(benchmark.reports.iter().map(|report| report.origin).collect::<Vec<_>>(), [Origin::Report]);
}

#[test]
fn a_bulk_warmup_brings_neither_failures_nor_iterations_of_other_benchmarks() {
    let others = "\
# Warmup Iteration   1: 5.000 ns/op

# Warmup Iteration   1: <failure>

java.lang.IllegalStateException: another benchmark
\tat demo.B.run(B.java:9)

# Warmup Iteration   1: 105";
    let log = log(text("cases/reading/unwrapped.log").replace("# Warmup Iteration   1: 105", others));
    let benchmark = &log.benchmarks[0];
    assert_eq!(
        (&benchmark.failure, benchmark.forks[0].warmup.len(), benchmark.forks[0].iterations.len()),
        (&None, 0, 3)
    );
    assert!(super::log(bytes("own/throws.log")).benchmarks[0].failure.is_some());
}

#[test]
fn a_stub_that_old_jmh_misnamed_is_the_stub_everywhere() {
    let profile = profile_of(&log(bytes("own/jmh-1.21-jdk8.log")), "types=3");
    let stub = &profile.compilations[0].owner;
    assert_eq!((stub.short_name().as_str(), stub.tier()), ("VtableStub itbl[0]", Tier::Stub));
    for table in [&profile.hottest_regions, &profile.hottest_methods] {
        assert_eq!((&table.rows[0].owner, table.rows[0].counts[0]), (stub, Some(54.83)));
        assert!(table.rows.iter().all(|row| !row.owner.name.ends_with("Field::getName")));
    }
    let share =
        |source: &str| profile.distribution.rows.iter().find(|row| row.owner.source == source).unwrap().counts[0];
    assert_eq!([share("runtime stub"), share("C1, level 1")], [Some(54.83), Some(23.78)]);
}

#[test]
fn an_address_in_the_margin_of_another_method_counts_once() {
    let rule = ".".repeat(100);
    let region = |rank: u32, name: &str, lines: &str| {
        format!(
            "....[Hottest Region {rank}]{rule}\nc2, level 4, {name}, version 1, compile id {rank}\n{lines}{rule}\n  40.00%  <total>\n"
        )
    };
    let line = |count: &str, offset: u32| format!("{count:>8}    0x00007f00000010{offset:02x}:   inc %eax\n");
    let first = [line("", 0), line("40.00%", 2), line("", 4), line("40.00%", 8)].concat();
    let second = [line("", 4), line("", 6), line("40.00%", 8), line("", 10), line("", 12)].concat();
    let profile = profile(region(1, "a.B::one", &first) + &region(2, "a.B::two", &second));
    let owner = |address| &profile.compilations[profile.find(address).unwrap().compilation].owner.name;
    assert_eq!([owner(0x7f00_0000_1002), owner(0x7f00_0000_1008)], ["a.B::one", "a.B::two"]);
    assert_eq!(profile.instructions_of(0.into()).len(), 4);
    assert_eq!(profile.listed_share(EventId::FIRST), Some(Share(80.0)));
}

#[test]
fn a_region_that_is_cut_off_or_lacks_lines_is_reported() {
    let whole = text("cases/reading/unwrapped.log");
    let cut = profile(&whole[..whole.find("%r9d\n").unwrap()]);
    assert!(matches!(cut.diagnostics[..], [Diagnostic::RegionCutOff { rank: 1, .. }]));
    let thin = profile(whole.replace("  40.00%    │", "            │"));
    assert!(matches!(thin.diagnostics[..], [Diagnostic::MissingLines { listed: Share(50.0), total: Share(90.0), .. }]));
    assert!(matches!(profile(bytes("own/toobig-20.log")).regions[0].body, Body::TooBig { lines: 21.. }));
}

#[test]
fn zings_bytes_and_graals_pseudo_frames_are_told_from_code() {
    let zing = &read(bytes("cases/causes/30-zing-read-barrier.log"))[0]["profiles"][0]["regions"][0];
    assert_eq!(zing["method"], "demo.Link::next[Falcon]");
    let branch = &zing["instructions"][2];
    assert_eq!([&branch["mnemonic"], &branch["operands"], &branch["target"]], ["je", "6", "0x41201118"]);

    let graal = profile(bytes("cases/causes/34b-blackhole-frame.log"));
    let code = &graal.listing(0.into()).code;
    assert_eq!(code.attributed(1.into()).map(|site| site.is_pseudo()).collect::<Vec<_>>(), [true, false]);
}
