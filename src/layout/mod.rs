//! Layout arithmetic, which the page and the exported pictures share.

mod arrows;
mod flame;
mod folding;
mod gauge;
pub mod graph;
mod hot_lines;
mod labels;
mod listing;
mod locate;
mod rows;
mod scroll;
pub mod search;
mod source;
#[cfg(test)]
pub mod tests;

pub use arrows::{Arrow, ArrowKind};
pub use flame::{Flame, FlameGraph, FlameId, Rectangle, Shape};
pub use folding::Folding;
pub use gauge::{Gauge, SampleCount};
pub use hot_lines::hot_lines;
pub use labels::{JumpText, Labels};
pub use listing::ListingLayout;
pub use locate::{instruction_at, line_of_address};
pub use rows::{Row, RowOptions, listing_rows, side_rows};
pub use scroll::{Extent, Window};
pub use source::{HeatedFile, SourceLayout, SourceLine, SourceRow, source_rows};
