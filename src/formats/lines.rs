//! The lines of a text, with their places.

use crate::input::pieces;
use crate::model::Span;

/// A line without the spaces around it, and where the whole line is.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Line<'a> {
    pub fn new(whole: &'a str, start: usize) -> Self {
        Self { text: whole.trim_ascii(), span: Span::new(start, start + whole.len()) }
    }

    /// The line that starts at `start`. `None` at the end of the text.
    pub fn starting_at(text: &'a str, start: usize) -> Option<Self> {
        if start >= text.len() {
            return None;
        }
        let rest = &text[start..];
        Some(Self::new(&rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())], start))
    }
}

/// The lines within `span` that are not blank.
pub fn lines(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> {
    let all = pieces(span.of(text), b'\n').map(move |(offset, line)| Line::new(line, span.start as usize + offset));
    all.filter(|line| !line.text.is_empty())
}
