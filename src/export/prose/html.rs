//! Prose as HTML, for the readers of a saved page who have no scripts.

use super::{Alignment, Block, Table, printable};

pub fn block(block: &Block) -> String {
    match block {
        Block::Heading { level, text } => format!("<h{0}>{1}</h{0}>", level + 1, escape(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", escape(text)),
        Block::Statement { claim, detail } => format!("<p><strong>{}</strong> {}</p>", escape(claim), escape(detail)),
        Block::Item { text, command: None } => format!("<p>• {}</p>", escape(text)),
        Block::Item { text, command: Some(command) } => {
            format!("<p>• {} <code>{}</code></p>", escape(text), escape(command))
        }
        Block::Note { subject, text } => format!("<p>• {}: {}</p>", escape(subject), lines(text, "<br>")),
        Block::Code(text) => format!("<pre>{}</pre>", lines(text, "\n")),
        Block::Fold { summary, content } => {
            format!("<details><summary>{summary}</summary>{}</details>", content.html())
        }
        Block::Table(cells) => table(cells),
    }
}

fn lines(text: &str, separator: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join(separator)
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        let mut row = String::new();
        for (cell, alignment) in cells.iter().zip(&table.alignments) {
            let side = match alignment {
                Alignment::Left => "left",
                Alignment::Right => "right",
            };
            row += &format!("<{tag} align=\"{side}\">{}</{tag}>", escape(cell));
        }
        format!("<tr>{row}</tr>")
    };
    let body: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!("<table>{}{body}</table>", row("th", &table.headings))
}

pub fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
