//! The count cells at the start of a line.

use super::number::parse_decimal;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub value: f64,
    pub decimals: usize,
    pub percent: bool,
    /// The byte offset of its last character's end, from the start of the line.
    pub end: usize,
}

pub type Cells = smallvec::SmallVec<[Cell; 2]>;

fn cell(token: &str, end: usize) -> Option<Cell> {
    let number = token.strip_suffix('%');
    let (value, decimals) = parse_decimal(number.unwrap_or(token)).filter(|_| !token.starts_with('-'))?;
    // JMH's percentages always have decimals; a build tool's progress has none.
    (number.is_none() || decimals > 0).then_some(Cell { value, decimals, percent: number.is_some(), end })
}

/// Appends the cells in `lead`, the text before an address. It is read from the right, past the arrows,
/// so that any prefix to the left of the cells does no harm.
pub fn before_address(lead: &str, cells: &mut Vec<Cell>) {
    let bytes = lead.as_bytes();
    let first = cells.len();
    // Most lines have no count.
    let is_numeric = |byte: &u8| (*byte == b'%') | byte.is_ascii_digit();
    if !bytes.iter().fold(false, |any, byte| any | is_numeric(byte)) {
        return;
    }
    let mut end = bytes.iter().rposition(is_numeric).map_or(0, |last| last + 1);
    while end > 0 {
        let in_token = |byte: &u8| byte.is_ascii_digit() || matches!(byte, b'.' | b',');
        let start = bytes[..end - 1].iter().rposition(|byte| !in_token(byte)).map_or(0, |at| at + 1);
        let alone = |at: Option<&u8>| at.is_none_or(u8::is_ascii_whitespace);
        let found = lead.get(start..end).and_then(|token| cell(token, end));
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
pub fn leading(line: &str, most: usize) -> (Cells, &str) {
    let mut cells = Cells::new();
    let mut rest = line.trim_ascii_start();
    while cells.len() < most {
        let length = rest.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(rest.len());
        let found = cell(&rest[..length], line.len() - rest.len() + length);
        let Some(cell) = found.filter(|cell| cells.first().is_none_or(|first| first.percent == cell.percent)) else {
            break;
        };
        cells.push(cell);
        rest = rest[length..].trim_ascii_start();
    }
    (cells, rest.trim_ascii_end())
}
