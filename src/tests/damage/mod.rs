//! Damage leaves the model as it was, and nothing makes the parser panic.

mod pieces;
mod wrapping;

use super::reading::model::{self, assert_same};
use super::reading::{log, profile};
use super::{bytes, seeded, text};
use crate::formats::{self, Source};
use crate::input::{CLI_LIMIT, compress};
use crate::model::{Diagnostic, Repair};
use proptest::prelude::*;
use serde_json::Value;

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

fn collapse(text: &str) -> Vec<u8> {
    text.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

fn reflow(text: &str) -> Vec<u8> {
    let mut reflowed = String::new();
    let mut column = 0;
    for word in text.split_whitespace() {
        let fits = column + 1 + word.len() <= 76;
        reflowed.extend([if fits { " " } else { "\n" }, word]);
        column = if fits { column + 1 } else { 0 } + word.len();
    }
    reflowed.into()
}

fn crlf(text: &str) -> Vec<u8> {
    text.replace('\n', "\r\n").into()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn timestamps(text: &str) -> Vec<u8> {
    each_line(text, |number, line| format!("[{}:{:02}:07.{number}Z] [step 2/3] {line}", number % 24, number % 60))
}

/// What JMH's glyphs are when their bytes are read as Cp437.
fn cp437_mojibake(text: &str) -> Vec<u8> {
    let glyphs = [("│", "Γöé"), ("╭", "Γò¡"), ("╰", "Γò░"), ("↗", "Γåù"), ("↘", "Γåÿ"), ("±", "┬▒"), ("≈", "Γëê")];
    glyphs.iter().fold(text.to_owned(), |text, (glyph, stray)| text.replace(glyph, stray)).into()
}

type Damage = (&'static str, fn(&str) -> Vec<u8>);

const KEEPS_COLUMNS: [Damage; 18] = [
    ("crlf", crlf),
    ("cr", |text| text.replace('\n', "\r").into()),
    ("bom", |text| format!("\u{feff}{text}").into()),
    ("utf-16le", utf16),
    ("utf-16be", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ("gzip", |text| compress(text.as_bytes())),
    ("latin-1 mojibake", |text| text.bytes().map(char::from).collect::<String>().into()),
    ("cp1252 mojibake", |text| encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into_owned().into()),
    ("cp437 mojibake", cp437_mojibake),
    ("cp1252", |text| text.chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()),
    ("colour", |text| each_line(text, |_, line| format!("\x1b[0m[\x1b[32minfo\x1b[0m] {line}\x1b[0m"))),
    ("timestamps", timestamps),
    ("line numbers", |text| each_line(text, |number, line| format!("{:6}\t{line}", number + 1))),
    ("mail", |text| each_line(text, |_, line| format!(">> {line}").trim_end().to_owned())),
    ("markdown", |text| format!("It is 12.5% slower:\n\n```\n{text}\n```\nWhy?\n").into()),
    ("a word processor", |text| text.replace(" - ", " – ").replace(" \"", " “").replace('"', "”").into()),
    ("no-break spaces", |text| text.replace("  ", "\u{a0} ").into()),
    ("html", |text| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").into()),
];

const LOSES_COLUMNS: [Damage; 5] = [
    ("left-trimmed", |text| each_line(text, |_, line| line.trim().to_owned())),
    ("collapsed", collapse),
    ("collapsed from sbt", |text| collapse(&format!("[info] {}", text.trim_end().replace('\n', "\n[info] ")))),
    ("collapsed mojibake", |text| collapse(&encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0)),
    ("re-flowed", reflow),
];

fn read(bytes: impl AsRef<[u8]>) -> Value {
    model::benchmarks(&log(bytes))
}

fn check(logs: &[&str], damages: &[Damage]) {
    for name in logs {
        let text = text(name);
        let expected = read(&text);
        for (damage, apply) in damages {
            assert_same(&read(apply(&text)), &expected, &format!("{name} ({damage})"));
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
fn with_several_events_a_misplaced_count_is_marked_and_most_are_not() {
    for name in &MORE_COLUMNS[..2] {
        let (clean, collapsed) = (profile(bytes(name)), profile(collapse(&text(name))));
        let (mut sampled, mut marked) = (0, 0);
        for compilation in clean.compilations.indices() {
            let (clean, collapsed) = (clean.listing(compilation), collapsed.listing(compilation));
            assert_eq!(collapsed.code.instructions.len(), clean.code.instructions.len());
            for inst in clean.code.ids() {
                let numbers = |cells: &[Option<f64>]| cells.iter().flatten().copied().collect::<Vec<f64>>();
                let (expected, actual) = (clean.heat.printed(inst), collapsed.heat.printed(inst));
                assert_eq!(numbers(actual), numbers(expected), "{name}: a number is lost");
                assert!(
                    actual == expected || collapsed.heat.is_uncertain(inst),
                    "{name} at {:#x}",
                    clean.code.address(inst)
                );
                if collapsed.heat.is_uncertain(inst) {
                    assert!(numbers(expected).len() < expected.len(), "{name}: a full line is marked");
                    marked += 1;
                }
                sampled += usize::from(!numbers(expected).is_empty());
            }
        }
        assert!(marked > 0 && marked < sampled, "{name}: {marked} of {sampled}");
        assert!(matches!(collapsed.diagnostics[0], Diagnostic::UncertainColumns { lines, .. } if lines == marked));
    }
}

#[test]
fn a_windows_console_gives_the_same_code_and_heat_as_its_ascii() {
    for name in ["own/encoding-cp1252.log", "own/encoding-cp437.log"] {
        let ascii: Vec<u8> = bytes(name).into_iter().map(|byte| if byte.is_ascii() { byte } else { b'?' }).collect();
        let log = log(bytes(name));
        assert_same(&model::benchmarks(&log), &read(ascii), name);
        assert!(log.benchmarks[0].score.as_ref().is_some_and(|score| score.error.is_some()), "{name}");
        assert_eq!((&log.text.repairs[..], &log.diagnostics[..]), (&[Repair::UndecodableBytes][..], &[][..]));
    }
}

#[test]
fn a_name_with_an_undecodable_byte_is_reported() {
    let log = log(b"\n# Benchmark: a.Gr\xf6sse.run\nResult \"a.Gr\xf6sse.run\":\n 1.000 \xb1(99.9%) 0.100 ns/op\n");
    assert_eq!(log.diagnostics, [Diagnostic::UndecodableName { name: "a.Gr\u{fffd}sse.run".to_owned(), line: 2 }]);
    assert_eq!((log.benchmarks.len(), log.benchmarks[0].score.as_ref().unwrap().error), (1, Some(0.1)));
}

#[test]
fn direction_marks_are_spelled_out_wherever_they_come_from() {
    assert!(log(bytes("cases/reading/bidi.log")).benchmarks[0].params[0].1.contains("\\u202E"));
    let profile = profile("1.00% 0x00007f0000001000: inc %eax ;*iinc\n ; - a.B&#x202e;::c\\u202e@1\n");
    assert_eq!(profile.listing(0.into()).code.methods.raw, ["a.B&#x202e;::c\\u202e"]);
}

#[test]
fn an_intact_log_needs_no_repair() {
    for name in ONE_COLUMN.iter().chain(&MORE_COLUMNS).chain(&[
        "pasted/edited-by-hand.md",
        "own/printassembly-jdk8-binutils.log",
        "cases/reading/same-addresses.txt",
    ]) {
        assert_eq!(log(bytes(name)).text.repairs, [], "{name}");
    }
}

#[test]
fn long_logs_are_repaired_across_blocks() {
    let long = text("demo").repeat(4);
    let expected = read(&long);
    let wrapped: Damage = ("wrapped", |text| wrapping::within_words(text, 80).into());
    for (damage, apply) in
        [("utf-16", utf16 as fn(&str) -> Vec<u8>), ("timestamps", timestamps), ("collapsed", collapse), wrapped]
    {
        assert_same(&read(apply(&long)), &expected, damage);
    }
}

#[test]
fn the_damage_may_change_within_a_log() {
    let long = text("demo").repeat(3);
    let mixed = [crlf(&long), each_line(&long, |_, line| format!("[info] {line}"))].concat();
    assert!(log(mixed).text.as_str() == long.repeat(2));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_line_prefix_is_removed(prefix in "[a-z\\[\\]|>*/ :-]{0,12}[0-9]{0,4}[a-z\\]|>*] ") {
        let clean = text("own/events-2col.log");
        assert_same(&read(each_line(&clean, |_, line| format!("{prefix}{line}"))), &read(&clean), &prefix);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_start_of_a_log_has_its_whole_scores_and_no_others(
        name in prop::sample::select(&ONE_COLUMN[..]),
        cut in any::<prop::sample::Index>(),
        is_collapsed: bool,
    ) {
        let text = text(name);
        let bytes = if is_collapsed { collapse(&text) } else { text.clone().into_bytes() };
        let start = &bytes[..cut.index(bytes.len())];
        super::fuzz::exercise(start);
        let begun = memchr::memmem::find_iter(start, b"# Benchmark:").count();
        let reported = memchr::memmem::find_iter(start, b"PrintAssembly processed").count();
        let Ok(Source::Log(cut)) = formats::read_bytes("log", start, CLI_LIMIT) else {
            prop_assert_eq!(begun, 0, "a text with a benchmark was refused");
            return Ok(());
        };
        prop_assert_eq!(cut.benchmarks.len(), begun);
        for (index, (cut, whole)) in cut.benchmarks.iter().zip(&log(&text).benchmarks).enumerate() {
            let value = |score: &Option<crate::model::Score>| score.as_ref().map(|score| score.value);
            // The result comes before the report, unless only the closing table has it.
            if cut.score.is_some() || (index < reported && whole.closing.is_none()) {
                prop_assert_eq!(value(&cut.score), value(&whole.score));
            }
        }
    }

    #[test]
    fn any_bytes_are_read_or_refused(bytes in prop::collection::vec(any::<u8>(), 0..600), printable in "[ -~\\n│╭↗±]{0,600}") {
        super::fuzz::exercise(&bytes);
        super::fuzz::exercise(printable.as_bytes());
    }
}
