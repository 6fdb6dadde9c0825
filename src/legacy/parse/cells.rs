//! The count cells at the start of a line.

use super::number::{Number, unsigned};
use crate::legacy::model::scan;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub value: f64,
    pub decimals: usize,
    pub percent: bool,
    /// The byte offset of its last character's end, from the start of the line.
    pub end: usize,
}

pub type Cells = smallvec::SmallVec<[Cell; 2]>;

/// The cell that starts at `start`.
#[inline]
fn cell(line: &[u8], start: usize) -> Option<Cell> {
    let Number { value, decimals, length } = unsigned(&line[start..])?;
    let percent = line.get(start + length) == Some(&b'%');
    // JMH's percentages always have decimals; a build tool's progress has none.
    (!percent || decimals > 0).then_some(Cell { value, decimals, percent, end: start + length + usize::from(percent) })
}

/// Appends the cells among the first `lead` bytes of a line, which come before its address. They are read from the
/// right, past the arrows, so that any prefix to the left of the cells does no harm.
pub fn before_address(line: &str, lead: usize, cells: &mut Vec<Cell>) {
    let bytes = &line.as_bytes()[..lead];
    let first = cells.len();
    let mut end = scan::last(line.as_bytes(), lead, (b'0'..=b'9', *b"%")).map_or(0, |last| last + 1);
    while end > 0 {
        let in_token = |byte: &u8| byte.is_ascii_digit() || matches!(byte, b'.' | b',');
        let start = bytes[..end - 1].iter().rposition(|byte| !in_token(byte)).map_or(0, |at| at + 1);
        let alone = |at: Option<&u8>| at.is_none_or(u8::is_ascii_whitespace);
        let found = cell(&bytes[..end], start).filter(|cell| cell.end == end);
        let found = found.filter(|cell| cell.percent || (alone(bytes[..start].last()) && alone(bytes.get(end))));
        match found.filter(|cell| cells.get(first).is_none_or(|other| other.percent == cell.percent)) {
            Some(cell) => cells.push(cell),
            None => break,
        }
        end = bytes[..start].trim_ascii_end().len();
    }
    cells[first..].reverse();
}

/// The cells of a table row or a total, at most `most`, and the text after them.
#[inline]
pub fn leading(line: &str, most: usize) -> (Cells, &str) {
    let mut cells = Cells::new();
    let mut rest = line.trim_ascii_start();
    while cells.len() < most {
        let found = cell(line.as_bytes(), line.len() - rest.len())
            .filter(|cell| line.as_bytes().get(cell.end).is_none_or(u8::is_ascii_whitespace));
        let Some(cell) = found.filter(|cell| cells.first().is_none_or(|first| first.percent == cell.percent)) else {
            break;
        };
        cells.push(cell);
        rest = line[cell.end..].trim_ascii_start();
    }
    (cells, rest.trim_ascii_end())
}
