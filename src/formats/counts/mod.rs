//! The count cells that JMH puts before instructions, totals and the rows of its tables.

mod cells;
mod columns;
mod layout;

pub use cells::{Cells, Lead, leading_cells, without_stray_text};
pub use columns::Placed;
pub use layout::{Evidence, Layout};
