//! Plain types. A [`Log`] is a cheap index over the text; a [`Profile`] is one report, parsed in full.

mod code;
mod diagnostic;
pub mod digits;
pub mod format;
mod method;
mod profile;
mod run;
pub mod scan;
mod table;
mod text;

pub use code::{Arch, Flow, Frame, Instruction, Scope};
pub use diagnostic::{Diagnostic, RECORD_COMMAND};
pub use method::{Owner, Tier, is_harness, lambda_class, method_label, short_method};
pub use profile::{Listing, Profile, Region};
pub use run::{
    Benchmark, Body, CountMode, Event, Fork, Iteration, Log, Mode, Origin, Profiler, RegionIndex, Report, Score,
    Secondary, Setup,
};
pub use table::{Counts, LazyTable, Table, TableRow};
pub use text::{Span, Text};
