//! What is wrong with an input. `words::reading` says it, and docs/formats.md lists the kinds.

#[derive(Clone, Debug, PartialEq)]
pub enum Diagnostic {
    Empty,
}
