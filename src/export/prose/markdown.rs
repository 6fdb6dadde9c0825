//! Prose as GitHub's Markdown.

use super::{Alignment, Block, Table, printable};

const FENCE: &str = "```";

pub fn block(block: &Block) -> String {
    match block {
        Block::Heading { level, text } => format!("{} {}", "#".repeat(level + 1), escape(text)),
        Block::Paragraph(text) => escape(text),
        Block::Statement { claim, detail } => format!("**{}** {}", escape(claim), escape(detail)).trim_end().to_owned(),
        Block::Item { text, command: None } => format!("- {}", escape(text)),
        Block::Item { text, command: Some(command) } => format!("- {} {}", escape(text), code_span(command)),
        Block::Note { subject, text } => note(subject, text),
        Block::Code(text) => fenced(text).join("\n"),
        Block::Fold { summary, content } => {
            format!("<details><summary>{summary}</summary>\n\n{}\n</details>", content.markdown())
        }
        Block::Table(cells) => table(cells),
    }
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let row = |cells: &Vec<String>| line(cells.iter().map(|cell| escape(cell)).collect());
    let rule = table.alignments.iter().map(|alignment| match alignment {
        Alignment::Left => "---".to_owned(),
        Alignment::Right => "--:".to_owned(),
    });
    let mut lines = vec![row(&table.headings), line(rule.collect())];
    lines.extend(table.rows.iter().map(row));
    lines.join("\n")
}

/// Code is fenced anew, so nothing in a note can end it early or leave it open.
fn note(subject: &str, text: &str) -> String {
    let is_fence = |line: &str| line.trim().strip_prefix(FENCE).is_some_and(|language| !language.contains('`'));
    let is_text = |line: &&str| !line.trim().is_empty() && !is_fence(line);
    let mut out = format!("- {}:", escape(subject));
    let mut lines = text.lines().peekable();
    let mut line_start = " ";
    while let Some(line) = lines.next() {
        if is_fence(line) {
            let code: Vec<&str> = lines.by_ref().take_while(|line| !is_fence(line)).collect();
            out += &format!("\n  {}", fenced(&code.join("\n")).join("\n  "));
        } else if is_text(&line) {
            // A backslash at the end of a line breaks it.
            let line_end = if lines.peek().is_some_and(is_text) { "\\" } else { "" };
            out += &format!("{line_start}{}{line_end}", with_code_spans(line));
        } else {
            out.push('\n');
        }
        line_start = "\n  ";
    }
    out
}

/// Keeps the code spans of a line, and escapes the rest.
fn with_code_spans(line: &str) -> String {
    let line = printable(line);
    let mut rest = line.trim();
    let mut out = String::new();
    while let Some((before, code, after)) = split_at_code_span(rest) {
        out += &escape_inline(before);
        out += &code_span(code);
        rest = after;
    }
    guard_line_start(out + &escape_inline(rest))
}

/// A span opens with a run of backticks, and closes with the next run of the same length.
fn split_at_code_span(text: &str) -> Option<(&str, &str, &str)> {
    let backticks = |text: &str| text.len() - text.trim_start_matches('`').len();
    let open = text.find('`')?;
    let length = backticks(&text[open..]);
    let mut next = open + length;
    loop {
        let close = next + text[next..].find('`')?;
        next = close + backticks(&text[close..]);
        if next - close == length {
            return Some((&text[..open], text[open + length..close].trim(), &text[next..]));
        }
    }
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn code_span(code: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(code) + 1);
    let padding = if code.is_empty() || code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{ticks}{padding}{}{padding}{ticks}", printable(code))
}

fn fenced(code: &str) -> Vec<String> {
    let fence = "`".repeat(FENCE.len().max(longest_backtick_run(code) + 1));
    let mut lines = vec![format!("{fence}text")];
    lines.extend(code.lines().map(printable));
    lines.push(fence);
    lines
}

fn escape(text: &str) -> String {
    guard_line_start(escape_inline(printable(text).trim()))
}

/// Also keeps GitHub from reading `$…$` as mathematics, and `@name`, `#12` and addresses as links.
fn escape_inline(text: &str) -> String {
    const WORD_JOINER: char = '\u{2060}';
    let mut out = String::new();
    for (index, character) in text.char_indices() {
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '@' | '#' => out.extend(['\\', character, WORD_JOINER]),
            ':' if text[index..].starts_with("://") => out.push_str("\\:"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out
}

/// Escapes what would start a list, or underline a heading. `-1.5` and `1.5` start neither.
fn guard_line_start(mut line: String) -> String {
    let after_digits = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let digits = line.len() - after_digits.len();
    let markers: &[char] = if digits == 0 { &['-', '+', '='] } else { &['.', ')'] };
    if after_digits.strip_prefix(markers).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)) {
        line.insert(digits, '\\');
    }
    line
}
