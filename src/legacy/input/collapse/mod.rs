//! Line breaks for text whose whitespace was collapsed, as web pages and chat tools deliver it.
//!
//! Restoring only turns spaces into line breaks. What may start a line depends on the part of the log,
//! so there is one set of rules each for run text, assembly and tables. Column positions stay lost.

mod assembly;
mod run_text;
mod tables;

use super::anchors;
use crate::legacy::model::scan;
use memchr::{memchr_iter, memmem};
use std::borrow::Cow;

/// Collapsed text that was wrapped again has no line longer than this, and its line breaks mean nothing.
const WRAP_WIDTH: usize = 200;

#[derive(Clone, Default, PartialEq)]
pub struct Restorer {
    cells: Cells,
    active: bool,
}

/// What the last report's heading said about its count cells.
#[derive(Clone, Copy, Default, PartialEq)]
struct Cells {
    /// 0 when unknown.
    columns: usize,
    /// They have no percent sign.
    bare: bool,
}

impl Cells {
    fn is_count(self, token: &str) -> bool {
        let number = if self.bare { Some(token.as_bytes()) } else { token.as_bytes().strip_suffix(b"%") };
        matches!(number, Some([rest @ .., b'0'..=b'9']) if rest.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')))
    }

    fn most(self) -> usize {
        if self.columns == 0 { 8 } else { self.columns }
    }
}

/// A copy of a line, in which spaces become line breaks.
struct Breaks {
    line: Vec<u8>,
    /// Where the part being read starts in its line.
    base: usize,
}

impl Breaks {
    fn before(&mut self, token: usize) {
        if let Some(space @ b' ') = self.line.get_mut((self.base + token).wrapping_sub(1)) {
            *space = b'\n';
        }
    }
}

impl Restorer {
    /// Whether the last block was collapsed.
    pub fn active(&self) -> bool {
        self.active
    }

    pub fn restore(&mut self, block: &str) -> Option<String> {
        let lines: Vec<(&str, bool)> = lines(block).map(|line| (line, is_joined(line))).collect();
        self.active = lines.iter().any(|&(_, is_joined)| is_joined);
        if !self.active {
            return None;
        }
        let mut restored = String::with_capacity(block.len() + 1);
        if lines.iter().all(|(line, _)| line.len() <= WRAP_WIDTH) && memmem::find(block.as_bytes(), b"  ").is_none() {
            self.restore_line(block, &mut restored);
        } else {
            for (line, is_joined) in lines {
                if is_joined { self.restore_line(line, &mut restored) } else { restored.push_str(line) }
            }
        }
        Some(restored)
    }

    fn restore_line(&mut self, line: &str, restored: &mut String) {
        let line = line.trim_ascii();
        let uneven =
            memchr::memchr2(b'\t', b'\n', line.as_bytes()).is_some() || memmem::find(line.as_bytes(), b"  ").is_some();
        let mut line: Cow<str> =
            if uneven { line.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into() } else { line.into() };
        if let Some(prefix) = repeated_prefix(&line) {
            line = line.replace(&format!("{prefix} "), "").into();
        }
        let mut breaks = Breaks { line: line.as_bytes().to_vec(), base: 0 };
        self.find_breaks(&line, &mut breaks);
        restored.push_str(simdutf8::basic::from_utf8(&breaks.line).expect("only spaces were replaced"));
        restored.push('\n');
    }

    /// JMH's dotted headings and rules divide the line into parts.
    fn find_breaks(&mut self, line: &str, breaks: &mut Breaks) {
        let finder = memmem::Finder::new("....");
        let mut heading = "";
        let mut at = 0;
        loop {
            let rule = next_rule(line, at, &finder);
            let part = &line[at..rule.map_or(line.len(), |(start, _)| start)];
            breaks.base = at;
            breaks.before(0);
            let used = if heading.starts_with("....[Hottest Region ") {
                assembly::find(part, self.cells, true, breaks)
            } else if heading.contains('[') {
                tables::find(part, self.cells, breaks)
            } else {
                0
            };
            breaks.base += used;
            run_text::find(&part[used..], &mut self.cells, breaks);
            let Some((start, end)) = rule else { return };
            breaks.base = start;
            breaks.before(0);
            (heading, at) = (&line[start..end], (end + usize::from(line[end..].starts_with(' '))));
        }
    }
}

/// Each with its line break.
fn lines(block: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr_iter(b'\n', block.as_bytes()).map(|at| at + 1).chain([block.len()]);
    ends.map(move |end| &block[std::mem::replace(&mut start, end)..end]).filter(|line| !line.is_empty())
}

/// The next `....[Title]....` heading or long row of dots.
fn next_rule(line: &str, mut from: usize, finder: &memmem::Finder) -> Option<(usize, usize)> {
    let dots = |at: usize| {
        let rest = &line.as_bytes()[at..];
        let whole = 8 * rest.as_chunks().0.iter().take_while(|&&group| group == [b'.'; 8]).count();
        whole + rest[whole..].iter().take_while(|&&byte| byte == b'.').count()
    };
    loop {
        let start = from + finder.find(&line.as_bytes()[from..])?;
        let end = start + dots(start);
        let title = line[end..].starts_with('[').then(|| line[end..].bytes().take(48).position(|byte| byte == b']'));
        match title.flatten() {
            Some(close) => return Some((start, end + close + 1 + dots(end + close + 1))),
            None if end - start >= 30 => return Some((start, end)),
            None => from = end,
        }
    }
}

/// Whether a line holds what were several.
fn is_joined(line: &str) -> bool {
    let bytes = line.as_bytes();
    let addresses =
        memchr_iter(b':', bytes).filter(|&colon| anchors::address_before(bytes, colon).is_some()).take(2).count();
    let settings = || memchr_iter(b'#', bytes).filter(|&at| anchors::is_setting(&line[at..])).take(2).count();
    let frames = || memchr_iter(b';', bytes).filter(|&at| line[at..].starts_with("; - ")).take(2).count();
    let headings = || memmem::find_iter(bytes, b"....[").take(2).count();
    addresses == 2 || settings() == 2 || frames() == 2 || (line.len() > 2 * WRAP_WIDTH && headings() > 0)
}

/// A build tool's prefix, such as `[info]`, that was collapsed together with the log.
fn repeated_prefix(line: &str) -> Option<String> {
    let settings = memchr_iter(b'#', line.as_bytes()).filter(|&at| at > 0 && anchors::is_setting(&line[at..]));
    let mut words = settings.take(4).map(|at| line[..at].trim_end().rsplit(' ').next().unwrap_or(""));
    let first = words.next()?;
    (!first.is_empty() && words.filter(|&word| word == first).count() == 3).then(|| first.to_owned())
}

/// The words of collapsed text, with their offsets.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    scan::pieces(text, b' ')
}
