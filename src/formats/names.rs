//! Names as JMH and HotSpot print them.

use crate::input::{changes_direction, unescape_xml};
use std::borrow::Cow;

/// Single spaces between words, which is all that collapsed text can keep.
pub fn evenly_spaced(text: &str) -> Cow<'_, str> {
    let text = text.trim_ascii();
    if text.contains("  ") || text.contains('\t') {
        Cow::Owned(text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
    } else {
        Cow::Borrowed(text)
    }
}

/// Undoes XML escapes and HotSpot's `\u00f6`, and evens out spaces.
pub fn method_name(printed: &str) -> String {
    let unescaped = unescape_xml(printed);
    let plain = evenly_spaced(&unescaped);
    if !plain.contains('\\') {
        return plain.into_owned();
    }
    // A character beyond U+FFFF is printed as two escapes.
    let mut pieces = plain.split("\\u");
    let mut units: Vec<u16> = pieces.next().unwrap_or("").encode_utf16().collect();
    for piece in pieces {
        match piece.get(..4).map(|digits| u16::from_str_radix(digits, 16)) {
            // HotSpot escapes nothing that is ASCII, and no name has a control character.
            Some(Ok(unit @ 0xa0..)) if !char::from_u32(unit.into()).is_some_and(changes_direction) => {
                units.extend(std::iter::once(unit).chain(piece[4..].encode_utf16()))
            }
            _ => units.extend("\\u".encode_utf16().chain(piece.encode_utf16())),
        }
    }
    String::from_utf16_lossy(&units)
}
