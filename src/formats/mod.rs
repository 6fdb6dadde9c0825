//! Clean lines to the model. [`Reader`] detects what a file is, and makes one cheap pass over it. The code and the
//! tables of a report are parsed when `link` asks for them.
//!
//! No grammar fails on a line that it does not understand. Only a file without anything to show is refused.

pub mod archive;
pub mod counts;
pub mod experiment;
pub mod hotspot;
pub mod jmh;
mod lines;
mod names;
mod number;
pub mod perf;
mod reader;
mod results;
pub mod saved_log;
mod source;
pub mod stacks;
mod symbol;

pub use perf::Samples;
pub use reader::{Reader, read, read_bytes};
pub use saved_log::SavedLog;
pub use source::Source;
pub use stacks::StackFile;

/// What every grammar returns.
type Parsed<'a, T> = nom::IResult<&'a str, T>;

/// What a grammar makes of the start of `text`.
fn parse<'a, T>(
    mut grammar: impl nom::Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
    text: &'a str,
) -> Option<T> {
    grammar.parse(text).ok().map(|(_, value)| value)
}
