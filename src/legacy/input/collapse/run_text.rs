//! Where lines start in JMH's collapsed run text and closing table.

use super::{Breaks, Cells, anchors, assembly, tokens};

/// The starts of lines other than settings, by first word.
fn starts_line(token: &str, previous: &str, rest: &str) -> bool {
    let next = |words: &[&str]| words.iter().any(|word| rest[token.len()..].trim_start().starts_with(word));
    match token {
        "#" => anchors::is_setting(rest) || next(&["WARNING", "***", "NOTE"]),
        "Iteration" => previous != "Warmup",
        "Result" => next(&["\""]),
        "Secondary" => next(&["result"]),
        "PrintAssembly" => next(&["processed", "skipped"]),
        "Perf" | "Perf-annotated" => next(&["output", "binary", "Hotspot"]),
        "Column" => next(&["1", "2", "3", "4", "5", "6", "7", "8", "9"]),
        "Hottest" => next(&["code"]),
        "Event" | "Unaltered" => next(&["counts", "event"]),
        "N" | "mean" => next(&["="]),
        "CI" => next(&["("]),
        "Caused" => next(&["by:"]),
        "at" => rest.split(' ').nth(1).is_some_and(|call| call.contains('(')),
        "Benchmark" => previous != "#" && next(&["Mode", "(", "result"]),
        "Result:" | "WARNING:" | "ERROR:" | "REMEMBER:" | "NOTE:" | "(min," | "Histogram," | "Percentiles," => {
            previous != "#" && previous != "***"
        }
        _ => {
            token.starts_with("```") || token.starts_with("p(") || previous == "<failure>" || previous.ends_with("\":")
        }
    }
}

pub fn find(text: &str, cells: &mut Cells, breaks: &mut Breaks) {
    let mut previous = "";
    let mut table = Closing::Outside;
    let mut line_start = 0;
    let mut resume = 0;
    for (at, token) in tokens(text) {
        if at < resume {
            continue;
        }
        let rest = &text[at..];
        if token.ends_with(':') && anchors::address_before(token.as_bytes(), token.len() - 1).is_some() {
            // Assembly without a heading.
            let base = breaks.base;
            let from = line_start + usize::from(anchors::is_setting(&text[line_start..]));
            breaks.base = base + from;
            resume = from + assembly::find(&text[from..], *cells, false, breaks);
            breaks.base = base;
            continue;
        }
        if starts_line(token, previous, rest) {
            breaks.before(at);
            line_start = at;
            table = if token == "Benchmark" { Closing::Heading } else { Closing::Outside };
            match token {
                "PrintAssembly" => *cells = Cells::default(),
                "Column" => {
                    cells.columns = rest[6..].trim_start().split(':').next().and_then(|n| n.parse().ok()).unwrap_or(0)
                }
                "Unaltered" | "Event" => cells.bare = !rest.starts_with("Event counts are percents"),
                _ => {}
            }
        } else if table.ends_at(token) {
            breaks.before(at + token.len() + 1);
        }
        previous = token;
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
    fn ends_at(&mut self, token: &str) -> bool {
        let is_number =
            || token == "NaN" || token.starts_with(|c: char| c.is_ascii_digit() || "±≈?\u{fffd}".contains(c));
        match self {
            Self::Heading if token == "Units" => *self = Self::Name,
            Self::Numbers if !is_number() => *self = Self::Name,
            Self::Name if ["thrpt", "avgt", "sample", "ss"].contains(&token) => {
                *self = Self::Numbers;
                return false;
            }
            _ => return false,
        }
        true
    }
}
