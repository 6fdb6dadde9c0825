//! Pages, links and excerpts.

use super::*;
use crate::export::{self, Bundle, Excerpt, Scope, Share, bundle_in_page};
use crate::workspace::{Note, Selection, Tab, View};

const VIEWER: &str = include_str!("../../index.html");
const MARKUP: &str = "</script><img src=x onerror=alert(1)> **bold** [a](b) ``` \x1b[2J";

fn workspace_of(bundle: &Bundle) -> Workspace {
    Workspace::new(
        bundle.logs.iter().map(|(name, bytes)| Rc::new(Document::read(name, bytes, CLI_LIMIT).unwrap())).collect(),
    )
}

fn note(place: Place, text: &str) -> Note {
    Note { place, rows: None, versus: None, text: text.to_owned() }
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
            bundle.notes,
            [
                Note { rows, ..note(Place::default(), "The <imul> waits.") },
                Note { versus, ..note(Place::default(), "Same loop.") }
            ]
        );
        let workspace = workspace_of(&bundle);
        assert_eq!(workspace.documents[1].log.text.as_str(), text("pasted/two-columns.txt"));
        assert_eq!(workspace.documents[0].fingerprint(), "8ccd2659799abdc9-504");
    }
}

#[test]
fn a_newer_format_and_a_cut_link_say_so() {
    assert_eq!(Bundle::from_json(br#"{"format":2,"logs":7}"#, "link").unwrap_err().kind, "newer_format");
    let hash = include_str!("../../tests/fixtures/format-1.link");
    assert_eq!(Bundle::from_hash(&hash[..200]).unwrap().unwrap_err().kind, "damaged_share");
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
        let workspace = open(&[name]);
        for (at, expected) in json(&workspace)["benchmarks"].as_array().unwrap().iter().enumerate() {
            let view = View { place: Place::new(0, at), ..View::default() };
            let notes = [note(view.place, "kept"), note(Place::new(0, at + 1), "left behind")];
            let bundle =
                Share { workspace: &workspace, view: &view, notes: &notes, scope: Scope::Current, strip_paths: false }
                    .bundle(Vec::new());
            let back = Bundle::from_hash(&bundle.to_hash()).unwrap().unwrap();
            assert!(json(&workspace_of(&back))["benchmarks"] == Value::from(vec![expected.clone()]), "{name} {at}");
            assert_eq!((back.view, back.notes), (Some(View::default()), vec![note(Place::default(), "kept")]));
        }
    }
}

#[test]
fn stripped_paths_are_in_no_part_of_the_page() {
    let workspace = open(&["demo"]);
    let share = Share {
        workspace: &workspace,
        view: &View::default(),
        notes: &[],
        scope: Scope::Everything,
        strip_paths: true,
    };
    assert_eq!(Vec::from_iter(share.removals()), [("/opt/jdk-21/bin/java".to_owned(), "…/java".to_owned())]);
    let bundle = share.bundle(vec![Some(bytes("demo"))]);
    let stripped = workspace_of(&bundle_in_page(export::page(VIEWER, &bundle, &workspace).as_bytes()).unwrap());
    assert!(!stripped.documents[0].log.text.as_str().contains("/opt/"));
    assert_eq!(json(&stripped)["benchmarks"][9]["profiles"], json(&workspace)["benchmarks"][9]["profiles"]);
}

#[test]
fn an_excerpt_reads_back_with_its_counts_and_jumps() {
    for name in [
        "demo",
        "own/events-3col.log",
        "own/showcounts-raw.log",
        "own/showcounts-norm.log",
        "own/intel-syntax.log",
        "pasted/aarch64-relative.txt",
        "pasted/two-columns.txt",
    ] {
        let opened = benchmark(&open(&[name]), "");
        let original = &study(&opened).profile;
        let rows = &original.listings[0].rows;
        let excerpt =
            Excerpt {
                study: study(&opened), title: "A.b · 1.000 ns/op".to_owned(), rows, event: 0, notes: Vec::new()
            };
        for copy in [excerpt.text(), excerpt.markdown()] {
            let opened = benchmark(&read(copy), "");
            let line = |profile: &crate::legacy::model::Profile, row: usize| {
                (
                    profile.code[row].address,
                    profile.mnemonic(row).to_owned(),
                    profile.counts(row).to_vec(),
                    profile.code[row].target(),
                )
            };
            let back = &study(&opened).profile;
            assert_eq!(
                Vec::from_iter((0..back.code.len()).map(|row| line(back, row))),
                Vec::from_iter(rows.iter().map(|&row| line(original, row))),
                "{name}"
            );
        }
    }
}

#[test]
fn markup_stays_text_in_every_export() {
    let workspace = read(text("own/single-default.log").replace("demo.Sum.ints", "demo.Sum.<img src=y>"));
    let opened = benchmark(&workspace, "");
    let profile = &study(&opened).profile;
    let notes = [Note { rows: Some(Selection::at(profile.code[0].address)), ..note(Place::default(), MARKUP) }];
    let excerpt = Excerpt {
        study: study(&opened),
        title: workspace.title(Place::default()),
        rows: &[0, 1],
        event: 0,
        notes: vec![&notes[0]],
    };
    let summary = export::summary(&workspace, &notes, 1);
    let bundle = Share {
        workspace: &workspace,
        view: &View::default(),
        notes: &notes,
        scope: Scope::Everything,
        strip_paths: false,
    }
    .bundle(Vec::new());
    let page = export::page(VIEWER, &bundle, &workspace);
    for text in [&page, &excerpt.svg(), &excerpt.markdown(), &summary.markdown()] {
        assert!(text.contains("&lt;img src=x") && !text.contains("<img") && !text.contains('\x1b'));
    }
    assert!(summary.markdown().contains(r"\*\*bold\*\* \[a\](b) \`\`\`"));
    assert!(!summary.terminal().contains("\x1b[2J") && !excerpt.text().contains('\x1b'));
    assert_eq!(bundle_in_page(page.as_bytes()).unwrap().notes, notes);
}
