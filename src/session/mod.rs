//! What is open, and the reducer.
