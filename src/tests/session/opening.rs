//! Opening and closing files.

use super::*;
use crate::session::{Message, SourceFile, Tab, Workspace, add_sources};
use crate::tests::text;

#[test]
fn logs_of_one_name_are_told_apart_and_the_same_file_opens_once() {
    let mut page = Page::with(&[]);
    for name in ["own/pair-before.log", "own/pair-after.log", "own/pair-before.log", "demo"] {
        page.drop_documents(vec![document("perfasm.log", &bytes(name))]);
    }
    assert_eq!(names(&page), ["perfasm.log", "perfasm.log (2)", "perfasm.log (3)"]);
}

#[test]
fn an_error_goes_with_escape_or_when_a_log_opens() {
    let mut page = Page::with(&[]);
    let error = || Action::Say(Message::error("a.log", "empty", "It is empty."));
    page.act(error());
    page.act(Action::Escape);
    assert_eq!(page.messages, []);
    page.act(error());
    page.drop_documents(Vec::new());
    assert_eq!(page.messages.len(), 1);
    page.drop_logs(&["demo"]);
    assert_eq!(page.messages, []);
}

#[test]
fn an_address_without_its_log_says_so_and_waits_for_it() {
    let mut page = Page::starting(&Storage::default(), "only", typed("at=0.9.0&tab=inlining"));
    page.act(Action::Started);
    assert!(matches!(page.messages[..], [Message::Error { kind: "address_without_log", .. }]));
    page.drop_logs(&["demo"]);
    assert_eq!((page.title().as_str(), page.view.tab), ("RangeCheck.kept", Tab::Flame));
}

#[test]
fn a_reload_finds_its_view_whatever_order_the_logs_come_back_in() {
    let mut page = Page::with(&["own/pair-before.log", "demo"]);
    page.act(Action::Go(page.place_of(1, "RangeCheck.kept")));
    let mut reloaded = Page::starting(&page.storage, "again", page.entries[page.position].clone());
    reloaded.drop_logs(&["demo", "own/pair-before.log"]);
    reloaded.act(Action::Started);
    assert_eq!((reloaded.view.place.log, reloaded.title().as_str()), (0, "RangeCheck.kept"));
}

#[test]
fn a_preview_gives_way_to_its_log_or_to_nothing() {
    let whole = text("demo");
    let start = document("demo", &whole.as_bytes()[..whole.match_indices("# JMH version").nth(2).unwrap().0]);
    for documents in [vec![document("demo", whole.as_bytes())], Vec::new()] {
        let is_read = !documents.is_empty();
        let mut page = Page::with(&[]);
        page.act(Action::Preview(Workspace::new(vec![start.clone()])));
        page.act(Action::NextBenchmark);
        page.write(Place::default(), "too early");
        let shown = page.view.clone();
        page.act(Action::Arrived(Arrival { documents, preview: Some(start.clone()), ..Arrival::default() }));
        assert_eq!((page.has_preview, page.is_empty(), page.view == shown), (false, !is_read, is_read));
        assert!(page.storage.borrow().is_empty());
    }
}

#[test]
fn what_was_analysed_before_an_arrival_is_shown_unless_other_files_came_between() {
    for is_overtaken in [false, true] {
        let mut page = Page::with(&[]);
        let arrival = Arrival { documents: vec![document("demo", &bytes("demo"))], ..Arrival::default() };
        let (prepared, place) = page.outlook(&arrival).unwrap();
        let examined = prepared.open(place);
        if is_overtaken {
            page.drop_logs(&["own/single-default.log"]);
        }
        page.act(Action::Arrived(Arrival { prepared: Some(prepared), ..arrival }));
        assert_eq!(page.title(), "Dispatch.totalArea (types=1)");
        assert_eq!(Arc::ptr_eq(&page.current(), &examined), !is_overtaken);
    }
}

#[test]
fn a_saved_log_joins_its_report_in_either_order() {
    let names = ["own/savelog.log", "own/savelog.hotspot-annotated.txt.gz"];
    for order in [[0, 1], [1, 0]] {
        let mut page = Page::with(&[names[order[0]]]);
        page.drop_logs(&[names[order[1]]]);
        assert_eq!(page.document().name, "savelog.log");
        assert!(page.current().analysis.as_ref().unwrap().profile.is_filled_in);
    }
}

#[test]
fn scores_are_not_titled_with_one_fork_nor_a_log_with_one_of_its_jdks() {
    let page = Page::with(&["own/forks-2.log", "own/forks-2.log"]);
    let [first, second] = [0, 1].map(|log| Place::new(log, 0));
    assert!(page.workspace.title(first).ends_with(", fork 1"));
    assert!(!page.workspace.score_pair_title([first, second]).contains("fork"));

    let both = text("own/jmh-1.33-jdk11.log") + &text("own/single-default.log");
    let workspace = Workspace::new(vec![document("both.log", both.as_bytes())]);
    assert!(matches!(workspace.jdks(0)[..], [old, _] if old.starts_with("JDK 11")));
}

#[test]
fn a_page_carries_only_the_side_files_that_join_it_and_gives_the_same_verdicts() {
    let side = |name: &str| format!("library/side/{name}.gz");
    let mut page = Page::with(&["library/jdk25-stock.log.gz"]);
    let slow = page.place_of(0, "Frames.slow");
    page.act(Action::Go(slow));
    assert!(matches!(page.workspace.lacking_side_files(slow), [Some(_), Some(_)]));
    page.drop_logs(&[
        &side("h25b/lib.Varint.slow-AverageTime.log"),
        &side("s25/lib.Frames.slow-AverageTime.perf"),
        &side("s25/lib.Frames.slow-AverageTime.log"),
    ]);
    assert_eq!((page.view.place.whole(), page.workspace.lacking_side_files(slow)), (slow, [None, None]));

    let verdict =
        |page: &Page| crate::words::causes::verdict(page.current().analysis.as_ref().unwrap()).unwrap().message();
    for (scope, strips) in [(Scope::Everything, false), (Scope::Current, true)] {
        let mut copy = Page::with(&[]);
        copy.drop_page(&page.save(scope, strips));
        assert_eq!((copy.workspace.documents.len(), verdict(&copy)), (3, verdict(&page)));
        assert_eq!(copy.workspace.lacking_side_files(copy.view.place), [None, None]);
    }
}

#[test]
fn each_log_keeps_its_own_version_of_a_source_file() {
    let logs = ["a", "b", "c"].map(|name| document(name, benchmark(name, "", 1.0).as_bytes()));
    let mut sources = Vec::new();
    let mut add = |text: &str, log: usize| {
        let file = SourceFile::new("Sum.java", text.to_owned());
        add_sources(&mut sources, vec![file], &logs[log..=log]);
        let workspace = Workspace::new(logs.to_vec()).with_sources(sources.clone());
        let texts = [0, 1, 2].map(|log| workspace.sources_of(log).iter().map(|file| &*file.text).collect::<String>());
        (texts.join(" "), sources.len())
    };
    assert_eq!(add("old", 0), ("old old old".to_owned(), 1));
    assert_eq!(add("new", 1), ("old new new".to_owned(), 2));
    assert_eq!(add("newer", 1), ("old newer newer".to_owned(), 2));
    assert_eq!(add("old", 1), ("old old old".to_owned(), 1));
}

#[test]
fn two_logs_open_on_the_benchmark_that_changed_most() {
    let log = |scores: [f64; 3]| {
        let text: String =
            ["A.a", "A.b", "A.c"].iter().zip(scores).map(|(name, score)| benchmark(name, "", score)).collect();
        document("run.log", text.as_bytes())
    };
    let workspace = Workspace::new(vec![log([10.0, 10.0, 10.0]), log([11.0, 4.0, 20.0])]);
    assert_eq!(workspace.opening_view().pair(), Some([Place::new(0, 1), Place::new(1, 1)]));
}

fn names(page: &Page) -> Vec<&str> {
    (0..page.workspace.documents.len()).map(|log| page.workspace.name(log)).collect()
}

#[test]
fn a_log_keeps_its_name_when_a_namesake_is_closed() {
    let mut page = Page::with(&[]);
    let open =
        |page: &mut Page, score| page.drop_documents(vec![document("a.log", benchmark("A.b", "", score).as_bytes())]);
    [1.0, 2.0, 3.0].into_iter().for_each(|score| open(&mut page, score));
    page.act(Action::Close(0));
    assert_eq!(names(&page), ["a.log (2)", "a.log (3)"]);
    open(&mut page, 4.0);
    assert_eq!(names(&page), ["a.log (2)", "a.log (3)", "a.log"]);
}

#[test]
fn a_log_takes_the_place_of_its_shared_part() {
    let mut sender = Page::with(&["own/pair-before.log"]);
    let second = Place::new(0, 1);
    sender.act(Action::Go(second));
    sender.write(second, "scalar");
    let mut page = Page::with(&[]);
    page.drop_page(&sender.save(Scope::Current, true));
    page.drop_logs(&["own/pair-before.log"]);
    assert_eq!((names(&page), page.texts()), (vec!["pair-before.log"], vec!["scalar"]));
    assert_eq!((page.workspace.benchmarks(0).len(), page.notes[0].place), (3, second));
}

#[test]
fn each_folder_has_its_own_source_and_only_the_one_on_screen_closes() {
    let log = |name, score| Arc::new(Document::read(name, benchmark("A.b", "", score).as_bytes(), CLI_LIMIT).unwrap());
    let sources = ["before", "after"].map(|folder| SourceFile::new(&format!("{folder}/A.java"), folder.to_owned()));
    let documents = vec![log("before/run.log", 1.0), log("after/run.log", 2.0)];
    let mut page = Page::with(&[]);
    page.act(Action::Arrived(Arrival { documents, sources: sources.into(), ..Arrival::default() }));
    let shown = |page: &Page, log| page.workspace.sources_of(log).iter().map(|file| &*file.text).collect::<String>();
    assert_eq!([shown(&page, 0), shown(&page, 1)], ["before", "after"]);
    page.act(Action::Go(Place::new(1, 0)));
    page.act(Action::RemoveSource("after/A.java".to_owned()));
    assert_eq!(shown(&page, 0), "before");
}

#[test]
fn only_two_nameless_snippets_are_taken_for_a_comparison() {
    let snippets = ["pasted/bare-loop.txt", "pasted/java-comment.txt", "pasted/riscv.txt"];
    assert_eq!(Page::with(&snippets[..2]).view.tab, Tab::Compare);
    assert_eq!(Page::with(&snippets).view.tab, Tab::Code);
}

#[test]
fn a_recorded_run_opens_on_its_first_mistake() {
    let workspace = Page::with(&["demo"]).workspace.clone();
    let opened = [workspace.first_view(0), workspace.first_mistake(0)].map(|view| view.place.benchmark);
    assert_eq!(opened, [0, 1], "the first has one receiver class, and the second three");
}
