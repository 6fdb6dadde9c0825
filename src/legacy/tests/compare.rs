//! Comparisons.

use super::*;
use crate::export;
use crate::legacy::analysis::compare::{Comparison, Difference, align, listing_pairs};

fn compare(workspace: &Workspace, pair: [Place; 2]) -> Comparison {
    let opened = pair.map(|place| workspace.open(place));
    Comparison::new([0, 1].map(|side| workspace.side(pair[side], &opened[side])))
}

fn differences(a: &str, b: &str) -> Vec<Difference> {
    let (a, b) = (benchmark(&read(fragment(a)), ""), benchmark(&read(fragment(b)), ""));
    align([(study(&a), 0), (study(&b), 0)]).iter().map(|pair| pair.difference).collect()
}

#[test]
fn two_runs_read_as_recorded() {
    let workspace = open(&["own/pair-before.log", "own/pair-after.log"]);
    let report = export::comparison(&workspace, &workspace.pairs_across(0, 1), &[], &[]).markdown();
    for part in [
        "11.3× faster",
        "3.36× faster",
        "3.03× faster",
        "from scalar to 512-bit",
        "up to +6.7",
        "only pair-before.log has allocation",
        "-XX:-UseSuperWord -XX:-DoEscapeAnalysis",
    ] {
        assert!(report.contains(part), "{part}");
    }
    insta::assert_snapshot!(report);
}

#[test]
fn the_code_opens_on_the_loop_that_the_facts_describe() {
    let (workspace, places) = (open(&["demo"]), [Place::new(0, 6), Place::new(0, 7)]);
    let opened = places.map(|place| workspace.open(place));
    let first = listing_pairs([0, 1].map(|side| workspace.side(places[side], &opened[side])))[0];
    let names = [0, 1].map(|side| study(&opened[side]).profile.owner(first[side].unwrap()).short_name());
    assert_eq!(names, ["Max::branchy", "Max::cmov"]);
}

#[test]
fn a_log_does_not_differ_from_itself() {
    for name in ["demo", "own/modes-all.log", "own/printassembly-jdk25-binutils.log"] {
        let workspace = open(&[name, name]);
        assert_eq!(workspace.unpaired(0, 1), []);
        for pair in workspace
            .pairs_across(0, 1)
            .into_iter()
            .filter(|pair| workspace.open(pair[0]).study.as_ref().is_some_and(|study| !study.ops.is_empty()))
        {
            let found = compare(&workspace, pair);
            assert_eq!(
                (found.verdict.winner(), found.settings.len(), found.summary.join(" ").as_str()),
                (None, 0, "The listed code shows no difference.")
            );
        }
    }
}

#[test]
fn logs_pair_by_name_parameters_and_mode() {
    let workspace = open(&["demo", "own/pair-after.log"]);
    let titles: Vec<String> = workspace.pairs_across(0, 1).into_iter().map(|pair| workspace.pair_title(pair)).collect();
    assert_eq!(titles, ["Escape.local", "Sum.ints (size=4096)"]);
    assert_eq!(workspace.unpaired(0, 1).len(), 11);
    assert_eq!(workspace.pair_title(workspace.pairs_within(0)[5]), "Sum.floats against ints (size=4096)");
}

#[test]
fn ratios_hold_across_units_and_modes() {
    let run = |name: &str, threads: u32, score: &str| {
        format!("# Threads: {threads} threads\n# Benchmark: a.B.{name}\nResult \"a.B.{name}\":\n {score}\n")
    };
    let headline = |a: String, b: String| compare(&read(a + &b), [Place::new(0, 0), Place::new(0, 1)]).headline();
    assert_eq!(
        headline(run("x", 1, "2.000 ±(99.9%) 0.1 us/op"), run("y", 1, "500.0 ±(99.9%) 9.0 ns/op")),
        "y is 4.00× faster than x."
    );
    assert_eq!(
        headline(run("x", 4, "2.000 ±(99.9%) 0.1 ops/us"), run("y", 4, "1.000 ±(99.9%) 0.1 us/op")),
        "y is 2.00× faster than x."
    );
    assert_eq!(
        headline(run("x", 1, "30.0 ±(99.9%) 1.0 ops/ms"), run("y", 1, "10000.0 ±(99.9%) 9.0 ops/s")),
        "x is 3.00× faster than y."
    );
    assert!(
        headline(run("x", 1, "10.0 ±(99.9%) 3.0 ns/op"), run("y", 1, "8.0 ±(99.9%) 0.1 ns/op"))
            .ends_with("the difference is not established.")
    );
}

#[test]
fn a_share_can_rise_while_its_time_falls() {
    let run = |name: &str, score: f64, stub: &str, share: f64| {
        format!(
            "# Benchmark: a.B.{name}\nResult \"a.B.{name}\":\n {score:.3} ns/op\n Column 1: cycles (9000 events)\n....[Hottest Region 1]\nruntime stub, {stub}\n{}{rule}\n  {share:.2}%  <total>\n\
             ....[Hottest Methods]\n  {share:.2}%  runtime stub  {stub}\n  40.00%  c2  a.B_{name}_jmhTest::{name}_avgt_jmhStub, version 1\n{rule}\n",
            fragment("inc %eax"),
            rule = ".".repeat(100)
        )
    };
    let log = run("x", 24.0, "StubRoutines::checkcast_arraycopy", 38.0)
        + &run("y", 14.5, "StubRoutines::checkcast_arraycopy_uninit", 44.0);
    let summary = compare(&read(log), [Place::new(0, 0), Place::new(0, 1)]).summary.join(" ");
    assert!(
        summary.contains(
            "checkcast_arraycopy falls from about 9.1 to 6.4 ns/op, although its share rises from 38% to 44%."
        ),
        "{summary}"
    );
}

#[test]
fn registers_stack_offsets_and_syntax_are_not_differences() {
    use Difference::*;
    let base = "mov 0x10(%rsi,%rcx,4),%eax\n mov %eax,0x8(%rsp)\n movabs $0x7f0011223344,%r10\n add $0x4,%ecx\n jl @0";
    assert_eq!(
        differences(
            base,
            "mov r9d,DWORD PTR [rdi+r8*4+0x10]\n mov DWORD PTR [rsp+0x30],r9d\n movabs r11,0x7f0099887766\n add r8d,0x4\n jl @0"
        ),
        [Same; 5]
    );
    assert_eq!(
        differences(base, &base.replace("$0x4", "$0x8").replace("jl", "imul %eax,%eax\n jl")),
        [Same, Same, Same, Changed, OneSided, Same]
    );
    assert_eq!(differences(base, "ldr w1, [x2, #16]\n b.lt @0"), [Unaligned; 5]);
}
