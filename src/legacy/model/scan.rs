//! Searches in short strings, or with many hits, where a call to `memchr` or the setup of the standard library's
//! searcher costs more than the search.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use wide::u8x16;

/// The bytes that a search looks for.
pub trait Wanted {
    /// All bits are set in the lanes that hold one.
    fn lanes(&self, chunk: u8x16) -> u8x16;

    /// A bit for each wanted byte.
    #[inline(always)]
    fn bits(&self, chunk: &[u8; 16]) -> u32 {
        self.lanes(u8x16::from_array(*chunk)).to_bitmask()
    }
}

impl<const N: usize> Wanted for [u8; N] {
    #[inline(always)]
    fn lanes(&self, chunk: u8x16) -> u8x16 {
        self.iter().fold(u8x16::ZERO, |any, &byte| any | chunk.simd_eq(u8x16::splat(byte)))
    }
}

impl Wanted for RangeInclusive<u8> {
    #[inline(always)]
    fn lanes(&self, chunk: u8x16) -> u8x16 {
        let from_start = chunk - u8x16::splat(*self.start());
        from_start.min(u8x16::splat(self.end() - self.start())).simd_eq(from_start)
    }
}

/// The bytes of either.
impl<A: Wanted, B: Wanted> Wanted for (A, B) {
    #[inline(always)]
    fn lanes(&self, chunk: u8x16) -> u8x16 {
        self.0.lanes(chunk) | self.1.lanes(chunk)
    }
}

pub struct Not<W>(pub W);

impl<W: Wanted> Wanted for Not<W> {
    #[inline(always)]
    fn lanes(&self, chunk: u8x16) -> u8x16 {
        !self.0.lanes(chunk)
    }
}

/// The offsets of the wanted bytes.
#[inline]
pub fn each<W: Wanted>(bytes: &[u8], wanted: W) -> Each<'_, W> {
    Each { bytes, wanted, end: 0, hits: 0 }
}

pub struct Each<'a, W> {
    bytes: &'a [u8],
    wanted: W,
    /// The end of the 32 places that were compared last, and a bit for each hit in them that is still to come.
    end: usize,
    hits: u32,
}

impl<W: Wanted> Iterator for Each<'_, W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let wanted = &self.wanted;
        while self.hits == 0 {
            let rest = self.bytes.get(self.end..)?;
            self.hits = match (rest.as_chunks().0, self.bytes.last_chunk()) {
                ([first, second, ..], _) => wanted.bits(first) | wanted.bits(second) << 16,
                // The last chunk overlaps what comes before it.
                ([first], Some(last)) => wanted.bits(first) | wanted.bits(last) << (rest.len() - 16),
                (_, Some(last)) => wanted.bits(last) >> (16 - rest.len()),
                _ => short_bits(rest, wanted),
            };
            self.end += 32;
        }
        let at = self.end - 32 + self.hits.trailing_zeros() as usize;
        self.hits &= self.hits - 1;
        Some(at)
    }
}

/// The offset of the last wanted byte before `end`. It is faster when the text goes on after that.
#[inline]
pub fn last(bytes: &[u8], mut end: usize, wanted: impl Wanted) -> Option<usize> {
    loop {
        let start = end.saturating_sub(16);
        let bits = bytes[start..]
            .first_chunk()
            .map_or_else(|| short_bits(&bytes[start..], &wanted), |chunk| wanted.bits(chunk));
        let hit = (bits & ((1 << (end - start)) - 1)).checked_ilog2();
        if hit.is_some() || start == 0 {
            return hit.map(|at| start + at as usize);
        }
        end = start;
    }
}

#[inline(always)]
fn short_bits(bytes: &[u8], wanted: &impl Wanted) -> u32 {
    wanted.bits(&padded(bytes)) & ((1 << bytes.len()) - 1)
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
pub fn first(text: &str, wanted: impl Wanted) -> Option<usize> {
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
    fn searches_find_every_place_in_a_text_of_every_length() {
        for length in 1..80 {
            for place in 0..length {
                let mut bytes = vec![b'.'; length];
                (bytes[place], bytes[place / 2]) = (b':', b';');
                let wanted: Vec<usize> = (0..length).filter(|&at| bytes[at] != b'.').collect();
                assert_eq!(super::each(&bytes, *b":;").collect::<Vec<_>>(), wanted);
                assert_eq!(super::each(&bytes, super::Not(*b".")).collect::<Vec<_>>(), wanted);
                assert_eq!(super::last(&bytes, length, (b':'..=b';', [0])), Some(place));
                assert_eq!(super::last(&bytes, place, *b":"), None);
                assert_eq!(super::last(&bytes, length, 0..=b'-'), None);
            }
        }
    }
}
