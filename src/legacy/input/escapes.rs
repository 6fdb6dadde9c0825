//! Terminal codes, HTML escapes and look-alike spaces.

use crate::legacy::model::scan;
use memchr::{memchr3, memmem};
use std::borrow::Cow;

/// Removes ANSI sequences and NULs, and turns CRLF and CR into LF.
pub fn strip_controls(block: &str) -> Option<String> {
    let next = |text: &str| memchr3(b'\r', 0x1b, 0, text.as_bytes());
    next(block)?;
    let mut clean = String::with_capacity(block.len());
    let mut rest = block;
    while let Some(at) = next(rest) {
        clean.push_str(&rest[..at]);
        let after = &rest[at + 1..];
        rest = match rest.as_bytes()[at] {
            0x1b => after_escape(after),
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

fn after_escape(text: &str) -> &str {
    if let Some(control) = text.strip_prefix('[') {
        let last = control.trim_start_matches(|c| ('\x20'..'\x40').contains(&c));
        last.strip_prefix(|c| ('\x40'..'\x7f').contains(&c)).unwrap_or(last)
    } else if let Some(command) = text.strip_prefix(']') {
        let last = command.trim_start_matches(|c| !['\x07', '\x1b', '\n'].contains(&c));
        last.strip_prefix('\x07').unwrap_or(last)
    } else {
        text.strip_prefix("(B").or(text.strip_prefix(['\\', '=', '>', '7', '8'])).unwrap_or(text)
    }
}

/// Replaces typographic spaces, dashes and quotes, and drops byte-order marks and zero-width spaces.
pub fn plain_typography(block: &str) -> Option<String> {
    let plain = |c| match c {
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' => Some(' '),
        '–' => Some('-'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '\u{feff}' | '\u{200b}' => None,
        other => Some(other),
    };
    // 0xC2 and 0xEF start U+00A0 and U+FEFF; 0x80 is the middle byte of U+20xx.
    let bytes = block.as_bytes();
    let odd = memchr::memchr3_iter(0xc2, 0xef, 0x80, bytes).any(|at| {
        let start = if bytes[at] == 0x80 { at - 1 } else { at };
        block.get(start..).and_then(|text| text.chars().next()).is_some_and(|c| plain(c) != Some(c))
    });
    odd.then(|| block.chars().filter_map(plain).collect())
}

/// HotSpot's comments are XML-escaped in every log. A log is HTML only if JMH's own text is escaped too.
pub fn is_html(block: &str) -> bool {
    let marks = ["&amp;apos;", "&amp;lt;", "&lt;total", "&lt;none", "&lt;...", "&nbsp;", "&#x27;", "&#160;", "&#9474;"];
    memchr::memchr_iter(b'&', block.as_bytes()).any(|at| {
        let (before, rest) = block.split_at(at);
        marks.iter().any(|mark| rest.starts_with(mark)) || before.ends_with("esult ") || before.ends_with("regions (")
    })
}

pub fn undo_html(block: &str) -> String {
    let lines = if memmem::find(block.as_bytes(), b"<br").is_some() {
        Cow::Owned(["<br>", "<br/>", "<br />"].iter().fold(block.to_owned(), |text, tag| text.replace(tag, "\n")))
    } else {
        Cow::Borrowed(block)
    };
    unescape_xml(&lines).into_owned()
}

/// Decodes one level of entities.
pub fn unescape_xml(text: &str) -> Cow<'_, str> {
    if scan::first(text, [b'&']).is_none() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('&') {
        plain.push_str(before);
        let length = after.bytes().take(9).position(|byte| byte == b';');
        let (c, length) = length.and_then(|n| Some((entity(&after[..n])?, n + 1))).unwrap_or(('&', 0));
        plain.push(c);
        rest = &after[length..];
    }
    Cow::Owned(plain + rest)
}

fn entity(name: &str) -> Option<char> {
    let named = [
        ("apos", '\''),
        ("lt", '<'),
        ("gt", '>'),
        ("amp", '&'),
        ("quot", '"'),
        ("nbsp", ' '),
        ("plusmn", '±'),
        ("middot", '·'),
    ];
    let Some(number) = name.strip_prefix('#') else {
        return named.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
    };
    let code = number.strip_prefix('x').map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
    char::from_u32(code.ok()?).filter(|c| !c.is_control())
}
