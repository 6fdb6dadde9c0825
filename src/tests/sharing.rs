//! Pages, links and excerpts.

use super::{analyse, bytes, text};
use crate::explain::{Analysis, Compiled};
use crate::export::{self, Bundle, Excerpt, Json, Masker, Scope, Share, bundle_in_page};
use crate::input::CLI_LIMIT;
use crate::model::{CompilationId, Diagnostic, EventId, InstId};
use crate::session::{Document, Note, Notebook, Place, Revision, Selection, Tab, View, Workspace};
use serde_json::Value;
use std::sync::Arc;

const VIEWER: &str = include_str!("../../index.html");
const MARKUP: &str = "</script><img src=x onerror=alert(1)> **bold** [a](b) ``` \x1b[2J";

fn document(name: &str, bytes: &[u8]) -> Arc<Document> {
    Arc::new(Document::read(name, bytes, CLI_LIMIT).unwrap())
}

fn open(name: &str) -> Workspace {
    Workspace::new(vec![document(name, &bytes(name))])
}

fn workspace_of(bundle: &Bundle) -> Workspace {
    Workspace::new(bundle.logs.iter().map(|log| document(&log.name, &log.bytes)).collect())
}

fn json(workspace: &Workspace) -> Value {
    serde_json::to_value(Json { workspace, log: 0 }).unwrap()
}

fn note(place: Place, text: &str) -> Note {
    Note { place, rows: None, versus: None, text: text.to_owned() }
}

fn notes_of(bundle: &Bundle) -> Vec<Note> {
    bundle.notes.iter().map(|revision| revision.note.clone()).collect()
}

fn notebook(workspace: &Workspace, notes: &[Note]) -> Notebook {
    let mut notebook = Notebook::default();
    notebook.take_in(workspace, notes.iter().cloned().map(Revision::from).collect());
    notebook
}

fn share<'a>(workspace: &'a Workspace, view: &'a View, notebook: &'a Notebook) -> Share<'a> {
    Share { workspace, view, notebook, scope: Scope::Everything, keeps_private: true, with_sources: true }
}

impl Share<'_> {
    pub fn bundle(&self, originals: Vec<Option<Vec<u8>>>) -> Bundle {
        self.pack(&self.parts(), originals).0
    }
}

fn hottest(analysis: &Analysis) -> Compiled<'_> {
    analysis.compiled(CompilationId::new(0))
}

/// These files are in format 1. They must open in every release, and are never written again.
#[test]
fn format_1_opens_whole() {
    let page = bundle_in_page(include_bytes!("../../tests/fixtures/format-1.html")).unwrap();
    let link = Bundle::from_hash(include_str!("../../tests/fixtures/format-1.link").trim()).unwrap().unwrap();
    for bundle in [page, link] {
        let rows = Some(Selection { anchor: 0x7f31_c4a1_b2c0, cursor: 0x7f31_c4a1_b2c5 });
        let versus = Some(Place::new(1, 0));
        assert_eq!(bundle.view, Some(View { tab: Tab::Compare, selection: rows, versus, ..View::default() }));
        assert_eq!(
            notes_of(&bundle),
            [
                Note { rows, ..note(Place::default(), "The <imul> waits.") },
                Note { versus, ..note(Place::default(), "Same loop.") }
            ]
        );
        let workspace = workspace_of(&bundle);
        assert_eq!(workspace.documents[1].text().as_str(), text("pasted/two-columns.txt"));
        assert_eq!(workspace.documents[0].key(), "8ccd2659799abdc9-504");
    }
}

#[test]
fn a_newer_format_a_cut_link_and_a_page_without_logs_say_so() {
    let newer = Bundle::from_json(br#"{"format":99,"logs":7}"#);
    assert!(matches!(newer, Err(Diagnostic::NewerFormat { format: 99, .. })));
    let link = include_str!("../../tests/fixtures/format-1.link");
    assert_eq!(Bundle::from_hash(&link[..200]), Some(Err(Diagnostic::DamagedShare { is_link: true })));
    assert_eq!(bundle_in_page(VIEWER.as_bytes()), Err(Diagnostic::EmptyViewer));
    assert_eq!(bundle_in_page(&VIEWER.as_bytes()[..500]), Err(Diagnostic::DamagedShare { is_link: false }));
}

#[test]
fn every_benchmark_is_the_same_when_shared_alone() {
    for name in [
        "demo",
        "own/modes-all.log",
        "own/throws.log",
        "own/forks-2.log",
        "own/printassembly-jdk8-binutils.log",
        "pasted/two-columns.txt",
    ] {
        let workspace = open(name);
        for (number, expected) in json(&workspace)["benchmarks"].as_array().unwrap().iter().enumerate() {
            let view = View { place: Place::new(0, number), ..View::default() };
            let notes = [note(view.place, "kept"), note(Place::new(0, number + 1), "left behind")];
            let notebook = notebook(&workspace, &notes);
            let bundle = Share { scope: Scope::Current, ..share(&workspace, &view, &notebook) }.bundle(Vec::new());
            let back = Bundle::from_hash(&bundle.to_hash()).unwrap().unwrap();
            assert!(json(&workspace_of(&back))["benchmarks"] == Value::from(vec![expected.clone()]), "{name} {number}");
            assert_eq!(notes_of(&back), [note(Place::default(), "kept")]);
            assert_eq!(back.view, Some(View::default()));
        }
    }
}

#[test]
fn a_stripped_page_and_the_link_beside_the_code_name_nobody() {
    let workspace = Workspace::new(vec![document("u01/run of u03.log", &bytes("cases/reading/paths.log"))]);
    let notes = [note(Place::default(), "Ask u13.")];
    let view = View::default();
    let notebook = notebook(&workspace, &notes);
    let page = Share { keeps_private: false, ..share(&workspace, &view, &notebook) }.bundle(Vec::new());

    let examined = workspace.open(Place::default());
    let compiled = hottest(examined.analysis.as_ref().unwrap());
    let insts: Vec<InstId> = compiled.code.ids().collect();
    let title = workspace.title(Place::default());
    let link = Excerpt {
        compiled,
        title,
        insts: &insts,
        event: EventId::FIRST,
        notes: vec![&notes[0]],
        masker: Some(Masker::new(&workspace).into()),
    }
    .bundle(&workspace, &notebook);

    for bundle in [page, link] {
        let log = &bundle.logs[0];
        let shared = format!("{} {} {}", log.name, String::from_utf8_lossy(&log.bytes), bundle.notes[0].note.text);
        for number in 1..=37 {
            assert!(!shared.contains(&format!("u{number:02}")), "u{number:02} in {shared}");
        }
    }
}

#[test]
fn an_excerpt_reads_back_with_its_counts_and_jumps() {
    let lines = |compiled: Compiled| -> Vec<_> {
        let code = compiled.code;
        let line = |inst| {
            let counts = compiled.heat.printed(inst).to_vec();
            (code.address(inst), code.mnemonic(inst).to_owned(), counts, code.instructions[inst].target())
        };
        code.ids().map(line).collect()
    };
    for name in [
        "demo",
        "own/events-3col.log",
        "own/showcounts-raw.log",
        "own/showcounts-norm.log",
        "own/intel-syntax.log",
        "pasted/aarch64-relative.txt",
        "pasted/two-columns.txt",
    ] {
        let original = analyse(text(name));
        let compiled = hottest(&original);
        let insts: Vec<InstId> = compiled.code.ids().collect();
        let title = "A.b · 1.000 ns/op".to_owned();
        let excerpt =
            Excerpt { compiled, title, insts: &insts, event: EventId::FIRST, notes: Vec::new(), masker: None };
        for copy in [excerpt.text(), excerpt.markdown()] {
            assert_eq!(lines(hottest(&analyse(&copy))), lines(compiled), "{name}");
        }
    }
}

#[test]
fn markup_stays_text_in_every_export() {
    let log = text("own/single-default.log").replace("demo.Sum.ints", "demo.Sum.<img src=y>");
    let workspace = Workspace::new(vec![document("run.log", log.as_bytes())]);
    let examined = workspace.open(Place::default());
    let compiled = hottest(examined.analysis.as_ref().unwrap());
    let insts: Vec<InstId> = compiled.code.ids().take(2).collect();
    let notes = [Note { rows: Some(Selection::at(compiled.code.address(insts[0]))), ..note(Place::default(), MARKUP) }];
    let title = workspace.title(Place::default());
    let excerpt =
        Excerpt { compiled, title, insts: &insts, event: EventId::FIRST, notes: vec![&notes[0]], masker: None };
    let summary = export::summary(&workspace, &notes, 1, None);
    let bundle = share(&workspace, &View::default(), &notebook(&workspace, &notes)).bundle(Vec::new());
    let page = export::page(VIEWER, &bundle, &bundle.open().unwrap());
    // Within a fence, Markdown takes all as text.
    let markdown = excerpt.markdown();
    let outside_fence = [markdown.split("```text").next().unwrap(), markdown.rsplit("```\n").next().unwrap()].concat();
    for text in [&page, &excerpt.svg(), &outside_fence, &summary.markdown()] {
        assert!(text.contains("&lt;img src=x") && !text.contains("<img") && !text.contains('\x1b'), "{text}");
    }
    assert!(summary.markdown().contains(r"\*\*bold\*\* \[a\](b) \`\`\`"));
    assert!(!summary.terminal().contains("\x1b[2J") && !excerpt.text().contains('\x1b'));
    assert_eq!(notes_of(&bundle_in_page(page.as_bytes()).unwrap()), notes);
}

#[test]
fn an_excerpt_masks_its_run_and_its_constants() {
    let workspace = open("cases/safety/secrets.log");
    let examined = workspace.open(Place::default());
    let compiled = hottest(examined.analysis.as_ref().unwrap());
    let insts: Vec<InstId> = compiled.code.ids().collect();
    let plain = Excerpt::new(compiled, "A.b file=/home/qwenlyth/sets/b.bin".to_owned(), &insts);
    assert!(plain.text().contains("made-up-one") && plain.text().contains("made-up-three"));
    let excerpt = Excerpt { masker: Some(Masker::new(&workspace).into()), ..plain };
    for export in [excerpt.text(), excerpt.markdown(), excerpt.svg()] {
        assert!(!export.contains("made-up") && !export.contains("qwenlyth"), "{export}");
    }
}

fn with_side_files(log: &str, stem: &str) -> Workspace {
    let names = [log.to_owned(), format!("{stem}.log.gz"), format!("{stem}.perf.gz")];
    Workspace::new(names.iter().map(|name| document(name, &bytes(name))).collect())
}

fn verdict(workspace: &Workspace, place: Place) -> String {
    crate::words::causes::verdict(workspace.open(place).analysis.as_ref().unwrap()).unwrap().message()
}

#[test]
fn a_copy_without_side_files_carries_the_senders_verdict() {
    let workspace = with_side_files("library/jdk25-stock.log.gz", "library/side/s25/lib.Frames.slow-AverageTime");
    let place = workspace.all_places(0).find(|&place| workspace.title(place) == "Frames.slow").unwrap();
    let sent = verdict(&workspace, place);
    assert!(sent.starts_with("A hot call was not inlined. About"), "{sent}");
    let notebook = Notebook::default();

    let view = View::comparing([Place::new(0, place.benchmark - 1), place]);
    let share = Share { scope: Scope::Current, keeps_private: false, ..share(&workspace, &view, &notebook) };
    let linked = share.pack_with_verdicts(&share.parts()[..1]).open().unwrap();
    let pair = linked.view.pair().unwrap();
    let explanation = |workspace, pair| export::compared(workspace, pair).explanation();
    assert_eq!(explanation(&linked.workspace, pair), explanation(&workspace, view.pair().unwrap()));

    let examined = workspace.open(place);
    let main = examined.analysis.as_ref().unwrap().main_loop().unwrap();
    let markdown = Excerpt::new(main.compiled, String::new(), &main.shape.insts).markdown();
    let pasted = Workspace::new(vec![document("pasted", markdown.as_bytes())]);
    for received in [verdict(&linked.workspace, pair[1]), verdict(&pasted, Place::default())] {
        assert!(received.starts_with(&sent) && received.contains("the sender's verdict"), "{received}");
    }
}

#[test]
fn a_page_without_script_has_the_loop_or_the_comparison() {
    let workspace = open("demo");
    let notebook = Notebook::default();
    let preview = |view: View| {
        let bundle = share(&workspace, &view, &notebook).bundle(Vec::new());
        export::page(VIEWER, &bundle, &bundle.open().unwrap())
    };
    assert!(preview(View { place: Place::new(0, 2), ..View::default() }).contains("The hot loop of Divide."));
    assert!(preview(View::comparing([Place::new(0, 2), Place::new(0, 3)])).contains("Where the time went"));
}

/// Release d696040 wrote these files. They must open in every later one, and are never written again.
#[test]
fn format_2_opens_whole() {
    let page = bundle_in_page(include_bytes!("../../tests/fixtures/format-2.html")).unwrap();
    let link = Bundle::from_hash(include_str!("../../tests/fixtures/format-2.link").trim()).unwrap().unwrap();
    assert_eq!(page.sources[0].name, "Sum.java");
    for bundle in [page, link] {
        let received = bundle.open().unwrap();
        assert_eq!(received.notes[0].text, "The loads wait.");
        assert_eq!(received.workspace.benchmarks(0)[0].score.as_ref().unwrap().value, 900.045);
        assert!(received.workspace.has_rows(received.view.place, received.notes[0].rows.unwrap()));
    }
}
