use super::*;
use crate::layout::tests::document;
use crate::model::{CompilationId, EventId};
use crate::session::Unit;
use crate::tests::analyse_benchmark;

fn search_in(title: &str, unit: Unit, query: &str, most: usize) -> Hits {
    let log = document("demo");
    let analysis = analyse_benchmark("demo", title);
    let index = Index::new(log.benchmarks(), Some(&analysis), Some(CompilationId::new(0)), EventId::FIRST, unit);
    index.search(Some(&analysis), query, most)
}

fn first_hit(title: &str, query: &str) -> String {
    let hits = search_in(title, Unit::Printed, query, 1);
    hits.first.first().map_or(String::new(), |hit| format!("{} | {}", hit.text, hit.detail))
}

#[test]
fn a_method_is_found_however_it_is_spelled() {
    for query in ["Square.area", "Square::area", "demo.Dispatch$Square#area()", "demo/Dispatch$Square.area"] {
        assert_eq!(first_hit("types=1", query), "Dispatch$Square::area | inlined", "{query}");
    }
    assert!(first_hit("types=3", "Triangle.area").starts_with("Dispatch$Triangle::area | C2"));
    assert_eq!(first_hit("types=3", "demo.RangeCheck.kept"), "RangeCheck.kept | benchmark");
}

#[test]
fn a_source_line_is_found_by_its_whole_number() {
    for query in ["kept:30", "RangeCheck.java:30", "RangeCheck::kept:30", "at demo.RangeCheck.kept(RangeCheck.java:30)"]
    {
        assert_eq!(first_hit("kept", query), "b568  mov 0x14(%r10,%r9,4),%r8d | kept:30 · 53.08%", "{query}");
    }
    assert_eq!(first_hit("kept", "kept:3"), "");
}

#[test]
fn a_label_leads_to_its_line_and_then_to_the_jumps() {
    let hits = search_in("kept", Unit::Printed, "L1", 10);
    assert_eq!(hits.first.iter().map(|hit| &hit.text[..4]).collect::<Vec<_>>(), ["b550", "b5a1"]);
    assert!(first_hit("kept", "0x00007f3a582fb568").starts_with("b568"));
    assert!(first_hit("kept", "…b568").starts_with("b568"));
}

#[test]
fn hits_have_the_chosen_unit_and_are_all_counted() {
    let hits = search_in("kept", Unit::Time, "%r8d", 2);
    assert_eq!(hits.first[0].detail, "kept:30 · 292.8 ns/op");
    assert_eq!((hits.first.len(), hits.total), (2, search_in("kept", Unit::Time, "%r8d", usize::MAX).first.len()));

    let log = document("demo");
    let in_text = lines(log.text(), "0x", 5);
    assert_eq!(
        (in_text.first.len(), in_text.total),
        (5, log.text().as_str().lines().filter(|line| line.contains("0x")).count())
    );
}

#[test]
fn a_method_without_a_listing_is_found_in_the_tables() {
    let hits = search_in("kept", Unit::Printed, "do_syscall", 1);
    assert_eq!(hits.first[0].target, Target::Unlisted);
}
