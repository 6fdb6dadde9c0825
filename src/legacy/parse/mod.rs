//! Clean lines to the model. [`Builder`] makes one cheap pass over a log; [`profile`] parses one report.
//!
//! Neither fails on a line it does not understand. Only text without any JMH or HotSpot output is refused.

mod address_space;
mod assemble;
mod builder;
mod cells;
mod columns;
mod counts;
mod hex_dump;
mod index;
mod line;
mod number;
mod owner;
mod region;
mod saved_log;
mod table;

pub use assemble::profile;
pub use builder::{Builder, read};
pub use saved_log::{Mismatch, merge};
