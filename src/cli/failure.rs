//! Why a command stops, and how it tells.

use crate::export::printable;
use crate::model::Diagnostic;
use crate::words::reading::{Message, message};
use std::io::{self, Write};

pub enum Failure {
    /// An input, and what is wrong with it.
    Input { name: String, message: Message },
    /// Standard output.
    Output(io::Error),
    /// So many benchmarks did not pass the gate.
    Regressed(usize),
    /// The lines of a message.
    Other(Vec<String>),
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Other(vec![message.into()])
    }

    /// A message with indented lines below it, such as choices or a command to run.
    pub fn with_lines(message: impl Into<String>, lines: impl IntoIterator<Item = String>) -> Self {
        Self::Other(std::iter::once(message.into()).chain(lines).collect())
    }

    pub fn input(name: &str, diagnostic: &Diagnostic) -> Self {
        Self::Input { name: name.to_owned(), message: message(diagnostic) }
    }

    pub fn unreadable(name: &str, error: impl std::fmt::Display) -> Self {
        Self::input(name, &Diagnostic::Unreadable(error.to_string()))
    }

    /// Prints it on standard error.
    pub fn tell(self) {
        let lines = match self {
            Self::Input { name, message } => {
                std::iter::once(format!("{name}: {}", message.message)).chain(message.command).collect()
            }
            Self::Output(error) => vec![format!("cannot write the output: {error}")],
            Self::Regressed(count) => vec![format!("{} regressed", crate::words::numbers::counted(count, "benchmark"))],
            Self::Other(lines) => lines,
        };
        let lines: Vec<String> = lines.iter().map(|line| printable(line)).collect();
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(io::stderr(), "hotloop: {}", lines.join("\n  "));
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// One line on standard error.
pub fn tell(message: impl Into<String>) {
    Failure::new(message).tell();
}
