//! Messages about the input.

use serde::Serialize;

pub const RECORD_COMMAND: &str = "java -jar benchmarks.jar -f 1 -prof perfasm > perfasm.log";

/// What happened and, where there is one, the command that gets further. docs/formats.md lists the kinds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    pub kind: &'static str,
    pub message: String,
    pub command: Option<String>,
    /// One-based, in the cleaned text.
    pub line: Option<usize>,
}

impl Diagnostic {
    pub fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), command: None, line: None }
    }

    pub fn run(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// Takes a zero-based line.
    pub fn at(self, line: usize) -> Self {
        Self { line: Some(line + 1), ..self }
    }
}
