//! Listings whose addresses a person has shortened or left out.
//!
//! ```text
//! 23.60%  │  ...8a6:   vaddsd …        0.52%  ↗  mov  …
//!         ╰  ...8bd:   jl ...8a0              ╰  jl   LOOP
//! ```
//!
//! The end of an address serves as well as the whole. Lines without any are numbered, and JMH's arrows tell where their
//! jumps go.

use super::address_before;
use crate::isa;
use crate::model::Arch;
use memchr::memchr_iter;

/// Fewer lines could be a table, or prose.
const LEAST_LINES: usize = 3;
/// Between the numbers that stand in for addresses. An instruction of any set can have this length.
const STEP: usize = 4;

/// `None` for a text that has whole addresses, or no listing.
pub fn restore(text: &str) -> Option<String> {
    if memchr_iter(b':', text.as_bytes()).any(|colon| address_before(text.as_bytes(), colon).is_some()) {
        return None;
    }
    let lines: Vec<(&str, Option<Row>)> = text.split_inclusive('\n').map(|line| (line, Row::read(line))).collect();
    let mut restored = String::new();
    let mut numbered = 0;
    for run in lines.chunk_by(|line, next| line.1.is_some() == next.1.is_some()) {
        let rows: Vec<Row> = run.iter().filter_map(|(_, row)| *row).collect();
        if is_listing(&rows) {
            restored.extend((0..rows.len()).map(|index| with_address(&rows, index, numbered)));
            numbered += rows.len();
        } else {
            restored.extend(run.iter().map(|(line, _)| *line));
        }
    }
    if numbered > 0 { Some(restored) } else { None }
}

#[derive(Clone, Copy)]
struct Row<'a> {
    /// Counts and arrows.
    lead: &'a str,
    address: Option<u64>,
    /// An instruction, or only a comment.
    text: &'a str,
}

impl<'a> Row<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let is_lead = |word: &str| word.ends_with('%') || word.chars().all(|glyph| !glyph.is_ascii() && glyph != '…');
        let mut rest = line.trim_start();
        while let Some((word, after)) = rest.split_once(' ')
            && is_lead(word)
        {
            rest = after.trim_start();
        }
        let lead = &line[..line.len() - rest.len()];
        let (address, text) = match rest.split_once(':').and_then(|(word, text)| Some((short_address(word)?, text))) {
            Some((address, text)) => (Some(address), text.trim()),
            None => (None, rest.trim()),
        };
        let first = text.split_whitespace().next()?;
        let is_mnemonic = first.starts_with(|letter: char| letter.is_ascii_lowercase())
            && first.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '.');
        (is_mnemonic || text.starts_with(';')).then_some(Self { lead, address, text })
    }

    fn arrows(&self) -> impl Iterator<Item = (usize, char)> {
        self.lead.chars().enumerate().filter(|(_, glyph)| !glyph.is_ascii())
    }
}

/// `...8a0`, `…8a0`, `0x7f...8a0` or `0x8a0`.
fn short_address(word: &str) -> Option<u64> {
    let digits = word.rsplit_once(['.', '…']).map(|(_, digits)| digits).or(word.strip_prefix("0x"))?;
    u64::from_str_radix(digits, 16).ok()
}

fn is_listing(rows: &[Row]) -> bool {
    let instructions = rows.iter().filter_map(|row| row.text.split_once(char::is_whitespace));
    rows.len() >= LEAST_LINES
        && rows.iter().any(|row| !row.lead.trim().is_empty() || row.address.is_some())
        && isa::detect(instructions.map(|(mnemonic, operands)| (mnemonic, operands.trim()))) != Arch::Unknown
}

/// `first` is the number of the first row.
fn with_address(rows: &[Row], index: usize, first: usize) -> String {
    let address = |index: usize| rows[index].address.unwrap_or(((first + index) * STEP) as u64);
    let Row { lead, text, .. } = rows[index];
    if text.starts_with(';') {
        return format!("{lead}{text}\n");
    }
    let (instruction, comment) = text.split_at(text.find(';').unwrap_or(text.len()));
    let (before, last) = instruction.trim_end().rsplit_once(char::is_whitespace).unwrap_or((instruction, ""));
    let written = if last.contains(['.', '…']) { short_address(last) } else { None };
    match written.or(target_by_arrow(rows, index).map(address)) {
        Some(target) => format!("{lead}{:#018x}: {before} {target:#018x} {comment}\n", address(index)),
        None => format!("{lead}{:#018x}: {text}\n", address(index)),
    }
}

fn target_by_arrow(rows: &[Row], jump: usize) -> Option<usize> {
    let ends_at = |row: usize, head: (usize, char)| rows[row].arrows().any(|arrow| arrow == head);
    rows[jump].arrows().find_map(|(column, glyph)| match glyph {
        '╰' => (0..jump).rev().find(|&row| ends_at(row, (column, '↗'))),
        '╭' => (jump + 1..rows.len()).find(|&row| ends_at(row, (column, '↘'))),
        _ => None,
    })
}
