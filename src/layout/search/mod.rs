//! What the search box finds.

mod index;
mod query;
#[cfg(test)]
mod tests;

pub use index::Index;

use crate::model::{InstRef, Text};

/// A line of the raw log is shown from this many bytes before the match, for this many characters.
const LEAD_IN: usize = 30;
const EXCERPT: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Benchmark(usize),
    Instruction(InstRef),
    /// A compilation, which may not be parsed yet.
    Compilation(crate::model::CompilationId),
    /// The instructions of an inlined method.
    Inlined(Vec<InstRef>),
    /// A method that only JMH's tables name.
    Unlisted,
    /// A zero-based line of the raw log.
    Line(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub target: Target,
    pub text: String,
    pub detail: String,
}

/// The first hits, and how many there are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hits {
    pub first: Vec<Hit>,
    pub total: usize,
    most: usize,
}

impl Hits {
    fn new(most: usize) -> Self {
        Self { most, ..Self::default() }
    }

    /// Counts a hit, and spells it out only if it is among the first.
    fn add(&mut self, hit: impl FnOnce() -> Hit) {
        self.total += 1;
        if self.first.len() < self.most {
            self.first.push(hit());
        }
    }
}

/// The lines of a text that hold the query as typed.
pub fn lines(text: &Text, query: &str, most: usize) -> Hits {
    let mut hits = Hits::new(most);
    let query = query.trim();
    if query.is_empty() {
        return hits;
    }
    let bytes = text.as_str().as_bytes();
    let finder = memchr::memmem::Finder::new(query);
    let mut from = 0;
    while let Some(distance) = finder.find(&bytes[from..]) {
        let offset = from + distance;
        hits.add(|| line_hit(text, offset));
        from = memchr::memchr(b'\n', &bytes[offset..]).map_or(bytes.len(), |length| offset + length + 1);
    }
    hits
}

fn line_hit(text: &Text, offset: usize) -> Hit {
    let line = text.line_of(offset);
    let start = text.as_str().ceil_char_boundary(text.line_start(line).max(offset.saturating_sub(LEAD_IN)));
    let excerpt: String = text.as_str()[start..].chars().take_while(|&letter| letter != '\n').take(EXCERPT).collect();
    Hit { target: Target::Line(line), text: excerpt.trim().to_owned(), detail: format!("line {}", line + 1) }
}
