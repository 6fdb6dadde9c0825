//! Loops, and what they carry. Beside each line stands its innermost loop, as a path from the outermost: `0/1`.

use super::assembly::Assembly;
use super::{analyse, analyse_benchmark};
use crate::explain::idioms::IdiomKind;
use crate::explain::{Analysis, Compiled, Role};
use crate::flow::{Carried, NotFollowed};
use crate::isa::VectorWidth;
use crate::model::{CompilationId, InstId};
use crate::words::loops::{chain_holder, chain_mnemonics};

fn only_compilation(analysis: &Analysis) -> Compiled<'_> {
    analysis.compiled(CompilationId::new(0))
}

#[track_caller]
fn check_loops(source: &str) {
    let assembly = Assembly::new(source);
    let analysis = analyse(&assembly.log);
    let compiled = only_compilation(&analysis);
    let path = |inst: InstId| {
        let outwards = std::iter::successors(compiled.loop_of(inst), |&id| compiled.loops[id].parent);
        let mut names: Vec<String> = outwards.map(|id| id.index().to_string()).collect();
        names.reverse();
        names.join("/")
    };
    assembly.assert(compiled.code.ids().map(path));
}

fn carried(source: &str) -> Carried {
    let analysis = analyse(Assembly::new(source).log);
    only_compilation(&analysis).explained_loops().next().unwrap().facts.carried.clone()
}

#[test]
fn cold_blocks_that_rejoin_are_part_of_one_loop() {
    check_loops(
        "
        top:    mov %r10d,%edx      // 0
        latch:  add $8,%r11d        // 0
                cmp %esi,%r11d      // 0
                jge @done           // 0
                cmp %edx,%r10d      // 0
                jge @cold           // 0
        second: cmp %edx,%r8d       // 0
                jge @top            // 0
                jmp @latch          // 0
        cold:   mov %r10d,%edx      // 0
                jmp @second         // 0
        ",
    );
}

#[test]
fn a_backward_jump_to_the_return_path_is_no_loop() {
    check_loops(
        "
              test %eax,%eax
              jne @cold
              mov $0,%eax
        exit: ret
        cold: mov $1,%eax
              jmp @exit
        ",
    );
}

#[test]
fn several_back_edges_to_one_address_are_one_loop() {
    check_loops(
        "
        top: inc %rdx          // 0
             je @done          // 0
             test %rax,%rax    // 0
             je @top           // 0
             cmp %r8,%r11      // 0
             je @top           // 0
             cmp %r9,%r8       // 0
             je @top           // 0
             ret
        ",
    );
}

#[test]
fn nested_counted_loops_are_found_without_polls() {
    check_loops(
        "
               xor %ebx,%ebx
        outer: xor %ecx,%ecx     // 0
               test %edx,%edx    // 0
               je @skip          // 0
        inner: inc %ecx          // 0/1
               cmp %edx,%ecx     // 0/1
               jl @inner         // 0/1
        skip:  inc %ebx          // 0
               cmp %esi,%ebx     // 0
               jl @outer         // 0
        ",
    );
}

#[test]
fn two_tails_behind_one_counter_are_one_loop() {
    check_loops(
        "
        clear: mov %r12b,0xc(%r13)    // 0
               jmp @latch             // 0
        set:   movb $1,0xc(%r13)      // 0
        latch: inc %r14d              // 0
               cmp %r8d,%r14d         // 0
               jge @done              // 0
               cmp %r9d,%r11d         // 0
               je @set                // 0
               cmp %ebx,%edx          // 0
               jne @cold              // 0
               jmp @clear             // 0
        ",
    );
}

#[test]
fn continue_edges_do_not_split_a_loop_within_its_strip_mining_loop() {
    let analysis = analyse(super::bytes("cases/causes/14-continue-splits-loop.log"));
    let loops: Vec<_> =
        only_compilation(&analysis).explained_loops().map(|each| (each.facts.role, each.shape.has_children)).collect();
    assert_eq!(loops, [(Role::StripMining, true), (Role::Plain, false)]);
}

#[test]
fn a_trap_does_not_return_into_the_loop() {
    check_loops(
        "
        top:  cmp %edx,%ecx           // 0
              jb @pass                // 0
              mov $0xffffffe4,%esi
              call @blob ; {runtime_call UncommonTrapBlob}
        pass: inc %ecx                // 0
              jmp @top                // 0
        ",
    );
}

#[test]
fn deep_nests_and_long_frame_chains_need_no_stack() {
    let depth = 4000;
    let heads = (0..depth).map(|level| format!("head{level}: inc %eax\n"));
    let tails = (0..depth).rev().map(|level| format!("test %eax,%eax\n jne @head{level}\n"));
    let log = Assembly::new(&heads.chain(tails).collect::<String>()).log + &"  ; - a.B::c@1 (line 2)\n".repeat(50_000);
    let run = move || {
        let analysis = analyse(log);
        assert!(crate::words::causes::verdict(&analysis).is_some());
        only_compilation(&analysis).loops.all.raw[0].insts.len()
    };
    assert_eq!(std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap(), depth * 3);
}

/// Three counted loops in a row at one line, of which the second is unrolled. Each inlines a call to its method.
fn stages_of(callees: [&str; 3]) -> Vec<String> {
    let counted = |(step, callee): (u32, &str)| {
        let own = "; - a.B::get@5 (line 10)";
        let inlined = format!("add (%rsi,%rcx,4),%eax ; - a.B::{callee}@1 (line 20) {own}\n").repeat(3);
        format!("{inlined} add $0x{step},%ecx {own}\n cmp %edx,%ecx\n")
    };
    let mut lines = String::new();
    for (index, body) in [1, 4, 1].into_iter().zip(callees).map(counted).enumerate() {
        lines += &format!("top{index}: {body} jl @top{index}\n");
    }
    let analysis = analyse(Assembly::new(&lines).log.replace(" ; - ", "\n          ; - "));
    let main = only_compilation(&analysis).explained_loops().find(|own| own.facts.carried.step() == Some(4));
    main.unwrap().stages().iter().map(|(stage, _)| format!("{stage:?}")).collect()
}

#[test]
fn only_copies_of_the_same_code_are_stages_of_one_loop() {
    assert_eq!(stages_of(["at", "at", "at"]), ["Pre", "Main", "Post"]);
    assert_eq!(stages_of(["fill", "at", "at"]), ["Main", "Post"]);
    assert!(stages_of(["fill", "at", "drain"]).is_empty());
}

#[test]
fn the_demo_has_these_main_loops() {
    // Addresses, step, vector bits, loads, range checks, and the longest chain.
    let cases = [
        ("Sum.ints", "e700-e7c3", Some(128), Some(512), 8, 0, "vpaddd %zmm10"),
        ("Sum.floats", "a5f0-a667", Some(16), None, 16, 0, "vaddss %xmm1"),
        ("RangeCheck.kept", "b550-b5a1", Some(4), None, 8, 4, ""),
        ("RangeCheck.eliminated", "c810-c83f", Some(8), None, 8, 0, ""),
        ("Max.branchy", "6340-65d0", Some(16), None, 36, 0, "shl/xor %edx"),
        ("types=3", "d0e0-d125", Some(1), None, 1, 0, "add the stack"),
        ("Divide.byVariable", "cb30-cb69", None, None, 3, 0, ""),
    ];
    for (name, span, step, bits, loads, checks, chain) in cases {
        let analysis = analyse_benchmark("demo", name);
        let main = analysis.main_loop().unwrap();
        let (compiled, facts) = (main.compiled, main.facts);
        let ends = [main.shape.insts.first(), main.shape.insts.last()]
            .map(|end| compiled.code.address(*end.unwrap()) & 0xffff);
        let longest = facts
            .carried
            .longest_chain()
            .map(|chain| format!("{} {}", chain_mnemonics(compiled, chain), chain_holder(compiled, chain)));
        assert_eq!(format!("{:04x}-{:04x}", ends[0], ends[1]), span, "{name}");
        assert_eq!((facts.carried.step(), facts.work.vector), (step, bits.map(VectorWidth::Bits)), "{name}");
        assert_eq!((facts.work.loads, main.idioms(IdiomKind::RangeCheck).count()), (loads, checks), "{name}");
        assert_eq!(longest.unwrap_or_default(), chain, "{name}");
    }
    let roles = |name| -> Vec<Role> {
        only_compilation(&analyse_benchmark("demo", name)).explained_loops().map(|each| each.facts.role).collect()
    };
    assert_eq!(roles("RangeCheck.kept"), [Role::StripMining, Role::Plain]);
    assert_eq!(roles("Escape.local"), [Role::Measurement]);
}

#[test]
fn a_step_passes_through_copies_and_calls() {
    let through_copies = "
        top: mov %r9d,%r11d
             mov %r11d,%r9d
             add $8,%r9d
             cmp $993,%r9d
             jl @top";
    let across_a_call = "
        top: call @callee
             inc %ebp
             cmp 0x10(%rsp),%ebp
             jl @top";
    let on_aarch64 = "
        top: ldr x7, [x22, #16]
             add w1, w1, #8
             cmp w1, w12
             b.lt @top";
    assert_eq!(
        [through_copies, across_a_call, on_aarch64].map(|source| carried(source).step()),
        [Some(8), Some(1), Some(8)]
    );
}

#[test]
fn a_conditional_add_or_a_chase_has_no_step() {
    let conditional = "
        top:  test %eax,%eax
              je @skip
              inc %ecx
        skip: cmp %edx,%ecx
              jl @top";
    let chase = "
        top: mov 0x10(%rcx),%rcx
             test %rcx,%rcx
             jne @top";
    assert_eq!([conditional, chase].map(|source| carried(source).step()), [None, None]);
}

#[test]
fn the_chain_of_a_very_long_loop_is_found() {
    let source = format!("top: inc %ecx\n{}cmp %esi,%ecx\njl @top", "imul %edx,%eax\n".repeat(5000));
    assert_eq!(carried(&source).longest_chain().unwrap().links.len(), 5000);
}

#[test]
fn a_loop_that_starts_above_the_listing_is_not_invented() {
    let analysis = analyse(super::bytes("own/single-default.log"));
    let loops: Vec<_> = analysis.ranked_loops().collect();
    assert_eq!(loops.len(), 1);
    assert_eq!(loops[0].shape.starts_at.map(|top| top & 0xffff), Some(0xac00));
    assert_eq!(loops[0].facts.carried, Carried::NotFollowed(NotFollowed::PartlyListed));
}

#[test]
fn overlapping_regions_count_each_address_once() {
    let analysis = analyse_benchmark("demo", "Escape.escaping");
    assert_eq!((analysis.profile.regions.len(), analysis.profile.compilations.len()), (2, 1));
    let compiled = only_compilation(&analysis);
    assert_eq!(compiled.heat.printed_sum(&compiled.code.ids().collect::<Vec<_>>())[..], [Some(88.2)]);
}
