//! What is wrong with an input, and what was repaired.
