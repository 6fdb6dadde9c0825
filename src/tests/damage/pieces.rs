//! The page feeds a file in pieces, and shows its first benchmarks early.

use super::{crlf, log, seeded, text, timestamps, utf16};
use crate::formats::jmh::Indexer;
use crate::formats::{Reader, Source};
use crate::input::compress;
use crate::model::{Benchmark, Text};
use proptest::prelude::*;

/// Only the whole log tells whether a benchmark is run again.
fn is_same(one: &[Benchmark], other: &[Benchmark]) -> bool {
    let spelled = |own: &Benchmark| format!("{:?}", Benchmark { run: None, ..own.clone() });
    one.iter().map(spelled).eq(other.iter().map(spelled))
}

#[test]
fn an_opening_has_the_whole_benchmarks_so_far() {
    let long = text("demo").repeat(3);
    let mut reader = Reader::new("log", long.len()).unwrap();
    reader.push(&long.as_bytes()[..2000]).unwrap();
    assert!(reader.opening().is_none());
    reader.push(&long.as_bytes()[2000..400_000]).unwrap();
    let opening = reader.opening().unwrap().benchmarks;
    assert!(opening.len() > 10);
    assert!(is_same(&opening, &log(&long).benchmarks[..opening.len()]));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn pieces_of_any_size_give_the_same_text(size in prop_oneof![1usize..8, 8usize..400_000], damage in 0usize..4) {
        let clean = text("demo").repeat(2);
        let damages: [fn(&str) -> Vec<u8>; 4] = [crlf, utf16, timestamps, |text| compress(text.as_bytes())];
        let bytes = damages[damage](&clean);
        let mut reader = Reader::new("log", clean.len()).unwrap();
        // The smallest pieces matter at the start, where they split what tells the format.
        let (head, rest) = bytes.split_at(6000);
        for piece in head.chunks(size).chain(rest.chunks(size.max(1001))) {
            reader.push(piece).unwrap();
        }
        let Source::Log(log) = reader.finish().unwrap() else { panic!("this is no log") };
        prop_assert!(log.text.as_str() == clean);
    }

    #[test]
    fn a_log_is_indexed_the_same_while_it_grows(lines in 1usize..400, cut in 0usize..1500) {
        let demo = text("demo");
        let all: Vec<&str> = demo.split_inclusive('\n').take(cut).chain(demo.split_inclusive('\n')).collect();
        let (mut indexer, mut text, mut opening) = (Indexer::default(), Text::default(), None);
        for block in all.chunks(lines) {
            let start = text.as_str().len();
            text.push(&block.concat());
            indexer.advance(text.as_str(), start);
            opening = opening.or_else(|| indexer.opening());
        }
        let grown = indexer.finish(text).unwrap().benchmarks;
        prop_assert!(is_same(&grown, &log(all.concat()).benchmarks));
        let opening = opening.unwrap();
        prop_assert!(is_same(&opening, &grown[..opening.len()]));
    }
}
