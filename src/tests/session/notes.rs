//! Notes across tabs, pages and releases.

use super::*;
use crate::session::Selection;
use crate::tests::text;

const LOG: &str = "own/pair-before.log";
const FORMAT_1_PAGE: &[u8] = include_bytes!("../../../tests/fixtures/format-1.html");

fn format_1_page() -> Bundle {
    crate::export::bundle_in_page(FORMAT_1_PAGE).unwrap()
}

#[test]
fn an_edit_and_a_deletion_outlive_the_page_that_is_sent_again() {
    let mut author = Page::with(&[LOG]);
    author.write(Place::new(0, 0), "4 checks");
    author.write(Place::new(0, 1), "wrong");
    let first = author.save(Scope::Everything, false);
    author.write(Place::new(0, 0), "3 checks");
    author.write(Place::new(0, 1), "");
    let second = author.save(Scope::Everything, false);
    for order in [[&first, &second], [&second, &first]] {
        let mut reader = Page::empty(&Storage::default(), "reader");
        for page in order {
            reader.drop_page(page);
        }
        assert_eq!(reader.texts(), ["3 checks"]);
    }
}

#[test]
fn a_true_conflict_keeps_both_texts_until_it_is_edited() {
    let mut author = Page::with(&[LOG]);
    let mut reader = Page::empty(&Storage::default(), "reader");
    reader.drop_page(&author.save(Scope::Everything, false));
    author.write(Place::default(), "mine");
    reader.write(Place::default(), "yours");
    let reply = reader.save(Scope::Everything, false);
    author.drop_page(&reply);
    assert_eq!(author.texts(), ["[Conflicting edit 1 of 2]\nmine\n\n[Conflicting edit 2 of 2]\nyours"]);
    author.write(Place::default(), "ours");
    author.drop_page(&reply);
    assert_eq!(author.texts(), ["ours"]);
}

#[test]
fn one_log_under_two_names_has_one_note() {
    let mut page = Page::with(&[LOG]);
    page.drop_documents(vec![document("copy.log", &bytes(LOG))]);
    page.write(Place::new(0, 0), "old");
    page.write(Place::new(1, 0), "new");
    assert_eq!(page.texts(), ["new", "new"]);
    page.write(Place::new(0, 0), "");
    assert!(page.texts().is_empty());
}

#[test]
fn a_reply_to_a_stripped_benchmark_joins_its_log() {
    let mut author = Page::with(&["demo"]);
    let kept = author.place_of(0, "RangeCheck.kept");
    author.act(Action::Go(kept));
    author.write(kept, "see /home/ann/runs/first.log");
    let mut reader = Page::empty(&Storage::default(), "reader");
    reader.drop_page(&author.save(Scope::Current, true));
    assert_eq!((reader.workspace.benchmarks(0).len(), reader.texts()), (1, vec!["see …/first.log"]));

    author.drop_page(&reader.save(Scope::Everything, false));
    assert_eq!(author.texts(), ["see /home/ann/runs/first.log"]);
    reader.write(Place::default(), "seen");
    author.act(Action::NextBenchmark);
    author.drop_page(&reader.save(Scope::Current, true));
    assert_eq!((author.workspace.documents.len(), author.view.place.whole()), (1, kept));
    assert_eq!(*author.notes, [Note { place: kept, text: "seen".to_owned(), ..Note::default() }]);
}

#[test]
fn the_note_on_a_comparison_knows_which_side_was_a() {
    let note = |[place, versus]: [usize; 2], text: &str| Note {
        place: Place::new(place, 0),
        versus: Some(Place::new(versus, 0)),
        rows: None,
        text: text.to_owned(),
    };
    for [first, second] in [[0, 1], [1, 0]] {
        let mut page = Page::with(&[LOG, "own/pair-after.log"]);
        page.act(Action::Note(note([first, second], "A is")));
        page.act(Action::Note(note([second, first], "A is slower")));
        let mut later = Page::empty(&page.storage, "later");
        later.drop_logs(&["own/pair-after.log", LOG]);
        assert_eq!(*later.notes, [note([second, first], "A is slower")]);
    }
}

#[test]
fn only_edits_are_at_risk_when_the_browser_stores_nothing() {
    let mut page = Page::with(&[]);
    page.drop_page(&format_1_page());
    page.act(Action::NoteRefused);
    assert!(!page.notes_at_risk);
    page.write(Place::default(), "new");
    page.act(Action::NoteRefused);
    assert!(page.notes_at_risk);
}

#[test]
fn a_page_of_format_1_revives_nothing() {
    let storage = Storage::default();
    let mut page = Page::empty(&storage, "first");
    page.drop_page(&format_1_page());
    let notes = page.notes.to_vec();
    assert_eq!(page.texts(), ["Same loop.", "The <imul> waits."]);
    page.act(Action::Note(Note { text: String::new(), ..notes[0].clone() }));
    page.act(Action::Note(Note { text: "It waits.".to_owned(), ..notes[1].clone() }));
    let mut later = Page::empty(&storage, "later");
    later.drop_page(&format_1_page());
    assert_eq!(later.texts(), ["It waits."]);
}

/// As the first release stored them, after it had opened the fixture, corrected one note, deleted the other, and
/// written a third.
#[test]
fn stored_notes_of_format_1_keep_their_edits_and_deletions() {
    let other = arrival(&format_1_page()).documents[1].key().to_owned();
    let item = format!(
        r#"{{"notes":[{{"note":{{"at":"0.0.0","rows":"7f31c4a1b2c5-7f31c4a1b2c0","text":"Corrected."}},"other_log":null}},
                     {{"note":{{"at":"0.0.0","text":"Own."}},"other_log":null}}],
            "seen":[{{"note":{{"at":"0.0.0","rows":"7f31c4a1b2c0-7f31c4a1b2c5","text":"The <imul> waits."}},"other_log":null}},
                    {{"note":{{"at":"0.0.0","vs":"0.0.0","text":"Same loop."}},"other_log":"{other}"}}]}}"#
    );
    let storage = Storage::default();
    storage.borrow_mut().insert("hotloop:notes:1:8ccd2659799abdc9-504".to_owned(), item);
    let mut page = Page::empty(&storage, "first");
    page.drop_page(&format_1_page());
    assert_eq!(page.texts(), ["Own.", "Corrected."]);
    page.write(Place::default(), "");
    let mut later = Page::empty(&storage, "later");
    later.drop_page(&format_1_page());
    assert_eq!(later.texts(), ["Corrected."]);
}

#[test]
fn a_note_whose_log_has_another_key_or_other_places_is_listed_and_attached_again() {
    let key = document("demo", text("demo").as_bytes()).key().to_owned();
    let item = |place: &str, rows: &str, text: &str| {
        format!(r#"{{"notes":[{{"note":{{"at":"{place}",{rows}"text":"{text}"}},"other_log":null}}],"seen":[]}}"#)
    };
    let storage = Storage::default();
    storage.borrow_mut().extend([
        ("hotloop:notes:1:0123456789abcdef-1".to_owned(), item("0.2.0", r#""rows":"7f3a582fb568","#, "other key")),
        (format!("hotloop:notes:1:{key}"), item("0.0.1", "", "invented fork")),
    ]);
    let mut page = Page::empty(&storage, "first");
    page.drop_logs(&["demo"]);
    let detached = page.notebook.detached(&page.workspace);
    let listed: Vec<(&str, bool)> = detached.iter().map(|note| (note.text.as_str(), note.has_lost_place)).collect();
    assert_eq!(listed, [("invented fork", true), ("other key", false)]);
    for note in detached {
        page.act(Action::AttachNote(note.subject));
    }

    let mut later = Page::empty(&storage, "later");
    later.drop_logs(&["demo"]);
    let subjects: Vec<(Place, Option<Selection>)> = later.notes.iter().map(|note| (note.place, note.rows)).collect();
    assert_eq!(subjects, [(Place::default(), None), (Place::new(0, 9), Some(Selection::at(0x7f3a_582f_b568)))]);
    assert_eq!(later.notebook.detached(&later.workspace), []);
}
