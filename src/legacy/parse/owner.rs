//! Titles of regions, names in tables, and the headings of HotSpot's own listings.

use crate::legacy::input::unescape_xml;
use crate::legacy::model::{Owner, scan};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{char, digit1, hex_digit1, one_of, space0, space1, u32 as integer};
use nom::combinator::{eof, opt, peek, recognize, rest};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

/// `[0xA:0xB] in `, which starts a name up to JMH 1.12 and on Zing.
fn address_range(input: &str) -> IResult<&str, ()> {
    (tag("[0x"), hex_digit1, tag(":0x"), hex_digit1, tag("] in"), space0).map(|_| ()).parse(input)
}

pub fn has_address_range(text: &str) -> bool {
    address_range(text).is_ok()
}

/// The sources that JMH names itself. Any other is a file's name.
fn known_source(input: &str) -> IResult<&str, &str> {
    let compiler = alt((recognize((one_of("cC"), one_of("12"))), tag("jvmci"), tag("JVMCI"), tag("Unknown")));
    let source = alt((
        recognize((compiler, opt((tag(", level "), digit1)))),
        tag("runtime stub"),
        tag("interpreter"),
        tag("kernel"),
    ));
    terminated(source, peek(alt((eof, tag(","), tag(" "))))).parse(input)
}

/// `c2, level 4, name, version 5, compile id 495`, or `[0xA:0xB] in name`.
pub fn title(line: &str) -> Owner {
    let line = line.trim();
    if has_address_range(line) {
        return old_style(line);
    }
    match known_source(line) {
        Ok((name, source)) => named(source, name.trim_start_matches(',')),
        Err(_) => line.split_once(", ").map_or_else(|| named("", line), |(source, name)| named(source, name)),
    }
}

/// A row since JMH 1.13: the source, two spaces (one, when collapsed) and the name.
pub fn table_row(text: &str) -> Owner {
    if let Some(Ok((name, source))) =
        text.starts_with(['c', 'C', 'j', 'J', 'U', 'r', 'i', 'k']).then(|| known_source(text))
    {
        return named(source, name);
    }
    let is_file = |word: &str| {
        word.starts_with('[') || (scan::find(word, ".").is_some() && scan::find(word, "::").is_none()) || word == "java"
    };
    match scan::split_once(text, "  ").or_else(|| scan::split_once(text, " ").filter(|(first, _)| is_file(first))) {
        Some((source, name)) => named(source, name),
        None => named("", text),
    }
}

/// A name up to JMH 1.12: native code is followed by its library, in parentheses.
pub fn old_style(text: &str) -> Owner {
    let name = address_range(text).map_or(text, |(name, ())| name);
    let library =
        name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")).filter(|(_, library)| !library.contains(' '));
    library.map_or_else(|| named("", name), |(name, library)| named(library, name))
}

fn named(source: &str, name: &str) -> Owner {
    // From JMH 1.35 `version` counts a method's compilations; before that it is the compile id.
    let version = |input| -> IResult<&str, u32> {
        let ids = (preceded(tag(", version "), integer), opt(preceded(tag(", compile id "), integer)));
        ids.map(|(version, id)| id.unwrap_or(version)).parse(input)
    };
    let name = name.trim_ascii();
    let sized = name.strip_suffix(" bytes)").and_then(|name| name.rsplit_once(" (")).map_or(name, |(name, _)| name);
    let (name, suffix) = sized.split_at(
        scan::each(sized.as_bytes(), [b','])
            .find(|&at| scan::starts_with_any(&sized[at..], &[", version ", ", compile id"]))
            .unwrap_or(sized.len()),
    );
    Owner {
        source: source.trim_ascii().to_owned(),
        name: method_name(name),
        compile_id: version(suffix).ok().map(|(_, id)| id),
        osr: false,
    }
}

/// Undoes XML escapes and HotSpot's `\u00f6`, and evens out spaces, which collapsed text cannot keep.
pub fn method_name(printed: &str) -> String {
    if scan::first(printed, *b"&\\ ").is_none() {
        return printed.to_owned();
    }
    let plain = scan::evenly_spaced(&unescape_xml(printed)).into_owned();
    if !plain.contains('\\') {
        return plain;
    }
    let mut pieces = plain.split("\\u");
    let mut units: Vec<u16> = pieces.next().unwrap_or("").encode_utf16().collect();
    for piece in pieces {
        match piece.get(..4).and_then(|hex| u16::from_str_radix(hex, 16).ok()).filter(|&unit| unit >= 0xa0) {
            Some(unit) => units.extend(std::iter::once(unit).chain(piece[4..].encode_utf16())),
            None => units.extend("\\u".encode_utf16().chain(piece.encode_utf16())),
        }
    }
    String::from_utf16_lossy(&units)
}

/// `Compiled method (c2)  4616  490 %  4  demo.Max::branchy @ 10 (61 bytes)`
fn compiled_method(input: &str) -> IResult<&str, Owner> {
    let compiler = delimited(tag("Compiled method ("), take_until(")"), (char(')'), space1));
    let (_, (compiler, _stamp, _, id, tail)) = (compiler, digit1, space1, integer, rest).parse(input)?;
    let words: Vec<&str> = tail.split_whitespace().collect();
    let name = words.iter().position(|word| word.contains("::")).unwrap_or(words.len());
    let level = words[..name].iter().rfind(|word| word.len() == 1 && word.as_bytes()[0].is_ascii_digit());
    let compiler = if compiler == "n/a" { "native wrapper" } else { compiler };
    let source = level.map_or_else(|| compiler.to_owned(), |level| format!("{compiler}, level {level}"));
    let name = method_name(words.get(name).unwrap_or(&""));
    Ok(("", Owner { source, name, compile_id: Some(id), osr: words.contains(&"%") }))
}

/// `# {method} {0x…} 'sum' '([I)I' in 'demo/Hot'`, the only name that some listings have.
pub fn method_note(line: &str) -> Option<String> {
    let line = unescape_xml(line.trim_start().strip_prefix("# {method}")?);
    let quoted: Vec<&str> = line.split('\'').collect();
    Some(method_name(&format!("{}::{}", quoted.get(5)?.replace('/', "."), quoted.get(1)?)))
}

/// The heading with which HotSpot starts a compiled method, a stub or a piece of the interpreter.
pub fn heading(line: &str) -> Option<Owner> {
    let line = line.trim();
    if let Ok((_, owner)) = compiled_method(line) {
        return Some(owner);
    }
    if line.starts_with("Decoding compiled method") {
        return Some(Owner::default());
    }
    let (source, name) = if line.starts_with("argument handler #") || line.contains(" argument handler #") {
        ("runtime stub", line.split(" (fingerprint").next()?)
    } else if line.ends_with(" bytes)") && (line.starts_with("Decoding ") || line.contains(" [0x")) {
        ("runtime stub", line.trim_start_matches("Decoding ").split(" [0x").next()?.split(" 0x").next()?)
    } else {
        ("interpreter", line.strip_suffix(" bytes")?.split_once(" [0x").filter(|(name, _)| !name.contains(';'))?.0)
    };
    Some(Owner { source: source.to_owned(), name: method_name(name), ..Owner::default() })
}
