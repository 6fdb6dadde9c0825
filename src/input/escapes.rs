//! Terminal codes, HTML escapes, look-alike spaces and direction marks. A repair returns `None` when the text does not need it.

use memchr::{memchr_iter, memchr2_iter, memchr3, memchr3_iter};
use std::borrow::Cow;

const ESCAPE: u8 = 0x1b;
/// `&#x2575;` is as long as the entities in a log get.
const LONGEST_ENTITY: usize = 9;

/// Removes ANSI sequences and NULs, and turns CRLF and CR into LF.
pub fn strip_controls(block: &str) -> Option<String> {
    let next_control = |text: &str| memchr3(b'\r', ESCAPE, 0, text.as_bytes());
    next_control(block)?;
    let mut clean = String::with_capacity(block.len());
    let mut rest = block;
    while let Some(control) = next_control(rest) {
        clean.push_str(&rest[..control]);
        let after = &rest[control + 1..];
        rest = match rest.as_bytes()[control] {
            ESCAPE => after_escape(after),
            b'\r' => {
                clean.push('\n');
                // Converting CRLF a second time gives CR CR LF.
                after.strip_prefix('\n').or(after.strip_prefix("\r\n")).unwrap_or(after)
            }
            _ => after,
        };
    }
    Some(clean + rest)
}

/// Skips a control sequence, an operating system command, or one of the short codes that `script` records.
fn after_escape(text: &str) -> &str {
    if let Some(sequence) = text.strip_prefix('[') {
        let last = sequence.trim_start_matches(|parameter| (' '..'@').contains(&parameter));
        last.strip_prefix(|command| ('@'..='~').contains(&command)).unwrap_or(last)
    } else if let Some(command) = text.strip_prefix(']') {
        let last = command.trim_start_matches(|character| !['\x07', '\x1b', '\n'].contains(&character));
        last.strip_prefix('\x07').unwrap_or(last)
    } else {
        text.strip_prefix("(B").or(text.strip_prefix(['\\', '=', '>', '7', '8'])).unwrap_or(text)
    }
}

/// Replaces typographic spaces, dashes and quotes, and drops byte-order marks and zero-width spaces.
pub fn plain_typography(block: &str) -> Option<String> {
    // 0xC2 and 0xEF start U+00A0 and U+FEFF. 0x80 is the middle byte of U+20xx, and no byte of JMH's arrows.
    let mut candidates = memchr3_iter(0xc2, 0xef, 0x80, block.as_bytes())
        .filter_map(|offset| block[block.floor_char_boundary(offset)..].chars().next());
    if candidates.all(|character| plain(character) == Some(character)) {
        return None;
    }
    Some(block.chars().filter_map(plain).collect())
}

fn plain(character: char) -> Option<char> {
    match character {
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' => Some(' '),
        '–' => Some('-'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '\u{feff}' | '\u{200b}' => None,
        other => Some(other),
    }
}

/// The embeddings, overrides and isolates of Unicode. They can make a name or a number read backwards.
pub fn changes_direction(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells them as Java does.
pub fn show_direction_marks(block: &str) -> Option<String> {
    // Their middle bytes.
    let mut candidates = memchr2_iter(0x80, 0x81, block.as_bytes());
    if !candidates.any(|offset| block[block.floor_char_boundary(offset)..].starts_with(changes_direction)) {
        return None;
    }
    let mut shown = String::with_capacity(block.len());
    for character in block.chars() {
        if changes_direction(character) {
            shown.push_str(&format!("\\u{:04X}", u32::from(character)));
        } else {
            shown.push(character);
        }
    }
    Some(shown)
}

/// HotSpot's comments are XML-escaped in every log. A log is HTML only if JMH's own text is escaped too.
pub fn is_html(block: &str) -> bool {
    let marks = ["&amp;apos;", "&amp;lt;", "&lt;total", "&lt;none", "&lt;...", "&nbsp;", "&#x27;", "&#160;", "&#9474;"];
    memchr_iter(b'&', block.as_bytes()).any(|ampersand| {
        let (before, rest) = block.split_at(ampersand);
        marks.iter().any(|mark| rest.starts_with(mark)) || before.ends_with("esult ") || before.ends_with("regions (")
    })
}

pub fn undo_html(block: &str) -> String {
    let lines = block.replace("<br>", "\n").replace("<br/>", "\n").replace("<br />", "\n");
    unescape_xml(&lines).into_owned()
}

/// Decodes one level of entities. An ampersand that starts none stays.
pub fn unescape_xml(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('&') {
        plain.push_str(before);
        let (character, after) = entity(after).unwrap_or(('&', after));
        plain.push(character);
        rest = after;
    }
    Cow::Owned(plain + rest)
}

/// Takes the text after an ampersand, and returns the character and the text after the entity.
fn entity(text: &str) -> Option<(char, &str)> {
    let length = text.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')?;
    let character = match &text[..length] {
        "apos" => '\'',
        "lt" => '<',
        "gt" => '>',
        "amp" => '&',
        "quot" => '"',
        "nbsp" => ' ',
        "plusmn" => '±',
        "middot" => '·',
        name => {
            let number = name.strip_prefix('#')?;
            let code = number.strip_prefix('x').map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)?
        }
    };
    if character.is_control() || changes_direction(character) { None } else { Some((character, &text[length + 1..])) }
}
