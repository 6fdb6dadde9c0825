//! What the lines of a log start and end with.

use crate::input::anchors::{address_before, first_in, is_setting, starts_with_any};
use crate::input::is_arrows;
use crate::model::Mode;

/// JMH fills its headings and rules up to this width.
const DOTTED_WIDTH: usize = 100;
/// JMH's narrowest cell of percentages.
const BLANK_CELL: &str = "         ";

/// The starts of lines, after any indentation, beside the anchors.
const STARTS: [&str; 30] = [
    "....",
    "```",
    "# WARNING",
    "# Warning",
    "# ***",
    "# {method}",
    "# this:",
    "# parm",
    "# [sp",
    "Iteration ",
    "Column ",
    "Event counts",
    "Unaltered event",
    "Perf output",
    "Perf binary",
    "Perf-annotated",
    "PrintAssembly ",
    "WARNING:",
    "ERROR:",
    "Benchmark  ",
    "N = ",
    "<total",
    "[Verified",
    "[Entry",
    "[Exception Handler",
    "[Stub Code",
    "[Deopt",
    "[Instructions",
    "[/",
    "-----",
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Part {
    /// Also assembly without JMH's headings.
    #[default]
    RunText,
    /// A region or a table, in which JMH indents every line but the title.
    Section,
    ClosingTable,
}

impl Part {
    /// The part that a line is in, which starts with `piece`.
    pub fn at(self, piece: &str) -> Self {
        if piece.starts_with("....") {
            if piece.contains('[') { Self::Section } else { Self::RunText }
        } else if piece.starts_with("Benchmark  ") || piece == "Benchmark" {
            Self::ClosingTable
        } else if first_in(piece) == Some(0) || (self == Self::ClosingTable && piece.is_empty()) {
            Self::RunText
        } else {
            self
        }
    }

    /// Whether no line of a log ends like this.
    pub fn is_unfinished(self, line: &str) -> bool {
        if self == Self::ClosingTable {
            let has_mode = line.split(' ').any(|word| Mode::ALL.iter().any(|mode| mode.label() == word));
            let ends_in_unit = line.ends_with(|last: char| last.is_ascii_alphabetic() || "-#%".contains(last));
            let is_heading = line.starts_with("Benchmark ") || line == "Benchmark";
            return if is_heading { !line.ends_with("Units") } else { !has_mode || !ends_in_unit };
        }
        let rest = after_lead(line);
        let is_opcode = |word: &str| word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        match instruction(rest) {
            // Zing prints the bytes first.
            Some(text) => !text.contains(';') && text.split_ascii_whitespace().all(is_opcode),
            None => line.starts_with(' ') && is_start_of_address(rest),
        }
    }

    /// Whether `next` looks like a line of its own, and not like the rest of `piece`.
    pub fn starts_line(self, next: &str, piece: &str) -> bool {
        let text = next.trim_ascii_start();
        if first_in(text) == Some(0) || starts_with_any(text, &STARTS) || next == "..." {
            return true;
        }
        if self == Self::ClosingTable {
            let name = next.split(' ').next().unwrap_or("");
            return name.starts_with(char::is_alphabetic) && name.contains('.') && !name.contains('/');
        }
        let rest = after_lead(next);
        let lead = &next[..next.len() - rest.len()];
        let has_arrows = lead.split(' ').any(is_arrows);
        let has_percent = lead.contains('%') && lead.contains(['.', ',']);
        let is_row = lead.starts_with("  ") && lead.contains(|digit: char| digit.is_ascii_digit()) && !rest.is_empty();
        instruction(rest).is_some()
            || has_percent
            || (is_row && !rest.starts_with(';'))
            || (has_arrows && (rest.starts_with(';') || is_start_of_address(rest)))
            || (next.starts_with(BLANK_CELL)
                && (!piece.ends_with(' ') || rest.starts_with(';') || is_start_of_address(rest)))
    }
}

/// The text after the count cells and the arrows.
fn after_lead(line: &str) -> &str {
    let is_count = |word: &str| word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b'%'));
    let mut rest = line.trim_ascii_start();
    while let Some(word) = rest.split_ascii_whitespace().next()
        && (is_count(word) || is_arrows(word))
    {
        rest = rest[word.len()..].trim_ascii_start();
    }
    rest
}

/// The text after a line's address.
fn instruction(line: &str) -> Option<&str> {
    let (colon, _) = line.match_indices(':').find(|&(colon, _)| address_before(line.as_bytes(), colon).is_some())?;
    Some(&line[colon + 1..])
}

/// Also when it is empty.
fn is_start_of_address(text: &str) -> bool {
    "0x".starts_with(text)
        || text.strip_prefix("0x").is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn is_assembly(line: &str) -> bool {
    let rest = after_lead(line);
    instruction(rest).is_some() || rest.starts_with(';')
}

pub fn is_rest_of_dotted_line(line: &str, next: &str) -> bool {
    let is_in_heading = line.contains('[') && !line.contains(']');
    let is_dots = next.len() < DOTTED_WIDTH && next.bytes().all(|byte| byte == b'.');
    is_in_heading || (line.len() < DOTTED_WIDTH && is_dots)
}

/// Whether a space has surely stood between the two, and is gone.
pub fn lacks_space(piece: &str, next: &str) -> bool {
    if piece.ends_with(' ') || next.starts_with(' ') {
        return false;
    }
    let ends = ["; -", "(line", ", version", ", compile", ", compile id", "&apos; in", "' in", " |"];
    ends.iter().any(|end| piece.ends_with(end))
        || starts_with_any(next, &["(line", "| ", "{reexecute", "-XX:"])
        || (piece.ends_with(',') && starts_with_any(next, &["version", "compile", "level"]))
}

/// Whether `next` can be nothing but the rest of `piece`. What a person or a program wrote between lines is not.
pub fn is_cut_off_from(piece: &str, next: &str) -> bool {
    if piece.starts_with("....") {
        return piece.len() > BLANK_CELL.len() && !next.is_empty() && is_rest_of_dotted_line(piece, next);
    }
    let is_row =
        piece.starts_with(' ') && piece.split_ascii_whitespace().next().is_some_and(|cell| cell.ends_with('%'));
    let is_title = piece.contains("::") && piece.contains(',');
    if next.trim_ascii().is_empty() || Part::RunText.starts_line(next, piece) {
        return false;
    }
    let open =
        |line: &str| line.matches(['(', '{']).count().cast_signed() - line.matches([')', '}']).count().cast_signed();
    let closes_bracket = open(piece) > 0 && open(next) < 0;
    if !is_assembly(piece) && !is_row && !is_title {
        return is_setting(piece) && closes_bracket;
    }
    if next.starts_with(';') {
        return piece.starts_with(' ');
    }
    let is_note = next.starts_with(['<', '=', '['])
        || next.contains("[0x")
        || starts_with_any(next, &["ImmutableOopMap", "OopMap"]);
    !is_note && !is_assembly(next) && (closes_bracket || lacks_space(piece, next) || is_code(next))
}

/// Whether all words before a comment are those of an instruction, a frame or a title.
fn is_code(text: &str) -> bool {
    const TITLE_WORDS: [&str; 6] = ["version", "compile", "id", "(line", "bytes)", "-"];
    let is_symbol = |character: char| character.is_ascii_digit() || "%$@|".contains(character);
    let mut words = text.split(';').next().unwrap_or(text).split_ascii_whitespace();
    // A wrap can leave only the end of a word.
    words.all(|word| {
        word.contains("::") || word.contains(is_symbol) || TITLE_WORDS.iter().any(|whole| whole.ends_with(word))
    })
}
