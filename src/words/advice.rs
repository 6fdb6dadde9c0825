//! What to run next.
