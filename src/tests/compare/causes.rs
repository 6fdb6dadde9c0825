//! The gap, by cause.

use super::{Contender, compare, compare_texts};
use crate::explain::compare::Likeness;
use crate::explain::ledger::CauseKind::{self, *};
use crate::explain::ledger::Certainty;
use crate::tests::assembly::{Assembly, scored};
use crate::tests::{bytes, reading, text};
use crate::words::compare::ComparisonText;

/// The logs of a pair in tests/cases/causes, such as `01`.
fn case(number: &str) -> [String; 2] {
    let folder = std::fs::read_dir(format!("{}/tests/cases/causes", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let names: Vec<String> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    ["a", "b"].map(|side| {
        let name = names.iter().find(|name| name.starts_with(&format!("{number}{side}-"))).unwrap();
        text(&format!("cases/causes/{name}"))
    })
}

fn siblings(log: &str, titles: [&str; 2]) -> ComparisonText {
    let log = reading::log(bytes(log));
    compare(titles.map(|title| Contender::titled(&log, title)))
}

fn kinds(text: &ComparisonText) -> Vec<CauseKind> {
    text.causes.iter().map(|cause| cause.kind).collect()
}

#[test]
fn each_small_pair_has_its_cause_on_the_slower_side_in_either_order() {
    let cases = [
        ("01", 1, Spills, "per operation: 6, against 0"),
        ("02", 1, BranchMisprediction, "only a hardware counter can prove a misprediction"),
        ("03", 0, NotVectorised, "256-bit vectors"),
        ("04", 1, Recursion, "Ladder::climb calls itself"),
        ("06", 0, DependencyChain, "stored"),
        ("07", 1, CallOverhead, "Zoo::serve"),
        ("08", 1, CallOverhead, "Drain::ignore"),
        ("09", 1, MoreWork, "per element: 2.8, against 0.75"),
    ];
    for (number, slower, kind, part) in cases {
        let [a, b] = case(number);
        let (text, swapped) = (compare_texts([&a, &b]), compare_texts([&b, &a]));
        assert_eq!((text.facts.ratio.slower(), kinds(&text).first()), (Some(slower), Some(&kind)), "{number}");
        assert!(text.causes[0].message.contains(part), "{number}: {}", text.causes[0].message);
        assert_eq!((swapped.facts.ratio.slower(), kinds(&swapped)), (Some(1 - slower), kinds(&text)), "{number}");
        let explained: f64 = text.causes.iter().map(|cause| cause.share_of_gap).sum();
        assert!((explained + text.facts.unexplained().unwrap() - 100.0).abs() < 1e-6, "{number}");
    }
}

#[test]
fn a_check_that_moved_into_a_callee_is_no_difference() {
    let text = compare_texts(case("07"));
    assert!(!kinds(&text).contains(&TypeChecks));
    assert!(text.one_sided.iter().all(|own| own.name != "type checks"));
}

#[test]
fn unrolling_is_no_cause() {
    let text = compare_texts(case("05"));
    assert_eq!(
        text.summary,
        ["No cause found.", "The main loops do the same for each element, and differ only in their unrolling."]
    );
    assert_eq!(text.facts.unexplained(), Some(100.0));
}

#[test]
fn a_pseudo_frame_is_no_difference() {
    let text = compare_texts(case("34"));
    assert_eq!(text.summary[..2], ["No cause found.", "The listed code is the same on both sides."]);
    assert_eq!(text.one_sided, []);
}

#[test]
fn the_pairs_of_the_demo_have_their_causes() {
    let pairs = [
        (["types=1", "types=3"], MegamorphicCall),
        (["Divide.byConstant", "Divide.byVariable"], Division),
        (["Escape.local", "Escape.escaping"], GcBarriers),
        (["Max.cmov", "Max.branchy"], BranchMisprediction),
        (["RangeCheck.eliminated", "RangeCheck.kept"], RangeChecks),
        (["Sum.ints", "Sum.floats"], DependencyChain),
    ];
    for (titles, kind) in pairs {
        assert_eq!(kinds(&siblings("demo", titles)).first(), Some(&kind), "{titles:?}");
    }
}

#[test]
fn the_same_loads_on_scattered_data_wait_for_memory() {
    let text = siblings("library/jdk25-hsdis.log.gz", ["layout=sequential", "layout=scattered"]);
    assert!(text.facts.ratio.is_established(), "{}", text.headline);
    assert_eq!((text.causes[0].kind, text.causes[0].certainty), (MemoryLatency, Certainty::Likely));
    assert!(text.causes[0].message.contains("The same instructions"), "{}", text.causes[0].message);
}

#[test]
fn a_slower_machine_is_no_cause() {
    for number in ["04", "06", "08"] {
        for log in case(number) {
            let text = compare_texts([&log, &log.replace("ns/op", "us/op")]);
            assert_eq!((kinds(&text), text.facts.gap.unwrap().likeness), (vec![], Likeness::Same), "{number}");
        }
    }
}

#[test]
fn a_longer_input_is_not_taken_for_mispredictions() {
    let sized = |log: &str, size: u32| {
        log.replacen("Sieve.total\n", &format!("Sieve.total\n# Parameters: (size = {size})\n"), 1)
    };
    let [_, log] = case("02");
    let text = compare_texts([sized(&log, 1000), sized(&log.replace("4100.000", "41000.000"), 10_000)]);
    assert_eq!(kinds(&text), []);
    assert!(text.summary.last().unwrap().contains("larger “size”"), "{:?}", text.summary);
}

#[test]
fn heat_that_is_not_listed_gives_no_cause() {
    let text = siblings("library/jdk25-stock.log.gz", ["Dot.fast", "Dot.slow"]);
    assert_eq!(text.summary[0], "No cause found.");
    assert!(text.summary[1].ends_with("is in code whose heat is not listed."), "{:?}", text.summary);
}

#[test]
fn loops_pair_by_their_line_and_not_by_their_heat() {
    let two_loops = |shares: [u32; 2]| {
        let source_loop = |(line, share): (u64, u32)| {
            let start = 0x7f00_0000_0000 + 4 * line;
            format!(
                " {share}.00%  {start:#018x}: dec %ecx ;*iinc\n    ; - a.B::sum@1 (line {line})\n         {:#018x}: jne {start:#018x}\n",
                start + 2
            )
        };
        [(7, shares[0]), (8, shares[1])].map(source_loop).concat()
    };
    let text = compare_texts([two_loops([60, 30]), two_loops([20, 70])]);
    let parts = text.breakdown.unwrap().parts;
    let first = parts.iter().find(|part| part.name == "Loop in B::sum, near line 7").unwrap();
    assert_eq!(first.values.map(f64::round), [60.0, 20.0]);
}

#[test]
fn the_pairs_of_the_library_have_their_causes() {
    let pairs = [
        ("jdk25-hsdis-2", "Csv", Copying),
        ("jdk25-hsdis-2", "Dot", DependencyChain),
        ("jdk21-hsdis-printinlining", "Frames", CallOverhead),
        ("jdk25-hsdis-2", "LongMap", Boxing),
        ("jdk25-hsdis", "Mask", NotVectorised),
        ("jdk25-hsdis-2", "Metrics", Locking),
        ("jdk25-hsdis", "Orders", MegamorphicCall),
        ("jdk25-hsdis", "Ports", Exceptions),
        ("jdk25-hsdis", "Segments", NonConstantHandle),
        ("jdk25-hsdis", "Varint", BranchMisprediction),
    ];
    for (log, class, kind) in pairs {
        let text = siblings(&format!("library/{log}.log.gz"), [&format!("{class}.fast"), &format!("{class}.slow")]);
        assert_eq!((text.facts.ratio.slower(), kinds(&text).first()), (Some(1), Some(&kind)), "{class}");
    }
    for faster in ["Lru.parallel", "Lru.zgc"] {
        let text = siblings("library/jdk25-hsdis-collectors.log.gz", [faster, "Lru.shenandoah"]);
        assert_eq!(kinds(&text).first(), Some(&GcBarriers), "{faster}");
    }
}

#[test]
fn a_load_that_only_the_larger_input_waits_for_is_no_boxing() {
    let run = |size: u32, nanos: u32, [after_load, after_add]: [u32; 2]| {
        let code = Assembly::new(&format!(
            "1.0%             mov 0x10(%rsi),%rax ;*getfield value ; - java.lang.Long::longValue@1 (line 1)
             {after_load}.0%  add %rax,%rcx
             {after_add}.0%   ret"
        ));
        format!(
            "# Benchmark: a.B.get\n# Parameters: (size = {size})\nResult \"a.B.get\":\n {nanos}.000 ns/op\n \
             Column 1: cycles (9000 events)\n....[Hottest Region 1]\nc2, level 4, a.B::get, version 1\n{}{}\n 91.00%  <total>\n",
            code.log,
            ".".repeat(100)
        )
    };
    let text = compare_texts([run(1000, 4, [10, 80]), run(1_000_000, 40, [85, 5])]);
    assert_eq!(kinds(&text), [MemoryLatency]);
}

#[test]
fn checks_in_the_shadow_of_an_atomic_are_no_cause() {
    let slow = "
         1.0%  mov 0x8(%rsi),%r10d
         1.0%  cmp $0x17cea8,%r10d ; {metadata('java/util/Random')}
               jne @trap
         1.0%  mov 0x10(%rsi),%rax
        35.0%  imul %rdi,%rbx
        32.0%  lock cmpxchg %rbx,0x10(%rsi)
        30.0%  ret";
    let fast = "
         1.0%  mov 0x10(%rsi),%rax
        49.0%  imul %rdi,%rax
        50.0%  ret";
    assert_eq!(kinds(&compare_texts([scored(4, slow), scored(1, fast)])), [Atomics]);
}

#[test]
fn a_gap_far_beyond_what_the_vectors_gain_is_not_theirs() {
    let scalar = "
        24.0%  top: shrx %r11,%r8,%r10
        24.0%       and $0x1,%r10d
        24.0%       add %r10d,%esi
        24.0%       inc %r11d
         2.0%       cmp $0x40,%r11d
         2.0%       jl @top";
    let vector = "
        24.0%  top: vpopcntq 0x10(%rdx,%r10,8),%xmm3
        24.0%       vpaddq %xmm3,%xmm0,%xmm0
        24.0%       add $0x2,%r10d
        24.0%       cmp %esi,%r10d
         4.0%       jl @top";
    let kinds_at = |nanos: u32| kinds(&compare_texts([scored(nanos, scalar), scored(10, vector)]));
    assert_eq!(kinds_at(40), [NotVectorised]);
    assert!(!kinds_at(1200).contains(&NotVectorised));
}
