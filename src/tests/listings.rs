//! Saved logs, hex dumps and plain listings.

use super::reading::{log, profile, source};
use super::side_files::join;
use super::{analyse, bytes, text};
use crate::explain::Analysis;
use crate::link::Profile;
use crate::model::{Arch, Body, Coverage, Diagnostic, EventId, Flow, InstRef};
use crate::words::reading::message;

const SAVED: &str = "own/savelog.hotspot-annotated.txt.gz";

fn with_saved(report: &str) -> Profile {
    join(&log(report), "", &[("saved".to_owned(), source(bytes(SAVED)))])
}

fn texts(profile: &Profile, compilation: usize) -> Vec<String> {
    let code = &profile.listing(compilation.into()).code;
    code.ids().map(|inst| format!("{} {}", code.mnemonic(inst), code.operands(inst)).trim().to_owned()).collect()
}

/// The step of the innermost loop around an instruction.
fn step(analysis: &Analysis, place: InstRef) -> Option<i64> {
    analysis.compiled(place.compilation).loop_around(place.inst).unwrap().facts.carried.step()
}

#[test]
fn a_saved_log_alone_ranks_whole_methods() {
    let analysis = Analysis::new(profile(bytes(SAVED)), None, Default::default());
    let profile = &analysis.profile;
    let hottest = analysis.first_focus().unwrap();
    let listing = profile.listing(hottest.compilation);
    assert_eq!(
        (listing.code.address(hottest.inst), listing.heat.printed(hottest.inst)),
        (0x7f64_a4ef_6ffd, &[Some(3.79)][..])
    );
    assert_eq!(
        (profile.compilations[0].owner.name.as_str(), listing.code.label(0.into())),
        ("demo.Max::branchy", "Entry Point")
    );
    assert!(profile.regions.iter().any(|region| region.owner.short_name() == "aastore"));
    assert_eq!(step(&analysis, hottest), Some(16));

    // What the index says of each compilation is what its lines say, and no address is in two.
    let mut instructions = 0;
    for (id, compilation) in profile.compilations.iter_enumerated() {
        let listing = profile.listing(id);
        let all: Vec<_> = listing.code.ids().collect();
        assert_eq!(listing.heat.weight_of(EventId::FIRST, &all), compilation.weights[0].unwrap_or(0.0));
        let is_own = |address| profile.find(address).is_some_and(|found| found.compilation == id);
        let own = all.iter().filter(|&&inst| is_own(listing.code.address(inst))).count();
        assert!(own == all.len() || compilation.weights[0].is_none(), "{:?}", compilation.owner);
        instructions += own;
    }
    assert!(instructions > 100_000 && profile.compilations.len() == 972);
}

#[test]
fn a_saved_log_fills_in_its_own_report() {
    let report = text("own/savelog.log");
    let loops = |profile: Profile| {
        Analysis::new(profile, None, Default::default()).compiled(0.into()).explained_loops().count()
    };
    let merged = with_saved(&report);
    assert_eq!((merged.regions[0].total.as_deref(), &merged.diagnostics[..]), (Some(&[Some(96.21)][..]), &[][..]));
    assert!(merged.is_filled_in && merged.compilations[0].is_complete);
    assert_eq!(merged.instructions_of(0.into()).len(), profile(&report).instructions_of(0.into()).len());
    assert!(loops(merged) > loops(profile(&report)));

    let (head, rest) = report.split_once("compile id 490 \n").unwrap();
    let tail = &rest[rest.find("\n.....").unwrap()..];
    let too_big = with_saved(&format!(
        "{head}compile id 490\n <region is too big to display, has 1017 lines, but threshold is 1000>{tail}"
    ));
    assert!(too_big.instructions_of(0.into()).len() > 200 && too_big.diagnostics.is_empty());
}

#[test]
fn a_saved_log_from_another_run_is_refused_with_the_reason() {
    let report = text("own/savelog.log");
    let other_runs = [
        (report.replace("0x00007f64a4", "0x00007f00a4"), "no instruction at"),
        (report.replace("3.79%", "3.70%"), "3.79% there and 3.70% here"),
        (report.replace("compile id 490", "compile id 491"), "does not have this compilation of Max::branchy"),
    ];
    for (report, why) in other_runs {
        let profile = with_saved(&report);
        let message = message(&profile.diagnostics[0]);
        assert!(
            !profile.is_filled_in && message.kind == "saved_log_mismatch" && message.message.contains(why),
            "{message:?}"
        );
    }
}

#[test]
fn a_hex_dump_decodes_and_counts_each_address_once() {
    let analysis = analyse(bytes("own/nohsdis-jdk17.log"));
    let profile = &analysis.profile;
    let listing = profile.listing(0.into());
    let code = &listing.code;
    let latch = profile.find(0x7f3a_20ef_5c47).unwrap();
    assert_eq!((code.mnemonic(latch.inst), code.instructions[latch.inst].target()), ("jle", Some(0x7f3a_20ef_59c0)));
    assert_eq!(step(&analysis, latch), Some(16));
    assert_eq!(code.instructions.iter().filter(|instruction| instruction.flow != Flow::Data).count(), 201);
    let sampled = code.find(0x7f3a_20ef_59dc).unwrap();
    assert_eq!((code.operands(sampled), listing.heat.printed(sampled)), ("%r10d,%r11d", &[Some(0.07)][..]));
    assert_eq!(code.bytecode_text(code.instructions[sampled].scope), "iload_1");
    assert_eq!(code.operands(code.find(0x7f3a_20ef_59c0).unwrap()), "0xc(%rsi),%r11d");
    assert_eq!((profile.coverage, listing.heat.share(EventId::FIRST, &[sampled])), (Coverage::Partial, None));
}

#[test]
fn an_aarch64_dump_is_told_by_its_bytes() {
    let analysis = analyse("  0x0000000112765dd0: 2b10 40b9 | 4204 0011 | 5f00 036b | abff ff54 | c003 5fd6\n");
    assert_eq!(
        texts(&analysis.profile, 0),
        ["ldr w11, [x1, #0x10]", "add w2, w2, #0x1", "cmp w2, w3", "b.lt 0x0000000112765dd0", "ret"]
    );
    assert_eq!(step(&analysis, analysis.profile.find(0x1_1276_5dd0).unwrap()), Some(1));
}

#[test]
fn words_that_are_not_decoded_are_reported() {
    // The second word is one of SVE's rarer instructions.
    let dump = "  0x0000000112765dd0: 2b10 40b9 | 2038 a005 | 4204 0011 | 5f00 036b | 8bff ff54 | c003 5fd6\n";
    for text in [format!("\n{dump}"), format!("Compiled method (c2) 1 7 4 a.B::run (9 bytes)\n{dump}")] {
        assert_eq!(profile(text).diagnostics, [Diagnostic::UndecodedWords { words: 1, line: 2 }]);
    }
    assert_eq!(profile(dump.replace("2038 a005", "4204 0011")).diagnostics, []);
}

#[test]
fn the_start_of_the_instructions_is_the_start_of_one() {
    assert_eq!(
        texts(&profile(bytes("cases/hotspot/jdk26-entry-hex.txt")), 0)[..3],
        ["xchg %ax,%ax", "mov 0x8(%rsi),%r10d", "cmp 0x8(%rax),%r10d"]
    );
    assert!(profile(bytes("hotspot/x64-jdk26-hex.log.gz")).regions.iter().all(|region| region.body == Body::HexDump));
}

#[test]
fn jdk_11_names_a_method_twice() {
    let both = text("cases/hotspot/jdk11-heading.txt");
    let owner = |text: &str| profile(text).compilations[0].owner.clone();
    assert_eq!((owner(&both).name.as_str(), owner(&both).compilation().as_str()), ("quince.Loom::twist", "C2 #7"));
    assert_eq!(owner(both.split_once('\n').unwrap().1).name, "quince.Loom::twist");
}

#[test]
fn plain_listings_are_compilations_with_loops_and_no_heat() {
    for name in ["own/printassembly-jdk25-binutils.log", "own/printassembly-jdk25-none.log"] {
        let analysis = analyse(bytes(name));
        let profile = &analysis.profile;
        let compilations: Vec<String> =
            profile.compilations.iter().map(|compilation| compilation.owner.compilation()).collect();
        assert_eq!(compilations, ["C1 OSR #8", "C1 #9", "C2 OSR #10", "C2 #11"]);
        assert_eq!((profile.coverage, profile.scale.events.len()), (Coverage::None, 0));
        assert_eq!(analysis.compiled(0.into()).explained_loops().next().unwrap().facts.carried.step(), Some(1));
    }
}

#[test]
fn a_method_in_the_middle_of_a_stub_takes_none_of_its_lines() {
    let profile = profile(
        "\
<hotspot_log>
Compiled method (c2) 1 7 4 a.B::hot (1 bytes)
  9.00%  0x00007f0000080000: neg %eax
Decoding VtableStub itbl[0]@12
  5.00%  0x00007f0000010000: inc %eax
Compiled method (c1) 2 8 3 a.B::cold (1 bytes)
         0x00007f00000f0000: dec %eax
  2.00%  0x00007f0000010002: ret
",
    );
    assert_eq!(
        [texts(&profile, 0), texts(&profile, 1), texts(&profile, 2)],
        [&["neg %eax"][..], &["inc %eax", "ret"], &["dec %eax"]]
    );
    assert_eq!(profile.find(0x7f00_0008_0000).unwrap().compilation, 0);
}

#[test]
fn interleaved_compiler_threads_and_reused_addresses_are_kept_apart() {
    let profile = profile(
        "\
<hotspot_log>
<writer thread='1'/>
Compiled method (c1) 1 7 3 a.B::one (1 bytes)
         0x00007f0000000000: inc %eax
<writer thread='2'/>
Compiled method (c2) 2 8 4 a.B::two (1 bytes)
  9.00%  0x00007f0000001000: dec %eax
<writer thread='1'/>
         0x00007f0000000002: ret
Compiled method (c2) 3 9 4 a.B::three (1 bytes)
  9.00%  0x00007f0000001000: neg %eax
",
    );
    assert_eq!(
        [texts(&profile, 0), texts(&profile, 1), texts(&profile, 2)],
        [&["neg %eax"][..], &["inc %eax", "ret"], &["dec %eax"]]
    );
    assert_eq!(
        profile.compilations.iter().map(|compilation| compilation.weights[0]).collect::<Vec<_>>(),
        [Some(9.0), None, None]
    );
    assert_eq!(profile.find(0x7f00_0000_1000).unwrap().compilation, 0);
}

#[test]
fn a_heading_without_code_does_not_name_the_next_benchmarks_code() {
    let text = "# Benchmark: a.B.cut\nCompiled method (c2) 100 1 4 a.B::cut (9 bytes)\n# Benchmark: a.B.next\n  0x00007f0000001000: inc %eax\n";
    assert_eq!(profile(text).regions[0].owner.name, "");
}

#[test]
fn an_instruction_that_the_edge_of_a_region_cuts_is_decoded_whole() {
    let region = |number: usize, line: &str| {
        let rule = ".".repeat(100);
        format!("....[Hottest Region {number}]\nc2, level 4, a.B::run, version 1\n{line}\n{rule}\n 50.00%  <total>\n")
    };
    let first = region(1, " 50.00%  0x00007f0000001000: 8b46 0c8b | c1ff c13b");
    let second = region(2, "         0x00007f0000001008: ca7c f5c3");
    assert_eq!(
        texts(&profile(first + &second), 0),
        ["mov 0xc(%rsi),%eax", "mov %ecx,%eax", "inc %ecx", "cmp %edx,%ecx", "jl 0x00007f0000001000", "ret"]
    );
}

#[test]
fn a_short_loop_with_a_division_is_told_as_x86() {
    let dump = "  0x00007fcbbed001fc: 0000 0000 | 498b 44e9 | 1048 9948 | f7fb 8bd2 | 443b c20f | 8690 0000 | 00ff 4497 | 10ff c53b
                  0x00007fcbbed0021c: cd7f e149 | ffc3 80be | 9400 0000 | 000f 8537 | 0000 004d | 8b87 4803\n";
    assert_eq!(profile(dump).arch, Arch::X86Att);
}
