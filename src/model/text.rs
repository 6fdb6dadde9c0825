//! The cleaned text of a log, addressable by byte offset and by line.

use memchr::memchr_iter;

/// Lines are counted per block of this many bytes, so the index stays tiny for any log.
const BLOCK: usize = 8192;

/// A byte range. The size limits keep every offset within `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.range()]
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

/// A kind of damage that was undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    CutGzip,
    Utf16,
    /// They became U+FFFD.
    UndecodableBytes,
    Controls,
    HtmlEscapes,
    Typography,
    /// They became visible escapes.
    DirectionMarks,
    LostLineBreaks,
    Prefixes,
    WrappedLines,
    DockerLines,
    /// Short ones were padded, and lines without any were numbered.
    Addresses,
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    string: String,
    /// For each complete block, the line breaks in it and in all blocks before it.
    breaks: Vec<u32>,
    /// What was undone to get this text.
    pub repairs: Vec<Repair>,
}

impl Text {
    /// Makes room for `more` bytes. Growth is modest, because wasm memory never shrinks.
    pub fn reserve(&mut self, more: usize) -> Result<(), std::collections::TryReserveError> {
        if self.string.capacity() - self.string.len() >= more {
            return Ok(());
        }
        self.string.try_reserve_exact(more.max(self.string.len() / 8))
    }

    pub fn push(&mut self, lines: &str) {
        self.string.push_str(lines);
        while (self.breaks.len() + 1) * BLOCK <= self.string.len() {
            let block = &self.string.as_bytes()[self.breaks.len() * BLOCK..][..BLOCK];
            self.breaks.push(self.breaks_before(self.breaks.len()) as u32 + memchr_iter(b'\n', block).count() as u32);
        }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    fn breaks_before(&self, block: usize) -> usize {
        block.checked_sub(1).map_or(0, |previous| self.breaks[previous] as usize)
    }

    /// The zero-based line that holds `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        let offset = offset.min(self.string.len());
        let block = offset / BLOCK;
        self.breaks_before(block) + memchr_iter(b'\n', &self.string.as_bytes()[block * BLOCK..offset]).count()
    }

    /// The number that people give to the line that holds `offset`.
    pub fn line_number(&self, offset: u32) -> usize {
        self.line_of(offset as usize) + 1
    }

    pub fn line_count(&self) -> usize {
        self.line_of(self.string.len()) + usize::from(!self.string.ends_with('\n'))
    }

    /// The offset at which a zero-based line starts, or the end of the text.
    pub fn line_start(&self, line: usize) -> usize {
        if line == 0 {
            return 0;
        }
        let block = self.breaks.partition_point(|&breaks| (breaks as usize) < line);
        let from = block * BLOCK;
        memchr_iter(b'\n', &self.string.as_bytes()[from..])
            .nth(line - self.breaks_before(block) - 1)
            .map_or(self.string.len(), |line_break| from + line_break + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_offsets_agree_across_blocks() {
        let mut text = Text::default();
        let mut starts = Vec::new();
        for n in 0..3000 {
            starts.push(text.as_str().len());
            text.push(&format!("{}\n", "é".repeat(if n == 700 { 20_000 } else { n % 23 })));
        }
        assert_eq!(text.line_count(), 3000);
        for (line, &start) in starts.iter().enumerate() {
            assert_eq!((text.line_start(line), text.line_of(start)), (start, line));
        }
    }
}
