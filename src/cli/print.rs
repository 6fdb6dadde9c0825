//! Prints reports.

use super::Failure;
use super::echo::Console;
use crate::export::{Prose, is_obeyed};
use serde::Serialize;
use std::io::{self, Write};

pub fn prose(prose: &Prose, markdown: bool, console: Console) -> Result<(), Failure> {
    text(&if markdown { prose.markdown() } else { prose.terminal() }, console)
}

/// Codes for bold text are stripped where colour is not wanted.
pub fn text(text: &str, console: Console) -> Result<(), Failure> {
    let mut out: Box<dyn Write> = match console {
        Console::Stdout => Box::new(anstream::stdout()),
        Console::Stderr => Box::new(anstream::stderr()),
    };
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

pub fn json(value: &impl Serialize) -> Result<(), Failure> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Harmless)).map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// JSON must escape only the controls below the space. This escapes all that a terminal would obey.
struct Harmless;

impl serde_json::ser::Formatter for Harmless {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let mut rest = fragment;
        while let Some((index, character)) = rest.char_indices().find(|&(_, character)| is_obeyed(character)) {
            write!(out, "{}\\u{:04x}", &rest[..index], u32::from(character))?;
            rest = &rest[index + character.len_utf8()..];
        }
        out.write_all(rest.as_bytes())
    }
}
