//! Loops and their facts.

use super::*;
use crate::legacy::analysis::{IdiomKind, Role};

/// Each loop as `first-last`, in lines of the fragment, with its parent after a `<`.
fn check(code: &str, expected: &[&str]) {
    let opened = benchmark(&read(fragment(code)), "");
    let describe = |found: &crate::legacy::analysis::Loop| {
        format!(
            "{}-{}{}",
            found.rows[0],
            found.rows[found.rows.len() - 1],
            found.parent.map(|parent| format!("<{parent}")).unwrap_or_default()
        )
    };
    assert_eq!(study(&opened).loops.iter().map(describe).collect::<Vec<_>>(), expected);
}

#[test]
fn cold_blocks_that_rejoin_are_part_of_one_loop() {
    let code = "mov %r10d,%edx\n add $8,%r11d\n cmp %esi,%r11d\n jge @99\n cmp %edx,%r10d\n jge @9\n cmp %edx,%r8d\n jge @0\n jmp @1\n mov %r10d,%edx\n jmp @6";
    check(code, &["0-10"]);
}

#[test]
fn a_backward_jump_to_the_return_path_is_no_loop() {
    check("test %eax,%eax\n jne @4\n mov $0,%eax\n ret\n mov $1,%eax\n jmp @3", &[]);
}

#[test]
fn several_back_edges_to_one_address_are_one_loop() {
    check("inc %rdx\n je @99\n test %rax,%rax\n je @0\n cmp %r8,%r11\n je @0\n cmp %r9,%r8\n je @0\n ret", &["0-7"]);
}

#[test]
fn nested_counted_loops_are_found_without_polls() {
    let code = "xor %ebx,%ebx\n xor %ecx,%ecx\n test %edx,%edx\n je @7\n inc %ecx\n cmp %edx,%ecx\n jl @4\n inc %ebx\n cmp %esi,%ebx\n jl @1";
    check(code, &["1-9", "4-6<0"]);
}

#[test]
fn two_tails_behind_one_counter_are_one_loop() {
    check(
        "mov %r12b,0xc(%r13)\n jmp @3\n movb $1,0xc(%r13)\n inc %r14d\n cmp %r8d,%r14d\n jge @99\n cmp %r9d,%r11d\n je @2\n cmp %ebx,%edx\n jne @98\n jmp @0",
        &["0-10"],
    );
}

#[test]
fn a_trap_does_not_return_into_the_loop() {
    let opened = benchmark(
        &read(fragment(
            "cmp %edx,%ecx\n jb @4\n mov $0xffffffe4,%esi\n call @900 ; {runtime_call UncommonTrapBlob}\n inc %ecx\n jmp @0",
        )),
        "",
    );
    assert_eq!(study(&opened).loops[0].rows, [0, 1, 4, 5]);
}

#[test]
fn deep_nests_and_long_frame_chains_need_no_stack() {
    let depth = 4000;
    let heads = (0..depth).map(|_| "inc %eax\n".to_owned());
    let tails = (0..depth).rev().map(|head| format!("test %eax,%eax\n jne @{head}\n"));
    let log = fragment(&heads.chain(tails).collect::<String>()) + &"  ; - a.B::c@1 (line 2)\n".repeat(50_000);
    let run = move || {
        super::fuzz::exercise(log.as_bytes());
        study(&benchmark(&read(log), "")).loops[0].rows.len()
    };
    assert_eq!(std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap(), depth * 3);
}

#[test]
fn the_demo_has_these_main_loops() {
    let demo = open(&["demo"]);
    // Addresses, step, vector bits, loads, range checks, and the longest chain.
    let cases = [
        ("Sum.ints", "e700-e7c3", Some(128), 512, 8, 0, "vpaddd %zmm10"),
        ("Sum.floats", "a5f0-a667", Some(16), 0, 16, 0, "vaddss %xmm1"),
        ("RangeCheck.kept", "b550-b5a1", Some(4), 0, 8, 4, ""),
        ("RangeCheck.eliminated", "c810-c83f", Some(8), 0, 8, 0, ""),
        ("Max.branchy", "6340-65d0", Some(16), 0, 36, 0, "shl/xor %edx"),
        ("types=3", "d0e0-d125", Some(1), 0, 1, 0, "add the stack"),
        ("Divide.byVariable", "cb30-cb69", None, 0, 3, 0, ""),
    ];
    for (name, span, step, bits, loads, checks, chain) in cases {
        let opened = benchmark(&demo, name);
        let study = study(&opened);
        let found = &study.loops[study.ranked_loops()[0]];
        let longest = found
            .facts
            .chains
            .iter()
            .max_by_key(|chain| chain.rows.len())
            .map(|chain| format!("{} {}", chain.mnemonics(study), chain.through));
        let addresses = format!("{}-{}", at(study, found.rows[0]), at(study, found.rows[found.rows.len() - 1]));
        let facts = (
            found.facts.step,
            found.facts.vector_bits,
            found.facts.loads,
            found.idioms(study, IdiomKind::RangeCheck).count(),
        );
        assert_eq!(
            (addresses.as_str(), facts, longest.unwrap_or_default().as_str()),
            (span, (step, bits, loads, checks), chain),
            "{name}"
        );
    }
    let roles = |name| study(&benchmark(&demo, name)).loops.iter().map(|found| found.facts.role).collect::<Vec<_>>();
    assert_eq!(roles("RangeCheck.kept"), [Role::StripMining, Role::Plain]);
    assert_eq!(roles("Escape.local"), [Role::Measurement]);
}

#[test]
fn a_step_passes_through_copies_and_calls_but_not_through_a_condition() {
    let step = |code| study(&benchmark(&read(fragment(code)), "")).loops[0].facts.step;
    assert_eq!(step("mov %r9d,%r11d\n mov %r11d,%r9d\n add $8,%r9d\n cmp $993,%r9d\n jl @0"), Some(8));
    assert_eq!(step("call @900\n inc %ebp\n cmp 0x10(%rsp),%ebp\n jl @0"), Some(1));
    assert_eq!(step("ldr x7, [x22, #16]\n add w1, w1, #8\n cmp w1, w12\n b.lt @0"), Some(8));
    assert_eq!(step("test %eax,%eax\n je @3\n inc %ecx\n cmp %edx,%ecx\n jl @0"), None);
    assert_eq!(step("mov 0x10(%rcx),%rcx\n test %rcx,%rcx\n jne @0"), None);
}

#[test]
fn a_loop_that_starts_above_the_listing_is_not_invented() {
    let model = json(&open(&["own/single-default.log"]));
    let profile = &model["benchmarks"][0]["profiles"][0];
    assert_eq!(profile["loops"], serde_json::json!([]));
    assert!(profile["open_loops"][0]["header"].as_str().unwrap().ends_with("ac00"));
    assert_eq!(profile["findings"][0]["kind"], "loop_starts_outside");
}

#[test]
fn overlapping_regions_count_each_address_once() {
    let opened = benchmark(&open(&["demo"]), "Escape.escaping");
    let profile = &study(&opened).profile;
    assert_eq!((profile.regions.len(), profile.listings.len()), (2, 1));
    assert_eq!(profile.sum(&profile.listings[0].rows), [Some(88.2)]);
}
