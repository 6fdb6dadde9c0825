//! Mutates real files and runs everything on the result. `scripts/fuzz` runs it for longer.

use super::bytes;
use super::side_files::{HSDIS, STOCK};
use crate::export::{self, Excerpt, Json, Scope, Share};
use crate::formats::{self, Source};
use crate::layout::{FlameGraph, Folding, Gauge, ListingLayout, RowOptions, Shape, listing_rows};
use crate::model::{EventId, InstId};
use crate::session::{Document, Notebook, Unit, Workspace};
use crate::words;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

const LIMIT: usize = 1 << 24;

/// Fails only by panicking.
pub fn exercise(bytes: &[u8]) {
    exercise_together(&[bytes]);
}

fn exercise_together(files: &[&[u8]]) {
    let mut documents = Vec::new();
    for bytes in files {
        match formats::read_bytes("log", bytes, LIMIT) {
            Ok(Source::Archive(archive)) => drop(formats::archive::unpack(&archive, LIMIT, drop)),
            Ok(Source::Page(page)) => drop(export::bundle_in_page(&page)),
            Ok(source) => documents.push(Arc::new(Document::new("log", source))),
            Err(refusal) => drop(words::reading::message(&refusal)),
        }
    }
    if documents.is_empty() {
        return;
    }
    let workspace = Workspace::new(documents);
    serde_json::to_writer(std::io::sink(), &Json { workspace: &workspace, log: 0 }).unwrap();
    export::summary(&workspace, &[], 3, None).terminal();
    let pairs: Vec<_> = workspace.pairs_within(0).into_iter().take(2).collect();
    export::comparison(&workspace, &pairs, &[], &[]).markdown();
    let (view, notebook) = (workspace.opening_view(), Notebook::default());
    Share {
        workspace: &workspace,
        view: &view,
        notebook: &notebook,
        scope: Scope::Current,
        keeps_private: false,
        with_sources: true,
    }
    .bundle(Vec::new());

    let examined = workspace.open(view.place);
    let Some(analysis) = &examined.analysis else { return };
    let Some(focus) = analysis.first_focus() else { return };
    let compiled = analysis.compiled(focus.compilation);
    let insts: Vec<InstId> = analysis.profile.listing(focus.compilation).code.ids().collect();
    for &inst in &insts {
        compiled.skid(inst);
        words::instructions::describe(compiled, inst);
    }
    let folding = Folding { is_enabled: true, event: EventId::FIRST, opened: &BTreeSet::new() };
    let rows = listing_rows(compiled, &RowOptions { folding, shows_frames: true, notes: &[] });
    ListingLayout::new(compiled, rows, EventId::FIRST);
    FlameGraph::new(analysis, Shape::default()).rectangles(None);
    for event in analysis.profile.scale.events.indices() {
        Gauge::new(compiled, event, Unit::Time).amount(1.0);
    }
    for decision in analysis.profile.decisions(focus.compilation) {
        drop((
            words::decisions::label(decision),
            words::decisions::sentence(decision),
            words::decisions::remedy(decision),
        ));
    }
    let excerpt = Excerpt {
        compiled,
        title: String::new(),
        insts: &insts,
        event: EventId::FIRST,
        notes: Vec::new(),
        masker: None,
    };
    drop((excerpt.svg(), excerpt.markdown()));
}

const TOKENS: [&str; 32] = [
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
    "0",
    "....[",
    "\u{a0}",
    "&#",
    "\r",
    "$",
    "@",
    "\\u",
    "'",
    "<",
    "99999999999999999999",
    "ffffffffffffffff",
    "4294967295",
    "\n</parse>\n",
    "\n<parse method='1'>\n",
    "\n\nAfter:\n",
    "\u{202e}",
    "â",
];

struct Mutator {
    random: TestRng,
    logs: Vec<Vec<u8>>,
    /// A report, and a side file that belongs to it.
    forks: Vec<[Vec<u8>; 2]>,
}

impl Mutator {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u64() as usize % bound.max(1)
    }

    fn mutate(&mut self, mut bytes: Vec<u8>, most: usize) -> Vec<u8> {
        for _ in 0..=self.below(most) {
            let start = self.below(bytes.len());
            let (length, piece): (usize, Vec<u8>) = match self.below(6) {
                0 => (self.below(200), Vec::new()),
                1 => (1, vec![b"0123456789abcdef"[self.below(16)]]),
                2 => (self.below(20), self.part_of_log(400)),
                3 => (1, vec![self.below(256) as u8]),
                _ => (self.below(4) * self.below(6), TOKENS[self.below(TOKENS.len())].into()),
            };
            bytes.splice(start..bytes.len().min(start + length), piece);
        }
        bytes
    }

    fn part_of_log(&mut self, longest: usize) -> Vec<u8> {
        let log = self.below(self.logs.len());
        let start = if self.below(2) == 0 { 0 } else { self.below(self.logs[log].len()) };
        let length = self.below(longest);
        self.logs[log][start..].iter().take(length).copied().collect()
    }

    /// Files to open together.
    fn next(&mut self) -> Vec<Vec<u8>> {
        if self.below(12) == 0 {
            // A few changes, so that the two still match most of the time.
            let fork = self.below(self.forks.len());
            let [report, side_file] = self.forks[fork].clone();
            return vec![self.mutate(report, 3), self.mutate(side_file, 40)];
        }
        let part = self.part_of_log(30_000);
        let bytes = self.mutate(part, 60);
        let lines = || bytes.split(|&byte| byte == b'\n');
        let width = 40 + self.below(120);
        vec![match self.below(8) {
            0 | 1 => {
                bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(&b' ')
            }
            2 => lines().flat_map(|line| line.chunks(width)).collect::<Vec<_>>().join(&b'\n'),
            3 => lines().map(|line| &line[..line.len().min(width)]).collect::<Vec<_>>().join(&b'\n'),
            _ => bytes,
        }]
    }
}

fn unpacked(name: &str) -> Vec<u8> {
    super::reading::source(bytes(name)).text().unwrap().as_str().into()
}

fn forks() -> Vec<[Vec<u8>; 2]> {
    let fork = |(log, title, side_file): (&str, &str, &str)| {
        let log = super::reading::log(bytes(log));
        let report = super::reading::benchmark(&log, title).span.of(log.text.as_str());
        [report.into(), unpacked(&format!("library/side/{side_file}.gz"))]
    };
    let forks = [
        (STOCK, "Frames.slow", "s25/lib.Frames.slow-AverageTime.log"),
        (STOCK, "Dot.fast", "s25/lib.Dot.fast-AverageTime.perf"),
        (HSDIS, "Varint.slow", "h25b/lib.Varint.slow-AverageTime.log"),
    ];
    forks.map(fork).into()
}

fn logs() -> Vec<Vec<u8>> {
    let folders = ["logs/own", "logs/pasted", "cases/reading", "cases/hotspot", "cases/causes", "cases/jmh"];
    let folders = folders.map(|folder| format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR")));
    let files = folders
        .into_iter()
        .chain(std::env::var("HOTLOOP_FUZZ_LOGS"))
        .flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut logs: Vec<Vec<u8>> = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok()).collect();
    logs.retain(|log| !crate::input::is_gzip(log));
    logs.sort_unstable();
    logs
}

/// `HOTLOOP_FUZZ_SECONDS` makes it run that long, with a new seed. `HOTLOOP_FUZZ_LOGS` names a folder of further logs.
#[test]
fn mutated_logs_never_panic() {
    let duration =
        std::env::var("HOTLOOP_FUZZ_SECONDS").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let seed = if duration.is_some() { std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos() } else { 1 };
    let forks = forks();
    let logs = logs().into_iter().chain(forks.iter().map(|[_, side_file]| side_file.clone())).collect();
    let mut mutator = Mutator { random: TestRng::from_seed(RngAlgorithm::XorShift, &seed.to_le_bytes()), logs, forks };
    let start = Instant::now();
    let mut runs = 0;
    let mut failures = Vec::new();
    while duration.map_or(runs < 400, |duration| start.elapsed() < duration) && failures.len() < 40 {
        let files = mutator.next();
        if std::panic::catch_unwind(|| exercise_together(&files.iter().map(Vec::as_slice).collect::<Vec<_>>())).is_err()
        {
            for (number, file) in files.iter().enumerate() {
                let path = std::env::temp_dir().join(format!("hotloop-panic-{runs}-{number}.log"));
                std::fs::write(&path, file).unwrap();
                failures.push(path);
            }
        }
        runs += 1;
    }
    println!("{runs} inputs");
    assert!(failures.is_empty(), "these inputs panic: {failures:?}");
}
