//! Pictures for slides and posts. They use only attributes, because sites strip style sheets. The page draws the same
//! graph, and recolours it by its classes.

mod graph;
mod listing;
#[cfg(test)]
mod tests;

pub use graph::{box_picture, edges_picture};

use super::Excerpt;
use super::Masker;
use super::prose::html as escape;
use crate::words::code_view;

const FONTS: &str = "JetBrains Mono,Menlo,Consolas,DejaVu Sans Mono,monospace";
/// The advance of a monospace glyph per pixel of its size, with some room for wide fonts.
const ADVANCE: f64 = 0.608;
const MARGIN: f64 = 16.0;
/// Of the heading and the notes.
const TEXT_SIZE: f64 = 13.0;
const TEXT_LINE: f64 = 20.0;
const LONGEST_TEXT_LINE: usize = 100;

/// A colour, and the class that stands for it in the page.
#[derive(Clone, Copy)]
struct Ink {
    class: &'static str,
    colour: &'static str,
}

const PLAIN: Ink = Ink { class: "plain", colour: "#1f1e1b" };
const MUTED: Ink = Ink { class: "quiet", colour: "#5f5c56" };
const FAINT: Ink = Ink { class: "faint", colour: "#aaa69e" };
const HEAT: Ink = Ink { class: "hot", colour: "#d9400f" };
const WARM: Ink = Ink { class: "warm", colour: "#d98a1f" };
const WARNING: Ink = Ink { class: "warning", colour: "#7d5200" };
const JUMP: Ink = Ink { class: "jump", colour: "#1651bf" };
const OPERAND: Ink = Ink { class: "operand", colour: "#08645c" };

const BOLD: &str = " font-weight=\"bold\"";
const RIGHT: &str = " text-anchor=\"end\"";

/// Shapes, with the room that they take.
#[derive(Default)]
struct Picture {
    shapes: String,
    width: f64,
    height: f64,
}

impl Picture {
    fn add(&mut self, shape: &str) {
        self.shapes += shape;
        self.shapes.push('\n');
    }

    fn text(&mut self, x: f64, baseline: f64, ink: Ink, attributes: &str, content: &str) {
        let Ink { class, colour } = ink;
        if !content.is_empty() {
            let content = escape(content);
            self.add(&format!(
                r#"<text x="{x:.1}" y="{baseline:.1}" class="{class}" fill="{colour}"{attributes}>{content}</text>"#
            ));
        }
    }

    /// Adds wrapped text below all that is there.
    fn paragraph(&mut self, ink: Ink, attributes: &str, text: &str) {
        for line in wrapped(&super::printable(text)) {
            self.height += TEXT_LINE;
            self.width = self.width.max(2.0 * MARGIN + TEXT_SIZE * ADVANCE * line.chars().count() as f64);
            self.text(MARGIN, self.height, ink, attributes, &line);
        }
    }

    fn append(&mut self, below: &Self) {
        self.add(&format!("<g transform=\"translate(0 {})\">\n{}</g>", self.height, below.shapes));
        self.width = self.width.max(below.width);
        self.height += below.height;
    }

    fn document(&self, background: &str) -> String {
        let (width, height) = (self.width.ceil(), self.height.ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"{FONTS}\" font-size=\"{TEXT_SIZE}\">\n{background}{}</svg>\n",
            self.shapes
        )
    }
}

impl Excerpt<'_> {
    /// A drawing, below what it shows and what qualifies it, and above the notes. `measure` names its numbers.
    fn captioned(&self, measure: Option<String>, drawing: &Picture) -> String {
        let version = self.compiled.analysis.setup().and_then(|setup| setup.vm_version.as_ref());
        let version = version.map(|version| self.masked(version, Masker::prose));
        let mut picture = Picture { height: MARGIN / 2.0, ..Picture::default() };
        picture.paragraph(
            PLAIN,
            BOLD,
            &self.masked(&code_view::excerpt_title(&self.title, self.compiled), Masker::of_jmh),
        );
        picture.paragraph(MUTED, "", &code_view::excerpt_context(self.compiled, version, measure));
        for warning in code_view::qualifications(self.compiled.analysis) {
            picture.paragraph(WARNING, "", &format!("Warning: {}", self.masked(&warning, Masker::of_jmh)));
        }
        picture.height += MARGIN;
        picture.append(drawing);
        for note in &self.notes {
            picture.paragraph(
                MUTED,
                "",
                &format!("{}: {}", Self::note_subject(note), self.masked(&note.text, Masker::prose)),
            );
        }
        picture.height += MARGIN;
        picture.document("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n")
    }
}

/// A word that is longer than a line is cut.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let letters: Vec<char> = word.chars().collect();
        for piece in letters.chunks(LONGEST_TEXT_LINE) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + 1 + piece.len() <= LONGEST_TEXT_LINE => {
                    line.push(' ');
                    line.extend(piece);
                }
                _ => lines.push(piece.iter().collect()),
            }
        }
    }
    lines
}
