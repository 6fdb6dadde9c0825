//! Why a benchmark has no code to show, or less than it could.
