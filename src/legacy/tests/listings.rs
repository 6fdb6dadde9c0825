//! Saved logs, hex dumps and plain listings.

use super::*;
use crate::legacy::model::Flow;

const SAVED: &str = "own/savelog.hotspot-annotated.txt.gz";

fn with_saved(report: String) -> Rc<Opened> {
    let report = Rc::new(Document::read("report", report.as_bytes(), CLI_LIMIT).unwrap());
    Workspace::new([vec![report], open(&[SAVED]).documents].concat()).open(Place::default())
}

#[test]
fn a_saved_log_alone_ranks_whole_methods() {
    let opened = benchmark(&open(&[SAVED]), "");
    let (study, profile) = (study(&opened), &study(&opened).profile);
    let hottest = study.first_focus().unwrap();
    assert_eq!((profile.code[hottest].address, profile.counts(hottest)), (0x7f64_a4ef_6ffd, &[Some(3.79)][..]));
    assert_eq!(
        (profile.owner(0).name.as_str(), profile.label(profile.listings[0].rows[0])),
        ("demo.Max::branchy", "Entry Point")
    );
    assert!(profile.code.len() > 100_000);
    assert!(profile.regions.iter().any(|region| region.owner.short_name() == "aastore"));
    assert_eq!(study.loop_of(hottest).unwrap().facts.step, Some(16));
}

#[test]
fn a_saved_log_fills_in_its_own_report() {
    let report = text("own/savelog.log");
    let (alone, merged) = (benchmark(&read(&report), ""), with_saved(report.clone()));
    let depth = |opened: &Opened| {
        let study = study(opened);
        std::iter::successors(study.loop_of(study.first_focus().unwrap()), |found| {
            found.parent.map(|parent| &study.loops[parent])
        })
        .count()
    };
    assert_eq!((depth(&alone), depth(&merged)), (1, 2));
    assert_eq!((study(&merged).profile.regions[0].total.clone(), merged.advice.len()), (Some(vec![Some(96.21)]), 0));

    let (head, rest) = report.split_once("compile id 490 \n").unwrap();
    let too_big = with_saved(format!(
        "{head}compile id 490\n <region is too big to display, has 1017 lines, but threshold is 1000>\n{}",
        &rest[rest.find("\n.....").unwrap()..]
    ));
    assert!(study(&too_big).profile.regions[0].rows.len() > 200 && too_big.advice.is_empty());
}

#[test]
fn a_saved_log_from_another_run_is_refused_with_the_reason() {
    for (report, why) in [
        (text("own/forks-2.log"), "no instruction at"),
        (text("own/savelog.log").replace("3.79%", "3.70%"), "3.79% there and 3.70% here"),
    ] {
        let opened = with_saved(report);
        assert!(!study(&opened).profile.filled_in && opened.advice[0].message.contains(why), "{:?}", opened.advice);
    }
}

#[test]
fn a_hex_dump_decodes_and_counts_each_address_once() {
    let opened = benchmark(&open(&["own/nohsdis-jdk17.log"]), "");
    let (study, profile) = (study(&opened), &study(&opened).profile);
    let close = profile.find(0x7f3a_20ef_5c47).unwrap();
    assert_eq!((profile.mnemonic(close), profile.code[close].target()), ("jle", Some(0x7f3a_20ef_59c0)));
    assert_eq!(study.loop_of(close).unwrap().facts.step, Some(16));
    assert_eq!(profile.code.iter().filter(|instruction| instruction.flow != Flow::Data).count(), 201);
    let row = profile.find(0x7f3a_20ef_59dc).unwrap();
    assert_eq!(
        (profile.operands(row), profile.counts(row), profile.bytecode(profile.code[row].scope)),
        ("%r10d,%r11d", &[Some(0.07)][..], "iload_1")
    );
    assert_eq!(profile.operands(profile.find(0x7f3a_20ef_59c0).unwrap()), "0xc(%rsi),%r11d");
    assert!(opened.advice[0].message.contains("of this code's 95.5% could be placed"), "{:?}", opened.advice);
}

#[test]
fn an_aarch64_dump_is_told_by_its_bytes() {
    let opened =
        benchmark(&read("  0x0000000112765dd0: 2b10 40b9 | 4204 0011 | 5f00 036b | abff ff54 | c003 5fd6\n"), "");
    let profile = &study(&opened).profile;
    let texts: Vec<String> = (0..5).map(|row| format!("{} {}", profile.mnemonic(row), profile.operands(row))).collect();
    assert_eq!(texts, ["ldr w11, [x1, #0x10]", "add w2, w2, #0x1", "cmp w2, w3", "b.lt 0x0000000112765dd0", "ret "]);
    assert_eq!(study(&opened).loops[0].facts.step, Some(1));
}

#[test]
fn plain_listings_are_compilations_with_loops_and_no_heat() {
    for name in ["own/printassembly-jdk25-binutils.log", "own/printassembly-jdk25-none.log"] {
        let workspace = open(&[name]);
        let opened = benchmark(&workspace, "");
        let (study, profile) = (study(&opened), &study(&opened).profile);
        let compilations: Vec<String> =
            (0..profile.listings.len()).map(|listing| profile.owner(listing).compilation()).collect();
        assert_eq!(
            (compilations.join(", ").as_str(), profile.events.len()),
            ("C1 OSR #8, C1 #9, C2 OSR #10, C2 #11", 0)
        );
        assert_eq!((study.loops[study.ranked_loops()[0]].facts.vector_bits, workspace.pairs_within(0).len()), (512, 3));
        assert_eq!(study.loops[0].facts.step, Some(1));
    }
}

#[test]
fn interleaved_compiler_threads_and_reused_addresses_are_kept_apart() {
    let log = "<hotspot_log>\n<writer thread='1'/>\nCompiled method (c1) 1 7 3 a.B::one (1 bytes)\n 0x00007f0000000000: inc %eax\n\
               <writer thread='2'/>\nCompiled method (c2) 2 8 4 a.B::two (1 bytes)\n 0x00007f0000001000: dec %eax\n\
               <writer thread='1'/>\n 0x00007f0000000002: ret\nCompiled method (c2) 3 9 4 a.B::three (1 bytes)\n 0x00007f0000001000: neg %eax\n";
    let opened = benchmark(&read(log), "");
    let profile = &study(&opened).profile;
    let code: Vec<Vec<&str>> =
        profile.regions.iter().map(|region| region.rows.iter().map(|&row| profile.mnemonic(row)).collect()).collect();
    assert_eq!(code, [vec!["inc", "ret"], vec!["dec"], vec!["neg"]]);
}
