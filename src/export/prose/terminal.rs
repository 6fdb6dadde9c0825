//! Prose for a terminal.

use super::{Alignment, Block, Table, printable};

const WIDTH: usize = 100;
/// A longer cell, such as a class path, runs over and does not widen its column.
const WIDEST_COLUMN: usize = 160;

const BOLD: &str = "\x1b[1m";
const BOLD_UNDERLINED: &str = "\x1b[1;4m";
const RESET: &str = "\x1b[0m";

pub fn block(block: &Block) -> String {
    match block {
        Block::Heading { level: 1, text } => format!("{BOLD_UNDERLINED}{}{RESET}", printable(text)),
        Block::Heading { text, .. } => format!("{BOLD}{}{RESET}", printable(text)),
        Block::Paragraph(text) => wrapped(text, ""),
        Block::Statement { claim, detail } => {
            let whole = wrapped(format!("{claim} {detail}").trim_end(), "");
            // Wrapping is greedy, so the claim wraps alone as it does in the whole.
            let claim = wrapped(claim.trim_end(), "");
            format!("{BOLD}{claim}{RESET}{}", whole.strip_prefix(&claim).unwrap_or_default())
        }
        Block::Item { text, command: None } => format!("- {}", wrapped(text, "  ")),
        Block::Item { text, command: Some(command) } => {
            format!("- {}\n  $ {}", wrapped(text, "  "), printable(command))
        }
        Block::Note { subject, text } => {
            let lines: Vec<String> = format!("{subject}: {text}").lines().map(|line| wrapped(line, "  ")).collect();
            format!("- {}", lines.join("\n  "))
        }
        Block::Code(text) => text.lines().map(printable).collect::<Vec<_>>().join("\n"),
        Block::Fold { content, .. } => content.terminal().trim_end().to_owned(),
        Block::Table(cells) => table(cells),
    }
}

fn table(table: &Table) -> String {
    let rows: Vec<Vec<String>> = std::iter::once(&table.headings)
        .chain(&table.rows)
        .map(|row| row.iter().map(|cell| printable(cell)).collect())
        .collect();
    let mut widths = vec![0; table.headings.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            let length = cell.chars().count();
            if length <= WIDEST_COLUMN {
                *width = length.max(*width);
            }
        }
    }
    let mut lines = Vec::new();
    for row in &rows {
        let mut line = String::new();
        for ((cell, &width), alignment) in row.iter().zip(&widths).zip(&table.alignments) {
            line += &match alignment {
                Alignment::Left => format!("  {cell:width$}"),
                Alignment::Right => format!("  {cell:>width$}"),
            };
        }
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

/// The first line is taken to follow something as wide as `indent`.
fn wrapped(text: &str, indent: &str) -> String {
    let mut out = String::new();
    let mut column = indent.len();
    for (index, word) in printable(text).split(' ').enumerate() {
        let length = word.chars().count();
        if index > 0 && column + 1 + length > WIDTH {
            out.push('\n');
            out.push_str(indent);
            column = indent.len();
        } else if index > 0 {
            out.push(' ');
            column += 1;
        }
        out.push_str(word);
        column += length;
    }
    out
}
