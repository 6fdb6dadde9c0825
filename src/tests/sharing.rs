//! Pages, links and excerpts.

use super::{analyse, bytes, text};
use crate::explain::{Analysis, Compiled};
use crate::export::{self, Bundle, Excerpt, Json, Scope, Share, bundle_in_page};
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
    Share { workspace, view, notebook, scope: Scope::Everything, strip_paths: false, with_sources: true }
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
fn stripping_leaves_the_profiles_as_they_are() {
    let workspace = open("demo");
    let view = View::default();
    let notebook = Notebook::default();
    let share = Share { strip_paths: true, ..share(&workspace, &view, &notebook) };
    let removals = share.removals(&Vec::from_iter(share.part(0)));
    assert_eq!(Vec::from_iter(removals), [("/opt/jdk-21/bin/java".to_owned(), "…/java".to_owned())]);
    let stripped = workspace_of(&share.bundle(vec![Some(bytes("demo"))]));
    assert!(!stripped.documents[0].text().as_str().contains("/opt/"));
    assert_eq!(json(&stripped)["benchmarks"][9]["profiles"], json(&workspace)["benchmarks"][9]["profiles"]);
}

#[test]
fn a_stripped_page_and_the_link_beside_the_code_name_nobody() {
    let workspace = Workspace::new(vec![document("u01/run of u03.log", &bytes("cases/reading/paths.log"))]);
    let notes = [note(Place::default(), "Ask u13.")];
    let view = View::default();
    let notebook = notebook(&workspace, &notes);
    let page = Share { strip_paths: true, ..share(&workspace, &view, &notebook) }.bundle(Vec::new());

    let examined = workspace.open(Place::default());
    let compiled = hottest(examined.analysis.as_ref().unwrap());
    let insts: Vec<InstId> = compiled.code.ids().collect();
    let title = workspace.title(Place::default());
    let link = Excerpt { compiled, title, insts: &insts, event: EventId::FIRST, notes: vec![&notes[0]] }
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
        let excerpt = Excerpt { compiled, title, insts: &insts, event: EventId::FIRST, notes: Vec::new() };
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
    let excerpt = Excerpt { compiled, title, insts: &insts, event: EventId::FIRST, notes: vec![&notes[0]] };
    let summary = export::summary(&workspace, &notes, 1, None);
    let bundle = share(&workspace, &View::default(), &notebook(&workspace, &notes)).bundle(Vec::new());
    let page = export::page(VIEWER, &bundle, &workspace, &notes);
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
fn an_excerpt_shortens_the_paths_of_its_run() {
    let log = text("own/single-default.log").replace("# VM options: ", "# VM options: -Ddata=/home/ada/sets/a.bin ");
    let analysis = analyse(log);
    let compiled = hottest(&analysis);
    let insts: Vec<InstId> = compiled.code.ids().collect();
    let title = "A.b file=/home/ada/sets/b.bin".to_owned();
    let excerpt = Excerpt { compiled, title, insts: &insts, event: EventId::FIRST, notes: Vec::new() };
    assert!(excerpt.text().contains("-Ddata=…/a.bin"));
    for export in [excerpt.text(), excerpt.markdown(), excerpt.svg()] {
        assert!(!export.contains("/home/ada"), "{export}");
    }
}
