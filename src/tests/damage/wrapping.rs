//! Lines that were wrapped are joined, and lines that were cut off are reported.

use super::{MORE_COLUMNS, ONE_COLUMN, assert_same, bytes, each_line, log, profile, read, seeded, text};
use crate::model::{Arch, Diagnostic, EventId, Repair};
use crate::tests::analyse;
use proptest::prelude::*;

/// As a terminal does.
pub fn within_words(text: &str, width: usize) -> String {
    let mut wrapped = String::new();
    for line in text.lines() {
        let characters: Vec<char> = line.chars().collect();
        let pieces: Vec<String> = characters.chunks(width).map(String::from_iter).collect();
        wrapped.extend([&pieces.join("\n"), "\n"]);
    }
    wrapped
}

/// As a mail program does. The spaces at a break are dropped, and a word that is too long stays whole.
fn between_words(text: &str, width: usize) -> String {
    let mut wrapped = String::new();
    for line in text.lines() {
        let (mut column, mut spaces) = (0, 0);
        for word in line.split(' ') {
            let length = word.chars().count();
            if length > 0 {
                if column + spaces + length > width {
                    wrapped.push_str(if column > 0 { "\n" } else { "" });
                    (column, spaces) = (0, 0);
                }
                wrapped.extend([&" ".repeat(spaces), word]);
                column += spaces + length;
                spaces = 0;
            }
            spaces += 1;
        }
        wrapped.push('\n');
    }
    wrapped
}

/// As `fold -s` does: after the last space that fits, or else within the word.
fn after_spaces(text: &str, width: usize) -> String {
    let mut wrapped = String::new();
    for mut line in text.lines() {
        while let Some((end, _)) = line.char_indices().nth(width) {
            let (piece, rest) = line.split_at(line[..end].rfind(' ').map_or(end, |space| space + 1));
            wrapped.extend([piece, "\n"]);
            line = rest;
        }
        wrapped.extend([line, "\n"]);
    }
    wrapped
}

type Wrap = fn(&str, usize) -> String;

const WRAPS: [(&str, Wrap); 3] =
    [("within words", within_words), ("between words", between_words), ("after spaces", after_spaces)];

#[test]
fn a_wrapped_mail_reads_like_the_log() {
    for name in ["cases/reading/wrapped-72.log", "cases/reading/wrapped-80.log"] {
        assert_same(&read(bytes(name)), &read(bytes("cases/reading/unwrapped.log")), name);
        assert_eq!(log(bytes(name)).text.repairs, [Repair::WrappedLines]);
    }
}

#[test]
fn a_prefix_may_come_before_the_wrap_or_after_it() {
    let clean = text("own/single-default.log");
    let prefixed =
        |text: &str, prefix: &str| String::from_utf8(each_line(text, |_, line| format!("{prefix}{line}"))).unwrap();
    assert_same(&read(prefixed(&between_words(&clean, 72), "> ")), &read(&clean), "a quoted mail");
    assert_same(&read(within_words(&prefixed(&clean, "[info] "), 120)), &read(&clean), "sbt in a terminal");
}

#[test]
fn a_wrapped_fragment_is_joined() {
    let clean = text("pasted/bare-loop.txt");
    assert_same(&read(between_words(&clean, 56)), &read(&clean), "a fragment");
}

fn cut(text: &str, width: usize) -> Vec<u8> {
    each_line(text, |_, line| line.chars().take(width).collect())
}

#[test]
fn code_whose_operands_are_cut_off_keeps_its_heat_and_is_not_analysed() {
    let clean = text("own/single-default.log");
    let analysis = analyse(cut(&clean, 60));
    let (profile, whole) = (&analysis.profile, profile(&clean));
    assert!(matches!(profile.diagnostics[..], [Diagnostic::TruncatedLines { instructions: 1.., width: 60, .. }]));
    assert_eq!(profile.listing(0.into()).code.arch, Arch::Unknown);
    assert_eq!(profile.listed_share(EventId::FIRST), whole.listed_share(EventId::FIRST));
    assert_eq!(profile.compilations[0].weights, whole.compilations[0].weights);
}

#[test]
fn code_whose_comments_alone_are_cut_off_is_analysed() {
    let profile = profile(cut(&text("own/single-default.log"), 110));
    assert!(matches!(profile.diagnostics[..], [Diagnostic::TruncatedLines { instructions: 0, width: 110, .. }]));
    assert_eq!(profile.listing(0.into()).code.arch, Arch::X86Att);
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn wrapping_at_any_width_changes_nothing(
        name in prop::sample::select([&ONE_COLUMN[..], &MORE_COLUMNS[..]].concat()),
        width in 60usize..=160,
        (how, wrap) in prop::sample::select(&WRAPS[..]),
    ) {
        let clean = text(name);
        assert_same(&read(wrap(&clean, width)), &read(&clean), &format!("{name} at {width}, {how}"));
    }
}
