//! Bytes to clean lines.
