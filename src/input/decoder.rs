//! Bytes to text: UTF-8, or UTF-16 by its byte-order mark. A general decoder would put 142 KB of tables into the page.

/// Takes bytes in pieces of any size.
#[derive(Default)]
pub struct Decoder {
    /// The start of a character, or of the mark.
    rest: Vec<u8>,
    /// `None` until the mark is known.
    encoding: Option<Encoding>,
    pub has_replaced: bool,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// The encoding, and the length of its mark.
fn marked(bytes: &[u8]) -> (Encoding, usize) {
    match bytes {
        [0xff, 0xfe, ..] => (Encoding::Utf16(u16::from_le_bytes), 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16(u16::from_be_bytes), 2),
        [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
        _ => (Encoding::Utf8, 0),
    }
}

pub fn has_byte_order_mark(bytes: &[u8]) -> bool {
    marked(bytes).1 > 0
}

/// A whole file, with LF at the end of each line.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::new();
    Decoder::default().push(bytes, true, &mut text);
    super::escapes::strip_controls(&text).unwrap_or(text)
}

impl Decoder {
    pub fn is_utf16(&self) -> bool {
        matches!(self.encoding, Some(Encoding::Utf16(_)))
    }

    pub fn push(&mut self, bytes: &[u8], is_last: bool, text: &mut String) {
        self.rest.extend_from_slice(bytes);
        if self.encoding.is_none() && (self.rest.len() >= 3 || is_last) {
            let (encoding, length) = marked(&self.rest);
            self.encoding = Some(encoding);
            self.rest.drain(..length);
        }
        let (start, all) = (text.len(), self.rest.len());
        let used = match self.encoding {
            None => 0,
            Some(Encoding::Utf8) => {
                let open = self
                    .rest
                    .iter()
                    .rev()
                    .take(3)
                    .position(|&byte| byte >= 0xc0)
                    .filter(|_| !is_last && self.rest[all - 1] >= 0x80);
                let whole = &self.rest[..all - open.map_or(0, |back| back + 1)];
                // The strict check is many times as fast.
                *text += &std::str::from_utf8(whole).map_or_else(|_| String::from_utf8_lossy(whole), Into::into);
                whole.len()
            }
            Some(Encoding::Utf16(unit)) => {
                let mut units: Vec<u16> = self.rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
                units.pop_if(|last| !is_last && (0xd800..0xdc00).contains(last));
                *text += &String::from_utf16_lossy(&units);
                2 * units.len()
            }
        };
        self.has_replaced |=
            text.as_bytes()[start..] != self.rest[..used] && text[start..].contains(char::REPLACEMENT_CHARACTER);
        self.rest.drain(..used);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_do_not_matter() {
        let text = "a ± 𝛑 ↗";
        let utf16: Vec<u8> = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            let (mut decoder, mut decoded) = (Decoder::default(), String::new());
            bytes.iter().for_each(|&byte| decoder.push(&[byte], false, &mut decoded));
            decoder.push(&[], true, &mut decoded);
            assert_eq!((decoded.as_str(), decoder.has_replaced), (text, false));
        }
    }
}
