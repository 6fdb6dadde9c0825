//! Mutates real logs and runs everything on the result. `scripts/fuzz` runs it for longer.

use super::*;
use crate::export::{self, Excerpt, Scope, Share};
use crate::layout::{Folding, Heat, Sheet, flame, listing_rows, search};
use crate::legacy::analysis::inlining;
use crate::workspace::Unit;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::time::{Duration, Instant};

/// Fails only by panicking.
pub fn exercise(bytes: &[u8]) {
    let Ok(document) = Document::read("log", bytes, 1 << 24) else { return };
    let workspace = Workspace::new(vec![Rc::new(document)]);
    serde_json::to_writer(std::io::sink(), &Json { workspace: &workspace, log: 0 }).unwrap();
    export::summary(&workspace, &[], 3).terminal();
    export::comparison(&workspace, &workspace.pairs_within(0).into_iter().take(2).collect::<Vec<_>>(), &[], &[])
        .markdown();
    let view = workspace.opening_view();
    Share { workspace: &workspace, view: &view, notes: &[], scope: Scope::Current, strip_paths: true }
        .bundle(Vec::new());
    let opened = workspace.open(view.place);
    search(&workspace.documents[0].log, opened.study.as_ref(), "mov", bytes.len().is_multiple_of(2));
    let Some(study) = opened.study.as_ref().filter(|study| study.first_focus().is_some()) else { return };
    let (profile, rows) = (&study.profile, &study.profile.listings[0].rows);
    let folding = Folding { enabled: true, frames: true, event: 0, opened: &Default::default(), notes: &[] };
    Sheet::new(study, listing_rows(study, rows, &folding), 0);
    flame(&inlining::tree(profile, rows, 0));
    for &row in rows {
        study.skid(row);
        crate::legacy::isa::describe(
            profile.arch,
            profile.code[row].flow,
            profile.mnemonic(row),
            profile.operands(row),
            &study.ops[row],
        );
    }
    (0..profile.events.len()).for_each(|event| drop(Heat::new(study, 0, event, Unit::Time).print(study, 1.0, event)));
    let excerpt = Excerpt { study, title: String::new(), rows, event: 0, notes: Vec::new() };
    drop((excerpt.svg(), excerpt.markdown()));
}

const TOKENS: [&str; 24] = [
    "\n",
    " ",
    "é",
    "│",
    "%",
    ";",
    ":",
    ",",
    "(",
    "[",
    "{",
    "-",
    "0x",
    "#",
    "99999999999999999999",
    "ffffffffffffffff",
    "0",
    "....[",
    "\u{a0}",
    "&#",
    "\r",
    "$",
    "@",
    "\\u",
];

fn mutant(seeds: &[Vec<u8>], random: &mut TestRng) -> Vec<u8> {
    let mut below = |bound: usize| random.next_u64() as usize % bound.max(1);
    let seed = &seeds[below(seeds.len())];
    let start = if below(2) == 0 { 0 } else { below(seed.len()) };
    let mut bytes = seed[start..seed.len().min(start + 500 + below(30_000))].to_vec();
    for _ in 0..1 + below(60) {
        let at = below(bytes.len());
        let end = |length: usize| bytes.len().min(at + length);
        let other = &seeds[below(seeds.len())];
        let from = below(other.len());
        let (range, piece): (_, Vec<u8>) = match below(6) {
            0 => (at..end(below(200)), Vec::new()),
            1 => (at..end(1), vec![b"0123456789abcdef"[below(16)]]),
            2 => (at..end(below(20)), other[from..other.len().min(from + below(400))].to_vec()),
            3 => (at..end(1), vec![below(256) as u8]),
            _ => (at..end(below(4) * below(6)), TOKENS[below(TOKENS.len())].into()),
        };
        bytes.splice(range, piece);
    }
    if below(4) == 0 {
        bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(&b' ')
    } else {
        bytes
    }
}

/// `HOTLOOP_FUZZ_SECONDS` makes it run that long, with a new seed. `HOTLOOP_FUZZ_LOGS` names a folder of further logs.
#[test]
fn mutated_logs_never_panic() {
    let seconds =
        std::env::var("HOTLOOP_FUZZ_SECONDS").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let folders = ["own", "pasted"].map(|folder| format!("{}/tests/logs/{folder}", env!("CARGO_MANIFEST_DIR")));
    let files = folders
        .into_iter()
        .chain(std::env::var("HOTLOOP_FUZZ_LOGS"))
        .flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut seeds: Vec<Vec<u8>> = files
        .filter_map(|file| std::fs::read(file.unwrap().path()).ok())
        .filter(|seed| !crate::legacy::input::is_gzip(seed))
        .collect();
    seeds.sort();
    let seed = seconds.map_or(0, |_| std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos());
    let mut random = TestRng::from_seed(RngAlgorithm::XorShift, &(seed + 1).to_le_bytes());
    let (start, mut runs, mut failures) = (Instant::now(), 0, Vec::new());
    while seconds.map_or(runs < 600, |seconds| start.elapsed() < seconds) && failures.len() < 40 {
        let bytes = mutant(&seeds, &mut random);
        if std::panic::catch_unwind(|| exercise(&bytes)).is_err() {
            let path = std::env::temp_dir().join(format!("hotloop-panic-{runs}.log"));
            std::fs::write(&path, &bytes).unwrap();
            failures.push(path);
        }
        runs += 1;
    }
    println!("{runs} inputs");
    assert!(failures.is_empty(), "these inputs panic: {failures:?}");
}

#[test]
fn a_heading_without_code_does_not_name_the_next_benchmarks_code() {
    let text = "# Benchmark: a.B.cut\nCompiled method (c2) 100 1 4 a.B::cut (9 bytes)\n# Benchmark: a.B.next\n  0x00007f0000001000: inc %eax\n";
    exercise(text.as_bytes());
    let opened = super::benchmark(&super::read(text), "B.next");
    assert_eq!(super::study(&opened).profile.regions[0].owner.name, "");
}

#[test]
fn a_hex_dump_without_a_whole_byte_decodes_to_nothing() {
    assert!(
        crate::legacy::isa::disassemble(crate::legacy::model::Arch::X86Att, 0x1000, &[], &Default::default())
            .is_empty()
    );
}
