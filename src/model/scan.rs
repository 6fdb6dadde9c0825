//! Searches in short strings, where setting up the standard library's searcher costs more than the search.

/// The prefixes must not be empty.
#[inline]
pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    let first = text.as_bytes().first();
    prefixes.iter().any(|prefix| prefix.as_bytes().first() == first && text.starts_with(prefix))
}

/// The needle must not be empty.
#[inline]
pub fn find(text: &str, needle: &str) -> Option<usize> {
    let (bytes, needle) = (text.as_bytes(), needle.as_bytes());
    (0..bytes.len()).find(|&at| bytes[at] == needle[0] && bytes[at..].starts_with(needle))
}

#[inline]
pub fn split_once<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    find(text, separator).map(|at| (&text[..at], &text[at + separator.len()..]))
}
