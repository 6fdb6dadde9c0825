//! Bytes to characters.
//!
//! `encoding_rs` has no Cp437, and would add the tables of every East Asian encoding to the page.

use crate::legacy::model::{Diagnostic, RECORD_COMMAND};
use memchr::memmem;

/// Bytes 0x80 to 0xFF.
const CP1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ\u{a0}¡¢£¤¥¦§¨©ª«¬\u{ad}®¯°±²³´µ¶·¸¹º»¼½¾¿\
    ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ";
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

pub enum Decoder {
    /// Bytes that are not UTF-8 are read in the code page: a Windows console mixes both.
    Utf8 {
        code_page: Vec<char>,
    },
    Utf16 {
        unit: fn([u8; 2]) -> u16,
    },
}

impl Decoder {
    /// Picks the encoding from the first bytes, and removes a byte-order mark.
    pub fn sniff(head: &mut Vec<u8>) -> Result<Self, Diagnostic> {
        let sample = &head[..head.len().min(4096)];
        let zeros = |parity: usize| sample.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
        let (even, odd, most) = (zeros(0), zeros(1), sample.len() / 4);
        let (mark, decoder) = match sample {
            [0xff, 0xfe, ..] if even <= most => (2, Self::Utf16 { unit: u16::from_le_bytes }),
            [0xfe, 0xff, ..] => (2, Self::Utf16 { unit: u16::from_be_bytes }),
            _ if odd > most && even * 8 < odd => (0, Self::Utf16 { unit: u16::from_le_bytes }),
            _ if even > most && odd * 8 < even => (0, Self::Utf16 { unit: u16::from_be_bytes }),
            _ if is_binary(sample) => return Err(binary(sample)),
            _ => {
                // JMH's `±(99.9%)`, and the bar of its arrows.
                let cp437 = [&b" \xf1("[..], b" \xb3 "].iter().any(|glyph| memmem::find(head, glyph).is_some());
                (0, Self::Utf8 { code_page: if cp437 { CP437 } else { CP1252 }.chars().collect() })
            }
        };
        head.drain(..mark);
        Ok(decoder)
    }

    /// Returns how many bytes it used, and what it had to repair.
    pub fn decode(&self, bytes: &[u8], last: bool, text: &mut String) -> (usize, Option<&'static str>) {
        match self {
            Self::Utf8 { code_page } => utf8(bytes, last, code_page, text),
            Self::Utf16 { unit } => {
                let mut units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
                units.pop_if(|&mut unit| !last && (0xd800..0xdc00).contains(&unit));
                text.push_str(&String::from_utf16_lossy(&units));
                (units.len() * 2, Some("UTF-16 was decoded"))
            }
        }
    }
}

fn utf8(bytes: &[u8], last: bool, code_page: &[char], text: &mut String) -> (usize, Option<&'static str>) {
    // The last character may be incomplete: leave it for the next call.
    let tail = bytes.iter().rev().take(3).take_while(|&&byte| byte >= 0x80).position(|&byte| byte >= 0xc0);
    let used = bytes.len() - tail.filter(|_| !last).map_or(0, |at| at + 1);
    if let Ok(valid) = simdutf8::basic::from_utf8(&bytes[..used]) {
        text.push_str(valid);
        return (used, None);
    }
    for chunk in bytes[..used].utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| code_page[usize::from(byte & 0x7f)]));
    }
    (used, Some("a Windows code page was decoded"))
}

fn is_binary(sample: &[u8]) -> bool {
    let controls = sample.iter().filter(|&&byte| byte < 0x20 && !b"\t\n\r\x1b\x08\x0c".contains(&byte)).count();
    controls * 25 > sample.len()
}

fn binary(sample: &[u8]) -> Diagnostic {
    let known: [(&[u8], &str); 5] = [
        (b"PK", "a zip or jar archive. Unpack the log first"),
        (b"PERFILE", "perf's binary data. hotloop reads the text that JMH prints"),
        (b"\x28\xb5\x2f\xfd", "compressed with zstd. Unpack it first; only gzip is read"),
        (b"\xfd7zXZ", "compressed with xz. Unpack it first; only gzip is read"),
        (b"BZh", "compressed with bzip2. Unpack it first; only gzip is read"),
    ];
    let what = known.iter().find(|(magic, _)| sample.starts_with(magic));
    let what = what.map_or("binary data. hotloop reads the text that JMH prints", |(_, what)| what);
    Diagnostic::new("binary", format!("The input is {what}.")).run(RECORD_COMMAND)
}

/// Undoes UTF-8 that was read in a code page and saved again. The markers are JMH's `│`, `╰`, `↗` and `±`.
pub fn undo_mojibake(block: &str) -> Option<String> {
    let bytes = block.as_bytes();
    // In UTF-8 `Â` and `â` start with 0xC3 and `Γ` with 0xCE; `┬` ends with 0xAC.
    memchr::memchr3(0xc3, 0xce, 0xac, bytes)?;
    let has = |markers: &[&str]| markers.iter().any(|marker| memmem::find(bytes, marker.as_bytes()).is_some());
    let code_page = if has(&["â”", "â•", "â†", "Â±", "Â·", "â\u{94}", "â\u{86}"]) {
        CP1252
    } else if has(&["Γö", "Γò", "Γå", "┬▒"]) {
        CP437
    } else {
        return None;
    };
    let to_byte = |c: char| match code_page.chars().position(|entry| entry == c) {
        Some(at) => Some(0x80 + at as u8),
        // Latin-1 in place of Cp1252.
        None => u8::try_from(c).ok(),
    };
    let line = |line: &str| {
        let original: Option<Vec<u8>> =
            line.chars().map(|c| if c.is_ascii() { Some(c as u8) } else { to_byte(c) }).collect();
        original.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| line.to_owned())
    };
    Some(block.split_inclusive('\n').map(line).collect())
}
