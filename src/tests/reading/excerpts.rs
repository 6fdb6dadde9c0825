//! Lines that people paste: one excerpt, several in one text, and hotloop's own.

use super::{log, profile};
use crate::link;
use crate::model::{Arch, Coverage, Diagnostic, EventId, Log};
use crate::tests::{analyse, bytes, text};

/// Each excerpt's title, number of events, and share of the first.
fn excerpts(log: &Log) -> Vec<(String, usize, f64)> {
    let with_code = log.benchmarks.iter().filter(|benchmark| benchmark.has_regions());
    let summary = |benchmark: &crate::model::Benchmark| {
        let profile = link::join(log, &benchmark.reports[0], &[]);
        (
            benchmark.title(),
            profile.scale.events.len(),
            profile.scale.rounded(profile.listed_share(EventId::FIRST).unwrap().0),
        )
    };
    with_code.map(summary).collect()
}

fn lines(start: u64, percents: &[f64]) -> String {
    let line = |(index, percent): (usize, &f64)| {
        format!("{percent:7.2}%    {:#018x}:   inc    %eax\n", start + 2 * index as u64)
    };
    percents.iter().enumerate().map(line).collect()
}

#[test]
fn pasted_fragments_keep_their_columns_and_loops() {
    let cases: [(&str, Arch, &[f64]); 7] = [
        ("bare-loop.txt", Arch::X86Att, &[93.0]),
        ("two-columns.txt", Arch::X86Att, &[61.5, 72.25]),
        ("windows-intel.txt", Arch::X86Intel, &[88.75]),
        ("aarch64-binutils.txt", Arch::Aarch64, &[90.5]),
        ("riscv.txt", Arch::Riscv, &[87.25]),
        ("java-comment.txt", Arch::X86Att, &[93.0]),
        ("edited-by-hand.md", Arch::X86Att, &[74.83]),
    ];
    for (name, arch, counts) in cases {
        let pasted = bytes(&format!("pasted/{name}"));
        assert_eq!(
            log(&pasted).benchmarks.iter().map(|benchmark| benchmark.title()).collect::<Vec<_>>(),
            ["Fragment"],
            "{name}"
        );
        let analysis = analyse(pasted);
        let main_loop = analysis.main_loop().unwrap();
        let sums: Vec<f64> =
            analysis.profile.listing(0.into()).heat.printed_sum(&main_loop.shape.insts).into_iter().flatten().collect();
        assert_eq!((analysis.profile.arch, &sums[..]), (arch, counts), "{name}");
    }
}

#[test]
fn an_unknown_instruction_set_still_gets_heat() {
    let analysis = analyse(
        "1.00%  0x00007f0000000000: ld r10,8(r3)\n\
         2.00%  0x00007f0000000004: add r9,r9,r10\n\
         3.00%  0x00007f0000000008: blt 0x00007f0000000000\n",
    );
    assert_eq!((analysis.profile.arch, analysis.main_loop().is_some()), (Arch::Unknown, false));
    assert_eq!(analysis.profile.listing(0.into()).heat.printed(2.into()), [Some(3.0)]);
}

#[test]
fn each_excerpt_is_a_profile_with_the_title_that_the_text_gives_it() {
    let read = |name: &str| excerpts(&log(bytes(&format!("cases/reading/{name}"))));
    assert_eq!(read("before-and-after.md"), [("Before".into(), 1, 91.3), ("After".into(), 1, 87.7)]);
    assert_eq!(
        read("same-addresses.txt"),
        [("With the flag off I get".into(), 1, 89.0), ("and with it on".into(), 1, 90.0)]
    );
    assert_eq!(
        read("one-and-two-columns.md"),
        [("Cycles and instructions of the new code".into(), 2, 25.8), ("The old code, cycles only".into(), 1, 46.6)]
    );
}

#[test]
fn excerpts_without_a_word_between_them_are_told_apart_by_their_numbers() {
    let first = lines(0x7f00_0000_1000, &[30.0, 40.0]);
    for second in [
        lines(0x7f00_0000_1000, &[10.0, 10.0]),
        lines(0x7f00_0000_1100, &[30.0, 40.0]),
        lines(0x7e00_0000_1000, &[1.0]),
    ] {
        let titles: Vec<String> =
            excerpts(&log(format!("{first}\n{second}"))).into_iter().map(|excerpt| excerpt.0).collect();
        assert_eq!(titles, ["Excerpt 1", "Excerpt 2"], "{second}");
    }
}

#[test]
fn lines_that_were_left_out_do_not_split_a_listing() {
    let first = lines(0x7f00_0000_1000, &[30.0, 40.0]);
    let (near, far) = (lines(0x7f00_0000_1100, &[20.0]), lines(0x7f00_0040_0000, &[20.0]));
    let overlapping = lines(0x7f00_0000_1002, &[40.0, 20.0]);
    let gaps = [
        ("...\n", &far),
        ("\n", &far),
        ("  [snip]\n", &far),
        ("<... 12 lines ...>\n", &far),
        ("```\nand further down\n```\n", &near),
        ("\n", &overlapping),
    ];
    for (gap, rest) in gaps {
        assert_eq!(excerpts(&log(format!("{first}{gap}{rest}"))), [("Fragment".into(), 1, 90.0)], "{gap}");
    }
}

#[test]
fn excerpts_with_jmhs_headings_get_titles_too() {
    let whole = text("cases/reading/unwrapped.log");
    let region = &whole[whole.find("....[Hottest Region 1").unwrap()..whole.find("....[Hottest Regions").unwrap()];
    let log = log(format!("### Baseline\n```\n{region}```\n**With the patch:**\n```\n{region}```\n"));
    assert_eq!(excerpts(&log), [("Baseline".into(), 1, 90.0), ("With the patch".into(), 1, 90.0)]);
}

#[test]
fn a_post_opens_on_its_first_excerpt_and_is_ready_to_compare() {
    let workspace = crate::session::Workspace::new(vec![
        crate::session::Document::read("post", &bytes("cases/reading/before-and-after.md"), 1 << 20).unwrap().into(),
    ]);
    let summary = crate::export::summary(&workspace, &[], usize::MAX, None).markdown();
    assert!(!summary.contains("This is a row of scores") && !summary.contains("perfasm"), "{summary}");
    let comparison = crate::export::comparison(&workspace, &workspace.pairs_within(0), &[], &[]).markdown();
    assert!(
        comparison.contains("After is 8.01× faster than Before") && !comparison.contains("too few samples"),
        "{comparison}"
    );
    assert!(!comparison.contains("unknown code"), "{comparison}");
    assert!(
        workspace.pairs_within(0).iter().any(|pair| pair.map(|place| workspace.title(place)) == ["Before", "After"])
    );
    assert_eq!(workspace.title(workspace.opening_view().place), "Before");
}

#[test]
fn an_excerpt_of_hotloops_own_keeps_what_qualifies_it() {
    let excerpt = format!(
        "\
# VM version: JDK 17.0.9, Zing 64-Bit Tiered VM
# Benchmark mode: Average time, time/op
# Benchmark: demo.Sum.ints
# Parameters: (size = 4096)
# Excerpt score: 153.500 ± 1.200 ns/op
# Excerpt of: c2, level 4, demo.Sum::ints, compile id 491
# Excerpt heat: partial
# Warning: Most heat is missing.
 Column 1: cpu-clock (16269 events)

{}  ...
{}",
        lines(0x7f00_0000_1000, &[3.0]),
        lines(0x7f00_0000_1100, &[4.0])
    );
    let log = log(&excerpt);
    let [benchmark] = &log.benchmarks[..] else { panic!("{} benchmarks", log.benchmarks.len()) };
    assert_eq!((benchmark.title().as_str(), benchmark.score.as_ref().unwrap().value), ("Sum.ints (size=4096)", 153.5));
    let profile = profile(&excerpt);
    assert_eq!((profile.coverage, profile.listing(0.into()).heat.share(0.into(), &[])), (Coverage::Partial, None));
    assert_eq!(profile.compilations[0].owner.compilation(), "C2 #491");
    assert_eq!(profile.scale.events[0].name.as_deref(), Some("cpu-clock"));
    assert_eq!(profile.diagnostics, [Diagnostic::Quoted("Most heat is missing.".to_owned())]);
}
