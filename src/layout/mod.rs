//! Layout arithmetic, which the page and the exported pictures share.

mod arrows;
mod flame;
mod heat;
mod rows;
mod scroll;
mod search;
mod sheet;

pub use arrows::{Arrow, ArrowKind};
pub use flame::flame;
pub use heat::Heat;
pub use rows::{Folding, Row, listing_rows, side_rows};
pub use scroll::{Extent, Window};
pub use search::{Hit, HitTarget, search};
pub use sheet::Sheet;
