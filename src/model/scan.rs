//! Searches in short strings, or with many hits, where a call to `memchr` or the setup of the standard library's
//! searcher costs more than the search.

use std::borrow::Cow;
use wide::u8x16;

/// The offsets of the wanted bytes, none of which may be 0.
#[inline]
pub fn each<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> Each<'_, N> {
    Each { bytes, wanted, start: 0, end: 0, hits: 0 }
}

pub struct Each<'a, const N: usize> {
    bytes: &'a [u8],
    wanted: [u8; N],
    /// The part that was compared last, and a bit for each hit in it that is still to come.
    start: usize,
    end: usize,
    hits: u32,
}

impl<const N: usize> Iterator for Each<'_, N> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let compare = |chunk: &[u8; 16]| {
            let chunk = u8x16::from_array(*chunk);
            self.wanted.iter().fold(u8x16::ZERO, |any, &byte| any | chunk.simd_eq(u8x16::splat(byte))).to_bitmask()
        };
        while self.hits == 0 {
            let rest = self.bytes.get(self.end..).filter(|rest| !rest.is_empty())?;
            let rest = &rest[..rest.len().min(32)];
            // The two halves may overlap.
            self.hits = match (rest.first_chunk(), rest.last_chunk(), self.bytes.last_chunk()) {
                (Some(first), Some(last), _) => compare(first) | compare(last) << (rest.len() - 16),
                (_, _, Some(last)) => compare(last) >> (16 - rest.len()),
                _ => compare(&padded(rest)),
            };
            (self.start, self.end) = (self.end, self.end + 32);
        }
        let at = self.start + self.hits.trailing_zeros() as usize;
        self.hits &= self.hits - 1;
        Some(at)
    }
}

/// Fewer than 16 bytes, and zeros after them. Two reads that overlap do that without a loop.
#[inline]
fn padded(bytes: &[u8]) -> [u8; 16] {
    let length = bytes.len();
    let word = if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(*first)) | u128::from(u64::from_le_bytes(*last)) << (8 * (length - 8))
    } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        u128::from(u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (8 * (length - 4)))
    } else {
        bytes.iter().rfold(0u32, |word, &byte| word << 8 | u32::from(byte)).into()
    };
    word.to_le_bytes()
}

/// The pieces between the separators, each with its offset. Nothing follows a separator at the very end.
#[inline]
pub fn pieces(text: &str, separator: u8) -> impl Iterator<Item = (usize, &str)> {
    let (mut ends, mut start) = (each(text.as_bytes(), [separator]), 0);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let end = ends.next().or((start < text.len()).then_some(text.len()))?;
            let at = std::mem::replace(&mut start, end + 1);
            Some((at, &text[at..end]))
        },
    )
}

#[inline]
pub fn first<const N: usize>(text: &str, wanted: [u8; N]) -> Option<usize> {
    each(text.as_bytes(), wanted).next()
}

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
    let last = needle.len() - 1;
    each(bytes, [needle[0]]).find(|&at| bytes.get(at + last) == Some(&needle[last]) && bytes[at..].starts_with(needle))
}

#[inline]
pub fn split_once<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    find(text, separator).map(|at| (&text[..at], &text[at + separator.len()..]))
}

/// With one space between words, and none around them.
pub fn evenly_spaced(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let is_plain = bytes.iter().fold(true, |all, byte| all & (b' '..=b'~').contains(byte));
    if is_plain && each(bytes, [b' ']).all(|at| at > 0 && bytes.get(at + 1).is_some_and(|&next| next != b' ')) {
        return text.into();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_finds_every_place_in_a_text_of_every_length() {
        for length in 1..80 {
            for place in 0..length {
                let mut bytes = vec![b'.'; length];
                (bytes[place], bytes[place / 2]) = (b':', b';');
                let wanted: Vec<usize> = (0..length).filter(|&at| bytes[at] != b'.').collect();
                assert_eq!(super::each(&bytes, *b":;").collect::<Vec<_>>(), wanted);
            }
        }
    }
}
