//! The compiler's decisions.
