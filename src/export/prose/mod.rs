//! A report as headings, paragraphs, lists and tables, and its three renderings. All escaping happens here,
//! so text from a log or a note stays text in each of them.

mod html;
mod markdown;
mod terminal;

pub(super) use html::escape as html;

#[derive(Default)]
pub struct Prose {
    blocks: Vec<Block>,
}

enum Block {
    Heading {
        level: usize,
        text: String,
    },
    Paragraph(String),
    Statement {
        claim: String,
        detail: String,
    },
    Item {
        text: String,
        command: Option<String>,
    },
    Note {
        subject: String,
        text: String,
    },
    Table(Table),
    Code(String),
    /// What a reader opens when they want it, where the medium can do that.
    Fold {
        summary: &'static str,
        content: Prose,
    },
}

struct Table {
    alignments: Vec<Alignment>,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

#[derive(Clone, Copy)]
enum Alignment {
    Left,
    Right,
}

impl Block {
    fn is_in_list(&self) -> bool {
        matches!(self, Self::Item { .. } | Self::Note { .. })
    }
}

impl Prose {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.blocks.push(Block::Heading { level, text: text.into() });
    }

    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// A paragraph that opens with a claim in bold.
    pub fn statement(&mut self, claim: impl Into<String>, detail: impl Into<String>) {
        self.blocks.push(Block::Statement { claim: claim.into(), detail: detail.into() });
    }

    /// A list item, and a command that goes with it.
    pub fn item(&mut self, text: impl Into<String>, command: Option<&String>) {
        self.blocks.push(Block::Item { text: text.into(), command: command.cloned() });
    }

    /// A list item, `subject: text`, with what a person wrote. It keeps its lines and its code in backticks.
    pub fn note(&mut self, subject: impl Into<String>, text: &str) {
        self.blocks.push(Block::Note { subject: subject.into(), text: text.trim().to_owned() });
    }

    pub fn code(&mut self, text: String) {
        self.blocks.push(Block::Code(text));
    }

    pub fn fold(&mut self, summary: &'static str, content: Self) {
        self.blocks.push(Block::Fold { summary, content });
    }

    pub fn append(&mut self, more: Self) {
        self.blocks.extend(more.blocks);
    }

    /// `numeric` lists the columns that align to the right. A table without rows is left out.
    pub fn table(&mut self, headings: &[&str], numeric: &[usize], rows: impl IntoIterator<Item = Vec<String>>) {
        let rows: Vec<Vec<String>> = rows.into_iter().collect();
        if rows.is_empty() {
            return;
        }
        let alignment = |column| if numeric.contains(&column) { Alignment::Right } else { Alignment::Left };
        self.blocks.push(Block::Table(Table {
            alignments: (0..headings.len()).map(alignment).collect(),
            headings: headings.iter().map(|&heading| heading.to_owned()).collect(),
            rows,
        }));
    }

    /// Headings and claims are bold. Whoever prints this strips the codes where colour is not wanted.
    pub fn terminal(&self) -> String {
        self.render(terminal::block)
    }

    pub fn markdown(&self) -> String {
        self.render(markdown::block)
    }

    pub fn html(&self) -> String {
        self.render(html::block)
    }

    /// Puts a blank line between all blocks but the items of a list.
    fn render(&self, render_block: fn(&Block) -> String) -> String {
        let mut out = String::new();
        let mut previous: Option<&Block> = None;
        for block in &self.blocks {
            if previous.is_some_and(|previous| !(previous.is_in_list() && block.is_in_list())) {
                out.push('\n');
            }
            out.push_str(&render_block(block));
            out.push('\n');
            previous = Some(block);
        }
        out
    }
}

/// Whether a terminal or a browser would obey this character: a control, or a mark that reorders text.
pub fn is_obeyed(character: char) -> bool {
    let reorders =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || character.is_control()
}

/// On one line, with each character that would be obeyed shown as Java writes it: `\u202E`.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => out.push(' '),
            // XML forbids the last two.
            _ if is_obeyed(character) || matches!(character, '\u{fffe}' | '\u{ffff}') => {
                out.push_str(&format!("\\u{:04X}", u32::from(character)));
            }
            _ => out.push(character),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    fn note(text: &str) -> Prose {
        let mut prose = Prose::default();
        prose.note("A.run", text);
        prose
    }

    #[test]
    fn controls_and_direction_marks_are_shown() {
        assert_eq!(printable("a\u{202e}b\u{9b}2J\u{85}\x1b\tc\u{200f}"), r"a\u202Eb\u009B2J\u0085\u001B c\u200F");
    }

    #[test]
    fn a_note_keeps_its_lines_and_code_spans() {
        let prose = note("Try `a[i] * <b>`, not *this*.\n\n- or ``x ` y``\n1. an odd ` <img>");
        let markdown =
            [r"- A.run: Try `a[i] * <b>`, not \*this\*.", r"", r"  \- or ``x ` y``\", r"  1\. an odd \` &lt;img&gt;"];
        assert_eq!(prose.markdown(), markdown.join("\n") + "\n");
        assert_eq!(note("one\ntwo").terminal(), "- A.run: one\n  two\n");
        assert_eq!(note("one\n<two>").html(), "<p>• A.run: one<br>&lt;two&gt;</p>\n");
    }

    #[test]
    fn a_fenced_block_in_a_note_cannot_be_left_open() {
        let expected = "- A.run: Use\n  ```text\n    s += a[i];\n  ```\n  or\n  ```text\n  <b>\n  ```\n";
        assert_eq!(note("Use\n```java\n  s += a[i];\n```\nor\n```\n<b>").markdown(), expected);
    }

    #[test]
    fn a_command_cannot_leave_its_code_span() {
        let mut prose = Prose::default();
        prose.item("Run", Some(&"java -p x=`<img>`\n# h".to_owned()));
        assert_eq!(prose.markdown(), "- Run ``java -p x=`<img>` # h``\n");
    }

    #[test]
    fn a_huge_cell_does_not_widen_its_column() {
        let huge = "x".repeat(70_000);
        let mut prose = Prose::default();
        prose.table(&["Name", "Score"], &[1], [vec![huge.clone(), "1".into()], vec!["short".into(), "22".into()]]);
        assert_eq!(prose.terminal(), format!("  Name   Score\n  {huge}      1\n  short     22\n"));
    }
}
