//! Plain types. A [`Log`] is a cheap index over its text. [`Code`] is one compilation's instructions, and [`Heat`] is
//! the evidence about them.

mod annotation;
mod bytecode;
mod code;
mod compilation;
mod decision;
mod diagnostic;
mod heat;
mod ids;
mod method;
mod order;
mod report;
mod run;
mod stacks;
mod table;
mod text;

pub use annotation::*;
pub use bytecode::*;
pub use code::*;
pub use compilation::*;
pub use decision::*;
pub use diagnostic::*;
pub use heat::*;
pub use ids::*;
pub use method::*;
pub use order::*;
pub use report::*;
pub use run::*;
pub use stacks::*;
pub use table::*;
pub use text::*;
