//! Bytes to clean lines, as a stream: gzip, the encoding, terminal codes, line prefixes, and lost or added line breaks.
//!
//! [`Gunzip`] takes off the compression. A [`Cleaner`] decodes what is left, cuts it into blocks of whole lines, and
//! repairs one block after the other.

mod addresses;
mod anchors;
mod cleaner;
mod collapse;
mod decoder;
mod docker;
mod escapes;
mod gzip;
mod prefix;
mod repair;
mod wrap;

pub use anchors::{address_before, is_setting};
pub use cleaner::Cleaner;
pub use escapes::{changes_direction, unescape_xml};
pub use gzip::{Gunzip, GzipSize, compress, is_gzip};

/// The most text that the page takes, and so the commands that write one. Browsers give wasm little more.
pub const PAGE_LIMIT: usize = 512 << 20;
/// The most text that the other commands take. It keeps every offset within `u32`.
pub const CLI_LIMIT: usize = 2 << 30;

/// The pieces of `text` between `separator`s, an ASCII character, each with its offset. Empty pieces are left out.
pub fn pieces(text: &str, separator: u8) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    let ends = memchr::memchr_iter(separator, text.as_bytes()).chain([text.len()]);
    let all = ends.map(move |end| {
        let piece = (start, &text[start..end]);
        start = end + 1;
        piece
    });
    all.filter(|(_, piece)| !piece.is_empty())
}

/// Whether a word is what a console made of JMH's arrows: the glyphs themselves, `?`, or the characters that their
/// bytes are in some code page. The last kind includes quotes and dashes, which the repair has made plain.
pub fn is_arrows(word: &str) -> bool {
    let is_glyph = |character: char| character == '?' || !character.is_ascii();
    word.starts_with(is_glyph) && word.chars().all(|character| is_glyph(character) || "\"'-".contains(character))
}
pub use decoder::{Decoder, decode, has_byte_order_mark};
