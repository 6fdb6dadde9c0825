//! The files that the demo opens.

/// Each with its name, gzipped by the build script.
pub const DEMO: &[(&str, &[u8])] = &[("demo.log", include_bytes!(concat!(env!("OUT_DIR"), "/demo.log.gz")))];
