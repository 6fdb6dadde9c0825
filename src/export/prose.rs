//! A report as headings, paragraphs, lists and tables, and its three renderings. All escaping happens here,
//! so text from a log or a note stays text in each of them.

use std::fmt::Write;

const WIDTH: usize = 100;

#[derive(Default)]
pub struct Prose {
    blocks: Vec<Block>,
}

enum Block {
    Heading(usize, String),
    Paragraph(String),
    /// A list item, and a command that goes with it.
    Item(String, Option<String>),
    /// The first row is the heading. A heading that starts with `>` aligns its column to the right.
    Table(Vec<Vec<String>>),
    Code(String),
}

impl Prose {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.blocks.push(Block::Heading(level, text.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    pub fn item(&mut self, text: impl Into<String>, command: Option<&String>) {
        self.blocks.push(Block::Item(text.into(), command.cloned()));
    }

    pub fn code(&mut self, text: String) {
        self.blocks.push(Block::Code(text));
    }

    pub fn append(&mut self, more: Self) {
        self.blocks.extend(more.blocks);
    }

    /// `right` lists the columns of numbers. A table without rows is left out.
    pub fn table(&mut self, heading: &[&str], right: &[usize], rows: impl IntoIterator<Item = Vec<String>>) {
        let heading = heading
            .iter()
            .enumerate()
            .map(|(at, text)| format!("{}{text}", if right.contains(&at) { '>' } else { '<' }))
            .collect();
        let rows: Vec<Vec<String>> = std::iter::once(heading).chain(rows).collect();
        self.blocks.extend((rows.len() > 1).then_some(Block::Table(rows)));
    }

    /// Calls `render` for each block, and puts a blank line between all but list items.
    fn render(&self, render: impl Fn(&Block, &mut String) -> std::fmt::Result) -> String {
        let mut out = String::new();
        for (at, block) in self.blocks.iter().enumerate() {
            if at > 0 && !matches!((&self.blocks[at - 1], block), (Block::Item(..), Block::Item(..))) {
                out.push('\n');
            }
            render(block, &mut out).expect("writing to a String cannot fail");
        }
        out
    }

    /// Headings are bold. Whoever prints this strips the codes where colour is not wanted.
    pub fn terminal(&self) -> String {
        self.render(|block, out| match block {
            Block::Heading(level, text) => {
                writeln!(out, "\x1b[1{}m{}\x1b[0m", if *level == 1 { ";4" } else { "" }, printable(text))
            }
            Block::Paragraph(text) => writeln!(out, "{}", wrapped(text, "")),
            Block::Item(text, command) => {
                writeln!(out, "- {}", wrapped(text, "  "))?;
                command.iter().try_for_each(|command| writeln!(out, "  $ {}", printable(command)))
            }
            Block::Code(text) => text.lines().try_for_each(|line| writeln!(out, "{}", printable(line))),
            Block::Table(rows) => {
                let cell = |row: usize, column: usize| printable(&rows[row][column][usize::from(row == 0)..]);
                let widths: Vec<usize> = (0..rows[0].len())
                    .map(|column| (0..rows.len()).map(|row| cell(row, column).chars().count()).max().unwrap_or(0))
                    .collect();
                (0..rows.len()).try_for_each(|row| {
                    let padded = |(column, &width): (usize, &usize)| {
                        if rows[0][column].starts_with('>') {
                            format!("{:>width$}", cell(row, column))
                        } else {
                            format!("{:width$}", cell(row, column))
                        }
                    };
                    writeln!(
                        out,
                        "  {}",
                        widths.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ").trim_end()
                    )
                })
            }
        })
    }

    pub fn markdown(&self) -> String {
        self.render(|block, out| match block {
            Block::Heading(level, text) => writeln!(out, "{} {}", "#".repeat(level + 1), markdown(text)),
            Block::Paragraph(text) => writeln!(out, "{}", markdown(text)),
            Block::Item(text, command) => writeln!(
                out,
                "- {}{}",
                markdown(text),
                command.as_ref().map(|command| format!(" `{command}`")).unwrap_or_default()
            ),
            Block::Code(text) => {
                let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                writeln!(out, "{fence}text")?;
                text.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
                writeln!(out, "{fence}")
            }
            Block::Table(rows) => {
                let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
                line(rows[0].iter().map(|cell| markdown(&cell[1..])).collect())?;
                line(
                    rows[0].iter().map(|cell| if cell.starts_with('>') { "--:" } else { "---" }.to_owned()).collect(),
                )?;
                rows[1..].iter().try_for_each(|row| line(row.iter().map(|cell| markdown(cell)).collect()))
            }
        })
    }

    pub fn html(&self) -> String {
        self.render(|block, out| match block {
            Block::Heading(level, text) => write!(out, "<h{0}>{1}</h{0}>", level + 1, html(text)),
            Block::Paragraph(text) => write!(out, "<p>{}</p>", html(text)),
            Block::Item(text, command) => write!(
                out,
                "<p>• {}{}</p>",
                html(text),
                command.as_ref().map(|command| format!(" <code>{}</code>", html(command))).unwrap_or_default()
            ),
            Block::Code(text) => write!(out, "<pre>{}</pre>", text.lines().map(html).collect::<Vec<_>>().join("\n")),
            Block::Table(rows) => {
                out.push_str("<table>");
                for (at, row) in rows.iter().enumerate() {
                    let cell = |(text, heading): (&String, &String)| {
                        let (tag, text) = if at == 0 { ("th", &text[1..]) } else { ("td", &text[..]) };
                        format!(
                            "<{tag} align=\"{}\">{}</{tag}>",
                            if heading.starts_with('>') { "right" } else { "left" },
                            html(text)
                        )
                    };
                    write!(out, "<tr>{}</tr>", row.iter().zip(&rows[0]).map(cell).collect::<String>())?;
                }
                write!(out, "</table>")
            }
        })
    }
}

/// On one line, without control characters or the marks that reorder text.
pub fn printable(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars()
        .map(|c| {
            if c.is_whitespace() {
                ' '
            } else if is_unsafe(c) {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}

fn wrapped(text: &str, indent: &str) -> String {
    let (mut out, mut column) = (String::new(), indent.len());
    for word in printable(text).split(' ') {
        let length = word.chars().count();
        if column > indent.len() {
            let breaks = column + 1 + length > WIDTH;
            out.extend(if breaks { ["\n", indent] } else { [" ", ""] });
            column = if breaks { indent.len() } else { column + 1 };
        }
        out.push_str(word);
        column += length;
    }
    out
}

/// Also keeps GitHub from reading `$…$` as mathematics, and `@name`, `#12` and addresses as links.
fn markdown(text: &str) -> String {
    let text = printable(text);
    let mut out = String::new();
    for (at, c) in text.trim_start().char_indices() {
        let starts_block = (at == 0 && "-+=".contains(c) && !text[1..].starts_with(|c: char| c.is_alphanumeric()))
            || (c == ':' && text.trim_start()[at..].starts_with("://"));
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '@' | '#' => out.extend(['\\', c, '\u{2060}']),
            _ if starts_block || "\\`*_[]|~$!".contains(c) => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

pub(super) fn html(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
