//! Tests of the core, from text to results.
