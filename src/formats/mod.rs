//! The grammars.
