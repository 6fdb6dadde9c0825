//! Where lines start in JMH's collapsed run text and closing table.

use super::{Breaks, Cells, anchors, assembly, words};
use crate::input::is_arrows;
use crate::model::Mode;

pub fn find(text: &str, cells: &mut Cells, breaks: &mut Breaks) {
    let mut previous = "";
    let mut table = Closing::Outside;
    let mut line_start = 0;
    let mut assembly_end = 0;
    for (offset, word) in words(text) {
        if offset < assembly_end {
            continue;
        }
        let rest = &text[offset..];
        if word.ends_with(':') && anchors::address_before(word.as_bytes(), word.len() - 1).is_some() {
            // Assembly without a heading. It ends at the next setting, so it must not begin with one.
            let start = line_start + usize::from(anchors::is_setting(&text[line_start..]));
            assembly_end = start + assembly::find(&text[start..], *cells, false, &mut breaks.from(start));
            continue;
        }
        if starts_line(word, previous, rest) {
            breaks.before(offset);
            line_start = offset;
            table = if word == "Benchmark" { Closing::Heading } else { Closing::Outside };
            learn_cells(word, rest, cells);
        } else if table.ends_line(word) {
            breaks.before(offset + word.len() + 1);
        }
        previous = word;
    }
}

/// `rest` starts with `word`.
fn starts_line(word: &str, previous: &str, rest: &str) -> bool {
    let next_is = |starts: &[&str]| anchors::starts_with_any(rest[word.len()..].trim_start(), starts);
    match word {
        "#" => anchors::is_setting(rest) || next_is(&["WARNING", "***", "NOTE"]),
        "Iteration" => previous != "Warmup",
        "Result" => next_is(&["\""]),
        "Secondary" => next_is(&["result"]),
        "PrintAssembly" => next_is(&["processed", "skipped"]),
        "Perf" | "Perf-annotated" => next_is(&["output", "binary", "Hotspot"]),
        "Column" => next_is(&["1", "2", "3", "4", "5", "6", "7", "8", "9"]),
        "Hottest" => next_is(&["code"]),
        "Event" | "Unaltered" => next_is(&["counts", "event"]),
        "N" | "mean" => next_is(&["="]),
        "CI" => next_is(&["("]),
        "Caused" => next_is(&["by:"]),
        "at" => rest.split(' ').nth(1).is_some_and(|call| call.contains('(')),
        "Benchmark" => previous != "#" && next_is(&["Mode", "(", "result"]),
        "Result:" | "WARNING:" | "ERROR:" | "REMEMBER:" | "NOTE:" | "(min," | "Histogram," | "Percentiles," => {
            previous != "#" && previous != "***"
        }
        _ => word.starts_with("```") || word.starts_with("p(") || previous == "<failure>" || previous.ends_with("\":"),
    }
}

/// Reads what a report's heading says about its count cells.
fn learn_cells(first_word: &str, line: &str, cells: &mut Cells) {
    match first_word {
        "PrintAssembly" => *cells = Cells::default(),
        "Column" => cells.columns = line.split([' ', ':']).nth(1).and_then(|number| number.parse().ok()),
        "Unaltered" | "Event" => cells.are_bare = !line.starts_with("Event counts are percents"),
        _ => {}
    }
}

/// The place in the closing table. A row ends with its unit, the first word after the mode and the numbers.
enum Closing {
    Outside,
    Heading,
    Name,
    Numbers,
}

impl Closing {
    /// Moves past a word, and returns whether it is the last of its line.
    fn ends_line(&mut self, word: &str) -> bool {
        // `±` and `≈` suffer what arrows suffer.
        let is_number = word == "NaN" || word.starts_with(|first: char| first.is_ascii_digit()) || is_arrows(word);
        match self {
            Self::Heading if word == "Units" => *self = Self::Name,
            Self::Numbers if !is_number => *self = Self::Name,
            Self::Name if Mode::ALL.iter().any(|mode| mode.label() == word) => {
                *self = Self::Numbers;
                return false;
            }
            _ => return false,
        }
        true
    }
}
