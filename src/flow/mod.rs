//! Blocks, loops and values.
