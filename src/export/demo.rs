//! The files that the demo opens.

use crate::session::{Place, Tab, View};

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
