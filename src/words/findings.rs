//! Findings and warnings.
