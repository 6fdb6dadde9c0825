//! What a profile means, as typed facts: idioms, loops, the ledger, causes, warnings and comparisons.

pub mod advice;
mod analysis;
pub mod bound;
pub mod calls;
pub mod causes;
pub mod compare;
mod compiled;
pub mod counters;
pub mod decisions;
pub mod findings;
pub mod idioms;
pub mod inlining;
mod java;
pub mod ledger;
mod loops;
mod own;
mod position;
pub mod rerun;
mod shortfall;
mod spilled;
#[cfg(test)]
pub mod testing;
mod timing;

pub use analysis::{Analysis, Run};
pub use compiled::Compiled;
pub use java::{Declarations, JavaFile};
pub use loops::{ExplainedLoop, LoopFacts, Role};
pub use own::{JavaFiles, OwnCode};
pub use position::{LoopPosition, Stage};
pub use shortfall::Shortfall;
pub use timing::*;
