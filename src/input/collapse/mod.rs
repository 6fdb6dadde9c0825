//! Line breaks for text whose whitespace was collapsed, as web pages and chat tools deliver it.
//!
//! Restoring only turns spaces into line breaks. What may start a line depends on the part of the log, so there is one
//! set of rules each for run text, assembly and tables. Column positions stay lost.

mod assembly;
mod run_text;
mod tables;

use super::{anchors, pieces};
use memchr::{memchr_iter, memmem};
use std::ops::Range;

/// Collapsed text that was wrapped again has no line longer than this, and its line breaks mean nothing.
const WRAP_WIDTH: usize = 200;
/// JMH's rules have 100 dots. No ellipsis has this many.
const SHORTEST_RULE: usize = 30;
const LONGEST_HEADING: usize = 48;
/// How many count cells a line may have when no heading has told.
const MOST_COLUMNS: usize = 8;

#[derive(Default)]
pub struct Restorer {
    cells: Cells,
    is_active: bool,
}

/// What the last report's heading said about its count cells.
#[derive(Clone, Copy, Default)]
struct Cells {
    columns: Option<usize>,
    /// They have no percent sign.
    are_bare: bool,
}

impl Cells {
    fn is_count(self, word: &str) -> bool {
        let number = if self.are_bare { Some(word) } else { word.strip_suffix('%') };
        number.is_some_and(|number| {
            number.ends_with(|last: char| last.is_ascii_digit())
                && number.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
        })
    }

    fn most(self) -> usize {
        self.columns.unwrap_or(MOST_COLUMNS)
    }
}

/// A part of a copy of the line, in which spaces become line breaks. It starts one byte before the text that is being
/// read, with the space that may have been that text's own line break.
struct Breaks<'a>(&'a mut [u8]);

impl Breaks<'_> {
    fn before(&mut self, word: usize) {
        if let Some(space @ b' ') = self.0.get_mut(word) {
            *space = b'\n';
        }
    }

    /// The breaks of the text from `offset` on.
    fn from(&mut self, offset: usize) -> Breaks<'_> {
        Breaks(&mut self.0[offset..])
    }
}

impl Restorer {
    /// Whether the last block was collapsed.
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    pub fn restore(&mut self, block: &str) -> Option<String> {
        let lines = || block.split_inclusive('\n');
        self.is_active = lines().any(is_joined);
        if !self.is_active {
            return None;
        }
        if lines().all(|line| line.len() <= WRAP_WIDTH) && !block.contains("  ") {
            return Some(self.restore_line(block));
        }
        let mut restored = String::with_capacity(block.len() + 1);
        for line in lines() {
            if is_joined(line) {
                restored.push_str(&self.restore_line(line));
            } else {
                restored.push_str(line);
            }
        }
        Some(restored)
    }

    fn restore_line(&mut self, line: &str) -> String {
        let mut line = line.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(prefix) = repeated_prefix(&line) {
            line = line.replace(&format!("{prefix} "), "");
        }
        let mut copy = format!(" {line}\n").into_bytes();
        self.find_breaks(&line, &mut Breaks(&mut copy));
        copy.remove(0);
        String::from_utf8(copy).expect("only spaces were replaced")
    }

    /// JMH's dotted headings and rules divide the line into parts.
    fn find_breaks(&mut self, line: &str, breaks: &mut Breaks) {
        let mut heading = "";
        let mut start = 0;
        loop {
            let rule = next_rule(line, start);
            let part = &line[start..rule.as_ref().map_or(line.len(), |rule| rule.start)];
            breaks.before(start);
            let used = if heading.starts_with("....[Hottest Region ") {
                assembly::find(part, self.cells, true, &mut breaks.from(start))
            } else if heading.contains('[') {
                tables::find(part, self.cells, &mut breaks.from(start))
            } else {
                0
            };
            run_text::find(&part[used..], &mut self.cells, &mut breaks.from(start + used));
            let Some(rule) = rule else { return };
            breaks.before(rule.start);
            start = rule.end + usize::from(line[rule.end..].starts_with(' '));
            heading = &line[rule];
        }
    }
}

/// The next `....[Title]....` heading or long row of dots.
fn next_rule(line: &str, mut from: usize) -> Option<Range<usize>> {
    let after_dots = |start: usize| line.len() - line[start..].trim_start_matches('.').len();
    loop {
        let start = from + memmem::find(&line.as_bytes()[from..], b"....")?;
        let end = after_dots(start);
        if line[end..].starts_with('[')
            && let Some(close) = line[end..].bytes().take(LONGEST_HEADING).position(|byte| byte == b']')
        {
            return Some(start..after_dots(end + close + 1));
        }
        if end - start >= SHORTEST_RULE {
            return Some(start..end);
        }
        from = end;
    }
}

/// Whether a line holds what were several.
fn is_joined(line: &str) -> bool {
    let bytes = line.as_bytes();
    let mut addresses = memchr_iter(b':', bytes).filter_map(|colon| anchors::address_before(bytes, colon));
    let mut settings = memchr_iter(b'#', bytes).filter(|&hash| anchors::is_setting(&line[hash..]));
    let mut frames = memchr_iter(b';', bytes).filter(|&semicolon| line[semicolon..].starts_with("; - "));
    addresses.nth(1).is_some()
        || settings.nth(1).is_some()
        || frames.nth(1).is_some()
        || (line.len() > 2 * WRAP_WIDTH && line.contains("....["))
}

/// A build tool's prefix, such as `[info]`, that was collapsed together with the log: the same word stands before each
/// of the first settings.
fn repeated_prefix(line: &str) -> Option<&str> {
    const WITNESSES: usize = 4;
    let settings = memchr_iter(b'#', line.as_bytes()).filter(|&hash| hash > 0 && anchors::is_setting(&line[hash..]));
    let before: Vec<&str> =
        settings.take(WITNESSES).filter_map(|hash| line[..hash].split_ascii_whitespace().next_back()).collect();
    if before.len() == WITNESSES && before.iter().all(|&word| word == before[0]) { Some(before[0]) } else { None }
}

/// The words of collapsed text, with their offsets.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    pieces(text, b' ')
}
