//! Code side by side.

use super::{Contender, compare_texts};
use crate::explain::compare::Difference::{self, *};
use crate::explain::compare::{align, compilation_pairs};
use crate::model::CompilationId;
use crate::tests::assembly::Assembly;

use crate::tests::{analyse, bytes, reading};

fn differences(sources: [&str; 2]) -> Vec<Difference> {
    let analyses = sources.map(|source| analyse(Assembly::new(source).log));
    let pairs = align(analyses.each_ref().map(|analysis| analysis.compiled(CompilationId::new(0))));
    pairs.iter().map(|pair| pair.difference).collect()
}

#[test]
fn registers_stack_offsets_and_syntax_are_not_differences() {
    let att = "
        top: mov 0x10(%rsi,%rcx,4),%eax
             mov %eax,0x8(%rsp)
             movabs $0x7f0011223344,%r10
             add $0x4,%ecx
             jl @top";
    let intel = "
        top: mov r9d,DWORD PTR [rdi+r8*4+0x10]
             mov DWORD PTR [rsp+0x30],r9d
             movabs r11,0x7f0099887766
             add r8d,0x4
             jl @top";
    assert_eq!(differences([att, intel]), [Same; 5]);
    let edited = att.replace("$0x4", "$0x8").replace("jl", "imul %eax,%eax\n jl");
    assert_eq!(differences([att, &edited]), [Same, Same, Same, Changed, OneSided, Same]);
    assert_eq!(differences([att, "top: ldr w1, [x2, #16]\n b.lt @top"]), [Unaligned; 5]);
}

#[test]
fn swapping_the_sides_only_swaps_the_alignment() {
    let log = reading::log(bytes("demo"));
    let contenders: Vec<Contender> = (0..log.benchmarks.len()).map(|index| Contender::new(&log, index)).collect();
    for pair in contenders.windows(2) {
        let [first, second] = [0, 1].map(|side| pair[side].analysis.as_ref().unwrap().compiled(CompilationId::new(0)));
        let mut swapped = align([second, first]);
        for row in &mut swapped {
            row.insts.reverse();
        }
        assert_eq!(align([first, second]), swapped);
    }
}

#[test]
fn the_code_opens_on_the_loop_that_the_facts_describe() {
    let log = reading::log(bytes("demo"));
    let contenders = ["Max.branchy", "Max.cmov"].map(|title| Contender::titled(&log, title));
    let sides = contenders.each_ref().map(Contender::side);
    assert_eq!(compilation_pairs(sides)[0], sides.map(|side| Some(side.main_loop().unwrap().compiled.id)));
}

#[test]
fn a_chain_that_was_not_looked_for_is_unknown() {
    let nested = "
        20.0% outer: imul %edx,%ebx
        20.0%        imul %edx,%ebx
              inner: dec %ecx
                     jne @inner
        20.0%        dec %esi
                     jne @outer";
    let plain = "
        60.0% top: dec %ecx
                   jne @top";
    let text = compare_texts([nested, plain].map(|source| Assembly::new(source).log));
    let row = text.loop_facts.iter().find(|row| row.label == "Carried chain").unwrap();
    assert_eq!(row.values, ["unknown", "none found"]);
}
