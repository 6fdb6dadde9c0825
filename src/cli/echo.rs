//! Copies a run's output to the console as it comes.

use crate::export::{is_obeyed, printable};
use anstream::adapter::StripBytes;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

/// Where the echo and the verdicts go.
#[derive(Clone, Copy)]
pub enum Console {
    Stdout,
    /// Standard output carries the page.
    Stderr,
}

/// It writes on a thread of its own, so that a console which is slow or gone neither delays the run nor loses it.
pub struct Echo {
    pieces: Sender<Vec<u8>>,
    writer: JoinHandle<io::Result<()>>,
}

impl Echo {
    pub fn new(console: Console) -> Self {
        let (pieces, receiver) = mpsc::channel();
        let writer = std::thread::spawn(move || match console {
            Console::Stdout => copy(receiver, io::stdout()),
            Console::Stderr => copy(receiver, io::stderr()),
        });
        Self { pieces, writer }
    }

    pub fn send(&self, piece: &[u8]) {
        // When the reader of the echo has gone, the run is still worth keeping.
        let _ = self.pieces.send(piece.to_vec());
    }

    /// Waits until all is written, and ends the last line.
    pub fn finish(self) {
        drop(self.pieces);
        let _ = self.writer.join();
    }
}

/// A file gets the bytes as they are.
fn copy(pieces: impl IntoIterator<Item = Vec<u8>>, mut out: impl Write + IsTerminal) -> io::Result<()> {
    let mut filter = if out.is_terminal() { Some(TerminalFilter::new()) } else { None };
    let mut is_mid_line = false;
    for piece in pieces {
        match &mut filter {
            Some(filter) => out.write_all(filter.pass(&piece).as_bytes())?,
            None => out.write_all(&piece)?,
        }
        out.flush()?;
        is_mid_line = !piece.ends_with(b"\n");
    }
    if is_mid_line { writeln!(out) } else { Ok(()) }
}

/// Drops escape sequences, and shows whatever else a terminal would obey. Either can be split between two pieces.
struct TerminalFilter {
    decoder: crate::input::Decoder,
    escapes: StripBytes,
}

impl TerminalFilter {
    fn new() -> Self {
        Self { decoder: crate::input::Decoder::default(), escapes: StripBytes::new() }
    }

    fn pass(&mut self, piece: &[u8]) -> String {
        let plain = self.escapes.strip_next(piece).collect::<Vec<_>>().concat();
        let mut text = String::new();
        self.decoder.push(&plain, false, &mut text);
        let mut out = String::new();
        for character in text.chars() {
            if is_obeyed(character) && !matches!(character, '\n' | '\r' | '\t') {
                out += &printable(&character.to_string());
            } else {
                out.push(character);
            }
        }
        out
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_obeys_nothing_wherever_the_text_is_split() {
        let bytes = "\x1b[31m±\x1b[0m\t\u{202e}a\u{9b}2J\x1b]0;title\x07\r\n".as_bytes();
        for split in 0..bytes.len() {
            let mut filter = TerminalFilter::new();
            let shown = filter.pass(&bytes[..split]) + &filter.pass(&bytes[split..]);
            assert_eq!(shown, "±\t\\u202Ea\\u009B2J\r\n", "{split}");
        }
    }
}
