//! The files that the demo opens.

use super::{Bundle, Packed};
use crate::session::{Place, SourceFile, Tab, View};

macro_rules! recorded {
    ($name:literal, $ending:literal) => {
        ($name, include_bytes!(concat!("../../www/demo/", $name, $ending)))
    };
}

/// Each with its name. They may be gzipped.
///
/// First comes a run on a JDK without hsdis, with its trimmed side files and its source, so it has exact heat and the
/// compiler's decisions. The last is a run with hsdis and no side files.
pub const DEMO: &[(&str, &[u8])] = &[
    recorded!("frames.log", ""),
    recorded!("lib.Frames.fast-AverageTime.log", ".gz"),
    recorded!("lib.Frames.fast-AverageTime.perf", ".gz"),
    recorded!("lib.Frames.slow-AverageTime.log", ".gz"),
    recorded!("lib.Frames.slow-AverageTime.perf", ".gz"),
    recorded!("Frames.java", ""),
    ("demo.log", include_bytes!(concat!(env!("OUT_DIR"), "/demo.log.gz"))),
];

/// The code of `Frames.slow`, which has the most to show.
pub fn demo_view() -> View {
    View { place: Place::new(0, 1), tab: Tab::Code, ..View::default() }
}

pub fn demo_bundle() -> Bundle {
    let (sources, logs): (Vec<_>, Vec<_>) = DEMO.iter().partition(|(name, _)| name.ends_with(".java"));
    Bundle {
        logs: logs.into_iter().map(|(name, bytes)| Packed::new(name, bytes.to_vec())).collect(),
        sources: sources.into_iter().map(|(name, bytes)| SourceFile::new(name, crate::input::decode(bytes))).collect(),
        view: Some(demo_view()),
        notes: Vec::new(),
    }
}
