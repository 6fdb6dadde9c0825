//! HotSpot's listings: the lines of a compilation, its heading, and the bytes that stand in for instructions when the
//! JVM has no disassembler. JMH's regions and saved logs quote these lines, with counts before them.

pub mod annotation;
mod body;
mod bytecode;
mod heading;
mod hex_dump;
mod line;
mod outline;
mod printout;
mod truncation;

pub use body::{Frame, PrintedBody, PrintedInstruction, PrintedScope};
pub use bytecode::bytecode;
pub use heading::heading;
pub use line::{AssemblyLine, classify};
pub use outline::Outliner;
pub use printout::{Blob, Printout};
pub use truncation::cut_width;
