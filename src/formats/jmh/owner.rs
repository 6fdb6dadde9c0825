//! The titles of regions, and the names in tables.

use crate::formats::names::method_name;
use crate::formats::number::address;
use crate::formats::{Parsed, parse};
use crate::model::Owner;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_until};
use nom::character::complete::{char, digit1, one_of, space0, u32};
use nom::combinator::{eof, opt, peek, recognize, rest, success, value, verify};
use nom::sequence::{preceded, terminated};

/// `[0xA:0xB] in `, which starts a name up to JMH 1.12 and on Zing.
fn address_range(input: &str) -> Parsed<'_, ()> {
    value((), (char('['), address, char(':'), address, tag("] in"), space0)).parse(input)
}

pub fn has_address_range(text: &str) -> bool {
    address_range(text).is_ok()
}

/// The sources that JMH names itself. Any other is a file's name.
fn known_source(input: &str) -> Parsed<'_, &str> {
    let compiler = alt((recognize((one_of("cC"), one_of("12"))), tag("jvmci"), tag("JVMCI"), tag("Unknown")));
    let compiled = recognize((compiler, opt((tag(", level "), digit1))));
    let source = alt((compiled, tag(Owner::STUB), tag(Owner::INTERPRETER), tag("kernel")));
    terminated(source, peek(alt((eof, tag(","), tag(" "))))).parse(input)
}

/// From its source on, where another thread's output stands before that.
fn from_source(line: &str) -> Option<&str> {
    let is_file = |word: &str| word.ends_with(',') && word.contains(['.', '[']) && !word.contains("::");
    let is_source = |rest: &&str| {
        known_source(rest).is_ok_and(|(after, _)| after.starts_with(", "))
            || rest.split(' ').next().is_some_and(is_file)
    };
    let first_comma = line.find(", ")?;
    if line[..first_comma].ends_with(' ') {
        return Some(&line[first_comma..]);
    }
    let starts = std::iter::once(0).chain(line[..first_comma].match_indices(' ').map(|(space, _)| space + 1));
    starts.map(|start| &line[start..]).find(is_source)
}

/// Whether a line has the form of a title, and so is not the output of another thread.
pub fn is_title(line: &str) -> bool {
    has_address_range(line) || from_source(line).is_some() || line.starts_with(", ")
}

/// `c2, level 4, name, version 5, compile id 495`, or `[0xA:0xB] in name`.
pub fn title(line: &str) -> Owner {
    let line = line.trim_ascii();
    if has_address_range(line) {
        return old_style(line);
    }
    let line = from_source(line).unwrap_or(line);
    let source = alt((terminated(known_source, opt(char(','))), terminated(take_until(", "), char(',')), success("")));
    parse((source, rest), line).map(|(source, name)| named(source, name)).unwrap_or_default()
}

/// A row since JMH 1.13: the source, two spaces and the name. Collapsed text has one space, and the source can be blank.
pub fn table_row(text: &str) -> Owner {
    let is_file = |word: &str| word.starts_with('[') || (word.contains('.') && !word.contains("::")) || word == "java";
    let file = terminated(verify(take_till1(|next| next == ' '), is_file), char(' '));
    let source = alt((known_source, take_until("  "), file, success("")));
    parse((source, rest), text).map(|(source, name)| named(source, name)).unwrap_or_default()
}

/// A name up to JMH 1.12: native code is followed by its library, in parentheses.
pub fn old_style(text: &str) -> Owner {
    let name = address_range(text).map_or(text, |(name, ())| name);
    match name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")) {
        Some((name, library)) if !library.contains(' ') => named(library, name),
        _ => named("", name),
    }
}

/// From JMH 1.35 `version` counts a method's compilations. Before that it is the compile id.
fn compile_id(input: &str) -> Parsed<'_, u32> {
    let id = || preceded(tag(", compile id "), u32);
    let versioned = preceded(tag(", version "), (u32, opt(id())));
    alt((versioned.map(|(version, id)| id.unwrap_or(version)), id())).parse(input)
}

fn named(source: &str, text: &str) -> Owner {
    let text = text.trim_ascii();
    let without_size =
        text.strip_suffix(" bytes)").and_then(|text| text.rsplit_once(" (")).map_or(text, |(text, _)| text);
    let name = alt((take_until(", version "), take_until(", compile id"), rest));
    let (name, compile_id) = parse((name, opt(compile_id)), without_size).unwrap_or_default();
    Owner { compile_id, ..Owner::new(source.trim_ascii(), &method_name(name)) }
}
