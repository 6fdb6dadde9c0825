//! Damage leaves the model as it was, and nothing makes the parser panic.

use super::*;
use crate::legacy::input::{Loader, compress};
use crate::legacy::parse::Builder;
use proptest::prelude::*;

const ONE_COLUMN: [&str; 10] = [
    "demo",
    "own/intel-syntax.log",
    "own/hsdis-capstone.log",
    "own/showcounts-raw.log",
    "own/showcounts-norm.log",
    "own/with-gc.log",
    "own/nohsdis-jdk17.log",
    "own/xint.log",
    "own/modes-all.log",
    "own/toobig-20.log",
];
const MORE_COLUMNS: [&str; 3] = ["own/events-2col.log", "own/events-3col.log", "own/locale-de.log"];

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> Vec<u8> {
    text.lines().enumerate().map(|(number, line)| change(number, line) + "\n").collect::<String>().into_bytes()
}

fn wrap(text: &str, width: usize) -> String {
    let mut column = 0;
    let place = |word: &str| {
        let fits = column + 1 + word.len() <= width;
        column = if fits { column + 1 } else { 0 } + word.len();
        format!("{}{word}", if fits { ' ' } else { '\n' })
    };
    text.split_whitespace().map(place).collect()
}

type Damage = (&'static str, fn(&str) -> Vec<u8>);

const KEEPS_COLUMNS: [Damage; 16] = [
    ("crlf", |text| text.replace('\n', "\r\n").into()),
    ("cr", |text| text.replace('\n', "\r").into()),
    ("bom", |text| format!("\u{feff}{text}").into()),
    ("utf-16le", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("utf-16be without a mark", |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ("gzip", |text| compress(text.as_bytes())),
    ("mojibake", |text| text.bytes().map(char::from).collect::<String>().into()),
    ("cp1252", |text| text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()),
    ("colour", |text| each_line(text, |_, line| format!("\x1b[0m[\x1b[32minfo\x1b[0m] {line}\x1b[0m"))),
    ("timestamps", |text| each_line(text, |n, line| format!("[{}:{:02}:07.{n}Z] [step 2/3] {line}", n % 24, n % 60))),
    ("line numbers", |text| each_line(text, |n, line| format!("{:6}\t{line}", n + 1))),
    ("mail", |text| each_line(text, |_, line| format!(">> {line}").trim_end().to_owned())),
    ("markdown", |text| format!("It is 12.5% slower:\n\n```\n{text}\n```\nWhy?\n").into()),
    ("a word processor", |text| text.replace(" - ", " – ").replace(" \"", " “").replace('"', "”").into()),
    ("no-break spaces", |text| text.replace("  ", "\u{a0} ").into()),
    ("html", |text| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").into()),
];

const LOSES_COLUMNS: [Damage; 4] = [
    ("left-trimmed", |text| each_line(text, |_, line| line.trim().to_owned())),
    ("collapsed", |text| text.split_whitespace().collect::<Vec<_>>().join(" ").into()),
    ("collapsed from sbt", |text| {
        text.lines()
            .flat_map(|line| ["[info]"].into_iter().chain(line.split_whitespace()))
            .collect::<Vec<_>>()
            .join(" ")
            .into()
    }),
    ("re-flowed", |text| wrap(text, 76).into()),
];

/// Panics at the first place where two values differ.
fn assert_same(found: &Value, expected: &Value, path: &str) {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => {
            expected.iter().for_each(|(key, value)| assert_same(&found[key], value, &format!("{path}/{key}")))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).for_each(|at| assert_same(&a[at], &b[at], &format!("{path}/{at}")))
        }
        _ => assert!(found == expected, "{path}: {:.300} instead of {:.300}", found.to_string(), expected.to_string()),
    }
}

fn check(logs: &[&str], damages: &[Damage]) {
    for name in logs {
        let (text, expected) = (text(name), json(&open(&[name])));
        for (damage, apply) in damages {
            assert_same(
                &json(&read(apply(&text)))["benchmarks"],
                &expected["benchmarks"],
                &format!("{name} ({damage})"),
            );
        }
    }
}

#[test]
fn damage_that_keeps_the_columns_changes_nothing() {
    check(&ONE_COLUMN, &KEEPS_COLUMNS);
    check(&MORE_COLUMNS, &KEEPS_COLUMNS);
}

#[test]
fn with_one_event_lost_columns_change_nothing() {
    check(&ONE_COLUMN, &LOSES_COLUMNS);
}

#[test]
fn with_several_events_a_misplaced_count_is_marked() {
    for name in MORE_COLUMNS {
        let (clean, collapsed) = (open(&[name]), read(LOSES_COLUMNS[1].1(&text(name))));
        let (clean, collapsed) = (benchmark(&clean, ""), benchmark(&collapsed, ""));
        let (clean, collapsed) = (&study(&clean).profile, &study(&collapsed).profile);
        assert_eq!(collapsed.code.len(), clean.code.len());
        for row in (0..clean.code.len()).filter(|&row| !collapsed.code[row].uncertain) {
            assert_eq!(collapsed.counts(row), clean.counts(row), "{name} at {:#x}", clean.code[row].address);
        }
    }
}

#[test]
fn long_logs_are_repaired_across_blocks() {
    let long = text("demo").repeat(4);
    let expected = json(&read(&long));
    for (damage, apply) in [KEEPS_COLUMNS[3], KEEPS_COLUMNS[9], LOSES_COLUMNS[1]] {
        assert_same(&json(&read(apply(&long)))["benchmarks"], &expected["benchmarks"], damage);
    }
}

#[test]
fn an_opening_leaves_out_the_benchmark_that_may_go_on() {
    let opening = |text: &str| {
        let mut builder = Builder::new(0).unwrap();
        builder.push(text).unwrap();
        builder.opening().map(|log| log.benchmarks.len())
    };
    let demo = text("demo");
    assert_eq!(opening(&demo), Some(read(&demo).documents[0].log.benchmarks.len() - 1));
    assert_eq!(opening(&text("own/events-2col.log")[..2000]), None);
}

#[test]
fn the_damage_may_change_while_other_cores_work_ahead() {
    let long = text("demo").repeat(12);
    let mixed = [KEEPS_COLUMNS[0].1(&long), each_line(&long, |_, line| format!("[info] {line}"))].concat();
    assert!(read(mixed).documents[0].log.text.as_str() == long.repeat(2));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_line_prefix_is_removed(prefix in "[a-z\\[\\]|>*/ :-]{0,12}[0-9]{0,4}[a-z\\]|>*] ") {
        let clean = text("own/events-2col.log");
        let damaged = each_line(&clean, |_, line| format!("{prefix}{line}"));
        assert_same(&json(&read(damaged))["benchmarks"], &json(&read(&clean))["benchmarks"], &prefix);
    }

    #[test]
    fn pieces_of_any_size_give_the_same_text(size in 1usize..70_000, damage in 0usize..5) {
        let bytes = KEEPS_COLUMNS[damage].1(&text("demo").repeat(2));
        let (mut loader, mut clean) = (Loader::new(false), String::new());
        let mut sink = |block: String| {
            clean += &block;
            Ok(())
        };
        bytes.chunks(size.max(bytes.len() / 500)).for_each(|piece| loader.push(piece, &mut sink).unwrap());
        loader.finish(&mut sink).unwrap();
        prop_assert!(clean == text("demo").repeat(2));
    }

    #[test]
    fn a_log_is_indexed_the_same_while_it_grows(lines in 2usize..400, cut in 0usize..1500) {
        let demo = text("demo");
        let all: Vec<&str> = demo.split_inclusive('\n').take(cut).chain(demo.split_inclusive('\n')).collect();
        let mut builder = Builder::new(0).unwrap();
        let mut opening = None;
        for block in all.chunks(lines) {
            builder.push(&block.concat()).unwrap();
            opening = builder.opening().or(opening);
        }
        let grown = format!("{:?}", builder.finish(Vec::new()).unwrap().benchmarks);
        let mut at_once = Builder::new(0).unwrap();
        at_once.push(&all.concat()).unwrap();
        let expected = format!("{:?}", at_once.finish(Vec::new()).unwrap().benchmarks);
prop_assert!(grown == expected);
        let opening = opening.map(|log| format!("{:?}", log.benchmarks));
        prop_assert!(opening.is_none_or(|opening| grown.starts_with(opening.trim_end_matches(']'))));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_prefix_of_a_log_is_read_and_invents_no_score(log in 0..ONE_COLUMN.len(), cut in any::<prop::sample::Index>(), collapsed: bool) {
        let text = text(ONE_COLUMN[log]);
        let bytes = if collapsed { LOSES_COLUMNS[1].1(&text) } else { text.clone().into_bytes() };
        let prefix = &bytes[..cut.index(bytes.len())];
        super::fuzz::exercise(prefix);
        if let Ok(document) = Document::read("log", prefix, CLI_LIMIT) {
            let whole = read(&text);
            for (cut, whole) in document.log.benchmarks.iter().zip(&whole.documents[0].log.benchmarks) {
                prop_assert!(cut.score.as_ref().is_none_or(|score| Some(score.value) == whole.score.as_ref().map(|score| score.value)));
            }
        }
    }

    #[test]
    fn any_bytes_are_read_or_refused(bytes in prop::collection::vec(any::<u8>(), 0..600), printable in "[ -~\\n│╭↗±]{0,600}") {
        super::fuzz::exercise(&bytes);
        super::fuzz::exercise(printable.as_bytes());
    }
}
