//! Joins lines that a terminal or a mail program wrapped.
//!
//! A terminal cuts a line at its last column, and loses nothing. A mail program breaks it between words, and drops the
//! spaces there. Either way the longest line tells the width. A line goes on if it is long enough to have been wrapped,
//! and the next one does not start as a line of a log does.

mod shapes;

use rustc_hash::FxHashSet;
use shapes::Part;

/// Narrower text is no log, and a wider window has no need to wrap.
const WIDTHS: std::ops::RangeInclusive<usize> = 40..=200;
/// The most spaces that stand between the words of an instruction.
const WIDEST_GAP: usize = 10;
const TAB_STOP: usize = 8;

#[derive(Default)]
pub struct Joiner {
    wrap: Option<Wrap>,
    part: Part,
    /// The last line so far, which the next block may continue, and where its last piece starts.
    line: String,
    last_piece: usize,
    has_line: bool,
}

#[derive(Clone, Copy)]
struct Wrap {
    width: usize,
    /// The length of a prefix that each line's first piece has lost.
    prefix: usize,
    is_within_words: bool,
}

impl Joiner {
    /// Looks at the first block of a text.
    pub fn detect(&mut self, block: &str, prefix: usize) {
        self.wrap = Wrap::detect(block, prefix);
    }

    pub fn join(&mut self, block: &str, is_last: bool) -> Option<String> {
        let wrap = self.wrap?;
        let mut joined = String::with_capacity(block.len());
        for next in block.lines() {
            let piece = &self.line[self.last_piece..];
            if self.has_line && wrap.continues(&self.line, piece, next, self.part) {
                self.line.push_str(wrap.glue(piece, next));
            } else {
                self.end_line(&mut joined);
                self.part = self.part.at(next);
            }
            self.last_piece = self.line.len();
            self.line.push_str(next);
            self.has_line = true;
        }
        if is_last {
            self.end_line(&mut joined);
            // A total or a score that the end of the text has cut must stay recognisable as that.
            if !block.is_empty() && !block.ends_with('\n') {
                joined.pop();
            }
        }
        Some(joined)
    }

    fn end_line(&mut self, joined: &mut String) {
        if self.has_line {
            joined.extend([&self.line, "\n"]);
        }
        self.line.clear();
    }
}

fn first_word(line: &str) -> &str {
    line.split([' ', '\t']).next().unwrap_or("")
}

fn last_word(line: &str) -> &str {
    line.rsplit([' ', '\t']).next().unwrap_or("")
}

/// Programs count characters or bytes, and a tab as one or up to its stop.
fn widths(line: &str) -> [usize; 3] {
    let advance = |column: usize, width: usize, is_tab: bool| {
        if is_tab { (column / TAB_STOP + 1) * TAB_STOP } else { column + width }
    };
    let columns = line.chars().fold(0, |column, next| advance(column, 1, next == '\t'));
    // A character that was cut in two has left a replacement for each of its bytes, or one for both.
    let bytes = |next: char| if next == char::REPLACEMENT_CHARACTER { 1 } else { next.len_utf8() };
    [line.chars().count(), columns, line.chars().fold(0, |column, next| advance(column, bytes(next), next == '\t'))]
}

impl Wrap {
    fn detect(block: &str, prefix: usize) -> Option<Self> {
        // A word that is too long can stay whole.
        let breakable = block.lines().filter(|line| line.trim_ascii().contains([' ', '\t']));
        let width = breakable.map(|line| line.chars().count()).max()?;
        if !WIDTHS.contains(&width) {
            return None;
        }
        let wrap = Self { width, prefix, is_within_words: false };
        let lines: Vec<&str> = block.lines().collect();
        let is_break =
            |piece: &str, next: &str| wrap.is_long_enough(piece, next) && shapes::is_cut_off_from(piece, next);
        let breaks: Vec<(&str, &str)> =
            lines.windows(2).map(|pair| (pair[0], pair[1])).filter(|&(piece, next)| is_break(piece, next)).collect();
        if breaks.is_empty() {
            return None;
        }
        let words: FxHashSet<&str> = lines.iter().flat_map(|line| inner_words(line)).collect();
        let is_within_word = |&&(piece, next): &&(&str, &str)| {
            let are_whole_words = words.contains(last_word(piece)) && words.contains(first_word(next));
            wrap.is_full(piece) && !are_whole_words && !shapes::lacks_space(piece, next)
        };
        // Words end in the last column only by chance.
        let is_within_words = 3 * breaks.iter().filter(is_within_word).count() >= 2 * breaks.len();
        Some(Self { is_within_words, ..wrap })
    }

    fn is_full(&self, piece: &str) -> bool {
        widths(piece).iter().any(|&width| width == self.width || width + self.prefix == self.width)
    }

    /// Whether the first word of `next` had no room after `piece`.
    fn is_long_enough(&self, piece: &str, next: &str) -> bool {
        let [_, _, piece] = widths(piece);
        piece + self.prefix + WIDEST_GAP + first_word(next).len() > self.width
    }

    /// `piece` is the last of the pieces that `line` has been joined from.
    fn continues(&self, line: &str, piece: &str, next: &str, part: Part) -> bool {
        if next.is_empty() || piece.is_empty() {
            return false;
        }
        if line.starts_with("....") {
            return shapes::is_rest_of_dotted_line(line, next);
        }
        if self.is_full(piece) {
            return part.is_unfinished(line) || !part.starts_line(next, piece);
        }
        // Spaces are kept only by a break in the last column.
        if next.starts_with([' ', '\t']) {
            return false;
        }
        let is_possible = self.is_long_enough(piece, next) || part == Part::Section;
        if part.is_unfinished(line) {
            return is_possible || part == Part::ClosingTable;
        }
        is_possible && !part.starts_line(next, piece)
    }

    /// What stood between two pieces.
    fn glue(&self, piece: &str, next: &str) -> &'static str {
        let has_space = piece.ends_with([' ', '\t']) || next.starts_with([' ', '\t']);
        let (before, after) = (last_word(piece), first_word(next));
        let is_long_word = !before.ends_with(',') && before.chars().count() + after.chars().count() > self.width;
        let is_dots = before.ends_with("...") && after.starts_with('.');
        let is_letter = |character: char| character.is_ascii_alphabetic();
        let is_hyphenated =
            before.strip_suffix('-').is_some_and(|stem| stem.ends_with(is_letter)) && after.starts_with(is_letter);
        let is_within_word =
            self.is_full(piece) && (self.is_within_words || is_long_word) && !shapes::lacks_space(piece, next);
        if has_space || is_within_word || is_dots || is_hyphenated { "" } else { " " }
    }
}

/// The words that a wrap cannot have cut: all but the first and the last.
fn inner_words(line: &str) -> impl Iterator<Item = &str> {
    let mut words = line.split([' ', '\t']);
    words.next();
    words.next_back();
    words.filter(|word| !word.is_empty())
}
