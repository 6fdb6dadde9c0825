//! The compiler's decisions, tied to the code.
