//! The grammar of count cells.

use crate::formats::Parsed;
use crate::formats::number::unsigned;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, space0, space1};
use nom::combinator::{all_consuming, eof, opt, peek, verify};
use nom::sequence::delimited;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub value: f64,
    pub decimals: usize,
    pub is_percent: bool,
    /// Where it ends, in bytes from the start of the line.
    pub end: usize,
}

pub type Cells = smallvec::SmallVec<[Cell; 1]>;

/// Leaves `end` to the caller.
fn cell(input: &str) -> Parsed<'_, Cell> {
    let cell = (unsigned, opt(char('%'))).map(|(number, percent)| Cell {
        value: number.value,
        decimals: number.decimals,
        is_percent: percent.is_some(),
        end: 0,
    });
    // JMH's percentages always have decimals; a build tool's progress has none.
    verify(cell, |cell: &Cell| !cell.is_percent || cell.decimals > 0).parse(input)
}

/// The cells of a table's row or of a total, at most `most`, and the text after them.
pub fn leading_cells(line: &str, most: usize) -> (Cells, &str) {
    let mut cells = Cells::new();
    let mut rest = line;
    while cells.len() < most
        && let Ok((after, cell)) = delimited(space0, cell, peek(alt((space1, eof)))).parse(rest)
        && cells.first().is_none_or(|first| first.is_percent == cell.is_percent)
    {
        cells.push(Cell { end: line.len() - after.len(), ..cell });
        rest = after;
    }
    (cells, rest.trim_ascii())
}

/// A row or a total, without what another thread printed before it. That is told only in a report of percentages.
pub fn without_stray_text(line: &str) -> &str {
    let is_percentage =
        |text: &&str| leading_cells(text, 1).0.first().is_some_and(|cell| cell.is_percent && cell.decimals == 2);
    if !leading_cells(line, 1).0.is_empty() {
        return line;
    }
    line.match_indices(' ').map(|(space, _)| &line[space..]).find(is_percentage).unwrap_or(line)
}

/// What stands before an instruction's address: count cells, and JMH's arrows.
#[derive(Clone, Debug, Default)]
pub struct Lead<'a> {
    text: &'a str,
    pub cells: Cells,
}

impl<'a> Lead<'a> {
    /// The cells are read from the right, past the arrows, so that a prefix to the left of them does no harm.
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let mut cells = Cells::new();
        let mut end = bytes.iter().rposition(|&byte| byte.is_ascii_digit() || byte == b'%').map_or(0, |last| last + 1);
        while let Some((start, cell)) = cell_ending_at(text, end)
            && cells.first().is_none_or(|other| other.is_percent == cell.is_percent)
        {
            cells.push(cell);
            end = bytes[..start].trim_ascii_end().len();
        }
        cells.reverse();
        Self { text, cells }
    }

    pub fn without_cells(&self) -> Self {
        Self { text: self.text, cells: Cells::new() }
    }

    /// The address's distance from the start of the line, in characters.
    pub fn address_column(&self) -> usize {
        width(self.text)
    }

    /// The address's distance from the end of a cell, in characters.
    pub fn gap_after(&self, cell: &Cell) -> usize {
        width(&self.text[cell.end..])
    }
}

/// With its start.
fn cell_ending_at(text: &str, end: usize) -> Option<(usize, Cell)> {
    let before_end = &text[..end];
    let number = before_end.strip_suffix('%').unwrap_or(before_end);
    let before = number.trim_end_matches(|character: char| matches!(character, '0'..='9' | '.' | ','));
    let (_, cell) = all_consuming(cell).parse(&before_end[before.len()..]).ok()?;
    let is_space = |neighbour: Option<&u8>| neighbour.is_none_or(u8::is_ascii_whitespace);
    let is_word = is_space(before.as_bytes().last()) && is_space(text.as_bytes().get(end));
    if cell.is_percent || is_word { Some((before.len(), Cell { end, ..cell })) } else { None }
}

/// An arrow that was saved in the wrong code page is three characters, of which the first is one of these.
fn width(text: &str) -> usize {
    text.chars().count().saturating_sub(2 * text.matches(['â', 'Γ']).count())
}
