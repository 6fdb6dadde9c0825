//! The labels and explanations of idioms.
